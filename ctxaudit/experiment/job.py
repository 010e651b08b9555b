"""An experiment with its tasks and arms made ready, and the units that it is carried out in."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.arms import ReadyArm, ready_arms
from ctxaudit.experiment.drivers import DRIVERS
from ctxaudit.experiment.folders import project_name
from ctxaudit.experiment.models import require_pinned
from ctxaudit.experiment.prices import Tariff
from ctxaudit.experiment.records import Ending, Outcome, Pins, Task, Trial
from ctxaudit.experiment.sandbox import Access
from ctxaudit.experiment.source import PATCH_SUFFIXES, ReadyTask, Source
from ctxaudit.experiment.spec import Experiment
from ctxaudit.experiment.tasks.leaks import leak
from ctxaudit.repo.paths import join
from ctxaudit.usage.events import Session


@dataclass(frozen=True)
class Job:
    """All that a machine needs besides the files. It holds no key."""

    experiment: Experiment
    tasks: Mapping[str, ReadyTask]
    arms: Mapping[str, ReadyArm]
    access: Access
    jobs: int
    project: str
    """Names the folder in which setups are kept."""
    leaks: Mapping[str, str]
    """How the context gives tasks away. Unless the user allows it, they are not among `tasks`."""

    @property
    def tariff(self) -> Tariff:
        return Tariff(self.experiment.model, self.experiment.price, self.experiment.limits_cost)


class Slot(NamedTuple):
    task: str
    arm: str
    repeat: int


class Brief(NamedTuple):
    """One attempt to make."""

    slot: Slot
    task: Task
    """As the run recorded it, with its grading."""
    allowance: float


@dataclass(frozen=True, slots=True)
class Attempt:
    trial: Trial
    files: Mapping[str, bytes]
    """The transcript, the diff and the check's output."""
    spent: float = 0
    fatal: str = ""
    session: Session | None = None


def make_job(
    experiment: Experiment, source: Source, access: Access, jobs: int, allow_leaks: bool = False
) -> Job:
    _require_sound(experiment)
    arms = {arm.record.name: arm for arm in ready_arms(experiment, source)}
    # A patch gives away a solution, or the text under test.
    patches = [task.reference for task in experiment.tasks if task.reference.endswith(PATCH_SUFFIXES)]
    patches += [name.removeprefix("patch:") for name in arms if name.startswith("patch:")]
    unwanted = {path for arm in arms.values() for path in arm.context.files}
    unwanted.update(join("", path) for path in patches)
    tasks = {task.id: source.ready_task(task, unwanted) for task in experiment.tasks}
    contexts = [arm.context for arm in arms.values()]
    leaks = {
        task.id: how for task in experiment.tasks if (how := leak(source, task, tasks[task.id], contexts))
    }
    fair = {name: task for name, task in tasks.items() if allow_leaks or name not in leaks}
    if not fair:
        name, how = next(iter(leaks.items()))
        raise CtxauditError(
            f"no task is left, since the context gives each away. For '{name}', {how}. "
            "Take another commit, or run it all the same with --allow-leaks."
        )
    return Job(experiment, fair, arms, access, jobs, project_name(source.repo.root), leaks)


def _require_sound(experiment: Experiment) -> None:
    if experiment.model or DRIVERS[experiment.agent].always_relayed:
        require_pinned(experiment.model)
    # An agent that chooses its own model is priced by its replies.
    if experiment.max_cost or (experiment.limits_cost and experiment.model):
        Tariff(experiment.model, experiment.price).require_known()
    varies_effort = any(name.startswith("effort:") for name in experiment.arms)
    if varies_effort and experiment.command and "{effort}" not in experiment.command:
        raise CtxauditError("an effort arm changes nothing unless the agent's command holds {effort}")


def blank_trial(job: Job, pins: Pins, slot: Slot, outcome: Outcome, ending: Ending, error: str) -> Trial:
    arm = job.arms[slot.arm].record
    return Trial(
        **slot._asdict(),
        pins=pins.model_copy(update={"effort": arm.effort}),
        commit=job.tasks[slot.task].record.commit,
        context=arm.context,
        outcome=outcome,
        ending=ending,
        errors=(error.encode(errors="replace").decode(),) if error else (),
    )
