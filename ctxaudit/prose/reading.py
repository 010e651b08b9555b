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
from ctxaudit.prose.lexicons import ENGLISH
from ctxaudit.prose.match import Match, Rules, rules
from ctxaudit.prose.tokens import CODE, Tokenised, tags_of, tokenise

Force = Literal["ban", "ask first", "order", "permission", "statement", "example"]
Status = Literal["present", "gone", "planned", "elsewhere", "hypothetical"]
RESTRICTING: tuple[Force, ...] = ("ban", "ask first")

_COMMENT = re.compile(r"(?:^|\s)(?:#+|//|<-|←)\s*(.*)")
_COMMENT_REACH = 12
_SAMPLE = 1500
_LABEL_WORDS = 6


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
    def cue(self) -> str:
        """What its own words say, by rules/force.toml."""
        found = rules("force").first(self)
        return found.name if found else ""

    @cached_property
    def is_open(self) -> bool:
        """Whether other words must say what it is about: "Never:", "Forbidden", "Ask before running"."""
        return not self.dependents_name_things and "open" in rules("completion").names(self)

    @property
    def dependents_name_things(self) -> bool:
        return any(
            each.cue != "consent" and not each.is_open for each in self.dependents if each.link != "aside"
        )

    @cached_property
    def force(self) -> Force:
        return self.governor._own_force if self.governor is not self else self._own_force

    @cached_property
    def _own_force(self) -> Force:
        host = self.host
        if self.link == "contrast":
            return "ban"
        if self.link == "subordinate":
            return self._force_as_condition()
        if self.cue in ("ban", "order", "permission", "") and self._awaits_consent():
            return "ask first"
        if self.link == "example" and not (host and host.cue in RESTRICTING):
            return "example"
        return cast(
            Force, {"": "statement", "consent": "statement", "remedy": "order"}.get(self.cue, self.cue)
        )

    def _force_as_condition(self) -> Force:
        opener, host = self.tokens[0].word, self.host
        if host and opener == "before" and host.cue == "ask first":
            return "ask first"
        if host and opener == "without" and self.cue != "consent":
            return "order" if host.cue == "ban" else "statement"
        return "ban" if self.cue == "ban" and opener == "which" else "statement"

    def _awaits_consent(self) -> bool:
        conditions = [each for each in self.dependents if each.cue == "consent"]
        if self.cue == "ban":
            return bool(conditions)
        return any("only" in each.tags | self.tags or "unless" in each.tags for each in conditions) and (
            self.cue != "permission" or any("without" not in each.tags for each in conditions)
        )

    @cached_property
    def governor(self) -> Clause:
        """The clause that gives it its force: itself, its host, a verdict beside it, or a lead-in."""
        if self.link in ("contrast", "subordinate") or self.cue not in ("", "order"):
            return self
        if host := self.host:
            is_completed = self.link in ("and", "successor") or not (self.cue or self.has("auxiliary"))
            if self.link == "example" and host.force not in RESTRICTING:
                return self
            return host.governor if is_completed else self
        if self.link == "example" or self._own_force == "ask first":
            return self
        for other in self._verdicts():
            if other._own_force != "statement" and (other.is_open or other.cue == "example"):
                return other if other._own_force != "order" or not self.cue else self
        return self

    def _verdicts(self) -> Iterator[Clause]:
        """The clauses that may speak for this one, nearest first."""
        mains = [each for each in self.sentence if not each.host and each.link != "contrast"]
        place = mains.index(self) if self in mains else 0
        is_fragment = not self.has("auxiliary")
        if is_fragment:
            yield from (each for each in self.dependents if each.link == "aside" and each.cue != "example")
            if place and self.mark in ":—→" and self.mark:
                yield mains[place - 1]
            after = (
                clauses_of(self.document, self.block) if self.block.kind == "row" else mains[place + 1 :][:2]
            )
            yield from (
                each for each in after if not each.host and each.stop != ":" and each.cue != "example"
            )
        is_first = self.sentence[0].start <= 2 + _first_start(self) and (
            place == 0 or (place == 1 and self.mark == ":" and not self.cue)
        )
        for above in self.lead_ins if self.block.kind != "paragraph" else ():
            if above.cue == "example" or (is_fragment and (is_first or self.block.kind == "row")):
                yield above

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
    def status_cue(self) -> Match | None:
        """What its own words say, by rules/status.toml."""
        return rules("status").first(self)

    @cached_property
    def status(self) -> Status:
        if self.link == "successor":
            return "present"
        found = self.status_cue or next(self._lent_statuses(), None)
        return cast(Status, found.name) if found else "present"

    def _lent_statuses(self) -> Iterator[Match]:
        """From its hosts, clauses beside it that name nothing themselves, and what it stands under."""
        host = self.host
        while host and self.link != "subordinate":
            if host.status_cue and (self.link != "and" or host.status_cue.rule.data.get("spreads", True)):
                yield host.status_cue
            host = host.host
        beside: list[Clause] = [
            each for each in self.sentence if CODE not in each.tags or each.status_is_a_setting
        ]
        for other in [*beside, *self.lead_ins]:
            cue = other.status_cue
            if cue and (cue.rule.data.get("spreads", True) or (other.stop == ":" and other.is_label)):
                yield cue
        for section in self.block.section.lineage():
            if section.level > 1 and section.heading and section.heading is not self.block:
                yield from rules("status-headings").find(tokens_of(self.document, section.heading).tokens)

    @property
    def status_is_a_setting(self) -> bool:
        """Whether it sets the scene for its whole sentence: "in the `acme/core` repository"."""
        return bool(self.status_cue and self.status_cue.name == "elsewhere")

    @property
    def is_label(self) -> bool:
        return len(self.tokens) <= _LABEL_WORDS and CODE not in self.tags


def _first_start(clause: Clause) -> int:
    return clauses_of(clause.document, clause.block)[0].start if clause.block.kind != "code" else 0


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
    """Every match in the document's prose. Only blocks that have a pattern's words are split into clauses."""
    for block in document.blocks:
        if wanted.may_match(tags_of(tokens_of(document, block).tokens)):
            for clause in clauses_of(document, block):
                yield from ((clause, found) for found in wanted.find(clause))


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
