"""Runs of sections that have one role throughout, as the checks report them."""

from collections.abc import Iterator, Mapping, Sequence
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
    """Whether the other sections under the same heading bear on the chance by `model`."""
    words_of_an_introduction: int = 0
    """What it takes where a heading has only a sentence or two under it."""


DIARY = Bar("diary", 22, {"diary": 0.4}, {"essential": 0.2}, 0.1)
OVERVIEW = Bar(
    "overview", 36, {"overview": 0.6}, {"diary": 0.2}, 0.3, heeds_chapters=True, words_of_an_introduction=40
)
SURE_OVERVIEW = OVERVIEW._replace(least={"glance": 0.55, "overview": 0.75}, heeds_chapters=False)
TASK = Bar(
    "task", 150, {"task-skim": 0.35, "task": 0.72}, {"diary": 0.4, "overview": 0.6, "essential": 0.2}, 0.3
)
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


def passages(roles: Roles, bar: Bar) -> Iterator[Passage]:
    """The largest that reach the bar, in reading order."""
    covered = 0
    for section in roles.features.document.sections:
        for passage in _candidates(roles, section):
            if (
                section.line > covered
                and _is_long_enough(roles, passage, bar)
                and _reaches(roles, passage, bar)
            ):
                covered = passage.end_line
                yield passage


def _candidates(roles: Roles, section: Section) -> Iterator[Passage]:
    """A title speaks for no section but its own."""
    whole = [list(section.walk())] if section.children and section.level > 1 else []
    for parts in (*whole, [section]):
        yield Passage(parts, sum(map(roles.features.own_words, parts)))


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
