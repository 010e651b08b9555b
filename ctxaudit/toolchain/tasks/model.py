"""What the task runners have in common."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, Protocol

from ctxaudit.repo import Repo


class Call(NamedTuple):
    """A program with its arguments, and the folder in which it runs."""

    words: tuple[str, ...]
    folder: str

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]


class Task(NamedTuple):
    """A package script, a make target, a recipe, a script file..."""

    name: str
    invocation: str
    """The command that runs it from `folder`."""
    folder: str
    path: str
    """The file that defines it."""
    line: int | None
    body: str
    """The shell commands that it runs, those that call the tasks it depends on first."""


class Absent(NamedTuple):
    """Something that a call needs, and that is not there."""

    kind: str
    """What its runner calls it: "script", "target", "recipe"..."""
    name: str
    path: str
    """The file that would have to define it, or the path itself when no such file exists."""
    others: Collection[str] = ()
    """The names that do exist there."""
    selected: bool = False
    """Whether the call's own options chose that file."""
    also_read: tuple[str, ...] = ()
    """Other places in which the runner finds tasks."""
    is_doubtful: bool = False
    """Whether something that cannot be read, such as a dependency's binary, may answer to the name."""


class Runner(Protocol):
    """A module that reads one kind of task file."""

    @property
    def PROGRAMS(self) -> tuple[str, ...]: ...

    @property
    def FILES(self) -> tuple[str, ...]:
        """The names of the files that mark a folder as having its tasks."""

    def tasks(self, repo: Repo, folder: str, /) -> Mapping[str, Task]:
        """The tasks defined for this very folder, by name."""

    def resolve(self, repo: Repo, call: Call, /) -> Iterable[Task | Absent]:
        """What the call runs or lacks. Nothing at all where reading cannot tell."""


class Step(NamedTuple):
    """A shell script that CI runs."""

    script: str
    folder: str
    path: str
    name: str
    variables: Mapping[str, object]
    shared_variables: Mapping[str, object]
    """Those that every job gets, whether it needs them or not."""
    services: tuple[str, ...]
