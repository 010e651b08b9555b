"""Patterns over tokens. docs/reading.md gives the notation."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile
from operator import attrgetter, contains

from ctxaudit.base.memo import lazy
from ctxaudit.prose.lexicons import entries, word_class
from ctxaudit.prose.tokens import TAGS_OF, Token

_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, 8), "**": (0, 40)}
_STEP = re.compile(r"(?:(\w+):(?=.))?(!?)(.+?)(\?|\*{0,2})")
_WRITTEN = re.compile(r"(?:`[^`]*`|\S)+")


class _Step:
    """One element of a pattern."""

    def __init__(self, text: str, notation: Notation) -> None:
        self.name, negated, body, repeat = _parts_of(text)
        self.shape = re.compile(body[1:-1]) if _is_a_shape(body) else None
        self.tags, phrases = notation.choices("" if self.shape or body == "_" else body)
        self.least, self.most = _REPEATS[repeat]
        self.is_negated = bool(negated) or body == "_"
        self.phrases: dict[str, list[Sequence[str]]] = {}
        """Choices of several words, by their first."""
        for phrase in phrases:
            self.phrases.setdefault(phrase[0], []).append(phrase)
        self.first = self.tags.union(self.phrases) if phrases else self.tags
        """What it can start with, unless it is negated or a shape."""
        self.is_worded = not self.is_negated and not self.shape

    def ends(self, tokens: Sequence[Token], at: int) -> Sequence[int]:
        """Where one occurrence that starts here can end, the furthest first."""
        token = tokens[at]
        fits = not self.tags.isdisjoint(token.tags) or bool(self.shape and self.shape.fullmatch(token.text))
        if not self.phrases or self.phrases.keys().isdisjoint(token.tags):
            return (at + 1,) if fits != self.is_negated else ()
        ends = [
            at + len(phrase)
            for first in token.tags
            for phrase in self.phrases.get(first, ())
            if len(phrase) <= len(tokens) - at
            and all(map(contains, map(TAGS_OF, tokens[at : at + len(phrase)]), phrase))
        ] + [at + 1] * fits
        return (() if ends else (at + 1,)) if self.is_negated else sorted(ends, reverse=True)


class _Sequence:
    """Steps that follow each other."""

    def __init__(self, text: str, notation: Notation) -> None:
        written = _WRITTEN.findall(text) if "`" in text else text.split()
        self.opens, self.closes = written[0] == "^", written[-1] == "$"
        self.written = written[self.opens : len(written) - self.closes]
        self._notation = notation

    @lazy
    def steps(self) -> Sequence[_Step]:
        """Most patterns are never tried, so they are not read until then."""
        return [*map(self._notation.step, self.written)]

    @lazy
    def first(self) -> frozenset[str]:
        """A match starts with one of these. Empty if it may start with anything."""
        for at, step in enumerate(takewhile(attrgetter("is_worded"), self.steps)):
            if step.least:
                return step.first.union(*(each.first for each in self.steps[:at])) if at else step.first
        return frozenset()

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        done, first = 0, self.first
        for start, token in enumerate(tokens[:1] if self.opens else tokens):
            if not (first and first.isdisjoint(token.tags)) and start >= done:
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
        if at == len(tokens) or (step.is_worded and step.first.isdisjoint(tokens[at].tags)):
            return None if step.least else self._end(tokens, at, index + 1, 0, named)
        is_lazy = step.is_negated and step.most > 1 and index + 1 < len(self.steps)
        if is_lazy and (end := self._end(tokens, at, index + 1, 0, named)) is not None:
            return end
        following = (index + 1, 0) if count + 1 == step.most else (index, count + 1)
        for after in step.ends(tokens, at):
            if (end := self._end(tokens, after, *following, named)) is not None:
                if step.name:
                    named[step.name] = range(at, named[step.name].stop if step.name in named else after)
                return end
        return None if step.least or is_lazy else self._end(tokens, at, index + 1, 0, named)


class Notation:
    """Reads the steps of one file's patterns, each only once."""

    def __init__(self, classes: Mapping[str, str]) -> None:
        self.step = cache(lambda text: _Step(text, self))
        self.needs = cache(self._needs)
        self.choices = cache(self._choices)
        self._classes = classes

    def _choices(self, body: str) -> tuple[frozenset[str], list[Sequence[str]]]:
        name = body.removeprefix("@")
        if name == body or "|" in body:
            return self._read_choices(body.split("|") if body else ())
        return self._read_choices(entries(self._classes[name]) if name in self._classes else word_class(name))

    def _needs(self, text: str) -> Sequence[frozenset[str]]:
        """A text in which this step can be taken has a tag from each of these."""
        _, negated, body, repeat = _parts_of(text)
        if negated or repeat or body == "_" or _is_a_shape(body):
            return ()
        words, phrases = self.choices(body)
        # Each phrase is stood for by its rarest word, and then by its next rarest.
        ranked = [sorted(phrase, key=_rarity, reverse=True) for phrase in phrases]
        return [words.union([each[rank] for each in ranked]) for rank in (0, 1)] if phrases else [words]

    def _read_choices(self, choices: Iterable[str]) -> tuple[frozenset[str], list[Sequence[str]]]:
        """Those of one word, and those of several."""
        tags: set[str] = set()
        phrases: list[Sequence[str]] = []
        for choice in choices:
            if choice.isalpha() or choice[0] == "`":
                tags.add(choice)
            elif choice.startswith(("@", "=@")):
                exact, _, name = choice.partition("@")
                words, longer = self.choices(f"@{name}")
                tags.update([exact + word for word in words] if exact else words)
                phrases += [[exact + first, *rest] for first, *rest in longer] if exact else longer
            elif len(parts := choice.replace("-", " ").split()) > 1:
                phrases.append(parts)
            else:
                tags.add(choice)
        return frozenset(tags), phrases


def _parts_of(step: str) -> Sequence[str]:
    """Its name, its `!`, its choices, and how often it repeats."""
    parts = _STEP.fullmatch(step.replace("...", "_*"))
    assert parts
    return parts.groups("")


def _is_a_shape(body: str) -> bool:
    return len(body) > 2 and body[0] == body[-1] == "/"


@cache
def _rarity(word: str) -> int:
    return 0 if word in word_class("common") else len(word)


class Pattern:
    """Sequences joined by ` & `, which may come in any order."""

    def __init__(self, text: str, notation: Notation) -> None:
        self.parts = [_Sequence(part, notation) for part in text.split(" & ")]
        self.needs = [need for part in self.parts for step in part.written for need in notation.needs(step)]
        """A text that it matches has a tag from each of these."""

    @lazy
    def opening(self) -> frozenset[str]:
        """The first token of a text that it matches has one of these. Empty if it may be any."""
        return self.parts[0].first if self.parts[0].opens else frozenset()

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        return self._with_other_parts(tokens) if len(self.parts) > 1 else self.parts[0].find(tokens)

    def _with_other_parts(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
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
