"""What Gemini CLI loads."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.gemini.sources import file_names
from ctxaudit.agents.loaded import LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.repo.paths import is_within, join


class Gemini(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, file_names(self.repo, self.cwd)[0])

    def _at_start(self) -> Iterator[LoadedFile]:
        return once_each(file for folder in self.chain for file in self._files_in(folder, None))

    def _later(self) -> Iterator[LoadedFile]:
        return (file for folder in self.below for file in self._files_in(folder, Trigger(folder)))

    def _files_in(self, folder: str, trigger: Trigger | None) -> Iterator[LoadedFile]:
        for name in file_names(self.repo, self.cwd):
            yield from self._with_its_imports(
                self.read(join(folder, name), trigger=trigger), self._in_project
            )

    def _in_project(self, path: str) -> bool:
        return is_within(path, self.chain[0])

    def _skill_owners(self) -> Sequence[str]:
        return (self.cwd,)


CONTEXT = Gemini
