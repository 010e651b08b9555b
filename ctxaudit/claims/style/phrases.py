"""Where a block holds the phrases of rules/style.toml, and whether it asks for each or rejects it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from ctxaudit.documents import Block, Document
from ctxaudit.prose.lexicons import data_file, entries
from ctxaudit.prose.match import Match, Rule, rules
from ctxaudit.prose.reading import Clause, clauses_of, tokens_of
from ctxaudit.prose.tokens import CODE, Token
from ctxaudit.toolchain.linters.presence import ANY_LINTER
from ctxaudit.toolchain.linters.topics import CITATIONS, Topic, Value

_LONGEST_BLOCK = 1500
_ENDS = frozenset(".;!?")
_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?![\d.])")
_NAME = re.compile(r"[\w@][\w@/.-]*(?::{1,2}[\w.-]+)*")
_SETTING = re.compile("[:=].*")
_PLACEHOLDER_TAGS = frozenset(("`it…`",))


class Passage(NamedTuple):
    """A sentence, or its part up to a semicolon. Unlike a clause it holds all of "Line length: 100"."""

    tokens: Sequence[Token]
    ends: Sequence[int]
    clauses: Sequence[Clause | None]
    """The clause of each token. Punctuation between clauses has none."""

    def start_of(self, places: range) -> int:
        return min(self.ends[at] - self.tokens[at].size for at in places)

    def end_of(self, places: range) -> int:
        return max(self.ends[at] for at in places)

    def item_around(self, places: range) -> range:
        """The places, widened to the nearest comma or end of a clause."""
        start, stop = places.start, places.stop
        while start and self._are_joined(start - 1, start):
            start -= 1
        while stop < len(self.tokens) and self._are_joined(stop, stop - 1):
            stop += 1
        return range(start, stop)

    def items(self) -> list[range]:
        found = (self.item_around(range(at, at + 1)) for at, each in enumerate(self.clauses) if each)
        return [item for item in dict.fromkeys(found) if self.tokens[item.start].word != ","]

    def _are_joined(self, outer: int, inner: int) -> bool:
        first, second = (self.tokens[at].word for at in sorted((outer, inner)))
        is_parted = "," in (first, second) or (first, second) == ("and", "no")
        return not is_parted and self.clauses[outer] is self.clauses[inner] is not None


def passages_of(document: Document, block: Block) -> list[Passage]:
    tokens, ends, _ = tokens_of(document, block)
    owners = {end: clause for clause in clauses_of(document, block) for end in clause.ends}
    found = []
    for is_end, run in groupby(range(min(len(tokens), _LONGEST_BLOCK)), lambda at: tokens[at].word in _ENDS):
        start, *rest = run
        stop = start + len(rest) + 1
        if not is_end:
            found.append(
                Passage(tokens[start:stop], ends[start:stop], list(map(owners.get, ends[start:stop])))
            )
    return found


class Phrase:
    def __init__(self, passage: Passage, match: Match, clause: Clause) -> None:
        self.passage, self.clause, self._match = passage, clause, match
        self.places = range(match.start, match.end)
        self.item = passage.item_around(self.places)
        self.topics = [Topic[name.upper().replace("-", "_")] for name in match.name.split()]
        self.clarity: str = match.rule.data.get("clarity", "clear")

    @cached_property
    def context(self) -> set[str]:
        """The rules of style-context.toml that the words around it match."""
        tokens = self.passage.tokens
        setting = _SETTING.search(tokens[self.places[-1]].text)  # As in `semi: false`.
        placeholder = Token(CODE, f"it{setting[0] if setting else ''}", _PLACEHOLDER_TAGS, 0)
        around = [*tokens[: self.places.start], placeholder, *tokens[self.places.stop :]]
        return rules("style-context").names(around)

    @cached_property
    def is_rejected(self) -> bool:
        """Removing a thing rejects it, and so does a ban. A ban on removing it asks for it."""
        is_only_ever_rejected = "wanted" not in self._match.rule.data
        is_banned, is_removed = (
            name in self.context or (is_only_ever_rejected and f"{name} in a list" in self.context)
            for name in ("rejected", "removed")
        )
        return (is_banned or self._is_under_a_ban(is_only_ever_rejected)) != is_removed

    def _is_under_a_ban(self, reaches_far: bool) -> bool:
        """ "No semicolons, single quotes" bans one thing. "No tabs, quotes or commas" bans three."""
        clause = self.clause
        if clause.link == "subordinate" and clause.host:
            return clause.host.force == "ban"
        if clause.force != "ban" or reaches_far or clause.governor is not clause or not clause.cue_match:
            return clause.force == "ban"
        cue_end = clause.ends[clause.cue_match.start]
        return "or" in clause.tags or any(self.passage.ends[at] == cue_end for at in self.item)

    @cached_property
    def value(self) -> Value | None:
        """None when the row gives this stance no meaning, or the text's own value will not do."""
        row = self._match.rule.data
        meant: Value | None = row.get("banned" if self.is_rejected else "wanted")
        given = self._match["value"]
        if meant is None or not given:
            return meant
        written = " ".join(token.text if token.is_code else token.word for token in given)
        if self.topics[0] is Topic.CREDITED_TOOL:
            name = name_in(written.lower()) if given[0].is_code else written.replace(" ", "-")
            return ANY_LINTER if name and name.startswith("lint") else name
        if self.topics[0] in CITATIONS:
            is_a_brand = not given[0].is_code and given[0].text[:2].istitle() and given[0].text.isalpha()
            return None if is_a_brand else name_in(given[0].text)
        if not (number := _NUMBER.search(written)):
            return _named_value(written)
        least, most = row.get("range", (1, 9999))
        return int(number[0]) if least <= int(number[0]) <= most else None

    @property
    def is_a_limit(self) -> bool:
        """Whether it means the same under a ban: "at most 100" and "never over 100"."""
        return self._match.rule.data.get("wanted") == self._match.rule.data.get("banned")

    @property
    def companions(self) -> frozenset[str]:
        """Words that only spell its rule out."""
        return frozenset(entries(self._match.rule.data.get("words", "")))

    def own_places(self) -> Iterator[int]:
        """Those of its tokens that its patterns name, as opposed to those that a gap passed over."""
        named = _named_tags(self._match.rule)
        is_short = len(self.places) <= 3
        return (at for at in self.places if is_short or not named.isdisjoint(self.passage.tokens[at].tags))


