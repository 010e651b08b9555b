"""The report at the terminal."""

from collections.abc import Iterator, Sequence

from ctxaudit.experiment import wording
from ctxaudit.experiment.reporting import parts
from ctxaudit.experiment.results import Run
from ctxaudit.output.layout import Line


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
    yield from (Line("", ((decision.sentence, "bold"),)) for decision in run.decisions)
    for comparison in run.comparisons:
        yield from (Line(), Line("", ((parts.title(run, comparison), "bold"),)))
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
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for number, (name, *cells) in enumerate(table):
        padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
        yield Line("", (("  ".join([name.ljust(widths[0]), *padded]), "" if number else "dim"),), "keep")
    yield Line()
