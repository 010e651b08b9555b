"""Token patterns, and the files of rules that hold them. docs/reading.md gives the notation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import attrgetter, contains, or_
from typing import Any, NamedTuple

from ctxaudit.base.memo import lazy
from ctxaudit.prose.clauses import SplitClause
from ctxaudit.prose.lexicons import data_file, entries, word_class
from ctxaudit.prose.tokens import (
    CODE,
    NUMBER,
    PATH,
    Token,
    Tokenised,
    possible_tags,
    tags_of,
    tokenise,
    trace_of,
)

_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, 8), "**": (0, 40)}
_STEP = re.compile(r"(?:(\w+):(?=.))?(!?)(.+?)(\?|\*{0,2})")
_TAGS = attrgetter("tags")
Source = str | SplitClause | Sequence[Token]


class _Step(NamedTuple):
    """One element of a pattern."""

    tags: frozenset[str]
    phrases: Mapping[str, list[list[str]]]
    """Choices of several words, by their first."""
    shape: re.Pattern[str] | None
    is_negated: bool
    least: int
    most: int
    name: str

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

    def __init__(self, text: str, classes: Mapping[str, str]) -> None:
        written = re.findall(r"(?:`[^`]*`|\S)+", text)
        self.opens, self.closes = written[0] == "^", written[-1] == "$"
        self.steps = [_step(each, classes) for each in written[self.opens : len(written) - self.closes]]
        # A match starts with a token of its first needed step, or of a step before that.
        leading = self.steps[
            : next((at for at, step in enumerate(self.steps) if step.least), len(self.steps)) + 1
        ]
        is_known = leading[-1].least and not any(step.is_negated or step.shape for step in leading)
        self._openers = [each for step in leading for each in (step.tags, step.phrases)] if is_known else None

    @lazy
    def _first(self) -> frozenset[str]:
        return frozenset().union(*self._openers or ())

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


def _is_needed(step: _Step) -> bool:
    return step.least > 0 and not step.is_negated and not step.shape


def _step(text: str, classes: Mapping[str, str]) -> _Step:
    parts = _STEP.fullmatch(text.replace("...", "_*"))
    assert parts
    name, negated, body, repeat = parts.groups("")
    shape = re.compile(body[1:-1]) if len(body) > 2 and body[0] == body[-1] == "/" else None
    tags, phrases = _choices("" if shape or body == "_" else body, tuple(classes.items()))
    least, most = _REPEATS[repeat]
    return _Step(tags, phrases, shape, bool(negated) or body == "_", least, most, name)


@cache
def _choices(
    body: str, classes: tuple[tuple[str, str], ...]
) -> tuple[frozenset[str], dict[str, list[list[str]]]]:
    tags: set[str] = set()
    phrases: dict[str, list[list[str]]] = {}
    for choice in _expanded(body.split("|") if body else (), dict(classes)):
        words = [choice] if choice[0] == "`" else choice.replace("-", " ").split()
        if len(words) == 1:
            tags.add(choice)
        else:
            phrases.setdefault(words[0], []).append(words)
    return frozenset(tags), phrases


def _expanded(choices: Sequence[str], classes: Mapping[str, str]) -> Iterator[str]:
    for choice in choices:
        exact, is_class, name = choice.partition("@")
        if not is_class or exact not in ("", "="):
            yield choice
        else:
            members = entries(classes[name]) if name in classes else tuple(word_class(name))
            yield from (exact + member for member in _expanded(members, classes))


class Pattern:
    """Sequences joined by ` & `, which may come in any order."""

    def __init__(self, text: str, classes: Mapping[str, str]) -> None:
        self.parts = [_Sequence(part, classes) for part in text.split(" & ")]
        self.needs = [
            step.tags.union(max(phrase, key=_rarity) for listed in step.phrases.values() for phrase in listed)
            if step.phrases
            else step.tags
            for part in self.parts
            for step in part.steps
            if _is_needed(step)
        ]
        """A text that it matches has a tag from each of these."""

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        for start, end, named in self.parts[0].find(tokens):
            for part in self.parts[1:]:
                if (other := next(part.find(tokens), None)) is None:
                    return
                start, end, named = min(start, other[0]), max(end, other[1]), named | other[2]
            yield start, end, named


class PatternRule:
    def __init__(self, data: Mapping[str, Any], classes: Mapping[str, str]) -> None:
        self.name: str = data["name"]
        self.data = data
        """The whole row, with any keys of the caller's own."""
        self._classes = classes
        self.patterns = [Pattern(line, classes) for line in self.lines("match")]

    def lines(self, key: str) -> list[str]:
        return [line.strip() for line in self.data.get(key, "").splitlines() if line.strip()]

    @lazy
    def _exceptions(self) -> list[Pattern]:
        return [Pattern(line, self._classes) for line in self.lines("unless")]

    @lazy
    def vocabulary(self) -> frozenset[str]:
        """Every word that its patterns name."""
        steps = [step for pattern in self.patterns for part in pattern.parts for step in part.steps]
        phrases = (phrase for step in steps for listed in step.phrases.values() for phrase in listed)
        return frozenset().union(*(step.tags for step in steps), *phrases)

    def is_cancelled_in(self, tokens: Sequence[Token]) -> bool:
        tags = tags_of(tokens) if self._exceptions else frozenset()
        possible = (each for each in self._exceptions if not any(map(tags.isdisjoint, each.needs)))
        return any(any(each.find(tokens)) for each in possible)


