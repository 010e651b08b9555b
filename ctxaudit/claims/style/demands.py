"""The values that a document demands of its code's style, each with the code that it is for."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.memo import fact
from ctxaudit.claims.style.cues import cues_in
from ctxaudit.claims.style.extent import goes_further, is_absolute, says_no_more
from ctxaudit.claims.style.passages import Passage, Tokens, passages_of
from ctxaudit.claims.style.phrases import Cue, Phrase, matched
from ctxaudit.claims.style.relevance import is_a_rule
from ctxaudit.claims.style.rule_names import gist
from ctxaudit.claims.style.samples import sampled
from ctxaudit.claims.style.surroundings import Surroundings, lists_style_rules
from ctxaudit.claims.style.vocabulary import (
    folders_in,
    languages_in,
    names_a_tool,
    other_words,
    says,
    tools_in,
    vocabulary,
)
from ctxaudit.documents import Block, Document
from ctxaudit.documents.structure import COLONS
from ctxaudit.prose.reading import tokens_of
from ctxaudit.prose.tokens import tokenise
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.linters.topics import CHOICES, CITATIONS, Topic, Value

_LONGEST_TITLE, _LONGEST_ASIDE = 8, 4
_GIST_SIZES = range(2, 8)
_INSTRUCTION_FILES = {SHARED_FILE, *(name for agent in AGENTS.values() for name in agent.instruction_files)}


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
    is_a_label: bool = False
    """Whether it is only the name of a lint rule, which the rest of its line puts into words."""
    is_cued: bool = False
    """Whether only a few of its words were recognised, so that it may ask for more than its topic."""
    variants: frozenset[str] = frozenset()
    """The forms of its value that it names, such as the extension that imports must have."""
    goes_further: bool = False
    """Whether its words ask for more than any lint rule on its topic."""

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
    tools: frozenset[str] = frozenset()
    """The tools that such lines name."""


def rules_in(
    document: Document,
    block: Block,
    *,
    may_cite: bool = False,
    may_cue: bool = False,
    label: str | None = None,
) -> Sequence[StyleRule]:
    """One for an item or a row that opens with a demand. Otherwise one for each line with a demand.

    With `may_cite`, a block with no phrase of a topic is still read for the names of lint rules.
    `label` is such a name, under which the whole block stands, or which it gives as plain text.
    With `may_cue`, it is also read for cues and samples.
    """
    is_only_a_link = any(link.label == block.text for link in block.links)
    if block.kind not in ("paragraph", "item", "row") or is_only_a_link:
        return ()
    around = Surroundings(document, block, may_cite)
    is_listed = may_cite and lists_style_rules(document, block)
    may_paraphrase = is_listed and not (around.phrases and around.command_starts)
    accepted = [phrase for phrase in around.phrases if is_a_rule(around, phrase)]
    demands = _settled(
        _demand(around, phrase, topic, accepted) for phrase in accepted for topic in phrase.topics
    )
    if block.bold and block.text.partition(":")[0] == block.bold.removesuffix(":"):
        # In "Strict typing: no `any`", the label only names the rule that follows it.
        demands = [demand for demand in demands if demand.text not in block.bold] or demands
    is_bare = says_no_more(around, accepted)
    if may_cue and not is_bare:
        demands += (_cued_demand(around, cue) for cue in cues_in(around, accepted))
        demands += _sampled_demands(around, demands)
    if may_paraphrase and not is_bare and all(phrase.topic in CITATIONS for phrase in around.phrases):
        demands += _possible_rule_names(around)
    if (
        label
        and not is_bare
        and all(demand.value != label for demand in demands)
        and _explains_a_rule(around)
    ):
        demands.append(Demand(Topic.NAMED_RULE, label, f"`{label}`", block.line, (), (), is_a_label=True))
    if not demands or any(says(each, "no rules label") for each in around.labels):
        return ()
    if is_bare or (block.kind != "paragraph" and demands[0].line == block.line):
        tools = frozenset(name for each in around.passages if is_bare for name in tools_in(each.tokens))
        return [StyleRule(block.line, block.end_line, demands, is_bare, tools)]
    by_line = groupby(sorted(demands, key=lambda demand: demand.line), lambda demand: demand.line)
    return [StyleRule(line, line, list(group), False) for line, group in by_line]


def complaints_under(document: Document, block: Block) -> list[Demand]:
    """Under "Common lint errors", each item is something that the linter reports."""
    if block.kind != "heading" and not (block.kind == "paragraph" and block.text.endswith(COLONS)):
        return []
    cues = (cue for passage in passages_of(document, block) for cue in matched(passage, "style-cues", Cue))
    return [
        Demand(cue.topic, cue.value, block.text, block.line, (), ())
        for cue in cues
        if cue.clarity == "heading" and cue.value
    ]


def _explains_a_rule(around: Surroundings) -> bool:
    """Whether it stands anywhere under a heading on style or a linter, and makes no exception."""
    is_on_style = any(says(each, "style label") or names_a_tool(each) for each in around.above)
    is_an_exception = any(says(each.tokens, "exempting") for each in around.passages)
    return is_on_style and not is_an_exception and not around.command_starts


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


def _demand(around: Surroundings, phrase: Phrase, topic: Topic, accepted: Sequence[Phrase]) -> Demand:
    assert phrase.value is not None
    passage = phrase.passage
    languages = _first_languages(around.document, _texts_around(around, phrase))
    is_for_others_too = not set(languages).issuperset(languages_in(passage.tokens))
    titles = (token for label in _narrowing_labels(around) if len(label) <= _LONGEST_TITLE for token in label)
    names = (token.text if token.is_code else token.word for token in titles if token.text[0].isalnum())
    return Demand(
        topic=topic,
        value=phrase.value,
        text=_quotation(around, phrase, accepted),
        line=passage.line_of(phrase.places),
        languages=languages,
        folders=(*folders_in(passage.tokens), *names),
        is_absolute=topic in CHOICES and not is_for_others_too and is_absolute(around, phrase),
        variants=phrase.variants,
        goes_further=goes_further(around.rest, phrase),
    )


def _narrowing_labels(around: Surroundings) -> Sequence[Tokens]:
    """The title of a file such as AGENTS.md names the project, even if a package has that name too."""
    document = around.document
    titles = [section.heading for section in document.sections if section.level == 1 and section.heading]
    if len(titles) != 1 or basename(document.path) not in _INSTRUCTION_FILES:
        return around.labels
    return [label for label in around.labels if label != tokens_of(document, titles[0]).tokens]


def _cued_demand(around: Surroundings, cue: Phrase) -> Demand:
    demand = _demand(around, cue, cue.topic, ())
    text = _closed(cue.passage.text_of(_tidied(cue.passage, cue.item, cue.item)))
    return demand._replace(text=text, is_absolute=False, is_cued=True)


def _sampled_demands(around: Surroundings, stated: Sequence[Demand]) -> list[Demand]:
    said = [token for passage in around.passages for token in passage.tokens if not token.is_code]
    return [
        Demand(*sample, _first_languages(around.document, (said, *around.labels)), (), is_cued=True)
        for sample in sampled(around)
        if all((demand.topic, demand.value) != sample[:2] for demand in stated)
    ]


def _texts_around(around: Surroundings, phrase: Phrase) -> Iterator[Tokens]:
    """Those that may name a phrase's language, nearest first."""
    passage, item = phrase.passage, phrase.item
    # "XML documentation" is written in C#, and "Go formatting" is of Go.
    own = set(phrase.own_places())
    is_a_format = languages_in([passage.tokens[at] for at in sorted(own)]) == ("other",)
    yield [passage.tokens[at] for at in item if not (is_a_format and at in own)]
    if item.stop + 1 < len(passage.tokens) and (following := passage.clauses[item.stop + 1]):
        is_its_aside = following.link == "aside" and len(following.tokens) <= _LONGEST_ASIDE
        yield following.tokens if is_its_aside else ()
    yield passage.tokens[: item.start]
    yield from (each.tokens for each in reversed(around.passages_before(passage)))
    yield from around.labels


