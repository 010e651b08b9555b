"""A review as Markdown, short enough for the body of an issue."""

from collections.abc import Iterable, Iterator

from ctxaudit.output.layout import Command
from ctxaudit.output.markup import code, prose, table
from ctxaudit.review.assemble import Review
from ctxaudit.review.render.parts import Part, headline, later, parts

_MOST_ROWS = 15
_LONGEST_CELL = 400


def review_page(review: Review) -> str:
    steps = (
        f"{number}. **{prose(action.title)}.** {prose(action.detail[:_LONGEST_CELL])}"
        + (f"\n   - {code(action.command)}" if action.command else "")
        for number, action in enumerate(review.actions, 1)
    )
    opening = [f"# Review of {code(review.name)}, {review.day}", headline(review)]
    if review.actions:
        opening += ["## Do next", "\n".join(steps), *filter(None, [prose(later(review))])]
    return "\n\n".join([*opening, parts_page(parts(review), _MOST_ROWS)])


def parts_page(found: Iterable[Part], most: int | None = None) -> str:
    return "\n\n".join(paragraph for part in found for paragraph in _part(part, most)) + "\n"


def _part(part: Part, most: int | None) -> Iterator[str]:
    yield f"## {part.title}"
    yield prose(part.summary)
    if part.rows:
        yield table(part.columns, [list(map(_cell, row)) for row in part.rows[:most]])
    if most and part.rows[most:]:
        yield f"And {len(part.rows) - most:,} more."


def _cell(text: str) -> str:
    return code(text) if isinstance(text, Command) else prose(text[:_LONGEST_CELL])
