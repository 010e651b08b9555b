"""The lines that say when to read what has moved."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ctxaudit.documents import Document, Section
from ctxaudit.moves.holds import ends_in_an_open_fence
from ctxaudit.moves.homes import link
from ctxaudit.moves.ownership import has_one_subject
from ctxaudit.moves.selection import Selection, is_numbered, is_opening, main_section
from ctxaudit.moves.stakes import OCCASIONS
from ctxaudit.prose.cross_references import is_shouted
from ctxaudit.prose.limits import limits_in
from ctxaudit.prose.signposts import OTHER_TOPIC, Wording, is_list_of_pointers, short_title, topic_of
from ctxaudit.prune.destinations import WIDE_TOPICS, Destination, Part, title_of
from ctxaudit.prune.pages import Line, Page
from ctxaudit.repo.paths import basename

_TITLES_SHOWN, _SUBJECT_TOKENS = 4, 300
_LONG_FILE = 24_000
"""Agents cut a longer file off, so its pointers go near the top."""


def pointer_to(destination: Destination, source: Document) -> str:
    wording, target = Wording(source), link(source.path, destination.path)
    parts = [part for part in destination.parts if part.document is source]
    folders, topic = {part.folder for part in parts}, destination.topic
    titles = list(dict.fromkeys(_plain(it.title or title_of(source)) for it in _worth_naming(parts, topic)))
    if topic is None and len(folders) == 1 and (folder := folders.pop()):
        return wording.pointer(wording.when_working_in(folder), target)
    if has_one_subject(parts[0].selection.file):
        if not limits_in(title_of(source)):
            return wording.pointer(wording.when(OTHER_TOPIC), target, titles)
        return wording.pointer(
            _when(source, title_of(source), source.path), target, _few(titles), are_all=False
        )
    if not any(section.level for section in source.sections):
        return wording.pointer(wording.when("conventions"), target)
    are_activities = wording.are_activities(titles)
    if topic is None or (topic in WIDE_TOPICS and len(titles) <= (2 if are_activities else 1)):
        is_a_task = are_activities or (
            parts[0].role == "procedure" and parts[0].selection.file.role != "skill"
        )
        when = wording.when_working_on if is_a_task else wording.when_looking_up
        return wording.pointer(when(titles), target)
    if topic in WIDE_TOPICS:
        return wording.pointer(wording.when(topic), target, titles)
    return wording.pointer(wording.when(topic), target, _few(titles), are_all=False)


def pointer_to_import(source: Document, imported: Selection, section: Section | None) -> str:
    """`section` is the one that held nothing but the import."""
    wording, file = Wording(source), imported.file
    if file.role == "instructions" and file.scope:
        return wording.pointer(wording.when_working_in(file.scope), link(source.path, file.path))
    when = _when(source, section.title if section else title_of(imported.document), file.path)
    return wording.pointer(when, link(source.path, file.path))


def _when(source: Document, title: str, path: str) -> str:
    """When to read a whole file, going by its title and its name."""
    topic = topic_of(source, re.sub("[_-]", " ", basename(path).partition(".")[0])) or topic_of(source, title)
    wording = Wording(source)
    return wording.when(topic) if topic and topic != "how-to" else wording.when_working_on([_plain(title)])


def _few(titles: list[str]) -> list[str]:
    return [title for title in titles if limits_in(title) or is_shouted(title)][:_TITLES_SHOWN]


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
        is_end_unusable = len(page.text.encode()) > _LONG_FILE or ends_in_an_open_fence(source)
        if is_end_unusable and (first := next(starts, None)):
            page.lines[first:first] = [*section, Line()]
        else:
            is_ruled_off = page.text.rstrip().endswith("\n---")
            page.add([*([] if is_ruled_off else _rule_between_sections(source, level)), *section])


def _rule_between_sections(source: Document, level: int) -> list[Line]:
    before = [
        source.source(it.line - 2, it.line - 1) for it in source.sections if it.level == level and it.line > 2
    ]
    is_the_style = 2 * before.count("---\n") > len(before)
    return [Line("---"), Line()] * is_the_style


def section_level(source: Document) -> int:
    """That of its main sections."""
    levels = [it.level for it in source.sections if not is_opening(source, it)]
    return 2 if 2 in levels or not levels else min(levels)


def bullet_of(source: Document) -> str:
    marks = Counter(source.lines[it.line - 1][:2] for it in source.blocks if it.kind == "item")
    return max("-*+", key=lambda mark: marks[f"{mark} "])


def _worth_naming(parts: Sequence[Part], topic: str | None) -> Iterator[Section]:
    """Not those that the pointer's topic implies, unless the topic is as wide as "Common tasks"."""
    for part in parts:
        document, top = part.document, part.branch.top
        main = main_section(document, top)
        if (topic is None and limits_in(short_title(main.title))) or is_numbered(top):
            top = main
        is_implied = topic and topic in {topic_of(document, it.title) for it in (top, main)}
        children = [it for it in top.children if it in part.branch.sections and not is_numbered(it)]
        if topic == "architecture" and is_implied:
            yield from (it for it in children or [top] if _is_a_subject(document, it))
        elif (is_implied and topic in (*WIDE_TOPICS, "conventions", "commands")) or not limits_in(
            short_title(top.title)
        ):
            yield from children if top is main and children else [top]
        elif not is_implied:
            yield top
        # Nobody would look for the steps of a release under "Testing".
        for section in part.branch.sections if is_implied else ():
            if (own := topic_of(document, section.title)) != topic and own in OCCASIONS:
                yield section


def _is_a_subject(document: Document, section: Section) -> bool:
    """One that nobody would look for in an overview."""
    is_long = document.tokens(section.line, section.end_line) >= _SUBJECT_TOKENS
    is_general = topic_of(document, section.title) == "architecture" or not limits_in(section.title)
    return is_long and not is_general


def _plain(title: str) -> str:
    """With nothing that would become an import or a link in a sentence."""
    return re.sub(r"(?<!\S)@|[\[\]]", "", short_title(title))
