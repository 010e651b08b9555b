"""Cost per passing trial: the mean cost over the pass rate, and the same between two arms."""

from collections.abc import Sequence
from math import exp, hypot, inf, sqrt
from statistics import fmean, variance

from ctxaudit.experiment.statistics import student
from ctxaudit.experiment.statistics.estimates import Interval, Tally, adjusted_mean, wilson

_LARGEST = 1e6


def mean_cost(costs: Sequence[float]) -> Interval:
    """The arithmetic mean, since that is what is paid. Its interval is a t interval on its logarithm."""
    mean = fmean(costs)
    return _around(mean, variance(costs) / mean**2 / len(costs) if costs[1:] else inf, len(costs))


def mean_cost_ratio(first: Sequence[float], second: Sequence[float], paired: bool) -> Interval:
    one, other = ([cost / fmean(costs) for cost in costs] for costs in (first, second))
    if paired:
        spread = variance(a - b for a, b in zip(one, other, strict=True)) / len(one)
    else:
        spread = variance(one) / len(one) + variance(other) / len(other)
    return _around(fmean(first) / fmean(second), spread, min(len(one), len(other)))


def rate_ratio(pairs: Sequence[tuple[Tally, Tally]]) -> Interval:
    """Of pass rates, from each task's two tallies. The second arm must have a pass."""
    if len(pairs) == 1:
        return quotient(*map(wilson, pairs[0]))
    base = fmean(other.rate for _, other in pairs)
    ratio = fmean(one.rate for one, _ in pairs) / base
    error = adjusted_mean(0, fmean((one.rate - ratio * other.rate) ** 2 for one, other in pairs), len(pairs))
    return Interval(ratio, max(0.0, ratio + error.low / base), ratio + error.high / base)


def quotient(above: Interval, below: Interval) -> Interval:
    """From the two intervals, by recovering the variance at each end (MOVER). It may have no upper end."""
    a, b = above.value, below.value

    def is_past_the_low_end(ratio: float) -> bool:
        return a - ratio * b <= hypot(a - above.low, ratio * (min(below.high, _LARGEST) - b))

    def is_past_the_high_end(ratio: float) -> bool:
        return ratio * b - a >= hypot(above.high - a, ratio * (b - below.low))

    high = student.solve(is_past_the_high_end, 0, _LARGEST) if is_past_the_high_end(_LARGEST) else inf
    return Interval(a / b if b else inf, student.solve(is_past_the_low_end, 0, _LARGEST), high)


def _around(value: float, log_variance: float, units: int) -> Interval:
    if units < 2:
        return Interval(value, 0, inf)
    reach = student.critical(units - 1) * sqrt(log_variance)
    return Interval(value, value * exp(-reach), value * exp(reach))
