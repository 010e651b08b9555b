"""What a command is about to do: which run it continues, and with how much money."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from ctxaudit.experiment.folders import MANIFEST, runs_in, short_hash
from ctxaudit.experiment.job import Job, Slot
from ctxaudit.experiment.levers import differs_only_in_jobs
from ctxaudit.experiment.records import Manifest, Pins, Task
from ctxaudit.experiment.results import Run, load_run, read, spending
from ctxaudit.experiment.schema import FormatError
from ctxaudit.experiment.spec import Experiment
from ctxaudit.experiment.tasks.orders import naming_the_tasks
from ctxaudit.experiment.tasks.vetting import Proof

_IDENTITY: dict[str, Any] = {
    "pins": True,
    "seed": True,
    "tasks": {"__all__": Task.model_fields.keys() - {"grading"}},
    "arms": {"__all__": {"name", "context", "effort", "piece", "documents"}},
}


@dataclass(frozen=True)
class Plan:
    folder: Path
    manifest: Manifest
    budget: float = 0
    """For the whole run, earlier sittings included."""
    spent: float = 0
    finished: Collection[Slot] = ()
    errors: Mapping[Slot, Sequence[str]] = field(default_factory=dict)
    is_new: bool = True
    beside: Run | None = None
    """An earlier run of the same tasks and arms that the user may have meant to go on with."""

    @property
    def left(self) -> int:
        return self.manifest.size - len(self.finished)

    def proved(self, proofs: Mapping[str, Proof], leaks: Mapping[str, str]) -> "Plan":
        """A run that is resumed keeps the grading that it began with."""
        tasks = [task.model_copy(update={"grading": proofs[task.id].grading}) for task in self.manifest.tasks]
        caveats = [
            f"{'GIVEN AWAY' if name in proofs else 'Left out'}: the task '{name}', since {how}."
            for name, how in leaks.items()
        ]
        # The first task with each setup has tried the commands.
        by_setup = {task.setup: proofs[task.id].caveats for task in reversed(tasks)}
        caveats += naming_the_tasks(by_setup, [task.setup for task in tasks])
        update = {"caveats": tuple(caveats)} | ({"tasks": tuple(tasks)} if self.is_new else {})
        return replace(self, manifest=self.manifest.model_copy(update=update))


def make_plan(job: Job, pins: Pins, home: Path, again: bool, on_file: Experiment | None) -> Plan:
    """Continues the latest run that is this one in all but its size. With `again`, only an unfinished one."""
    manifest, earlier = _new_manifest(job, pins, on_file), _earlier_runs(home)
    plan = Plan(_new_folder(home, manifest), manifest, beside=_meant(manifest, earlier, again))
    folder = next((folder for folder, known in earlier if known.identity == manifest.identity), None)
    if folder and (run := load_run(folder)) and not (again and run.is_complete):
        slots = {Slot(trial.task, trial.arm, trial.repeat): trial for trial in run.trials}
        plan = Plan(
            folder,
            run.manifest.model_copy(update={"repeats": max(run.manifest.repeats, manifest.repeats)}),
            is_new=False,
            spent=spending(folder),
            finished={slot for slot, trial in slots.items() if trial.outcome != "error"},
            errors={slot: trial.errors for slot, trial in slots.items() if trial.outcome == "error"},
        )
    most = plan.spent + plan.left * job.experiment.limits.cost
    return replace(plan, budget=min(most, job.experiment.max_cost or most))


def _meant(manifest: Manifest, earlier: Sequence[tuple[Path, Manifest]], again: bool) -> Run | None:
    """The latest of these tasks and arms, if it is unfinished or differs only in `--jobs`."""

    def design(known: Manifest) -> tuple[list[str], list[str]]:
        return [task.id for task in known.tasks], [arm.name for arm in known.arms]

    for folder, known in earlier:
        if design(known) == design(manifest):
            run = load_run(folder)
            return (
                run if not run.is_complete or (differs_only_in_jobs(known, manifest) and not again) else None
            )
    return None


def _new_manifest(job: Job, pins: Pins, on_file: Experiment | None) -> Manifest:
    on_file = on_file or job.experiment
    manifest = Manifest(
        started=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        identity="",
        pins=pins,
        seed=job.experiment.seed,
        tasks=tuple(task.record for task in job.tasks.values()),
        arms=tuple(arm.record for arm in job.arms.values()),
        repeats=job.experiment.repeats,
        overridden={
            name: value
            for name in ("agent", "model", "effort")
            if (value := getattr(on_file, name)) != getattr(job.experiment, name)
        },
    )
    described = manifest.model_dump(include=_IDENTITY, exclude_defaults=True)
    script = [rule.model_dump() for rule in job.experiment.script]
    return manifest.model_copy(
        update={"identity": short_hash(json.dumps([described, script], sort_keys=True))}
    )


def _earlier_runs(home: Path) -> list[tuple[Path, Manifest]]:
    """The latest first."""
    found = []
    for folder in reversed(runs_in(home)):
        with suppress(FormatError):
            found.append((folder, read(Manifest, folder / MANIFEST)))
    return found


def _new_folder(home: Path, manifest: Manifest) -> Path:
    folder = home / f"{re.sub('[-:Z]', '', manifest.started).replace('T', '-')}-{manifest.identity[:6]}"
    while folder.exists():
        folder = folder.with_name(f"{folder.name}+")
    return folder
