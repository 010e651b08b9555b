"""Changes to a repository's files: as a patch, or written in place."""

import os
from collections.abc import Mapping

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo import Repo
from ctxaudit.repo.git import EXECUTABLE_MODE, FILE_MODE, GitError, git
from ctxaudit.repo.patches import file_patch
from ctxaudit.repo.paths import basename, escapes, join, parent
from ctxaudit.repo.view import decoded
from ctxaudit.repo.writing import write_together

Changes = Mapping[str, bytes | None]
"""New content by path. None deletes the file."""


def patch(repo: Repo, changes: Changes) -> bytes:
    """A patch that `git apply` takes at the root. It shows no credential, and says so if that stops git."""
    lines: list[str] = []
    for path, content in sorted(changes.items()):
        real = destination(repo, path)
        old = repo.read_bytes(real) if repo.exists(real) else None
        if old != content:
            lines += file_patch(
                real, old, content, EXECUTABLE_MODE if repo.is_executable(real) else FILE_MODE
            )
    return "".join(lines).encode("utf-8", "surrogateescape")


def write(repo: Repo, changes: Changes) -> None:
    """All or nothing, behind links, and keeping each mode and owner. The view is stale afterwards."""
    places = {destination(repo, path): content for path, content in changes.items()}
    if absent := sorted(path for path in places if path in repo.not_checked_out):
        raise CtxauditError(
            f"{absent[0]} is outside the sparse checkout, so nothing was written. Add its folder to it."
        )
    as_read = {real: repo.text(path) for path in changes if repo.exists(real := destination(repo, path))}

    def require_unchanged() -> None:
        for path in places:
            place = repo.root / path
            if os.path.lexists(place) != (path in as_read) or (
                as_read.get(path) is not None and as_read[path] != decoded(path, place.read_bytes())
            ):
                raise CtxauditError(f"{path} was changed meanwhile, so nothing was written. Run this again.")

    write_together({repo.root / path: content for path, content in places.items()}, require_unchanged)


def destination(repo: Repo, path: str) -> str:
    """Where a write to `path` lands. Refuses a place outside the root, inside .git, or behind a dead link."""
    if (real := repo.resolve(path)) is not None:
        return real
    if escapes(path) or basename(path).lower() == ".git" or repo.is_link(path):
        raise CtxauditError(f"{path} does not lead to a place in the repository, so it is not written")
    return join(destination(repo, parent(path)), basename(path))


def git_can_restore(repo: Repo, path: str) -> bool:
    """Whether the index holds the file as it is now, apart from line ends."""
    try:
        staged = git(repo.root, "cat-file", "blob", f":0:{destination(repo, path)}") if repo.is_git else None
    except GitError:
        return False
    return staged is not None and staged.splitlines() == repo.read_bytes(path).splitlines()
