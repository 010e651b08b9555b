"""Settings in strict JSON, and the line on which each value stands."""

import json
import re
from bisect import bisect
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MAX_NESTING, MalformedData

KeyPath = tuple[str | int, ...]
# JSON can escape half of a surrogate pair, which no encoding can then write.
_HALF_CHARACTER = re.compile(r"\\ud[89ab]\w\w(?!\\ud[c-f])|(?<!\\ud[89ab]\w\w)\\ud[c-f]\w\w", re.IGNORECASE)
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = r"//[^\r\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_TRAILING_COMMA = r",(?=\s*[]}])"
_TOKEN = "|".join((_STRING, _COMMENT, r"[][{},:]", r'[^\s"[\]{},:/]+'))


def parse_strict(text: str) -> Any:
    """As JavaScript's JSON.parse reads it. Raises MalformedData."""
    try:
        return json.loads(_HALF_CHARACTER.sub(r"\\ufffd", text))
    except json.JSONDecodeError as error:
        raise _explained(text, error.pos) from error
    except (ValueError, RecursionError) as error:
        raise MalformedData("a value that is too long or too deeply nested") from error


def _explained(text: str, position: int) -> MalformedData:
    """In our own words, since Python's differ between versions."""
    before, after = text[:position].rstrip(), text[position:].lstrip()
    if before.endswith(",") and after.startswith(("]", "}")):
        position, problem = len(before) - 1, "a trailing comma"
    elif after.startswith(",") and after[1:].lstrip().startswith(("]", "}")):
        problem = "a trailing comma"
    elif after.startswith(("//", "/*", "#")):
        problem = "a comment"
    elif not after:
        position, problem = len(before), "an unclosed bracket"
    else:
        problem = "a syntax error"
    return MalformedData(problem, text.count("\n", 0, position) + 1)


def without_comments(text: str) -> str:
    """They become spaces, so that all else keeps its place."""
    return _blanked(_COMMENT, text)


def made_strict(text: str) -> str:
    """Like `without_comments`, and without trailing commas."""
    return _blanked(_TRAILING_COMMA, without_comments(text))


def _blanked(pattern: str, text: str) -> str:
    """Outside strings. A wide space is blanked too, since JSON does not take it for white space."""
    return re.sub(f"{_STRING}|({pattern})", lambda it: re.sub(".", " ", it[0]) if it[1] else it[0], text)


def overwritten_keys(text: str) -> list[str]:
    """Those whose list or object is lost to a later one of the same name."""
    found: list[str] = []

    def note(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        kept = dict(pairs)
        found.extend(key for key, it in pairs if it and isinstance(it, dict | list) and it != kept[key])
        return kept

    with suppress(ValueError, RecursionError):
        json.loads(without_comments(text), object_pairs_hook=note)
    return [key for key in dict.fromkeys(found) if key[:1].isalpha()]


def members(value: object) -> Iterable[tuple[Any, Any]]:
    """A list's items by index, or an object's by key."""
    return enumerate(value) if isinstance(value, list) else value.items() if isinstance(value, dict) else ()


def dotted(keys: KeyPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in keys).lstrip(".")


def line_at(repo: Repo, path: str, *keys: str | int) -> int:
    """The line of the value under these keys and indexes, or of the nearest value around it."""
    lines = _lines(repo, path)
    return next((lines[keys[:depth]] for depth in range(len(keys), 0, -1) if keys[:depth] in lines), 1)


def evidence_at(repo: Repo, path: str, keys: KeyPath, note: str) -> Evidence:
    return Evidence(path, line_at(repo, path, *keys), note)


@fact
def _lines(repo: Repo, path: str) -> Mapping[KeyPath, int]:
    text = repo.text(path) or ""
    line_ends = [found.start() for found in re.finditer("\n", text)]
    lines: dict[KeyPath, int] = {}
    trail: list[str | int] = []
    entry_is_next = False
    for found in re.finditer(_TOKEN, text):
        token = found[0]
        if token[0] == "/" or len(trail) > MAX_NESTING:
            continue
        if entry_is_next and trail and token not in "]}":
            trail[-1] = trail[-1] + 1 if isinstance(trail[-1], int) else token.strip("\"'")
            lines[tuple(trail)] = bisect(line_ends, found.start()) + 1
        entry_is_next = token in "[{,"
        if token in "[{":
            trail.append(-1 if token == "[" else "")
        elif token in "]}":
            del trail[-1:]
    return lines
