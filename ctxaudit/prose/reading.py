"""Each clause of a document with its force and status, read when first asked for."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Literal, NamedTuple, cast

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.structure import announces
from ctxaudit.prose import clauses as syntax
from ctxaudit.prose.lexicons import ENGLISH, word_class
from ctxaudit.prose.match import Match, Rules, rules
from ctxaudit.prose.status import Status, status_in
from ctxaudit.prose.tokens import Tokenised, raw_words, tokenise

Force = Literal["ban", "ask first", "order", "permission", "statement", "example"]
RESTRICTING: tuple[Force, ...] = ("ban", "ask first")

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//|<-|←)\s*(.*)")
_COMMENT_REACH = 12
_SAMPLE = 1500
_LABEL_MARKS = (":", "—", "→")
_FORCE_OF_CUE = {"": "statement", "consent": "statement", "remedy": "order"}


class Clause(syntax.Clause):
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

    @cached_property
    def cue_match(self) -> Match | None:
        return rules("force").first(self)

    @property
    def cue(self) -> str:
        """What its own words say, by rules/force.toml."""
        return self.cue_match.name if self.cue_match else ""

    @cached_property
    def _lacks(self) -> str:
        """By rules/completion.toml. "Ask before running" lacks what "before running" does."""
        parts = [each for each in self.dependents if each.words[0] == "before"]
        found = rules("completion").first(parts[-1] if parts and self.cue == "ask first" else self)
        return found.name if found else ""

    @property
    def is_open(self) -> bool:
        """Whether it is a verdict alone, and other words say on what: "Never:", "Forbidden", "Ask first"."""
        return self._lacks == "open"

    @property
    def awaits_objects(self) -> bool:
        """Whether it is a lead-in such as "Never commit:", whose objects follow."""
        is_a_lead_in = self.stop == ":" or (self.block.kind == "heading" and self.block.section.blocks != [])
        is_last = self is self.sentence[-1] or self.stop == ":"
        return self._lacks == "awaits objects" and is_last and (is_a_lead_in or "following" in self.tags)

    @cached_property
    def force(self) -> Force:
        return self.governor._own_force

    @cached_property
    def _own_force(self) -> Force:
        if self.link == "contrast":
            return "ban"
        if self.link == "subordinate":
            return self._force_as_condition()
        if self.cue in ("ban", "order", "permission", "") and self._awaits_consent():
            return "ask first"
        if self.link == "example":
            return "example"
        return cast(Force, _FORCE_OF_CUE.get(self.cue, self.cue))

    def _force_as_condition(self) -> Force:
        opener, host = self.tokens[0].word, self.host
        if opener == "before" and self._is_a_moment_to_ask():
            return "ask first"
        if host and opener == "without" and self.cue != "consent":
            return "order" if host.cue == "ban" else "statement"
        return "ban" if self.cue == "ban" and opener == "which" else "statement"

    def _is_a_moment_to_ask(self) -> bool:
        """As in "ask before pushing" and "before pushing, stop and ask"."""
        if self.host and self.host.start < self.start:
            return self.host.cue != "ban" and self.host._own_force == "ask first"
        later = [each for each in self.sentence if each.start > self.start and each.link != "subordinate"]
        return any(each.cue == "ask first" and each.stop != ":" for each in later)

    def _awaits_consent(self) -> bool:
        """As "never push unless asked" and "push only if asked" do, but not "push without asking"."""
        conditions = [each.tags for each in self.dependents if each.cue == "consent"]
        if not self.cue and self.words[0] in word_class("determiner") and not self.has("auxiliary"):
            return False
        return any(self.cue == "ban" or {"only", "wait", "always"} & (tags | self.tags) for tags in conditions)

    @cached_property
    def governor(self) -> Clause:
        """The clause that gives it its force: itself, its host, a verdict beside it, or a lead-in."""
        if self.link in ("contrast", "subordinate") or self.cue not in ("", "order"):
            return self
        if self.link != "example" and self._own_force == "ask first":
            return self
        if host := self.host:
            if self.link == "example":
                return host.governor if host.force in RESTRICTING else self
            is_completed = self.link in ("and", "successor") or not (self.cue or self.has("auxiliary"))
            return host.governor if is_completed else self
        if self.link == "example":
            return self
        if (before := self.sentence[self.sentence.index(self) - 1]).link == "example" and not before.host:
            return before if self is not self.sentence[0] else self
        return next((other for other in self._neighbours() if self._completes(other)), self)

    def _completes(self, other: Clause) -> bool:
        if other._own_force == "statement":
            return False
        if other.cue == "example" or self.has("auxiliary"):
            return other.cue == "example"
        if other._own_force == "order":
            return other.is_open and (other.cue == "remedy" or not self.cue)
        last = (other.dependents or [other])[-1]
        return other.is_open or (not self.cue and (other.awaits_objects or last.awaits_objects))

    def _neighbours(self) -> Iterator[Clause]:
        """The clauses that may speak for it, nearest first."""
        is_row = self.block.kind == "row"
        beside = clauses_of(self.document, self.block) if is_row else self.sentence
        mains = [each for each in beside if not each.host and each.link != "contrast"]
        place = mains.index(self) if self in mains else 0
        yield from (each for each in self.dependents if each.link == "aside" and each.cue != "example")
        if place and (self.mark in _LABEL_MARKS or mains[place - 1].cue == "example"):
            yield mains[place - 1]
        if self.stop in _LABEL_MARKS or is_row:
            after = mains[place + 1 :][: 4 if is_row else 2]
            yield from (each for each in after if each.is_open and each.stop != ":" and each.cue != "example")
        # Only an item's opening completes its lead-in. The rest gives reasons or remedies.
        is_first = (
            self.block.kind == "code" or self.sentence is clauses_of(self.document, self.block)[0].sentence
        )
        is_opening = is_first and (place == 0 or (place == 1 and self.mark == ":" and not self.cue))
        for above in self.lead_ins if self.block.kind not in ("paragraph", "heading") else ():
            if above.cue == "example" or is_opening or (is_row and above.block.kind == "row"):
                yield above.governor if above.governor.block is above.block else above
            if above.block.kind != "row" and (above.cue or above.block.kind == "item"):
                return

    @cached_property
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

    @cached_property
    def status(self) -> Status:
        """Of its first piece of code, or of what its words name."""
        return status_in(self)

    @property
    def sequel(self) -> Clause | None:
        """The first clause of the next sentence in its block."""
        said = clauses_of(self.document, self.block)
        return next(iter(said[said.index(self.sentence[-1]) + 1 :]), None) if said else None


class Sentence(NamedTuple):
    text: str
    """On one line. Inline code keeps its backticks."""
    start: int
    """Where it starts in its block's text."""
    line: int
    end_line: int
    clauses: Sequence[Clause]

    @property
    def forces(self) -> set[Force]:
        return {clause.force for clause in self.clauses}


