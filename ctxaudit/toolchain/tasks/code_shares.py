"""How much of the code lies in a folder, or belongs to an ecosystem."""

from collections import Counter
from collections.abc import Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import slice_within

# Projects in any language keep helpers in these: their file suffixes, and their programs.
_TOOLING = (
    (words("js jsx mjs ts tsx vue svelte astro"), words("npm npx pnpm yarn bun bunx node deno")),
    (words("py"), words("pip pip3 uv uvx poetry python python3 pytest ruff mypy")),
    (words("rb"), words("bundle")),
)
_SOURCE_SUFFIXES = words("js jsx mjs ts tsx vue svelte astro py rs go java kt rb php ex swift dart c cpp cs")
_MINOR_SHARE = 0.1


def holds_much_code(repo: Repo, folder: str, share: float = _MINOR_SHARE) -> bool:
    paths = _source_files(repo)
    return len(paths[slice_within(paths, folder)]) >= max(len(paths) * share, 1)


def holds_little_code(repo: Repo, folder: str, share: float = _MINOR_SHARE) -> bool:
    """Neither this nor `holds_much_code` is true in a repository with no source files."""
    return bool(_source_files(repo)) and not holds_much_code(repo, folder, share)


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
