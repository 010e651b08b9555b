"""From the Markdown parser's events to blocks and sections."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from typing import Any

import pyromark

from ctxaudit.documents.model import Block, BlockKind, Link, Section, Span

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_TASKLISTS
_LONGEST_BLOCK = 5000
"""A longer paragraph goes on in a new block at its next line, which keeps work on one block bounded."""
_TEXT_BLOCKS: dict[str, BlockKind] = {
    "Paragraph": "paragraph",
    "Heading": "heading",
    "CodeBlock": "code",
    "HtmlBlock": "html",
    "TableHead": "row",
    "TableRow": "row",
}
_INLINES, _CONTAINERS = ("Strong", "Link", "Image"), ("Item", "List", "BlockQuote")
_DUNDER_IN_A_PATH = re.compile(rb"(?<=/)__[a-z]+__|__[a-z]+__(?:/|\.[a-z])")
"""Markdown reads `__init__.py` as bold text. An agent sees the name."""
_STAR_IN_A_GLOB = re.compile(rb"(?<=[\w*][./_-])\*|\*(?=[._-]\w|/)")
"""It also reads two globs, as in "a.*, (*.b)", as the ends of an emphasis."""
_AFTER_LANGUAGE = re.compile(r" |\b[#:,{](?=\S)")
"""A fence may go on to name a file or options, as in `ts#index.ts` and `rust,ignore`."""
_Place = dict[str, int]
_Handler = Callable[[str, Any, _Place], None]


class Outline:
    """Built in one pass with no recursion, so that depth costs nothing special."""

    def __init__(self, source: bytes, first_line: int) -> None:
        self.blocks: list[Block] = []
        self.sections = [Section("", 0, first_line)]
        self._source = source
        self._lines = source.split(b"\n")
        # Padded, so that the number of starts up to an offset is its line.
        self._line_starts = [0] * first_line + [*accumulate(map((1).__add__, map(len, self._lines)))]
        self._line = partial(bisect_right, self._line_starts)
        self._first_line = first_line
        self._open: Block | None = None
        self._text = ""
        self._spans: list[Span] = []
        self._links: list[Link] = []
        self._cells: list[str] = []
        self._cell_start = 0
        self._inlines: list[tuple[int, str, int]] = []
        """Open bold runs and links: where each starts, a link's target, and its line."""
        self._last_offset = 0
        self._items: list[Block] = []
        self._ordered: list[bool] = []
        self._header: Block | None = None
        self._quote_depth = 0

    def read(self, events: Any) -> None:
        on_content: dict[str, Callable[[Any, _Place], None]] = {
            "Code": self._code,
            "Html": self._write,
            "InlineHtml": self._write,
            "TaskListMarker": self._mark_as_task,
        }
        on_edge: dict[str, dict[str, _Handler]] = {
            "Start": dict.fromkeys(_TEXT_BLOCKS, self._start_text_block)
            | dict.fromkeys(_INLINES, self._start_inline)
            | dict.fromkeys(_CONTAINERS, self._start_container)
            | {"TableCell": self._start_cell, "Emphasis": self._start_emphasis},
            "End": dict.fromkeys(_TEXT_BLOCKS, self._end_text_block)
            | dict.fromkeys(_INLINES, self._end_inline)
            | dict.fromkeys(_CONTAINERS, self._end_container)
            | {"TableCell": self._end_cell, "Emphasis": self._end_emphasis},
        }
        for event, place in events:
            if event.__class__ is str:
                self._break(event)
                continue
            (kind,) = event
            if kind == "Text":
                self._write(event[kind], place)
            elif handlers := on_edge.get(kind):
                tag, detail = event[kind], None
                if tag.__class__ is not str:
                    ((tag, detail),) = tag.items()
                if tag in handlers:
                    handlers[tag](tag, detail, place)
            else:
                on_content[kind](event[kind], place)
        self._close()
        self._finish_sections()
        del self._source, self._lines, self._line_starts, self._line

    def _begin(self, kind: BlockKind, offset: int) -> Block:
        if self._open:
            self._close()
        line, parent = self._line(offset), self._items[-1] if self._items else None
        block = self._open = Block(kind, line, line, self.sections[-1], "", parent)
        block.quoted = self._quote_depth > 0
        self._last_offset = offset
        return block

    def _write(self, text: str, place: _Place) -> None:
        if self._open is None:
            # Text that follows a nested list or a fence inside a tight list item.
            self._begin("paragraph", place["start"])
        # Held by a local alone, a string grows in place and is not copied.
        grown, self._text = self._text, ""
        grown += text
        self._text = grown
        self._last_offset = place["end"] - 1

    def _break(self, kind: str) -> None:
        if kind == "Rule" or len(self._text) > _LONGEST_BLOCK:
            self._close()
        else:
            self._text += "\n"

    def _code(self, text: str, place: _Place) -> None:
        self._write(f"`{text}`", place)
        end, line = len(self._text), self._line(place["start"])
        self._spans.append(Span(text, line, end - len(text) - 2, end))
        if place["end"] > self._line_starts[line]:
            # The parser joins a wrapped span into one line; later text keeps its own line number.
            self._text += "\n" * (self._line(place["end"] - 1) - line)

    def _mark_as_task(self, _is_ticked: Any, _place: _Place) -> None:
        self._items[-1].task = True

    def _start_container(self, tag: str, detail: Any, place: _Place) -> None:
        if tag == "Item":
            self._items.append(self._begin("item", place["start"]))
            self._items[-1].ordered = self._ordered[-1]
        elif tag == "List":
            self._ordered.append(detail is not None)
        else:
            self._quote_depth += 1

    def _end_container(self, tag: str, _detail: Any, _place: _Place) -> None:
        if tag == "Item":
            self._close()
            self._items.pop()
        elif tag == "List":
            self._ordered.pop()
        else:
            self._quote_depth -= 1

    def _start_text_block(self, tag: str, detail: Any, place: _Place) -> None:
        if tag == "Paragraph" and self._open and self._open.kind == "item" and not self._text:
            return
        block = self._begin(_TEXT_BLOCKS[tag], place["start"])
        if tag == "CodeBlock" and detail != "Indented":
            block.fenced = True
            block.language = _AFTER_LANGUAGE.split(detail["Fenced"])[0].lower()
        elif tag == "TableHead":
            self._header = block
        elif tag == "TableRow":
            block.parent = self._header

    def _end_text_block(self, tag: str, detail: Any, place: _Place) -> None:
        if block := self._open:
            self._last_offset = place["end"] - 1
            self._close()
            if tag == "Heading" and not self._items and not self._quote_depth:
                self._open_section(block, int(detail[1]))

    def _start_cell(self, _tag: str, _detail: Any, _place: _Place) -> None:
        self._text += " | " if self._cells else ""
        self._cell_start = len(self._text)

    def _end_cell(self, _tag: str, _detail: Any, _place: _Place) -> None:
        self._cells.append(self._text[self._cell_start :])

    def _start_inline(self, tag: str, detail: Any, place: _Place) -> None:
        self._write("", place)
        target, line = ("", 0) if tag == "Strong" else (detail["dest_url"], self._line(place["start"]))
        self._inlines.append((len(self._text), target, line))

    def _end_inline(self, tag: str, _detail: Any, place: _Place) -> None:
        start, target, line = self._inlines.pop()
        if tag != "Strong":
            self._links.append(Link(target, self._text[start:], line, start, len(self._text)))
        elif _DUNDER_IN_A_PATH.match(self._source, place["start"]):
            self._text = f"{self._text[:start]}__{self._text[start:]}__"
        elif start == 0 and self._open:
            self._open.bold = self._text

    def _start_emphasis(self, _tag: str, _detail: Any, place: _Place) -> None:
        if self._is_between_globs(place):
            self._write("*", {"start": place["start"], "end": place["start"] + 1})

    def _end_emphasis(self, _tag: str, _detail: Any, place: _Place) -> None:
        if self._is_between_globs(place):
            self._write("*", place)

    def _is_between_globs(self, place: _Place) -> bool:
        return all(_STAR_IN_A_GLOB.match(self._source, at) for at in (place["start"], place["end"] - 1))

    def _close(self) -> None:
        if (block := self._open) is None:
            return
        block.text, block.end_line = self._text.rstrip("\n"), self._line(self._last_offset)
        self._open, self._text = None, ""
        if self._spans or self._links or self._cells:
            block.spans, block.links, block.cells = tuple(self._spans), tuple(self._links), tuple(self._cells)
            self._spans, self._links, self._cells = [], [], []
        if self._inlines:
            self._inlines = [(0, target, line) for _, target, line in self._inlines]
        self.blocks.append(block)
        block.section.blocks.append(block)

    def _open_section(self, heading: Block, level: int) -> None:
        holder: Section | None = self.sections[-1]
        self.sections[-1].blocks.pop()
        while holder and not 0 < holder.level < level:
            holder = holder.parent
        section = heading.section = Section(
            " ".join(heading.text.split()), level, heading.line, holder, heading
        )
        if holder:
            holder.children.append(section)
        self.sections.append(section)

    def _finish_sections(self) -> None:
        end = self._first_line + len(self._lines) - 1
        for section in reversed(self.sections):
            while end > section.line and not self._lines[end - self._first_line].strip():
                end -= 1
            section.own_end_line = end
            section.end_line = section.children[-1].end_line if section.children else end
            end = section.line - 1
        if not self.sections[0].blocks:
            del self.sections[0]


def outline(body: str, first_line: int) -> Outline:
    result = Outline(body.encode(), first_line)
    result.read(pyromark.events_with_range(body, options=_OPTIONS, merge_text=True))
    return result
