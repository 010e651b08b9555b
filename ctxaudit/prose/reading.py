"""Each clause of a document with its force and status, read when first asked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact, lazy
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.structure import announces
from ctxaudit.prose.clauses import SplitClause, sentences_in, split
from ctxaudit.prose.force import RESTRICTING as RESTRICTING
from ctxaudit.prose.force import Force as Force
from ctxaudit.prose.force import governor_of, own_force
from ctxaudit.prose.lexicons import ENGLISH
from ctxaudit.prose.match import Match, Rules, rules
from ctxaudit.prose.status import Status, status_in
from ctxaudit.prose.tokens import TAGS_OF, Tags, Tokenised, may_be_foreign, possible_tags, tokenise

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//|<-|←)\s*(.*)")
_COMMENT_REACH = 12
_SAMPLE = 1500


class Clause(SplitClause):
    document: Document
    block: Block
    source: str
    """The text that `start` and `end` count in: the block's, or the comment on a line of code."""

    @property
    def text(self) -> str:
        return self.source[self.start : self.end].replace("\n", " ")

    @property
    def line(self) -> int:
        return self.block.line_at(self.start)

    @lazy
    def cue_match(self) -> Match | None:
        return rules("force").first(self)

    @lazy
    def cue(self) -> str:
        """What its own words say, by rules/force.toml."""
        return self.cue_match.name if self.cue_match else ""

    @lazy
    def _lacks(self) -> str:
        """By rules/completion.toml. "Ask before running" lacks what "before running" does."""
        parts = [each for each in self.dependents if each.words[0] == "before"]
        found = rules("completion").first(parts[-1] if parts and self.cue == "ask first" else self)
        return found.name if found else ""

    @property
    def is_open(self) -> bool:
        """Whether it is a verdict alone, and other words say on what: "Never:", "Forbidden", "Ask first"."""
        return self.stop != ":" if self.cue == "consent" else self._lacks == "open"

    @property
    def awaits_objects(self) -> bool:
        """Whether it is a lead-in such as "Never commit:", whose objects follow."""
        is_a_lead_in = self.stop == ":" or (self.block.kind == "heading" and self.block.section.blocks != [])
        is_last = self is self.sentence[-1] or self.stop == ":"
        return self._lacks == "awaits objects" and is_last and (is_a_lead_in or "following" in self.tags)

    @lazy
    def own_force(self) -> Force:
        return own_force(self)

    @lazy
    def governor(self) -> Clause:
        return governor_of(self)

    @property
    def force(self) -> Force:
        return self.governor.own_force

    @property
    def in_block(self) -> Sequence[Clause]:
        """All the clauses of its block. A comment on a line of code has only its own sentence."""
        is_of_the_block = self.source == self.block.text
        return clauses_of(self.document, self.block) if is_of_the_block else self.sentence

    @lazy
    def lead_ins(self) -> Sequence[Clause]:
        """What it stands under, nearest first: a column's header, parent items, introduction, heading."""
        found: list[Clause] = []
        for above in blocks_above(self.document, self.block):
            said = clauses_of(self.document, above)
            if above.kind == "row":
                found += [each for each in said if each.cell == self.cell and not each.host]
            elif said:
                found += [each for each in said[-1].sentence if not each.host][-1:]
        return found

    @lazy
    def status(self) -> Status:
        """Of its first piece of code, or of what its words name."""
        return status_in(self)

    @property
    def sequel(self) -> Clause | None:
        """The first clause of the next sentence in its block."""
        return next(iter(self.in_block[self.in_block.index(self.sentence[-1]) + 1 :]), None)


class Sentence(NamedTuple):
    text: str
    """On one line. Inline code keeps its backticks."""
    start: int
    """Where it starts in its block's text."""
    line: int
    end_line: int
    clauses: Sequence[Clause]


