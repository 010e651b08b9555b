"""Lists: of names that are written as plain text, and of things that belong together."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def phrases(text: str) -> tuple[str, ...]:
    """A comma-separated list that may run over several lines."""
    return tuple(filter(None, map(str.strip, " ".join(text.split()).split(","))))


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> list[list[Item]]:
    """In the order of each group's first item. Unlike `itertools.groupby`, they need not be side by side."""
    groups: dict[Hashable, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return list(groups.values())
