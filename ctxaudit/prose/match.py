"""The files in rules/, and what their patterns find in a text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any, NamedTuple

from ctxaudit.base.memo import lazy
from ctxaudit.prose.clauses import SplitClause
from ctxaudit.prose.lexicons import data_file
from ctxaudit.prose.patterns import Notation, Pattern
from ctxaudit.prose.tokens import (
    CODE,
    NUMBER,
    PATH,
    Token,
    possible_tags,
    tags_of,
    tokenise,
    trace_of,
)

_ANYTHING = frozenset([""])
"""The empty tag is one that every text has."""
Source = str | SplitClause | Sequence[Token]


class PatternRule:
    def __init__(self, data: Mapping[str, Any], notation: Notation) -> None:
        self.name: str = data["name"]
        self.data = data
        """The whole row, with any keys of the caller's own."""
        self._notation = notation
        self.patterns = [Pattern(line, notation) for line in self.lines("match")]

    def lines(self, key: str) -> list[str]:
        return [line.strip() for line in self.data.get(key, "").splitlines() if line.strip()]

    @lazy
    def _exceptions(self) -> list[Pattern]:
        return [Pattern(line, self._notation) for line in self.lines("unless")]

    @lazy
    def vocabulary(self) -> frozenset[str]:
        """Every word that its patterns name."""
        return frozenset().union(*(pattern.vocabulary for pattern in self.patterns))

    def is_cancelled_in(self, tokens: Sequence[Token], tags: frozenset[str]) -> bool:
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


class _Row(NamedTuple):
    needed: int
    rule: PatternRule
    pattern: Pattern


class _Index:
    """The patterns whose needs a text's tags meet. Each set of words that some pattern needs is a bit."""

    def __init__(self, rules: Sequence[PatternRule], key: Callable[[str], str]) -> None:
        patterns = [(rule, pattern) for rule in rules for pattern in rule.patterns]
        needs = dict.fromkeys(need for _, pattern in patterns for need in pattern.needs)
        bits = {need: 1 << number for number, need in enumerate(needs)}
        self._rows = [_Row(_all(map(bits.__getitem__, it.needs)), rule, it) for rule, it in patterns]
        rarest_of: dict[frozenset[str], list[int]] = {_ANYTHING: []}
        for number, (_, pattern) in enumerate(patterns):
            rarest_of.setdefault(min(pattern.needs, key=_commonness, default=_ANYTHING), []).append(number)
        self._met: dict[str, int] = {}
        self._tried: dict[str, list[int]] = {}
        for need in (*needs, _ANYTHING):
            bit, numbers = bits.get(need, 0), rarest_of.get(need)
            for tag in map(key, need):
                self._met[tag] = self._met.get(tag, 0) | bit
                if numbers:
                    self._tried.setdefault(tag, []).extend(numbers)
        self.tags = frozenset(self._met)
        self._telling = frozenset(self._tried)
        self._known: dict[frozenset[str], list[_Row]] = {}

    def rows_for(self, tags: frozenset[str]) -> Sequence[_Row]:
        """In the order of the file."""
        if "" not in self._telling and self._telling.isdisjoint(tags):
            return ()
        if (rows := self._known.get(tags := self.tags & tags)) is None:
            met = reduce(or_, map(self._met.__getitem__, tags), self._met[""])
            tried = set(self._tried.get("", ())).union(*map(self._tried.__getitem__, self._telling & tags))
            rows = [row for row in map(self._rows.__getitem__, sorted(tried)) if met & row[0] == row[0]]
            self._known[tags] = rows
        return rows


class Rules:
    """The rules of one file. A pattern is tried only on a text that has every word that it needs."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        notation = Notation(data.get("classes", {}))
        self.rules = [PatternRule(row, notation) for row in data["rule"]]
        self._seen: set[bytes] = set()
        self._traces: dict[bytes, frozenset[str]] = {}
        """Of the raw words that have been seen, those that some pattern needs."""
        self._foreign: set[bytes] = set()

    @lazy
    def _by_tag(self) -> _Index:
        return _Index(self.rules, str)

    @lazy
    def _by_trace(self) -> _Index:
        return _Index(self.rules, trace_of)

    def find(self, source: Source, name: str = "") -> Iterator[Match]:
        """Of all rules or those with this name, in the order of the file. A string is searched whole."""
        tokens: Sequence[Token]
        if isinstance(source, SplitClause):
            tokens, tags = source.tokens, source.tags
        else:
            tags = tags_of(tokens := tokenise(source).tokens if isinstance(source, str) else source)
        for _, rule, pattern in self._by_tag.rows_for(tags):
            for start, end, named in pattern.find(tokens) if name in ("", rule.name) else ():
                if rule.is_cancelled_in(tokens, tags):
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
        return not self._by_tag.tags.isdisjoint(token.tags)

    def possible_in(self, words: Collection[bytes]) -> set[str]:
        """The names of the rules that may match a text with these `raw_words`."""
        if not self._seen.issuperset(words):
            self._learn(set(words) - self._seen)
        if self._foreign and not self._foreign.isdisjoint(words):
            return {rule.name for rule in self.rules}
        traces = frozenset().union(*filter(None, map(self._traces.get, words)))
        return {row.rule.name for row in self._by_trace.rows_for(traces)}

    def _learn(self, words: set[bytes]) -> None:
        self._seen |= words
        needed = self._by_trace.tags
        for word, tags in zip(words, map(possible_tags, words), strict=True):
            if tags is None:
                self._foreign.add(word)
            elif not needed.isdisjoint(tags):
                self._traces[word] = needed & tags


@cache
def _commonness(need: frozenset[str]) -> float:
    """Short words are the common ones, and kinds such as `<code>` commoner still."""
    shortest = min(need, key=len)
    return len(need) / len(shortest) ** 2 + (CODE in need or PATH in need or NUMBER in need)


def _all(bits: Iterable[int]) -> int:
    return reduce(or_, bits, 0)


@cache
def rules(name: str) -> Rules:
    """Those of rules/NAME.toml, read when first asked for."""
    return Rules(data_file("rules", name))
