"""Whether a linter is set up at all. This is all that is known of those whose rules are not resolved."""

import re
from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.linters.files import every_above, nearest, nearest_table
from ctxaudit.toolchain.linters.model import Origin, Setting
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import ANY_LINTER, Topic

_DART = "Dart's analyzer"
_LINTERS = (
    *("ESLint", "Biome", "Oxlint", "Stylelint", "Ruff", "Flake8", "Pylint", "Clippy", "RuboCop", "golangci"),
    *("SwiftLint", "ktlint", "detekt", "Checkstyle", "PHPStan", "Credo", "clang-tidy", "Semgrep"),
    *("StyleCop", "PHPCS", "Psalm", "PMD", "Scalafix", "staticcheck", "revive", "ShellCheck", "markdownlint"),
    *("ECS", "Roslyn"),
    _DART,
)
_OTHERS = (
    *(
        "Prettier",
        "mypy",
        "Pyright",
        "pre-commit",
        "Black",
        "isort",
        "Oxfmt",
        "gofmt",
        "gofumpt",
        "goimports",
    ),
    *(
        "rustfmt",
        "Spotless",
        "Scalafmt",
        "SwiftFormat",
        "clang-format",
        "Pint",
        "StyLua",
        "CSharpier",
        "Rector",
    ),
)
_PART = re.compile(r"(?<=/)[a-z]+|^[a-z]+(?=\.)")
"""The tool in the name of its file or of a package of its rules: `clippy.toml`, `acme/phpstan-rules`."""
_BUILD_FILES = ("build.gradle", "build.gradle.kts", "pom.xml", "build.sbt", "Directory.Build.props")
_BUILD_PLUGINS = ("checkstyle", "csharpier", "detekt", "ktlint", "pmd", "scalafix", "spotless", "stylecop")


def is_known(name: str) -> bool:
    return name in map(str.lower, (*_LINTERS, *_OTHERS))


@fact
def configured(repo: Repo, folder: str, name: str) -> Setting | None:
    """The tool of this name, or any linter for `ANY_LINTER`, if it is set up for the folder."""
    parts = {name, *_PART.findall(name)}
    known = [tool for tool in (*_LINTERS, *_OTHERS) if tool.lower() in parts]
    tools = _LINTERS if name == ANY_LINTER else known or [name]
    found = ((tool, origin) for tool in tools for origin in _origins(repo, folder, tool))
    return next((Setting(Topic.CREDITED_TOOL, name, tool, origin, "partly") for tool, origin in found), None)


def _origins(repo: Repo, folder: str, tool: str) -> Iterator[Origin]:
    name, inside = tool.lower(), join(folder, "_")
    stem = "analysis_options" if tool == _DART else re.escape(name)
    own_file = re.compile(
        rf"\.{stem}.*|{stem}(?:rc|config|\.config)?\.(?:[cm]?[jt]s|json|jsonc|toml|ya?ml|xml|ini|neon|php)(?:\.dist)?"
    )
    for path in repo.sorted_paths(filter(own_file.fullmatch, repo.by_name)):
        if not is_foreign(path) and (is_within(folder, parent(path)) or is_within(path, folder)):
            yield Origin(path, (), f"configures {tool}")
    if table := nearest_table(repo, inside, name, "pyproject.toml", "setup.cfg"):
        yield Origin(table.path, (table.name,), f"configures {tool}")
    file = nearest(repo, inside, ".editorconfig") if tool == "Roslyn" else None
    if file and "dotnet_" in (repo.text(file) or ""):
        yield Origin(file, (), "configures the analyzers")
    yield from (run.origin for run in runs(repo, inside, name))
    builds = (file for build in _BUILD_FILES for file in every_above(repo, inside, build))
    for file in builds if name in _BUILD_PLUGINS else ():
        if name in (repo.text(file) or "").lower():
            yield Origin(file, (), f"sets up {tool}")
