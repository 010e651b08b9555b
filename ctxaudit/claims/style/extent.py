"""How far a style rule goes: whether it can be contradicted, and whether its line says anything else."""

from collections.abc import Sequence
from itertools import dropwhile, groupby, pairwise, takewhile

from ctxaudit.base.memo import fact
from ctxaudit.claims.style.passages import is_read_whole
from ctxaudit.claims.style.phrases import Phrase
from ctxaudit.claims.style.surroundings import Remainder, Surroundings, heads_other_text, is_general
from ctxaudit.claims.style.vocabulary import languages_in, other_words, says, vocabulary
from ctxaudit.documents import Block, Document
from ctxaudit.toolchain.linters.topics import Topic


def says_no_more(around: Surroundings, accepted: Sequence[Phrase]) -> bool:
    """Whether nothing is left of a block once these phrases are taken out, and nothing hangs from it."""
    document, block = around.document, around.block
    if not accepted or block.links or block.text.endswith((":", "：")) or block in _parents(document):
        return False
    if around.command_starts or not is_read_whole(document, block):
        return False
    rest = Remainder([*accepted, *(each for each in around.phrases if each.topic is Topic.CREDITED_TOOL)])
    if any(_is_joined_to_more(rest, phrase) or _has_a_rule_beside(rest, phrase) for phrase in accepted):
        return False
    for passage in around.passages:
        if says(passage.tokens, "wider"):
            return False
        taken = {at for phrase in accepted if phrase.passage is passage for at in phrase.item}
        for item in passage.items:
            clause = passage.clauses[item.start]
            if item.start in taken or (clause and not item.start and clause.stop in (":", "|")):
                says_more = bool(rest.count(passage, item, "idle"))
            else:
                # On their own, idle words can make a rule: "Use TypeScript (strict mode)".
                said = rest.tokens(passage, item)
                says_more = bool(rest.count(passage, item, "grammar") or languages_in(said, by_tools=False))
            if says_more:
                return False
    return True


def _is_joined_to_more(rest: Remainder, phrase: Phrase) -> bool:
    """In "no unused imports or functions", even an idle word is one more thing that the rule is for."""
    passage, following = phrase.passage, range(phrase.places.stop, phrase.item.stop)
    places = takewhile(lambda at: passage.tokens[at].word not in vocabulary("preposition"), following)
    joined = list(dropwhile(lambda at: passage.tokens[at].word not in vocabulary("joining"), places))
    return bool(other_words(rest.tokens(passage, joined), "grammar"))


def goes_further(rest: Remainder, phrase: Phrase) -> bool:
    """Whether its own item asks for more than its topic, though in idle words."""
    item = phrase.passage.tokens[phrase.item.start : phrase.item.stop]
    return says(item, "wider") or _has_a_rule_beside(rest, phrase)


def _has_a_rule_beside(rest: Remainder, phrase: Phrase) -> bool:
    """Idle words make a rule where they stand apart from the phrase: "strict mode with explicit types"."""
    passage = phrase.passage
    runs = groupby(phrase.item, lambda at: passage.tokens[at].word in vocabulary("adding"))
    parts = (list(run) for is_a_joint, run in runs if not is_a_joint)
    apart = (part for part in parts if len(rest.tokens(passage, part)) == len(part))
    return any(
        vocabulary("ruled") & token.tags for part in apart for token in rest.unexplained(passage, part)
    )


@fact
def _parents(document: Document) -> set[Block | None]:
    """Blocks with items under them. A paragraph in bold is a heading to the list that follows it."""
    pairs = pairwise(document.blocks)
    titles = (a for a, b in pairs if a.kind == "paragraph" and a.bold == a.text and b.kind == "item")
    return {*titles, *(block.parent for block in document.blocks)}


def is_absolute(around: Surroundings, phrase: Phrase) -> bool:
    """Whether nothing in its passage, before it or above it narrows it or puts it in doubt."""
    force = phrase.clause.force
    if around.block.quoted or force == "example" or says(phrase.passage.tokens, "hedged"):
        return False
    if force == "ban" and not phrase.is_rejected and not phrase.is_a_limit:
        return False  # The ban in "avoid semicolons, double quotes" may or may not reach so far.
    if phrase.clarity == "vague" and phrase.topic is Topic.LINE_LENGTH and not around.names_a_tool:
        return False
    stretches = [(each, each.places) for each in around.passages_before(phrase.passage)]
    stretches.append((phrase.passage, range(_end_of_its_part(phrase))))
    if any(around.rest.count(passage, places, "idle", "version") for passage, places in stretches):
        return False
    if around.is_under("doubtful label") or any(map(heads_other_text, around.above)):
        return False
    return all(is_general(label) or languages_in(label) for label in around.above[:1])


def _end_of_its_part(phrase: Phrase) -> int:
    """Later items of a list may say anything, unless they go on with this one: ", for attribute values"."""
    tokens = phrase.passage.tokens
    later = (item.start for item in phrase.passage.items if item.start > phrase.item.stop)
    apart = (
        at for at in later if tokens[at - 1].word == "," and tokens[at].word not in vocabulary("preposition")
    )
    return next(apart, len(tokens))
