"""The inside of shell words: quotes, parameters and substitutions.

tree-sitter-bash leaves patterns and regexes unparsed, so words are scanned here, the same way everywhere.
"""

import re
from typing import Literal, NamedTuple

from ctxaudit.agents.hooks.world import Lost

_NAME = re.compile(r"[A-Za-z_]\w*|[0-9@*#?$!]")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}
_CLOSERS = {"(": ")", "{": "}", '"': '"', "`": "`"}


class Part(NamedTuple):
    kind: Literal["text", "parameter", "command", "arithmetic"]
    text: str
    """For a parameter, all that stands between its braces."""
    quoted: bool = False


Word = tuple[Part, ...]


def word(source: str) -> Word:
    """All of the source as one word, spaces included."""
    return tuple(_parts(source, quoted=False))


def here_document(source: str) -> Word:
    return tuple(_parts(source, quoted=True))


def words(source: str) -> list[Word]:
    """Split at bare white space."""
    found: list[list[Part]] = [[]]
    for part in _parts(source, quoted=False):
        if part.kind != "text" or part.quoted:
            found[-1].append(part)
            continue
        for index, piece in enumerate(re.split(r"\s+", part.text)):
            if index:
                found.append([])
            if piece:
                found[-1].append(Part("text", piece))
    return [tuple(parts) for parts in found if parts]


def bare(parts: Word) -> str | None:
    """The word's text when nothing in it is quoted or expanded."""
    is_bare = all(part.kind == "text" and not part.quoted for part in parts)
    return "".join(part.text for part in parts) if is_bare else None


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def _parts(source: str, quoted: bool) -> list[Part]:
    special = re.compile(r"[\\$`]" if quoted else r"[\\$`'\"]")
    parts, position = [], 0
    while found := special.search(source, position):
        if found.start() > position:
            parts.append(Part("text", source[position : found.start()], quoted))
        more, position = _special(source, found.start(), quoted)
        parts += more
    return [*parts, Part("text", source[position:], quoted)] if source[position:] else parts


def _special(source: str, start: int, quoted: bool) -> tuple[list[Part], int]:
    """The parts that begin with a quote, backslash or dollar sign, and where they end."""
    mark, following = source[start], source[start + 1 : start + 2]
    if mark == "\\":
        keeps_backslash = quoted and following not in '$`"\\'
        text = mark + following if keeps_backslash else following
        return [] if following == "\n" else [Part("text", text, True)], start + 2
    if mark == "'" or (mark == "$" and following == "'" and not quoted):
        inner = source.index("'", start) + 1
        end = _after_quote(source, inner)
        text = source[inner : end - 1]
        return [Part("text", text if mark == "'" else unescape(text), True)], end
    if mark in '"`':
        end = _after_pair(source, start)
        text = source[start + 1 : end - 1]
        if mark == "`":
            return [Part("command", text, quoted)], end
        return _parts(text, quoted=True) or [Part("text", "", True)], end
    if following in ("(", "{"):
        end = _after_pair(source, start + 1)
        text = source[start + 2 : end - 1]
        if following == "(" and text.startswith("(") and text.endswith(")"):
            return [Part("arithmetic", text[1:-1], quoted)], end
        return [Part("command" if following == "(" else "parameter", text, quoted)], end
    if name := _NAME.match(source, start + 1):
        return [Part("parameter", name[0], quoted)], name.end()
    return [Part("text", "$", quoted)], start + 1


def _after_quote(source: str, position: int) -> int:
    if (end := source.find("'", position)) < 0:
        raise Lost
    return end + 1


def _after_pair(source: str, start: int) -> int:
    """The position after whatever closes the bracket or quote at `start`."""
    awaited, position = [_CLOSERS[source[start]]], start + 1
    while awaited:
        if position >= len(source):
            raise Lost
        mark, in_string = source[position], awaited[-1] == '"'
        position += 1
        if mark == "\\":
            position += 1
        elif mark == awaited[-1]:
            awaited.pop()
        elif mark == "$" and source.startswith(("(", "{"), position):
            awaited.append(_CLOSERS[source[position]])
            position += 1
        elif mark == "'" and not in_string:
            position = _after_quote(source, position)
        elif not in_string and (mark == '"' or (mark == "(" and awaited[-1] == ")")):
            awaited.append(_CLOSERS[mark])
    return position
