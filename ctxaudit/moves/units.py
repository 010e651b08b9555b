"""Which blocks make sense only together, so that what stays of a section is no fragment."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.structure import announces, block_lines, elements, holders
from ctxaudit.prose.cross_references import leans_back, points_ahead


class Units:
    """The ties among one section's own blocks."""

    def __init__(self, document: Document, section: Section) -> None:
        self._document = document
        self.holders = {
            block: holder
            for block, holder in holders(section).items()
            if block.parent or block.kind == "code" or self._introduces(holder)
        }
        """Each block's parent item, table header or lead-in."""
        self.held: dict[Block, list[Block]] = {}
        for block, holder in self.holders.items():
            self.held.setdefault(holder, []).append(block)
        siblings: dict[Block | None, list[Block]] = {}
        for block in section.blocks:
            siblings.setdefault(block.parent, []).append(block)
        pairs = [pair for blocks in siblings.values() for pair in pairwise(blocks)]
        self._before = {later: earlier for earlier, later in pairs}
        self._after = dict(pairs)
        self._elements = list(elements(section.blocks))

    def whole(self, block: Block) -> list[Block]:
        """The block with what it announces or holds, and with what goes on to qualify it."""
        found = [block]
        for each in found:
            if each.kind != "paragraph" or self._introduces(each):
                found += [held for held in self.held.get(each, ()) if held not in found]
            if (follower := self.qualifier(each)) and follower not in found:
                found.append(follower)
        return found

    def steps(self, block: Block) -> list[Block]:
        """The numbered list that the block belongs to, or else the block alone."""
        found = [block]
        for neighbours in (self._before, self._after) if block.ordered else ():
            step = block
            while (beside := neighbours.get(step)) and (beside.ordered or beside.kind == "code"):
                found.append(step := beside)
        return found

    def qualifier(self, block: Block) -> Block | None:
        """The next block, if it is such as "The only exception is URLs"."""
        follower = self._after.get(block)
        return follower if follower and leans_back(self._document, follower) else None

    def with_context(self, blocks: Iterable[Block]) -> set[Block]:
        """With all that they stand under, and all that they refer back to."""
        found, pending = set[Block](), list(blocks)
        while pending:
            if (block := pending.pop()) not in found:
                found.add(block)
                pending += self._context(block)
        return found

    def _context(self, block: Block) -> Iterator[Block]:
        if holder := self.holders.get(block):
            yield holder
        for element in self._elements:
            if element.opening.line <= block.line <= element.closing.line:
                yield from (element.opening, element.closing)
        if (earlier := self._before.get(block)) and self.qualifier(earlier):
            # A paragraph speaks of the whole list or table above it.
            while block.kind == "paragraph" and earlier.kind == "item" and earlier in self._before:
                yield from self.whole(earlier)
                earlier = self._before[earlier]
            yield from self.whole(earlier)

    def _introduces(self, block: Block) -> bool:
        return announces(block) or points_ahead(self._document, block)


@fact
def units_of(document: Document, section: Section) -> Units:
    return Units(document, section)


def lines_of(blocks: Iterable[Block]) -> set[int]:
    return {line for block in blocks for line in block_lines(block)}


def passage_around(document: Document, code: Block, line: int) -> Sequence[int]:
    """Of a long code block: its fences, one whole command, and the comment above that."""
    first = last = line
    while first > code.line + 1 and document.lines[first - 2].lstrip().startswith(("#", "cd ", "export ")):
        first -= 1
    while last < code.end_line - 1 and document.lines[last - 1].endswith("\\"):
        last += 1
    return [*range(first, last + 1), *([code.line, code.end_line] if code.fenced else [])]
