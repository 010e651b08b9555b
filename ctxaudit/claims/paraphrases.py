"""Instructions that forbid the same act, or order the same command, in other words."""

from collections.abc import Hashable, Iterator, Sequence

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.claims.repeats import Place, spare_copies, wording
from ctxaudit.documents import Block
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
    short = [
        Place(file, document, block)
        for file, document in facts.loaded_with_focus(*STANDING_ROLES)
        if file.path in at_start
        for block in filter(_is_short_and_free, document.blocks)
    ]
    by_gist: dict[Hashable, list[Place]] = {}
    for gist, place in (*_bans(short), *_orders(short)):
        if len(sentences_of(place.document, place.block)) == 1:
            by_gist.setdefault(gist, []).append(place)
    for places in (places for places in by_gist.values() if places[1:]):
        for copy, original in spare_copies(facts, places):
            if wording(copy.block) != wording(original.block):
                yield copy, original


def _bans(places: Sequence[Place]) -> Iterator[tuple[Hashable, Place]]:
    for place in places:
        for rule in rules_on_acts(place.document, [place.block]):
            if not any(
                act.topic == "advice" or act.is_narrow or how == "conditional" for act, how in rule.acts
            ):
                yield frozenset(rule.acts), place


def _orders(places: Sequence[Place]) -> Iterator[tuple[Hashable, Place]]:
    """Only a command that is given twice is read."""
    by_command: dict[tuple[str, ...], list[Place]] = {}
    for place in (place for place in places if len(place.block.spans) == 1):
        for mention in mentions_in(place.document, place.block):
            if mention.span and mention.command.text == mention.span.text:
                by_command.setdefault(mention.command.words, []).append(place)
    for command, givers in by_command.items():
        for place in givers if givers[1:] else ():
            words = (token for token in tokens_of(place.document, place.block).tokens if not token.is_code)
            occasion = frozenset(_stem(it) for it in words if not any(map(it.is_a, _SAYS_NOTHING)))
            if any(clause.force == "order" for clause in clauses_of(place.document, place.block)):
                yield (command, occasion), place


def _stem(token: Token) -> str:
    return min(
        (tag for tag in token.tags if tag.isalpha()), key=lambda tag: (len(tag), tag), default=""
    ).rstrip("e")


def _is_short_and_free(block: Block) -> bool:
    """A step has its meaning from its place in a procedure."""
    is_free = block.kind in ("paragraph", "item") and not (block.ordered or block.task or block.parent)
    return is_free and len(block.text) <= _LONGEST
