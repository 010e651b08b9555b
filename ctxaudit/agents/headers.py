"""Front matter as agents read it: as YAML, and failing that once more with awkward values quoted."""

import json
import re
import sys
from collections.abc import Callable
from typing import Any, Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.repo.data import MalformedData, parse_yaml, strings, table

HeaderFault = Literal["missing", "late", "unclosed", "broken"]
EVERY_FILE = frozenset({"**", "**/*", "*"})

_FIELD = re.compile(r"^( *[\w-]+):[ \t]+(\S.*)$", re.MULTILINE)
_LATE_OPENING = re.compile(r"^---[ \t]*\n(?:name|description|paths):", re.MULTILINE)
_LATEST_OPENING = 400
_LIST_MARKUP = re.compile(r"\n[ \t]*- |^\s*\[|\]\s?$|[\"']")
_GLOB = re.compile(r"(?:\{[^{}]*\}|[^,])+")


class Header(NamedTuple):
    fields: dict[str, Any]
    fault: HeaderFault | None = None
    """Why there are no fields."""
    error: MalformedData | None = None
    """What YAML holds against it, even where a second try succeeds. Its line is the file's."""

    def text(self, key: str) -> str:
        """A scalar field on one line, or ""."""
        value = self.fields.get(key)
        if isinstance(value, int | float):
            return str(value) if abs(value) <= sys.maxsize else ""
        return " ".join(value.split()) if isinstance(value, str) else ""

    def flag(self, key: str) -> bool:
        return self.text(key).lower() in ("true", "yes", "on", "1")


@fact
def strict_header(parsed: Document) -> Header:
    if matter := parsed.front_matter:
        return Header(matter.fields, "broken" if matter.error else None, matter.error)
    if parsed.text.partition("\n")[0].rstrip() == "---":
        return Header({}, "unclosed")
    return Header({}, "late" if _LATE_OPENING.search(parsed.text, 0, _LATEST_OPENING) else "missing")


@fact
def header_of(parsed: Document) -> Header:
    """As an agent is taken to read it, unless it was seen to differ."""
    header = strict_header(parsed)
    if header.error and parsed.front_matter:
        return second_try(header.error, quote_values(parsed.front_matter.source, _FIELD, _needs_quotes))
    return header


def disables_model_invocation(parsed: Document) -> bool:
    return header_of(parsed).flag("disable-model-invocation")


def second_try(first_error: MalformedData | None, repaired: str) -> Header:
    try:
        return Header(table(parse_yaml(repaired)), error=first_error)
    except MalformedData as error:
        return Header({}, "broken", first_error or MalformedData(str(error), error.line + 1))


def quote_values(source: str, fields: re.Pattern[str], is_awkward: Callable[[str], bool]) -> str:
    def quoted(line: re.Match[str]) -> str:
        key, value = line[1], line[2].rstrip()
        return f"{key}: {json.dumps(value, ensure_ascii=False)}" if is_awkward(value) else line[0]

    return fields.sub(quoted, source)


def globs_in(value: object) -> tuple[str, ...]:
    """The patterns in a list or in a comma-separated string. A comma inside braces separates nothing."""
    pieces = (piece.strip() for item in strings(value) for piece in _GLOB.findall(item))
    return tuple(filter(None, pieces))


def loose_globs(parsed: Document, key: str) -> tuple[str, ...]:
    """The patterns under a key, read line by line, since an unquoted `**/*.py` is not valid YAML."""
    source = parsed.front_matter.source if parsed.front_matter else ""
    found = re.search(rf"^{key}:(.*(?:\n[ \t]*- .*)*)", source, re.MULTILINE)
    return globs_in(_LIST_MARKUP.sub(",", found[1])) if found else ()


def _needs_quotes(value: str) -> bool:
    return value[0] not in "\"'|>" and (": " in value or (value[0] in "[{@`" and len(value) > 1))
