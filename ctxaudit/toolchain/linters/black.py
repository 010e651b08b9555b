"""Black."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import parent, relative_to
from ctxaudit.toolchain.linters.files import finds, may_exclude, nearest_table
from ctxaudit.toolchain.linters.model import TIDY_LINES, Options, Setting
from ctxaudit.toolchain.linters.runs import add_flags, options_in_use, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_SHORT = {"-l": "line-length", "-S": "skip-string-normalization"}
_EXCLUSIONS = {"exclude": "/(_build|buck-out|build|dist|venv)/", "extend-exclude": "", "force-exclude": ""}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    found, table = runs(repo, path, "black"), nearest_table(repo, path, "black", "pyproject.toml")
    options = options_in_use("Black", table, found)
    if options is None or passes_over(repo, path, "black"):
        return
    if table is None and any("config" in run.flags() for run in found):
        return
    add_flags(options, found, *_SHORT.values(), *_EXCLUSIONS, "include", short=_SHORT)
    if _covers(options, "/" + relative_to(path, parent(table.path) if table else "")):
        yield from options.number(T.LINE_LENGTH, "line-length", 88, "formats")
        yield from options.choice(T.QUOTES, "skip-string-normalization", False, {False: "double"}, "formats")
        yield from options.always({T.INDENT: 4, **TIDY_LINES}, "formats")
        yield from options.always({T.STYLE_GUIDE: "pep8", T.TRAILING_COMMAS: True}, "partly")
        yield from options.always({T.STYLE_GUIDE: "black", T.IDIOM: "blank-lines"}, "partly")


def _covers(options: Options, path: str) -> bool:
    excluded = (each for option in _EXCLUSIONS.items() for each in strings(options.get(*option).value))
    included = strings(options.get("include").value)
    return all(finds(each, path) for each in included) and not may_exclude(excluded, path)
