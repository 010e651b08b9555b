"""The values that a document demands of its code's style.

A phrase is a demand when little else is said around it, so most judgements here count the other words.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.claims.style import surroundings
from ctxaudit.claims.style.phrases import Passage, Phrase, passages_of, phrases_in
from ctxaudit.claims.style.rule_names import gist
from ctxaudit.claims.style.surroundings import Tokens, kinds_of, languages_in, other_words, vocabulary
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_with, tokens_of
from ctxaudit.prose.tokens import Token
from ctxaudit.toolchain.linters.topics import CHOICES, CITATIONS, Topic, Value

_MOST_IN_AN_ITEM, _MOST_IN_A_PASSAGE = 3, 8
_LONGEST_LABEL = 6
_SHORTEST_GIST, _LONGEST_GIST = 2, 7


class Demand(NamedTuple):
    topic: Topic
    value: Value
    text: str
    line: int
    languages: tuple[str, ...]
    """Empty when the text does not say."""
    folders: tuple[str, ...]
    """Names in it and above it, nearest first. It is limited to the first that is a folder with code."""
    is_absolute: bool = False
    """Whether it is flatly about code, with no condition or doubt, so that it can be contradicted."""

    @property
    def meaning(self) -> str:
        """The same for every wording of one rule."""
        return f"{self.topic.name}={self.value}"


class StyleRule(NamedTuple):
    line: int
    end_line: int
    demands: Sequence[Demand]
    says_no_more: bool
    """Whether its lines hold these demands and nothing else, and nothing hangs from them."""


def demands_in(document: Document) -> list[Demand]:
    """Each value that the document demands for a topic, whatever the repository's tools say."""
    found = (rule for block in blocks_with(document, rules("style")) for rule in rules_in(document, block))
    return [demand for rule in found for demand in rule.demands if demand.topic not in CITATIONS]


@fact
def rules_in(document: Document, block: Block) -> Sequence[StyleRule]:
    """One for an item or a row. A paragraph that says more has one for each line with a demand."""
    if block.kind not in ("paragraph", "item", "row"):
        return ()
    reading = _BlockReading(document, block)
    demands = _settled(reading.demands())
    if demands and ((is_bare := reading.says_no_more()) or block.kind != "paragraph"):
        return [StyleRule(block.line, block.end_line, demands, is_bare)]
    by_line = groupby(demands, lambda demand: demand.line)
    return [StyleRule(line, line, list(group), False) for line, group in by_line]


def lists_style_rules(document: Document, block: Block) -> bool:
    heading = block.section.heading
    if block.kind != "item" or heading is None:
        return False
    kinds = kinds_of(tokens_of(document, heading).tokens)
    return "style label" in kinds and "other text" not in kinds


def _settled(demands: Iterable[Demand]) -> list[Demand]:
    """Each demand once. Two values for one topic must be for different code, so neither is absolute."""
    distinct: dict[object, Demand] = {}
    values: dict[Topic, set[Value]] = {}
    for demand in demands:
        distinct.setdefault((demand.topic, demand.value, demand.languages), demand)
        values.setdefault(demand.topic, set()).add(demand.value)
    return [
        demand._replace(is_absolute=False) if len(values[demand.topic] - {"space"}) > 1 else demand
        for demand in distinct.values()
    ]


