"""Style rules in wordings that no phrase has, told by the words of rules/style-cues.toml."""

from collections.abc import Iterator, Sequence

from ctxaudit.claims.style.passages import Tokens
from ctxaudit.claims.style.phrases import Cue, Phrase, matched, topics_named
from ctxaudit.claims.style.relevance import credits_a_rule
from ctxaudit.claims.style.surroundings import (
    EVERYDAY,
    Remainder,
    Surroundings,
    is_general,
    lists_style_rules,
)
from ctxaudit.claims.style.vocabulary import names_a_tool, other_words, says
from ctxaudit.documents import Block, Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import possible_rules
from ctxaudit.toolchain.linters.topics import CITATIONS, LAYOUT, PRINTED, Topic

_NO_DEMANDS = ("waived", "tolerated")
_LONGEST = 200
_MOST_WITH_BOTH_SIGNS, _MOST_WITH_ONE_SIGN = 5, 2
"""Words that the cue leaves unexplained. The signs of a rule are an order, and a heading on style."""


def possible_cues(document: Document, block: Block) -> set[Topic]:
    """Cheap. A long text has some cue's words by chance, so it is read only among style rules."""
    if len(block.text) > _LONGEST and not lists_style_rules(document, block):
        return set()
    names = possible_rules(document, block, rules("style-cues"))
    return {topic for name in names for topic in topics_named(name)}


def cues_in(around: Surroundings, accepted: Sequence[Phrase]) -> Iterator[Phrase]:
    """Those that state a rule, and share neither a topic nor a word with an accepted phrase."""
    cues = [cue for passage in around.passages for cue in matched(passage, "style-cues", Cue)]
    if not cues or around.is_under_other_text:
        return
    stated = {_subject(phrase) for phrase in accepted}
    unread = Remainder([phrase for phrase in accepted if phrase.topic not in CITATIONS])
    for cue in cues:
        own = list(cue.own_places())
        is_new = len(unread.tokens(cue.passage, own)) == len(own) and _is_a_rule(around, cue)
        if is_new and cue.value is not None and _subject(cue) not in stated:
            stated.add(_subject(cue))
            yield cue


def _subject(phrase: Phrase) -> object:
    return phrase.value if phrase.topic in (Topic.IDIOM, Topic.ADVISED_NAME) else phrase.topic


def _may_be_of_other_text(around: Surroundings, cue: Phrase, rest: Tokens) -> bool:
    rivals = (phrase for phrase in around.phrases if phrase.topic is cue.topic)
    return bool(other_words(rest, *EVERYDAY)) or any(phrase.is_said_to_be("waived") for phrase in rivals)


def _is_layout(cue: Phrase) -> bool:
    return cue.topic in LAYOUT or cue.value in (*PRINTED, "bracket-spacing", "bare-keys")


def _is_a_rule(around: Surroundings, cue: Phrase) -> bool:
    passage = cue.passage
    forces = {clause.force for clause in passage.clauses if clause}
    is_an_open_question = cue.clause.sentence[-1].stop == "?" and passage is around.passages[-1]
    if is_an_open_question or any(says(passage.tokens, it) for it in _NO_DEMANDS):
        return False
    if cue.clarity == "heading":
        return False
    if cue.topic is Topic.CREDITED_TOOL:
        # On its own, "PHPStan catches bugs" only praises a tool.
        is_alone = len(around.passages) == 1 and cue.item.start == 0 and not around.block.spans
        return not is_alone and credits_a_rule(around, cue)
    is_ordered = not forces.isdisjoint(("order", "ban"))
    if around.command_starts and cue.topic is not Topic.STYLE_GUIDE:
        return False
    rest = Remainder([*around.phrases, cue]).unexplained(passage, passage.places)
    if says(rest, "other text") or says(rest, "task"):
        return False
    if cue.clarity == "ambiguous" and _may_be_of_other_text(around, cue, rest):
        return False
    others = other_words((token for token in rest if not token.is_code), *EVERYDAY)
    if around.is_among_style_rules and is_ordered:
        return others <= _MOST_WITH_BOTH_SIGNS
    describes_a_tool = names_a_tool(passage.tokens[: cue.item.start]) and not is_ordered
    if around.is_among_style_rules or is_ordered:
        return others <= _MOST_WITH_ONE_SIGN and not describes_a_tool
    # A house style is often told as a fact, in a line that speaks of nothing else.
    if others or describes_a_tool or not _is_layout(cue) or not all(map(is_general, around.above[:1])):
        return False
    return not any(around.rest.count(it, it.places, *EVERYDAY) for it in around.passages if it is not passage)
