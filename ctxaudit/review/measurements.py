"""What `ab` runs say about pieces, and the pins under which that holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import Comparison
from ctxaudit.experiment.records import Pins
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.spec import Experiment
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, load_toml

SCRIPTED_CAVEAT = "Scripted, no model. "
_AGENT_PINS = (
    ("Claude Code's model", ".claude/settings.json", "model"),
    ("Claude Code's effort", ".claude/settings.json", "effortLevel"),
    ("Codex's model", ".codex/config.toml", "model"),
    ("Codex's effort", ".codex/config.toml", "model_reasoning_effort"),
)


@dataclass(frozen=True)
class Measurement:
    started: str
    lift: str
    digest: str
    pins: Mapping[str, str]
    safe_to_remove: bool


def measurements(runs: Sequence[Run]) -> dict[tuple[str, str], Measurement]:
    """The latest for each piece, by its file and arm. A scripted run never displaces a model's."""
    found = {}
    for run in sorted(runs, key=lambda run: not run.manifest.pins.scripted):
        pins = run.manifest.pins
        caveat = SCRIPTED_CAVEAT * pins.scripted
        for comparison in run.comparisons:
            if (piece := comparison.arm.piece) and (comparison.cost or comparison.pass_rate):
                found[piece.path, comparison.arm.name] = Measurement(
                    run.manifest.started,
                    f"{caveat}{_lift(comparison)} ({run.manifest.started[:10]})",
                    piece.digest,
                    _levers(pins),
                    comparison.safe_to_remove and run.is_complete and not pins.scripted,
                )
    return found


def latest_run(runs: Sequence[Run]) -> Run | None:
    """A model's, if there is one."""
    return max(runs, key=lambda run: (not run.manifest.pins.scripted, run.manifest.started), default=None)


def current_pins(repo: Repo, experiment: Experiment | None, runs: Sequence[Run]) -> dict[str, str]:
    """What the repository pins today. Only a run can tell the agent's version."""
    latest = latest_run(runs)
    pins = _levers(latest.manifest.pins) if latest else {}
    if experiment:
        pins |= {"agent": experiment.agent, "effort": experiment.effort or "default"}
        pins |= {"model": experiment.model} if experiment.model else {}
    return pins | dict(_agent_pins(repo))


def _levers(pins: Pins) -> dict[str, str]:
    effort = pins.effort or "default"
    return {"agent": pins.agent, "agent version": pins.agent_version, "model": pins.model, "effort": effort}


def _agent_pins(repo: Repo) -> Iterator[tuple[str, str]]:
    for name, path, key in _AGENT_PINS:
        value = dig((load_json if path.endswith(".json") else load_toml)(repo, path), key)
        if isinstance(value, str):
            yield name, value


def _lift(comparison: Comparison) -> str:
    cost, passes = comparison.cost, comparison.pass_rate
    results = [
        *([f"cost {wording.ratio_text(cost)}"] if cost and cost.is_result else []),
        *([f"pass rate {wording.points_text(passes)}"] if passes and passes.is_result else []),
    ]
    if results:
        return f"Without it: {', '.join(results)}"
    in_noise = any(change and change.verdict == "noise" for change in (cost, passes))
    return "No result: within the noise floor" if in_noise else f"No result at {comparison.trials} trials"
