"""What the repository's formatters, linters and compilers enforce. A tool is one module and one line here."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Protocol, cast

from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.topics import SCRIPTS, SUFFIXES

_TOOLS = {
    "ruff": ("python",),
    "black": ("python",),
    "isort": ("python",),
    "pyupgrade": ("python",),
    "flake8": ("python",),
    "pylint": ("python",),
    "mypy": ("python",),
    "pyright": ("python",),
    "prettier": SCRIPTS,
    "oxfmt": SCRIPTS,
    "biome": SCRIPTS,
    "eslint": SCRIPTS,
    "oxlint": SCRIPTS,
    "tsconfig": ("typescript",),
    "golangci": ("go",),
    "gofmt": ("go",),
    "rustfmt": ("rust",),
    "clippy": ("rust",),
    "rubocop": ("ruby",),
    "clang_format": ("c",),
    "ktlint": ("kotlin",),
    "kotlinc": ("kotlin",),
    "swift": ("swift",),
    "checkstyle": ("java",),
    "dart": ("dart",),
    "php_fixers": ("php",),
    "php_analysers": ("php",),
    "editorconfig": tuple(SUFFIXES),
}


class Tool(Protocol):
    def settings(self, repo: Repo, path: str) -> Iterable[Setting]:
        """What the tool enforces in one source file. Whatever cannot be resolved is left out."""


def settings_for(repo: Repo, path: str, language: str) -> Sequence[Setting]:
    names = (name for name, languages in _TOOLS.items() if language in languages)
    tools = (cast(Tool, import_module(f"{__name__}.{name}")) for name in names)
    return [setting for tool in tools for setting in tool.settings(repo, path)]
