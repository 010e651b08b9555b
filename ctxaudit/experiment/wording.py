"""How measures and pins are put into words, wherever they are shown."""

from collections.abc import Callable
from math import inf

from ctxaudit.base.messages import count
from ctxaudit.experiment.comparison import Change, Comparison
from ctxaudit.experiment.records import Manifest, Pins
from ctxaudit.experiment.statistics.estimates import Interval
from ctxaudit.experiment.statistics.power import Design

SCRIPTED = "A script plays the model. These numbers are the script's, and say nothing about any model."


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    amount = round(amount, 8)
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def ratio_text(ratio: Interval) -> str:
    return _interval_text(ratio, lambda number: f"{number:.2f}" if number < 100 else "over 100", "×")


def dollars_text(amount: Interval) -> str:
    return _interval_text(amount, dollars, "")


def _interval_text(interval: Interval, text: Callable[[float], str], sign: str) -> str:
    if interval.value == inf:
        return f"{sign}{text(interval.low)} or more" if interval.low > 1e-6 else "unbounded"
    upper = "or more" if interval.high == inf else f"to {text(interval.high)}"
    return f"{sign}{text(interval.value)} ({text(interval.low)} {upper})"


def points_text(change: Interval) -> str:
    value, low, high = (f"{round(number * 100):+d}" for number in (change.value, change.low, change.high))
    return f"{value} points ({low} to {high})"


def rate_text(rate: Interval) -> str:
    return f"{rate.value:.0%} ({rate.low * 100:.0f} to {rate.high * 100:.0f})"


def judged(text: Callable[[Interval], str], change: Change) -> str:
    otherwise = "lower on these tasks" if change.lower_on_these_tasks else "no result"
    return f"{text(change)}: {change.verdict if change.is_result else otherwise}"


def cost_verdict(comparison: Comparison, change: Change) -> str:
    return _verdict(comparison, change, f"{abs(change.value - 1):.0%}", f"{change.needs_for:.0%}")


def pass_verdict(comparison: Comparison, change: Change) -> str:
    if change.lower_on_these_tasks and not change.is_result:
        return "lower on these tasks; whether it is on others is not known"
    return _verdict(
        comparison, change, f"{abs(change.value) * 100:.0f} points", f"{change.needs_for * 100:.0f} points"
    )


def _verdict(comparison: Comparison, change: Change, size: str, size_to_detect: str) -> str:
    if change.is_result:
        return f"{size} {change.verdict} ({_p_text(change)})"
    if change.verdict == "noise":
        return "no result: the baseline differs as much from its own repeat"
    opening = (
        "no detectable change" if change.verdict == "undetected" else f"not confirmed ({_p_text(change)})"
    )
    more = f"about {design_text(change.needs)} would detect {size_to_detect}"
    return f"{opening} at {count(comparison.trials, 'trial')}; {more}"


def design_text(design: Design) -> str:
    if design.tasks == 1:
        return f"{design.repeats:,} repeats"
    return f"{design.tasks:,} tasks × {count(design.repeats, 'repeat')}"


def _p_text(change: Change) -> str:
    return "corrected p < 0.001" if change.corrected_p < 0.001 else f"corrected p = {change.corrected_p:.3f}"


def agent_text(pins: Pins) -> str:
    effort = f", effort {pins.effort}" if pins.effort else ""
    where = (
        "played by a script" if pins.scripted else f"at {pins.endpoint}" if pins.endpoint else "with no key"
    )
    price = f", priced by you at {pins.price} dollars a million tokens" if pins.price else ""
    return f"{pins.agent} ({pins.agent_version}), {pins.model or 'its own model'}{effort}, {where}{price}"


def size_text(manifest: Manifest) -> str:
    sizes = (len(manifest.tasks), "task"), (len(manifest.arms), "arm"), (manifest.repeats, "repeat")
    return " × ".join(count(*size) for size in sizes)
