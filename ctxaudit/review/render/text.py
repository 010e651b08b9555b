"""A review at the terminal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Literal

from ctxaudit.output.layout import Command, Line
from ctxaudit.review.assemble import Review
from ctxaudit.review.render.parts import Part, headline, later, parts

_MOST_ROWS = 5


def review_lines(review: Review) -> Iterator[Line]:
    yield Line("", ((f"Review of {review.name}", "bold"), (f"  {review.day}", "dim")))
    yield Line("", (headline(review),))
    if review.actions:
        yield from (Line(), Line("", (("Do next", "bold"),)))
    for number, action in enumerate(review.actions, 1):
        yield Line(f"  {number}. ", ((f"{action.title}. ", "bold yellow"), action.detail))
        if action.command:
            yield Line(" " * 5, ((action.command, "green"),), "keep")
    if review.later:
        yield Line("  ", ((later(review), "dim"),))
    yield from part_lines(parts(review), _MOST_ROWS)


def part_lines(found: Iterable[Part], most: int | None = None) -> Iterator[Line]:
    for part in found:
        yield from (Line(), Line("", ((part.title, "bold"),)), Line("  ", (part.summary,)))
        # Rows of nothing but numbers make up a whole, so none is left out.
        shown = part.rows if part.numbers == len(part.columns) - 1 else part.rows[:most]
        yield from _counted(part, shown) if part.numbers else _listed(part, shown)
        if rest := len(part.rows) - len(shown):
            yield Line("  ", ((f"and {rest:,} more, in `--format html` or `json`", "dim"),))


def _counted(part: Part, rows: Sequence[Sequence[str]]) -> Iterator[Line]:
    def aligned(cells: Sequence[str]) -> str:
        return "".join(f" {text:>8}" for text in cells[1 : 1 + part.numbers]) + "  "

    if part.numbers > 1:
        yield Line((aligned(part.columns).lower(), "dim"))
    for row in rows:
        yield Line((aligned(row), "bold"), ((row[0].replace("`", ""), "cyan"),))
        if rest := "; ".join(filter(None, row[1 + part.numbers :])):
            yield Line(" " * len(aligned(row)), ((rest, "dim"),))


def _listed(part: Part, rows: Sequence[Sequence[str]]) -> Iterator[Line]:
    """Each row is a short list, since a table of prose does not fit 80 columns."""
    width = max(map(len, part.columns[1:]), default=0)
    for name, *cells in rows:
        yield Line("  ", ((name.replace("`", ""), "cyan"),))
        for column, text in zip(part.columns[1:], cells, strict=True):
            if text:
                overflow: Literal["keep", "wrap"] = "keep" if isinstance(text, Command) else "wrap"
                yield Line((f"    {column.lower():{width}}  ", "dim"), (text,), overflow)


def table_lines(part: Part) -> Iterator[Line]:
    """For a part whose inner columns are numbers: those first, under headings of two lines."""
    yield from (Line("", ((part.title, "bold"),)), Line("  ", (part.summary,)))
    headings = [column.lower().split(" ", 1) for column in part.columns[1:-1]]
    widths = [2 + max(map(len, words)) for words in headings]

    def aligned(cells: Iterable[str]) -> str:
        return "".join(f" {text:>{width - 1}}" for text, width in zip(cells, widths, strict=True))

    for words in zip_longest(*headings, fillvalue=""):
        yield Line((aligned(words), "dim"))
    for name, *numbers, last in part.rows:
        yield Line(f"{aligned(numbers)}  ", ((name.strip("`"), "cyan"),), "keep")
        yield Line(" " * (sum(widths) + 2), ((last, "dim"),))
