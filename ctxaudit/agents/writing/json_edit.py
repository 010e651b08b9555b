"""Edits to a JSON file that leave every other byte as it is, comments included.

`text` is always a valid object. Each function raises ValueError where a key holds the wrong type.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.json_file import made_strict, without_comments

_GAP = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"\n([ \t]+)")
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    """Its index, in a list."""
    start: int
    value_start: int
    end: int


def appended(text: str, keys: Sequence[str], values: Sequence[Any] | Mapping[str, Any]) -> str:
    """Adds items to a list, or members to an object. What is missing on the way is created."""
    start, missing = _descend(made_strict(text), keys)
    for key in reversed(missing):
        values = {str(key): values}
    is_object = isinstance(values, Mapping)
    if text[start] != ("{" if is_object else "["):
        raise ValueError(f"`{keys[len(keys) - len(missing) - 1]}` has the wrong type")
    if isinstance(values, Mapping):
        return _inserted(text, start, [(f"{json.dumps(key)}: ", value) for key, value in values.items()])
    return _inserted(text, start, [("", value) for value in values])


def replaced(text: str, keys: Sequence[str], value: Any) -> str:
    """Sets a value that is there already."""
    plain = made_strict(text)
    start = _descend(plain, keys)[0]
    return text[:start] + json.dumps(value) + text[_DECODER.raw_decode(plain, start)[1] :]


def removed(text: str, keys: Sequence[str | int]) -> str:
    """Takes out an item or a member that is there, with its comma."""
    plain = made_strict(text)
    start = _descend(plain, keys[:-1])[0]
    members = list(_members(plain, start))
    index = max(at for at, member in enumerate(members) if member.key == keys[-1])
    if index:
        return text[: members[index - 1].end] + text[members[index].end :]
    return text[: members[0].start if members[1:] else start + 1] + text[_skip(plain, members[0].end) :]


def _descend(plain: str, keys: Sequence[str | int]) -> tuple[int, Sequence[str | int]]:
    """Where the deepest value on the way starts, and the keys that are missing beyond it."""
    start = plain.index("{")
    for depth, key in enumerate(keys):
        # Of two equal keys, the last one counts.
        members = {it.key: it for it in _members(plain, start)} if plain[start] in "[{" else {}
        if key not in members:
            return start, keys[depth:]
        start = members[key].value_start
    return start, ()


def _members(plain: str, start: int) -> Iterator[_Member]:
    at, index = _skip(plain, start + 1), 0
    while plain[at] not in "]}":
        key, value_start = index, at
        if plain[start] == "{":
            key, key_end = _DECODER.raw_decode(plain, at)
            value_start = _skip(plain, key_end)
        end = _DECODER.raw_decode(plain, value_start)[1]
        yield _Member(key, at, value_start, end)
        at, index = _skip(plain, end), index + 1


def _skip(plain: str, at: int) -> int:
    gap = _GAP.match(plain, at)
    return gap.end() if gap else at


def _inserted(text: str, start: int, values: Sequence[tuple[str, Any]]) -> str:
    """After the container's last member and its comments, laid out as its members are."""
    plain = made_strict(text)
    members = list(_members(plain, start))
    last = members[-1].end if members else start + 1
    if members and "\n" not in text[start : members[0].start]:
        return text[:last] + "".join(f", {key}{json.dumps(value)}" for key, value in values) + text[last:]
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := _INDENT.search(text)) else "  "
    outer = _indent_at(text, start)
    margin = newline + (_indent_at(text, members[-1].start) if members else outer + step)
    added = ",".join(
        margin + key + json.dumps(value, indent=step).replace("\n", margin) for key, value in values
    )
    closing = _skip(plain, last)
    remarks = text[last:closing].rstrip()
    comma = "," if members and "," not in without_comments(remarks) else ""
    ending = text[last + len(remarks) : closing] if members else newline + outer
    return text[:last] + comma + remarks + added + ending + text[closing:]


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
