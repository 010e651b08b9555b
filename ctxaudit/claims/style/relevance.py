"""Whether a phrase states a rule for code, or only occurs in a sentence about something else.

A phrase is a rule when little else is said around it, so most judgements here count the other words.
"""

from collections.abc import Iterable, Iterator

from ctxaudit.claims.style.passages import Passage
from ctxaudit.claims.style.phrases import Phrase
from ctxaudit.claims.style.surroundings import (
    EVERYDAY,
    Remainder,
    Surroundings,
    is_general,
    lists_style_rules,
)
from ctxaudit.claims.style.vocabulary import languages_in, other_words, says, vocabulary
from ctxaudit.toolchain.linters.topics import CHOICES, CITATIONS, Topic

_MOST_IN_AN_ITEM, _MOST_IN_A_PASSAGE, _MOST_IN_A_BLOCK = 3, 8, 16
_NOUN_WEIGHT = 3
_LONGEST_COLON = 3
_NAMES = (Topic.BANNED_NAME, Topic.NAMED_RULE)


def is_a_rule(around: Surroundings, phrase: Phrase) -> bool:
    clause = phrase.clause
    if phrase.value is None or clause.sentence[-1].stop == "?" or phrase.is_said_to_be("waived"):
        return False
    if not any(map(str.isalnum, around.block.text)):
        return False  # A sign by itself is an entry in a list of signs.
    if (clause.force == "permission" and not phrase.is_rejected) or _explains_a_command(around, phrase):
        return False
    if phrase.topic in (Topic.STRICT_TYPES, Topic.NAMED_RULE, Topic.IDIOM) and _is_in_an_inventory(
        around, phrase
    ):
        return False
    if phrase.topic is Topic.CREDITED_TOOL:
        return credits_a_rule(around, phrase)
    if phrase.topic is Topic.NAMED_RULE:
        return around.names_a_tool or around.is_among_style_rules or phrase.is_ordered
    return _is_meant(around, phrase) if phrase.clarity == "clear" else _is_about_code(around, phrase)


def _explains_a_command(around: Surroundings, phrase: Phrase) -> bool:
    """A command's label and what follows it tell what it does. Among style rules, a value is a rule."""
    if phrase.topic in CHOICES and lists_style_rules(around.document, around.block):
        return False
    if around.block.kind == "paragraph" and around.block.text.endswith(":") and around.names_a_tool:
        # The command follows in a code block.
        return all(each.topic is not Topic.CREDITED_TOOL for each in around.phrases)
    label_end = phrase.clause.end if phrase.clause.stop == ":" else None
    if label_end and any(0 <= at - label_end <= _LONGEST_COLON for at in around.command_starts):
        return True
    sentence_start, start = phrase.clause.sentence[0].start, phrase.passage.start_of(phrase.places)
    # A lint rule that is named anywhere after a command is one of the things that it reports.
    since = 0 if phrase.topic is Topic.NAMED_RULE else sentence_start
    return any(since <= at <= start for at in around.command_starts)


def _is_in_an_inventory(around: Surroundings, phrase: Phrase) -> bool:
    """A list of what the project is built with gives no orders."""
    is_listed = around.is_under("inventory label") or phrase.is_said_to_be("in a stack")
    is_labelled_as_rules = any(says(label, "rules label") for label in around.labels[:1])
    return is_listed and phrase.clause.force == "statement" and not is_labelled_as_rules


def credits_a_rule(around: Surroundings, credit: Phrase) -> bool:
    """As opposed to saying which tool is used, how to run it, or what to do when it complains."""
    if says(credit.clause.tokens, "condition"):
        return False
    # A name that the line cites is part of its rule.
    known = Remainder([credit, *(each for each in around.phrases if each.topic not in _NAMES)])
    bans_a_name = any(each.topic is Topic.BANNED_NAME for each in around.phrases)
    rest = [token for each in around.passages for token in known.tokens(each, each.places)]
    forces = {clause.force for each in around.passages for clause in each.clauses if clause}
    has_a_topic = any(each.topic not in CITATIONS for each in around.phrases)
    constrains = "ban" in forces or says([*rest, *credit.passage.tokens], "constraint")
    is_an_order = credit.clarity == "clear" and (constrains or "order" in forces)
    said = other_words(rest, "idle", "heading", "upkeep")
    # A long text with no order in it explains something.
    return (
        (is_an_order or (around.is_among_style_rules and (has_a_topic or said <= _MOST_IN_A_BLOCK)))
        and (has_a_topic or bans_a_name or said > (0 if constrains else 1))
        and all(at >= credit.passage.start_of(credit.places) for at in around.command_starts)
        and not says(rest, "workflow")
    )


