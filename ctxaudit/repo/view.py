"""What every view of a repository can answer, built on a few primitives."""

import re
import sys
from abc import ABC, abstractmethod
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from pathlib import Path
from typing import Literal
from unicodedata import normalize

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.repo.file_index import FileIndex
from ctxaudit.repo.paths import basename, escapes, join, parent

Kind = Literal["file", "dir", "link", "special"]
MAX_FILE_BYTES = 4 * 1024 * 1024
"""Claude Code skips larger files, and no agent could hold one in its context."""
_MAX_LINK_HOPS = 40
# Windows tools save these as UTF-16, and pip, PowerShell and MSBuild read them so. No agent does.
_MAY_BE_UTF_16 = r"requirements.*\.(?:txt|in)$|\.(?:ps[md]?1|\w+proj|props|targets|sln|xml|cs|sql)$"
_RESTORE = "Restore the file, or remove what points to it."
# Thousands of paths are only tried. One that is read gets an error of its own, with its name.
_MISSING = Unreadable("", "does not exist", _RESTORE)
_DANGLING = Unreadable("", "links to a file that does not exist", _RESTORE)


class Repo(ABC):
    """`files` and `folders` are what a clone would hold. The other methods see git-ignored files too.

    Links are followed here and never by the system, so nothing outside the root is touched.
    """

    root: Path
    is_git: bool
    git_refusal = ""
    """Why git would not read a folder that is a checkout."""
    files: Set[str]
    """Files and links that git tracks, or would."""
    submodules: frozenset[str]
    not_checked_out: Collection[str] = ()
    """Those of `files` that a sparse checkout leaves off the disk."""
    commit = "HEAD"
    """Where its history starts."""
    base_commit: str | None = None
    """The base of the change under audit. It shows what was there, even where history does not reach it."""

    @abstractmethod
    def _entries(self, real_folder: str) -> Mapping[str, Kind]: ...

    @abstractmethod
    def _link_target(self, real_path: str) -> str: ...

    @abstractmethod
    def _size(self, real_path: str) -> int: ...

    @abstractmethod
    def _bytes(self, real_path: str) -> bytes: ...

    @abstractmethod
    def _executable(self, real_path: str) -> bool: ...

    @property
    def underlying(self) -> "Repo":
        """The view without edits laid over it. Both have one history."""
        return self

    @cached_property
    def index(self) -> FileIndex:
        return FileIndex(self.files, self.submodules)

    @cached_property
    def folders(self) -> frozenset[str]:
        return self.index.folders

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """`files` by their last component, in no order."""
        return self.index.by_name

    @cached_property
    def folders_by_name(self) -> Mapping[str, Sequence[str]]:
        """`folders` by their last component, in no order."""
        return self.index.folders_by_name

    def tracks(self, path: str) -> bool:
        """Whether it is one of `files` or `folders`. Unlike `exists`, this follows no link."""
        return path in self.files or path in self.folders

    def named(self, *names: str) -> list[str]:
        return [path for name in names for path in sorted(self.by_name.get(name, ()))]

    def with_suffix(self, *suffixes: str) -> Sequence[str]:
        """Each suffix holds a dot, as in ".py" or ".gradle.kts"."""
        return self.index.with_suffix(*suffixes)

    def sorted_paths(self, names: Iterable[str]) -> list[str]:
        """The files with these names, each of which is in `by_name`."""
        return self.index.sorted_paths(names)

    def has_suffix(self, *suffixes: str) -> bool:
        return any(self.index.names_with(*suffixes))

    def names_with(self, *suffixes: str) -> Iterator[str]:
        return self.index.names_with(*suffixes)

    @property
    def ending_counts(self) -> Mapping[str, int]:
        """How many files there are of each extension, which is written without its dot."""
        return self.index.ending_counts

    @cached_property
    def consulted(self) -> set[str]:
        """The files whose contents, size or mode were asked for so far."""
        return set()

    @cached_property
    def _listings(self) -> dict[str, Mapping[str, Kind]]:
        return {}

    def _listing(self, real_folder: str) -> Mapping[str, Kind]:
        if real_folder not in self._listings:
            self._listings[real_folder] = dict(sorted(self._entries(real_folder).items()))
        return self._listings[real_folder]

    @fact
    def _locate(self, path: str) -> tuple[str, Kind] | Unreadable:
        if escapes(path):
            return Unreadable(path, "lies outside the repository", "Move it into the repository.")
        folder, _, last = path.rpartition("/")
        # A folder that has been listed has no link in its path, so the walk can start there.
        real, pending = (folder, [last]) if folder in self._listings else ("", path.split("/")[::-1])
        hops = 0
        kind: Kind | None = "dir"
        while pending:
            name = pending.pop()
            if name in ("", "."):
                continue
            if name == "..":
                if not real:
                    return _leaves_the_root(path)
                real, kind = parent(real), "dir"
                continue
            entries = self._listing(real) if kind == "dir" else {}
            if name not in entries and not name.isascii():
                name = next(filter(entries.__contains__, _spellings(name)), name)
            if (kind := entries.get(name)) is None:
                return _DANGLING if hops else _MISSING
            entry = f"{real}/{name}" if real else name
            if kind != "link":
                real = entry
                continue
            hops += 1
            if hops > _MAX_LINK_HOPS:
                return Unreadable(path, "is a link that loops", "Point the link at a real file.")
            target = self._link_target(entry)
            if Path(target).anchor:
                if not Path(target).is_relative_to(self.root):
                    return _leaves_the_root(path)
                real, target = "", Path(target).relative_to(self.root).as_posix()
            pending += target.split("/")[::-1]
            kind = "dir"
        return real, kind or "dir"

    def resolve(self, path: str) -> str | None:
        """The path behind any links, or None when it is missing, loops or leaves the root."""
        place = self._locate(path)
        return None if isinstance(place, Unreadable) else place[0]

    def kind(self, path: str) -> Kind | None:
        """What is at the path once links are followed. Letter case counts on every system."""
        place = self._locate(path)
        return None if isinstance(place, Unreadable) else place[1]

    def exists(self, path: str) -> bool:
        return self.kind(path) is not None

    def is_file(self, path: str) -> bool:
        return self.kind(path) == "file"

    def is_dir(self, path: str) -> bool:
        return self.kind(path) == "dir"

    def is_link(self, path: str) -> bool:
        return self.children(parent(path)).get(basename(path)) == "link"

    def link_target(self, path: str) -> str:
        """What a link holds, as written."""
        return self._link_target(join(self.resolve(parent(path)) or "", basename(path)))

    def children(self, folder: str) -> Mapping[str, Kind]:
        """A folder's entries in name order, links unfollowed. Empty when it is no folder."""
        place = self._locate(folder)
        return {} if isinstance(place, Unreadable) or place[1] != "dir" else self._listing(place[0])

    def walk(self, folder: str) -> Iterator[str]:
        """Everything but folders beneath `folder`, through links, entering each real folder once."""
        entered = {self.resolve(folder)}
        pending = [folder]
        for current in pending:
            for name, kind in self.children(current).items():
                path = f"{current}/{name}" if current else name
                if kind == "file" or not self.is_dir(path):
                    yield path
                elif (real := self.resolve(path)) not in entered:
                    entered.add(real)
                    pending.append(path)

    def _real_file(self, path: str) -> str:
        place = self._locate(path)
        if isinstance(place, Unreadable):
            raise Unreadable(path, place.reason, place.fix)
        if place[1] != "file":
            what = "a folder" if place[1] == "dir" else "a pipe, socket or device"
            raise Unreadable(path, f"is {what}, not a file", "Replace it with a regular file.")
        self.consulted.add(place[0])
        return place[0]

    @fact
    def size(self, path: str) -> int:
        """Bytes in the file, without reading it. Raises Unreadable."""
        return self._size(self._real_file(path))

    def is_executable(self, path: str) -> bool:
        return self.is_file(path) and self._executable(self._real_file(path))

    def read_bytes(self, path: str) -> bytes:
        """The file as saved. Raises Unreadable."""
        if (size := self.size(path)) > MAX_FILE_BYTES:
            reason = f"has {size:,} bytes, past the limit of 4 MiB"
            raise Unreadable(path, reason, "Move the bulk of it into files that the agent opens on demand.")
        return self._bytes(self._real_file(path))

    @fact
    def read_text(self, path: str) -> str:
        """The file with no BOM, and "\\n" for line ends. Raises Unreadable."""
        # Interned, so that a change's base and head hold one copy of what they share.
        return sys.intern(decoded(path, self.read_bytes(path)))

    def text(self, path: str) -> str | None:
        """Like `read_text`, with None for a file that is missing or unreadable."""
        try:
            return self.read_text(path) if self.is_file(path) else None
        except Unreadable:
            return None

    def lacks(self, path: str) -> bool:
        """Whether a partial clone has not fetched it, which is no fault of the file."""
        return path in self.not_checked_out and self.text(path) is None

    def first_file(self, folder: str, *names: str) -> str | None:
        """The path of the first of these names that is a file in the folder."""
        return next((path for name in names if self.is_file(path := join(folder, name))), None)


