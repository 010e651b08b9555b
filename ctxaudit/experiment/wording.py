"""How measures and pins are put into words, wherever they are shown."""

from ctxaudit.experiment.comparison import Change, Comparison
from ctxaudit.experiment.records import Manifest, Pins
from ctxaudit.experiment.statistics.estimates import Interval
from ctxaudit.experiment.statistics.power import Design
from ctxaudit.phrases import count

SCRIPTED = "A script plays the model. These numbers are the script's, and say nothing about any model."


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def ratio_text(ratio: Interval) -> str:
    value, low, high = (
        f"{number:.2f}" if number < 100 else "over 100" for number in (ratio.value, ratio.low, ratio.high)
    )
    return f"×{value} ({low} to {high})"


def points_text(change: Interval) -> str:
    value, low, high = (f"{round(number * 100):+d}" for number in (change.value, change.low, change.high))
    return f"{value} points ({low} to {high})"


def rate_text(rate: Interval) -> str:
    return f"{rate.value:.0%} ({rate.low * 100:.0f} to {rate.high * 100:.0f})"


def cost_verdict(comparison: Comparison, change: Change) -> str:
    return _verdict(comparison, change, f"{abs(change.value - 1):.0%}", f"{change.needs_for:.0%}")


def pass_verdict(comparison: Comparison, change: Change) -> str:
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
    return f"{pins.agent} ({pins.agent_version}), {pins.model or 'its own model'}{effort}, {where}"


def size_text(manifest: Manifest) -> str:
    sizes = (len(manifest.tasks), "task"), (len(manifest.arms), "arm"), (manifest.repeats, "repeat")
    return " × ".join(count(*size) for size in sizes)


def differing_pins(first: Pins, second: Pins) -> list[str]:
    return _differences(_flat(first), _flat(second))


def differing_levers(first: Manifest, second: Manifest) -> list[str]:
    return _differences(_levers(first), _levers(second))


def _flat(pins: Pins) -> dict[str, str]:
    limits = {f"the limit on {name}": f"{value:g}" for name, value in pins.limits.items()}
    return {
        name.replace("_", " "): str(value) for name, value in (*pins, *limits.items()) if name != "limits"
    }


def _levers(manifest: Manifest) -> dict[str, str]:
    levers = _flat(manifest.pins) | {"seed": str(manifest.seed)}
    levers |= {f"the context of '{arm.name}'": arm.context[:10] for arm in manifest.arms}
    levers["arms"] = ", ".join(arm.name for arm in manifest.arms)
    levers["tasks"] = ", ".join(task.id for task in manifest.tasks)
    for task in manifest.tasks:
        fields = task.model_dump() | {"commit": task.commit[:10], "tree": task.tree[:10]}
        levers |= {f"the {name} of '{task.id}'": str(value) for name, value in fields.items()}
    return levers


def _differences(first: dict[str, str], second: dict[str, str]) -> list[str]:
    def brief(value: str) -> str:
        return " ".join(value.split())[:60] or "none"

    changed = (name for name in first if second.get(name, first[name]) != first[name])
    return [f"{name} ({brief(first[name])} → {brief(second[name])})" for name in changed]
