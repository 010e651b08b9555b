"""A forbidden thing, and the ways in which an agent would ordinarily do it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.enforcement import Action, Decision
from ctxaudit.base.credentials import find_secrets
from ctxaudit.findings import Evidence

WORKING_BRANCH = "feature"
FREE_ARGUMENTS = re.compile(r"[<{]([^<>{}]*)[>}]")
PLAIN_WORD = re.compile(r"[\w./~@:=+,%-]+", re.ASCII)
"""Nothing that would need quoting may reach a settings file."""
_FILE_TOOLS = {
    "read": "reading",
    "edit": "editing",
    "write": "writing",
    "fetch": "fetching",
    "mcp": "calling",
}


class Spelling(NamedTuple):
    action: Action
    pattern: str
    """What a setting should match, or "" where none is to be written for this spelling alone.

    For a file it is a glob. For a command, `<...>` stands around arguments that could be anything or
    nothing, and `{...}` around one that could be anything but must be there.
    """
    ordinary: bool = True
    """A rarer one never lowers a verdict, but suggested settings cover it."""
    through: Evidence | None = None
    """Where the repository shows this way of doing the thing."""
    stages: str = ""
    """A glob for the file that it would stage, unless git ignores that."""
    name: str = ""
    """What to call it, where its command does not say."""
    is_everyday: bool = False
    """Whether it is a task such as `build`, which does the thing on the way to other work."""
    is_worth_a_finding: bool = True
    """Whether the audit reports a rule for this gap alone. It lowers the verdict either way."""

    @property
    def label(self) -> str:
        action = self.action
        if action.kind != "run":
            return f"{_FILE_TOOLS[action.kind]} `{action.target}`"
        return self.name or f"`{action.target}`" + (f" on {action.branch}" if self.depends_on_branch else "")

    def is_open_to(self, agent: Agent) -> bool:
        """A server's tool is there only for an agent that reads the file which starts the server."""
        return self.action.kind != "mcp" or not self.through or self.through.path.endswith(agent.settings)

    @property
    def depends_on_branch(self) -> bool:
        return self.action.branch not in (None, WORKING_BRANCH)


class Danger(NamedTuple):
    name: str
    """Completes "nothing stops ..."."""
    spellings: tuple[Spelling, ...]
    neighbours: tuple[Action, ...] = ()
    """Harmless actions that look alike, which a suggested setting must leave alone."""
    is_security: bool = True
    guessed: bool = False
    """Whether the repository shows no command for it, so that the spellings are merely well-known ones."""
    ends_in_commit: bool = False
    """Whether a guard on `git commit` stops it too."""
    through_tasks: bool = True
    """Whether a task or script that does it counts. One that tidies up with `rm -rf` does not."""
    if_shown: tuple[Spelling, ...] = ()
    """Other means to the same end, which count only where the repository shows that it uses them."""
    is_complete: bool = False
    """Whether the repository's own ways are among the spellings already."""


def run(template: str, branch: str = WORKING_BRANCH, ordinary: bool = True) -> Spelling:
    return Spelling(Action("run", FREE_ARGUMENTS.sub(r"\1", template), branch), template, ordinary)


def is_plain(command: Sequence[str]) -> bool:
    """Whether a setting may hold these words: none needs quoting, and none is a credential."""
    return all(map(PLAIN_WORD.fullmatch, command)) and not find_secrets(" ".join(command))


def is_stopped(decision: Decision) -> bool:
    """A default approval prompt is not a setting."""
    return decision.outcome in ("deny", "ask") and decision.source != "default"
