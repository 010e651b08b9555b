"""Estimates with their intervals. A difference or a ratio is always the first argument against the second."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import comb, erfc, exp, hypot, lcm, log, sqrt
from statistics import NormalDist, fmean, variance
from typing import NamedTuple

from ctxaudit.experiment.statistics import student

ALPHA = 0.05
_Z = NormalDist().inv_cdf(1 - ALPHA / 2)
_LARGEST_LOG = 700
_EXACT_STEPS = 2520
"""Rates with up to ten trials behind them are whole multiples of its inverse."""


class Tally(NamedTuple):
    passes: int
    trials: int

    @property
    def rate(self) -> Fraction:
        return Fraction(self.passes, self.trials)


@dataclass(frozen=True, slots=True)
class Interval:
    value: float
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Estimate(Interval):
    p: float


def wilson(tally: Tally) -> Interval:
    passes, trials = tally
    centre = (passes + _Z**2 / 2) / (trials + _Z**2)
    reach = _Z * sqrt(passes * (trials - passes) / trials + _Z**2 / 4) / (trials + _Z**2)
    return Interval(passes / trials, max(0.0, centre - reach), min(1.0, centre + reach))


def fisher(first: Tally, second: Tally) -> float:
    passes = first.passes + second.passes
    tables = [comb(first.trials, k) * comb(second.trials, passes - k) for k in range(passes + 1)]
    return sum(ways for ways in tables if ways <= tables[first.passes]) / sum(tables)


def chance_of_so_few(pairs: Sequence[tuple[Tally, Tally]]) -> float:
    """Of so few passes in the first arm, were each task's dealt out at random: the exact stratified test."""
    chances = {0: 1.0}
    for one, other in pairs:
        passes, sums = one.passes + other.passes, defaultdict[int, float](float)
        for k in range(max(0, passes - other.trials), min(passes, one.trials) + 1):
            share = (
                comb(one.trials, k) * comb(other.trials, passes - k) / comb(one.trials + other.trials, passes)
            )
            for total, chance in chances.items():
                sums[total + k] += chance * share
        chances = sums
    return sum(chance for total, chance in chances.items() if total <= sum(one.passes for one, _ in pairs))


def rate_difference(first: Tally, second: Tally) -> Estimate:
    """For one task: Newcombe's interval and Fisher's exact test."""
    change = newcombe(first, second)
    return Estimate(change.value, change.low, change.high, fisher(first, second))


def newcombe(first: Tally, second: Tally) -> Interval:
    one, other = wilson(first), wilson(second)
    difference = one.value - other.value
    low = difference - hypot(one.value - one.low, other.high - other.value)
    high = difference + hypot(one.high - one.value, other.value - other.low)
    return Interval(difference, low, high)


def paired_rate_difference(first: Sequence[Tally], second: Sequence[Tally]) -> Estimate:
    """For several tasks. An imagined one, off by 1 in no direction, keeps ties from looking certain."""
    differences = [one.rate - other.rate for one, other in zip(first, second, strict=True)]
    change = adjusted_mean(fmean(differences), fmean(d * d for d in differences), len(differences))
    return Estimate(change.value, change.low, change.high, sign_flip(differences))


def adjusted_mean(mean: float, mean_square: float, tasks: int) -> Interval:
    size = tasks + 1
    centre = mean * tasks / size
    spread = (mean_square * tasks + 1) / size - centre**2
    reach = student.critical(tasks - 1) * sqrt(spread / size)
    return Interval(mean, max(-1.0, centre - reach), min(1.0, centre + reach))


def mean_rate(tallies: Sequence[Tally]) -> Interval:
    """The mean pass rate over tasks. Repeats of a task count for as little as the tasks differ."""
    if len(tallies) == 1:
        return wilson(tallies[0])
    rates = [float(tally.rate) for tally in tallies]
    # Two imagined tasks, one always passed and one never, do for the mean what Wilson does for one rate.
    padded = [*rates, 0.0, 1.0]
    reach = student.critical(len(rates) - 1) * sqrt(variance(padded) / len(padded))
    return Interval(fmean(rates), max(0.0, fmean(padded) - reach), min(1.0, fmean(padded) + reach))


def sign_flip(differences: Sequence[Fraction]) -> float:
    """The share of all the ways to sign the differences whose sum is at least as far from zero."""
    scale = min(lcm(*(d.denominator for d in differences)), _EXACT_STEPS)
    steps = [round(d * scale) for d in differences]
    sums = Counter({0: 1})
    for step in steps:
        sums = Counter({total + step: ways for total, ways in sums.items()}) + Counter(
            {total - step: ways for total, ways in sums.items()}
        )
    return sum(ways for total, ways in sums.items() if abs(total) >= abs(sum(steps))) / sums.total()


def welch_ratio(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """For one task: the ratio of geometric means, by Welch's t on the logarithms."""
    one, other = [log(value) for value in first], [log(value) for value in second]
    a, b = variance(one) / len(one), variance(other) / len(other)
    freedom = (a + b) ** 2 / (a**2 / (len(one) - 1) + b**2 / (len(other) - 1)) if a + b else 1
    return _ratio(fmean(one) - fmean(other), sqrt(a + b), freedom)


def paired_ratio(first: Sequence[float], second: Sequence[float]) -> Estimate:
    """For several tasks, with one value each: a paired t on the log ratios."""
    ratios = [log(one / other) for one, other in zip(first, second, strict=True)]
    return _ratio(fmean(ratios), sqrt(variance(ratios) / len(ratios)), len(ratios) - 1)


def _ratio(mean: float, error: float, freedom: float) -> Estimate:
    # Equal values can leave a mean and an error that are both nothing but rounding.
    error = max(error, 1e-9)
    reach = min(student.critical(freedom) * error, _LARGEST_LOG - abs(mean))
    return Estimate(exp(mean), exp(mean - reach), exp(mean + reach), student.p_value(mean / error, freedom))


def two_proportion_z(first: Tally, second: Tally) -> tuple[float, float]:
    """The large-sample statistic and its p-value."""
    pooled = (first.passes + second.passes) / (first.trials + second.trials)
    error = sqrt(pooled * (1 - pooled) * (1 / first.trials + 1 / second.trials))
    z = float(first.rate - second.rate) / error if error else 0.0
    return z, erfc(abs(z) / sqrt(2))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value, corrected for there being several."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        corrected[index] = highest = min(1.0, max(highest, (len(p_values) - rank) * p_values[index]))
    return corrected


def pass_at(k: int, tally: Tally) -> float:
    """The chance that at least one of k trials passes."""
    return 1 - comb(tally.trials - tally.passes, k) / comb(tally.trials, k)


def pass_all(k: int, tally: Tally) -> float:
    """The chance that all of k trials pass: pass^k."""
    return comb(tally.passes, k) / comb(tally.trials, k)
