"""Runs of sections that have one role throughout, as the checks report them."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from ctxaudit.documents import Block, Section
from ctxaudit.prose.reading import sentences_of
from ctxaudit.roles.assignment import Roles
from ctxaudit.roles.model import ModelName


class Bar(NamedTuple):
    """What a passage must reach. Its chances are the means of its sections', weighed by their words."""

    model: ModelName
    words: int
    least: Mapping[ModelName, float]
    """Asked in this order, so the cheapest comes first."""
    most: Mapping[ModelName, float]
    least_of_each: float
    """The chance by `model` that each of its longer sections must have."""
    heeds_chapters: bool = False
    """Whether the other sections under the same heading bear on the chance by `model`, and may join it."""
    words_of_an_introduction: int = 0
    """What it takes where a heading has only a sentence or two under it."""


DIARY = Bar("diary", 22, {"diary": 0.4}, {"essential": 0.2}, 0.1)
OVERVIEW = Bar(
    "overview", 36, {"overview": 0.6}, {"diary": 0.4}, 0.3, heeds_chapters=True, words_of_an_introduction=40
)
SURE_OVERVIEW = OVERVIEW._replace(least={"glance": 0.55, "overview": 0.72}, heeds_chapters=False)
TASK = Bar("task", 150, {"task": 0.75}, {"diary": 0.4, "overview": 0.6, "essential": 0.35}, 0.3)
_LEAD_IN_WORDS = 15
"""A section as short as this goes with those around it."""
_LONGEST_RUN, _SLACK_IN_A_RUN = 12, 0.1


class Passage(NamedTuple):
    sections: Sequence[Section]
    """A section with all of its subsections, with some of those beside it, or by itself."""
    words: int

    @property
    def title(self) -> str:
        return self.sections[0].title

    @property
    def name(self) -> str:
        """How a message opens."""
        first, last = self.sections[0], self.sections[-1]
        if last is not first and last.parent is first.parent:
            return f'The text under "{first.title}" to "{last.title}"'
        return f'"{first.title}"' if first.title else "The opening text"

    @property
    def line(self) -> int:
        return self.sections[0].line

    @property
    def end_line(self) -> int:
        return self.sections[-1].own_end_line

    @property
    def blocks(self) -> list[Block]:
        return [block for section in self.sections for block in section.blocks if block.kind != "html"]


def passages(roles: Roles, bar: Bar) -> Iterator[Passage]:
    """The largest that reach the bar, in reading order."""
    covered, sections = 0, roles.features.document.sections
    for at, section in enumerate(sections):
        for parts in _spans(roles, sections[at : at + _LONGEST_RUN], bar) if section.line > covered else ():
            passage = Passage(parts, sum(map(roles.features.own_words, parts)))
            if _is_long_enough(roles, passage, bar) and _reaches(roles, passage, bar):
                covered = passage.end_line
                yield passage
                break


def _spans(roles: Roles, ahead: Sequence[Section], bar: Bar) -> Iterator[Sequence[Section]]:
    """Those that open with the first section, longest first. A title speaks for no section but its own."""
    first = ahead[0]

    def joins(each: Section) -> bool:
        if each.parent is not first.parent or each.children or not roles.features.own_words(each):
            return False
        return roles.chance_in_its_chapter(each, bar.model) >= bar.least[bar.model] - _SLACK_IN_A_RUN

    if first.children and first.level > 1:
        yield list(first.walk())
    elif bar.heeds_chapters and first.parent and first.parent.level > 1:
        run = list(takewhile(joins, ahead))
        yield from [run] * (len(run) > 1)
    yield [first]


def _is_long_enough(roles: Roles, passage: Passage, bar: Bar) -> bool:
    if passage.words < bar.words or passage.words >= bar.words_of_an_introduction:
        return passage.words >= bar.words
    first, *others = passage.blocks
    return bool(others) or first.kind != "paragraph" or len(sentences_of(roles.features.document, first)) > 2


def _reaches(roles: Roles, passage: Passage, bar: Bar) -> bool:
    words = roles.features.own_words
    parts = list(filter(words, passage.sections))

    def chance(part: Section, model: ModelName) -> float:
        is_in_context = bar.heeds_chapters and model == bar.model
        return (roles.chance_in_its_chapter if is_in_context else roles.section_chance)(part, model)

    def mean(model: ModelName) -> float:
        return sum(words(part) * chance(part, model) for part in parts) / passage.words

    longer = (part for part in parts if words(part) >= _LEAD_IN_WORDS)
    return (
        all(mean(model) >= least for model, least in bar.least.items())
        and all(chance(part, bar.model) >= bar.least_of_each for part in longer)
        and all(mean(model) < most for model, most in bar.most.items())
    )
