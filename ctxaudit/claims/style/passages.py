"""The stretches of a block in which style rules are looked for, and their items."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ctxaudit.base.memo import lazy
from ctxaudit.documents import Block, Document
from ctxaudit.prose.reading import Clause, clauses_of, tokens_of
from ctxaudit.prose.tokens import Token

Tokens = Sequence[Token]
_MOST_TOKENS = 300
_ENDS = frozenset(".;!?")


class Passage:
    """A sentence, or its part up to a semicolon. Unlike a clause, it holds all of "Line length: 100"."""

    def __init__(self, document: Document, block: Block, stretch: slice) -> None:
        self._document, self._block = document, block
        whole = tokens_of(document, block)
        self.tokens, self.ends = whole.tokens[stretch], whole.ends[stretch]
        self.places = range(len(self.tokens))

    @lazy
    def clauses(self) -> Sequence[Clause | None]:
        """The clause of each token. Punctuation between clauses has none."""
        owners = {end: clause for clause in clauses_of(self._document, self._block) for end in clause.ends}
        return [owners.get(end) for end in self.ends]

    @lazy
    def items(self) -> Sequence[range]:
        """Its clauses, cut again at each comma of a list."""
        found: list[range] = []
        for at, (token, clause) in enumerate(zip(self.tokens, self.clauses, strict=True)):
            if clause and token.word != ",":
                goes_on = found and found[-1].stop == at and self.clauses[at - 1] is clause
                is_a_new_ban = token.word == "no" and self.tokens[at - 1].word == "and"
                found.append(range(found.pop().start if goes_on and not is_a_new_ban else at, at + 1))
        return found

    def item_around(self, places: range) -> range:
        """The places, with the rest of the items that they lie in."""
        touched = [places, *(item for item in self.items if places.start in item or places[-1] in item)]
        return range(min(each.start for each in touched), max(each.stop for each in touched))

    def start_of(self, places: range) -> int:
        """In the block's text. Translation may have put the tokens in another order."""
        return min(self.ends[at] - self.tokens[at].size for at in places)

    def text_of(self, places: range) -> str:
        end = max(self.ends[at] for at in places)
        return self._block.text[self.start_of(places) : end].replace("\n", " ")

    def line_of(self, places: range) -> int:
        return self._block.line_at(self.start_of(places))


def passages_of(document: Document, block: Block) -> Iterator[Passage]:
    start = 0
    for is_end, run in groupby(tokens_of(document, block).tokens[:_MOST_TOKENS], lambda t: t.word in _ENDS):
        stop = start + len(list(run))
        if not is_end:
            yield Passage(document, block, slice(start, stop))
        start = stop


def is_read_whole(document: Document, block: Block) -> bool:
    return len(tokens_of(document, block).tokens) <= _MOST_TOKENS
