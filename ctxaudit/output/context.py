"""What each agent loads: a table with a bar per section, or JSON."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from rich.cells import cell_len, set_cell_size

from ctxaudit.agents.loaded import ExactCounts, Listed, LoadedFile, Trigger
from ctxaudit.agents.loading import Context
from ctxaudit.base.messages import count
from ctxaudit.output import layout
from ctxaudit.output.json import dump
from ctxaudit.output.layout import Line
from ctxaudit.output.terminal import console, visible
from ctxaudit.repo.paths import basename

_MAX_SECTIONS, _MAX_LISTED = 12, 8
_MAX_BAR, _NUMBER_WIDTH = 40, 9
_WHY_SKIPPED = {
    "replaced": "hidden by {name}",
    "excluded": "{note}",
    "denied": "{note}",
    "no-room": "past the byte limit",
}


@dataclass(frozen=True)
class View:
    """An agent's context, with exact counts in place of estimates where there are any."""

    context: Context
    exact: ExactCounts | None

    def tokens_of(self, file: LoadedFile) -> int:
        return self.exact.files.get(file.path, file.tokens) if self.exact else file.tokens

    @property
    def listing_tokens(self) -> int:
        return self.exact.listing if self.exact else self.context.listing_tokens

    @property
    def tokens(self) -> int:
        return sum(map(self.tokens_of, self.context.loaded)) + self.listing_tokens


class _Row(NamedTuple):
    label: str
    tokens: int | None = None
    remark: str = ""
    """Stands in place of the bar."""
    style: str = ""


def as_json(views: Sequence[View]) -> str:
    return dump({"agents": [_agent_record(view) for view in views]})


def show(views: Sequence[View]) -> None:
    layout.show(_lines(views) if views else [Line("", ("No agent would load anything here.",))])