class _BlockReading:
    def __init__(self, document: Document, block: Block) -> None:
        self._document, self._block = document, block
        self._passages = passages_of(document, block)
        self._phrases = [phrase for passage in self._passages for phrase in _phrases_and_citations(passage)]
        self._own = {(id(phrase.passage), at) for phrase in self._phrases for at in phrase.own_places()}
        self._companions = frozenset().union(*(phrase.companions for phrase in self._phrases))

    def demands(self) -> Iterator[Demand]:
        if not (self._phrases or lists_style_rules(self._document, self._block)) or self._states_no_rule():
            return
        for phrase in self._accepted:
            yield from (self._demand(phrase, topic) for topic in phrase.topics)
        is_unread = all(phrase.topics[0] in CITATIONS for phrase in self._phrases)
        if is_unread and lists_style_rules(self._document, self._block) and not self.says_no_more():
            yield from self._possible_rule_names()

    def says_no_more(self) -> bool:
        """Whether nothing is left once its demands are taken out."""
        block = self._block
        has_children = any(other.parent is block for other in block.section.blocks)
        if has_children or block.links or self._command_starts or block.text.endswith((":", "：")):
            return False
        stated = [phrase for phrase in self._phrases if phrase.topics[0] is not Topic.CREDITED_TOOL]
        if not stated or any(each.value is not None and each not in self._accepted for each in stated):
            return False
        # Idle words can make a rule of their own, as in "Use TypeScript (strict mode)".
        for passage in self._passages:
            taken = {at for phrase in self._phrases if phrase.passage is passage for at in phrase.item}
            for item in passage.items():
                is_label = not item.start and (clause := passage.clauses[0]) and clause.stop in (":", "|")
                known = "idle" if is_label or not taken.isdisjoint(item) else "grammar"
                if self._others(passage, item, known):
                    return False
        return self._passages[-1].ends[-1] >= len(block.text) - 3

    # What stands around the phrases

    @cached_property
    def _labels(self) -> Sequence[Tokens]:
        """With the block's own, as in "Formatting: ..."."""
        first = self._passages[0]
        clause = first.clauses[0]
        own = (
            [clause.tokens] if clause and clause.stop == ":" and len(clause.tokens) <= _LONGEST_LABEL else []
        )
        return [*own, *surroundings.labels_above(self._document, self._block)]

    @cached_property
    def _kinds_above(self) -> frozenset[str]:
        above = surroundings.labels_above(self._document, self._block)
        own = [label for label in self._labels[: len(self._labels) - len(above)] if self._is_general(label)]
        return frozenset().union(*map(kinds_of, (*own, *above[:2])))

    @cached_property
    def _names_a_tool(self) -> bool:
        texts = (*(passage.tokens for passage in self._passages), *self._labels[:2])
        return any(map(surroundings.names_a_tool, texts))

    @cached_property
    def _command_starts(self) -> list[int]:
        found = mentions_in(self._document, self._block)
        return [each.span.start for each in found if each.span and each.command.words[1:]]

    def _states_no_rule(self) -> bool:
        above = surroundings.labels_above(self._document, self._block)
        return not self._passages or any("no rules label" in kinds_of(label) for label in above)

    def _is_general(self, label: Tokens) -> bool:
        return not other_words(label, vocabulary("idle", "heading"))

    def _rest(self, passage: Passage, places: Iterable[int]) -> list[Token]:
        """The tokens at these places that belong to no phrase."""
        return [passage.tokens[at] for at in places if (id(passage), at) not in self._own]

    def _others(self, passage: Passage, places: Iterable[int], *known: str) -> int:
        words = vocabulary(*known or ("idle", "heading", "code", "everyday"))
        rest = (token for token in self._rest(passage, places) if self._companions.isdisjoint(token.tags))
        return other_words(rest, words)

    # Whether a phrase is a rule

    @cached_property
    def _accepted(self) -> list[Phrase]:
        return [phrase for phrase in self._phrases if phrase.value is not None and self._is_rule(phrase)]

    def _is_rule(self, phrase: Phrase) -> bool:
        clause, topic = phrase.clause, phrase.topics[0]
        is_allowed = clause.force == "permission" and not phrase.is_rejected
        if is_allowed or "waived" in phrase.context or clause.sentence[-1].stop == "?":
            return False
        if self._explains_a_command(phrase):
            return False
        is_listed = "inventory label" in self._kinds_above | phrase.context and clause.force == "statement"
        if is_listed and topic in (Topic.STRICT_TYPES, Topic.NAMED_RULE) and not self._is_labelled_as_rules():
            return False
        if topic is Topic.CREDITED_TOOL:
            return self._states_a_rule_of_its_own(phrase)
        if topic is Topic.NAMED_RULE:
            return self._names_a_tool or "style label" in self._kinds_above or self._is_order(phrase)
        return self._is_meant(phrase) if phrase.clarity == "clear" else self._is_about_code(phrase)

    def _is_order(self, phrase: Phrase) -> bool:
        clause = phrase.clause.host or phrase.clause
        return phrase.is_rejected or not {phrase.clause.force, clause.force}.isdisjoint(("order", "ban"))

    def _is_labelled_as_rules(self) -> bool:
        return bool(self._labels) and not kinds_of(self._labels[0]).isdisjoint(("rules label",))

    def _explains_a_command(self, phrase: Phrase) -> bool:
        """What follows a command tells what it does. Among style rules, a value after one is still a rule."""
        if phrase.topics[0] in CHOICES and lists_style_rules(self._document, self._block):
            return False
        sentence_start, start = phrase.clause.sentence[0].start, phrase.passage.start_of(phrase.places)
        return any(sentence_start <= at <= start for at in self._command_starts)

    def _states_a_rule_of_its_own(self, credit: Phrase) -> bool:
        """As opposed to saying which tool is used, or what the tool does about commits."""
        rest = [token for each in self._passages for token in self._rest(each, range(len(each.tokens)))]
        is_order = any(each and each.force in ("order", "ban") for p in self._passages for each in p.clauses)
        is_on_style = "style label" in self._kinds_above or (is_order and credit.clarity == "clear")
        is_about_running = any(at < credit.passage.start_of(credit.places) for at in self._command_starts)
        says_more = other_words(rest, vocabulary("idle", "heading", "upkeep")) > 1
        return is_on_style and says_more and not is_about_running and "workflow" not in kinds_of(rest)

    def _is_meant(self, phrase: Phrase) -> bool:
        """Outside an order, a bare phrase such as "type hints" is more often a subject than a rule."""
        passage = phrase.passage
        near, everywhere = (self._others(passage, at) for at in (phrase.item, range(len(passage.tokens))))
        if "style label" in self._kinds_above or self._names_a_tool:
            is_aside = phrase.clause.link == "aside" and not self._is_order(phrase) and not self._names_a_tool
            return near <= _MOST_IN_AN_ITEM and not (is_aside and everywhere > _MOST_IN_AN_ITEM)
        if self._is_order(phrase):
            return near <= _MOST_IN_AN_ITEM and everywhere <= _MOST_IN_A_PASSAGE
        return everywhere <= 1

    def _is_about_code(self, phrase: Phrase) -> bool:
        """Each sign that the subject is code makes up for a word that may change the subject."""
        passage, item = phrase.passage, phrase.item
        setting = [*_scene_of(phrase), *item]
        rest = self._rest(passage, setting)
        if self._is_about_other_text(phrase, rest):
            return False
        has_company = any(
            other.topics != phrase.topics and other.topics[0] not in CITATIONS and other.clarity != "vague"
            for other in self._phrases
        )
        is_among_rules = has_company or self._names_a_tool
        is_labelled = "style label" in self._kinds_above
        speaks_of_code = bool(languages_in(rest)) or any(vocabulary("code") & token.tags for token in rest)
        others = self._others(passage, item if is_among_rules else setting)
        is_under_a_subject = bool(self._labels) and not is_labelled and not self._is_general(self._labels[0])
        if phrase.clarity != "vague":
            nouns = self._others(passage, _nouns_at(passage, item if is_among_rules else setting))
            signs = is_labelled + 2 * is_among_rules + speaks_of_code
            return others + 2 * nouns + is_under_a_subject <= 1 + signs
        if is_among_rules:
            return others <= 1
        is_plain_order = (
            self._is_order(phrase) and not is_under_a_subject and phrase.topics[0] is Topic.INDENT
        )
        is_alone = not self._others(passage, setting, "idle", "heading", "code")
        return (not others and speaks_of_code) or (is_alone and (is_labelled or is_plain_order))

    def _is_about_other_text(self, phrase: Phrase, rest: Tokens) -> bool:
        if "other text" in kinds_of([token for token in rest if phrase.companions.isdisjoint(token.tags)]):
            return True
        above = surroundings.labels_above(self._document, self._block)
        heading = self._block.section.heading
        nearest = (*above[:1], *((above and heading and [tokens_of(self._document, heading).tokens]) or ()))
        is_on_commits = any("commits label" in kinds_of(label) for label in above)
        return is_on_commits or any(map(surroundings.heads_other_text, nearest))

    # The demand that it makes

    def _demand(self, phrase: Phrase, topic: Topic) -> Demand:
        passage = phrase.passage
        languages = next(filter(None, map(languages_in, self._texts_around(phrase))), ())
        is_for_others_too = set(languages_in(passage.tokens)) - set(languages)
        assert phrase.value is not None
        return Demand(
            topic=topic,
            value=phrase.value,
            text=self._quotation(phrase),
            line=self._block.line_at(passage.start_of(phrase.places)),
            languages=languages or surroundings.languages_in_name(self._document),
            folders=tuple(surroundings.folders_in(passage.tokens, self._labels)),
            is_absolute=topic in CHOICES and not is_for_others_too and self._is_absolute(phrase),
        )

    def _texts_around(self, phrase: Phrase) -> Iterator[Tokens]:
        """Those that may name its language, nearest first."""
        passage, item = phrase.passage, phrase.item
        yield passage.tokens[item.start : item.stop]
        yield from (
            each.tokens
            for each in phrase.clause.dependents
            if each.start > passage.ends[item.start] and len(each.tokens) <= 4
        )
        yield passage.tokens[: item.start]
        yield from (each.tokens for each in reversed(self._before(passage)))
        yield from self._labels

    def _before(self, passage: Passage) -> list[Passage]:
        return [each for each in self._passages if each.ends[0] < passage.ends[0]]

    def _is_absolute(self, phrase: Phrase) -> bool:
        """Whether nothing in its passage, before it or above it narrows it."""
        passage, item = phrase.passage, phrase.item
        if self._block.quoted or phrase.clause.force == "example" or "hedged" in phrase.context:
            return False
        if phrase.clause.force == "ban" and not phrase.is_rejected and not phrase.is_a_limit:
            return False  # The ban in "avoid semicolons, double quotes" may or may not reach so far.
        if phrase.clarity == "vague" and phrase.topics[0] is Topic.LINE_LENGTH and not self._names_a_tool:
            return False
        # Later items of a list may say anything, unless they go on with this one.
        later = (each for each in passage.items() if each.start >= item.stop)
        is_apart = (
            each.start
            for each in later
            if passage.tokens[each.start - 1].word == ","
            and passage.tokens[each.start].word not in vocabulary("preposition")
        )
        stretches = [(each, len(each.tokens)) for each in self._before(passage)]
        stretches.append((passage, next(is_apart, len(passage.tokens))))
        if any(self._others(each, range(end), "idle", "version") for each, end in stretches):
            return False
        above = surroundings.labels_above(self._document, self._block)
        if "doubtful label" in self._kinds_above or any(map(surroundings.heads_other_text, above)):
            return False
        return not above or self._is_general(above[0]) or bool(languages_in(above[0]))

    def _quotation(self, phrase: Phrase) -> str:
        """Its item when that says nothing else. Otherwise its own words, with those that reject them."""
        passage, item, places = phrase.passage, phrase.item, phrase.places
        if phrase.topics[0] in (Topic.NAMED_RULE, Topic.BANNED_NAME):
            return f"{'no ' * (phrase.topics[0] is Topic.BANNED_NAME)}`{phrase.value}`"
        is_shared = any(
            other.passage is passage and other.topics != phrase.topics and other.places.start in item
            for other in self._accepted
        )
        if not is_shared and not self._others(passage, item, "idle"):
            places = item
        elif phrase.is_rejected and not is_shared and item.start < places.start:
            places = range(item.start, places.stop)
        text = self._block.text[passage.start_of(places) : passage.end_of(places)].replace("\n", " ")
        lacks_its_negation = phrase.is_rejected and places == phrase.places and not phrase.is_a_limit
        return "no " * lacks_its_negation + text + ")" * (text.count("(") - text.count(")"))

    def _possible_rule_names(self) -> Iterator[Demand]:
        """Each short item, as a demand that holds only if some lint rule is named after it."""
        for passage in (each for each in self._passages if "waived" not in kinds_of(each.tokens)):
            languages = next(filter(None, map(languages_in, (passage.tokens, *self._labels))), ())
            for item in passage.items():
                clause, start = passage.clauses[item.start], passage.start_of(item)
                said = (passage.tokens[at] for at in item)
                words = gist(
                    (t.text if t.is_code else t.word for t in said), bool(clause and clause.force == "ban")
                )
                if _SHORTEST_GIST <= len(words) <= _LONGEST_GIST:
                    text, line = self._block.text[start : passage.end_of(item)], self._block.line_at(start)
                    yield Demand(Topic.PARAPHRASED_RULE, " ".join(sorted(words)), text, line, languages, ())


