"""Code fences and comments that were never closed, and so swallow the text after them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.documents.model import Block

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})[ \t]*(\S*)")
_HEADING = re.compile(r"#{2,6} \S")
_SHOWS_MARKDOWN = ("markdown", "md", "mdx", "mdc")


class Unclosed(NamedTuple):
    line: int
    end_line: int
    """The last line that it swallows."""
    closing: str
    meant_end: int
    """The blank line at which it was probably meant to close."""


def first_unclosed(blocks: Sequence[Block], lines: Sequence[str]) -> Unclosed | None:
    for block in blocks:
        if block.parent or block.quoted or not (block.fenced or block.kind == "html"):
            continue
        own = lines[block.line - 1 : block.end_line]
        closing = _missing_fence(block, own) if block.fenced else _missing_comment_end(block)
        # One that holds a single run of lines hides nothing but itself.
        blanks = [at for at, line in enumerate(own[:-1]) if not line.strip()] if closing else []
        if closing and blanks and any(map(str.strip, own[blanks[0] :])) and _lacks_one(closing, lines):
            before_a_heading = (at for at in blanks if _HEADING.match(own[at + 1]))
            return Unclosed(
                block.line, block.end_line, closing, block.line + next(before_a_heading, blanks[0])
            )
    return None


def _lacks_one(closing: str, lines: Sequence[str]) -> bool:
    """An even number of fences was nested, not left open, and a model reads that as it was meant."""
    return closing == "-->" or sum(line.lstrip().startswith(closing) for line in lines) % 2 == 1


def _missing_fence(block: Block, own: Sequence[str]) -> str | None:
    if not (opening := _FENCE.match(own[0])):
        return None
    fence = opening[1]
    if len(own) == 1 or not own[-1].strip().startswith(fence):
        return fence
    if block.language in _SHOWS_MARKDOWN or fence not in block.text:
        return None
    # It ends with a later block's closing fence, after swallowing a heading and that block's opening.
    inner = next((at for at, line in enumerate(own) if at and line.startswith(fence)), 0)
    swallowed = own[1:inner] if inner < len(own) - 1 else []
    return fence if any(map(_HEADING.match, swallowed)) else None


def _missing_comment_end(block: Block) -> str | None:
    return "-->" if block.text.lstrip().startswith("<!--") and "-->" not in block.text else None
