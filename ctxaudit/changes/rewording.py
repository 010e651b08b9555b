"""The text that a change wrote in place of a rule."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.auditor.report import Report
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, document
from ctxaudit.facts import Facts
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.reading import tokens_of

_FEWEST_WORDS, _LEAST_SHARE = 2, 0.4
_STEM = 5


class Wording(NamedTuple):
    path: str
    block: Block

    def holds(self, path: str, line: int) -> bool:
        return path == self.path and self.block.line <= line <= self.block.end_line


def new_wording(before: Report, after: Report, path: str, line: int) -> Wording | None:
    """The new block that has most of the words of the one that stood at this line, if that one is gone."""
    parsed = document(before.facts.repo, path)
    old = next((it for it in (parsed.blocks if parsed else ()) if it.line <= line <= it.end_line), None)
    if not parsed or not old or old.text in _texts(after.facts):
        return None
    words, earlier = _words(parsed, old), _texts(before.facts)
    shared = {
        Wording(source.path, block): len(words & _words(source, block))
        for source, block in _blocks(after.facts)
        if block.text not in earlier
    }
    best = max(shared, key=lambda it: (shared[it], it.path == path, -abs(it.block.line - line)), default=None)
    return best if best and shared[best] >= max(_FEWEST_WORDS, _LEAST_SHARE * len(words)) else None


@fact
def _blocks(facts: Facts) -> Sequence[tuple[Document, Block]]:
    standing = (parsed for _, parsed in facts.documents(*STANDING_ROLES))
    return [(parsed, block) for parsed in standing for block in parsed.blocks if block.kind != "heading"]


@fact
def _texts(facts: Facts) -> set[str]:
    return {block.text for _, block in _blocks(facts)}


@fact
def _words(parsed: Document, block: Block) -> set[str]:
    """Without those that any two rules share."""
    tokens = tokens_of(parsed, block).tokens
    return {
        token.text if token.is_code else token.word[:_STEM]
        for token in tokens
        if token.is_code or (token.word[:1].isalnum() and token.word not in _idle_words())
    }


@cache
def _idle_words() -> frozenset[str]:
    return frozenset().union(*map(word_class, ("common", "auxiliary", "coordinator", "light_verb")))