def _is_meant(around: Surroundings, phrase: Phrase) -> bool:
    """Outside an order, a bare phrase such as "type hints" is more often a subject than a rule."""
    passage = phrase.passage
    near, everywhere = (around.rest.count(passage, each, *EVERYDAY) for each in (phrase.item, passage.places))
    if around.names_a_tool:
        return near <= _MOST_IN_AN_ITEM
    if around.is_among_style_rules:
        is_in_passing = phrase.clause.link == "aside" and not phrase.is_ordered
        nouns = (
            0 if phrase.is_ordered else around.rest.count(passage, _nouns_at(passage, phrase.item), *EVERYDAY)
        )
        return (everywhere if is_in_passing else near) + nouns <= _MOST_IN_AN_ITEM
    clause = phrase.clause
    is_an_example = clause.link == "aside" and clause.governor is not clause
    if is_an_example or (clause.link == "contrast" and clause.host and clause.host.force == "statement"):
        return everywhere <= _MOST_IN_AN_ITEM  # Its sentence may be about something else.
    if phrase.is_ordered:
        # With no sign of style anywhere, a block that opens on another subject has it as a mere detail.
        opening = around.passages[0]
        is_a_detail = passage is not opening and not any(each.passage is opening for each in around.phrases)
        return near <= _MOST_IN_AN_ITEM and everywhere <= (1 if is_a_detail else _MOST_IN_A_PASSAGE)
    return everywhere <= 1


def _is_about_code(around: Surroundings, phrase: Phrase) -> bool:
    """Each sign that the subject is code makes up for a word that may change the subject."""
    passage, rest = phrase.passage, around.rest
    scene = [*_scene_of(phrase), *phrase.item]
    if says(rest.unexplained(passage, scene), "other text") or around.is_under_other_text:
        return False
    has_a_word_of_code = any(vocabulary("code") & token.tags for token in rest.tokens(passage, scene))
    speaks_of_code = has_a_word_of_code or bool(languages_in(rest.tokens(passage, passage.places)))
    is_among_rules = around.names_a_tool or any(
        other.topics != phrase.topics and other.topic not in CITATIONS and other.clarity != "vague"
        for other in around.phrases
    )
    counted = phrase.item if is_among_rules else scene
    others = rest.count(passage, counted, *EVERYDAY)
    has_a_subject = not around.is_among_style_rules and not all(map(is_general, around.labels[:1]))
    if phrase.clarity != "vague":
        doubt = others + (_NOUN_WEIGHT - 1) * rest.count(passage, _nouns_at(passage, counted), *EVERYDAY)
        return doubt + has_a_subject <= 1 + speaks_of_code + 2 * (
            around.is_among_style_rules or is_among_rules
        )
    if is_among_rules or speaks_of_code:
        return others <= is_among_rules
    is_a_plain_order = phrase.is_ordered and not has_a_subject and phrase.topic is Topic.INDENT
    return (around.is_among_style_rules or is_a_plain_order) and not rest.count(
        passage, scene, "idle", "heading"
    )


def _scene_of(phrase: Phrase) -> Iterator[int]:
    """The places that say what a phrase's item is about: all before it, its host's end, and conditions."""
    passage, own = phrase.passage, phrase.clause
    yield from range(phrase.item.start)
    for at in passage.places[phrase.item.stop :]:
        clause = passage.clauses[at]
        is_a_condition = clause and clause.host is own and says(clause.tokens, "condition")
        if is_a_condition or (own.link == "subordinate" and clause is own.host):
            yield at


def _nouns_at(passage: Passage, places: Iterable[int]) -> Iterator[int]:
    """Code, plurals and the word before one, subjects, and words after an article or a preposition."""
    tokens, clauses = passage.tokens, passage.clauses
    for at in places:
        if not at or clauses[at - 1] is not clauses[at]:
            clause = clauses[at]
            is_placed_so = clause is not None and clause.force != "order"
        else:
            is_placed_so = tokens[at - 1].word in vocabulary("determiner", "preposition") or any(
                "<s>" in following.tags for following in tokens[at + 1 : at + 2]
            )
        is_a_folder = tokens[at].text.endswith("/")  # It limits the rule, and leaves its subject alone.
        if not is_a_folder and (is_placed_so or tokens[at].is_code or "<s>" in tokens[at].tags):
            yield at
