"""Untrusted text inside Markdown: it can make no mention, link, HTML, emphasis or table break."""

import re
from collections.abc import Iterable, Sequence

from ctxaudit.output.terminal import visible

_CODE = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
# Backslashes do not stop GitHub's mentions, references, links, emoji and formulas. Only code does.
_LIVE_WORD = re.compile(r"@\w|#\d|://|www\.|gh-\d|:[\w+-]+:|\$|\b[0-9a-f]{7,40}\b", re.IGNORECASE)
_WORD = re.compile(r"""([("'“]*)(\S+?)([.,;:?!)"'”]*)(?!\S)""")
_MARKUP = re.compile(r"[\\`*~<\[\]]|&(?=#|\w+;)|(?<![^\W_])_|_(?![^\W_])")


def prose(text: str) -> str:
    """A message on one line, keeping its inline code. It must not open a line of its own."""
    parts = _CODE.split(" ".join(visible(text).split()))
    pieces = [_WORD.sub(_inert, part) if index % 3 == 0 else code(part) for index, part in enumerate(parts)]
    joined = ""
    for piece in (piece for index, piece in enumerate(pieces) if index % 3 != 1):
        # Two code spans that touch would be read as one.
        joined += " " * (joined.endswith("`") and piece.startswith("`")) + piece
    return joined


def code(text: str) -> str:
    flat = " ".join(visible(text).split()) or " "
    ticks = "`" * (_longest_run_of_ticks(flat) + 1)
    return f"{ticks} {flat} {ticks}" if "`" in flat else f"`{flat}`"


def cell(markdown: str) -> str:
    """Markdown from `prose` or `code`, made fit for a table."""
    return markdown.replace("\\|", "\\ |").replace("|", "\\|")


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Its cells are Markdown from `prose` or `code`."""
    lines = (columns, ["---"] * len(columns), *rows)
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in lines)


def fenced(text: str, indent: str = "") -> str:
    fence = "`" * max(3, _longest_run_of_ticks(text) + 1)
    return "\n".join(indent + line for line in (f"{fence}text", *visible(text).split("\n"), fence))


def _inert(word: re.Match[str]) -> str:
    if _LIVE_WORD.search(word[0]):
        return word[1] + code(word[2]) + word[3]
    return _MARKUP.sub(r"\\\g<0>", word[0])


def _longest_run_of_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
