"""Paths that a fresh clone lacks by design."""

from collections.abc import Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import basename, escapes, join, lineage, parent
from ctxaudit.toolchain.layout.lookup import folders_ending_with

_MADE_FOLDERS = words("""
    .git node_modules vendor venv .venv site-packages __pycache__ dist build target out obj htmlcov tmp .tmp
    .cache generated __generated__ gen .next .nuxt .output .svelte-kit worktrees .worktrees agent-memory
    staticfiles
""")
_DATA_FOLDERS = words(
    "output outputs coverage temp cache logs memory uploads artifacts reports results screenshots"
    " backups media"
)
"""A program fills these. Among its sources, they are the modules that do so."""
_SOURCE_HOLDERS = words("src lib pkg internal")
_MADE_NAME_PARTS = words("local generated gen g pb min lock secret secrets credentials override")


def is_untracked_by_design(repo: Repo, path: str, folders: Sequence[str]) -> bool:
    """Whether the path, read from any of these folders, is in a submodule or ignored."""
    places = [place for folder in dict.fromkeys(folders) if not escapes(place := join(folder, path))]
    return (
        path.partition("/")[0] in map(basename, _submodules(repo))
        or f"/{path}/" in _ignore_lines(repo)
        # This covers a file of that name too, and a folder whose contents are all ignored.
        or any(is_ignored(repo, f"{place}/-") for place in places)
        or any(_is_out_of_sight(repo, folder) for place in places for folder in lineage(place))
    )


def is_named_like_output(repo: Repo, path: str) -> bool:
    name_parts = basename(path).split(".")
    is_among_sources = path.partition("/")[0] in _SOURCE_HOLDERS
    names = _MADE_FOLDERS if is_among_sources else _MADE_FOLDERS | _DATA_FOLDERS
    return not _MADE_NAME_PARTS.isdisjoint(name_parts) or any(
        basename(folder) in names and not _is_source_folder(repo, folder) for folder in lineage(path)
    )


def _is_source_folder(repo: Repo, folder: str) -> bool:
    """`src/cache` may be one. For a lone `build`, a namesake somewhere else shows nothing."""
    return bool(folders_ending_with(repo, folder)) if "/" in folder else folder in repo.folders


def _is_out_of_sight(repo: Repo, path: str) -> bool:
    """A submodule, or a link that leads nowhere in the repository."""
    return path in _submodules(repo) or (path in repo.files and not repo.exists(path))


@fact
def _submodules(repo: Repo) -> frozenset[str]:
    """An exported tree has no index that lists them, only .gitmodules."""
    settings = (line.partition("=") for line in (repo.text(".gitmodules") or "").split("\n"))
    return repo.submodules | {value.strip() for key, _, value in settings if key.strip() == "path"}


@fact
def _ignore_lines(repo: Repo) -> str:
    """Every .gitignore's lines as paths from the root, between slashes, so that a short form is found too."""
    return "\n".join(
        f"/{parent(path)}/{line.strip().strip('/')}/"
        for path in repo.named(".gitignore")
        for line in (repo.text(path) or "").split("\n")
        if line and line[0] not in "#!"
    )
