"""What a repository's context asks of an agent and offers it, for a session to be held against."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple
from urllib.parse import unquote

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.inventory import context_files, is_prose
from ctxaudit.agents.loading import load
from ctxaudit.documents import Document, document
from ctxaudit.documents.tokens import estimate
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.policy.matching import forbids
from ctxaudit.prose.commands import Mention, clause_of, mentions
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.subjects import CHECKS, subjects_of_tool, subjects_reached, tool_words
from ctxaudit.usage.commands import short_form
from ctxaudit.usage.shortlist import BanIndex


class Pointer(NamedTuple):
    path: str
    line: int
    written: str
    """The document's name, as that line gives it."""


class Instructions:
    """As these agents load them from the root. Each part is worked out on first use."""

    def __init__(self, repo: Repo, agents: Sequence[str]) -> None:
        self.repo, self._agents = repo, tuple(agents)
        self._contexts = [load(repo, agent, "") for agent in agents]

    @cached_property
    def at_start(self) -> list[Document]:
        paths = dict.fromkeys(file.path for context in self._contexts for file in context.loaded if file.text)
        return [parsed for path in paths if (parsed := document(self.repo, path))]

    @cached_property
    def main_file(self) -> str:
        """Where a new line reaches the most agents."""
        loads = Counter(file.path for context in self._contexts for file in context.loaded if file.text)
        return max(loads, key=loads.__getitem__, default=SHARED_FILE)

    @cached_property
    def listing_tokens(self) -> dict[tuple[str, str], int]:
        """What each skill's entry takes, by agent and name."""
        return {
            (context.agent, skill.name): estimate(skill.entry, context.family)
            for context in self._contexts
            for skill in context.skills
        }

    @cached_property
    def skills(self) -> dict[str, str]:
        """Each listed skill's name, by its file."""
        return {skill.path: skill.name for context in self._contexts for skill in context.skills}

    @cached_property
    def scoped(self) -> dict[str, list[str]]:
        """The files that load once the work reaches them, each with the agents that would load it."""
        found: dict[str, list[str]] = {}
        for context in self._contexts:
            for file in context.on_demand:
                found.setdefault(file.path, []).append(context.agent)
        return found

    @cached_property
    def pointers(self) -> dict[str, Pointer]:
        """The documents that the loaded text names and does not load, each with the first place that does."""
        later = (document(self.repo, path) for path in self.scoped)
        sources = (*self.at_start, *filter(None, later))
        loaded = {*self.skills, *(parsed.path for parsed in self.at_start)}
        found: dict[str, Pointer] = {}
        for parsed in sources:
            for path, pointer in _pointers_with_lines(self.repo, parsed):
                if path not in loaded:
                    found.setdefault(path, pointer)
        return found

    @cached_property
    def bans(self) -> list[Guard]:
        """The security rules that name an act."""
        found = guards(self.repo, context_files(self.repo), self._agents)
        return [guard for guard in found if guard.demands and guard.is_security]

    def bans_on(self, action: Action, folder: str = "") -> list[Guard]:
        suspects = self._ban_index.suspects(action, folder)
        return [guard for guard in suspects if forbids(self.repo, guard.dangers, action, folder)]

    @cached_property
    def _ban_index(self) -> BanIndex:
        return BanIndex(self.repo, self.bans)

    @cached_property
    def commands(self) -> list[tuple[Mention, bool]]:
        """Those that the start-up text offers, each with whether it is an order."""
        found = []
        for parsed in self.at_start:
            for mention in mentions(parsed):
                clause = clause_of(parsed, mention)
                if clause.status == "present" and clause.force not in ("ban", "ask first"):
                    found.append((mention, clause.force == "order"))
        return found

    @cached_property
    def checks(self) -> list[Mention]:
        """Those of the commands that test, lint or check types."""
        return [mention for mention, _ in self.commands if self._checkers(Call(mention.command.words, ""))]

    def place_of(self, mention: Mention) -> str:
        path = next(parsed.path for parsed in self.at_start if any(mention is it for it in mentions(parsed)))
        return f"{path}:{mention.line}"

    def is_prescribed_check(self, call: Call) -> bool:
        """Running the tool behind a prescribed script, or a script around a prescribed tool, counts too."""
        return not self._prescribed.isdisjoint(self._checkers(call))

    @cached_property
    def _prescribed(self) -> set[str]:
        return {name for mention in self.checks for name in self._checkers(Call(mention.command.words, ""))}

    def _checkers(self, call: Call) -> set[str]:
        if subjects_reached(self.repo, call).isdisjoint(CHECKS):
            return set()
        steps = [step.call for step in follow(self.repo, call)]
        tools = {tool_words(step)[0] for step in steps if set(subjects_of_tool(step)).intersection(CHECKS)}
        return tools or {short_form(steps[0])}


def pointers_in(repo: Repo, parsed: Document) -> Iterator[str]:
    """The Markdown files that a document links to, or names in inline code."""
    return (path for path, _ in _pointers_with_lines(repo, parsed))


def _pointers_with_lines(repo: Repo, parsed: Document) -> Iterator[tuple[str, Pointer]]:
    for block in parsed.blocks:
        links = (unquote(link.target.partition("#")[0]) for link in block.links)
        for name in filter(is_prose, (*links, *(span.text for span in block.spans))):
            paths = (repo.resolve(join(folder, name.lstrip("/"))) for folder in (parent(parsed.path), ""))
            if path := next((path for path in paths if path in repo.files), None):
                yield path, Pointer(parsed.path, block.line, name)
