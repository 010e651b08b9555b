"""A few places of a repository at many commits. A folder or file that commits share is read once."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.repo.git import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, TreeEntry, decode
from ctxaudit.repo.objects import Objects
from ctxaudit.repo.paths import basename, parent
from ctxaudit.repo.view import Kind, Repo

_FOLDER_MODE = "40000"
_KINDS: dict[str, Kind] = {LINK_MODE: "link", SUBMODULE_MODE: "dir", _FOLDER_MODE: "dir"}


class Trees(Objects):
    @fact
    def entries(self, tree: str) -> Mapping[str, TreeEntry]:
        """Raises Unreadable when the clone lacks the tree."""
        data, found, start = self.content(tree), {}, 0
        if data is None:
            raise Unreadable(tree, "is not in this clone", "Use a full clone.")
        while start < len(data):
            middle = data.index(b"\0", start)
            mode, _, name = decode(data[start:middle]).partition(" ")
            start = middle + 1 + len(tree) // 2
            found[name] = TreeEntry(mode, data[middle + 1 : start].hex())
        return found

    @fact
    def files(self, tree: str, suffixes: tuple[str, ...]) -> Sequence[str]:
        found: list[str] = []
        for name, entry in self.entries(tree).items():
            if entry.mode == _FOLDER_MODE:
                found += [f"{name}/{path}" for path in self.files(entry.id, suffixes)]
            elif entry.mode != SUBMODULE_MODE and name.endswith(suffixes):
                found.append(name)
        return found

    @fact
    def blob_size(self, blob: str) -> int | None:
        return self.size(blob)

    @fact
    def blob(self, blob: str) -> bytes | None:
        return self.content(blob)


class Places(Repo):
    """Any path can be read, but `files` holds only those in `places`, so that no whole tree is listed."""

    def __init__(self, root: Path, trees: Trees, commit: str, tree: str, places: Collection[str]) -> None:
        self.root, self.is_git, self.commit, self.submodules = root, True, commit, frozenset()
        self._trees, self._root_tree = trees, tree
        self.files = frozenset(path for place in places for path in self._files_in(place))
        self.lacks_a_file = False
        """Whether something was asked for that a partial clone does not hold."""

    def with_suffix(self, *suffixes: str) -> Sequence[str]:
        return sorted(self._trees.files(self._root_tree, suffixes))

    def _files_in(self, place: str) -> Iterator[str]:
        entry = self._entry(place)
        if entry and entry.mode == _FOLDER_MODE:
            yield from (f"{place}/{path}" for path in self._trees.files(entry.id, ("",)))
        elif entry and entry.mode != SUBMODULE_MODE:
            yield place

    def _entry(self, path: str) -> TreeEntry | None:
        return (
            self._folder(parent(path)).get(basename(path))
            if path
            else TreeEntry(_FOLDER_MODE, self._root_tree)
        )

    @fact
    def _folder(self, path: str) -> Mapping[str, TreeEntry]:
        entry = self._entry(path)
        return self._trees.entries(entry.id) if entry and entry.mode == _FOLDER_MODE else {}

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        return {name: _KINDS.get(entry.mode, "file") for name, entry in self._folder(real_folder).items()}

    def _link_target(self, real_path: str) -> str:
        return decode(self._bytes(real_path))

    def _size(self, real_path: str) -> int:
        size = self._trees.blob_size(self._file(real_path).id)
        self.lacks_a_file |= size is None
        return size or 0

    def _bytes(self, real_path: str) -> bytes:
        content = self._trees.blob(self._file(real_path).id)
        self.lacks_a_file |= content is None
        return content or b""

    def _executable(self, real_path: str) -> bool:
        return self._file(real_path).mode == EXECUTABLE_MODE

    def _file(self, real_path: str) -> TreeEntry:
        return self._folder(parent(real_path))[basename(real_path)]
