"""Black."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import nearest_section
from ctxaudit.toolchain.linters.model import TIDY_LINES, Setting
from ctxaudit.toolchain.linters.runs import add_flags, options_in_use, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_SHORT = {"-l": "line-length", "-S": "skip-string-normalization"}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    found = runs(repo, path, "black")
    options = options_in_use("Black", nearest_section(repo, path, "black", "pyproject.toml"), found)
    if options is None or any("config" in run.flags() for run in found if options.home.path == run.path):
        return
    add_flags(options, found, *_SHORT.values(), short=_SHORT)
    yield from options.number(T.LINE_LENGTH, "line-length", 88, "formats")
    yield from options.choice(T.QUOTES, "skip-string-normalization", False, {False: "double"}, "formats")
    yield from options.always({T.INDENT: 4, **TIDY_LINES}, "formats")
    yield from options.always({T.STYLE_GUIDE: "pep8", T.TRAILING_COMMAS: True}, "partly")
