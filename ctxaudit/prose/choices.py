"""The questions that a document settles with one value, and the acts that it flatly orders or bans."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.lexicons import data_file, entries, word_class
from ctxaudit.prose.match import Match, PatternRule, rules
from ctxaudit.prose.reading import Clause, clauses_of
from ctxaudit.prose.tokens import Token

_LONGEST_FLAT_BAN = 12
_NO_ACT = frozenset(("it", "them", "not"))
"""These leave open what is done, as the label "Do/Don't" does."""
_POINTING = frozenset(("this", "these", "those", "following", "here"))
_WHOLE_ACTS = (["commit"], ["push"], ["rebase"], ["deploy"], ["squash"], ["amend"])


class Answer(NamedTuple):
    question: str
    subject: str
    value: str
    clause: Clause
    parts: tuple[str, ...]


def answers_in(document: Document, block: Block) -> Iterator[Answer]:
    for clause in clauses_of(document, block):
        label = _label_of(clause)
        for tokens in (clause.tokens, [*label, *clause.tokens]) if label else (clause.tokens,):
            for found in rules("answers").find(tokens):
                parts = _parts_beside(found)
                if parts is not None and clause.force in ("order", "statement") and is_unconditional(clause):
                    subject = " ".join(token.word for token in found["subject"])
                    yield Answer(found.name, subject, found["value"][0].text, clause, parts)


def _parts_beside(found: Match) -> tuple[str, ...] | None:
    """The parts of the project that it is for. None if it has any other word that its rule does not know."""
    value = found["value"][0]
    rest = [
        it
        for it in found.tokens
        if it is not value and (it.is_code or _known(found.rule).isdisjoint(it.tags))
    ]
    parts = parts_named(" ".join(it.word for it in rest))
    return tuple(sorted(parts)) if all(it.word in parts for it in rest) else None


@cache
def _known(rule: PatternRule) -> frozenset[str]:
    listed = entries(data_file("rules", "answers")["classes"]["frame"] + "," + rule.data["words"])
    named = (word_class(it[1:]) if it[0] == "@" else {it} for it in listed)
    return rule.vocabulary.union(",", *named)


def is_unconditional(clause: Clause) -> bool:
    """A condition may also be set up by an earlier sentence of its block."""
    earlier = clause.in_block[: clause.in_block.index(clause.sentence[0])]
    around = (*earlier, *clause.sentence, *clause.lead_ins)
    return not any(rules("choices").says(each, "conditional") for each in around)


def parts_named(text: str) -> set[str]:
    """Words such as "frontend" and "hotfix", which tie what stands under them to one part or occasion."""
    return {found["value"][0].word for found in rules("choices").find(text, "part")}


def limits_of(document: Document, block: Block) -> set[str]:
    """The same within its sentences, as in "for a hotfix" and "in `web/`"."""
    found = (
        each for clause in clauses_of(document, block) for each in rules("choices").find(clause, "limit")
    )
    return {each["value"][0].text.lower() for each in found}


def acts_ordered(clause: Clause) -> Iterator[str]:
    """An order for every occasion, as in "edit it in every change", is also one with no occasion named."""
    yield _act_of(clause, _act(clause))
    for found in rules("choices").find(clause, "for all"):
        yield _act_of(clause, [it for it in _act(clause) if it not in found["all"]])


def _act_of(clause: Clause, act: Sequence[Token]) -> str:
    """A main clause's verb and what follows it, the same for "Always do x" and "Never do x"."""
    words = [f"`{token.text}`" if token.is_code else _singular(token) for token in act]
    is_whole = (words[1:] or words in _WHOLE_ACTS) and _NO_ACT.isdisjoint(words)
    return " ".join(words) if is_whole and _POINTING.isdisjoint(clause.words) else ""


def flat_bans(document: Document, block: Block) -> Iterator[tuple[Clause, str, tuple[str, ...]]]:
    """Each act that is banned with no condition, and the texts that any order of the same act has."""
    for clause in clauses_of(document, block) if block.kind != "heading" else ():
        is_flat = len(clause.tokens) <= _LONGEST_FLAT_BAN and all(
            it.link == "contrast" for it in clause.dependents
        )
        # An aside has its host's ban only in part, as in "never skip `a` (or `b`)".
        is_a_ban = clause.link == "contrast" or (clause.force == "ban" and (clause.cue or not clause.host))
        if not (is_flat and is_a_ban):
            continue
        spelt = next(rules("choices").find(clause, "spelt"), None)
        if spelt or rules("choices").says(clause, "outright"):
            written = (token.text for token in clause.tokens if token.is_code and token.text.strip("-"))
            commands = entries(spelt.rule.data["commands"]) if spelt else written
            acts: list[tuple[str, tuple[str, ...]]] = [(f"run `{it}`", (it,)) for it in commands]
        else:
            act = _act(clause) if clause.cue == "ban" else []
            acts = [(_act_of(clause, act), tuple(token.text[1:].removesuffix("s") for token in act))]
        yield from ((clause, act, traces) for act, traces in acts if act and is_unconditional(clause))


def _singular(token: Token) -> str:
    """ "Add trailers to commits" is the same act as "add a trailer to every commit"."""
    return token.word.removesuffix("s") if "<s>" in token.tags and len(token.word) > 3 else token.word


@fact
def _act(clause: Clause) -> list[Token]:
    found = next(rules("choices").find(clause, "act"), None) if clause.governor is clause else None
    return [
        it for it in (found["act"] if found else ()) if not it.is_a("determiner") and not it.is_a("adverb")
    ]


def _label_of(clause: Clause) -> Sequence[Token]:
    """The "Base branch" of "Base branch: `main`"."""
    at = clause.sentence.index(clause)
    return clause.sentence[at - 1].tokens if at and clause.mark in ":|" and clause.mark else ()
