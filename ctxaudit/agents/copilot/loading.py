"""What GitHub Copilot loads, by the documentation of its command line."""

from collections.abc import Iterable, Iterator

from ctxaudit.agents.headers import globs_in, header_of
from ctxaudit.agents.loaded import LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.skills import readable
from ctxaudit.repo.paths import join

_NAMES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md")


class Copilot(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, "AGENTS.md")

    def _at_start(self) -> Iterable[LoadedFile]:
        found = [file for folder in self.chain for file in self._files_in(folder, None) if not file.trigger]
        # Identical copies count once.
        by_text: dict[str, LoadedFile] = {}
        for file in once_each(found):
            by_text.setdefault(file.text.strip() or file.path, file)
        return by_text.values()

    def _later(self) -> Iterator[LoadedFile]:
        for folder in self.chain:
            yield from (file for file in self._files_in(folder, None) if file.trigger)
        for folder in self.below:
            yield from self._files_in(folder, Trigger(folder))

    def _files_in(self, folder: str, trigger: Trigger | None) -> Iterator[LoadedFile]:
        for name in _NAMES:
            file = self.read(join(folder, name), trigger=trigger)
            yield from filter(None, [file]) if name == "GEMINI.md" else self._with_its_imports(file)
        for name in self.repo.walk(join(folder, ".github/instructions")):
            if name.endswith(".instructions.md") and (parsed := readable(self.repo, name)):
                globs = globs_in(header_of(parsed).fields.get("applyTo"))
                own = trigger if "**" in globs else Trigger(folder, globs, on_request=not globs)
                if file := self.read(name, trigger=own):
                    yield file


CONTEXT = Copilot