@dataclass(slots=True)
class Match:
    rule: PatternRule
    tokens: Sequence[Token]
    """All that were searched. `start` and `end` count in these."""
    start: int
    end: int
    named: Mapping[str, range]

    @property
    def name(self) -> str:
        return self.rule.name

    def __getitem__(self, name: str) -> Sequence[Token]:
        """The tokens that a named step took."""
        return [self.tokens[at] for at in self.named.get(name, ())]


class Rules:
    """The rules of one file. A pattern is tried only on a text that has every word that it needs.

    Each set of words that some pattern needs is a bit, and a text's words add up to the needs that it meets.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.rules = [PatternRule(row, data.get("classes", {})) for row in data["rule"]]
        patterns = [(rule, pattern) for rule in self.rules for pattern in rule.patterns]
        needs = dict.fromkeys(need for _, pattern in patterns for need in pattern.needs)
        self._bits = bits = {need: 1 << number for number, need in enumerate(needs)}
        rarest = [
            bits.get(min(pattern.needs, key=_commonness, default=frozenset()), 0) for _, pattern in patterns
        ]
        rows = [(_all(map(bits.__getitem__, pattern.needs)), rule, pattern) for rule, pattern in patterns]
        self._rare = _all(rarest)
        self._shortlist = _Memo(
            lambda met: [row for bit, row in zip(rarest, rows, strict=True) if met & bit == bit]
        )
        self._of_tags = _Memo(lambda tags: _met_by(tags, self._by_tag))
        self._of_word = _Memo(lambda word: _met_by(possible_tags(word), self._by_trace))

    @lazy
    def _by_tag(self) -> dict[str, int]:
        return self._index(str)

    @lazy
    def _by_trace(self) -> dict[str, int]:
        return self._index(trace_of)

    def _index(self, key: Callable[[str], str]) -> dict[str, int]:
        index: dict[str, int] = {}
        for need, bit in self._bits.items():
            for tag in map(key, need):
                index[tag] = index.get(tag, 0) | bit
        return index

    def find(self, source: Source, name: str = "") -> Iterator[Match]:
        """Of all rules or those with this name, in the order of the file. A string is searched whole."""
        holder = tokenise(source) if isinstance(source, str) else source
        tokens = holder.tokens if isinstance(holder, (SplitClause, Tokenised)) else holder
        met = _all(map(self._of_tags.__getitem__, map(_TAGS, tokens)))
        for needed, rule, pattern in self._shortlist[met & self._rare]:
            for start, end, named in (
                pattern.find(tokens) if met & needed == needed and name in ("", rule.name) else ()
            ):
                if rule.is_cancelled_in(tokens):
                    break
                yield Match(rule, tokens, start, end, named)

    def first(self, source: Source) -> Match | None:
        return next(self.find(source), None)

    def names(self, source: Source) -> set[str]:
        return {found.name for found in self.find(source)}

    def says(self, source: Source, name: str) -> bool:
        return any(self.find(source, name))

    def knows(self, token: Token) -> bool:
        """Whether some pattern needs this word."""
        return bool(self._of_tags[token.tags])

    def possible_in(self, words: Iterable[bytes]) -> set[str]:
        """The names of the rules that may match a text with these `raw_words`."""
        met = _all(map(self._of_word.__getitem__, words)) | self._by_trace.get("", 0)
        return {rule.name for needed, rule, _ in self._shortlist[met & self._rare] if met & needed == needed}


def _met_by(tags: frozenset[str] | None, index: Mapping[str, int]) -> int:
    if tags is None:
        return -1
    return 0 if index.keys().isdisjoint(tags) else _all([index.get(tag, 0) for tag in tags])


def _rarity(word: str) -> int:
    return 0 if word in word_class("common") else len(word)


def _commonness(need: frozenset[str]) -> float:
    """Short words are the common ones, and kinds such as `<code>` commoner still."""
    shortest = min(need, key=len)
    return len(need) / len(shortest) ** 2 + (CODE in need or PATH in need or NUMBER in need)


class _Memo(dict[Any, Any]):
    """Quicker to look into than a cached function."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._compute(key)
        return value


def _all(bits: Iterable[int]) -> int:
    return reduce(or_, bits, 0)


@cache
def rules(name: str) -> Rules:
    """Those of rules/NAME.toml, read when first asked for."""
    return Rules(data_file("rules", name))
