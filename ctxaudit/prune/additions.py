"""Adding the commands that a file lacks."""

from collections.abc import Sequence

from ctxaudit.claims.provenance import generated_blocks
from ctxaudit.documents import Document
from ctxaudit.prose.signposts import Wording, is_list_of_pointers, topic_of
from ctxaudit.prune.pages import Line, Page
from ctxaudit.prune.pointers import bullet_of, section_level


def add_commands(page: Page, items: Sequence[str]) -> None:
    """At the end of a section about commands that no tool writes, or in a new one before the pointers."""
    now = Document(page.path, page.text)
    bullet = bullet_of(now)
    lines = [Line(f"{bullet} {item.removeprefix('- ')}") for item in items]
    sections = [
        it
        for it in now.sections
        if it.level > 1 and it.blocks
        if not any(first <= it.blocks[-1].end_line <= last for first, last in generated_blocks(now))
    ]
    homes = (it for it in sections if "command" in it.title.lower() or topic_of(now, it.title) == "commands")
    if home := next(homes, None):
        last, end = home.blocks[-1], home.blocks[-1].end_line
        continues_list = last.kind == "item" and now.lines[last.line - 1].startswith(f"{bullet} ")
        is_followed = bool(now.source(end + 1, end + 1).strip())
        page.lines[end:end] = [*[Line()] * (not continues_list), *lines, *[Line()] * is_followed]
        return
    section = [Line(f"{'#' * section_level(now)} {Wording(now).title('commands')}"), Line(), *lines]
    if pointers := next((it for it in sections if is_list_of_pointers(it.title)), None):
        page.lines[pointers.line - 1 : pointers.line - 1] = [*section, Line()]
    else:
        page.add(section)
