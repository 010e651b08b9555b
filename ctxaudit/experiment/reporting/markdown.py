"""The report for a pull request or a job's summary."""

from collections.abc import Iterator, Sequence

from ctxaudit.experiment import wording
from ctxaudit.experiment.reporting import parts
from ctxaudit.experiment.results import Run
from ctxaudit.output import markup


def report_page(runs: Sequence[Run]) -> str:
    found = [part for run in runs for part in _run_parts(run)]
    if len(runs) == 2:
        summary, levers = parts.between(*runs)
        found += [f"**{summary}**", "\n".join(f"- {markup.code(lever)}" for lever in levers)]
    return "\n\n".join(filter(None, found)) + "\n"


def _run_parts(run: Run) -> Iterator[str]:
    yield "### ctxaudit ab"
    if run.manifest.pins.scripted:
        yield f"> **Scripted.** {wording.SCRIPTED}"
    yield _table(parts.bottom_line(run))
    yield from (f"**{markup.prose(decision.sentence)}**" for decision in run.decisions)
    for comparison in run.comparisons:
        yield f"Arm {markup.prose(parts.title(run, comparison))}:"
        rows = [
            (r.label, r.measure, f"**{r.verdict}**" if r.is_result else r.verdict)
            for r in parts.rows(comparison)
        ]
        yield markup.table(("Measure", "Change (95% interval)", "Verdict"), rows)
        yield "\n".join(
            f"- Why: {markup.prose(difference.text)}" for difference in parts.why(run, comparison)
        )
    yield from map(_table, parts.tables(run))
    agent, size = parts.setting(run)
    yield f"{markup.code(agent)}\\\n{size}"
    yield "\n".join(f"- Note: {markup.prose(note)}" for note in parts.notes(run))


def _table(table: parts.Table) -> str:
    head, *body = table
    return markup.table(head, [(markup.code(name), *map(markup.prose, cells)) for name, *cells in body])
