"""A transcript's lines, one at a time and in bounded memory."""

import json
import re
from collections.abc import Container, Iterator
from typing import BinaryIO

from pydantic_core import from_json

from ctxaudit.agents.transcripts import Row

MAX_LINE_BYTES = 8 * 1024 * 1024
_LEADING_TYPE = re.compile(rb'\{"type": ?"([\w-]+)"')


def rows_in(file: BinaryIO, idle: Container[str] = ()) -> Iterator[Row | None]:
    """None for a line that is cut off, damaged or too long. Rows of the idle types are left out."""
    while line := file.readline(MAX_LINE_BYTES):
        if len(line) == MAX_LINE_BYTES and not line.endswith(b"\n"):
            while (line := file.readline(MAX_LINE_BYTES)) and not line.endswith(b"\n"):
                pass
            yield None
        # Idle rows are most of the bytes, and many can be told without parsing them.
        elif (leading := _LEADING_TYPE.match(line)) and leading[1].decode() in idle and line.endswith(b"}\n"):
            continue
        elif not line.isspace():
            row = _parsed(line)
            if row is None or row["type"] not in idle:
                yield row


def _parsed(line: bytes) -> Row | None:
    try:
        row = from_json(line, cache_strings="keys")
    except ValueError:
        # Twice as slow, but it takes output that an agent has cut in the middle of a character.
        try:
            row = json.loads(line.decode("utf-8-sig", "replace"))
        except (ValueError, RecursionError):
            return None
    if not isinstance(row, dict):
        return None
    row["type"] = str(row.get("type"))
    return row
