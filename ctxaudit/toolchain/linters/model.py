"""A tool's options, each with where it was set, and what they enforce."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of
from ctxaudit.toolchain.linters.topics import Topic, Value

Strength = Literal["formats", "checks", "partly"]
"""Whether the tool rewrites code to fit, reports all code that does not, or covers only part of the rule."""
_LARGEST = 100_000
_MOST_PARTS = 2000
_ADVISED = re.compile(r"\b(?:[Uu]se|[Pp]refer) (?:the )?[`'\"<]?(\w*?(?:[a-z][A-Z]|\w[._:]+\w)[\w.:]*\w)")
_as_json = json.JSONEncoder(ensure_ascii=False).encode


class Origin(NamedTuple):
    path: str
    keys: tuple[str, ...]
    """What leads to its line."""
    note: str
    is_default: bool = False

    def evidence(self, repo: Repo) -> Evidence:
        return Evidence(self.path, line_of(repo, self.path, *self.keys), self.note)


class Option(NamedTuple):
    value: Any
    origin: Origin


class Setting(NamedTuple):
    topic: Topic
    value: Value
    tool: str
    origin: Origin
    strength: Strength = "checks"
    variant: str = ""
    """The one form of its value that it lets pass, where the value has several: "es5" for trailing commas."""


class Options:
    """Layers of options, the last winning. `home` shows that the tool is in use, so it backs defaults."""

    def __init__(self, tool: str, home: Origin) -> None:
        self.tool, self.home = tool, home
        self.given: dict[str, Option] = {}

    def add(self, path: str, values: Mapping[str, Any], *keys: str) -> None:
        for name, value in values.items():
            self.given[name] = Option(value, Origin(path, (*keys, name), f"{name} = {shown(value)}"))

    def get(self, name: str, default: Any = None) -> Option:
        if name in self.given:
            return self.given[name]
        return Option(
            default, self.home._replace(note=f"{name} defaults to {shown(default)}", is_default=True)
        )

    def number(
        self, topic: Topic, name: str, default: int | None, strength: Strength = "checks"
    ) -> Iterator[Setting]:
        value, origin = self.get(name, default)
        if (count := as_number(value)) is not None:
            yield Setting(topic, count, self.tool, origin, strength)

    def choice(
        self,
        topic: Topic,
        name: str,
        default: Any,
        meanings: Mapping[Any, Value],
        strength: Strength = "checks",
    ) -> Iterator[Setting]:
        """The setting that the option's value stands for, if `meanings` has one."""
        value, origin = self.get(name, default)
        if isinstance(value, str | bool) and value in meanings:
            yield Setting(topic, meanings[value], self.tool, origin, strength, variant=str(value))

    def indent(
        self, style: str, tabs: object, width: str, default: int | None, strength: Strength
    ) -> Iterator[Setting]:
        """Tabs when the option `style` is `tabs`; otherwise as many spaces as the option `width` says."""
        if (chosen := self.get(style)).value == tabs:
            yield Setting(Topic.INDENT, "tab", self.tool, chosen.origin, strength)
        else:
            yield from self.number(Topic.INDENT, width, default, strength)

    def always(self, fixed: Mapping[Topic, Value], strength: Strength = "checks") -> Iterator[Setting]:
        origin = self.home._replace(note=f"{self.tool} does this by default", is_default=True)
        return (Setting(topic, value, self.tool, origin, strength) for topic, value in fixed.items())


Meaning = Topic | tuple[Topic, Value]
TIDY_LINES: Mapping[Topic, Value] = {Topic.FINAL_NEWLINE: True, Topic.TRAILING_SPACE: True}


def idiom(name: str) -> tuple[Topic, Value]:
    return Topic.IDIOM, name


def enforced(
    meanings: Iterable[Meaning], tool: str, origin: Origin, strength: Strength = "checks"
) -> Iterator[Setting]:
    for meaning in meanings:
        topic, value = meaning if isinstance(meaning, tuple) else (meaning, True)
        yield Setting(topic, value, tool, origin, strength)


def advised(bans: object) -> list[Meaning]:
    """The identifiers that the messages of a list of bans tell people to use."""
    pending, names = [bans], list[str]()
    for _ in range(_MOST_PARTS):
        if not pending:
            break
        part = pending.pop()
        pending += part.values() if isinstance(part, dict) else part if isinstance(part, list) else ()
        names += _ADVISED.findall(part) if isinstance(part, str) and " " in part else ()
    return [(Topic.ADVISED_NAME, name) for name in dict.fromkeys(names)]


def as_number(value: object) -> int | None:
    if isinstance(value, str) and value.isdecimal() and len(value) < 6:
        return int(value)
    return value if type(value) is int and 0 <= value < _LARGEST else None


def shown(value: object) -> str:
    is_plain = value is None or isinstance(value, bool | str) or as_number(value) is not None
    return _as_json(value)[:60] if is_plain else "…"
