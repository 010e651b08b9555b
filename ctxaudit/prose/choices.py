"""The questions that a document settles with one value, and the acts that it flatly orders or bans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause, clauses_of, possible_rules
from ctxaudit.prose.tokens import Token

_LONGEST_FLAT_BAN = 9
_NO_ACT = frozenset(("it", "them", "not"))
"""These leave open what is done, as the label "Do/Don't" does."""
_POINTING = frozenset(("this", "these", "those", "following", "here"))
_WHOLE_ACTS = (["commit"], ["push"], ["rebase"], ["deploy"], ["squash"], ["amend"])


class Answer(NamedTuple):
    question: str
    subject: str
    value: str
    clause: Clause


def answers_in(document: Document, block: Block) -> Iterator[Answer]:
    for clause in clauses_of(document, block):
        label = _label_of(clause)
        for tokens in (clause.tokens, [*label, *clause.tokens]) if label else (clause.tokens,):
            for found in rules("answers").find(tokens):
                if clause.force in ("order", "statement") and is_unconditional(clause):
                    subject = " ".join(token.word for token in found["subject"])
                    yield Answer(found.name, subject, found["value"][0].text, clause)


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


def act_of(clause: Clause) -> str:
    """A main clause's verb and what follows it, the same for "Always do x" and "Never do x"."""
    words = [f"`{token.text}`" if token.is_code else _singular(token) for token in _act(clause)]
    is_whole = (words[1:] or words in _WHOLE_ACTS) and _NO_ACT.isdisjoint(words)
    return " ".join(words) if is_whole and _POINTING.isdisjoint(clause.words) else ""


def flat_bans(document: Document, block: Block) -> Iterator[tuple[Clause, str, tuple[str, ...]]]:
    """Each act that is banned with no condition, and the texts that any order of the same act has."""
    if block.kind == "heading" or "ban" not in possible_rules(document, block, rules("force")):
        return
    for clause in clauses_of(document, block):
        if (
            len(clause.tokens) > _LONGEST_FLAT_BAN
            or clause.cue != "ban"
            or any(each.link != "contrast" for each in clause.dependents)
        ):
            continue
        if rules("choices").says(clause, "outright"):
            commands = (token.text for token in clause.tokens if token.is_code and token.text.strip("-"))
            acts: list[tuple[str, tuple[str, ...]]] = [(f"run `{it}`", (it,)) for it in commands]
        else:
            acts = [(act_of(clause), tuple(token.text[1:].removesuffix("s") for token in _act(clause)))]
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
