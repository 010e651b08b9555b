"""What the repository's formatters, linters and compilers enforce. A tool is one module and one line here."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Protocol, cast

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.runs import is_mentioned
from ctxaudit.toolchain.linters.topics import SCRIPTS, SUFFIXES, Topic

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
    "deno": SCRIPTS,
    "biome": SCRIPTS,
    "eslint": SCRIPTS,
    "oxlint": SCRIPTS,
    "tsconfig": SCRIPTS,
    "golangci": ("go",),
    "gofmt": ("go",),
    "rustfmt": ("rust",),
    "clippy": ("rust",),
    "rubocop": ("ruby",),
    "clang_format": ("c",),
    "clang_tidy": ("c",),
    "detekt": ("kotlin",),
    "ktlint": ("kotlin",),
    "kotlinc": ("kotlin",),
    "swift": ("swift",),
    "checkstyle": ("java",),
    "spotless": ("java", "kotlin"),
    "scalafmt": ("scala",),
    "mix_format": ("elixir",),
    "credo": ("elixir",),
    "dotnet": ("csharp",),
    "stylua": ("lua",),
    "dart": ("dart",),
    "php_fixers": ("php",),
    "php_analysers": ("php",),
    "phpcs": ("php",),
    "hook_checks": tuple(SUFFIXES),
    "license_headers": tuple(SUFFIXES),
    "editorconfig": tuple(SUFFIXES),
}

# Most repositories lack these, so each is loaded only where one of its words has left a trace.
_SELDOM_USED = {
    **{name: (name,) for name in ("black", "isort", "pyupgrade", "flake8", "pylint", "mypy", "pyright")},
    **{name: (name,) for name in ("deno", "biome")},
    **{name: (name, "vite.config") for name in ("oxfmt", "oxlint")},
}


class Tool(Protocol):
    def settings(self, repo: Repo, path: str) -> Iterable[Setting]:
        """What the tool enforces in one source file. Whatever cannot be resolved is left out."""


def tools_for(language: str) -> list[str]:
    return [name for name, languages in _TOOLS.items() if language in languages]


@fact
def settings_of(repo: Repo, tool: str, path: str) -> Sequence[Setting]:
    if tool in _SELDOM_USED and not any(
        is_mentioned(repo, parent(path), word) for word in _SELDOM_USED[tool]
    ):
        return ()
    found = list(cast(Tool, import_module(f"{__name__}.{tool}")).settings(repo, path))
    if any(repo.is_file(it) and repo.text(it) is None for it in {each.origin.path for each in found}):
        return ()  # Settings that cannot be read would pass for the tool's defaults.
    rules = (each for each in found if each.topic is Topic.NAMED_RULE and each.value in habits.MEANINGS)
    return found + [setting for rule in rules for setting in habits.implied_by(rule)]


def settings_for(repo: Repo, path: str, language: str) -> Sequence[Setting]:
    return [setting for tool in tools_for(language) for setting in settings_of(repo, tool, path)]
