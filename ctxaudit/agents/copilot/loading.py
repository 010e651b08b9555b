"""What GitHub Copilot's command line loads."""

from collections.abc import Iterable, Iterator

from ctxaudit.agents.headers import (
    EVERY_FILE,
    disables_model_invocation,
    header_of,
    loose_globs,
    strict_header,
)
from ctxaudit.agents.loaded import Listed, LoadedFile, Trigger, once_each
from ctxaudit.agents.loading import Context
from ctxaudit.agents.skill_flaws import Flaw, header_flaw
from ctxaudit.agents.skills import markdown_in, tagged_entry
from ctxaudit.documents import Document
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import join, lineage, parent

_NAMES = (".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md")
_ONLY_ON_DEMAND = ".claude/CLAUDE.md"
_RULES = {".github/instructions": ".instructions.md", ".claude/rules": ".md"}
_ITS_NAMES = frozenset({"cloud-agent", "coding-agent"})


class Copilot(Context):
    def folder_file(self, folder: str) -> str:
        return join(folder, "AGENTS.md")

    def subagent_flaw(self, parsed: Document) -> Flaw | None:
        header = strict_header(parsed)
        fix = "Add a `description` that says when to use it."
        lacking = (
            None if header.text("description") else Flaw("no-description", 1, "it has no `description`", fix)
        )
        return header_flaw(header) or lacking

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
        for name in (*_NAMES, _ONLY_ON_DEMAND) if trigger else _NAMES:
            file = self.read(join(folder, name), trigger=trigger)
            yield from filter(None, [file]) if name == "GEMINI.md" else self._with_its_imports(file)
        for place, ending in _RULES.items():
            for name, parsed in markdown_in(self.repo, (folder,), place):
                if name.endswith(ending) and _ITS_NAMES.isdisjoint(
                    strings(header_of(parsed).fields, "excludeAgent")
                ):
                    globs = loose_globs(parsed, "applyTo") or loose_globs(parsed, "paths")
                    own = trigger if EVERY_FILE.issuperset(globs) else Trigger(folder, globs)
                    yield from filter(None, [self.read(join(folder, f"{place}/{name}"), trigger=own)])

    def _skills(self) -> Iterator[Listed]:
        accepted = list(self._accepted_skills())
        folders = {parent(path) for _, path, _ in accepted}
        found = [
            (name.replace(" ", "-"), parsed)
            for name, path, parsed in accepted
            if "/." not in path.rpartition("/skills")[2] and folders.isdisjoint(lineage(parent(path))[:-1])
        ]
        for name, parsed in markdown_in(self.repo, self.chain, ".claude/commands"):
            if "/" not in name and not disables_model_invocation(parsed):
                found.append((name.removesuffix(".md"), parsed))
        for name, parsed in dict(found[::-1]).items():
            text = header_of(parsed).text("description")
            yield Listed(name, parsed.path, text, tagged_entry(name, text, "project"))

    def _subagents(self) -> Iterator[tuple[str, Document]]:
        for place in (".github/agents", ".claude/agents"):
            for name, parsed in markdown_in(self.repo, self.chain, place):
                header = strict_header(parsed)
                if not header.flag("disable-model-invocation") and header.fields.get("infer") is not False:
                    stem = name.removesuffix(".md").removesuffix(".agent")
                    yield header.text("name") or stem.replace("/", "--"), parsed


CONTEXT = Copilot
