"""A document's prose as sentences, each with its mood and the lead-in that it inherits."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Link, Span
from ctxaudit.documents.structure import announces
from ctxaudit.prose.mood import Mood, mood_of

__all__ = ["Mood", "Sentence", "lead_in", "sentence_at", "sentences", "sentences_of"]

# Inline code is matched first so that the stops inside it are passed over.
# Each choice opens with a fixed character, which lets the search skip ahead to the next one.
_AFTER_A_STOP = r"(?<!e\.g.)(?<!i\.e.)(?<!\bvs.)(?<!\betc.)[)\"”]?\s+"
_BOUNDARY = re.compile(rf"`[^`]*`|\.{_AFTER_A_STOP}|!{_AFTER_A_STOP}|\?{_AFTER_A_STOP}|。\s*|！\s*|？\s*")


@dataclass(slots=True, eq=False)
class Sentence:
    text: str
    """On one line. Inline code keeps its backticks."""
    block: Block = field(repr=False)
    start: int
    """Where `text` starts in the block's text."""
    lead_in: str
    """The parent item, table header, introducing paragraph or heading that it stands under."""
    _mood: Mood | None = None

    @property
    def mood(self) -> Mood:
        if self._mood is None:
            self._mood = mood_of(self.text, self.lead_in if self.block.kind in ("item", "row") else "")
            if self.start and self._mood != "example":
                # Only an item's first sentence completes its lead-in. The rest give reasons or remedies.
                self._mood = mood_of(self.text, "")
        return self._mood

    @property
    def line(self) -> int:
        return self.block.line_at(self.start)

    @property
    def end_line(self) -> int:
        return self.block.line_at(self.start + len(self.text))

    @property
    def spans(self) -> list[Span]:
        return [span for span in self.block.spans if 0 <= span.start - self.start < len(self.text)]

    @property
    def links(self) -> list[Link]:
        return [link for link in self.block.links if 0 <= link.start - self.start < len(self.text)]


@fact
def sentences(document: Document) -> Sequence[Sentence]:
    """Those of paragraphs, list items and table rows, in reading order."""
    return [sentence for block in document.blocks for sentence in sentences_of(document, block)]


@fact
def sentences_of(document: Document, block: Block) -> Sequence[Sentence]:
    """One block's sentences. Cheaper than `sentences` for a caller that has already picked its blocks."""
    if block.kind not in ("paragraph", "item", "row"):
        return ()
    text = block.text.replace("\n", " ")
    above = lead_in(document, block)
    return [Sentence(text[start:end].rstrip(), block, start, above) for start, end in _split(text)]


def sentence_at(document: Document, block: Block, position: int) -> Sentence | None:
    """The one that holds a position in the block's text. None in a block that has no sentences."""
    found = sentences_of(document, block)
    return found[bisect_right(found, position, lo=1, key=lambda each: each.start) - 1] if found else None


def lead_in(document: Document, block: Block) -> str:
    """The text that a block stands under. A code block has one too."""
    above = block.parent or _introductions(document).get(block)
    return _on_one_line(document, above) if above else block.section.title


@fact
def _on_one_line(document: Document, block: Block) -> str:
    return " ".join(block.text.split())


@fact
def _introductions(document: Document) -> dict[Block, Block]:
    """For each list item, table header and code block, the paragraph that announces it."""
    found = {}
    for section in document.sections:
        introduction = None
        for block in section.blocks:
            if block.kind == "paragraph" and block.parent is None:
                introduction = block if announces(block) else None
            elif introduction and block.parent is None:
                found[block] = introduction
    return found


def _split(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for found in _BOUNDARY.finditer(text):
        if found[0][0] != "`":
            yield start, found.end()
            start = found.end()
    if text[start:].strip():
        yield start, len(text)
