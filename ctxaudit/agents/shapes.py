"""The shapes that agents demand of their settings, and where a value departs from one.

A shape is a type, a `Test`, a string that stands for itself, a tuple of shapes to choose from, a list holding
the shape of each item, or a dict of shapes by key, where "!key" is required and "*" is any other key.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ctxaudit.agents.json_file import KeyPath, dotted


@dataclass(frozen=True, slots=True)
class Test:
    description: str
    fits: Callable[[Any], bool]


POSITIVE = Test("a positive number", lambda value: type(value) in (int, float) and value > 0)
_TYPE_NAMES = {
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "an object",
}


class Misfit(NamedTuple):
    keys: KeyPath
    expected: str

    def __str__(self) -> str:
        return f"`{dotted(self.keys)}` must be {self.expected}" if self.keys else "it must hold an object"


def first_misfit(value: Any, shape: Any, keys: KeyPath = ()) -> Misfit | None:
    return next(_misfits(value, shape, keys), None)


def _misfits(value: Any, shape: Any, keys: KeyPath) -> Iterator[Misfit]:
    if not _fits(value, shape):
        yield Misfit(keys, _described(shape))
    elif isinstance(shape, tuple):
        yield from _misfits(value, next(choice for choice in shape if _fits(value, choice)), keys)
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            yield from _misfits(item, shape[0], (*keys, index))
    elif isinstance(shape, dict):
        for name, inner in shape.items():
            for key in [key for key in value if key not in shape] if name == "*" else [name.lstrip("!")]:
                if key in value or name.startswith("!"):
                    yield from _misfits(value.get(key), inner, (*keys, key))


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, tuple):
        return any(_fits(value, choice) for choice in shape)
    if isinstance(shape, Test | str):
        return shape.fits(value) if isinstance(shape, Test) else bool(value == shape)
    return type(value) is (shape if isinstance(shape, type) else type(shape))


def _described(shape: Any) -> str:
    if isinstance(shape, tuple):
        return " or ".join(dict.fromkeys(map(_described, shape)))
    if isinstance(shape, Test | str):
        return shape.description if isinstance(shape, Test) else f'"{shape}"'
    return _TYPE_NAMES[shape if isinstance(shape, type) else type(shape)]
