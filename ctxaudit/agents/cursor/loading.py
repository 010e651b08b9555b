"""What Cursor loads, by its documentation."""

import re
from collections.abc import Iterator

from ctxaudit.agents.headers import loose_globs
from ctxaudit.agents.loaded import LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.skills import readable
from ctxaudit.documents import Document
from ctxaudit.repo.paths import join

_ALWAYS = re.compile(r"^alwaysApply:[ \t]*true", re.MULTILINE)


class Cursor(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, "AGENTS.md")

    def _at_start(self) -> Iterator[LoadedFile]:
        found = [self.read("CLAUDE.md"), self.read(".cursorrules")]
        found += [file for folder in self.chain for file in self._files_in(folder, None) if not file.trigger]
        return once_each(found)

    def _later(self) -> Iterator[LoadedFile]:
        for folder in (*self.chain, *self.below):
            yield from self._files_in(folder, Trigger(folder))

    def _files_in(self, folder: str, trigger: Trigger | None) -> Iterator[LoadedFile]:
        found = [self.read(join(folder, "AGENTS.md"), trigger=trigger)]
        for name in self.repo.walk(join(folder, ".cursor/rules")):
            if name.endswith(".mdc") and (parsed := readable(self.repo, name)):
                found.append(self.read(name, trigger=_trigger(parsed, folder) or trigger))
        return once_each(found)

    def _sent(self, parsed: Document) -> str:
        return "\n" * (parsed.body_line - 1) + parsed.body


def _trigger(rule: Document, folder: str) -> Trigger | None:
    if rule.front_matter and _ALWAYS.search(rule.front_matter.source):
        return None
    globs = loose_globs(rule, "globs")
    return Trigger(folder, globs, on_request=not globs)


CONTEXT = Cursor
