"""Git's objects by name. One process serves all reads."""

import weakref
from pathlib import Path
from subprocess import Popen
from typing import IO

from ctxaudit.repo.git import start_git


class Objects:
    """Each answer is None for an object that the clone lacks."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._readers: dict[str, Popen[bytes]] = {}
        weakref.finalize(self, _stop, self._readers)

    def close(self) -> None:
        """End the git processes now. A later read starts them again."""
        _stop(self._readers)

    def size(self, name: str) -> int | None:
        return self._ask("--batch-check", name)[0]

    def content(self, name: str) -> bytes | None:
        size, answer = self._ask("--batch", name)
        return None if size is None else answer.read(size + 1)[:-1]

    def _ask(self, mode: str, name: str) -> tuple[int | None, IO[bytes]]:
        """The object's size, and the stream that holds what follows."""
        if mode not in self._readers:
            self._readers[mode] = start_git(self._root, "cat-file", mode, quiet=True)
        reader = self._readers[mode]
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{name}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            # In a partial clone, git may exit at a missing blob.
            self.close()
        return int(header[2]) if len(header) == 3 else None, reader.stdout


def _stop(readers: dict[str, Popen[bytes]]) -> None:
    while readers:
        _, reader = readers.popitem()
        # A forked child may hold the pipe open, so closing it would not end the process.
        reader.kill()
        reader.communicate()
