"""The comments by which a file speaks to ctxaudit, and the lines that each one covers."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents.model import Block, Document

KEEP = "keep"
DIRECTIVES = ("ignore", "ignore-section", "ignore-file", KEEP)
_COMMENT = r"<!--\s{0,9}ctxaudit:\s{0,9}(\w+(?:-\w+)*)([^>]{0,500}?)-->"


class Directive(NamedTuple):
    line: int
    text: str
    name: str
    """As written, so it may be none of `DIRECTIVES`."""
    arguments: tuple[str, ...]
    first_line: int
    last_line: int


@fact
def directives(parsed: Document) -> Sequence[Directive]:
    """A comment shown in code is not one."""
    blocks = parsed.blocks if "ctxaudit:" in parsed.text else ()
    return [found for block in blocks if block.kind != "code" for found in _in_block(parsed, block)]


def _in_block(parsed: Document, block: Block) -> Iterator[Directive]:
    for comment in re.finditer(_COMMENT, block.text):
        if not any(span.start < comment.start() < span.end for span in block.spans):
            arguments = tuple(comment[2].partition(" -- ")[0].replace(",", " ").split())
            reach = _reach(parsed, block, comment[1])
            yield Directive(block.line_at(comment.start()), comment[0], comment[1], arguments, *reach)


def _reach(parsed: Document, block: Block, name: str) -> tuple[int, int]:
    if name == "ignore-file":
        return 1, len(parsed.lines)
    # A comment that stands alone speaks of what follows it.
    after = bisect_right(parsed.blocks, block.line, key=lambda other: other.line)
    following = parsed.blocks[after] if block.kind == "html" and after < len(parsed.blocks) else block
    if name == "ignore":
        return block.line, following.end_line
    opens_own_section = block.section.blocks[:1] == [block] and following.line > block.end_line + 1
    section = block.section if opens_own_section and block.section.heading else following.section
    return section.line, section.end_line
