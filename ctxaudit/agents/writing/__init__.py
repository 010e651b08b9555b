"""How guards are added to an agent's settings. A package that can do so has a `writer.WRITER`."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.agents.enforcement import ActionKind
from ctxaudit.agents.registry import agent_named
from ctxaudit.repo import Repo

Texts = Mapping[str, str]
"""The new text of each file, by path."""


class Restriction(NamedTuple):
    """What one permission rule should stop. Nothing that is written ever allows."""

    kind: ActionKind
    target: str
    """The first words of a command, a glob for files, or an MCP tool."""
    asks: bool


class Writer(ABC):
    """Each method raises Unreadable for a file that cannot be extended."""

    hook_can_ask = True
    asks_by_wildcard = False
    """Whether a rule that asks may hold a `*` between a command's words."""
    outdated_hooks_file: str | None = None
    """Where the first release wrote its hooks."""

    @abstractmethod
    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        """Has the agent run the guard script, which lies at this path within the project folder."""

    def with_rules(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Texts:
        """Adds those that the agent's own permission rules can express."""
        return {}

    def to_paste(self, folder: str, restrictions: Sequence[Restriction]) -> list[str]:
        """The same rules as lines for a person, after the file's name."""
        return []

    def remarks(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Iterator[str]:
        """What is left for the user to decide."""
        return iter(())

    def how_to_allow(self, command: str) -> str | None:
        """What the user could add, to have a command run with no prompt."""
        return None


def writer_for(agent: str) -> Writer | None:
    module = agent_named(agent).part("writer")
    return module.WRITER if module else None
