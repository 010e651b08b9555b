"""What `ab` runs say about pieces, and the pins under which that holds."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ctxaudit.agents.registry import AGENTS
from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import Comparison
from ctxaudit.experiment.context import is_todays
from ctxaudit.experiment.decision import Decision
from ctxaudit.experiment.records import Manifest, Pins
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.spec import CHANGE_KINDS, Experiment
from ctxaudit.output.markup import cell, prose
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, load_toml

SCRIPTED_CAVEAT = "Scripted, no model. "
_OUTCOMES = {"keep": "No gain", "cut": "Safe to adopt", "unknown": "Not known yet"}


@dataclass(frozen=True)
class Measurement:
    started: str
    lift: str
    digest: str
    pins: Mapping[str, str]
    safe_to_remove: bool


def measurements(runs: Sequence[Run]) -> dict[tuple[str, str], Measurement]:
    """The latest for each arm, by its piece's file and its name. A scripted run never displaces a model's.

    An arm that tries another version of the whole context has no file.
    """
    found = {}
    for run in sorted(runs, key=lambda run: not run.manifest.pins.scripted):
        manifest, decisions = run.manifest, {decision.arm.name: decision for decision in run.decisions}
        others = (
            cell(prose(f"with {name} {value}"))
            for name, value in _levers(manifest.pins).items()
            if name in manifest.overridden
        )
        when, is_scripted = f"({', '.join([manifest.started[:10], *others])})", manifest.pins.scripted
        for comparison in run.comparisons:
            arm, piece = comparison.arm, comparison.arm.piece
            if (piece or arm.kind in CHANGE_KINDS) and (comparison.cost or comparison.pass_rate):
                decision = decisions[arm.name]
                lift = _lift(comparison) if piece else _outcome(comparison, decision)
                found[piece.path if piece else "", arm.name] = Measurement(
                    manifest.started,
                    f"{SCRIPTED_CAVEAT * is_scripted}{lift} {when}",
                    piece.digest if piece else "",
                    _basis(manifest),
                    decision.verdict == "cut" and not is_scripted,
                )
    return found


def standing_decisions(repo: Repo, runs: Sequence[Run]) -> list[Decision]:
    """What a model's runs say of other versions of the context, where the baseline is still today's."""
    found: dict[str, Decision] = {}
    for run in (run for run in runs if not run.manifest.pins.scripted):
        for decision in run.decisions:
            is_news = decision.verdict != "unknown" or decision.arm.name not in found
            if (
                decision.arm.kind in CHANGE_KINDS
                and is_news
                and is_todays(repo, run.manifest.arms[0].context)
            ):
                found[decision.arm.name] = decision
    return list(found.values())


def latest_run(runs: Sequence[Run], experiment: Experiment | None = None) -> Run | None:
    """A model's, if there is one. With an experiment, only a run of its agent counts."""
    fitting = (run for run in runs if not experiment or run.manifest.pins.agent == experiment.agent)
    return max(fitting, key=lambda run: (not run.manifest.pins.scripted, run.manifest.started), default=None)


def current_pins(repo: Repo, experiment: Experiment | None, runs: Sequence[Run]) -> dict[str, str]:
    """What the repository pins today. Only a run can tell the agent's version."""
    latest = latest_run(runs, experiment)
    pins = _levers(latest.manifest.pins) if latest else {}
    if experiment:
        pins |= {"agent": experiment.agent, "effort": experiment.effort or "default"}
        pins |= {"model": experiment.model} if experiment.model else {}
    return pins | dict(_agent_pins(repo))


def _levers(pins: Pins) -> dict[str, str]:
    effort = pins.effort or "default"
    return {"agent": pins.agent, "agent version": pins.agent_version, "model": pins.model, "effort": effort}


def _basis(manifest: Manifest) -> dict[str, str]:
    """The repository's pins at the time of the run. An option for one run changes none of them."""
    on_file = manifest.overridden
    pins = {} if "agent" in on_file else _levers(manifest.pins)
    return pins | {name: value or "default" for name, value in on_file.items() if value or name == "effort"}


def _agent_pins(repo: Repo) -> Iterator[tuple[str, str]]:
    for agent in AGENTS.values():
        for name, key in agent.model_keys.items():
            path = agent.settings[0]
            value = dig((load_toml if path.endswith(".toml") else load_json)(repo, path), *key.split("."))
            if isinstance(value, str):
                yield f"{agent.title}'s {name}", value


def _outcome(comparison: Comparison, decision: Decision) -> str:
    cost, passes = comparison.cost, comparison.pass_rate
    measures = [
        *([f"cost {wording.ratio_text(cost)}"] if cost else []),
        *([f"pass rate {wording.points_text(passes)}"] if passes else []),
    ]
    word = "Did harm" if decision.is_harm else _OUTCOMES[decision.verdict]
    return f"{word}: {', '.join(measures)}"


def _lift(comparison: Comparison) -> str:
    cost, passes = comparison.cost, comparison.pass_rate
    has_moved = passes and (passes.is_result or passes.lower_on_these_tasks)
    results = [
        *([f"cost {wording.ratio_text(cost)}"] if cost and cost.is_result else []),
        *([f"pass rate {wording.points_text(passes)}"] if passes and has_moved else []),
    ]
    if results:
        return f"Without it: {', '.join(results)}"
    in_noise = any(change and change.verdict == "noise" for change in (cost, passes))
    return "No result: within the noise floor" if in_noise else f"No result at {comparison.trials} trials"
