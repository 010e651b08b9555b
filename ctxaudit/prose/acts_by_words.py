"""Whether a block may forbid an act, by its words alone. Few can, and the others need not be read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, filterfalse

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.actions import ASKED, BARE_PROGRAMS, RUNNING, UNASKED, is_a_command
from ctxaudit.prose.clauses import sentences_in
from ctxaudit.prose.force import awaits_a_list
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import RESTRICTING, Clause, blocks_above, blocks_with, clauses_of, words_by_block
from ctxaudit.prose.tokens import CODE, PATH, TAGS_OF, Tags, tokenise

_WORDS_OF_KIND = {
    "mcp": {"mcp"},
    "run": RUNNING,
    "unasked": UNASKED,
    "program": BARE_PROGRAMS,
    "commit": {"commit", "stage", "push", "git"},
}
_TELLING = frozenset((CODE,)).union(*_WORDS_OF_KIND.values())
_PATH = frozenset((PATH,))
_ASKING = frozenset(("ask first", "consent", "confirm"))
_RESTRICTING_CUES = frozenset((*RESTRICTING, "confirm", "no", "exception", "denial"))


class Concern:
    """Which paths and commands the caller wants rules about. Each test may say yes too often."""

    def __init__(self, path: Callable[[str], bool] = bool, command: Callable[[str], bool] = bool) -> None:
        self._path, self.command = path, command
        self.kinds_of = lru_cache(maxsize=1 << 14)(lambda word: frozenset(self._kinds_of(word)))

    def _kinds_of(self, word: Tags) -> Iterator[str]:
        if CODE not in word:
            yield from (kind for kind, words in _WORDS_OF_KIND.items() if not word.isdisjoint(words))
        # The tags of code hold its text, in lower case.
        for code in [tag[1:-1] for tag in word if tag[:1] == "`" and tag[-2:] != "…`"]:
            if PATH in word and self._path(code):
                yield "path"
            if "_" in code:
                yield "command" if code.startswith("mcp__") else "tool"
            if self.command(code) and is_a_command(code, PATH in word, is_run=True):
                yield "command" if is_a_command(code, PATH in word, is_run=False) else "command if run"


def may_restrict(document: Document, block: Block) -> bool:
    """False if neither the block's words nor those above it can make a ban or ask for approval."""
    return block in _with_restricting_words(document) or _is_under_a_restriction(document, block)


def clauses_that_may_restrict(document: Document, block: Block) -> Sequence[Clause]:
    """A force reaches across the sentences of a block only from above, or along a table's row."""
    said = clauses_of(document, block)
    sentences = sentences_in(said)
    if not sentences[1:] or block.kind == "row" or _is_under_a_restriction(document, block):
        return said
    found: list[Clause] = []
    for sentence in sentences:
        words = [tags for clause in sentence for tags in map(TAGS_OF, clause.tokens)]
        found += sentence if _can_restrict(rules("force").possible_in(words), words) else ()
    return found


def _can_restrict(cues: frozenset[str], words: Sequence[Tags]) -> bool:
    """Without a ban, "when asked" restricts only beside a word such as "only"."""
    if not _RESTRICTING_CUES.isdisjoint(cues):
        return True
    return "consent" in cues and not all(map(word_class("insistence").isdisjoint, words))


@fact
def _with_restricting_words(document: Document) -> Mapping[Block, frozenset[str]]:
    words, cues = words_by_block(document), blocks_with(document, rules("force"))
    return {
        block: cues[block]
        for block in cues
        if _can_restrict(cues[block], words[block]) or (block.kind == "row" and "yes" in cues[block])
    }


def _is_under_a_restriction(document: Document, block: Block) -> bool:
    if block.kind == "paragraph":
        return False
    lead_ins = filter(_with_restricting_words(document).__contains__, blocks_above(document, block))
    return any(_leads_into_a_restriction(document, each) for each in lead_ins)


@fact
def _leads_into_a_restriction(document: Document, lead_in: Block) -> bool:
    said = clauses_of(document, lead_in)
    return any(each.force in RESTRICTING and (each.is_open or awaits_a_list(each)) for each in said)


def may_name_an_act(document: Document, block: Block, concern: Concern) -> bool:
    """False if it has no command, nor any action's words even with the verbs that it inherits."""
    by_block, cues = words_by_block(document), _with_restricting_words(document)
    parts = [block, *filter(cues.__contains__, blocks_above(document, block))]
    words = [*chain.from_iterable(map(by_block.__getitem__, parts))]
    kinds = set[str]().union(*map(concern.kinds_of, filterfalse(_TELLING.isdisjoint, words)))
    if "command" in kinds or kinds >= {"tool", "mcp"} or kinds >= {"command if run", "run"}:
        return True
    if "program" in kinds and concern.command(block.text):
        return True
    # The text may say that a file holds secrets, so its name does not settle a ban on committing it.
    about = words if "path" in kinds or "commit" in kinds else [*filter(_PATH.isdisjoint, words)]
    # With every verb that a scope can supply, any text names a commit.
    at_most = rules("actions").possible_in([*about, *_implied_words(None)])
    is_worth_asking = "commit" in kinds or not at_most <= {"commit"}
    scopes = rules("scopes").possible_in(words) if is_worth_asking else frozenset[str]()
    actions = rules("actions").possible_in([*about, *_implied_words(scopes)])
    if not actions or not all(name.startswith(ASKED) for name in actions):
        return bool(actions)
    all_cues = blocks_with(document, rules("force"))
    return "unasked" in kinds or any(not _ASKING.isdisjoint(all_cues.get(each, ())) for each in parts)


@cache
def _implied_words(scopes: frozenset[str] | None) -> Sequence[Tags]:
    """The verbs that these rules of scopes.toml supply, or all of them, and the stop that ends a phrase."""
    meant = (rule for rule in rules("scopes").rules if scopes is None or rule.name in scopes)
    verbs = " ".join(rule.data.get("verb", "") for rule in meant)
    return [token.tags for token in tokenise(f"{verbs} .").tokens]
