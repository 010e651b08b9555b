"""What an agent puts in front of the model. Each agent's package answers in its own `loading` module."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from ctxaudit.agents.definition import Agent, Skills
from ctxaudit.agents.imports import Import
from ctxaudit.agents.inventory import context_files, context_names
from ctxaudit.agents.loaded import Listed, LoadedFile, Skipped, Trigger, once_each
from ctxaudit.agents.registry import AGENT_NAMES, agent_named
from ctxaudit.agents.skill_flaws import Flaw
from ctxaudit.agents.skills import readable, skills_in, tagged_entry
from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.documents.tokens import estimate
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, lineage, parent


class Context(ABC):
    """One agent, started in one folder of a trusted project. Each part is worked out on first use."""

    def __init__(self, definition: Agent, repo: Repo, cwd: str) -> None:
        self.definition = definition
        self.agent, self.title, self.family = definition.name, definition.title, definition.family
        self.repo = repo
        self.cwd = cwd

    @abstractmethod
    def _at_start(self) -> Iterable[LoadedFile]: ...

    def _later(self) -> Iterable[LoadedFile]:
        return ()

    @cached_property
    def loaded(self) -> Sequence[LoadedFile]:
        """In every session from its first message, in order."""
        return list(self._at_start())

    @cached_property
    def on_demand(self) -> Sequence[LoadedFile]:
        """Added once their `trigger` is met."""
        present = {file.path for file in self.loaded}
        return [file for file in once_each(self._later()) if file.path not in present]

    @cached_property
    def skills(self) -> Sequence[Listed]:
        return list(self._skills())

    @cached_property
    def subagents(self) -> Sequence[Listed]:
        by_name: dict[str, Listed] = {}
        for name, parsed in self._subagents():
            if not self.subagent_flaw(parsed):
                text = self.definition.skills.read_header(parsed).text("description")
                by_name.setdefault(name, Listed(name, parsed.path, text, f"- {name}: {text}"))
        return list(by_name.values())

    def subagent_flaw(self, parsed: Document) -> Flaw | None:
        """Why the agent drops a subagent with this text, if it does."""
        return None

    def lost_scope(self, file: LoadedFile) -> Flaw | None:
        """Why a rule that was meant for some files only is loaded at the start, if it is."""
        return None

    @property
    def skipped(self) -> Sequence[Skipped]:
        return ()

    @property
    def listing_budget(self) -> int | None:
        """The characters that a project's skills may take before the agent starts to leave some out."""
        return None

    @cached_property
    def listing(self) -> str:
        entries, room = [], self.listing_budget
        ends = accumulate(len(skill.entry) + 1 for skill in self.skills)
        for skill, end in zip(self.skills, ends, strict=True):
            entries.append(skill.entry if room is None or end <= room else self._entry_past_budget(skill))
        entries += [subagent.entry for subagent in self.subagents]
        return "".join(f"{entry}\n" for entry in entries if entry)

    @cached_property
    def listing_tokens(self) -> int:
        return estimate(self.listing, self.family)

    @property
    def tokens(self) -> int:
        """What every session starts with: the loaded files and the listing."""
        return sum(file.tokens for file in self.loaded) + self.listing_tokens

    @cached_property
    def chain(self) -> list[str]:
        """The folders from the nearest git root down to the start folder."""
        folders = lineage(self.cwd)
        roots = [depth for depth, folder in enumerate(folders) if folder in self.repo.submodules]
        return folders[max(roots, default=0) :]

    @cached_property
    def below(self) -> list[str]:
        """The folders under the start folder that hold something for an agent."""
        return [folder for folder in scopes(self.repo) if folder != self.cwd and is_within(folder, self.cwd)]

    def folder_file(self, folder: str) -> str | None:
        """The path at which text is loaded only once the agent works in this subfolder. It need not exist."""
        return None

    def importers_of(self, path: str) -> list[str]:
        """The files through which an import leads to this one, nearest first."""
        found: list[str] = []
        while (path := self._importers.get(path, "")) and path not in found:
            found.append(path)
        return found

    @cached_property
    def _importers(self) -> dict[str, str]:
        return {file.path: file.imported_by.source for file in self.loaded if file.imported_by}

    def read(
        self, name: str, imported_by: Import | None = None, trigger: Trigger | None = None
    ) -> LoadedFile | None:
        """The file as this agent sends it, or None when there is none to send."""
        if not self.repo.is_file(name) or (path := self.repo.resolve(name)) is None:
            return None
        parsed = readable(self.repo, path)
        if parsed is None:
            size = _size(self.repo, path)
            return LoadedFile(path, name, "", self.family, imported_by, trigger, unread_bytes=size)
        text = self._sent(parsed)
        is_blank = not text or text.isspace()
        return None if is_blank else LoadedFile(path, name, text, self.family, imported_by, trigger)

    def _with_its_imports(
        self, file: LoadedFile | None, admits: Callable[[str], bool] = bool
    ) -> Iterator[LoadedFile]:
        if file:
            yield file
        if file and (syntax := self.definition.imports):
            found = syntax.follow(self.repo, file.path, admits)
            yield from filter(None, (self.read(path, source, file.trigger) for source, path in found))

    def _skills(self) -> Iterable[Listed]:
        """One per name, with the description."""
        by_name: dict[str, Listed] = {}
        for name, path, parsed in self._accepted_skills():
            text = self.definition.skills.read_header(parsed).text("description")
            by_name.setdefault(name, Listed(name, parsed.path, text, tagged_entry(name, text, path)))
        return by_name.values()

    def _subagents(self) -> Iterable[tuple[str, Document]]:
        """Those that it finds and would offer to the model, each with its name."""
        return ()

    def _accepted_skills(self) -> Iterator[tuple[str, str, Document]]:
        """The name, the path by which it is found, and the document."""
        skills = self._skill_rules()
        for path, parsed in skills_in(self.repo, self._skill_owners(), skills):
            is_manual = skills.is_manual and skills.is_manual(self.repo, path, parsed)
            if not is_manual and not skills.refusal(self.repo, path, parsed):
                yield skills.read_header(parsed).text("name") or basename(parent(path)), path, parsed

    def _entry_past_budget(self, skill: Listed) -> str:
        return ""

    def _skill_rules(self) -> Skills:
        return self.definition.skills

    def _skill_owners(self) -> Sequence[str]:
        return self.chain

    def _sent(self, parsed: Document) -> str:
        return parsed.text


