"""isort."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import Section, nearest, nearest_section
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.runs import options_in_use, runs
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    own = nearest(repo, path, ".isort.cfg")
    shared = nearest_section(repo, path, "isort", "pyproject.toml", "setup.cfg", "tox.ini")
    shared = shared or nearest_section(repo, path, "tool:isort", "setup.cfg", "tox.ini")
    if options := options_in_use(
        "isort", Section(own, "settings", {}) if own else shared, runs(repo, path, "isort")
    ):
        yield from options.always({T.IMPORT_ORDER: True}, "formats")
