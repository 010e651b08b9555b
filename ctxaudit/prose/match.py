"""The files in rules/, and what their patterns find in a text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import attrgetter, or_
from typing import Any

from ctxaudit.base.memo import lazy
from ctxaudit.prose.clauses import SplitClause
from ctxaudit.prose.lexicons import data_file
from ctxaudit.prose.patterns import Notation, Pattern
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

_TAGS = attrgetter("tags")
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
        notation = Notation(data.get("classes", {}))
        self.rules = [PatternRule(row, notation) for row in data["rule"]]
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


@cache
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
