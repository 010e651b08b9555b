"""Patterns over tokens. docs/reading.md gives the notation."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from operator import attrgetter, contains
from typing import NamedTuple

from ctxaudit.base.memo import lazy
from ctxaudit.prose.lexicons import entries, word_class
from ctxaudit.prose.tokens import Token

_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, 8), "**": (0, 40)}
_STEP = re.compile(r"(?:(\w+):(?=.))?(!?)(.+?)(\?|\*{0,2})")
_WRITTEN = re.compile(r"(?:`[^`]*`|\S)+")
_TAGS = attrgetter("tags")


class _Step(NamedTuple):
    """One element of a pattern."""

    tags: frozenset[str]
    phrases: Mapping[str, list[Sequence[str]]]
    """Choices of several words, by their first."""
    shape: re.Pattern[str] | None
    is_negated: bool
    least: int
    most: int
    name: str
    need: frozenset[str]
    """A text has one of these if the step can be taken in it. Empty if the step needs no particular word."""

    def ends(self, tokens: Sequence[Token], at: int) -> Sequence[int]:
        """Where one occurrence that starts here can end, the furthest first."""
        token = tokens[at]
        fits = not self.tags.isdisjoint(token.tags) or bool(self.shape and self.shape.fullmatch(token.text))
        if self.phrases.keys().isdisjoint(token.tags):
            return (at + 1,) if fits != self.is_negated else ()
        ends = [
            at + len(phrase)
            for first in token.tags
            for phrase in self.phrases.get(first, ())
            if len(phrase) <= len(tokens) - at
            and all(map(contains, map(_TAGS, tokens[at : at + len(phrase)]), phrase))
        ] + [at + 1] * fits
        return (() if ends else (at + 1,)) if self.is_negated else sorted(ends, reverse=True)


class _Sequence:
    """Steps that follow each other."""

    def __init__(self, text: str, notation: Notation) -> None:
        written = _WRITTEN.findall(text) if "`" in text else text.split()
        self.opens, self.closes = written[0] == "^", written[-1] == "$"
        self.steps = [notation.step(each) for each in written[self.opens : len(written) - self.closes]]

    @lazy
    def _first(self) -> frozenset[str]:
        """A match starts with one of these. Empty if it may start with anything."""
        first: frozenset[str] = frozenset()
        for step in takewhile(lambda step: not step.is_negated and not step.shape, self.steps):
            first = first.union(step.tags, step.phrases)
            if step.least:
                return first
        return frozenset()

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        done, first = 0, self._first
        for start, token in enumerate(tokens[:1] if self.opens else tokens):
            if start >= done and not (first and first.isdisjoint(token.tags)):
                named: dict[str, range] = {}
                if (end := self._end(tokens, start, 0, 0, named)) is not None:
                    yield start, (done := end), named

    def _end(
        self, tokens: Sequence[Token], at: int, index: int, count: int, named: dict[str, range]
    ) -> int | None:
        """Where the match ends, if the step at `index` has been taken `count` times on reaching `at`."""
        if index == len(self.steps):
            return None if self.closes and at < len(tokens) else at
        step = self.steps[index]
        is_lazy = step.is_negated and step.most > 1 and index + 1 < len(self.steps)
        if is_lazy and (end := self._end(tokens, at, index + 1, 0, named)) is not None:
            return end
        following = (index + 1, 0) if count + 1 == step.most else (index, count + 1)
        for after in step.ends(tokens, at) if at < len(tokens) else ():
            if (end := self._end(tokens, after, *following, named)) is not None:
                if step.name:
                    named[step.name] = range(at, named[step.name].stop if step.name in named else after)
                return end
        return None if step.least or is_lazy else self._end(tokens, at, index + 1, 0, named)


class Notation:
    """Reads the steps of one file's patterns, each only once."""

    def __init__(self, classes: Mapping[str, str]) -> None:
        self._classes = classes
        self.step = cache(self._step)
        self._choices = cache(self._read_choices)

    def _step(self, text: str) -> _Step:
        parts = _STEP.fullmatch(text.replace("...", "_*"))
        assert parts
        name, negated, body, repeat = parts.groups("")
        shape = re.compile(body[1:-1]) if len(body) > 2 and body[0] == body[-1] == "/" else None
        tags, phrases = self._choices(() if shape or body == "_" else tuple(body.split("|")))
        least, most = _REPEATS[repeat]
        is_negated = bool(negated) or body == "_"
        need = (
            tags.union(max(each, key=_rarity) for each in phrases)
            if least and not is_negated
            else frozenset()
        )
        by_first: dict[str, list[Sequence[str]]] = {}
        for phrase in phrases:
            by_first.setdefault(phrase[0], []).append(phrase)
        return _Step(tags, by_first, shape, is_negated, least, most, name, need)

    def _read_choices(
        self, choices: tuple[str, ...] | frozenset[str]
    ) -> tuple[frozenset[str], list[Sequence[str]]]:
        """Those of one word, and those of several."""
        tags: set[str] = set()
        phrases: list[Sequence[str]] = []
        for choice in choices:
            if choice.isalpha() or choice[0] == "`":
                tags.add(choice)
            elif choice.startswith(("@", "=@")):
                exact, _, name = choice.partition("@")
                words, longer = self._choices(
                    entries(self._classes[name]) if name in self._classes else word_class(name)
                )
                tags.update([exact + word for word in words] if exact else words)
                phrases += [[exact + first, *rest] for first, *rest in longer] if exact else longer
            elif len(parts := choice.replace("-", " ").split()) > 1:
                phrases.append(parts)
            else:
                tags.add(choice)
        return frozenset(tags), phrases


def _rarity(word: str) -> int:
    return 0 if word in word_class("common") else len(word)


class Pattern:
    """Sequences joined by ` & `, which may come in any order."""

    def __init__(self, text: str, notation: Notation) -> None:
        self.parts = [_Sequence(part, notation) for part in text.split(" & ")]
        self.needs = [step.need for part in self.parts for step in part.steps if step.need]
        """A text that it matches has a tag from each of these."""

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        for start, end, named in self.parts[0].find(tokens):
            for part in self.parts[1:]:
                if (other := next(part.find(tokens), None)) is None:
                    return
                start, end, named = min(start, other[0]), max(end, other[1]), named | other[2]
            yield start, end, named

    @property
    def vocabulary(self) -> frozenset[str]:
        """Every word that it names."""
        steps = [step for part in self.parts for step in part.steps]
        phrases = (phrase for step in steps for listed in step.phrases.values() for phrase in listed)
        return frozenset().union(*(step.tags for step in steps), *phrases)