@fact
def language_of(document: Document) -> str:
    """As a code such as "en" or "ja". A block that shows another language is read in that."""
    middle = max(0, (len(document.body) - _SAMPLE) // 2)
    return tokenise(document.body[middle : middle + _SAMPLE], ENGLISH).language


@fact
def tokens_of(document: Document, block: Block) -> Tokenised:
    return tokenise(block.text if block.kind not in ("code", "html") else "", language_of(document))


@fact
def clauses_of(document: Document, block: Block) -> Sequence[Clause]:
    """Those of a heading, paragraph, list item or table row. Code has none."""
    return _read(document, block, block.text, tokens_of(document, block))


def _read(document: Document, block: Block, source: str, text: Tokenised) -> list[Clause]:
    found = syntax.split(text, Clause)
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
    groups = syntax.sentences_in(clauses_of(document, block))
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


def blocks_with(document: Document, wanted: Rules) -> Iterator[Block]:
    """The blocks that may hold a match. The others need not be tokenised."""
    return (block for block in document.blocks if possible_rules(document, block, wanted))


def possible_rules(document: Document, block: Block, wanted: Rules) -> set[str]:
    """The names of the rules that have a pattern all of whose words are in the block."""
    if block.kind in ("code", "html"):
        return set()
    if language_of(document) != ENGLISH:
        return {rule.name for rule in wanted.rules}
    return wanted.possible_in(raw_words(block.text))


def may_restrict(document: Document, block: Block) -> bool:
    """Cheap. False if neither the block's words nor those above it can make a ban or ask for approval."""
    return any(_has_restricting_words(document, each) for each in (block, *blocks_above(document, block)))


@fact
def _has_restricting_words(document: Document, block: Block) -> bool:
    return not possible_rules(document, block, rules("force")).isdisjoint((*RESTRICTING, "consent"))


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
