"""How blocks hang together: which stands under which, and which lines go when one does."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from ctxaudit.documents.model import Block, Section
from ctxaudit.findings import LineRange

_LABEL_WORDS = 6
COLONS = (":", "：")
_TAG = r"(?s)<(/?)([A-Za-z][\w-]*)([^<>]*)(?<!/)>(?:\s*<summary>(.{0,200}?)</summary>)?"


class Element(NamedTuple):
    """A pair of tags with Markdown between them, as in `<details>` or `<important if="...">`."""

    opening: Block
    closing: Block
    name: str
    label: str
    """Its attributes, and any summary."""


def holders(section: Section) -> dict[Block, Block]:
    """Each block's parent item, table header or the paragraph that leads into it, where it has one."""
    found = {}
    lead_in = None
    for previous, block in pairwise(section.blocks):
        if previous.kind == "paragraph" and previous.parent is None:
            lead_in = None if previous.text.startswith("@") else previous
        is_announced = block.kind in ("item", "row", "code") or (
            previous is lead_in and previous.text.endswith(COLONS) and not announces(block)
        )
        if holder := block.parent or (lead_in if is_announced else None):
            found[block] = holder
    return found


def elements(blocks: Iterable[Block]) -> Iterator[Element]:
    opened: dict[str, tuple[Block, str]] = {}
    for block in blocks:
        for closes, name, attributes, summary in re.findall(_TAG, block.text) if block.kind == "html" else ():
            if not closes:
                opened[name] = block, f"{attributes} {summary}".strip()
            elif name in opened:
                opening, label = opened.pop(name)
                if opening is not block:
                    yield Element(opening, block, name, label)


def announces(block: Block) -> bool:
    """Whether it ends in a colon, or is a label."""
    text = block.text
    is_short = len(text.split(maxsplit=_LABEL_WORDS)) <= _LABEL_WORDS
    return text.endswith(COLONS) or (is_short and not text.endswith((".", "。")))


def is_header(block: Block) -> bool:
    return block.kind == "row" and (block.parent is None or block.parent.kind != "row")


def block_lines(block: Block) -> range:
    """A table's header takes the line of dashes under it along."""
    return range(block.line, block.end_line + 1 + is_header(block))


def line_ranges(lines: Iterable[int]) -> tuple[LineRange, ...]:
    ranges: list[LineRange] = []
    for line in sorted(set(lines)):
        first = ranges.pop()[0] if ranges and ranges[-1][1] == line - 1 else line
        ranges.append((first, line))
    return tuple(ranges)
