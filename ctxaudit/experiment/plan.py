"""What a command is about to do: which run it continues, and with how much money."""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from ctxaudit.experiment.job import Job, Slot
from ctxaudit.experiment.levers import differing_levers
from ctxaudit.experiment.records import Manifest, Pins
from ctxaudit.experiment.results import MANIFEST, load_run, read, runs_in, short_hash, spending
from ctxaudit.experiment.schema import FormatError


@dataclass(frozen=True)
class Plan:
    folder: Path
    manifest: Manifest
    budget: float = 0
    """For the whole run, earlier sittings included."""
    spent: float = 0
    finished: Collection[Slot] = ()
    errors: Mapping[Slot, Sequence[str]] = field(default_factory=dict)
    other_pins: Sequence[str] = ()
    """How an unfinished run of the same tasks and arms differs, when this one starts anew beside it."""

    @property
    def left(self) -> int:
        return self.manifest.size - len(self.finished)


def make_plan(job: Job, pins: Pins, home: Path, again: bool) -> Plan:
    """Continues the latest run that is this one in all but its size. With `again`, only an unfinished one."""
    manifest, earlier = _new_manifest(job, pins), _earlier_runs(home)
    plan = Plan(_new_folder(home, manifest), manifest, other_pins=_other_pins(manifest, earlier))
    folder = next((folder for folder, known in earlier if known.identity == manifest.identity), None)
    if folder and (run := load_run(folder)) and not (again and run.is_complete):
        slots = {Slot(trial.task, trial.arm, trial.repeat): trial for trial in run.trials}
        plan = Plan(
            folder,
            run.manifest.model_copy(update={"repeats": max(run.manifest.repeats, manifest.repeats)}),
            spent=spending(folder),
            finished={slot for slot, trial in slots.items() if trial.outcome != "error"},
            errors={slot: trial.errors for slot, trial in slots.items() if trial.outcome == "error"},
        )
    most = plan.spent + plan.left * job.experiment.limits.cost
    return replace(plan, budget=min(most, job.experiment.max_cost or most))


def _other_pins(manifest: Manifest, earlier: Sequence[tuple[Path, Manifest]]) -> list[str]:
    for folder, known in earlier:
        if [task.id for task in known.tasks] == [task.id for task in manifest.tasks]:
            return [] if load_run(folder).is_complete else differing_levers(known, manifest)
    return []


def _new_manifest(job: Job, pins: Pins) -> Manifest:
    manifest = Manifest(
        started=datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
        identity="",
        pins=pins,
        seed=job.experiment.seed,
        tasks=tuple(task.record for task in job.tasks.values()),
        arms=tuple(arm.record for arm in job.arms.values()),
        repeats=job.experiment.repeats,
    )
    described = manifest.model_dump(
        exclude={"format", "started", "identity", "repeats"}, exclude_defaults=True
    )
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
