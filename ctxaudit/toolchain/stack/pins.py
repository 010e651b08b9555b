"""The versions that version files, lock files, CI and images settle on."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.toolchain.stack.declarations import Declaration

_NUMBER = r"(\d+(?:\.\d+)*)"
_ALONE = rf"\A\s*(?:v|[a-z]+-)?{_NUMBER}"
_VERSION_FILES = {
    "node": {
        ".nvmrc": _ALONE,
        ".node-version": _ALONE,
        "package.json": rf'"volta": *\{{[^}}]*"node": *"{_NUMBER}',
    },
    "python": {
        ".python-version": rf"^{_NUMBER}",
        "runtime.txt": _ALONE,
        "Pipfile": rf'^python_version *= *"{_NUMBER}',
    },
    "ruby": {".ruby-version": _ALONE},
    "go": {".go-version": _ALONE, "go.mod": rf"^toolchain go{_NUMBER}"},
    "rust": {"rust-toolchain": _ALONE, "rust-toolchain.toml": rf'^channel *= *"{_NUMBER}'},
    "java": {".java-version": _ALONE, ".sdkmanrc": rf"^java={_NUMBER}"},
    "dotnet": {"global.json": rf'"version": *"{_NUMBER}'},
    "bun": {".bun-version": _ALONE},
    "flutter": {".fvmrc": rf'"flutter": *"{_NUMBER}'},
    "gradle": {"gradle-wrapper.properties": rf"/gradle-{_NUMBER}"},
    "terraform": {".terraform-version": _ALONE},
    "zig": {"build.zig.zon": rf'minimum_zig_version *= *"{_NUMBER}'},
}
_TOOL_FILES = (".tool-versions", "mise.toml", ".mise.toml")
_OTHER_NAMES = {
    "node": "nodejs",
    "go": "golang",
    "java": "openjdk|temurin|jdk",
    "rust": "toolchain",
    "postgres": "postgresql",
    "mongo": "mongodb",
}
_LOCK_FILES = {
    "uv.lock": rf'^name = "NAME"\nversion = "{_NUMBER}',
    "poetry.lock": rf'^name = "NAME"\nversion = "{_NUMBER}',
    "Gemfile.lock": rf"^    NAME \({_NUMBER}",
}


@fact
def pins(repo: Repo, runtime: str) -> Sequence[Declaration]:
    patterns = {
        "package.json": rf'"packageManager": *"{runtime}@{_NUMBER}',
        **dict.fromkeys(_TOOL_FILES, rf"""^(?:{_names(runtime)})[ =]+["']?(?:[a-z]+-)?{_NUMBER}"""),
        **_VERSION_FILES.get(runtime, {}),
    }
    return list(_pinned(repo, runtime, patterns))


def locked(repo: Repo, package: str) -> Iterator[Declaration]:
    """Only for ecosystems whose manifests often leave the version open."""
    name = re.escape(package)
    return _pinned(
        repo, package, {file: pattern.replace("NAME", name) for file, pattern in _LOCK_FILES.items()}
    )


@fact
def runs(repo: Repo, runtime: str) -> Sequence[Declaration]:
    """Every version that follows its name in a workflow or an image: `node-version: [20, 22]`, `node:22`."""
    pattern = re.compile(
        rf"""(?:{_names(runtime)})(?:[-_]?versions?)?["']?[:=]((?:(?:[\s"',[-]|\bv)*+\d\d?(?:\.[\d.x]++)?+(?!\w))+)"""
    )
    return [
        Declaration(runtime, number, path, "runs")
        for path in _set_ups(repo)
        for numbers in pattern.findall((repo.text(path) or "").lower())
        for number in re.findall(_NUMBER, numbers)
    ]


def _pinned(repo: Repo, package: str, patterns: dict[str, str]) -> Iterator[Declaration]:
    for name, pattern in patterns.items():
        for path in repo.named(name):
            for number in re.findall(pattern, repo.text(path) or "", re.MULTILINE):
                yield Declaration(package, number, path, "pins")


def _names(runtime: str) -> str:
    return "|".join(filter(None, (runtime, _OTHER_NAMES.get(runtime))))


@fact
def _set_ups(repo: Repo) -> Sequence[str]:
    images = (
        name
        for name in repo.by_name
        if "ockerfile" in name or name.startswith(("docker-compose", "compose."))
    )
    ci = (
        path
        for path in repo.with_suffix(".yml", ".yaml")
        if path.startswith((".github/", ".gitlab", ".circleci/"))
    )
    return [*ci, *repo.sorted_paths(images)]
