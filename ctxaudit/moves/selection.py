"""What leaves one file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

from ctxaudit.agents.imports import Import
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.documents.links import definitions
from ctxaudit.documents.tokens import Family, estimate
from ctxaudit.moves.ownership import fixed_ranges
from ctxaudit.repo import Repo


@dataclass(frozen=True)
class Branch:
    """Sections that move as one: the first, and those beneath it that go along."""

    sections: Sequence[Section]
    lines: Sequence[int]
    tokens: int
    """Without the lines that also stay behind."""

    @property
    def top(self) -> Section:
        return self.sections[0]


@dataclass(frozen=True)
class Selection:
    file: ContextFile
    document: Document
    moved: frozenset[Section]
    """Each stands for its own text. Its subsections are listed too, if they go."""
    staying: frozenset[int]
    """The lines of those sections that must still load."""
    imports: tuple[Import, ...] = ()
    """For an imported file, the imports that become pointers. What must still load goes to the importer."""

    @cached_property
    def removed(self) -> frozenset[int]:
        lines = (line for section in self.moved for line in own_lines(self.document, section))
        return frozenset(lines) - self.staying

    def tokens_left(self, family: Family) -> int:
        lines = enumerate(self.document.lines, 1)
        kept = (text for n, text in lines if (n in self.staying if self.imports else n not in self.removed))
        return estimate("\n".join(kept), family)

    def tokens_saved(self, repo: Repo) -> int:
        return estimate(repo.text(self.file.path) or "") - self.tokens_left("claude")

    @cached_property
    def branches(self) -> Sequence[Branch]:
        found = []
        for top in self._tops([section for section in self.document.sections if not section.parent]):
            sections = [top] if is_opening(self.document, top) else list(self._going_with(top))
            lines = [line for section in sections for line in own_lines(self.document, section)]
            text = "".join(f"{self.document.lines[n - 1]}\n" for n in lines if n not in self.staying)
            found.append(Branch(sections, lines, estimate(text)))
        return found

    def _tops(self, sections: Sequence[Section]) -> Iterator[Section]:
        for section in sections:
            # A bare heading gives its name to a branch only if all beneath it goes.
            is_top = section in self.moved and (section.blocks or self.moved.issuperset(section.walk()))
            if is_top:
                yield section
            going = (
                set(self._going_with(section))
                if is_top and not is_opening(self.document, section)
                else {section}
            )
            rest = [part for part in section.walk() if part not in going and part.parent in going]
            yield from self._tops(rest)

    def _going_with(self, section: Section) -> Iterator[Section]:
        yield section
        for child in section.children:
            if child in self.moved:
                yield from self._going_with(child)


def is_opening(document: Document, section: Section) -> bool:
    """The text before any heading, or under the file's title."""
    headed = next((each for each in document.sections[:2] if each.level), None)
    return not section.level or (section is headed and section.level == 1)


def is_numbered(section: Section) -> bool:
    return any(word.rstrip(".:)").isdigit() for word in section.title.split()[:2])


def is_a_step(section: Section) -> bool:
    """A numbered subsection. Numbered main sections are only chapters."""
    return section.level > 2 and is_numbered(section)


def main_section(document: Document, section: Section) -> Section:
    """The widest that holds this one, short of the title and of any that spans most of the file.

    A step is never one.
    """
    above = section.lineage()[:0:-1]
    is_narrow = (2 * (it.end_line - it.line) < len(document.lines) for it in above)
    main = next((it for it in compress(above, is_narrow) if not is_opening(document, it)), section)
    return main.parent if is_a_step(main) and main.parent and main.parent.level > 1 else main


@fact
def own_lines(document: Document, section: Section) -> Sequence[int]:
    """Those that go when the section does. Link definitions serve the whole file."""
    fixed = [(first, last) for first, last in fixed_ranges(document) if last >= section.line]
    lines = range(section.line, section.own_end_line + 1)
    return [n for n in lines if n not in definitions(document) and not any(a <= n <= b for a, b in fixed)]
