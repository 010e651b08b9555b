"""A repository as it was at one commit, read from git's objects with nothing checked out."""

import weakref
from collections.abc import Mapping
from pathlib import Path
from subprocess import Popen
from typing import IO

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.repo.git import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, GitError, decode, git, start_git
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
            self._modes[path], _, self._blobs[path] = details.split(" ")
        self.submodules = frozenset(path for path, mode in self._modes.items() if mode == SUBMODULE_MODE)
        self.files = frozenset(self._modes) - self.submodules
        self._tree = entries_by_folder({path: _KINDS.get(mode, "file") for path, mode in self._modes.items()})
        self._readers: dict[str, Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._readers)

    def close(self) -> None:
        """End the git processes now. A later read starts them again."""
        _stop(self._readers)

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        return self._tree.get(real_folder, {})

    def _link_target(self, real_path: str) -> str:
        return decode(self._bytes(real_path))

    @fact
    def _size(self, real_path: str) -> int:
        return self._ask("--batch-check", real_path)[0]

    def _bytes(self, real_path: str) -> bytes:
        size, answer = self._ask("--batch", real_path)
        return answer.read(size + 1)[:-1]

    def _executable(self, real_path: str) -> bool:
        return self._modes[real_path] == EXECUTABLE_MODE

    def _ask(self, mode: str, real_path: str) -> tuple[int, IO[bytes]]:
        """The blob's size, and the stream that holds what follows. One process serves all reads."""
        if mode not in self._readers:
            self._readers[mode] = start_git(self.root, "cat-file", mode, quiet=True)
        reader = self._readers[mode]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{self._blobs[real_path]}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            # In a partial clone, git may exit at a missing blob.
            self.close()
            raise Unreadable(real_path, f"is not in this clone at {self.commit[:7]}", "Use a full clone.")
        return int(header[2]), reader.stdout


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


def _stop(readers: dict[str, Popen[bytes]]) -> None:
    while readers:
        _, reader = readers.popitem()
        # A forked child may hold the pipe open, so closing it would not end the process.
        reader.kill()
        reader.communicate()
