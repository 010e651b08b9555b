"""The one list of events. Every agent's session is read into it, and every analysis starts from it."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.enforcement import ActionKind

Outcome = Literal["ok", "failed", "missing", "denied", "unknown"]
"""`missing`: the program, script or module does not exist. `unknown`: no result was seen."""


class Event(NamedTuple):
    """One thing that an agent asked of its tools. It holds no output and no file's content."""

    kind: ActionKind | Literal["skill"]
    target: str
    """A command line, a path as the agent wrote it, a URL, an MCP tool or a skill's name."""
    outcome: Outcome = "unknown"
    folder: str = ""
    """Where it ran: absolute, or from the session's root."""


class Session(NamedTuple):
    root: str
    """The checkout's absolute path, as the agent saw it."""
    events: Sequence[Event]