def _phrases_and_citations(passage: Passage) -> list[Phrase]:
    """A name that has a topic of its own is no citation."""
    found = phrases_in(passage, "style")
    taken = {at for phrase in found for at in phrase.places}
    cited = phrases_in(passage, "style-citations")
    return [*found, *(each for each in cited if each.value is not None and taken.isdisjoint(each.places))]


def _scene_of(phrase: Phrase) -> Iterator[int]:
    """The places that say what a phrase's item is about: all before it, its host's end, and conditions."""
    passage, own = phrase.passage, phrase.clause
    yield from range(phrase.item.start)
    for at in range(phrase.item.stop, len(passage.tokens)):
        clause = passage.clauses[at]
        is_a_condition = clause and clause.host is own and clause.words[0] in vocabulary("condition")
        if is_a_condition or (own.link == "subordinate" and clause is own.host):
            yield at


def _nouns_at(passage: Passage, places: Iterable[int]) -> Iterator[int]:
    """Code, plurals, subjects, and words after an article or a preposition."""
    for at in places:
        token, clause = passage.tokens[at], passage.clauses[at]
        is_first = not at or passage.clauses[at - 1] is not clause
        is_subject = is_first and clause is not None and clause.force != "order"
        is_announced = not is_first and passage.tokens[at - 1].word in vocabulary("determiner", "preposition")
        is_a_folder = token.text.endswith("/")
        if not is_a_folder and (token.is_code or "<s>" in token.tags or is_subject or is_announced):
            yield at
