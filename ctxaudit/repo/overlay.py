"""A repository as it would be after some edits, without writing them."""

from collections.abc import Mapping

from ctxaudit.repo.paths import basename, parent
from ctxaudit.repo.view import Kind, Repo, entries_by_folder


class Overlay(Repo):
    """`changes` maps paths with no link in them to new content, or to None for a deletion."""

    def __init__(self, base: Repo, changes: Mapping[str, bytes | None]) -> None:
        self._base = base
        self._written = {path: content for path, content in changes.items() if content is not None}
        self._deleted = changes.keys() - self._written.keys()
        self._written_entries = entries_by_folder(dict.fromkeys(self._written, "file"))
        self.root, self.is_git, self.submodules = base.root, base.is_git, base.submodules
        self.commit, self.base_commit = base.commit, base.base_commit
        self.not_checked_out = base.not_checked_out
        if self._deleted or not self._written.keys() <= base.files:
            self.files = {*base.files, *self._written} - self._deleted
        else:
            self.files, self.index = base.files, base.index

    @property
    def underlying(self) -> Repo:
        return self._base.underlying

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        entries = {**self._base.children(real_folder), **self._written_entries.get(real_folder, {})}
        deleted = {basename(path) for path in self._deleted if parent(path) == real_folder}
        return {name: kind for name, kind in entries.items() if name not in deleted}

    def _link_target(self, real_path: str) -> str:
        return self._base._link_target(real_path)

    def _size(self, real_path: str) -> int:
        return len(self._written[real_path]) if real_path in self._written else self._base._size(real_path)

    def _bytes(self, real_path: str) -> bytes:
        return self._written[real_path] if real_path in self._written else self._base._bytes(real_path)

    def _executable(self, real_path: str) -> bool:
        if self._base.is_file(real_path):
            return self._base._executable(real_path)
        return self._written[real_path].startswith(b"#!")


class AsCloned(Overlay):
    """The repository without its git-ignored files, so that it compares fairly with a commit."""

    def __init__(self, base: Repo, base_commit: str | None = None) -> None:
        super().__init__(base, {})
        self.base_commit = base_commit

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        prefix = f"{real_folder}/" if real_folder else ""
        return {
            name: kind
            for name, kind in super()._entries(real_folder).items()
            if prefix + name in (self.folders if kind == "dir" else self.files)
        }
