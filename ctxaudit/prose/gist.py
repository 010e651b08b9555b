"""Rules in wordings that no pattern foresees, read from their words in any order. See rules/gist.toml."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.documents import Block, Document
from ctxaudit.prose.actions import WeighedAct, acts_named_by
from ctxaudit.prose.lexicons import ENGLISH
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import (
    RESTRICTING,
    Clause,
    blocks_above,
    clauses_of,
    possible_rules,
    tokens_of,
    words_by_block,
)
from ctxaudit.prose.scopes import outside_the_frame
from ctxaudit.prose.tokens import Token

_LONGEST_BLOCK = 30
_LONGEST_NAME = 7
_IT = Token("<it>", "", frozenset(("<it>",)), 0)
_REASONS = ("because", "since", "which")


class Gist(NamedTuple):
    clause: Clause
    """The one that names the acts."""
    asks: bool
    acts: Sequence[WeighedAct]


def may_have_a_gist(document: Document, block: Block) -> bool:
    if block.kind not in ("paragraph", "item"):
        return False
    if (length := len(words_by_block(document)[block])) > _LONGEST_BLOCK:
        return False
    if _has_the_words(document, block):
        return True
    above = blocks_above(document, block)[:1] if block.kind == "item" and length <= _LONGEST_NAME else ()
    return any(_has_the_words(document, each) for each in above)


def _has_the_words(document: Document, block: Block) -> bool:
    return not possible_rules(document, block, rules("gist")).isdisjoint(RESTRICTING)


def gists_in(document: Document, block: Block) -> Iterator[Gist]:
    is_english = tokens_of(document, block).language == ENGLISH  # A lexicon has too few of the words.
    for said in _thoughts(clauses_of(document, block) if is_english else ()):
        if block.kind == "item" and said == [*said[0].in_block[:1]]:
            above = [each for lead_in in said[0].lead_ins[:1] for each in lead_in.sentence]
            said = [*above, *said] if not any(map(outside_the_frame, above)) else said
        found = None if any(each.cue == "permission" for each in said) else _gist_of(said)
        if found and found.clause.block is block:
            yield found


def _thoughts(clauses: Sequence[Clause]) -> list[list[Clause]]:
    """Sentences, cut at "but", "so" and a semicolon, and without their asides and reasons."""
    found: list[list[Clause]] = []
    for each in clauses:
        is_a_turn = each.link == "main" and (each.words[0] in ("but", "so") or each.mark == ";")
        if is_a_turn or each is each.sentence[0]:
            found.append([])
        if each.link != "aside" and each.words[0] not in _REASONS and each.sentence[-1].stop != "?":
            found[-1].append(each)
    return [each for each in found if each]


def _gist_of(said: Sequence[Clause]) -> Gist | None:
    telling = [(each, own) for each in said if (own := outside_the_frame(each))]
    if len(telling) != 1:
        return None
    clause, own = telling[0]
    if rules("safety").says(clause, "heads a list"):
        return None
    # A word of the frame may be part of the name, as in "run migrations" and "pull requests".
    start, end = own[0], own[-1] + 1
    start -= start > 0 and "run" in clause.tokens[start - 1].tags
    end += clause.words[end - 1] == "pull" and end < len(clause.tokens)
    name = clause.tokens[start:end]
    if len(name) > _LONGEST_NAME or any(token.is_a("auxiliary") for token in name):
        return None
    around = [*clause.tokens[:start], _IT, *clause.tokens[end:]]
    words = [token for each in said for token in (around if each is clause else each.tokens)]
    force = next((found.name for found in rules("gist").find(words) if found.name in RESTRICTING), None)
    named = acts_named_by(clause, name, force == "ask first") if force else []
    return Gist(clause, force == "ask first", named) if named else None
