"""Counts, lists and long texts, as every message words them."""

from collections.abc import Iterable

from ctxaudit.base.credentials import mask


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str], joint: str = "and", most: int | None = None) -> str:
    """Such as "a, b and c". Past `most` names the rest are counted, unless that is a single one."""
    *others, last = distinct = list(dict.fromkeys(names))
    if most and len(distinct) > most + 1:
        others, last = distinct[:most], f"{len(distinct) - most} more"
    return f"{', '.join(others)} {joint} {last}" if others else last


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{mask(text)[:length]}…"
