"""Lazy facts: computed on first use, then kept for as long as their owner lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Function = TypeVar("Function", bound=Callable[..., Any])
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
