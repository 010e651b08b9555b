"""What Codex loads: one file per folder from the root down, within one budget of bytes."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from ctxaudit.agents.codex.sources import fallback_names, instructions_file, setting
from ctxaudit.agents.loaded import Listed, LoadedFile, Skipped, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.findings import Evidence
from ctxaudit.repo.data import dig, line_of
from ctxaudit.repo.paths import join

DEFAULT_MAX_BYTES = 32 * 1024
LIMIT_KEY = "project_doc_max_bytes"
_INLINE_KEY = "developer_instructions"
_LISTING_BYTES = 21_800
"""2% of a window of 272,000 tokens."""
_MAX_DESCRIPTION = 1024


class Codex(Context):
    @property
    def listing_budget(self) -> int:
        return _LISTING_BYTES

    @property
    def limit_evidence(self) -> Evidence:
        value, config = setting(self.repo, self.cwd, LIMIT_KEY)
        if value is None:
            return Evidence(
                config, None, f"does not set {LIMIT_KEY}, so the default of {self.max_bytes} holds"
            )
        return Evidence(config, line_of(self.repo, config, LIMIT_KEY), f"{LIMIT_KEY} = {self.max_bytes}")

    @cached_property
    def max_bytes(self) -> int:
        limit = setting(self.repo, self.cwd, LIMIT_KEY)[0]
        return limit if type(limit) is int and 0 <= limit <= sys.maxsize else DEFAULT_MAX_BYTES

    @cached_property
    def wanted(self) -> Sequence[LoadedFile]:
        """The chain before the budget is applied."""
        chosen = (names[0] for folder in self.chain if (names := self._candidates(folder)))
        return [file for name in chosen if (file := self.read(name))]

    def size(self, file: LoadedFile) -> int:
        return self.repo.size(file.path) if file.text else file.unread_bytes

    def _at_start(self) -> Iterator[LoadedFile]:
        if (base := instructions_file(self.repo, self.cwd)) and (file := self.read(base)):
            yield file
        text, config = setting(self.repo, self.cwd, _INLINE_KEY)
        if isinstance(text, str) and text.strip():
            above = "\n" * ((line_of(self.repo, config, _INLINE_KEY) or 1) - 1)
            yield LoadedFile(config, config, above + text, self.family)
        room = self.max_bytes
        for file in self.wanted:
            if room > 0:
                yield file if self.size(file) <= room else self._cut(file, room)
            room -= self.size(file)

    def _skills(self) -> Iterator[Listed]:
        described = dig(setting(self.repo, self.cwd, "features")[0], "omit_skill_descriptions") is False
        for name, path, parsed in self._accepted_skills():
            if "/." in path.rpartition("/skills")[2]:
                continue
            text = (
                self.definition.skills.read_header(parsed).text("description")[:_MAX_DESCRIPTION]
                if described
                else ""
            )
            # The listing names each skills folder once, and abbreviates it after that.
            place = f"r0/{path.rpartition('/skills/')[2]}"
            yield Listed(name, parsed.path, text, f"- {name}: {text} (file: {place})")

    @cached_property
    def skipped(self) -> Sequence[Skipped]:
        present = {file.path for file in self.loaded}
        found = [Skipped(file.path, "no-room", self.limit_evidence) for file in self.wanted]
        for winner, *others in filter(None, map(self._candidates, self.chain)):
            cause = Evidence(winner, None, "takes its place")
            found += [Skipped(file.path, "replaced", cause) for file in once_each(map(self.read, others))]
        return [item for item in found if item.path not in present]

    def _candidates(self, folder: str) -> list[str]:
        """The first wins its folder, even when it is empty."""
        names = ("AGENTS.override.md", "AGENTS.md", *fallback_names(self.repo, self.cwd))
        return [path for name in names if self.repo.is_file(path := join(folder, name))]

    def _cut(self, file: LoadedFile, room: int) -> LoadedFile:
        if not file.text:
            return replace(file, unread_bytes=room, truncated=True)
        kept = self.repo.read_bytes(file.path)[:room].decode("utf-8-sig", "ignore")
        return replace(file, text=kept.replace("\r\n", "\n").replace("\r", "\n"), truncated=True)


CONTEXT = Codex
