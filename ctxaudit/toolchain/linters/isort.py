"""isort."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_ini, table
from ctxaudit.toolchain.linters.files import Table, listed, matches, nearest, nearest_table
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.runs import options_in_use, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_SKIPS = ("skip", "extend-skip", "skip-glob", "extend-skip-glob")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    options = options_in_use("isort", _table(repo, path), runs(repo, path, "isort"))
    if options is None or passes_over(repo, path, "isort"):
        return
    skipped = (glob.replace("*/", "**/") for name in _SKIPS for glob in listed(options.get(name).value))
    if not matches(skipped, path, options.home.path, by_name=True):
        yield from options.always({T.IMPORT_ORDER: True}, "formats")


def _table(repo: Repo, path: str) -> Table | None:
    if own := nearest(repo, path, ".isort.cfg"):
        return Table(own, "settings", table(load_ini(repo, own), "settings"))
    shared = nearest_table(repo, path, "isort", "pyproject.toml", "setup.cfg", "tox.ini")
    return shared or nearest_table(repo, path, "tool:isort", "setup.cfg", "tox.ini")
