"""A block's phrases with all that stands around them: its other words, its label, and the headings above."""

from collections.abc import Iterable, Sequence
from itertools import islice, takewhile

from ctxaudit.base.memo import fact, lazy
from ctxaudit.claims.style.passages import Passage, Tokens, passages_of
from ctxaudit.claims.style.phrases import MOST_PHRASES, Phrase, citations_in, phrases_in
from ctxaudit.claims.style.vocabulary import languages_in, may_say, names_a_tool, other_words, says
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.reading import blocks_above, tokens_of
from ctxaudit.prose.tokens import Token

_LONGEST_OWN_LABEL, _LONGEST_LABEL = 6, 40
EVERYDAY = ("idle", "heading", "code", "everyday")


class Remainder:
    """The words of a block that some phrases leave unexplained."""

    def __init__(self, phrases: Sequence[Phrase]) -> None:
        self._taken = {(phrase.passage, at) for phrase in phrases for at in phrase.own_places()}
        self._companions = frozenset().union(*(phrase.companions for phrase in phrases))

    def tokens(self, passage: Passage, places: Iterable[int]) -> list[Token]:
        return [passage.tokens[at] for at in places if (passage, at) not in self._taken]

    def unexplained(self, passage: Passage, places: Iterable[int]) -> list[Token]:
        return [token for token in self.tokens(passage, places) if self._companions.isdisjoint(token.tags)]

    def count(self, passage: Passage, places: Iterable[int], *known: str) -> int:
        return other_words(self.unexplained(passage, places), *known)


class Surroundings:
    def __init__(self, document: Document, block: Block, reads_citations: bool) -> None:
        self.document, self.block = document, block
        self.passages = list(passages_of(document, block))
        found = (phrase for passage in self.passages for phrase in phrases_in(passage))
        self.phrases = list(islice(found, MOST_PHRASES))
        if self.phrases or reads_citations:
            cited = (each for passage in self.passages for each in citations_in(passage, self.phrases))
            self.phrases += list(islice(cited, MOST_PHRASES))

    @lazy
    def rest(self) -> Remainder:
        return Remainder(self.phrases)

    @lazy
    def above(self) -> Sequence[Tokens]:
        """The items, introduction and headings that the block stands under, nearest first."""
        headings = [section.heading for section in self.block.section.lineage() if section.heading]
        blocks = dict.fromkeys((*blocks_above(self.document, self.block), *headings))
        labels = [tokens_of(self.document, each).tokens[-_LONGEST_LABEL:] for each in blocks]
        # A title such as "Flutter app generator" says what the project is for, not what it is written in.
        is_titled = headings and headings[-1].section.level == 1 and not _titles_rules(labels[-1])
        return labels[:-1] if is_titled else labels

    @lazy
    def own_label(self) -> Tokens:
        """As in "Formatting: two spaces"."""
        first = self.passages[0].clauses[0] if self.passages else None
        return first.tokens if first and first.stop == ":" and len(first.tokens) <= _LONGEST_OWN_LABEL else ()

    @property
    def labels(self) -> Sequence[Tokens]:
        return [self.own_label, *self.above] if self.own_label else self.above

    def is_under(self, kind: str) -> bool:
        """Whether one of the nearest labels matches this rule. Its own counts if it names no subject."""
        own = [self.own_label] if is_general(self.own_label) else []
        return any(says(label, kind) for label in (*own, *self.above[:2]))

    @lazy
    def is_among_style_rules(self) -> bool:
        return self.is_under("style label")

    @lazy
    def is_under_other_text(self) -> bool:
        """Whether it stands under a label about commits, documents, data or the like."""
        nearest = (*self.above[:1], _title(self.document, self.block.section) if self.above else ())
        titles = (_title(self.document, each) for each in self.block.section.lineage())
        return (
            any(map(heads_other_text, nearest))
            or any(says(each, "commits label") for each in self.above)
            or any(says(each, "writing label") for each in takewhile(_is_not_on_code, titles))
        )

    @lazy
    def names_a_tool(self) -> bool:
        return any(map(names_a_tool, (*(passage.tokens for passage in self.passages), *self.labels[:2])))

    @lazy
    def command_starts(self) -> Sequence[int]:
        found = mentions_in(self.document, self.block)
        return [each.span.start for each in found if each.span and each.command.words[1:]]

    def passages_before(self, passage: Passage) -> Sequence[Passage]:
        return self.passages[: self.passages.index(passage)]


def _is_not_on_code(title: Tokens) -> bool:
    return not says(title, "code label")


def _titles_rules(title: Tokens) -> bool:
    """ "Python guidelines" does, and "Dart extension: agent guide" names a project."""
    return says(title, "rules label") and (is_general(title) or not languages_in(title))


def is_general(label: Tokens) -> bool:
    return not other_words(label, "idle", "heading")


def heads_other_text(label: Tokens) -> bool:
    return says(label, "other text") and not (
        says(label, "code label") or set(languages_in(label)) - {"other"}
    )


def lists_style_rules(document: Document, block: Block) -> bool:
    return block.kind == "item" and _is_on_style(document, block.section)


@fact
def _is_on_style(document: Document, section: Section) -> bool:
    if not section.heading or not may_say(document, section.heading, "style label"):
        return False
    title = _title(document, section)
    return says(title, "style label") and not says(title, "other text")


def _title(document: Document, section: Section) -> Tokens:
    return tokens_of(document, section.heading).tokens if section.heading else ()
