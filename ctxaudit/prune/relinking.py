"""Keeping links and anchors working when text changes its file."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from urllib.parse import unquote

from ctxaudit.base.errors import Unreadable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, document
from ctxaudit.documents.links import anchor_meant, anchors, definitions, with_targets
from ctxaudit.moves.homes import relative
from ctxaudit.moves.units import lines_of
from ctxaudit.prose.cross_references import names_a_section
from ctxaudit.prose.signposts import short_title
from ctxaudit.prune.pages import Line, Page
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import escapes, join, parent

_NOT_RELATIVE = re.compile(r"[A-Za-z][\w+.-]*:|[/{$~?]")
_TO_AN_ANCHOR = re.compile(r"([^\s()<>\"'`\[\]]{1,300})\.md#([^\s()<>\"'`]+)")
_Places = dict[tuple[str, int], tuple[str, str]]
"""For a saved heading or tag, the file and anchor where it will stand."""


def relink(repo: Repo, pages: Sequence[Page]) -> None:
    """Where a heading is in two places, a link goes to the later page, which has the whole section."""
    places: _Places = {}
    for page in pages:
        for anchor, number in anchors(Document(page.path, page.text)).items():
            if (line := page.lines[number - 1]).source:
                places[line.source.path, line.number] = page.path, anchor
    for page in pages:
        page.add(list(_missing_definitions(page)))
        for at, line in enumerate(page.lines):
            if line.source and line.number not in _code_lines(line.source):
                change = partial(_target, repo, places, line.source.path, page.path)
                text = _with_titles_linked(places, page, line)
                page.lines[at] = line._replace(text=with_targets(text, change))


def _with_titles_linked(places: _Places, page: Page, line: Line) -> str:
    """Where "see Setup below" is parted from that section, the title becomes a link to it."""
    source, text = line.source, line.text
    assert source
    for title, anchor in _titles(source).items() if "](" not in text and text[:1] != "#" else ():
        before, found, after = text.partition(title)
        is_whole = found and not (before[-1:].isalnum() or after[:1].isalnum() or before.count("`") % 2)
        home = places.get((source.path, anchors(source)[anchor])) if is_whole else None
        if home and home[0] != page.path and names_a_section(source, before, after):
            return f"{before}[{title}](#{anchor}){after}"
    return text


@fact
def _titles(source: Document) -> dict[str, str]:
    """Each with its anchor, longest first."""
    by_line = {line: anchor for anchor, line in anchors(source).items()}
    titles = {short_title(it.title): by_line[it.line] for it in source.sections if it.line in by_line}
    return dict(sorted(((it, anchor) for it, anchor in titles.items() if it), key=lambda it: -len(it[0])))


@fact
def linked_from_elsewhere(repo: Repo, path: str) -> Collection[int]:
    """The lines of a context file to which other documents link."""
    parsed = document(repo, path)
    named = {anchor for target, anchor in _links_to_anchors(repo) if target == path}
    return {line for anchor, line in anchors(parsed).items() if anchor in named} if parsed and named else ()


@fact
def _links_to_anchors(repo: Repo) -> set[tuple[str | None, str]]:
    found = set()
    for path in repo.with_suffix(".md", ".mdx", ".mdc"):
        for line in _lines_with_anchors(repo, path):
            for name, anchor in _TO_AN_ANCHOR.findall(line[:2000]):
                # An address on the repository's host names the file after the branch.
                name = re.sub(r"^https?://.*/blob/[^/]+", "", f"{unquote(name)}.md")
                place = join("", name[1:]) if name.startswith("/") else join(parent(path), name)
                found.add((repo.resolve(place), unquote(anchor).lower()))
    return found


def _lines_with_anchors(repo: Repo, path: str) -> list[str]:
    """From bytes, since text is kept once it is read, and the documents may be a hundred megabytes."""
    try:
        content = repo.read_bytes(path)
    except Unreadable:
        return []
    lines = content.splitlines() if b".md#" in content else ()
    return [line.decode("utf-8", "replace") for line in lines if b".md#" in line]


def _target(repo: Repo, places: _Places, source: str, page: str, target: str) -> str:
    if _NOT_RELATIVE.match(target):
        return target
    name, mark, anchor = target.partition("#")
    path = join(parent(source), unquote(name)) if name else source
    parsed = document(repo, path) if anchor and path.endswith(".md") else None
    named = anchor_meant(parsed, anchor) if parsed else ""
    new = places.get((parsed.path, anchors(parsed).get(named, 0))) if parsed else None
    if parsed and new and new != (parsed.path, named):
        return f"{'' if new[0] == page else relative(page, new[0])}#{new[1]}"
    if page == source or (name and parent(page) == parent(source)) or escapes(path):
        return target
    if not repo.exists(path) and repo.exists(from_root := join("", unquote(name))):
        path = from_root
    return relative(page, path) + "/" * name.endswith("/") + mark + anchor


def _missing_definitions(page: Page) -> Iterator[Line]:
    """For the links such as [text][label] that came from another file."""
    sources = dict.fromkeys(it.source for it in page.lines if it.source and it.source.path != page.path)
    for source in sources:
        text = _said(line for line in page.lines if line.source is source)
        for number, label in definitions(source).items():
            if f"[{label}]" in text and f"[{label}]:" not in text:
                yield Line(source.lines[number - 1], source, number)


def _said(lines: Iterable[Line]) -> str:
    return " ".join(line.text for line in lines).lower()


@fact
def _code_lines(source: Document) -> set[int]:
    return lines_of(block for block in source.blocks if block.kind == "code")
