"""Lazy facts: computed on first use, then kept for as long as their owner lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
Value = TypeVar("Value")
_UNKNOWN = object()


def fact(compute: Function) -> Function:
    """Cache a function on its first argument, such as a repository. The rest are positional and hashable."""
    slot = f"{compute.__module__}.{compute.__qualname__}"

    @wraps(compute)
    def recall(owner: Any, /, *key: Any) -> Any:
        known = owner.__dict__.get(slot)
        if known is None:
            known = owner.__dict__[slot] = {}
        value = known.get(key, _UNKNOWN)
        if value is _UNKNOWN:
            value = known[key] = compute(owner, *key)
        return value

    return cast(Function, recall)


class lazy(Generic[Value]):
    """Like `functools.cached_property`, which before Python 3.12 takes a lock and is several times slower."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, owner: Any, _kind: type) -> Value:
        value = owner.__dict__[self._compute.__name__] = self._compute(owner)
        return value
