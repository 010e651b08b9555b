"""What an experiment of a given size can detect four times in five, and what size a given change needs."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import NormalDist, fmean

from ctxaudit.experiment.statistics import student
from ctxaudit.experiment.statistics.estimates import (
    ALPHA,
    Tally,
    adjusted_mean,
    fisher,
    newcombe,
    two_proportion_z,
)

_Z_POWER = NormalDist().inv_cdf(0.8)
# Assumed until there are results: how log cost and passing vary between repeats of a task, and how the
# effect itself varies between tasks.
_LOG_COST_VARIANCE, _PASS_VARIANCE, _EFFECT_VARIANCE = 0.35**2, 0.17, 0.1**2
_USUAL_COUNTS_FOR = 2
_LARGEST_SIZE, _FEW_TRIALS = 100_000, 300


@dataclass(frozen=True, slots=True)
class Design:
    tasks: int
    repeats: int
    alpha: float = ALPHA

    @property
    def units(self) -> int:
        """The independent observations in each arm."""
        return self.tasks if self.tasks > 1 else self.repeats

    @property
    def freedom(self) -> int:
        return self.tasks - 1 if self.tasks > 1 else 2 * self.repeats - 2

    def resized(self, units: int) -> "Design":
        return replace(self, tasks=units) if self.tasks > 1 else replace(self, repeats=units)


def cost_variance(design: Design, observed: float | None = None) -> float:
    """Of one unit's difference in log cost. What few units show is drawn towards what is usual."""
    usual = 2 * _LOG_COST_VARIANCE
    if design.tasks > 1:
        usual = usual / design.repeats + _EFFECT_VARIANCE
    return usual if observed is None else fmean([usual, observed], [_USUAL_COUNTS_FOR, design.freedom])


def detectable_log_cost(design: Design, variance: float | None = None) -> float | None:
    """None when the design is too small."""
    if design.units < 2:
        return None
    error = sqrt((cost_variance(design) if variance is None else variance) / design.units)
    return (student.critical(design.freedom, design.alpha) + _Z_POWER) * error


def detectable_pass_change(design: Design) -> float | None:
    """None when not even a change from never to always would show."""
    return _on_one_task(design) if design.tasks == 1 else _over_tasks(design)


def needed(design: Design, detectable: Callable[[Design], float | None], change: float) -> Design:
    """The least design, no smaller than this one, that detects the change."""

    def is_enough(units: int) -> bool:
        least = detectable(design.resized(units))
        return least is not None and least <= change

    return design.resized(bisect_left(range(_LARGEST_SIZE), True, lo=design.units + 1, key=is_enough))


def settling(design: Design, pairs: Sequence[tuple[Tally, Tally]], loss: float) -> Design:
    """The least larger design at which these same pass rates would show a loss, or rule out this much."""
    differences = [float(one.rate - other.rate) for one, other in pairs]
    mean, mean_square = fmean(differences), fmean(d * d for d in differences)

    def settles(units: int) -> bool:
        if design.tasks > 1:
            change = adjusted_mean(mean, mean_square, units)
            return change.low > -loss or change.high < 0
        tallies = [Tally(round(tally.rate * units), units) for tally in pairs[0]]
        change = newcombe(*tallies)
        # With few trials the test is stricter than the interval. It shares its bar with that of the cost.
        return change.low > -loss or (
            change.high < 0 and (units > _FEW_TRIALS or fisher(*tallies) <= ALPHA / 2)
        )

    return design.resized(bisect_left(range(_LARGEST_SIZE), True, lo=design.units + 1, key=settles))


def _on_one_task(design: Design) -> float | None:
    """The worst case, of rates on either side of a half. One pass is held back, as an exact test does."""
    trials = design.repeats
    bar = NormalDist().inv_cdf(1 - design.alpha / 2)

    def shows(gap: int) -> bool:
        fewer = (trials - gap) // 2
        z, _ = two_proportion_z(Tally(fewer + gap - 1, trials), Tally(fewer, trials))
        return z >= bar + _Z_POWER * sqrt(1 - (gap / trials) ** 2)

    gap = bisect_left(range(trials + 1), True, lo=1, key=shows)
    return gap / trials if gap <= trials else None


def _over_tasks(design: Design) -> float | None:
    tasks, size = design.tasks, design.tasks + 1
    variance = 2 * _PASS_VARIANCE / design.repeats + _EFFECT_VARIANCE

    def shows(change: float) -> bool:
        centre = change * tasks / size
        spread = (tasks * (variance + change**2) + 1) / size - centre**2
        reach = student.critical(tasks - 1, design.alpha) * sqrt(spread / size)
        return centre - _Z_POWER * sqrt(variance * tasks) / size >= reach

    least_p = 2.0 ** (1 - tasks)
    return student.solve(shows, 0, 1) if least_p < design.alpha and shows(1) else None
