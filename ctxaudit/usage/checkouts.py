"""The folders in which work on one repository happens: the checkout and its worktrees."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.repo import Repo
from ctxaudit.repo.git import checkout_root, decode, git


class Checkouts:
    def __init__(self, repo: Repo, former: Sequence[str], worktree_folders: Sequence[str]) -> None:
        """`former` are other paths that the checkout has had, as in a container."""
        self.root = Workspace(repo, "").root
        self.roots = sorted({self.root, *former, *_worktrees(repo)}, key=len, reverse=True)
        made_by_agents = "".join(rf"(?:/{re.escape(it)}/[^/\s\"';&|]+)?" for it in worktree_folders)
        self._any_root = re.compile(
            rf"(?:{'|'.join(map(re.escape, self.roots))}){made_by_agents}(?![^/\s\"';&|)])"
        )
        self._home = f"{Path.home()}/"
        self.inside = lru_cache(maxsize=1024)(self._inside)

    def as_here(self, text: str) -> str:
        """A path or a command line, as if it had been written for this checkout."""
        return self._any_root.sub(lambda _: self.root, text) if "/" in text else text

    def from_home(self, text: str) -> str:
        """With `~` for the home folder, as rules write it, in paths outside the checkout."""
        if self._home not in text:
            return text
        return self.root.join(part.replace(self._home, "~/") for part in text.split(self.root))

    def _inside(self, place: str) -> str | None:
        """The path from the root, or None for one elsewhere."""
        return beneath(os.path.normpath(self.as_here(place)), self.root)

    def are_home_to(self, folder: str) -> bool:
        """Whether a session that starts there is about this repository, and not one that lies within it."""
        if self.inside(folder) is None:
            return False
        nearest = checkout_root(Path(folder))
        return not (nearest and self.inside(nearest.as_posix()))


def _worktrees(repo: Repo) -> Iterator[str]:
    if not repo.is_git:
        return
    shared = (repo.root / decode(git(repo.root, "rev-parse", "--git-common-dir")).rstrip("\n")).resolve()
    if shared.name == ".git":
        yield shared.parent.as_posix()
    for note in shared.glob("worktrees/*/gitdir"):
        with suppress(OSError):
            link = note.parent / decode(note.read_bytes()).rstrip("\n") if note.is_file() else None
            # A damaged note must not turn every folder into this repository's.
            if link and link.name == ".git":
                yield os.path.normpath(link.parent)
