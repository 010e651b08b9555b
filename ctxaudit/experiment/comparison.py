"""From a run's trials to what can be said about each arm."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import log
from statistics import fmean, geometric_mean, variance
from typing import Literal, NamedTuple

from ctxaudit.experiment.records import Arm, Manifest, Trial
from ctxaudit.experiment.spec import REPEAT
from ctxaudit.experiment.statistics import estimates, per_pass, power
from ctxaudit.experiment.statistics.estimates import ALPHA, Estimate, Interval, Tally

Verdict = Literal["higher", "lower", "undetected", "unconfirmed", "noise"]
ByTask = Mapping[str, Sequence[Trial]]
SAFE_LOSS = 0.10
"""A piece is safe to remove when a loss of this much pass rate is ruled out."""
TASKS_TO_RULE_OUT_A_LOSS = 20
"""Even when every one of them ties."""
_SMALLEST_OF_INTEREST = 0.10


@dataclass(frozen=True, slots=True)
class Summary:
    """One arm on its own. Means are per graded trial."""

    arm: Arm
    trials: int
    passes: int
    errors: int
    endings: Mapping[str, int]
    tampered: int
    pass_rate: Interval | None = None
    k: int = 0
    pass_at_k: float | None = None
    pass_all_k: float | None = None
    cost: float | None = None
    input_tokens: float | None = None
    output_tokens: float | None = None
    turns: float | None = None
    seconds: float | None = None
    cost_per_pass: Interval | None = None
    """All that was spent, failures included, for each pass. Infinite when none passed."""


@dataclass(frozen=True, slots=True)
class Change(Estimate):
    verdict: Verdict
    """`undetected`: the interval spans no change. `unconfirmed`: it does not, but the test fails once it is
    corrected for the others in the run. `noise`: no larger than between the baseline and its repeat."""
    corrected_p: float
    needs: power.Design
    needs_for: float
    """The change, as a share, that a run the size of `needs` would detect."""
    lower_on_these_tasks: bool = False
    """Counted by trials. A few tasks cannot speak for others, but they can show that they themselves fail."""

    @property
    def is_result(self) -> bool:
        return self.verdict in ("higher", "lower")


@dataclass(frozen=True, slots=True)
class Comparison:
    """One arm against the baseline. A measure is None when it is unknown, or has too few trials."""

    arm: Arm
    tasks: int
    trials: int
    """In the smaller of the two arms."""
    cost: Change | None
    """The arm's over the baseline's: 0.8 means that the arm is 20% cheaper."""
    pass_rate: Change | None
    """The arm's less the baseline's: -0.1 means that the arm passes 10 points less often."""
    tokens: Estimate | None
    turns: Estimate | None
    seconds: Estimate | None
    cost_per_pass: Interval | None = None
    """The arm's over the baseline's."""
    to_settle: power.Design | None = None
    """The size at which the same pass rates would show a loss, or rule one out."""

    @property
    def rules_out_a_loss(self) -> bool:
        return bool(self.pass_rate and self.pass_rate.low > -SAFE_LOSS)

    @property
    def safe_to_remove(self) -> bool:
        piece = self.arm.piece
        return bool(piece and not piece.guard and self.rules_out_a_loss)


def design_of(manifest: Manifest) -> power.Design:
    """With the bar for the strongest of its tests: two for each arm that differs from the baseline."""
    tests = 2 * sum(arm.name != REPEAT for arm in manifest.arms[1:])
    return power.Design(len(manifest.tasks), manifest.repeats, ALPHA / max(1, tests))


def summarise(arm: Arm, trials: Sequence[Trial]) -> Summary:
    by_task = _graded(arm, trials)
    graded = [trial for group in by_task.values() for trial in group]
    summary = Summary(
        arm,
        trials=len(graded),
        passes=_tally(graded).passes,
        errors=sum(trial.arm == arm.name and trial.outcome == "error" for trial in trials),
        endings=dict(sorted(Counter(trial.ending for trial in graded).items())),
        tampered=sum(bool(trial.restored) for trial in graded),
    )
    if not graded:
        return summary
    tallies = [_tally(group) for group in by_task.values()]
    k = min(3, *(tally.trials for tally in tallies))
    costs = [trial.cost for trial in graded if trial.cost is not None]
    rate, spent = estimates.mean_rate(tallies), _unit_costs(list(by_task.values()))
    return replace(
        summary,
        pass_rate=rate,
        cost_per_pass=per_pass.quotient(per_pass.mean_cost(spent), rate) if spent else None,
        k=k,
        pass_at_k=fmean(estimates.pass_at(k, tally) for tally in tallies),
        pass_all_k=fmean(estimates.pass_all(k, tally) for tally in tallies),
        cost=fmean(costs) if len(costs) == len(graded) else None,
        input_tokens=fmean(trial.tokens.input for trial in graded),
        output_tokens=fmean(trial.tokens.output for trial in graded),
        turns=fmean(trial.turns for trial in graded),
        seconds=fmean(trial.seconds for trial in graded),
    )


def compare_arms(manifest: Manifest, trials: Sequence[Trial]) -> list[Comparison]:
    """Each arm but the baseline, in order. The repeat of the baseline is among them."""
    baseline, *others = manifest.arms
    design = design_of(manifest)
    theirs = _graded(baseline, trials)
    found = [_compare(arm, _graded(arm, trials), theirs, design) for arm in others]
    floor = next((comparison for comparison in found if comparison.arm.name == REPEAT), None)
    tested = [c for c in found if c is not floor]
    p_values = [change.p if change else 1.0 for c in tested for change in (c.cost, c.pass_rate)]
    corrected = iter(estimates.holm(p_values))
    return [
        c
        if c is floor
        else replace(
            c,
            cost=_judged(c.cost, next(corrected), floor.cost if floor else None, log),
            pass_rate=_judged(c.pass_rate, next(corrected), floor.pass_rate if floor else None, float),
        )
        for c in found
    ]


def _judged(
    change: Change | None, corrected_p: float, floor: Change | None, effect: Callable[[float], float]
) -> Change | None:
    if change is None:
        return None
    verdict = change.verdict
    is_noise = floor and abs(effect(change.value)) <= abs(effect(floor.value))
    if change.is_result and corrected_p > ALPHA:
        verdict = "unconfirmed"
    elif change.is_result and is_noise:
        verdict = "noise"
    is_lower = change.lower_on_these_tasks and not is_noise
    return replace(change, verdict=verdict, corrected_p=corrected_p, lower_on_these_tasks=is_lower)


def _compare(arm: Arm, ours: ByTask, theirs: ByTask, design: power.Design) -> Comparison:
    pairs = [(ours[task], theirs[task]) for task in ours if task in theirs]
    trials = min(sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    # A suite of which one task has run so far must not pass for an experiment on one task.
    if len(pairs) < min(2, design.tasks):
        return Comparison(arm, len(pairs), trials, None, None, None, None, None)
    design = replace(design, tasks=len(pairs), repeats=max(1, trials // len(pairs)))
    costs = _measured(pairs, lambda trial: trial.cost)
    tallies = [(_tally(one), _tally(other)) for one, other in pairs]
    return Comparison(
        arm,
        len(pairs),
        trials,
        cost_per_pass=_per_pass_ratio(pairs, tallies),
        to_settle=power.settling(design, tallies, SAFE_LOSS),
        cost=_cost_change(costs, design),
        pass_rate=_pass_change(tallies, design),
        tokens=_ratio(_measured(pairs, lambda trial: trial.tokens.input + trial.tokens.output)),
        turns=_ratio(_measured(pairs, lambda trial: trial.turns)),
        seconds=_ratio(_measured(pairs, lambda trial: trial.seconds)),
    )


def _unit_costs(groups: Sequence[Sequence[Trial]]) -> list[float]:
    """Each task's mean, or each trial's cost if there is one task. Empty when unknown, or nothing."""
    costs = [[trial.cost for trial in group if trial.cost is not None] for group in groups]
    if list(map(len, costs)) != list(map(len, groups)) or not any(map(any, costs)):
        return []
    return list(map(fmean, costs)) if costs[1:] else costs[0]


def _per_pass_ratio(
    pairs: Sequence[tuple[Sequence[Trial], Sequence[Trial]]], tallies: Sequence[tuple[Tally, Tally]]
) -> Interval | None:
    ours, theirs = (_unit_costs([pair[side] for pair in pairs]) for side in (0, 1))
    if min(len(ours), len(theirs)) < 2 or not any(other.passes for _, other in tallies):
        return None
    costs = per_pass.mean_cost_ratio(ours, theirs, paired=len(pairs) > 1)
    return per_pass.quotient(costs, per_pass.rate_ratio(tallies))


class _Samples(NamedTuple):
    """The arm's values and the baseline's."""

    ours: list[float]
    theirs: list[float]
    paired_by_task: bool


def _measured(
    pairs: Sequence[tuple[Sequence[Trial], Sequence[Trial]]], measure: Callable[[Trial], float | None]
) -> _Samples | None:
    if any(measure(trial) is None for pair in pairs for group in pair for trial in group):
        return None
    # An agent that hung before its first call used nothing, and nothing has no logarithm.
    values = [[[value for trial in group if (value := measure(trial))] for group in pair] for pair in pairs]
    if len(pairs) == 1:
        samples = _Samples(values[0][0], values[0][1], False)
    else:
        means = [(geometric_mean(one), geometric_mean(other)) for one, other in values if one and other]
        samples = _Samples([one for one, _ in means], [other for _, other in means], True)
    return samples if min(len(samples.ours), len(samples.theirs)) >= 2 else None


def _ratio(samples: _Samples | None) -> Estimate | None:
    if samples is None:
        return None
    estimate = estimates.paired_ratio if samples.paired_by_task else estimates.welch_ratio
    return estimate(samples.ours, samples.theirs)


def _cost_change(samples: _Samples | None, design: power.Design) -> Change | None:
    if samples is None or (ratio := _ratio(samples)) is None:
        return None
    ours, theirs = ([log(value) for value in side] for side in (samples.ours, samples.theirs))
    if samples.paired_by_task:
        spread = variance(one - other for one, other in zip(ours, theirs, strict=True))
    else:
        spread = variance(ours) + variance(theirs)
    expected = power.cost_variance(design, spread)
    size = max(abs(ratio.value - 1), _SMALLEST_OF_INTEREST)
    log_size = max(abs(log(ratio.value)), log(1 + _SMALLEST_OF_INTEREST))
    needs = power.needed(design, lambda larger: power.detectable_log_cost(larger, expected), log_size)
    return _change(ratio, 1, needs, size)


def _pass_change(pairs: Sequence[tuple[Tally, Tally]], design: power.Design) -> Change:
    if len(pairs) == 1:
        difference = estimates.rate_difference(*pairs[0])
    else:
        difference = estimates.paired_rate_difference(*zip(*pairs, strict=True))
    size = max(abs(difference.value), _SMALLEST_OF_INTEREST)
    change = _change(difference, 0, power.needed(design, power.detectable_pass_change, size), size)
    is_lower = len(pairs) > 1 and estimates.chance_of_so_few(pairs) <= design.alpha / 2
    return replace(change, lower_on_these_tasks=is_lower)


def _change(estimate: Estimate, no_change: float, needs: power.Design, needs_for: float) -> Change:
    verdict: Verdict = "higher" if estimate.value > no_change else "lower"
    if estimate.low <= no_change <= estimate.high:
        verdict = "undetected"
    elif estimate.p > ALPHA:
        verdict = "unconfirmed"
    return Change(
        estimate.value, estimate.low, estimate.high, estimate.p, verdict, estimate.p, needs, needs_for
    )


def _graded(arm: Arm, trials: Sequence[Trial]) -> ByTask:
    groups: dict[str, list[Trial]] = {}
    for trial in trials:
        if trial.arm == arm.name and trial.outcome != "error":
            groups.setdefault(trial.task, []).append(trial)
    return groups


def _tally(trials: Sequence[Trial]) -> Tally:
    return Tally(sum(trial.outcome == "passed" for trial in trials), len(trials))
