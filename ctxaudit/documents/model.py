"""The parts of a Markdown document. Lines count from 1, and ranges include both ends."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents.front_matter import FrontMatter, split_front_matter
from ctxaudit.documents.tokens import estimate

if TYPE_CHECKING:
    from ctxaudit.documents.markdown import Outline
    from ctxaudit.documents.unclosed import Unclosed

MAX_LINE_LENGTH = 50_000
_MOST_MENDED = 3
BlockKind = Literal["heading", "paragraph", "item", "row", "code", "html"]


class Span(NamedTuple):
    """Inline code. `start` and `end` locate it, backticks included, in its block's text."""

    text: str
    line: int
    start: int
    end: int


class Link(NamedTuple):
    """A link or an image. `start` and `end` locate its label in its block's text."""

    target: str
    label: str
    line: int
    start: int
    end: int


@dataclass(slots=True, eq=False)
class Block:
    """One run of text. An item is a list item's first paragraph; the rest of the item has it as `parent`."""

    kind: BlockKind
    line: int
    end_line: int
    section: Section = field(repr=False)
    text: str = ""
    """No markup but single backticks around inline code. Line breaks stay. Cells are joined by " | "."""
    parent: Block | None = field(default=None, repr=False)
    """The list item that holds this block, or a table row's header."""
    spans: tuple[Span, ...] = ()
    links: tuple[Link, ...] = ()
    cells: tuple[str, ...] = ()
    bold: str = ""
    """The bold text that opens the block, if any."""
    language: str = ""
    fenced: bool = False
    ordered: bool = False
    task: bool = False
    """Whether the item has a check box."""
    quoted: bool = False

    def line_at(self, offset: int) -> int:
        """The line of a position in `text`."""
        return min(self.line + self.fenced + self.text.count("\n", 0, offset), self.end_line)

    def numbered_lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n"), self.line + self.fenced)


@dataclass(slots=True, eq=False)
class Section:
    """A heading and what follows it. Text before the first heading is a section of level 0 with no title."""

    title: str
    level: int
    line: int
    parent: Section | None = field(default=None, repr=False)
    heading: Block | None = field(default=None, repr=False)
    end_line: int = 0
    """The last line that is not blank, subsections included."""
    own_end_line: int = 0
    """The same, without subsections."""
    blocks: list[Block] = field(default_factory=list, repr=False)
    """Neither the heading nor subsections' blocks."""
    children: list[Section] = field(default_factory=list, repr=False)

    def lineage(self) -> list[Section]:
        """This section, then each one that holds it."""
        return [self, *self.parent.lineage()] if self.parent else [self]

    def walk(self) -> Iterator[Section]:
        yield self
        for child in self.children:
            yield from child.walk()


class Document:
    """Markdown is parsed on first use, so a caller that needs only front matter or lines pays for no more."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self.front_matter: FrontMatter | None
        self.front_matter, self._body_start = split_front_matter(text)
        self.body_line = self.front_matter.end_line + 1 if self.front_matter else 1

    @property
    def body(self) -> str:
        """Cut anew each time, since to keep it would hold every skill twice."""
        return self.text[self._body_start :]

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n")

    @cached_property
    def _parsed(self) -> tuple[list[Outline], list[Unclosed]]:
        """The text as written, then once more for each open fence or comment that had to be closed."""
        from ctxaudit.documents.markdown import outline
        from ctxaudit.documents.unclosed import first_unclosed

        lines, outlines, unclosed = list(self.lines), [], list["Unclosed"]()
        for number in self.overlong_lines:
            lines[number - 1] = ""
        while True:
            outlines.append(outline("\n".join(lines[self.body_line - 1 :]) + "\n", self.body_line))
            if len(unclosed) == _MOST_MENDED or not (found := first_unclosed(outlines[-1].blocks, lines)):
                return outlines, unclosed
            unclosed.append(found)
            lines[found.meant_end - 1] = found.closing

    @property
    def unclosed(self) -> list[Unclosed]:
        """Fences and comments left open. `blocks` are as if each were closed where it was meant to be."""
        return self._parsed[1]

    @property
    def blocks_as_written(self) -> list[Block]:
        """What an agent's own parser sees, in which an open fence swallows the rest."""
        return self._parsed[0][0].blocks

    @cached_property
    def overlong_lines(self) -> list[int]:
        """These are left out of `blocks`, and reported as unread."""
        lines = self.lines if len(self.text) > MAX_LINE_LENGTH else ()
        return [number for number, line in enumerate(lines, 1) if len(line) > MAX_LINE_LENGTH]

    @property
    def blocks(self) -> list[Block]:
        """In reading order, headings included."""
        return self._parsed[0][-1].blocks

    @property
    def sections(self) -> list[Section]:
        """In reading order, at every level."""
        return self._parsed[0][-1].sections

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def line_at(self, offset: int) -> int:
        """The line of a position in `text`."""
        return bisect_right(self._line_starts, offset)

    def source(self, line: int, end_line: int) -> str:
        return "\n".join(self.lines[line - 1 : end_line])

    @fact
    def tokens(self, line: int, end_line: int) -> int:
        return estimate(self.source(line, end_line) + "\n")
