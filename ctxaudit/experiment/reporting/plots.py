"""The geometry of the interval plots, in percent of their width."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import inf, log

from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import Change
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.statistics.estimates import Interval

_WIDEST_RATIO = 20
_MARGIN = 3


@dataclass(frozen=True)
class Bar:
    arm: str
    text: str
    low: float
    value: float | None
    """None for an arm that never passes."""
    high: float
    is_result: bool


@dataclass(frozen=True)
class Plot:
    title: str
    bars: Sequence[Bar]
    ends: tuple[str, str] = ("lower", "higher")
    is_centred: bool = True
    """No change is in the middle."""


def interval_plots(run: Run) -> list[Plot]:
    """Cost per pass from zero, then changes: in cost on a log scale, and in pass rate on a linear one."""
    costs = {c.arm.name: c.cost for c in run.comparisons if c.cost}
    passes = {c.arm.name: c.pass_rate for c in run.comparisons if c.pass_rate}
    plots = (
        _per_pass(run),
        _changes("Change in trial cost", costs, wording.ratio_text, _log_scale),
        _changes("Change in pass rate", passes, wording.points_text, float),
    )
    return [plot for plot in plots if plot.bars]


def _log_scale(ratio: float) -> float:
    return log(min(max(ratio, 1 / _WIDEST_RATIO), _WIDEST_RATIO))


def _per_pass(run: Run) -> Plot:
    amounts = [
        (summary.arm.name, summary.cost_per_pass) for summary in run.summaries if summary.cost_per_pass
    ]
    ends = (end for _, amount in amounts for end in (amount.low, amount.value, amount.high))
    # A tenth is left beyond the largest, where what has no upper end runs on.
    top = 1.1 * max((end for end in ends if end < inf), default=1)

    def x(value: float) -> float:
        return round(_MARGIN + (100 - 2 * _MARGIN) * min(1, value / top), 2)

    bars = [
        Bar(arm, wording.dollars_text(a), x(a.low), x(a.value) if a.value < inf else None, x(a.high), True)
        for arm, a in amounts
    ]
    return Plot("Cost per passing trial", bars, ("$0", wording.dollars(top)), is_centred=False)


def _changes(
    title: str,
    changes: Mapping[str, Change],
    text: Callable[[Interval], str],
    scale: Callable[[float], float],
) -> Plot:
    reach = max((abs(scale(end)) for c in changes.values() for end in (c.low, c.high)), default=0) or 1

    def x(value: float) -> float:
        return round(50 + (50 - _MARGIN) * scale(value) / reach, 2)

    bars = [
        Bar(arm, wording.judged(text, c), x(c.low), x(c.value), x(c.high), c.is_result)
        for arm, c in changes.items()
    ]
    return Plot(title, bars)
