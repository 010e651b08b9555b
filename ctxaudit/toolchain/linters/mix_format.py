"""Elixir's formatter."""

import re
from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.files import nearest
from ctxaudit.toolchain.linters.model import Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_WIDTH = re.compile(r"^[^#\n]{0,200}?\b(line_length): *(\d+)", re.MULTILINE)


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    """Each is `partly`, since `inputs` is not read."""
    if config := nearest(repo, path, ".formatter.exs"):
        options = Options("mix format", Origin(config, (), ""))
        options.add(config, dict(_WIDTH.findall(repo.text(config) or "")))
        yield from options.number(T.LINE_LENGTH, "line_length", 98, "partly")
        yield from options.always({T.INDENT: 2}, "partly")
