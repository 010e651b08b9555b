"""Where a passage holds the phrases of rules/style.toml, and whether it asks for each or rejects it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from ctxaudit.base.memo import lazy
from ctxaudit.claims.style.passages import Passage, Tokens
from ctxaudit.prose.lexicons import data_file, entries
from ctxaudit.prose.match import Match, PatternRule, rules
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.tokens import CODE, Token
from ctxaudit.toolchain.linters.topics import ANY_LINTER, CITATIONS, NAMES, Topic, Value

MOST_PHRASES = 24
"""In one block. Each is weighed against the others."""
_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?![\d.])")
_NAME = re.compile(r"[\w@][\w@/.-]*(?::{1,2}[\w.-]+)*")
_ASSIGNED = re.compile("[:=].*")
_PLACEHOLDER_TAGS = frozenset(("`it…`",))
_CAPITALISED = (Topic.CLASS_NAMES, Topic.TYPE_NAMES, Topic.FUNCTION_NAMES)
_ANY_NUMBER = (1, 9999)
_SHORTEST_WITH_A_GAP = 4


class Phrase:
    def __init__(self, passage: Passage, match: Match, clause: Clause) -> None:
        self.passage, self.clause, self._match, self._row = passage, clause, match, match.rule.data
        self.places = range(match.start, match.end)
        self.item = passage.item_around(self.places)
        self.topics = topics_named(match.name)
        self.topic = self.topics[0]
        self.clarity: str = self._row.get("clarity", "clear")
        self.companions = frozenset(entries(self._row.get("words", "")))
        """Words that only spell its rule out."""
        self.is_a_limit: bool = self._row.get("wanted") == self._row.get("banned")
        """Whether it means the same under a ban: "at most 100" and "never over 100"."""

    def is_said_to_be(self, name: str) -> bool:
        """Whether the words around it match this rule of style-context.toml."""
        return rules("style-context").says(self._frame, name)

    @lazy
    def _frame(self) -> Tokens:
        """The passage with `it` for the phrase, or `it: false` for `semi: false`."""
        tokens = self.passage.tokens
        assigned = _ASSIGNED.search(tokens[self.places[-1]].text)
        placeholder = Token(CODE, f"it{assigned[0] if assigned else ''}", _PLACEHOLDER_TAGS, 0)
        return [*tokens[: self.places.start], placeholder, *tokens[self.places.stop :]]

    @lazy
    def is_rejected(self) -> bool:
        """Removing a thing rejects it, and so does a ban. A ban on removing it asks for it."""
        is_never_wanted = "wanted" not in self._row
        is_banned, is_removed = (
            self.is_said_to_be(name) or (is_never_wanted and self.is_said_to_be(f"{name} in a list"))
            for name in ("rejected", "removed")
        )
        return (is_banned or self._is_under_a_ban(is_never_wanted)) != is_removed

    def _is_under_a_ban(self, reaches_far: bool) -> bool:
        """The ban in "no semicolons, single quotes" is of one thing, and in "no a, b or c" of three."""
        clause = self.clause
        if clause.link == "subordinate" and clause.host:
            return clause.host.force == "ban"
        if clause.governor.block is clause.block and clause.governor.start > self.passage.ends[-1]:
            return False  # The "no" in "quotes: single; semicolons: no" answers another label.
        if clause.force != "ban" or clause.governor is not clause or not clause.cue_match:
            return clause.force == "ban"
        cue_end = clause.ends[clause.cue_match.start]
        if reaches_far:
            # The negation in "imports that you do not use" belongs to the phrase.
            return all(self.passage.ends[at] != cue_end for at in self.places[1:])
        return "or" in clause.tags or any(self.passage.ends[at] == cue_end for at in self.item)

    @property
    def is_ordered(self) -> bool:
        forces = (self.clause.force, (self.clause.host or self.clause).force)
        return self.is_rejected or "order" in forces or "ban" in forces

    @lazy
    def value(self) -> Value | None:
        """None when its row gives this stance no meaning, or the text's own value will not do."""
        meant, given = self._meant(), self._match["value"]
        if meant is None or not given:
            return meant
        written = " ".join(token.text if token.is_code else token.word for token in given)
        if self.topic is Topic.CREDITED_TOOL:
            name = name_in(written.lower()) if given[0].is_code else written.replace(" ", "-")
            name = name and name.removesuffix("'s")
            return ANY_LINTER if name and name.startswith(("lint", "analy")) else name
        if self.topic in CITATIONS:
            is_a_brand = not given[0].is_code and given[0].text[:2].istitle() and given[0].text.isalpha()
            return None if is_a_brand else name_in(given[0].text)
        if not (number := _NUMBER.search(written)):
            # With a capital, the name of the case is its own example.
            return (
                "pascal"
                if given[0].text.startswith("Camel") and self.topic in _CAPITALISED
                else _named_value(written)
            )
        least, most = self._row.get("range", _ANY_NUMBER)
        return int(number[0]) if least <= int(number[0]) <= most else None

    def _meant(self) -> Value | None:
        meant: Value | None = self._row.get("banned" if self.is_rejected else "wanted")
        return meant

    def own_places(self) -> Iterator[int]:
        """Those whose tokens its patterns name, as opposed to those that a gap passed over."""
        named, has_no_gap = _named_tags(self._match.rule), len(self.places) < _SHORTEST_WITH_A_GAP
        return (at for at in self.places if has_no_gap or not named.isdisjoint(self.passage.tokens[at].tags))


