"""Where a passage holds the phrases of rules/style.toml, and whether it asks for each or rejects it."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

from ctxaudit.base.memo import lazy
from ctxaudit.claims.style.passages import Passage
from ctxaudit.claims.style.stance import Stance
from ctxaudit.claims.style.vocabulary import says, vocabulary
from ctxaudit.prose.lexicons import data_file, entries
from ctxaudit.prose.match import Match, PatternRule, rules
from ctxaudit.prose.reading import Clause
from ctxaudit.toolchain.linters.topics import ANY_LINTER, CEILINGS, CITATIONS, NAMES, Topic, Value

MOST_PHRASES = 24
"""In one block. Each is weighed against the others."""
_NUMBER = re.compile(r"(?<![\d.])\d{1,4}(?![\d.])")
_NAME = re.compile(r"[\w@][\w@/.-]*(?::{1,2}[\w.-]+)*")
_WORD = re.compile(r"[a-z0-9]+")
_LIMITS = CEILINGS | {Topic.LINE_LENGTH}
_CAPITALISED = (Topic.CLASS_NAMES, Topic.TYPE_NAMES, Topic.FUNCTION_NAMES)
_ANY_NUMBER = (1, 9999)
_SHORTEST_WITH_A_GAP = 4


class Phrase(Stance):
    def __init__(self, passage: Passage, match: Match, clause: Clause) -> None:
        self._match, self._row = match, match.rule.data
        places = range(match.start, match.end)
        super().__init__(passage, places, clause, is_never_wanted="wanted" not in self._row)
        self.topics = topics_named(match.name)
        self.topic = self.topics[0]
        self.clarity: str = self._row.get("clarity", "clear")
        self.companions = frozenset(entries(self._row.get("words", "")))
        """Words that only spell its rule out."""
        self.is_a_limit: bool = self._row.get("wanted") == self._row.get("banned")
        """Whether it means the same under a ban: "at most 100" and "never over 100"."""

    @property
    def is_ordered(self) -> bool:
        forces = (self.clause.force, (self.clause.host or self.clause).force)
        return self.is_rejected or "order" in forces or "ban" in forces

    @lazy
    def value(self) -> Value | None:
        """None when its row gives this stance no meaning, or the text's own value will not do."""
        meant, given = self._meant(), self._match["value"]
        if (self.topic in _LIMITS and not self._sets_a_ceiling()) or self._is_for_a_part():
            return None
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

    @lazy
    def variants(self) -> frozenset[str]:
        """The forms of its value that its passage names."""
        known: dict[str, str] = self._row.get("variants", {})
        said = (word for token in self.passage.tokens for word in _WORD.findall(token.text.lower()))
        return frozenset(known[word] for word in said if word in known) if known else frozenset()

    def _is_for_a_part(self) -> bool:
        """ "camelCase for class properties" says nothing of the names of classes."""
        if self.topic not in NAMES or self.places.stop - 1 in self._match.named.get("value", ()):
            return False
        last, *following = self.passage.tokens[self.places.stop - 1 : self.places.stop + 1]
        is_compound = any(vocabulary("part") & token.tags for token in following)
        return is_compound and "<s>" not in last.tags

    def _meant(self) -> Value | None:
        meant: Value | None = self._row.get("banned" if self.is_rejected else "wanted")
        return None if "banned" not in self._row and self._passes_over_a_ban() else meant

    def _passes_over_a_ban(self) -> bool:
        """As "hooks … at the top level" does in "call hooks in a loop, not at the top level"."""
        gaps = set(self.places).difference(self.own_places())
        return any(self.passage.tokens[at].word in vocabulary("negation") for at in gaps)

    def _sets_a_ceiling(self) -> bool:
        """ "Never go over 100" does. "Never wrap at 100" and "at least 100" do not."""
        tokens = self.passage.tokens
        return not says(tokens, "floor") and (not self.is_rejected or says(tokens, "excess"))

    def own_places(self) -> Iterator[int]:
        """Those whose tokens its patterns name, as opposed to those that a gap passed over."""
        named, has_no_gap = _named_tags(self._match.rule), len(self.places) < _SHORTEST_WITH_A_GAP
        return (at for at in self.places if has_no_gap or not named.isdisjoint(self.passage.tokens[at].tags))


class Cue(Phrase):
    """Words that show a topic in any order. Each has its own stance, as around "instead of"."""

    def _meant(self) -> Value | None:
        meant: Value = self._row.get("wanted", True)
        if self.topic in _LIMITS or self.topic is Topic.CREDITED_TOOL:
            return meant
        marked = [(at, name == "bad") for name, at in self._match.named.items() if name in ("good", "bad")]
        sides = marked or [(range(at, at + 1), False) for at in self.own_places()]
        return meant if all(self._rejects(places, is_bad) == is_bad for places, is_bad in sides) else None

    def own_places(self) -> Iterator[int]:
        """With its value, which a pattern may know only by its shape: "100th"."""
        return iter(sorted({*super().own_places(), *self._match.named.get("value", ())}))

    def _rejects(self, places: range, is_bad: bool) -> bool:
        clause = self.passage.clauses[places.start] or self.clause
        return Stance(self.passage, places, clause, is_never_wanted=is_bad).is_rejected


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