@fact
def load(repo: Repo, agent: str, cwd: str) -> Context:
    """What the agent loads when started in `cwd`, which is "" for the root."""
    return agent_named(agent).context(repo, cwd)


@fact
def readers(repo: Repo, path: str, scope: str) -> tuple[str, ...]:
    """The agents, in use or not, that load or list a context file when they work in its scope."""
    return tuple(agent for agent in AGENT_NAMES if any(reads(repo, agent, cwd, path) for cwd in {"", scope}))


def reads(repo: Repo, agent: str, cwd: str, path: str) -> bool:
    """Whether the agent, started in `cwd`, ever loads or lists the file by itself."""
    context = load(repo, agent, cwd)
    return path in _sent_paths(context) or (path in _listable(repo) and path in _listed_paths(context))


@fact
def scopes(repo: Repo) -> Sequence[str]:
    """The folders that have instructions or rules of their own, the root first."""
    found = {file.scope for file in context_names(repo) if file.role in ("instructions", "rule")}
    return sorted(folder for folder in {"", *found} if not is_foreign(f"{folder}/"))


@fact
def _sent_paths(context: Context) -> frozenset[str]:
    return frozenset(file.path for file in (*context.loaded, *context.on_demand))


@fact
def _listed_paths(context: Context) -> frozenset[str]:
    return frozenset(listed.path for listed in (*context.skills, *context.subagents))


@fact
def _listable(repo: Repo) -> frozenset[str]:
    """Spares building a listing for a file that could not be in one."""
    roles = ("skill", "command", "subagent")
    return frozenset(file.path for file in context_files(repo) if file.role in roles)


def _size(repo: Repo, path: str) -> int:
    try:
        return repo.size(path)
    except Unreadable:
        return 0
