"""Scalafmt."""

import re
from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_NUMBER = re.compile(r"^(maxColumn|indent\.main) *[=:] *(\d+)", re.MULTILINE)


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    """Each is `partly`, since overrides and file lists are not read."""
    if config := nearest(repo, path, ".scalafmt.conf"):
        options = Options("Scalafmt", Origin(config, (), ""))
        options.add(config, dict(_NUMBER.findall(repo.text(config) or "")))
        yield from options.number(T.LINE_LENGTH, "maxColumn", 80, "partly")
        yield from options.number(T.INDENT, "indent.main", 2, "partly")
