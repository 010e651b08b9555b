"""Files in the making, as lines that know where they came from."""

import re
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.moves.selection import is_opening
from ctxaudit.moves.units import lines_of
from ctxaudit.prose.limits import limits_in
from ctxaudit.repo import Repo
from ctxaudit.repo.view import line_end

_DEEPEST = 6


class Line(NamedTuple):
    text: str = ""
    source: Document | None = None
    """None for a line that pruning writes."""
    number: int = 0


@dataclass
class Page:
    path: str
    lines: list[Line]
    like: str
    """The saved file whose line ends it has: itself, unless it is new."""

    @property
    def text(self) -> str:
        return "".join(f"{line.text}\n" for line in self.lines)

    def add(self, lines: Sequence[Line]) -> None:
        """At the end, after a blank line."""
        if lines:
            self.lines += [*[Line()] * bool(self.lines and self.lines[-1].text.strip()), *lines]

    def content(self, repo: Repo) -> bytes:
        """Each line that was there keeps its own line end, and the file its byte order mark."""
        saved = repo.read_bytes(self.like)
        ends = [line[len(line.rstrip(b"\r\n")) :] for line in saved.splitlines(keepends=True)]
        usual = line_end(saved)
        written = [BOM_UTF8 * (self.like == self.path and saved.startswith(BOM_UTF8))]
        for place, line in enumerate(self.lines, 1):
            is_own = line.source and line.source.path == self.path and line.number <= len(ends)
            end = ends[line.number - 1] if is_own else usual
            written += [line.text.encode("utf-8", "replace"), end or usual * (place < len(self.lines))]
        return b"".join(written)


def without(document: Document, removed: Collection[int]) -> list[Line]:
    """The document's other lines, with no blank line or rule left doubled or hanging."""
    gone = set(removed) - _separators(document)
    gone |= set(_spare_separators(document, gone))
    return [Line(text, document, n) for n, text in enumerate(document.lines, 1) if n not in gone]


def excerpt(document: Document, wanted: Collection[int], level: int) -> list[Line]:
    """The lines under the headings that limit them. The highest comes to be at `level`."""
    headings = {
        section.heading: section
        for block in document.blocks
        if block.line in wanted
        for section in block.section.lineage()
        if section.heading and (section.line in wanted or gives_scope(document, section))
    }
    lines = {*wanted, *lines_of(headings)}
    kept = without(document, set(range(document.body_line, len(document.lines) + 1)) - lines)
    levels = {
        heading: level + sum(it.heading in headings for it in section.lineage()[1:])
        for heading, section in headings.items()
    }
    return _trimmed(list(_at_levels(document, kept[document.body_line - 1 :], levels)))


def gives_scope(document: Document, section: Section) -> bool:
    """Neither the file's title, nor a heading as general as "Common tasks"."""
    return not is_opening(document, section) and bool(limits_in(section.title))


def _at_levels(document: Document, lines: Iterable[Line], levels: dict[Block, int]) -> Iterator[Line]:
    by_line = {line: heading for heading in levels for line in range(heading.line, heading.end_line + 1)}
    for line in lines:
        if not (heading := by_line.get(line.number)):
            yield line
        elif line.number == heading.line:
            # An underlined heading may run over several lines.
            written = document.source(heading.line, max(heading.line, heading.end_line - 1))
            title = re.sub(r"^ {0,3}#+[ \t]*", "", written).replace("\n", " ")
            yield line._replace(text=f"{'#' * min(levels[heading], _DEEPEST)} {title}")


def _trimmed(lines: list[Line]) -> list[Line]:
    places = [at for at, it in enumerate(lines) if it.source and it.number not in _separators(it.source)]
    return lines[places[0] : places[-1] + 1] if places else []


@fact
def _separators(document: Document) -> frozenset[int]:
    """Blank lines and rules between blocks."""
    lines = enumerate(document.lines[document.body_line - 1 :], document.body_line)
    return frozenset(n for n, text in lines if not text.strip(" \t-*_")) - lines_of(document.blocks)


def _spare_separators(document: Document, removed: set[int]) -> Iterator[int]:
    end = len(document.lines) + 1
    gap: list[int] = []
    for line in range(document.body_line, end + 1):
        if line in removed or line in _separators(document):
            gap.append(line)
            continue
        if not removed.isdisjoint(gap):
            is_inside = gap[0] > 1 and line < end
            yield from set(gap).difference(_best_separator(document, gap, removed) if is_inside else ())
        gap = []


def _best_separator(document: Document, gap: Sequence[int], removed: set[int]) -> Sequence[int]:
    """One run of the lines between the removed ones: what led up to the next text, if that is usable."""
    runs: list[list[int]] = [[]]
    for line in gap:
        if line in removed:
            runs.append([])
        else:
            runs[-1].append(line)
    before, after = document.lines[gap[0] - 2].lstrip()[:1], document.lines[gap[-1]].lstrip()[:1]
    if not runs[-1] and before == after and after in "-*|":
        return ()
    # A rule that came to stand right under text would make that text a heading.
    usable = [runs[0], *(run for run in runs[1:] if run and not document.lines[run[0] - 1].strip())]
    return usable[-1] if usable[-1] is runs[-1] else min(filter(None, usable), key=len, default=[])
