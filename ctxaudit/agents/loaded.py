"""The records of the load model: a file as it reaches the model, a listed skill, a file left out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ctxaudit.agents.imports import Import
from ctxaudit.agents.inventory import is_prose
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section, document
from ctxaudit.documents.tokens import Family, estimate
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo

_BYTES_PER_TOKEN = 3
"""For a file that is sized and not read."""


class Trigger(NamedTuple):
    """What brings a file in later: work in a folder, on files that match any globs, or a request."""

    folder: str = ""
    globs: tuple[str, ...] = ()
    on_request: bool = False


@dataclass(frozen=True)
class LoadedFile:
    path: str
    """The file behind any links."""
    name: str
    """The path by which the agent finds it."""
    text: str
    """What reaches the model. Lines that the agent removes are blank, so the rest keep their numbers."""
    family: Family
    imported_by: Import | None = None
    trigger: Trigger | None = None
    truncated: bool = False
    unread_bytes: int = 0
    """The size of a file that the audit does not read: a secret, or one that is not UTF-8."""

    @cached_property
    def tokens(self) -> int:
        return estimate(self.text, self.family) + self.unread_bytes // _BYTES_PER_TOKEN

    def sections(self, repo: Repo) -> Sequence[Part]:
        parsed = document(repo, self.path) if self.text and is_prose(self.name) else None
        return parts_of(parsed, self.text, self.family) if parsed else []


class Part(NamedTuple):
    section: Section
    end_line: int
    tokens: int


class Listed(NamedTuple):
    """A skill, command or subagent, as the agent lists it for the model. The body stays out."""

    name: str
    path: str
    """The file behind any links."""
    description: str
    entry: str
    """Its text in the listing."""
    truncated: bool = False


class Skipped(NamedTuple):
    """A file that the agent finds and leaves out."""

    path: str
    kind: Literal["replaced", "excluded", "denied", "no-room"]
    cause: Evidence


class ExactCounts(NamedTuple):
    model: str
    files: Mapping[str, int]
    """By path. A file that the audit does not read is not sent either."""
    listing: int


def once_each(files: Iterable[LoadedFile | None]) -> Iterator[LoadedFile]:
    """Each real file under the first of its names."""
    seen = set()
    for file in files:
        if file and file.path not in seen:
            seen.add(file.path)
            yield file


@fact
def parts_of(parsed: Document, text: str, family: Family) -> Sequence[Part]:
    """The top-level sections, with any that spans most of the document broken into its subsections.

    `text` is what the model gets of the document, line for line.
    """
    sections = [section for section in parsed.sections if _stands_out(section, len(parsed.lines))]
    lines = text.split("\n")
    ends = [section.line - 1 for section in sections[1:]] + [len(parsed.lines)]
    parts = (
        Part(section, end, estimate("\n".join(lines[section.line - 1 : end]), family))
        for section, end in zip(sections, ends, strict=False)
    )
    return [part for part in parts if part.tokens]


def _stands_out(section: Section, document_lines: int) -> bool:
    holder = section.parent
    return holder is None or 2 * (holder.end_line - holder.line + 1) > document_lines
