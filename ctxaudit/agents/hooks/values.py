"""The values of a Python or JavaScript hook, and what both languages do with them."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ctxaudit.agents.hooks.shell_script import Shell
from ctxaudit.agents.hooks.shell_syntax import parse
from ctxaudit.agents.hooks.world import HOLE, MAX_TEXT, Exit, Input, Lost, Status, Streams, World, bounded

_MOST_BITS = 64
"""Python refuses to print a very long number."""


class Raised(Exception):
    """An exception within the script."""

    def __init__(self, name: str) -> None:
        self.name = name


@dataclass(eq=False)
class Thing:
    """A module or an object. A member that it does not list is unknown."""

    members: dict[str, Any] = field(default_factory=dict)


def is_unknown(value: Any) -> bool:
    return isinstance(value, str) and HOLE in value


def is_known(value: Any, world: World) -> bool:
    """Whether nothing within the value is unknown. Its size is charged, which bounds what is done with it."""
    pending, known, size = [value], True, 0
    while pending:
        item = pending.pop()
        known = known and not is_unknown(item) and item is not _foreign
        size += 1 + (len(item) // 50 if isinstance(item, str) else 0)
        if size > 5000:
            raise Lost
        if isinstance(item, list | tuple | dict):
            pending += item.items() if isinstance(item, dict) else item
    world.step(1 + size // 20)
    return known


def _foreign(*arguments: Any, **keywords: Any) -> Any:
    """Code that was not read might do anything, even end the hook."""
    raise Lost


class Library(ABC):
    """One language's built-in names and methods, tied to the shell that started the script."""

    names: dict[str, Any]
    foreign = staticmethod(_foreign)

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.world = shell.world

    @abstractmethod
    def module(self, name: str) -> Any: ...

    @abstractmethod
    def member(self, holder: Any, name: str) -> Any: ...

    @abstractmethod
    def item(self, holder: Any, key: Any) -> Any: ...

    def wind_up(self) -> None:  # noqa: B027
        """Run what was put off until the script's end."""

    def final_status(self) -> Status:
        return 0

    def is_true(self, value: Any) -> bool:
        return self.world.guess() if is_unknown(value) or value is _foreign else bool(value)

    def text(self, value: Any) -> str:
        if isinstance(value, str) or (type(value) is int and value.bit_length() <= _MOST_BITS):
            return str(value)
        return str(value.members.get("__str__", HOLE)) if isinstance(value, Thing) else HOLE

    def call(self, function: Any, arguments: list[Any], keywords: dict[str, Any]) -> Any:
        if not callable(function):
            return HOLE
        try:
            return function(*arguments, **keywords)
        except (TypeError, AttributeError, OverflowError) as error:
            raise Lost from error  # Our stand-in is simpler than the real function.
        except (ValueError, LookupError) as error:
            raise Raised(type(error).__name__) from error

    def store(self, holder: Any, key: Any, value: Any) -> None:
        if is_unknown(holder):
            return
        if not isinstance(holder, dict | Thing) or not isinstance(key, str | int) or is_unknown(key):
            raise Lost
        (holder.members if isinstance(holder, Thing) else holder)[key] = value  # type: ignore[index]

    def pure(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A function whose result is unknown when any of its arguments is."""

        def apply(*arguments: Any, **keywords: Any) -> Any:
            if not is_known((arguments, keywords), self.world):
                return HOLE
            result = function(*arguments, **keywords)
            return bounded(result) if isinstance(result, str) else result

        return apply

    def pures(self, functions: Mapping[str, Callable[..., Any]]) -> dict[str, Any]:
        return {name: self.pure(function) for name, function in functions.items()}

    def exit(self, status: Any = None) -> None:
        raise Exit(None if is_unknown(status) else int(status or 0) if isinstance(status, int | None) else 1)

    def variable(self, name: str, default: Any = None) -> Any:
        if name in self.shell.variables:
            return self.shell.expander.value(name)
        self.world.trace.unset_variables.setdefault(name, self.world.place)
        return default

    def to_json(self, value: Any, *layout: Any, **more_layout: Any) -> str:
        is_known(value, self.world)
        return bounded(json.dumps(value, ensure_ascii=False, default=lambda other: HOLE))

    def run(self, script: str) -> tuple[Any, str]:
        """The status and output of a command that the script starts."""
        child = self.shell.fork(Streams(Input()))
        child.path = None
        status = child.finish(parse(script))
        return HOLE if status is None else status, "".join(child.streams.out)


def replaced(text: str, old: str, new: str, count: int = -1) -> str:
    if len(text) * len(new) > 10 * MAX_TEXT:
        raise Lost
    return text.replace(old, new, count)


def joined(separator: str, items: Any) -> str:
    if len(separator) * len(items) > MAX_TEXT:
        raise Lost
    return separator.join(items)
