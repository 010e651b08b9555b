"""The lines that say when to read what has moved."""

import re
from collections import Counter
from collections.abc import Sequence

from ctxaudit.documents import Document, Section
from ctxaudit.moves.homes import link
from ctxaudit.moves.selection import is_numbered, is_opening, main_section
from ctxaudit.prose.limits import limits_in
from ctxaudit.prose.signposts import OTHER_TOPIC, Wording, is_list_of_pointers, short_title, topic_of
from ctxaudit.prune.destinations import Destination, title_of
from ctxaudit.prune.pages import Line, Page
from ctxaudit.repo.paths import basename

_TITLES_SHOWN = 3
_LONG_FILE = 24_000
"""Agents cut a longer file off, so its pointers go near the top."""


def pointer_to(destination: Destination, source: Document) -> str:
    wording, target = Wording(source), link(source.path, destination.path)
    titles = _titles(destination, source)
    folders = {part.folder for part in destination.parts}
    if destination.topic is None and len(folders) == 1 and (folder := folders.pop()):
        return wording.pointer(wording.when_working_in(folder), target)
    if destination.parts[0].selection.file.role in ("rule", "import"):
        return wording.pointer(_when(source, title_of(source), source.path), target, _few(titles))
    if destination.topic is None or (destination.topic in (OTHER_TOPIC, "how-to") and len(titles) < 3):
        return wording.pointer(wording.when_working_on(titles), target)
    if destination.topic not in (OTHER_TOPIC, "how-to"):
        # "Releasing" adds nothing to "Before cutting a release".
        titles = _few(
            [it for it in titles if len(limits_in(it)) > (topic_of(source, it) == destination.topic)]
        )
    return wording.pointer(wording.when(destination.topic), target, titles)


def pointer_to_import(source: Document, imported: Document, section: Section | None) -> str:
    """`section` is the one that held nothing but the import."""
    when = _when(source, section.title if section else title_of(imported), imported.path)
    return Wording(source).pointer(when, link(source.path, imported.path))


def _when(source: Document, title: str, path: str) -> str:
    """When to read a whole file, going by its title and its name."""
    topic = topic_of(source, title) or topic_of(source, re.sub("[_-]", " ", basename(path).partition(".")[0]))
    wording = Wording(source)
    return wording.when(topic) if topic and topic != "how-to" else wording.when_working_on([_plain(title)])


def _few(titles: list[str]) -> list[str]:
    return titles if len(titles) <= _TITLES_SHOWN + 1 else [*titles[:_TITLES_SHOWN], "…"]


def add_pointers(page: Page, source: Document, pointers: Sequence[str]) -> None:
    """To the file's list of them, or in a new one."""
    items = [Line(f"{bullet_of(source)} {pointer}") for pointer in pointers]
    listing = next((it for it in source.sections if it.blocks and is_list_of_pointers(it.title)), None)
    places = {line.number: at for at, line in enumerate(page.lines) if line.source is source}
    if listing and listing.blocks[-1].kind == "item" and listing.blocks[-1].end_line in places:
        at = places[listing.blocks[-1].end_line] + 1
        page.lines[at:at] = items
    elif items:
        level = section_level(source)
        section = [Line(f"{'#' * level} {Wording(source).heading}"), Line(), *items]
        starts = (places[it.line] for it in source.sections[1:] if it.level == level and it.line in places)
        if len(page.text.encode()) > _LONG_FILE and (first := next(starts, None)):
            page.lines[first:first] = [*section, Line()]
        else:
            page.add(section)


def section_level(source: Document) -> int:
    """That of its main sections."""
    levels = [it.level for it in source.sections if not is_opening(source, it)]
    return 2 if 2 in levels or not levels else min(levels)


def bullet_of(source: Document) -> str:
    marks = Counter(source.lines[it.line - 1][:2] for it in source.blocks if it.kind == "item")
    return max("-*+", key=lambda mark: marks[f"{mark} "])


def _titles(destination: Destination, source: Document) -> list[str]:
    """Those of its main sections, or of their parts where a heading only repeats the topic."""
    titles = []
    for part in (part for part in destination.parts if part.document is source):
        top, main = part.branch.top, main_section(source, part.branch.top)
        named = [main if destination.topic is None or is_numbered(top) else top]
        if destination.topic and topic_of(source, top.title) == destination.topic:
            named = [it for it in top.children if it in part.branch.sections and not is_numbered(it)] or named
        titles += [_plain(it.title or title_of(source)) for it in named]
    return list(dict.fromkeys(titles))


def _plain(title: str) -> str:
    """With nothing that would become an import or a link in a sentence."""
    return re.sub(r"(?<!\S)@|[\[\]]", "", short_title(title))
