"""A repository as it was at one commit, read from git's objects with nothing checked out."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha1, sha256
from pathlib import Path

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.repo.git import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, GitError, decode, git
from ctxaudit.repo.objects import Objects
from ctxaudit.repo.view import Kind, Repo, entries_by_folder

NO_COMMIT = "0" * 40
_KINDS: dict[str, Kind] = {LINK_MODE: "link", SUBMODULE_MODE: "dir"}


class Revision(Repo):
    def __init__(self, root: Path, name: str | None) -> None:
        """With no name, it is the empty repository that comes before the first commit."""
        self.root, self.is_git = root.resolve(), True
        self.commit = commit_named(self.root, name) if name else NO_COMMIT
        listing = git(self.root, "ls-tree", "-r", "-z", self.commit) if name else b""
        self._modes: dict[str, str] = {}
        self._blobs: dict[str, str] = {}
        for record in decode(listing).split("\0")[:-1]:
            details, _, path = record.partition("\t")
            mode, _, self._blobs[path] = details.split(" ")
            self._modes[path] = sys.intern(mode)
        self.submodules = frozenset(path for path, mode in self._modes.items() if mode == SUBMODULE_MODE)
        self.files = frozenset(self._modes) - self.submodules
        self._tree = entries_by_folder({path: _KINDS.get(mode, "file") for path, mode in self._modes.items()})
        self._objects = Objects(self.root)

    def close(self) -> None:
        """End the git processes now. A later read starts them again."""
        self._objects.close()

    def has_the_layout_of(self, other: Repo) -> bool:
        """Whether it has the same files, links and submodules, and the same modes where those were seen."""
        links = (path for path, mode in self._modes.items() if mode == LINK_MODE)
        return (
            self.files == other.files
            and self.submodules == other.submodules
            and all(self._listing(it) == entries for it, entries in other._listings.items())
            and all(self._executable(path) == other._executable(path) for path in other.consulted)
            and all(self.resolve(path) == other.resolve(path) for path in links)
        )

    def differing(self, other: Repo, paths: Iterable[str]) -> Iterator[str]:
        """Of files that both have: those with other contents. This commit's are known by their ids."""
        digest = sha1 if len(self.commit) == len(NO_COMMIT) else sha256
        for path in paths:
            try:
                content = other.read_bytes(path)
            except Unreadable:
                yield path
                continue
            if digest(b"blob %d\0%b" % (len(content), content)).hexdigest() != self._blobs[path]:
                yield path

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        return self._tree.get(real_folder, {})

    def _link_target(self, real_path: str) -> str:
        return decode(self._bytes(real_path))

    @fact
    def _size(self, real_path: str) -> int:
        if (size := self._objects.size(self._blobs[real_path])) is None:
            raise self._lacking(real_path)
        return size

    def _bytes(self, real_path: str) -> bytes:
        if (content := self._objects.content(self._blobs[real_path])) is None:
            raise self._lacking(real_path)
        return content

    def _executable(self, real_path: str) -> bool:
        return self._modes[real_path] == EXECUTABLE_MODE

    def _lacking(self, real_path: str) -> Unreadable:
        return Unreadable(real_path, f"is not in this clone at {self.commit[:7]}", "Use a full clone.")


def commit_named(root: Path, name: str) -> str:
    try:
        return decode(git(root, "rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")).strip()
    except GitError as error:
        raise GitError(f"'{name}' is not a commit in this clone. Check the name, or fetch it.") from error


def base_of_change(root: Path, name: str) -> Revision:
    """Where the work tree branched from `name`."""
    if name == "HEAD" and not git(root, "rev-parse", "--revs-only", "HEAD"):
        return Revision(root, None)
    return Revision(root, merge_base(root, name, "HEAD"))


def merge_base(root: Path, one: str, other: str) -> str:
    commits = commit_named(root, one), commit_named(root, other)
    try:
        return decode(git(root, "merge-base", *commits)).strip()
    except GitError as error:
        advice = "In a shallow clone, run `git fetch --unshallow` first."
        raise GitError(f"'{one}' and '{other}' share no history here. {advice}") from error
