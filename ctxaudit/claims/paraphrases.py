"""Instructions that forbid the same act, or order the same command, in other words."""

from collections.abc import Hashable, Iterator

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.claims.repeats import Place, spare_copies, wording
from ctxaudit.documents import Block, Document
from ctxaudit.facts import Facts
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.prohibitions import rules_on_acts
from ctxaudit.prose.reading import clauses_of, sentences_of, tokens_of
from ctxaudit.prose.tokens import Token

_LONGEST = 120
"""A longer sentence says more than which act it is about."""
_SAYS_NOTHING = ("light_verb", "filler", "insistence", "weightless", "auxiliary", "agent", "stop")


def paraphrases(facts: Facts) -> Iterator[tuple[Place, Place]]:
    """Each repeat in the start-up files, with the place that said it first."""
    agents = agents_in_use(facts.repo, facts.config)
    at_start = {file.path for agent in agents for file in load(facts.repo, agent, "").loaded}
    by_gist: dict[Hashable, list[Place]] = {}
    for file, document in facts.loaded_with_focus(*STANDING_ROLES):
        for gist, block in _gists(document) if file.path in at_start else ():
            if len(sentences_of(document, block)) == 1:
                by_gist.setdefault(gist, []).append(Place(file, document, block))
    for places in (places for places in by_gist.values() if places[1:]):
        for copy, original in spare_copies(facts, places):
            if wording(copy.block) != wording(original.block):
                yield copy, original


def _gists(document: Document) -> Iterator[tuple[Hashable, Block]]:
    short = [block for block in document.blocks if _is_short_and_free(block)]
    for rule in rules_on_acts(document, short):
        is_exact = not any(
            act.topic == "advice" or act.is_narrow or how == "conditional" for act, how in rule.acts
        )
        if rule.block and is_exact:
            yield frozenset(rule.acts), rule.block
    for mention in (
        each for block in short if len(block.spans) == 1 for each in mentions_in(document, block)
    ):
        block = mention.block
        if mention.span and mention.command.text == mention.span.text:
            words = (token for token in tokens_of(document, block).tokens if not token.is_code)
            occasion = frozenset(_stem(it) for it in words if not any(map(it.is_a, _SAYS_NOTHING)))
            if any(clause.force == "order" for clause in clauses_of(document, block)):
                yield (mention.command.words, occasion), block


def _stem(token: Token) -> str:
    return min(
        (tag for tag in token.tags if tag.isalpha()), key=lambda tag: (len(tag), tag), default=""
    ).rstrip("e")


def _is_short_and_free(block: Block) -> bool:
    """A step has its meaning from its place in a procedure."""
    is_free = block.kind in ("paragraph", "item") and not (block.ordered or block.task or block.parent)
    return is_free and len(block.text) <= _LONGEST