def _spellings(name: str) -> tuple[str, str]:
    """With its accents composed, as people type them, and apart, as macOS stores them."""
    return normalize("NFC", name), normalize("NFD", name)


def line_end(content: bytes) -> bytes:
    """That of the first line, for the lines that are added."""
    found = re.search(rb"\r\n?|\n", content)
    return found[0] if found else b"\n"


def decoded(path: str, content: bytes) -> str:
    if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        if not re.search(_MAY_BE_UTF_16, path):
            raise Unreadable(path, "is not UTF-8 but UTF-16", "Save it as UTF-8.")
        content = content.decode("utf-16", "replace").encode()
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        reason = f"is not UTF-8 (byte 0x{error.object[error.start]:02X} on line {line})"
        raise Unreadable(path, reason, "Save it as UTF-8.") from error
    if "\0" in text:
        raise Unreadable(path, "is not UTF-8 text (it holds NUL bytes)", "Save it as UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _leaves_the_root(path: str) -> Unreadable:
    return Unreadable(path, "links to a place outside the repository", "Commit the text itself in its place.")


def entries_by_folder(kinds: Mapping[str, Kind]) -> dict[str, dict[str, Kind]]:
    """Folder listings for a flat list of paths, with the folders in between."""
    listings: dict[str, dict[str, Kind]] = {}
    for path, kind in kinds.items():
        while path:
            folder, _, name = path.rpartition("/")
            known = folder in listings
            listings.setdefault(folder, {})[name] = kind
            path, kind = "" if known else folder, "dir"
    return listings
