"""The transcripts that an agent keeps on disk. Its package may read them, in a `transcripts` module."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

Row = dict[str, Any]
Outcome = Literal["ok", "failed", "missing", "denied", "declined", "unknown"]
"""`missing`: the program, script or module does not exist. `denied`: a setting stopped it. `declined`: it
needed approval by default, and got none. `unknown`: no result was seen."""


class Opening(NamedTuple):
    """What the first rows of a transcript say about it."""

    session: str
    """Shared with the session's subagents."""
    thread: str
    """Its own."""
    folder: str
    forked_from: str = ""
    """The thread whose instructions it has without repeating them. That one's file name ends in this."""


class Tokens(NamedTuple):
    uncached: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0


class Log(Protocol):
    """What a reader tells as it goes through one transcript. Paths are absolute."""

    def at(self, time: str, folder: str, branch: str) -> None:
        """Where and when the next things happen. The branch is empty when it is not known."""

    def started_with(self, texts: Mapping[str, str]) -> None:
        """The instructions at the start, by file or folder. They replace any earlier ones."""

    def loaded(self, path: str, text: str) -> None:
        """Instructions that come in later."""

    def offered(self, skills: Iterable[str]) -> None: ...

    def invoked(self, skill: str) -> None:
        """By the user."""

    def hook_ran(self, command: str) -> None: ...

    def billed(self, model: str, tokens: Tokens) -> None:
        """One call to the model."""

    def take(self, item: Row) -> None:
        """A tool call or its result, as the model's API writes it."""

    def knows(self, call: str) -> bool:
        """Whether that call was taken as an event."""

    def settle(self, call: str, outcome: Outcome) -> None:
        """For a format that tells more than the result's text does."""

    def inherited(self) -> None:
        """What was done so far is a copy of another transcript, where it is counted."""


class RowReader(Protocol):
    def read(self, row: Row) -> bool:
        """False for a kind of row that it does not know. A row of the wrong shape may raise."""


@dataclass(frozen=True, kw_only=True)
class Format:
    """A `transcripts` module defines one as `FORMAT`."""

    variable: str
    """The environment variable that moves the agent's own folder."""
    home: str
    """That folder, from the user's home."""
    stores: tuple[str, ...]
    """The folders in it that hold transcripts, at any depth."""
    opening: Callable[[Row], Opening | None]
    reader: Callable[[Log], RowReader]
    idle_rows: frozenset[str]
    """The types of row that say nothing of use."""
    is_elsewhere: Callable[[str, Sequence[str]], bool] = lambda name, roots: False
    """Whether a folder's name shows that its transcripts are about none of these checkouts."""
    worktrees: str = ""
    """The folder of a checkout in which the agent makes worktrees, and deletes them again."""
