"""The plan in words: what will run, the most that it can cost, and the least that it can detect."""

from collections.abc import Iterator, Mapping
from math import expm1, log1p

from ctxaudit.base.messages import count, listed, shortened
from ctxaudit.experiment import wording
from ctxaudit.experiment.comparison import design_of
from ctxaudit.experiment.drivers import DRIVERS
from ctxaudit.experiment.job import Job
from ctxaudit.experiment.levers import differing_levers, differs_only_in_jobs
from ctxaudit.experiment.plan import Plan
from ctxaudit.experiment.records import Manifest
from ctxaudit.experiment.spec import BASELINE
from ctxaudit.experiment.statistics import power
from ctxaudit.experiment.tasks.vetting import Proof

_USUAL_COST_EFFECT = 0.2
_HOPELESS_LOG_RATIO = 3
_PATHS_SHOWN = 5
_QUOTED_CHARACTERS = 70


def briefing(job: Job, plan: Plan, proofs: Mapping[str, Proof]) -> Iterator[tuple[str, str]]:
    """Lines, the first of each group with a label."""
    pins, limits = plan.manifest.pins, job.experiment.limits
    resumed = f"; {len(plan.finished):,} are done and {plan.left:,} are left" if plan.finished else ""
    money = [wording.dollars(limits.cost)] if job.tariff.is_known or job.tariff.is_needed else []
    groups = {
        "Scripted": [wording.SCRIPTED] if pins.scripted else [],
        "Agent": [wording.agent_text(pins)],
        "Sandbox": [pins.sandbox if job.access.confined else "NONE: the agent can do all that you can"],
        "Off": ["the project's hooks and MCP servers, in every arm"]
        if job.experiment.agent != "command"
        else [],
        "Tasks": list(_task_lines(plan.manifest, job, proofs)),
        "Context": [_context_text(job)],
        "Arms": [
            f"{name}: {count(arm.record.tokens or 0, 'token')} at the start" for name, arm in job.arms.items()
        ],
        "Trials": [
            f"{plan.manifest.size:,} ({wording.size_text(plan.manifest)}), {pins.jobs} at a time{resumed}"
        ],
        "Limits": [f"{listed([count(limits.turns, 'turn'), f'{limits.seconds:g} s', *money])} a trial"],
        "Cost": [_cost_text(job, plan)],
        "Detects": list(_power_lines(plan.manifest)),
        "Results": [str(plan.folder)],
        "Note": [*plan.manifest.caveats, *_starting_anew(plan)],
    }
    for label, lines in groups.items():
        yield from (("" if number else label, line) for number, line in enumerate(lines))


def _task_lines(manifest: Manifest, job: Job, proofs: Mapping[str, Proof]) -> Iterator[str]:
    for task in manifest.tasks:
        yield f"{task.id}{' (HAS THE NETWORK)' if task.network else ''}: {_brief(task.prompt)}"
        grading = task.grading
        if grading.must_pass:
            others = "" if grading.exit_code_counts else "; what fails with the reference too does not count"
            kept = f"{len(grading.keep_passing):,} must keep passing"
            yield f"  {count(len(grading.must_pass), 'failing test')} must pass, and {kept}{others}"
        else:
            complaint = _brief(proofs[task.id].complaint.strip(" =")) or "no output"
            has_reference = job.tasks[task.id].solved
            proof = "passes with the reference" if has_reference else "no reference shows that it can pass"
            yield f"  the check fails now ({complaint}); {proof}"


def _starting_anew(plan: Plan) -> Iterator[str]:
    if run := plan.beside:
        old, new = run.manifest, plan.manifest
        yield (
            f"This starts anew, and runs all {count(new.size, 'trial')}. The run {run.folder.name} "
            f"({run.graded:,} of {old.size:,} trials, {wording.dollars(run.spent)}) is kept but not resumed, "
            f"since it differs in {'; '.join(differing_levers(old, new)) or 'its script'}."
        )
        if differs_only_in_jobs(old, new):
            yield f"Load affects timeouts. To go on with that run instead, use --jobs {old.pins.jobs}."


def _brief(text: str) -> str:
    return shortened(text.strip().partition("\n")[0], _QUOTED_CHARACTERS)


def _context_text(job: Job) -> str:
    paths = list(job.arms[BASELINE].context.files)
    more = f" and {len(paths) - _PATHS_SHOWN} more" if paths[_PATHS_SHOWN:] else ""
    return ", ".join(paths[:_PATHS_SHOWN]) + more or "none"


def _cost_text(job: Job, plan: Plan) -> str:
    pins = plan.manifest.pins
    is_relayed = pins.endpoint or pins.scripted or DRIVERS[job.experiment.agent].always_relayed
    if not (is_relayed and (job.tariff.is_known or job.tariff.is_needed)):
        return "unknown: there is no price to meter by, so only the turn and time limits hold. See --price"
    most = wording.dollars(max(0, plan.budget - plan.spent))
    if pins.scripted:
        return f"nothing (with a model, at most {most})"
    spent = f" on top of the {wording.dollars(plan.spent)} spent" if plan.spent else ""
    return f"at most {most}{spent}, plus the call that takes a trial over its limit"


def _power_lines(manifest: Manifest) -> Iterator[str]:
    design = design_of(manifest)
    cost, passes = power.detectable_log_cost(design), power.detectable_pass_change(design)
    on_cost = f"{expm1(cost):.0%} or more" if cost and cost < _HOPELESS_LOG_RATIO else "no change"
    on_passes = f"{passes * 100:.0f} points or more" if passes else "no change"
    yield f"{on_cost} in cost and {on_passes} in pass rate (80% power, typical noise)"
    if not cost or cost > log1p(_USUAL_COST_EFFECT):
        enough = power.needed(design, power.detectable_log_cost, log1p(_USUAL_COST_EFFECT))
        yield f"{_USUAL_COST_EFFECT:.0%} in cost would take about {wording.design_text(enough)}"
