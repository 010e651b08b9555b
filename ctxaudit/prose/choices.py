"""The questions that a document settles with one value, and the acts that it flatly orders or bans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.documents import Block, Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause, clauses_of, possible_rules
from ctxaudit.prose.tokens import Token

_QUESTIONS = ("the branch to start from", "the branch for pull requests", "command")


class Answer(NamedTuple):
    question: str
    subject: str
    value: str
    clause: Clause


def answers_in(document: Document, block: Block) -> Iterator[Answer]:
    if possible_rules(document, block, rules("choices")).isdisjoint(_QUESTIONS):
        return
    for clause in clauses_of(document, block):
        label = _label_of(clause)
        for tokens in (clause.tokens, [*label, *clause.tokens]) if label else (clause.tokens,):
            for found in (each for each in rules("choices").find(tokens) if each.name in _QUESTIONS):
                if clause.force in ("order", "statement") and is_unconditional(clause):
                    subject = " ".join(token.word for token in found["subject"])
                    yield Answer(found.name, subject, found["value"][0].text, clause)


def is_unconditional(clause: Clause) -> bool:
    around = (*clause.sentence, *clause.lead_ins)
    return not any(rules("choices").says(each, "conditional") for each in around)


def parts_named(text: str) -> set[str]:
    """Words such as "frontend" and "hotfix", which tie what stands under them to one part or occasion."""
    return {found["value"][0].word for found in rules("choices").find(text, "part")}


def act_of(clause: Clause) -> str:
    """A main clause's verb and what follows it, the same for "Always do x" and "Never do x"."""
    found = next(rules("choices").find(clause, "act"), None) if clause.governor is clause else None
    kept = (
        it for it in (found["act"] if found else ()) if not it.is_a("determiner") and not it.is_a("adverb")
    )
    words = [f"`{token.text}`" if token.is_code else token.word for token in kept]
    return " ".join(words) if words[1:] and "it" not in words and "them" not in words else ""


def bans_outright(clause: Clause) -> bool:
    """Whether it bans the commands that it names, and not one use of them."""
    return clause.force == "ban" and not clause.dependents and rules("choices").says(clause, "outright")


def _label_of(clause: Clause) -> Sequence[Token]:
    """The "Base branch" of "Base branch: `main`"."""
    at = clause.sentence.index(clause)
    return clause.sentence[at - 1].tokens if at and clause.mark in ":|" and clause.mark else ()
