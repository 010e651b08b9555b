"""Token patterns, and the files of rules that hold them. docs/reading.md gives the notation."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, reduce
from operator import or_
from typing import Any, NamedTuple

from ctxaudit.prose.clauses import Clause
from ctxaudit.prose.lexicons import data_file, entries, word_class
from ctxaudit.prose.tokens import Token, possible_tags, tokenise, trace_of

_REPEATS = {"": (1, 1), "?": (0, 1), "*": (0, 8), "**": (0, 40)}
_STEP = re.compile(r"(?:(\w+):(?=.))?(!?)(.+?)(\?|\*{0,2})")
Source = str | Clause | Sequence[Token]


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

    def end(self, tokens: Sequence[Token], at: int) -> Iterator[int]:
        """Where one occurrence that starts here can end."""
        token = tokens[at]
        ends = [
            at + len(phrase)
            for first in (token.tags.intersection(self.phrases) if self.phrases else ())
            for phrase in self.phrases[first]
            if len(phrase) <= len(tokens) - at
            and all(word in tokens[at + offset].tags for offset, word in enumerate(phrase))
        ]
        if not self.tags.isdisjoint(token.tags) or (self.shape and self.shape.fullmatch(token.text)):
            ends.append(at + 1)
        if self.is_negated:
            return iter(() if ends else (at + 1,))
        return iter(sorted(ends, reverse=True))


class _Sequence:
    """Steps that follow each other."""

    def __init__(self, text: str, classes: Mapping[str, str]) -> None:
        written = re.findall(r"(?:`[^`]*`|\S)+", text)
        self.opens, self.closes = written[0] == "^", written[-1] == "$"
        self.steps = [_step(each, classes) for each in written[self.opens : len(written) - self.closes]]
        first = self.steps[0]
        self._first = first.tags.union(first.phrases) if _is_needed(first) else None

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        end: int | None = 0
        for start in range(min(1, len(tokens)) if self.opens else len(tokens)):
            if start >= (end or 0) and not (self._first and self._first.isdisjoint(tokens[start].tags)):
                named: dict[str, range] = {}
                if (end := self._end(tokens, start, 0, 0, named)) is not None:
                    yield start, end, named

    def _end(
        self, tokens: Sequence[Token], at: int, index: int, count: int, named: dict[str, range]
    ) -> int | None:
        if index == len(self.steps):
            return None if self.closes and at < len(tokens) else at
        step = self.steps[index]
        is_lazy = step.is_negated and step.most > 1 and index + 1 < len(self.steps)
        if (
            is_lazy
            and count >= step.least
            and (end := self._end(tokens, at, index + 1, 0, named)) is not None
        ):
            return end
        for after in step.end(tokens, at) if count < step.most and at < len(tokens) else ():
            if (end := self._end(tokens, after, index, count + 1, named)) is not None:
                if step.name:
                    named[step.name] = range(at, named[step.name].stop if step.name in named else after)
                return end
        return self._end(tokens, at, index + 1, 0, named) if count >= step.least and not is_lazy else None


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
        self._parts = [_Sequence(part, classes) for part in text.split(" & ")]
        self.needs = [
            step.tags.union(max(phrase, key=len) for listed in step.phrases.values() for phrase in listed)
            if step.phrases
            else step.tags
            for part in self._parts
            for step in part.steps
            if _is_needed(step)
        ]
        """A text that it matches has a tag from each of these."""

    def find(self, tokens: Sequence[Token]) -> Iterator[tuple[int, int, dict[str, range]]]:
        for start, end, named in self._parts[0].find(tokens):
            for part in self._parts[1:]:
                if (other := next(part.find(tokens), None)) is None:
                    return
                start, end, named = min(start, other[0]), max(end, other[1]), named | other[2]
            yield start, end, named


class Rule:
    def __init__(self, data: Mapping[str, Any], classes: Mapping[str, str]) -> None:
        self.name: str = data["name"]
        self.data = data
        """The whole row, with any keys of the caller's own."""
        self._classes = classes
        self.patterns = [Pattern(line, classes) for line in self.lines("match")]

    def lines(self, key: str) -> list[str]:
        return [line.strip() for line in self.data.get(key, "").splitlines() if line.strip()]

    @cached_property
    def exceptions(self) -> list[Pattern]:
        return [Pattern(line, self._classes) for line in self.lines("unless")]


@dataclass(frozen=True, slots=True)
class Match:
    rule: Rule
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
    """The rules of one file. A pattern is tried only on a text that has every word that it needs."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.rules = [Rule(row, data.get("classes", {})) for row in data["rule"]]
        patterns = [(rule, pattern) for rule in self.rules for pattern in rule.patterns]
        needs = dict.fromkeys(need for _, pattern in patterns for need in pattern.needs)
        bits = {need: 1 << number for number, need in enumerate(needs)}
        self._patterns = [
            (_all(map(bits.__getitem__, pattern.needs)), rule, pattern) for rule, pattern in patterns
        ]
        self._bits = bits
        self._of_token = _Memo(lambda token: self._met_by(token.tags, self._by_tag))
        self._of_word = _Memo(self._met_by_word)
        self._candidates = _Memo(
            lambda met: [each[1:] for each in self._patterns if met & each[0] == each[0]]
        )

    @cached_property
    def _by_tag(self) -> dict[str, int]:
        return self._index(str)

    @cached_property
    def _by_trace(self) -> dict[str, int]:
        return self._index(trace_of)

    def _index(self, key: Callable[[str], str]) -> dict[str, int]:
        index: dict[str, int] = {}
        for need, bit in self._bits.items():
            for tag in map(key, need):
                index[tag] = index.get(tag, 0) | bit
        return index

    def _met_by(self, tags: Iterable[str], index: Mapping[str, int]) -> int:
        return _all(index[tag] for tag in tags if tag in index)

    def _met_by_word(self, word: bytes) -> int:
        tags = possible_tags(word)
        return -1 if tags is None else self._met_by(tags, self._by_trace)

    def find(self, source: Source) -> Iterator[Match]:
        """In the order of the file. A string is searched whole, across its clauses."""
        tokens: Sequence[Token] = (
            source.tokens
            if isinstance(source, Clause)
            else tokenise(source).tokens
            if isinstance(source, str)
            else source
        )
        for rule, pattern in self._candidates[_all(map(self._of_token.__getitem__, tokens))]:
            for start, end, named in pattern.find(tokens):
                if any(next(each.find(tokens), None) for each in rule.exceptions):
                    break
                yield Match(rule, tokens, start, end, named)

    def first(self, source: Source) -> Match | None:
        return next(self.find(source), None)

    def names(self, source: Source) -> set[str]:
        return {found.name for found in self.find(source)}

    def says(self, source: Source, name: str) -> bool:
        return any(found.name == name for found in self.find(source))

    def knows(self, token: Token) -> bool:
        """Whether some pattern needs this word."""
        return bool(self._of_token[token])

    def possible_in(self, words: Iterable[bytes]) -> set[str]:
        """The names of the rules that may match a text with these `raw_words`."""
        met = _all(map(self._of_word.__getitem__, words)) | self._by_trace.get("", 0)
        return {rule.name for rule, _ in self._candidates[met]}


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