def _first_languages(document: Document, texts: Iterable[Tokens]) -> tuple[str, ...]:
    return next(filter(None, map(languages_in, texts)), ()) or _languages_in_name(document)


@fact
def _languages_in_name(document: Document) -> tuple[str, ...]:
    stem = basename(document.path).rpartition(".")[0]
    return languages_in(tokenise(stem.replace("_", " ").replace(".", " ")).tokens)


def _quotation(around: Surroundings, phrase: Phrase, accepted: Sequence[Phrase]) -> str:
    """Its item when that says nothing else. Otherwise its own words, with those that reject them."""
    passage, item, places = phrase.passage, phrase.item, phrase.places
    if phrase.topic in (Topic.NAMED_RULE, Topic.BANNED_NAME):
        return f"{'no ' * (phrase.topic is Topic.BANNED_NAME)}`{phrase.value}`"
    others = (each for each in accepted if each.passage is passage and each.topic is not phrase.topic)
    if not any(each.places.start in item and each.places.start != places.start for each in others):
        if not around.rest.count(passage, item, "idle"):
            places = item
        elif phrase.is_rejected:
            places = range(item.start, places.stop)
    places = _tidied(passage, places, places if phrase.is_rejected else item)
    is_negated = passage.tokens[places.start].word in vocabulary("banning") or phrase.is_a_limit
    lacks_its_negation = phrase.is_rejected and places == phrase.places and not is_negated
    return "no " * lacks_its_negation + _closed(passage.text_of(places))


def _tidied(passage: Passage, places: range, item: range) -> range:
    """With no "and" before it, and with the noun that ends its item, as "lines" does in "80-column lines"."""
    start, stop, tokens = places.start, places.stop, passage.tokens
    start += len(places) > 1 and tokens[start].word in vocabulary("joining")
    stop += stop + 1 == item.stop and other_words([tokens[stop]], "grammar") > 0
    return range(start, stop)


def _closed(text: str) -> str:
    return text + ")" * (text.count("(") - text.count(")"))


def _possible_rule_names(around: Surroundings) -> Iterator[Demand]:
    """Each short item, as a demand that holds only if some lint rule is named after it."""
    for passage in (each for each in around.passages if not says(each.tokens, "waived")):
        languages = _first_languages(around.document, (passage.tokens, *around.labels))
        for item in passage.items:
            clause, said = passage.clauses[item.start], passage.tokens[item.start : item.stop]
            written = [token.text if token.is_code else token.word for token in said]
            words = gist(written, clause is not None and clause.force == "ban")
            if len(words) in _GIST_SIZES:
                value, text = " ".join(sorted(words)), passage.text_of(item)
                yield Demand(Topic.PARAPHRASED_RULE, value, text, passage.line_of(item), languages, ())
