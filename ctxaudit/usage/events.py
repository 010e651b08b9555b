"""The one list of events. Every agent's session is read into it, and every analysis starts from it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.enforcement import ActionKind
from ctxaudit.agents.transcripts import Outcome

Kind = ActionKind | Literal["skill"]
NOT_RUN = ("denied", "declined")


class Event(NamedTuple):
    """One thing that an agent asked of its tools. It holds no output and no file's content."""

    kind: Kind
    target: str
    """A command line, a path as the agent wrote it, a URL, an MCP tool or a skill's name."""
    outcome: Outcome = "unknown"
    folder: str = ""
    """Where it ran: absolute, or from the session's root."""
    branch: str = ""
    """The one that was checked out, where that is known."""


class Session(NamedTuple):
    root: str
    """The checkout's absolute path, as the agent saw it."""
    events: Sequence[Event]
