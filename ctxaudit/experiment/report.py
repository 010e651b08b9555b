"""A run's report. Text and Markdown show the same parts; JSON holds every number."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ctxaudit.base.messages import count
from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import SAFE_LOSS, Change, Comparison, Summary
from ctxaudit.experiment.levers import differing_levers
from ctxaudit.experiment.records import Manifest
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.schema import FORMAT
from ctxaudit.experiment.spec import REPEAT
from ctxaudit.output import markup
from ctxaudit.output.layout import Line

_NOT_POOLED = "The runs are shown apart and never pooled."
_ERRORS_SHOWN = 3


@dataclass(frozen=True, slots=True)
class _Row:
    label: str
    measure: str
    verdict: str = ""
    is_result: bool = False


def text_lines(runs: Sequence[Run]) -> Iterator[Line]:
    for number, run in enumerate(runs):
        if number:
            yield Line()
        yield from _run_lines(run)
    if len(runs) == 2:
        summary, levers = _between(*runs)
        yield from (Line(), Line("", ((summary, "bold"),)))
        yield from (Line("  ", (lever,)) for lever in levers)


def markdown(runs: Sequence[Run]) -> str:
    parts = [part for run in runs for part in _run_markdown(run)]
    if len(runs) == 2:
        summary, levers = _between(*runs)
        parts += [f"**{summary}**", "\n".join(f"- {markup.code(lever)}" for lever in levers)]
    return "\n\n".join(filter(None, parts)) + "\n"


def record(runs: Sequence[Run]) -> dict[str, Any]:
    levers = {"differing_levers": _between(*runs)[1]} if len(runs) == 2 else {}
    return {"format": FORMAT, "runs": [run_record(run) for run in runs], **levers}


def _run_lines(run: Run) -> Iterator[Line]:
    if run.manifest.pins.scripted:
        yield Line(("Scripted: ", "bold yellow"), ((wording.SCRIPTED, "yellow"),))
    yield from (Line("", (text,)) for text in _opening(run))
    for comparison in run.comparisons:
        yield from (Line(), Line("", ((_title(run.manifest, comparison), "bold"),)))
        for row in _rows(comparison):
            verdict = row.verdict, "bold" if row.is_result else ""
            yield Line(f"  {row.label:<11}{row.measure:<25} ", (verdict,))
    yield Line()
    for table in _tables(run):
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for number, (name, *cells) in enumerate(table):
            padded = (cell.rjust(width) for cell, width in zip(cells, widths[1:], strict=True))
            yield Line("", (("  ".join([name.ljust(widths[0]), *padded]), "" if number else "dim"),), "keep")
        yield Line()
    yield from (Line("", (note,)) for note in _notes(run))
    yield Line("", ((f"Transcripts and diffs: {run.folder}", "dim"),), "keep")


def _run_markdown(run: Run) -> Iterator[str]:
    yield "### ctxaudit ab"
    if run.manifest.pins.scripted:
        yield f"> **Scripted.** {wording.SCRIPTED}"
    agent, size = _opening(run)
    yield f"{markup.code(agent)}\\\n{size}"
    for comparison in run.comparisons:
        yield f"**Arm {markup.prose(_title(run.manifest, comparison))}**"
        rows = [
            (r.label, r.measure, f"**{r.verdict}**" if r.is_result else r.verdict) for r in _rows(comparison)
        ]
        yield markup.table(("Measure", "Change (95% interval)", "Verdict"), rows)
    for head, *body in _tables(run):
        yield markup.table(head, [(markup.code(name), *cells) for name, *cells in body])
    yield "\n".join(f"- Note: {markup.prose(note)}" for note in _notes(run))


def _opening(run: Run) -> tuple[str, str]:
    manifest = run.manifest
    money = "nothing spent" if manifest.pins.scripted else f"spent: {wording.dollars(run.spent)}"
    size = (
        f"{run.graded:,} of {count(manifest.size, 'trial')} graded ({wording.size_text(manifest)}), {money}"
    )
    return wording.agent_text(manifest.pins), size


def _title(manifest: Manifest, comparison: Comparison) -> str:
    floor = " (the noise floor: nothing differs)" if comparison.arm.name == REPEAT else ""
    return f"{comparison.arm.name}, against {manifest.arms[0].name}{floor}"


def _rows(comparison: Comparison) -> Iterator[_Row]:
    is_floor = comparison.arm.name == REPEAT
    if (cost := comparison.cost) is None:
        yield _Row("cost", "unknown", "no price, or too few trials")
    else:
        verdict = _floor_verdict(cost) if is_floor else wording.cost_verdict(comparison, cost)
        yield _Row("cost", wording.ratio_text(cost), verdict, cost.is_result)
    if (passes := comparison.pass_rate) is None:
        yield _Row("pass rate", "unknown", "too few trials")
    else:
        verdict = _floor_verdict(passes) if is_floor else wording.pass_verdict(comparison, passes)
        yield _Row("pass rate", wording.points_text(passes), verdict, passes.is_result)
    others = {"tokens": comparison.tokens, "turns": comparison.turns, "time": comparison.seconds}
    yield from (
        _Row(label, wording.ratio_text(ratio)) for label, ratio in others.items() if ratio and not is_floor
    )
    if piece := comparison.arm.piece:
        if comparison.safe_to_remove:
            yield _Row(
                "removal", "safe", f"a loss of {SAFE_LOSS * 100:.0f} points is ruled out", is_result=True
            )
        elif piece.guard:
            yield _Row("removal", "keep", "it holds a security rule, which no pass rate can judge")
        else:
            yield _Row(
                "removal", "not shown to be safe", f"a loss of {SAFE_LOSS * 100:.0f} points is not ruled out"
            )


def _floor_verdict(change: Change) -> str:
    return "equal arms differ: distrust this run" if change.is_result else ""


def _tables(run: Run) -> Iterator[list[tuple[str, ...]]]:
    if not (graded := [summary for summary in run.summaries if summary.pass_rate]):
        return
    k = graded[0].k
    passing: list[tuple[str, ...]] = [("Arm", "Passed", "Rate (95%)", f"pass@{k}", f"pass^{k}")]
    for s in graded:
        assert s.pass_rate
        chances = (f"{chance:.0%}" if s.k == k else "-" for chance in (s.pass_at_k, s.pass_all_k))
        passing.append((s.arm.name, f"{s.passes}/{s.trials}", wording.rate_text(s.pass_rate), *chances))
    yield passing
    yield [("Mean of a trial", "Cost", "Tokens in", "Tokens out", "Turns", "Time"), *map(_means, graded)]


def _means(s: Summary) -> tuple[str, ...]:
    counts = f"{s.input_tokens:,.0f}", f"{s.output_tokens:,.0f}", f"{s.turns:.1f}"
    return (
        s.arm.name,
        wording.dollars(s.cost),
        *(counts if s.turns else ["unknown"] * 3),
        f"{s.seconds:.1f} s",
    )


def _notes(run: Run) -> Iterator[str]:
    if len(run.manifest.tasks) == 1:
        yield "With one task, the result holds for that task only."
    if run.graded and not any(summary.passes for summary in run.summaries):
        yield "No trial passed in any arm. Read a transcript and its check.txt before you trust the costs."
    if missing := max(0, run.manifest.size - len(run.trials)):
        yield f"Not run yet: {count(missing, 'trial')}. The same command resumes the run."
    for summary in run.summaries:
        if endings := [f"{n} {ending}" for ending, n in summary.endings.items() if ending != "finished"]:
            yield f"Ended early in {summary.arm.name}: {', '.join(endings)}. A limit counts as a failure."
        if summary.tampered:
            trials = count(summary.tampered, "trial")
            yield f"Protected files changed in {trials} of {summary.arm.name}, and were restored for grading."
    if errors := [trial for trial in run.trials if trial.outcome == "error"]:
        arms = ", ".join(
            f"{summary.errors} in {summary.arm.name}" for summary in run.summaries if summary.errors
        )
        yield f"Not graded, after API or infrastructure errors: {arms}. The same command tries them again."
        for message, times in Counter(error for trial in errors for error in trial.errors[-1:]).most_common(
            _ERRORS_SHOWN
        ):
            yield f"Error in {count(times, 'trial')}: {message[:300]}"
    if retried := sum(bool(trial.errors) for trial in run.trials if trial.outcome != "error"):
        yield f"Graded on a later attempt, after an error: {count(retried, 'trial')}."
    if others := sorted(
        {model for trial in run.trials for model in trial.models} - {run.manifest.pins.model}
    ):
        yield f"Other models answered too, and are in the cost: {', '.join(others)}."
    if run.set_aside:
        yield f"Left out, as made under other pins: {count(run.set_aside, 'result')}."


def _between(first: Run, second: Run) -> tuple[str, list[str]]:
    levers = differing_levers(first.manifest, second.manifest)
    if len(levers) > 1:
        return f"{len(levers)} levers differ, so no change can be put down to one. {_NOT_POOLED}", levers
    return f"{'One lever differs' if levers else 'No lever differs'}. {_NOT_POOLED}", levers


def run_record(run: Run) -> dict[str, Any]:
    return {
        "folder": str(run.folder),
        "scripted": run.manifest.pins.scripted,
        "manifest": run.manifest.model_dump(),
        "graded": run.graded,
        "complete": run.is_complete,
        "spent": run.spent,
        "arms": [asdict(summary) | {"arm": summary.arm.name} for summary in run.summaries],
        "comparisons": [
            asdict(comparison) | {"arm": comparison.arm.name, "safe_to_remove": comparison.safe_to_remove}
            for comparison in run.comparisons
        ],
        "notes": list(_notes(run)),
    }