def phrases_in(passage: Passage, name: str) -> list[Phrase]:
    """By the rules of one file, in reading order. One that lies within a longer one is left out."""
    found = {}
    for match in rules(name).find(passage.tokens):
        anchor = match.named.get("value", range(match.start, match.end))
        if clause := next(filter(None, (passage.clauses[at] for at in anchor)), None):
            found[match.rule, match.start, match.end] = Phrase(passage, match, clause)
    kept: list[Phrase] = []
    for phrase in sorted(found.values(), key=lambda each: (-len(each.places), each.clarity == "vague")):
        if not any(_hides(longer, phrase) for longer in kept):
            kept.append(phrase)
    return sorted(kept, key=lambda each: each.places.start)


def _hides(longer: Phrase, other: Phrase) -> bool:
    """Two kinds of name may share one case: "snake_case for functions and variables"."""
    is_inside = longer.places.start <= other.places.start and other.places.stop <= longer.places.stop
    are_names = longer.topics != other.topics and all(
        "NAMES" in each.topics[0].name for each in (longer, other)
    )
    if not is_inside or (are_names and longer.value == other.value):
        return False
    return longer.value is not None or longer.topics != other.topics


def name_in(code: str) -> str | None:
    """From `"no-var": "error"` to `no-var`, and from `fmt.Print()` to `fmt.Print`."""
    found = _NAME.search(code)
    return found and found[0]


def _named_value(written: str) -> Value | None:
    values: dict[str, Value] = data_file("rules", "style")["values"]
    letters = "".join(filter(str.isalpha, written.lower()))
    return values.get(max(filter(letters.startswith, values), key=len, default=""))


@cache
def _named_tags(rule: Rule) -> frozenset[str]:
    words = re.findall(r"\w+", rule.data["match"])
    return frozenset(words).union(*(need for pattern in rule.patterns for need in pattern.needs))
