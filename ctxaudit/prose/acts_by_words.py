"""Whether a block may name an act, by its words alone. Few can, and the others need not be read."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import filterfalse

from ctxaudit.documents import Block, Document
from ctxaudit.prose.actions import BARE_PROGRAMS, RUNNING, is_a_command
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_above, has_restricting_words, words_by_block
from ctxaudit.prose.tokens import CODE, PATH, Tags, tokenise

_WORDS_OF_KIND = {
    "mcp": {"mcp"},
    "run": RUNNING,
    "program": BARE_PROGRAMS,
    "commit": {"commit", "stage", "push", "git"},
}
_TELLING = frozenset((CODE,)).union(*_WORDS_OF_KIND.values())
_PATH = frozenset((PATH,))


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


def may_name_an_act(document: Document, block: Block, concern: Concern) -> bool:
    """False if it has no command, nor any action's words even with the verbs that it inherits."""
    by_block = words_by_block(document)
    words = [*by_block[block]]
    for lead_in in blocks_above(document, block):
        words += by_block[lead_in] if has_restricting_words(document, lead_in) else ()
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
    return bool(rules("actions").possible_in([*about, *_implied_words(scopes)]))


@cache
def _implied_words(scopes: frozenset[str] | None) -> Sequence[Tags]:
    """The verbs that these rules of scopes.toml supply, or all of them, and the stop that ends a phrase."""
    meant = (rule for rule in rules("scopes").rules if scopes is None or rule.name in scopes)
    verbs = " ".join(rule.data.get("verb", "") for rule in meant)
    return [token.tags for token in tokenise(f"{verbs} .").tokens]
