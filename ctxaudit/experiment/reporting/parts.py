"""The parts of a run's report, as plain text."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ctxaudit.base.messages import count
from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import SAFE_LOSS, Change, Comparison, Summary
from ctxaudit.experiment.levers import differing_levers
from ctxaudit.experiment.reporting.why import Difference, differences
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.spec import REPEAT

_NOT_POOLED = "The runs are shown apart and never pooled."
_ERRORS_SHOWN = 3
_ENDINGS = {
    "refusal": "the model refused",
    "context-limit": "the context window was full",
    "output-limit": "a reply was cut off at its token limit",
    "broken-stream": "a stream ended early",
    "error-in-stream": "an error came inside a stream",
}

Table = Sequence[tuple[str, ...]]
"""The headings, then the rows."""


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    measure: str
    verdict: str = ""
    is_result: bool = False

    @property
    def cells(self) -> tuple[str, ...]:
        return self.label, self.measure, self.verdict


def bottom_line(run: Run) -> Table:
    ratios = {c.arm.name: wording.ratio_text(c.cost_per_pass) for c in run.comparisons if c.cost_per_pass}

    def cells(s: Summary) -> tuple[str, ...]:
        amount = wording.dollars_text(s.cost_per_pass) if s.cost_per_pass else "unknown"
        return s.arm.name, amount, ratios.get(s.arm.name, ""), f"{s.passes}/{s.trials}"

    head = "Arm", "Cost per passing trial (95%)", "Ratio to baseline", "Passed"
    return [head, *map(cells, run.summaries)]


def why(run: Run, comparison: Comparison) -> list[Difference]:
    arm = comparison.arm.name
    return [] if arm == REPEAT else differences(run.trials, arm, run.manifest.arms[0].name)


def setting(run: Run) -> tuple[str, str]:
    manifest = run.manifest
    money = "nothing spent" if manifest.pins.scripted else f"spent: {wording.dollars(run.spent)}"
    size = (
        f"{run.graded:,} of {count(manifest.size, 'trial')} graded ({wording.size_text(manifest)}), {money}"
    )
    return wording.agent_text(manifest.pins), size


def title(run: Run, comparison: Comparison) -> str:
    floor = " (the noise floor: nothing differs)" if comparison.arm.name == REPEAT else ""
    return f"{comparison.arm.name}, against {run.manifest.arms[0].name}{floor}"


def rows(comparison: Comparison) -> Iterator[Row]:
    is_floor = comparison.arm.name == REPEAT
    if (cost := comparison.cost) is None:
        yield Row("trial cost", "unknown", "no price, or too few trials")
    else:
        verdict = _floor_verdict(cost) if is_floor else wording.cost_verdict(comparison, cost)
        yield Row("trial cost", wording.ratio_text(cost), verdict, cost.is_result)
    if (passes := comparison.pass_rate) is None:
        yield Row("pass rate", "unknown", "too few trials")
    else:
        verdict = _floor_verdict(passes) if is_floor else wording.pass_verdict(comparison, passes)
        yield Row("pass rate", wording.points_text(passes), verdict, passes.is_result)
    others = {"tokens": comparison.tokens, "turns": comparison.turns, "time": comparison.seconds}
    yield from (
        Row(label, wording.ratio_text(ratio)) for label, ratio in others.items() if ratio and not is_floor
    )
    if comparison.safe_to_remove:
        yield Row("removal", "safe", f"a loss of {SAFE_LOSS * 100:.0f} points is ruled out", is_result=True)


def _floor_verdict(change: Change) -> str:
    return "equal arms differ: distrust this run" if change.is_result else ""


def tables(run: Run) -> Iterator[Table]:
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


def notes(run: Run) -> Iterator[str]:
    if len(run.manifest.tasks) == 1:
        yield "With one task, the result holds for that task only."
    if run.graded and not any(summary.passes for summary in run.summaries):
        yield "No trial passed in any arm. Read a transcript and its check.txt before you trust the costs."
    if missing := max(0, run.manifest.size - len(run.trials)):
        yield f"Not run yet: {count(missing, 'trial')}. The same command resumes the run."
    yield from run.manifest.caveats
    for summary in run.summaries:
        if endings := {ending: n for ending, n in summary.endings.items() if ending != "finished"}:
            yield f"Ended early in {summary.arm.name}: {_named(endings)}. All but gave-up count as failures."
        if summary.tampered:
            trials = count(summary.tampered, "trial")
            yield f"Protected files changed in {trials} of {summary.arm.name}, and were restored for grading."
    if errors := [trial for trial in run.trials if trial.outcome == "error"]:
        arms = ", ".join(
            f"{summary.errors} in {summary.arm.name}" for summary in run.summaries if summary.errors
        )
        kinds = _named(Counter(trial.ending for trial in errors))
        yield f"Not graded, after API or infrastructure errors: {arms}; {kinds}."
        yield "The same command tries them again."
        for message, times in Counter(error for trial in errors for error in trial.errors[-1:]).most_common(
            _ERRORS_SHOWN
        ):
            yield f"Error in {count(times, 'trial')}: {message[:300]}"
    if retried := sum(bool(trial.errors) for trial in run.trials if trial.outcome != "error"):
        yield f"Graded on a later attempt, after an error: {count(retried, 'trial')}."
    if incidents := sum((Counter(trial.incidents) for trial in run.trials), Counter[str]()):
        yield f"Calls that did not end well, all counted in the cost: {_named(incidents)}."
    yield from sorted({note for trial in run.trials for note in trial.pricing})
    if others := sorted(
        {model for trial in run.trials for model in trial.models} - {run.manifest.pins.model}
    ):
        yield f"Other models answered too, and are in the cost: {', '.join(others)}."
    if run.set_aside:
        yield f"Left out, as made under other pins: {count(run.set_aside, 'result')}."


def _named(times: Mapping[Any, int]) -> str:
    return ", ".join(
        f"{n} {name}" + (f" ({_ENDINGS[name]})" if name in _ENDINGS else "") for name, n in times.items()
    )


def between(first: Run, second: Run) -> tuple[str, list[str]]:
    levers = differing_levers(first.manifest, second.manifest)
    if len(levers) > 1:
        return f"{len(levers)} levers differ, so no change can be put down to one. {_NOT_POOLED}", levers
    return f"{'One lever differs' if levers else 'No lever differs'}. {_NOT_POOLED}", levers
