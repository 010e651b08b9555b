"""How much of the code lies in a folder, or belongs to an ecosystem."""

from collections import Counter
from collections.abc import Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import slice_within
from ctxaudit.toolchain.tasks.model import Call

# Each ecosystem's file suffixes, and its programs.
_ECOSYSTEMS = (
    (
        words("js jsx mjs ts tsx vue svelte astro"),
        words("npm npx pnpm yarn bun bunx node deno eslint biome oxlint tsc jest vitest vite webpack next"),
    ),
    (words("py"), words("pip pip3 uv uvx poetry python python3 pytest ruff mypy pyright ty flake8 tox nox")),
    (words("rb"), words("bundle rubocop standardrb rspec rails rake")),
    (words("rs"), words("cargo")),
    (words("go"), words("go golangci-lint gotestsum")),
    (words("java kt"), words("gradle gradlew mvn mvnw")),
    (words("php"), words("composer php phpunit pest phpstan psalm pint")),
    (words("ex"), words("mix")),
    (words("swift"), words("swift xcodebuild swiftlint")),
    (words("dart"), words("dart flutter")),
    (words("c cc cpp"), words("cmake ctest ninja")),
    (words("cs"), words("dotnet")),
    (words("clj erl hs jl lua ml scala zig"), words("")),
)
_TOOLING = _ECOSYSTEMS[:3]
"""Projects in any language keep helpers in these."""
_SOURCE_SUFFIXES = frozenset(suffix for suffixes, _ in _ECOSYSTEMS for suffix in suffixes)
_MINOR_SHARE = 0.1


def holds_much_code(repo: Repo, folder: str, share: float = _MINOR_SHARE) -> bool:
    paths = _source_files(repo)
    return len(paths[slice_within(paths, folder)]) >= max(len(paths) * share, 1)


def holds_little_code(repo: Repo, folder: str, share: float = _MINOR_SHARE) -> bool:
    """Neither this nor `holds_much_code` is true in a repository with no source files."""
    return bool(_source_files(repo)) and not holds_much_code(repo, folder, share)


def share_of_code(repo: Repo, call: Call) -> float:
    """That of the files in its folder and, where its program tells, in its language."""
    return _count(repo, call.folder, languages_of(call) or _SOURCE_SUFFIXES) / max(
        len(_source_files(repo)), 1
    )


def languages_of(call: Call) -> frozenset[str]:
    """The file suffixes that its program works on. Empty for a program that serves any language."""
    return next((suffixes for suffixes, programs in _ECOSYSTEMS if call.program in programs), frozenset())


@fact
def _count(repo: Repo, folder: str, suffixes: frozenset[str]) -> int:
    paths = _source_files(repo)
    return sum(path.rpartition(".")[2] in suffixes for path in paths[slice_within(paths, folder)])


@fact
def _source_files(repo: Repo) -> Sequence[str]:
    suffixes = tuple(f".{suffix}" for suffix in _SOURCE_SUFFIXES)
    return sorted([path for path in repo.files if path.endswith(suffixes)])


@fact
def minor_programs(repo: Repo) -> frozenset[str]:
    """The programs of those ecosystems that hold only a sliver of the code, such as a Go project's npm."""
    counts = Counter(repo.ending_counts)
    total = sum(counts[suffix] for suffix in _SOURCE_SUFFIXES)
    minor = [
        programs for suffixes, programs in _TOOLING if sum(counts[s] for s in suffixes) < total * _MINOR_SHARE
    ]
    return frozenset().union(*minor)
