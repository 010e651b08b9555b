"""The report at the terminal."""

from collections.abc import Iterator, Sequence

from ctxaudit.experiment import wording
from ctxaudit.experiment.reporting import parts
from ctxaudit.experiment.results import Run
from ctxaudit.output.layout import Line

_WIDTH = 80


def report_lines(runs: Sequence[Run]) -> Iterator[Line]:
    for number, run in enumerate(runs):
        if number:
            yield Line()
        yield from _run_lines(run)
    if len(runs) == 2:
        summary, levers = parts.between(*runs)
        yield from (Line(), Line("", ((summary, "bold"),)))
        yield from (Line("  ", (lever,)) for lever in levers)


def _run_lines(run: Run) -> Iterator[Line]:
    if run.manifest.pins.scripted:
        yield from (Line(("Scripted: ", "bold yellow"), ((wording.SCRIPTED, "yellow"),)), Line())
    yield from _table_lines(parts.bottom_line(run))
    for decision in run.decisions:
        yield from (Line("", ((decision.sentence, "bold"),)), Line())
    for comparison in run.comparisons:
        yield Line("", ((parts.title(run, comparison), "bold"),))
        for row in parts.rows(comparison):
            verdict = row.verdict, "bold" if row.is_result else ""
            yield Line(f"  {row.label:<11}{row.measure:<25} ", (verdict,))
        for number, difference in enumerate(parts.why(run, comparison)):
            yield Line(f"  {'' if number else 'why':<11}", (difference.text,))
        yield Line()
    for table in parts.tables(run):
        yield from _table_lines(table)
    yield from (Line("", (text,)) for text in (*parts.setting(run), *parts.notes(run)))
    yield Line("", ((f"Transcripts and diffs: {run.folder}", "dim"),), "keep")


def _table_lines(table: parts.Table) -> Iterator[Line]:
    """A name too long for its column has a line to itself."""
    names, *columns = zip(*table, strict=True)
    widths = [max(map(len, column)) + 2 for column in columns]
    room = max((len(name) for name in names if len(name) + sum(widths) <= _WIDTH), default=0)
    for number, (name, *cells) in enumerate(table):
        if len(name) > room:
            yield Line("", (name,))
        text = "".join(map(str.rjust, cells, widths))
        yield Line("", ((f"{name * (len(name) <= room):<{room}}{text}", "" if number else "dim"),), "keep")
    yield Line()
