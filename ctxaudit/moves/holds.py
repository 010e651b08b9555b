"""The text that the user wants left in place: by a setting, a comment, or an option."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ctxaudit.base.credentials import mask
from ctxaudit.documents import Document, Section
from ctxaudit.documents.directives import KEEP, directives
from ctxaudit.facts import Facts
from ctxaudit.prose.signposts import short_title
from ctxaudit.roles import TextRole

CHECK_OF_ROLE: dict[TextRole, str] = {
    "overview": "overview-section",
    "procedure": "task-specific-section",
    "reference": "task-specific-section",
    "local": "task-specific-section",
    "diary": "diary-section",
    "generic": "generic-advice",
}
"""Whoever turns a check off does not want that kind of text moved either."""


class Hold(NamedTuple):
    """Lines that are neither moved nor cut. An import among them stays an import."""

    path: str
    line: int
    end_line: int
    reason: str


def holds_in(facts: Facts, parsed: Document) -> Iterator[Hold]:
    """From the `keep` setting and comments, and for text that a patch must not show or could break."""
    for section in parsed.sections if _shows_a_credential(parsed.text) else ():
        if _shows_a_credential(parsed.source(section.line, section.own_end_line)):
            yield Hold(parsed.path, section.line, section.own_end_line, "it holds a credential")
    for first, last in _nested_fences(parsed):
        yield Hold(parsed.path, first, last, "its code fences are nested, so it is unclear where it ends")
    if ends_in_an_open_fence(parsed):
        yield Hold(parsed.path, parsed.sections[-1].line, len(parsed.lines), "it ends in an open code fence")
    for section in sections_named(parsed, facts.config.keep):
        yield Hold(parsed.path, section.line, section.end_line, "you asked to keep it")
    for comment in directives(parsed):
        if comment.name == KEEP:
            yield Hold(parsed.path, comment.first_line, comment.last_line, "a comment keeps it")
            yield Hold(parsed.path, comment.line, comment.line, "a comment keeps it")


def sections_named(parsed: Document, names: Iterable[str]) -> Iterator[Section]:
    """A name is a heading, in any letter case, and may start with its file: `AGENTS.md#Style`."""
    wanted = {name.removeprefix(f"{parsed.path}#").lstrip("# ").replace("`", "").lower() for name in names}
    for section in parsed.sections if wanted else ():
        title = section.title.replace("`", "").lower()
        if title and not wanted.isdisjoint((title, short_title(title))):
            yield section


def is_switched_off(facts: Facts, check: str, parsed: Document, line: int) -> bool:
    """Whether settings or a comment turn the check off at this line."""
    config = facts.config
    if check in config.ignore or config.ignores(check, parsed.path):
        return True
    return any(check in it.arguments and it.first_line <= line <= it.last_line for it in directives(parsed))


def ends_in_an_open_fence(parsed: Document) -> bool:
    """It hides nothing yet, but would swallow any text that came after it."""
    for last in (it for it in parsed.blocks[-1:] if it.fenced and not it.parent and not it.quoted):
        return not parsed.source(last.line + 1, last.end_line).rstrip().endswith(("```", "~~~"))
    return False


def _nested_fences(parsed: Document) -> Iterator[tuple[int, int]]:
    """From the start of its section to where its author closed it. Markdown ends it at the inner fence."""
    for block in parsed.blocks:
        if (
            block.fenced
            and re.search(r"(?m)^\s*```\w", block.text)
            and "````" not in parsed.lines[block.line - 1]
        ):
            fences = [
                (n, it) for n, text in enumerate(parsed.lines, 1) if (it := text.strip()).startswith("```")
            ]
            inner = [(n, -1 if text == "```" else 1) for n, text in fences if n > block.line]
            depths = zip(inner, accumulate(step for _, step in inner), strict=True)
            yield block.section.line, next((n for (n, _), depth in depths if depth < 0), len(parsed.lines))


def _shows_a_credential(text: str) -> bool:
    return mask(text, placeholders=False) != text
