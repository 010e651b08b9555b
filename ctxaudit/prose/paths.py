"""What is written like a path in a document's prose: in inline code, as a link's target, or bare."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal
from urllib.parse import unquote

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.file_names import is_file_name, is_placeholder, is_tool_config

Form = Literal["code", "link", "bare"]
Start = Literal["", "./", "/", "@/"]

_MAX_LENGTH = 250
_NEIGHBOURS = 12
_OWN_FOLDER = r"\$?\{?(?:CLAUDE_)?SKILL_(?:DIR|ROOT|PATH)\}?|\{baseDir\}|<skill[-_](?:dir|root|path)>"
_PATH = re.compile(
    rf"(?:(?P<own>{_OWN_FOLDER}|\.)/|(?P<start>@?/))?"
    r"(?P<path>[\w.(][\w.+()/-]*)"
    # What may follow a path: a glob, or a line, symbol or anchor in the file.
    r"(?:(?<=/)(?P<glob>\*[\w.*/{},-]*)|[:#][\w:#.,()-]+)?"
)
# Round a whole name, brackets are a route group. Anywhere else they mark an optional part, or a call.
_ROUTE_GROUP = re.compile(r"(?<![^/])\([\w-]+\)(?![^/])")
_BARE = re.compile(r"(?<![^\s(\"“（：、，。])[A-Za-z0-9_./-]{3,250}+(?![^\s),:;\"”）、，。])")
_WINDOWS_FILE = r"(?:[\w-]+\\)+[\w-][\w.-]*\.\w+"
_EXTERNAL = re.compile(r"[A-Za-z][\w+.-]*:(?!\d)|//|www\.")


@dataclass(slots=True, eq=False)
class PathMention:
    written: str
    path: str
    """With forward slashes, and without `start`, a closing slash, a glob, a line number or an anchor."""
    start: Start
    is_folder: bool
    """Whether a slash or a glob closes it."""
    form: Form
    block: Block = field(repr=False)
    span: tuple[int, int]
    """Where it stands in the block's text."""

    @property
    def line(self) -> int:
        return self.block.line_at(self.span[0])

    @property
    def tail(self) -> str:
        """Without its opening steps up, which writers often miscount."""
        return self.path.rpartition("../")[2]

    @property
    def is_file(self) -> bool:
        return not self.is_folder and is_file_name(self.path)

    @property
    def is_closed(self) -> bool:
        """Whether its ending shows that it is a file or folder, and no other name with slashes."""
        return self.is_folder or self.is_file


@fact
def path_mentions(document: Document) -> Sequence[PathMention]:
    """In reading order. Code blocks are left out, since they hold commands, samples and drawn trees."""
    blocks = filter(_may_hold_paths, document.blocks)
    return [mention for block in blocks for mention in paths_in(document, block)]


@fact
def paths_in(document: Document, block: Block) -> Sequence[PathMention]:
    if not _may_hold_paths(block):
        return ()
    found = [
        PathMention(written, *parts, form, block, span)
        for written, form, span in _candidates(block)
        if (parts := _parts_of(written))
    ]
    return sorted(found, key=lambda mention: mention.span) if found[1:] else found


def neighbours(document: Document, mention: PathMention) -> Sequence[PathMention]:
    """The paths closest to it in its block, itself included."""
    paths = paths_in(document, mention.block)
    index = bisect_left(paths, mention.span, key=lambda other: other.span)
    return paths[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]


def series_with(document: Document, mention: PathMention) -> list[PathMention]:
    """The run of paths that it stands in, with no more than ", and " between one and the next."""
    series: list[PathMention] = []
    for other in (other for other in neighbours(document, mention) if other.form == mention.form):
        if series and other.span[0] - series[-1].span[1] > len(", and "):
            if mention in series:
                break
            series = []
        series.append(other)
    return series


@fact
def names_folder(document: Document, block: Block, name: str) -> bool:
    """Whether the name is in the block or a heading over it, or is written anywhere as a folder's."""
    headings = (section.title for section in block.section.lineage() if section.parent or section.level > 1)
    # A file that shares the folder's name does not lead there, and nor does its description.
    own = "" if f"/{name}." in block.text else block.text
    return name.lower() in " ".join((own, *headings)).lower() or _is_written_as_folder(document, name)


@fact
def _is_written_as_folder(document: Document, name: str) -> bool:
    word = re.escape(name)
    return bool(re.search(rf"{word}[/`*]|(?:[/=]|cd |── |-[\w-]{{1,12}} ){word}(?![\w.])", document.text))


def _may_hold_paths(block: Block) -> bool:
    return bool(block.spans or block.links or "/" in block.text) and block.kind not in ("code", "html")


def _candidates(block: Block) -> Iterator[tuple[str, Form, tuple[int, int]]]:
    # A link's label only names its target.
    taken = {place for link in block.links for place in range(link.start, link.end)} if block.links else ()
    for link in block.links:
        if not _EXTERNAL.match(link.target):
            yield unquote(link.target.partition("#")[0].partition("?")[0]), "link", (link.start, link.end)
    pieces, position = [], 0
    for span in block.spans:
        pieces.append((position, span.start))
        position = span.end
        if span.start not in taken and _may_be_a_path(span.text):
            # In code, `@docs/a.md` is no import, only a way to name the file.
            text = span.text.strip()
            yield text.removeprefix("@") if text.endswith(".md") else text, "code", (span.start, span.end)
    for first, last in (*pieces, (position, len(block.text))) if "/" in block.text else ():
        if block.text.find("/", first, last) >= 0:
            for word in _BARE.finditer(block.text, first, last):
                if "/" in word[0] and word.start() not in taken:
                    written = word[0].rstrip(".")
                    yield written, "bare", (word.start(), word.start() + len(written))


def _may_be_a_path(written: str) -> bool:
    return "/" in written or "." in written or is_tool_config(written.strip())


@lru_cache(maxsize=4096)
def _parts_of(written: str) -> tuple[str, Start, bool] | None:
    """The path, its start, and whether it is a folder."""
    if len(written) > _MAX_LENGTH:
        return None
    if "\\" in written and re.fullmatch(_WINDOWS_FILE, written):
        written = written.replace("\\", "/")
    parts = _PATH.fullmatch(written)
    if not parts or "//" in written:
        return None
    path = parts["path"].rstrip("/")
    is_folder = path != parts["path"]
    if ("/" not in written and not is_file_name(path)) or is_placeholder(path):
        return None
    if ("(" in path or ")" in path) and not {"(", ")"}.isdisjoint(_ROUTE_GROUP.sub("", path)):
        return None
    start: Start = "./" if parts["own"] else "@/" if parts["start"] == "@/" else "/" if parts["start"] else ""
    return path, start, is_folder
