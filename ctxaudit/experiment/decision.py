"""From an arm's comparison to what to do: keep the context, cut it, or spend more to find out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import SAFE_LOSS, Comparison, Summary
from ctxaudit.experiment.records import Arm, Manifest

Recommendation = Literal["keep", "cut", "unknown"]
_TAKE_TEXT_AWAY = ("without", "section", "skill", "pruned")
_LOSS = f"a loss of {SAFE_LOSS * 100:.0f} points in pass rate"


@dataclass(frozen=True, slots=True)
class Decision:
    arm: Arm
    verdict: Recommendation
    """`keep` stays with the baseline, and `cut` adopts the arm, whether or not that takes text away."""
    reason: str
    is_harm: bool = False
    """The arm was shown to be worse, and not merely no better."""
    cost_to_know: float | None = None

    @property
    def sentence(self) -> str:
        cut = "Cut it" if self.arm.kind in _TAKE_TEXT_AWAY else "Change it"
        cut += ", all but its security rules" if self.arm.guard else ""
        opening = {"keep": "Keep it", "cut": cut, "unknown": "Not known yet"}[self.verdict]
        return f"{opening}: {self.reason}."


def decide(
    found: Comparison, manifest: Manifest, summaries: Sequence[Summary], is_complete: bool
) -> Decision:
    """Harm counts as soon as it shows. Nothing is cut on an unfinished run, or on one that nothing passed."""
    arm, cost, passes = found.arm, found.cost, found.pass_rate
    ours, theirs = (
        next(summary for summary in summaries if summary.arm == a) for a in (arm, manifest.arms[0])
    )
    how = _how(arm) + (", on this task" if len(manifest.tasks) == 1 else "")
    tally = f"{ours.passes} of {ours.trials} trials pass, against {theirs.passes} of {theirs.trials}"
    is_dearer = (
        cost and cost.verdict == "higher" and (not found.cost_per_pass or found.cost_per_pass.value > 1)
    )
    if passes and passes.verdict == "lower":
        return Decision(arm, "keep", f"{how}, {tally}", is_harm=True)
    if passes and passes.lower_on_these_tasks:
        return Decision(arm, "keep", f"{how}, on these {found.tasks} tasks, {tally}", is_harm=True)
    if cost and is_dearer and theirs.passes and not (passes and passes.verdict == "higher"):
        return Decision(
            arm, "keep", f"{how}, a trial costs {cost.value - 1:.0%} more, and {tally}", is_harm=True
        )
    if arm.piece and arm.piece.guard:
        return Decision(
            arm, "keep", f"`{arm.piece.name}` holds a security rule, which no pass rate can judge"
        )
    if ours.trials and not ours.passes + theirs.passes:
        return Decision(
            arm, "unknown", f"{how}, no trial passed in either arm, so the tasks need a look first"
        )
    if not (is_complete and found.rules_out_a_loss):
        return _unknown(
            found,
            f"{how}, {tally}" if ours.trials and theirs.trials else how,
            (ours, theirs),
            manifest,
            is_complete,
        )
    saving = f"a trial costs {1 - cost.value:.0%} less, " if cost and cost.verdict == "lower" else ""
    if saving or arm.kind in _TAKE_TEXT_AWAY or (passes and passes.verdict == "higher"):
        return Decision(arm, "cut", f"{how}, {saving}{tally}, and {_LOSS} is ruled out")
    return Decision(arm, "keep", f"{how}, no gain shows in cost or in pass rate")


def _unknown(
    found: Comparison, how: str, both: tuple[Summary, Summary], manifest: Manifest, is_complete: bool
) -> Decision:
    costs = [summary.cost for summary in both if summary.cost is not None]
    each = sum(costs) / 2 if len(costs) == 2 else None
    if is_complete and (design := found.to_settle):
        trials = 2 * design.tasks * design.repeats
        step = f"if these rates hold, a run of about {wording.design_text(design)} would settle it"
    else:
        trials = 2 * len(manifest.tasks) * manifest.repeats - sum(summary.trials for summary in both)
        step = "the run is unfinished, and the same command resumes it"
    price = None if each is None else each * trials
    step += f", for about {wording.dollars(price)}" if price else ""
    return Decision(found.arm, "unknown", f"{how}; {step}", cost_to_know=price)


def _how(arm: Arm) -> str:
    argument = arm.name.partition(":")[2].replace("`", "")
    return {
        "without": "without the context",
        "pruned": "with the context pruned",
        "section": f"without `{argument}`",
        "skill": f"without the skill `{argument}`",
        "patch": f"with `{argument}` applied",
        "revision": f"with the context of `{argument}`",
        "effort": f"at {argument} effort",
    }.get(arm.kind, f"in `{arm.name}`")
