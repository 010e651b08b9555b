"""A review at the terminal."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from ctxaudit.output.layout import Command, Line
from ctxaudit.review.assemble import Review
from ctxaudit.review.render.parts import Part, headline, parts

_MOST_ROWS = 8


def review_lines(review: Review) -> Iterator[Line]:
    yield Line("", ((f"Review of {review.name}", "bold"), (f"  {review.day}", "dim")))
    yield Line("", (headline(review),))
    if review.actions:
        yield from (Line(), Line("", (("Do next", "bold"),)))
    for number, action in enumerate(review.actions, 1):
        yield Line(f"  {number}. ", ((f"{action.title}. ", "bold yellow"), action.detail))
        if action.command:
            yield Line(" " * 5, ((action.command, "green"),), "keep")
    yield from part_lines(parts(review), _MOST_ROWS)


def part_lines(found: Iterable[Part], most: int | None = None) -> Iterator[Line]:
    """Each row is a short list, since a table of prose does not fit 80 columns."""
    for part in found:
        yield from (Line(), Line("", ((f"{part.title}  ", "bold"), part.summary)))
        for name, *cells in part.rows[:most]:
            labelled = [
                (column.lower(), text) for column, text in zip(part.columns[1:], cells, strict=True) if text
            ]
            if labelled and labelled[0][0] == "tokens":
                rest = "".join(f"  {text}" for _, text in labelled[1:])
                yield Line(
                    (f"  {labelled[0][1]:>7}  ", "bold"), ((name.replace("`", ""), "cyan"), (rest, "dim"))
                )
                continue
            yield Line("  ", ((name.replace("`", ""), "cyan"),))
            for column, text in labelled:
                yield Line(
                    (f"    {column:{max(map(len, part.columns[1:]))}}  ", "dim"),
                    (text,),
                    "keep" if isinstance(text, Command) else "wrap",
                )
        if most and part.rows[most:]:
            yield Line("  ", ((f"and {len(part.rows) - most:,} more, in `--format html` or `json`", "dim"),))


def table_lines(part: Part) -> Iterator[Line]:
    """For a part whose inner columns are numbers: those first, under headings of two lines."""
    yield Line("", ((f"{part.title}  ", "bold"), part.summary))
    headings = [column.lower().split(" ", 1) for column in part.columns[1:-1]]
    widths = [2 + max(map(len, words)) for words in headings]

    def aligned(cells: Iterable[str]) -> str:
        return "".join(f" {text:>{width - 1}}" for text, width in zip(cells, widths, strict=True))

    for words in zip_longest(*headings, fillvalue=""):
        yield Line((aligned(words), "dim"))
    for name, *numbers, last in part.rows:
        yield Line(f"{aligned(numbers)}  ", ((name.strip("`"), "cyan"),), "keep")
        yield Line(" " * (sum(widths) + 2), ((last, "dim"),))
