"""What Gemini CLI loads."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.gemini.settings import settings
from ctxaudit.agents.gemini.sources import file_names
from ctxaudit.agents.headers import strict_header
from ctxaudit.agents.loaded import Listed, LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.shapes import Test, first_misfit
from ctxaudit.agents.skill_flaws import Flaw, header_flaw, line_of
from ctxaudit.documents import Document
from ctxaudit.repo.data import dig, strings
from ctxaudit.repo.paths import is_within, join

_SUBAGENT = {
    "!name": Test(
        "lower-case letters, digits and hyphens", lambda it: bool(re.fullmatch(r"[a-z0-9_-]+", str(it)))
    ),
    "!description": str,
    "tools": [Test("a tool's name, as in `read_file`", lambda it: bool(re.fullmatch(r"[a-z*]\S*", str(it))))],
}
_OTHER_SUBAGENT_KEYS = "kind display_name mcp_servers model temperature max_turns timeout_mins".split()


class Gemini(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, file_names(self.repo, self.cwd)[0])

    def subagent_flaw(self, parsed: Document) -> Flaw | None:
        """A sound one is listed only once the user has accepted it, so none is in a fresh session."""
        header = strict_header(parsed)
        fields = header.fields
        if header.fault or fields.get("kind") == "remote" or "agent_card_url" in fields:
            return header_flaw(header)
        if misfit := first_misfit(fields, _SUBAGENT):
            return Flaw(
                "field-type", line_of(parsed, str(misfit.keys[0])), str(misfit), "Correct that field."
            )
        known = (*(key.lstrip("!") for key in _SUBAGENT), *_OTHER_SUBAGENT_KEYS)
        key = next((str(key) for key in fields if key not in known), None)
        fix = "Remove that field. To limit its tools, list them under `tools`."
        return Flaw("field-type", line_of(parsed, key), f"it has no field `{key}`", fix) if key else None

    def _at_start(self) -> Iterator[LoadedFile]:
        return once_each(file for folder in self.chain for file in self._files_in(folder, None))

    def _later(self) -> Iterator[LoadedFile]:
        return (file for folder in self.below for file in self._files_in(folder, Trigger(folder)))

    def _files_in(self, folder: str, trigger: Trigger | None) -> Iterator[LoadedFile]:
        for name in file_names(self.repo, self.cwd):
            file = self.read(join(folder, name), trigger=trigger)
            yield from self._with_its_imports(file, lambda path: is_within(path, self.chain[0]))

    def _skills(self) -> Iterator[Listed]:
        chosen = settings(self.repo, self.cwd).data.get("skills")
        if dig(chosen, "enabled") is not False:
            yield from (skill for skill in super()._skills() if skill.name not in strings(chosen, "disabled"))

    def _skill_owners(self) -> Sequence[str]:
        return (self.cwd,)


CONTEXT = Gemini
