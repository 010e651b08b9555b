"""What OpenCode loads."""

from collections.abc import Iterator

from ctxaudit.agents.loaded import LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.opencode.sources import instructions
from ctxaudit.repo.paths import join

_NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")


class OpenCode(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, _NAMES[0])

    def _at_start(self) -> Iterator[LoadedFile]:
        extras = [path for folder in self.chain for path in instructions(self.repo, folder)]
        return once_each(map(self.read, (*self._chain_files(), *extras)))

    def _chain_files(self) -> list[str]:
        """The first name that is found anywhere on the way up wins the whole way."""
        for name in _NAMES:
            if found := [
                path for folder in self.chain[::-1] if self.repo.is_file(path := join(folder, name))
            ]:
                return found
        return []

    def _later(self) -> Iterator[LoadedFile]:
        return once_each(
            self.read(join(folder, "AGENTS.md"), trigger=Trigger(folder)) for folder in self.below
        )


CONTEXT = OpenCode
