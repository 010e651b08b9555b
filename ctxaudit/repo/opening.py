"""From a path that the user names to the repository that it belongs to."""

import os
from collections.abc import Sequence
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo.git import checkout_root, decode
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import join
from ctxaudit.repo.view import Repo
from ctxaudit.repo.worktree import WorkTree


def open_repository(target: Path) -> tuple[Repo, str]:
    """The repository, and the target's path in it.

    A subfolder is judged against the whole checkout, where its linters and scripts may be. A folder that
    the checkout's own audit would pass over (ignored, vendored, a sample) is a repository to itself.
    """
    repo, (path,) = open_together([target])
    return repo, path


def open_together(targets: Sequence[Path], with_ignored: bool = False) -> tuple[WorkTree, list[str]]:
    """The outermost repository that a target belongs to, which must hold them all, and their paths in it.

    With `with_ignored`, a target that is a git-ignored file counts as one of the repository's.
    """
    places = [_absolute(target) for target in targets]
    repo = _repository_of(min(places, key=_outermost_first))
    for target, place in zip(targets, places, strict=True):
        if not place.is_relative_to(repo.root):
            raise CtxauditError(
                f"{target} is not in {repo.root}. `ctxaudit review` takes several repositories."
            )
    paths = [_inside(repo, place) for place in places]
    if with_ignored and any(path not in repo.files and repo.is_file(path) for path in paths):
        repo = WorkTree(repo.root, paths)
    return repo, paths


def _outermost_first(place: Path) -> tuple[bool, int, Path]:
    folder = place if os.path.isdir(place) else place.parent
    inside = folder.relative_to(checkout_root(folder) or folder)
    return is_foreign(f"{inside.as_posix()}/"), len(folder.parts), place


def _absolute(target: Path) -> Path:
    """A link to a file is left for the repository's view to follow, which stops at the root."""
    if not os.path.lexists(target):
        raise CtxauditError(f"{target} does not exist")
    return target.resolve() if os.path.isdir(target) else target.parent.resolve() / target.name


def _repository_of(place: Path) -> WorkTree:
    is_folder = os.path.isdir(place)
    folder, here = place if is_folder else place.parent, Path.cwd()
    if not os.access(folder, os.R_OK | os.X_OK):
        raise CtxauditError(f"{folder} cannot be opened (permission denied)")
    root = checkout_root(folder) or (here if not is_folder and folder.is_relative_to(here) else folder)
    repo = WorkTree(root)
    inside = _inside(repo, folder)
    if inside and (is_foreign(inside + "/") or (is_folder and inside not in repo.folders)):
        return WorkTree(folder)
    return repo


def _inside(repo: Repo, place: Path) -> str:
    return join("", decode(os.fsencode(place.relative_to(repo.root).as_posix())))
