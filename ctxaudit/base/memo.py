"""Lazy facts: computed on first use, then kept for as long as their owner lives."""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import CO_VARARGS
from typing import Any, Generic, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")
_UNKNOWN = object()


def fact(compute: Function) -> Function:
    """Cache a function on its first argument, such as a repository. The rest are positional and hashable."""
    slot = f"{compute.__module__}.{compute.__qualname__}"

    def of_owner(owner: Any, /) -> Any:
        value = owner.__dict__.get(slot, _UNKNOWN)
        if value is _UNKNOWN:
            value = owner.__dict__[slot] = compute(owner)
        return value

    def by_one(owner: Any, key: Any, /) -> Any:
        known = owner.__dict__.get(slot) or owner.__dict__.setdefault(slot, {})
        value = known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            value = known[key] = compute(owner, key)
        return value

    def by_many(owner: Any, /, *key: Any) -> Any:
        known = owner.__dict__.get(slot) or owner.__dict__.setdefault(slot, {})
        value = known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            value = known[key] = compute(owner, *key)
        return value

    # An audit makes some 200,000 of these calls, and packing arguments would take half of their time.
    is_fixed = not compute.__defaults__ and not compute.__code__.co_flags & CO_VARARGS
    by_count: dict[int, Callable[..., Any]] = {1: of_owner, 2: by_one}
    recall = by_count.get(compute.__code__.co_argcount, by_many) if is_fixed else by_many
    return cast(Function, wraps(compute)(recall))


@contextmanager
def without_collection() -> Iterator[None]:
    """Nearly all that an audit makes lives until exit, so looking for garbage in it is wasted time."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def sweeping() -> Iterator[Callable[[], object]]:
    """For work on views that are then dropped, whose facts point back at them and so keep them alive.

    Their memory is freed at the end, and at each call of what this gives. Older objects are not searched.
    """
    gc.freeze()
    try:
        yield gc.collect
        gc.collect()
    finally:
        gc.unfreeze()


class lazy(Generic[Value]):
    """Like `functools.cached_property`, which before Python 3.12 takes a lock and is several times slower."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: Any, _kind: type) -> Value:
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value
