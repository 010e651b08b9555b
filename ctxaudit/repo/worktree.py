"""A repository as it lies on disk: a git checkout or a plain folder."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ctxaudit.base.errors import Unreadable
from ctxaudit.repo.git import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, GitError, checkout_root, decode, git
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.objects import Objects
from ctxaudit.repo.view import Kind, Repo, entries_by_folder

# With no git to ask, these would be walked for nothing.
_INSTALLED_FOLDERS = frozenset({"node_modules", ".venv", "__pycache__"})
_ORDINARY_FILE = re.compile(r"\0H 100644[^\t]*+\t([^\0]*+)")
_OTHER_RECORD = re.compile(r"\0(?!H 100644)([^\0]+)")


class WorkTree(Repo):
    def __init__(self, root: Path, named: Collection[str] = ()) -> None:
        """The `named` files count as part of it even where git ignores them."""
        self.root = root.resolve()
        self._modes: dict[str, str] = {}
        """The index's mode for each path that is no ordinary file."""
        self._sparse_blobs: dict[str, str] = {}
        self._sparse_entries: dict[str, dict[str, Kind]] = {}
        self._objects = Objects(self.root)
        self.not_checked_out = self._sparse_blobs.keys()
        self.lacking: set[str] = set()
        """Files that were asked for, and that a partial clone has not fetched."""
        self.submodules = frozenset()
        self.is_git = checkout_root(self.root) == self.root and self._list_with_git()
        if not self.is_git:
            self.files = frozenset(self._list_by_walking())
        if ignored := [path for path in named if path not in self.files and self.is_file(path)]:
            self.files = {*self.files, *ignored}

    def _list_with_git(self) -> bool:
        selection = ("--cached", "--others", "--deleted", "--exclude-standard")
        try:
            listing = "\0" + decode(git(self.root, "ls-files", "-z", "-t", "--stage", *selection))
        except GitError as error:
            self.git_refusal = " ".join(str(error).split())
            return False
        # A dict keeps git's order, which makes later sorting nearly free.
        files = dict.fromkeys(_ORDINARY_FILE.findall(listing))
        submodules = set[str]()
        for record in _OTHER_RECORD.findall(listing):
            if record[0] == "?":
                # Git lists a checkout inside this one as a folder.
                if record[-1] == "/":
                    submodules.add(record[2:-1])
                else:
                    files.setdefault(record[2:])
                continue
            details, _, path = record.partition("\t")
            status, mode, blob, _ = details.split(" ")
            self._modes[path] = mode
            if mode == SUBMODULE_MODE:
                submodules.add(path)
            elif status == "R":
                files.pop(path, None)
            else:
                files.setdefault(path)
                if status == "S" and not os.path.lexists(self.root / path):
                    self._sparse_blobs[path] = blob
        self.files, self.submodules = files.keys(), frozenset(submodules)
        self._sparse_entries = entries_by_folder(dict.fromkeys(self._sparse_blobs, "file"))
        return True

    def _list_by_walking(self) -> Iterator[str]:
        pending = [""]
        for folder in pending:
            for name, kind in self._listing(folder).items():
                path = f"{folder}/{name}" if folder else name
                if name in _INSTALLED_FOLDERS or is_ignored(self, path + "/" * (kind == "dir")):
                    continue
                if kind == "dir":
                    pending.append(path)
                elif kind != "special":
                    yield path

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        entries = dict(self._sparse_entries.get(real_folder, {}))
        try:
            with os.scandir(_on_disk(self.root, real_folder)) as scan:
                entries |= {decode(entry.name): _kind_of(entry) for entry in scan}
        except OSError:
            pass
        entries.pop(".git", None)
        prefix = f"{real_folder}/" if real_folder else ""
        for name, kind in entries.items():
            # Where links are not allowed, git writes the target's name into a text file.
            if kind == "file" and self._modes.get(prefix + name) == LINK_MODE:
                entries[name] = "link" if self._holds_a_link_target(prefix + name) else "file"
        return entries

    def _holds_a_link_target(self, real_path: str) -> bool:
        try:
            return self._size(real_path) < 4096 and b"\n" not in self._bytes(real_path)
        except Unreadable:
            return False

    def _link_target(self, real_path: str) -> str:
        place = _on_disk(self.root, real_path)
        target = os.readlink(place) if os.path.islink(place) else self._bytes(real_path)
        return decode(target).replace(os.sep, "/")

    def _size(self, real_path: str) -> int:
        if real_path in self._sparse_blobs:
            return len(self._bytes(real_path))
        with _reading(real_path):
            return os.stat(_on_disk(self.root, real_path)).st_size

    def _bytes(self, real_path: str) -> bytes:
        if blob := self._sparse_blobs.get(real_path):
            if (content := self._objects.content(blob)) is None:
                self.lacking.add(real_path)
                raise Unreadable(real_path, "is outside the sparse checkout", "Add it to the checkout.")
            return content
        with _reading(real_path), open(_on_disk(self.root, real_path), "rb", buffering=0) as file:
            return file.read()

    def _executable(self, real_path: str) -> bool:
        # The index decides too, since some file systems have no such bit.
        return self._modes.get(real_path) == EXECUTABLE_MODE or os.access(
            _on_disk(self.root, real_path), os.X_OK
        )


def _on_disk(root: Path, path: str) -> bytes:
    """Names are UTF-8, as in git, whatever the locale."""
    return os.fsencode(root) + b"/" + path.encode("utf-8", "surrogateescape")


def _kind_of(entry: os.DirEntry[bytes]) -> Kind:
    if entry.is_symlink():
        return "link"
    if entry.is_dir():
        return "dir"
    return "file" if entry.is_file() else "special"


@contextmanager
def _reading(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unreadable(path, f"cannot be opened ({error.strerror})", "Make it readable.") from error
