"""The branch that a ban on committing or pushing is about, where its own words name none."""

from collections.abc import Iterable, Sequence

from ctxaudit.prose.lexicons import ENGLISH
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause, tokens_of
from ctxaudit.prose.tokens import Token

_DIRECT = frozenset(("direct", "directly", "straight"))


def branch_name(token: Token) -> str:
    return (token.text if token.is_code else token.word).removeprefix("origin/")


def implied_branches(clause: Clause, phrase: Sequence[Token]) -> list[str]:
    """As in "`main`: never push" and "no direct pushes". Empty if the ban holds on every branch."""
    is_direct = not _DIRECT.isdisjoint(clause.tags)
    if any(token.word == "to" for token in phrase):
        return []
    said = clause.in_block if is_direct else clause.sentence
    before = said[: said.index(clause)]
    if named := _subjects_of([*before, *clause.lead_ins[:1]] if is_direct else before[-1:]):
        return named
    if not is_direct:
        return []
    # With no word of branches near it, "never commit directly" says to leave it to a person or a tool.
    is_english = tokens_of(clause.document, clause.block).language == ENGLISH
    is_on_a_branch = not is_english or "directly" not in clause.words
    is_on_a_branch |= any(rules("safety").says(it, "about branches") for it in (*said, *clause.lead_ins))
    return ["main"] if is_on_a_branch else []


def _subjects_of(clauses: Iterable[Clause]) -> list[str]:
    matches = (it for each in clauses for it in rules("safety").find(each, "branch as the subject"))
    found = (token for it in matches for token in it["branch"])
    return list(dict.fromkeys(branch_name(token) for token in found if token.word not in ("or", "and", ",")))
