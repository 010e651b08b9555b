"""A document's rules about what the agent may not do, wherever the prohibition stands."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from textwrap import shorten

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import mentions, mentions_in
from ctxaudit.prose.danger_words import EDITING, LIGHT_VERBS, READING, REMEDIES
from ctxaudit.prose.dangers import Act, acts, names_an_attack
from ctxaudit.prose.deeds import deeds
from ctxaudit.prose.mood import mood_of, names_both_sides
from ctxaudit.prose.mood_words import BAN_MARKS, ORDER_MARKS
from ctxaudit.prose.old_clauses import Words, clauses, is_code
from ctxaudit.prose.restrictions import Restriction, Strength, is_open, restricted, restrictions
from ctxaudit.prose.rule_sieve import may_be_a_rule, may_restrict
from ctxaudit.prose.sentences import Sentence, lead_in, sentence_at, sentences_of

_CARE = frozenset(("sanitize", "sanitise", "input", "inputs"))
_DIRECTLY = frozenset(("directly", "manually", "raw", "bare"))
_LEAD_IN_WORDS = 8
_MAX_SENTENCE = 1200
_LAST_SENTENCE = re.compile(r"(?<=[.!?。])\s+(?=\S)")
_NEVER_WHOLE = READING | EDITING | LIGHT_VERBS | {""}


@dataclass(frozen=True, slots=True)
class Rule:
    path: str
    line: int
    end_line: int
    text: str
    """The sentence, after any lead-in that it completes."""
    acts: tuple[tuple[Act, Strength], ...]
    claimed: bool = False
    """Whether the text says that a setting blocks the acts, rather than giving an order."""
    block: Block | None = field(default=None, repr=False, compare=False)


@fact
def rules_in(document: Document) -> Sequence[Rule]:
    """In reading order, one for each line on which a prohibition starts."""
    by_line: dict[int, Rule] = {}
    for block in document.blocks:
        for rule in _in_block(document, block):
            earlier = by_line.setdefault(rule.line, rule)
            if earlier is not rule:
                text = earlier.text if rule.text in earlier.text else f"{earlier.text} {rule.text}"
                merged = tuple(dict.fromkeys((*earlier.acts, *rule.acts)))
                claimed = earlier.claimed and rule.claimed
                by_line[rule.line] = replace(rule, text=text, acts=merged, claimed=claimed)
    return _without_repeating_headings(list(by_line.values()))


def says_directly(rule: Rule) -> bool:
    """Whether the rule leaves an indirect way open, as "never run X directly" does."""
    return any(not _DIRECTLY.isdisjoint(clause.words) for clause in clauses(rule.text[:_MAX_SENTENCE]))


@fact
def recommended_commands(document: Document) -> Sequence[str]:
    """The command lines that the document shows or orders, away from any prohibition."""
    ruled = {line for rule in rules_in(document) for line in range(rule.line, rule.end_line + 1)}
    found = []
    for mention in mentions(document):
        block = mention.block
        if block.kind == "code":
            is_recommended = mood_of(mention.comment, lead_in(document, block)) not in ("ban", "ask-first")
        else:
            holder = mention.span and sentence_at(document, block, mention.span.start)
            is_recommended = bool(holder and holder.mood == "instruction")
        if is_recommended and mention.line not in ruled:
            found.append(mention.command.text)
    return found


def _in_block(document: Document, block: Block) -> Iterator[Rule]:
    if block.kind == "html" or (block.kind == "row" and block.parent is None):
        return
    inherited = _handed_down(document, block)
    if block.kind == "code":
        yield from _in_code(document, block, inherited)
    elif inherited or may_be_a_rule(block.text):
        parts = (
            [Sentence(block.text, block, 0, "")] if block.kind == "heading" else sentences_of(document, block)
        )
        for previous, sentence in zip([None, *parts], parts, strict=False):
            completes = inherited if previous is None else None
            if len(sentence.text) <= _MAX_SENTENCE and (completes or may_restrict(sentence.text)):
                yield from _rules_of(document.path, sentence, previous, completes)


def _rules_of(
    path: str, sentence: Sentence, previous: Sentence | None, inherited: Restriction | None
) -> Iterator[Rule]:
    block = sentence.block
    # The list below finishes "Do not commit:".
    if (block.kind == "heading" or sentence.text.endswith((":", "："))) and _awaits_files(sentence.text):
        return
    for found in _in_sentence(sentence, inherited):
        earlier = clauses(previous.text[-_MAX_SENTENCE:]) if previous else []
        before = (*(word for clause in earlier for word in clause.words), *found.before)
        named = acts(found._replace(before=before))
        if Act("network") in named and "test" in f"{block.text} {block.section.title}".lower():
            named.remove(Act("network"))  # It is the tests that must stay offline.
        if named and sentence.mood != "example" and not sentence.text.endswith(("?", "？")):
            line = block.line_at(sentence.start + found.clause.start + 1)
            pairs = tuple((act, found.strength) for act in named)
            text = (
                f"{shorten(sentence.lead_in[:200].rstrip(':：'), 60, placeholder='…')}: " * bool(inherited)
                + sentence.text
            )
            yield Rule(path, line, sentence.end_line, text, pairs, found.claimed, block)


def _in_sentence(sentence: Sentence, inherited: Restriction | None) -> list[Restriction]:
    parts = clauses(sentence.text)
    own = list(restrictions(parts))
    if not own and not inherited and parts and _advises_care(sentence, parts[-1].words):
        return [Restriction(parts[-1].words, "conditional", parts[-1])]
    if not inherited or not parts or any(mark in sentence.text[:3] for mark in ORDER_MARKS):
        return own
    is_a_remedy = parts[0].words[0] in ("always", "prefer", "never") or "instead" in (
        parts[0].words[0],
        parts[0].words[-1],
    )
    if is_a_remedy or any(found.clause is parts[0] for found in own):
        return own
    # "Git: force pushes" has its substance after the colon, "Force pushes: they lose work" before it.
    labelled = parts[0].ends_in_colon and len(parts) > 1 and parts[1].words[0] not in REMEDIES
    completions = (restricted(clause.words, inherited.strength, clause) for clause in parts[: 1 + labelled])
    handed_down = (
        found._replace(situational=inherited.situational, verbs=inherited.verbs, lists_things=True)
        for found in completions
    )
    return [*handed_down, *own]


def _awaits_files(text: str) -> bool:
    found = _open_restriction(text)
    return found is not None and found.verbs == ("commit",)


def _advises_care(sentence: Sentence, text: Words) -> bool:
    """Such as "sanitize all input"."""
    return (not _CARE.isdisjoint(text) or names_an_attack(text)) and sentence.mood == "instruction"


def _handed_down(document: Document, block: Block) -> Restriction | None:
    """The restriction that a list item, table row or code block completes."""
    if block.kind in ("heading", "paragraph"):
        return None
    header = block.parent.cells if block.parent else ()
    return _open_restriction(header[0] if header else lead_in(document, block))


@lru_cache(maxsize=1024)
def _open_restriction(lead: str) -> Restriction | None:
    """What "Never:", "Do not run these:" or "Ask before:" leaves for the lines below to finish."""
    last = _LAST_SENTENCE.split(lead)[-1]
    if len(last) > _MAX_SENTENCE or not may_restrict(last):
        return None
    parts = clauses(last)
    found = next(restrictions(parts[-1:]), None)
    has_a_subject = any(is_code(word) for clause in parts[:-1] for word in clause.words)
    if found is None or has_a_subject or names_both_sides(last):
        return None
    listed = list(deeds(found.scope, found.clause.translated))
    # With no colon, "Never deploy" is a whole rule, while "Never read or write" awaits its files.
    awaits_objects = last.endswith((":", "：")) or all(deed.verb in _NEVER_WHOLE for deed in listed)
    awaits_objects |= found.scope == ("commit",) and not last.endswith((".", "!"))
    if not is_open(found.scope) or not (awaits_objects or {"these", "following"} & {*found.scope}):
        return None
    verbs = tuple(deed.verb for deed in listed if deed.verb and deed.verb not in ("do", "destructive"))
    return found._replace(scope=(), verbs=verbs)


def _in_code(document: Document, block: Block, inherited: Restriction | None) -> Iterator[Rule]:
    if inherited is None or inherited.strength == "conditional" or inherited.situational:
        return
    is_a_step = inherited.clause.words[0] == "only"  # Such as "Only after approval:".
    if is_a_step or len(inherited.clause.words) > _LEAD_IN_WORDS or inherited.before:
        return
    # A block with marks of both kinds shows the wrong way and the right way.
    if any(mark in block.text for mark in ORDER_MARKS + BAN_MARKS):
        return
    for mention in mentions_in(document, block):
        if mood_of(mention.comment, "") != "instruction":
            pair = Act("command", mention.text), inherited.strength
            yield Rule(document.path, mention.line, mention.end_line, mention.text, (pair,), False, block)


def _without_repeating_headings(rules: list[Rule]) -> list[Rule]:
    """Drop a heading or lead-in whose rule the lines under it state again, or spell out."""

    def is_repeated(rule: Rule, following: Rule | None) -> bool:
        if not rule.block or not following or not following.block:
            return False
        introduces = rule.block.kind == "heading" or rule.text.endswith(":")
        topics = {act.topic for act, _ in rule.acts} - {"destructive"}
        same_section = following.block.section is rule.block.section
        return introduces and same_section and topics <= {act.topic for act, _ in following.acts}

    return [
        rule
        for rule, following in zip(rules, [*rules[1:], None], strict=False)
        if not is_repeated(rule, following)
    ]
