"""Runs of sections that have one role throughout, as the checks report them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Section
from ctxaudit.roles.assignment import Roles

PassageKind = Literal["diary", "overview", "task"]


class _Bar(NamedTuple):
    words: int
    chance: float
    """Its sections' mean, by their words."""
    chance_of_each: float
    most_need: float = 1
    """The share of its words that may be expected to be essential."""


BARS: dict[PassageKind, _Bar] = {
    "diary": _Bar(20, 0.45, 0.1),
    "overview": _Bar(35, 0.65, 0.3),
    "task": _Bar(150, 0.6, 0.15, 0.12),
}
_LEAD_IN_WORDS = 15
"""A section as short as this goes with those around it."""


class Passage(NamedTuple):
    sections: Sequence[Section]
    """A section with all of its subsections, or by itself."""
    words: int

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def line(self) -> int:
        return self.sections[0].line

    @property
    def end_line(self) -> int:
        return self.sections[-1].own_end_line

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks if block.kind != "html"]


@fact
def passages(roles: Roles, kind: PassageKind) -> Sequence[Passage]:
    """The largest that there are, in reading order."""
    found: list[Passage] = []
    for section in roles.features.document.sections:
        if not found or section.line > found[-1].end_line:
            found += next(
                ([each] for each in _candidates(roles, section) if _is_of_kind(roles, each, kind)), []
            )
    return found


def _candidates(roles: Roles, section: Section) -> Iterator[Passage]:
    """A title speaks for no section but its own."""
    for parts in (
        (list(section.walk()), [section]) if section.children and section.level > 1 else ([section],)
    ):
        yield Passage(parts, sum(map(roles.features.own_words, parts)))


def _is_of_kind(roles: Roles, passage: Passage, kind: PassageKind) -> bool:
    bar, words = BARS[kind], roles.features.own_words
    parts = list(filter(words, passage.sections))

    def mean(value: Callable[[Section], float]) -> float:
        return sum(words(part) * value(part) for part in parts) / passage.words

    return (
        passage.words >= bar.words
        and all(
            roles.section_chance(p, kind) >= bar.chance_of_each for p in parts if words(p) >= _LEAD_IN_WORDS
        )
        and mean(lambda part: roles.section_chance(part, kind)) >= bar.chance
        and mean(roles.section_need) <= bar.most_need
        and mean(_taken_before(roles, kind).__contains__) < 0.5
    )


@fact
def _taken_before(roles: Roles, kind: PassageKind) -> set[Section]:
    """A text is reported once, as the first kind that fits it."""
    earlier = takewhile(kind.__ne__, BARS)
    return {section for other in earlier for each in passages(roles, other) for section in each.sections}
