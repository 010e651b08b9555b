"""What Claude Code loads."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ctxaudit.agents.claude_code import skills
from ctxaudit.agents.claude_code.headers import lost_scope, rule_globs
from ctxaudit.agents.claude_code.imports import SYNTAX, imports_in, without_comments
from ctxaudit.agents.claude_code.path_rules import matching_rule
from ctxaudit.agents.claude_code.settings import Rule, Settings, settings
from ctxaudit.agents.loaded import Listed, LoadedFile, Skipped, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.skill_flaws import Flaw
from ctxaudit.agents.skills import readable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.findings import Evidence
from ctxaudit.repo import patterns
from ctxaudit.repo.data import line_of, strings
from ctxaudit.repo.paths import is_within, join, lineage
from ctxaudit.repo.view import MAX_FILE_BYTES

_SHARED_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md")
_LOCAL_NAME = "CLAUDE.local.md"
_EXCLUDES = "claudeMdExcludes"
_FALLBACK_NAMES = ("AGENTS.md", ".claude/AGENTS.md")
_WINDOW_CHARACTERS, _LISTING_SHARE, _BUNDLED_LISTING = 3_000_000, 0.01, 6_450
"""On a model with a window of a million tokens. Smaller models leave less room."""


class ClaudeCode(Context):
    @property
    def listing_budget(self) -> int:
        fraction = self._settings.value("skillListingBudgetFraction")
        share = fraction if isinstance(fraction, int | float) and 0 < fraction <= 1 else _LISTING_SHARE
        return max(0, round(_WINDOW_CHARACTERS * share) - _BUNDLED_LISTING)

    def folder_file(self, folder: str) -> str:
        return join(folder, "CLAUDE.md" if self._hider(folder) else "AGENTS.md")

    def _at_start(self) -> Iterator[LoadedFile]:
        found = (file for folder in lineage(self.cwd) for file in self._files_in(folder, None))
        return once_each(file for file in self._with_imports(found) if file.trigger is None)

    def _later(self) -> Iterator[LoadedFile]:
        for folder in lineage(self.cwd):
            yield from (file for file in self._files_in(folder, None) if file.trigger)
        for folder in self.below:
            yield from self._with_imports(self._files_in(folder, Trigger(folder)), Trigger(folder))

    def _skills(self) -> Iterator[Listed]:
        return skills.listed_skills(self.repo, self.chain[::-1], self._settings)

    def _entry_past_budget(self, skill: Listed) -> str:
        return f"- {skill.name}"

    @cached_property
    def subagents(self) -> Sequence[Listed]:
        return [*super().subagents, *skills.plugin_subagents(self.repo, self.chain)]

    def _subagents(self) -> Iterator[tuple[str, Document]]:
        return skills.subagents(self.repo, self.chain[::-1])

    def subagent_flaw(self, parsed: Document) -> Flaw | None:
        return skills.subagent_flaw(parsed)

    def lost_scope(self, file: LoadedFile) -> Flaw | None:
        parsed = readable(self.repo, file.path) if ".claude/rules/" in file.name else None
        return lost_scope(parsed) if parsed else None

    @cached_property
    def skipped(self) -> Sequence[Skipped]:
        present = {file.path for file in (*self.loaded, *self.on_demand)}
        found = (item for folder in (*lineage(self.cwd), *self.below) for item in self._skipped_in(folder))
        every = (*found, *self._blocked_imports())
        return list({item.path: item for item in every if item.path not in present}.values())

    def _blocked_imports(self) -> Iterator[Skipped]:
        targets = (it.target(self.repo) for file in self.loaded for it in imports_in(self.repo, file.path))
        return filter(None, (self._blocked(path) for path in targets if self.repo.is_file(path)))

    def _skipped_in(self, folder: str) -> Iterator[Skipped]:
        names = [join(folder, name) for name in (*_SHARED_NAMES, _LOCAL_NAME, *_FALLBACK_NAMES)]
        for name in (*names, *self._rule_names(folder)):
            if (file := self.read(name)) is None:
                continue
            if blocked := self._blocked(name):
                yield blocked._replace(path=file.path)
            elif name.endswith(_FALLBACK_NAMES) and (hider := self._hider(folder)):
                yield Skipped(file.path, "replaced", Evidence(hider, None, "turns AGENTS.md off"))

    def _files_in(self, folder: str, trigger: Trigger | None) -> Iterator[LoadedFile]:
        fallback = () if self._hider(folder) else _FALLBACK_NAMES
        yield from self._admitted(folder, _SHARED_NAMES, trigger)
        for name in self._rule_names(folder):
            parsed = readable(self.repo, name)
            globs = rule_globs(parsed) if parsed else ()
            yield from self._admitted("", (name,), Trigger(folder, globs) if globs else trigger)
        yield from self._admitted(folder, (_LOCAL_NAME, *fallback), trigger)

    def _rule_names(self, folder: str) -> list[str]:
        return [name for name in self.repo.walk(join(folder, ".claude/rules")) if name.endswith(".md")]

    @fact
    def _hider(self, folder: str) -> str | None:
        """The file of Claude Code's own that turns off AGENTS.md in this folder."""
        for owner in (folder, *reversed(lineage(self.cwd))):
            for file in self._admitted(owner, (*_SHARED_NAMES, _LOCAL_NAME), None):
                return file.name
        return None

    def _admitted(self, folder: str, names: Iterable[str], trigger: Trigger | None) -> Iterator[LoadedFile]:
        for name in (join(folder, name) for name in names):
            file = self.read(name, trigger=trigger)
            if file and file.unread_bytes <= MAX_FILE_BYTES and not self._blocked(name):
                yield file

    def _with_imports(
        self, files: Iterable[LoadedFile], trigger: Trigger | None = None
    ) -> Iterator[LoadedFile]:
        """A scoped rule's imports do not wait for the rule."""
        seen: set[str] = set()
        for file in files:
            seen.add(file.path)
            yield file
            for found, path in SYNTAX.follow(self.repo, file.path, self._may_import, seen):
                if imported := self.read(path, found, trigger):
                    yield imported

    def _may_import(self, path: str) -> bool:
        # A file outside the start folder needs an approval that a fresh session lacks.
        return is_within(path, self.cwd) and not self._blocked(path)

    @fact
    def _blocked(self, name: str) -> Skipped | None:
        workspace = Workspace(self.repo, self.cwd)
        place = f"{workspace.root}/{name}"
        for file in self._settings.files:
            for pattern in strings(file.data, _EXCLUDES):
                if patterns.glob(pattern)(place):
                    line = line_of(self.repo, file.path, _EXCLUDES)
                    return Skipped(name, "excluded", Evidence(file.path, line, f"{_EXCLUDES}: {pattern}"))
        rule = matching_rule(self._read_denies, place, workspace)
        return Skipped(name, "denied", rule.evidence(self.repo)) if rule else None

    @cached_property
    def _read_denies(self) -> list[Rule]:
        return [it for it in self._settings.rules if (it.effect, it.tool) == ("deny", "Read") and it.pattern]

    @property
    def _settings(self) -> Settings:
        return settings(self.repo, self.cwd)

    def _sent(self, parsed: Document) -> str:
        return _without_notes(parsed)


@fact
def _without_notes(parsed: Document) -> str:
    """Without front matter and the comments that stand as blocks of their own."""
    text = "\n" * (parsed.body_line - 1) + parsed.body
    if "<!--" not in text:
        return text
    lines = text.split("\n")
    for block in parsed.blocks_as_written:
        if block.kind == "html" and not block.parent and block.text.lstrip().startswith("<!--"):
            place = slice(block.line - 1, block.end_line)
            lines[place] = without_comments("\n".join(lines[place])).split("\n")
    return "\n".join(lines)


CONTEXT = ClaudeCode