@fact
def language_of(document: Document) -> str:
    """As a code such as "en" or "ja". A block that shows another language is read in that."""
    middle = max(0, (len(document.body) - _SAMPLE) // 2)
    sample = document.body[middle : middle + _SAMPLE]
    return tokenise(sample).language if may_be_foreign(sample) else ENGLISH


@fact
def tokens_of(document: Document, block: Block) -> Tokenised:
    return tokenise(block.text if block.kind not in ("code", "html") else "", language_of(document))


@fact
def clauses_of(document: Document, block: Block) -> Sequence[Clause]:
    """Those of a heading, paragraph, list item or table row. Code has none."""
    return _read(document, block, block.text, tokens_of(document, block))


def _read(document: Document, block: Block, source: str, text: Tokenised) -> list[Clause]:
    found = split(text, Clause)
    for clause in found:
        clause.document, clause.block, clause.source = document, block, source
    return found


def read(text: str) -> Sequence[Clause]:
    """The clauses of a piece of Markdown that stands alone, such as a skill's description."""
    document = Document("", text)
    return [clause for block in document.blocks for clause in clauses_of(document, block)]


@fact
def sentences_of(document: Document, block: Block) -> Sequence[Sentence]:
    """Together they hold all of the block's text."""
    groups = sentences_in(clauses_of(document, block))
    starts = [min(clause.start for clause in group) if at else 0 for at, group in enumerate(groups)]
    found = []
    for group, start, end in zip(groups, starts, [*starts[1:], len(block.text)], strict=False):
        text = block.text[start:end].replace("\n", " ").rstrip()
        found.append(Sentence(text, start, block.line_at(start), block.line_at(start + len(text)), group))
    return found


def clause_at(document: Document, block: Block, offset: int) -> Clause:
    """The one that holds a position in the block's text."""
    if block.kind == "code":
        return clause_on_line(document, block, block.line_at(offset))
    places, owners = _token_places(document, block)
    return (
        owners[min(bisect_right(places, offset), len(owners) - 1)] if owners else _bare(document, block, "")
    )


@fact
def _token_places(document: Document, block: Block) -> tuple[list[int], list[Clause]]:
    owners = {end: clause for clause in clauses_of(document, block) for end in clause.ends}
    places = sorted(owners)
    return places, [owners[place] for place in places]


def clause_on_line(document: Document, block: Block, line: int) -> Clause:
    """A line of a code block, under its own comment or else the one that heads its group of lines."""
    lines, index = _code_lines(document, block), line - block.line - block.fenced
    for at in range(min(index, len(lines) - 1), max(-1, index - _COMMENT_REACH), -1):
        comment = (_COMMENT.search if at == index else _COMMENT.match)(lines[at])
        if comment or not lines[at]:
            return _bare(document, block, comment[1] if comment else "")
    return _bare(document, block, "")


@fact
def _code_lines(document: Document, block: Block) -> list[str]:
    return [line.strip() for line in block.text.split("\n")]


@fact
def _bare(document: Document, block: Block, comment: str) -> Clause:
    source = f"`_` — {comment}"
    return _read(document, block, source, tokenise(source, language_of(document)))[0]


def find(document: Document, wanted: Rules) -> Iterator[tuple[Clause, Match]]:
    """Every match in the document's prose."""
    for block in blocks_with(document, wanted):
        for clause in clauses_of(document, block):
            yield from ((clause, found) for found in wanted.find(clause))


@fact
def blocks_with(document: Document, wanted: Rules) -> Mapping[Block, frozenset[str]]:
    """The blocks that may hold a match, each with the names of the rules. Others need not be tokenised."""
    words = words_by_block(document)
    return {block: names for block in words if (names := wanted.possible_in(words[block]))}


def possible_rules(document: Document, block: Block, wanted: Rules) -> frozenset[str]:
    """The names of the rules that have a pattern all of whose words are in the block."""
    return wanted.possible_in(words_by_block(document).get(block, ()))


@fact
def words_by_block(document: Document) -> Mapping[Block, Sequence[Tags]]:
    """The tags that each word of a block of prose may have."""
    is_english = language_of(document) == ENGLISH
    return {
        block: (is_english and possible_tags(block.text))
        or [*map(TAGS_OF, tokens_of(document, block).tokens)]
        for block in document.blocks
        if block.kind not in ("code", "html")
    }


def blocks_above(document: Document, block: Block) -> list[Block]:
    """What a block stands under, nearest first: table header or parent items, introduction, heading."""
    found = []
    while above := block.parent or _introductions(document, block.section).get(block):
        found.append(block := above)
    heading = block.section.heading
    return [*found, heading] if heading and heading is not block else found


@fact
def _introductions(document: Document, section: Section) -> dict[Block, Block]:
    """For each list item, table header and code block, the paragraph that announces it."""
    found = {}
    introduction = None
    for block in section.blocks:
        if block.kind == "paragraph" and block.parent is None:
            introduction = block if announces(block) else None
        elif introduction and block.parent is None:
            found[block] = introduction
    return found
