"""The files in rules/, and what their patterns find in a text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any

from ctxaudit.base.memo import lazy
from ctxaudit.prose.clauses import SplitClause
from ctxaudit.prose.lexicons import data_file
from ctxaudit.prose.patterns import Notation, Pattern
from ctxaudit.prose.tokens import TAGS_OF, Tags, Token, tags_of, tokenise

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
        if not self._exceptions:
            return False
        tags = tags_of(tokens)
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


class _MetByWord(dict[Tags, int]):
    def __init__(self, of_tag: Mapping[str, int]) -> None:
        self._of_tag = of_tag

    def __missing__(self, word: Tags) -> int:
        met = 0
        for tag in word:
            if tag in self._of_tag:
                met = met | self._of_tag[tag] if met else self._of_tag[tag]  # A long number is not copied.
        self[word] = met
        return met


class _Index:
    """Tells which patterns a text may match: those for each of whose needs it has a tag.

    A number with one bit for each need of each pattern stands for what a word meets. It is laid out in
    layers, first needs lowest, so that a few shifts show the patterns with every need met.
    """

    def __init__(self, patterns: Sequence[Pattern]) -> None:
        width, depth = len(patterns), max(len(pattern.needs) for pattern in patterns)
        self._shifts = range(width, width * depth, width)
        self._first_layer = (1 << width) - 1
        of_need: dict[frozenset[str], int] = {}
        for number, pattern in enumerate(patterns):
            for layer, need in enumerate(pattern.needs):
                of_need[need] = of_need.get(need, 0) | 1 << (layer * width + number)
        self.of_tag: dict[str, int] = {}
        for need, bits in of_need.items():
            for tag in need:
                self.of_tag[tag] = self.of_tag.get(tag, 0) | bits
        self._unneeded = ((1 << width * max(depth, 1)) - 1) ^ reduce(or_, of_need.values(), 0)
        self._met_by = _MetByWord(self.of_tag).__getitem__

    def possible(self, words: Iterable[Tags]) -> int:
        """A bit for each pattern, the first one lowest."""
        met = reduce(or_, filter(None, map(self._met_by, words)), self._unneeded)
        found = met & self._first_layer
        for shift in self._shifts:
            if not found:
                break
            found &= met >> shift
        return found


class _Memo(dict[Any, Any]):
    """Quicker to look into than a cached function."""

    def __init__(self, compute: Callable[[Any], Any]) -> None:
        self._compute = compute

    def __missing__(self, key: Any) -> Any:
        value = self[key] = self._compute(key)
        return value


class Rules:
    """The rules of one file. A pattern is tried only on a text that has every word that it needs."""

    def __init__(self, data: Mapping[str, Any]) -> None:
        notation = Notation(data.get("classes", {}))
        self.rules = [PatternRule(row, notation) for row in data["rule"]]
        self._rows = [(rule, pattern) for rule in self.rules for pattern in rule.patterns]
        self._rows_in = _Memo(self._rows_of)
        self._names_in = _Memo(lambda bits: frozenset(rule.name for rule, _ in self._rows_in[bits]))

    @lazy
    def _index(self) -> _Index:
        return _Index([pattern for _, pattern in self._rows])

    @lazy
    def _named(self) -> Mapping[str, int]:
        bits: Counter[str] = Counter()
        for number, (rule, _) in enumerate(self._rows):
            bits[rule.name] |= 1 << number
        return bits

    def _rows_of(self, bits: int) -> list[tuple[PatternRule, Pattern]]:
        rows = []
        while bits:
            rows.append(self._rows[(bits & -bits).bit_length() - 1])
            bits &= bits - 1
        return rows

    def find(self, source: Source, name: str = "") -> Iterator[Match]:
        """Of all rules or those with this name, in the order of the file. A string is searched whole."""
        tokens: Sequence[Token]
        if isinstance(source, SplitClause):
            tokens = source.tokens
        else:
            tokens = tokenise(source).tokens if isinstance(source, str) else source
        possible = self._index.possible(map(TAGS_OF, tokens))
        for rule, pattern in self._rows_in[possible & self._named[name] if name else possible]:
            if pattern.opening and pattern.opening.isdisjoint(tokens[0].tags if tokens else ()):
                continue
            for start, end, named in pattern.find(tokens):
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
        return not self._index.of_tag.keys().isdisjoint(token.tags)

    def possible_in(self, words: Iterable[Tags]) -> frozenset[str]:
        """The names of the rules that may match a text whose words have these tags."""
        names: frozenset[str] = self._names_in[self._index.possible(words)]
        return names


@cache
def rules(name: str) -> Rules:
    """Those of rules/NAME.toml, read when first asked for."""
    return Rules(data_file("rules", name))
