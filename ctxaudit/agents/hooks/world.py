"""What a hook meets while it is followed, and how the reading copes with what it cannot know.

Text that cannot be known holds a HOLE. A branch that depends on one is guessed, and `explore` follows the
script again for each other guess.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.findings import Evidence

HOLE = "\ue000"
Status = int | None
"""An exit status. None is unknown."""
Obstacle = Literal["missing", "not executable", "personal", "CRLF", "BOM"]
MAX_TEXT = 100_000
_MAX_PATHS = 48


class Lost(Exception):
    """The script does something that the reading cannot follow."""


class _Leaving(Exception):
    def __init__(self, status: Status) -> None:
        self.status = status


class Exit(_Leaving):
    pass


class Return(_Leaving):
    pass


class Break(Exception):
    pass


class Continue(Exception):
    pass


@dataclass
class Input:
    text: str = ""

    def take(self) -> str:
        text, self.text = self.text, ""
        return text


class Streams(NamedTuple):
    input: Input
    out: list[str]
    err: list[str]


@dataclass
class Trace:
    """What came to light on any path through a hook."""

    steps_left: int
    scripts: dict[str, str] = field(default_factory=dict)
    """The repository's files that it runs, with their text."""
    delegates: bool = False
    """Whether it hands the tool call to a program that is not in the repository."""
    asks_branch: bool = False
    reads_input: bool = False
    has_edited_guard: bool = False
    unstartable: dict[str, Obstacle] = field(default_factory=dict)
    """The scripts that the setting itself names and that cannot start."""
    relative_script: str | None = None
    """The script, if the setting finds it only from the folder in which the hook happens to start."""
    unset_variables: dict[str, Evidence] = field(default_factory=dict)
    absent_keys: dict[str, Evidence] = field(default_factory=dict)
    """Keys that it looks for in vain at the top of the tool call."""


@dataclass
class World:
    workspace: Workspace
    target: str
    """The command, path or URL of the tool call."""
    branch: str
    seconds_left: float
    trace: Trace
    guesses: list[bool]
    place: Evidence
    """The line being followed."""
    has_acted: bool = False
    """Whether a program has run that may have changed files."""
    has_moved: bool = False
    _guessed: int = 0

    def step(self, cost: int = 1) -> None:
        self.trace.steps_left -= cost
        if self.trace.steps_left < 0:
            raise Lost

    def reach(self, path: str | None, line: int) -> None:
        """Move on to a line of a script. Code within a setting or another script has no path."""
        self.step()
        if path:
            self.place = Evidence(path, line, "")

    def cannot_start(self, script: str, obstacle: Obstacle) -> None:
        """Noted only when nothing came first: a hook may look for its script, or prepare it."""
        if not self.guesses and not self.has_acted and not self.trace.scripts:
            self.trace.unstartable[script] = obstacle

    def wait(self, seconds: float) -> None:
        self.seconds_left -= seconds
        if self.seconds_left <= 0:
            raise TimeoutError

    def guess(self) -> bool:
        if self._guessed == len(self.guesses):
            self.guesses.append(True)
        self._guessed += 1
        return self.guesses[self._guessed - 1]

    def settle(self, fact: bool | None) -> bool:
        return self.guess() if fact is None else fact

    def repository_path(self, name: str, folder: str) -> str | None:
        place = self.workspace.absolute(name, folder)
        return None if HOLE in name + place else beneath(place, self.workspace.root)

    def script(self, path: str) -> str:
        text = self.workspace.repo.text(path)
        self.trace.scripts[path] = text or ""
        if text is None or len(text) > MAX_TEXT:
            raise Lost
        return text

    def look_up(self, mapping: Mapping[str, object], key: str) -> None:
        """Only the top of a tool call has a `session_id`."""
        if key not in mapping and "session_id" in mapping:
            self.trace.absent_keys.setdefault(key, self.place)


class Ending(NamedTuple):
    status: Status
    out: str
    err: str
    place: Evidence


def explore(follow: Callable[[list[bool]], Ending]) -> Iterator[Ending | None]:
    """The ending of each path, and None for those that could not be followed."""
    pending: list[Sequence[bool]] = [()]
    for _ in range(_MAX_PATHS):
        given = pending.pop()
        guesses = list(given)
        try:
            yield follow(guesses)
        except (Lost, RecursionError):
            yield None
        pending += ([*guesses[:turn], False] for turn in range(len(given), len(guesses)))
        if not pending:
            return
    yield None


def bounded(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise Lost
    return text