class Cue(Phrase):
    """Words that show a topic in any order. Its pattern holds its stance, so a ban changes nothing."""

    def _meant(self) -> Value | None:
        meant: Value = self._row.get("wanted", True)
        return meant


@cache
def topics_named(row: str) -> list[Topic]:
    return [Topic[name.upper().replace("-", "_")] for name in row.split()]


def phrases_in(passage: Passage) -> list[Phrase]:
    """In reading order. One that lies within a longer one is left out."""
    kept: list[Phrase] = []
    found = matched(passage, "style")
    for phrase in sorted(found, key=lambda each: (-len(each.places), each.clarity == "vague")):
        if not any(_hides(longer, phrase) for longer in kept):
            kept.append(phrase)
    return sorted(kept, key=lambda each: each.places.start)


def citations_in(passage: Passage, phrases: list[Phrase]) -> Iterator[Phrase]:
    """What may be the name of a lint rule or of something banned, unless it has a topic of its own."""
    taken = {at for phrase in phrases if phrase.passage is passage for at in phrase.places}
    found = matched(passage, "style-citations")
    return (each for each in found if taken.isdisjoint(each.places) and each.value is not None)


@lru_cache(maxsize=8192)
def name_in(code: str) -> str | None:
    """From `"no-var": "error"` to `no-var`, and from `fmt.Print()` to `fmt.Print`."""
    found = _NAME.search(code)
    return found and found[0]


def matched(passage: Passage, file: str, kind: type[Phrase] = Phrase) -> list[Phrase]:
    found = {}
    for match in islice(rules(file).find(passage.tokens), MOST_PHRASES):
        anchor = match.named.get("value", range(match.start, match.end))
        if clause := next(filter(None, (passage.clauses[at] for at in anchor)), None):
            found[match.rule, match.start, match.end] = kind(passage, match, clause)
    return list(found.values())


def _hides(longer: Phrase, other: Phrase) -> bool:
    if other.places.start < longer.places.start or longer.places.stop < other.places.stop:
        return False
    if longer.topics == other.topics:
        return longer.value is not None
    # Two kinds of name may share one case: "snake_case for functions and variables".
    return not ({longer.topic, other.topic} <= NAMES and longer.value == other.value)


def _named_value(written: str) -> Value | None:
    values: dict[str, Value] = data_file("rules", "style")["values"]
    letters = "".join(filter(str.isalpha, written.lower()))
    return values.get(max(filter(letters.startswith, values), key=len, default=""))


@cache
def _named_tags(rule: PatternRule) -> frozenset[str]:
    words = re.findall(r"\w+", rule.data["match"])
    return frozenset(words).union(*(need for pattern in rule.patterns for need in pattern.needs))
