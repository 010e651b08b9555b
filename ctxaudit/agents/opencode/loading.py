"""What OpenCode loads."""

from collections.abc import Iterator

from ctxaudit.agents.definition import Skills
from ctxaudit.agents.headers import header_of
from ctxaudit.agents.loaded import Listed, LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.opencode.settings import configs, session_rules
from ctxaudit.agents.opencode.sources import SUBAGENT_FOLDERS, instructions
from ctxaudit.agents.skills import markdown_in
from ctxaudit.documents import Document
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import join

_NAMES = ("AGENTS.md", "CLAUDE.md", "CONTEXT.md")


class OpenCode(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, _NAMES[0])

    def _at_start(self) -> Iterator[LoadedFile]:
        return once_each(map(self.read, (*self._chain_files(), *instructions(self.repo, self.cwd))))

    def _chain_files(self) -> list[str]:
        """The first name that is found anywhere on the way up wins the whole way."""
        for name in _NAMES:
            if found := [
                path for folder in self.chain[::-1] if self.repo.is_file(path := join(folder, name))
            ]:
                return found
        return []

    def _later(self) -> Iterator[LoadedFile]:
        found = ((folder, self.repo.first_file(folder, *_NAMES)) for folder in self.below)
        return once_each(self.read(name, trigger=Trigger(folder)) for folder, name in found if name)

    def _skills(self) -> Iterator[Listed]:
        rules = session_rules(self.repo, self.cwd)[::-1]
        for skill in super()._skills():
            if next((it.outcome for it in rules if it.matches("skill", skill.name)), None) != "deny":
                yield skill

    def _skill_rules(self) -> Skills:
        usual = self.definition.skills
        named = (it for file in configs(self.repo, self.cwd) for it in strings(file.data, "skills", "paths"))
        return usual._replace(folders=(*usual.folders, *named))

    def _subagents(self) -> Iterator[tuple[str, Document]]:
        for place in SUBAGENT_FOLDERS:
            for name, parsed in markdown_in(self.repo, self.chain, place):
                header = header_of(parsed)
                if header.text("mode") != "primary" and not header.flag("disable"):
                    yield header.text("name") or name.removesuffix(".md"), parsed


CONTEXT = OpenCode