def _lines(views: Sequence[View]) -> Iterator[Line]:
    detailed: set[str] = set()
    tables = [[*_start_rows(view, detailed), *_other_rows(view.context)] for view in views]
    screen = console()
    bar_width = min(screen.width // 4, _MAX_BAR)
    longest = max(cell_len(visible(row.label)) for rows in tables for row in rows)
    label_width = min(longest, max(screen.width - bar_width - _NUMBER_WIDTH - 4, 12))
    per_token = bar_width / max(1, *(row.tokens or 0 for rows in tables for row in rows if not row.remark))
    for view, rows in zip(views, tables, strict=True):
        yield _heading(view)
        for row in rows:
            amount = "" if row.tokens is None else f"{row.tokens:,}"
            cells = f"{_fitted(row.label, label_width)}{amount:>{_NUMBER_WIDTH}}  "
            bar = _bar((row.tokens or 0) * per_token, screen.options.ascii_only)
            yield Line(
                "  ", ((cells, row.style), (row.remark, "dim") if row.remark else (bar, row.style)), "crop"
            )
        yield Line()
    exact = (
        f"{it.context.title}'s start-up totals are {it.exact.model}'s own counts." for it in views if it.exact
    )
    subject = next((f"{sentence} The others" for sentence in exact), "Counts")
    yield Line("", ((f"{subject} are estimates, and leave out each agent's own prompt.", "dim"),))


def _heading(view: View) -> Line:
    context = view.context
    start = f" started in {context.cwd}/" if context.cwd else ""
    amount = f"{'' if view.exact else 'about '}{count(view.tokens, 'token')} in every session{start}"
    basis = "" if context.definition.observed else " (by its documentation)"
    return Line("", ((context.title, "bold"), f": {amount}", (basis, "dim")))


def _fitted(label: str, width: int) -> str:
    """A path loses its middle, since both ends tell it from others. A pipe gets all of it."""
    text = visible(label)
    if cell_len(text) > width and sys.stdout.isatty():
        tail = text[-(width // 2) :] if "/" in text and text.isascii() else ""
        text = f"{set_cell_size(text, width - len(tail) - 1)}…{tail}"
    return text + " " * (width - cell_len(text))


def _start_rows(view: View, detailed: set[str]) -> Iterator[_Row]:
    """A file's sections are shown under the first agent that loads it."""
    context = view.context
    for file in context.loaded:
        yield _Row(_label(context, file), view.tokens_of(file), style="cyan")
        if file.path not in detailed:
            detailed.add(file.path)
            yield from _section_rows(context, file)
    if context.listing:
        kinds = ((context.skills, "skill"), (context.subagents, "subagent"))
        what = " and ".join(count(len(items), noun) for items, noun in kinds if items)
        yield _Row(f"listing of {what}", view.listing_tokens, style="cyan")
    elif not context.loaded:
        yield _Row("nothing loads at start", style="dim")


def _section_rows(context: Context, file: LoadedFile) -> Iterator[_Row]:
    parts = file.sections(context.repo)
    heaviest = sorted(parts, key=lambda part: -part.tokens)[:_MAX_SECTIONS]
    for part in sorted(heaviest, key=lambda part: part.section.line) if len(parts) > 1 else ():
        yield _Row(f"  {part.section.title or '(opening)'}", part.tokens)
    if rest := len(parts) - len(heaviest):
        tokens = sum(part.tokens for part in parts) - sum(part.tokens for part in heaviest)
        yield _Row(f"  and {count(rest, 'smaller section')}", tokens, style="dim")


def _other_rows(context: Context) -> Iterator[_Row]:
    later = sorted(context.on_demand, key=lambda file: -file.tokens)
    if later:
        yield _Row("on demand:", style="dim")
    for file in later[:_MAX_LISTED]:
        yield _Row(f"  {file.name}", file.tokens, _condition(file.trigger))
    if rest := later[_MAX_LISTED:]:
        yield _Row(f"  and {count(len(rest), 'smaller file')}", sum(file.tokens for file in rest), " ", "dim")
    if context.skipped:
        yield _Row("not loaded:", style="dim")
    for item in context.skipped[:_MAX_LISTED]:
        why = _WHY_SKIPPED[item.kind].format(name=basename(item.cause.path), note=item.cause.note)
        yield _Row(f"  {item.path}", None, why, "yellow")
    if more := context.skipped[_MAX_LISTED:]:
        yield _Row(f"  and {len(more):,} more", style="dim")


def _label(context: Context, file: LoadedFile) -> str:
    marks = {
        f"link to {file.path}": file.name != file.path,
        "imported": file.imported_by,
        "cut off": file.truncated,
        "sized, not read": file.unread_bytes,
        "not committed": file.path not in context.repo.files,
    }
    shown = ", ".join(mark for mark, applies in marks.items() if applies)
    return f"{file.name} ({shown})" if shown else file.name


def _condition(trigger: Trigger | None) -> str:
    if trigger is None or trigger.on_request:
        return "on request"
    return f"for {', '.join(trigger.globs)}" if trigger.globs else "for work there"


def _bar(length: float, ascii_only: bool) -> str:
    if ascii_only:
        return "#" * round(length)
    whole, eighths = divmod(round(length * 8), 8)
    return "█" * whole + " ▏▎▍▌▋▊▉"[eighths or int(length > 0 and not whole)].strip()


def _agent_record(view: View) -> dict[str, Any]:
    context = view.context
    return {
        "agent": context.agent,
        "cwd": context.cwd or ".",
        "tokens": view.tokens,
        "estimated": view.exact is None,
        "observed_version": context.definition.observed,
        "loaded": [_file_record(view, file) for file in context.loaded],
        "on_demand": [_file_record(view, file) for file in context.on_demand],
        "not_loaded": [
            {"path": it.path, "reason": it.kind, "cause": asdict(it.cause)} for it in context.skipped
        ],
        "listing_tokens": view.listing_tokens,
        "skills": [_listed_record(skill) for skill in context.skills],
        "subagents": [_listed_record(subagent) for subagent in context.subagents],
    }


def _file_record(view: View, file: LoadedFile) -> dict[str, Any]:
    return {
        "path": file.path,
        "found_as": file.name,
        "tokens": view.tokens_of(file),
        "truncated": file.truncated,
        "imported_by": file.imported_by.source if file.imported_by else None,
        "trigger": file.trigger._asdict() if file.trigger else None,
        "sections": [
            {
                "title": it.section.title,
                "line": it.section.line,
                "end_line": it.end_line,
                "tokens": it.tokens,
            }
            for it in file.sections(view.context.repo)
        ],
    }


def _listed_record(listed: Listed) -> dict[str, Any]:
    return {"name": listed.name, "path": listed.path, "description": listed.description}
