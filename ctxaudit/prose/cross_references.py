"""Text whose meaning rests on what stands around it: the line before, a list below, or its folder."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.documents.structure import block_lines
from ctxaudit.prose.lexicons import ENGLISH
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import language_of, sentences_of, tokens_of
from ctxaudit.prose.tokens import tokenise

_REACH, _NEAR = 60, 30
_SENT_THERE = {"section", "to be read"}
_QUOTES = "\"'“”„«»「」*_ "
_DOCUMENT = re.compile(r"(?<![\w./:-])[\w./-]+\.md\b")
_SET_OFF = re.compile(
    r'["“„«「]([^"“”»」`]{3,60})["”“»」]|(?<![\w*])\*\*?([^*`]{3,60})\*|(?<!\w)_([^_`]{3,60})_'
)
_SHOUTED = re.compile(r"\b(?:NEVER|ALWAYS|MUST|DO NOT|CRITICAL|IMPORTANT|REQUIRED|MANDATORY)\b|⚠")


class Title(NamedTuple):
    text: str
    line: int
    path: str
    """Of its document, as written. Empty for this one."""


def leans_back(document: Document, block: Block) -> bool:
    """Such as "This also applies to YAML", which means nothing without the block before it."""
    return not _references(document, block).isdisjoint(("back", "above"))


def points_ahead(document: Document, block: Block) -> bool:
    return "ahead" in _references(document, block)


def depends_on_its_place(document: Document, block: Block) -> bool:
    """Whether the same words would mean something else in another folder's file."""
    return "place" in _references(document, block)


def cites_a_number(document: Document, block: Block) -> bool:
    """Such as "see rule 3"."""
    return "number" in _references(document, block)


def names_a_section(document: Document, before: str, after: str) -> bool:
    """Whether the words on each side of a phrase present it as a section's title: see "Setup" below."""
    return "section" in _said_around(document, before, after)


def _said_around(document: Document, before: str, after: str) -> set[str]:
    text = f"{before[-_REACH:].rstrip(_QUOTES)} `§` {after[:_REACH].lstrip(_QUOTES)}"
    return rules("cross-references").names(tokenise(text, language_of(document)).tokens)


def sections_cited(document: Document, block: Block) -> Iterator[Title]:
    """Those that the reader is sent to, by a title in quotes or emphasis."""
    text = block.text
    may_say_where = ".md" in text or "above" in text or "below" in text or language_of(document) != ENGLISH
    if block.kind in ("code", "html", "heading") or not may_say_where:
        return
    for number in block_lines(block):
        line = document.lines[number - 1]
        for found in _SET_OFF.finditer(line):
            title, before, after = found[found.lastindex or 0], line[: found.start()], line[found.end() :]
            is_a_title = title[0].isalnum() and not title[0].islower() and not before.count("`") % 2
            files = {*_DOCUMENT.findall(f"{before[-_REACH:]} {after[:_REACH]}")} if is_a_title else set()
            is_here = is_a_title and rules("cross-references").says(after[:_NEAR], "in this file")
            if (is_here or len(files) == 1) and _said_around(document, before, after) >= _SENT_THERE:
                yield Title(title.rstrip(".,"), number, "" if is_here else files.pop())


def speaks_of_its_file(document: Document, block: Block) -> bool:
    return "itself" in _references(document, block)


def is_a_preamble(document: Document, block: Block) -> bool:
    """The stock sentence with which generated files open."""
    return "preamble" in _references(document, block) and len(sentences_of(document, block)) == 1


def is_a_standing_duty(document: Document, block: Block) -> bool:
    return "duty" in _references(document, block)


def is_a_warning(document: Document, block: Block) -> bool:
    return "warning" in _references(document, block)


def is_stressed(document: Document, block: Block) -> bool:
    return has_a_stressing_label(document, block) or is_shouted(block.text)


def has_a_stressing_label(document: Document, block: Block) -> bool:
    """Such as "Important:"."""
    return not _references(document, block).isdisjoint(("stress", "warning"))


def is_shouted(text: str) -> bool:
    return bool(_SHOUTED.search(text))


@fact
def _references(document: Document, block: Block) -> set[str]:
    return rules("cross-references").names(tokens_of(document, block).tokens)
