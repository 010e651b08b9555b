"""One machine's share of an experiment: its sandbox, its keys, and the attempts that it makes."""

import gc
import itertools
import os
import platform
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.drivers import DRIVERS, Assignment, Worked
from ctxaudit.experiment.job import Attempt, Brief, Job, Slot, blank_trial
from ctxaudit.experiment.models import Provider
from ctxaudit.experiment.objects import Store
from ctxaudit.experiment.records import Ending, Outcome, Pins
from ctxaudit.experiment.relay import Meter, Relay, Upstream, upstreams_from_environment
from ctxaudit.experiment.relay.meter import BROKEN_OFF
from ctxaudit.experiment.relay.upstream import KEY_VARIABLES
from ctxaudit.experiment.sandbox import open_sandbox
from ctxaudit.experiment.scripted import ScriptedModel
from ctxaudit.experiment.scripted.rules import play
from ctxaudit.experiment.spec import BASELINE
from ctxaudit.experiment.tasks import vetting
from ctxaudit.experiment.tasks.grading import shortfall
from ctxaudit.experiment.workspaces import TaskError, Workshop, Workspace
from ctxaudit.usage.events import Session

_ATTEMPTS_BETWEEN_COLLECTIONS = 20


class Bench:
    def __init__(self, job: Job, store: Store, scratch: Path) -> None:
        self._job, self._experiment = job, job.experiment
        self._driver = DRIVERS[job.experiment.agent]
        providers, has_own_price = self._driver.providers, bool(job.experiment.price)
        self._upstreams = (
            {} if job.experiment.script else upstreams_from_environment(providers, has_own_price)
        )
        self.sandbox = open_sandbox(job.access, scratch)
        self._workshop = Workshop(store, self.sandbox, scratch, job.experiment.limits, job.project)
        self._attempts = itertools.count(1)
        cell = self.sandbox.new_cell(scratch / "version")
        self._pins = Pins(
            agent=job.experiment.agent,
            agent_version=self._driver.version(job.experiment, self.sandbox, cell),
            model=job.experiment.model,
            effort=job.experiment.effort,
            endpoint=", ".join(upstream.host for upstream in self._upstreams.values()),
            scripted=bool(job.experiment.script),
            machine=_machine(),
            sandbox=self.sandbox.name,
            limits=job.experiment.limits.model_dump(),
            jobs=job.jobs,
            price=str(job.experiment.price or ""),
        )

    def pins(self) -> Pins:
        return self._pins

    def require_key(self) -> None:
        if self._driver.always_relayed and not self._upstreams and not self._experiment.script:
            variable = " or ".join(KEY_VARIABLES[self._driver.providers[0]])
            raise CtxauditError(
                f"set {variable} where the trials run. It never enters a workspace or a record."
            )

    def vet(self, task_id: str) -> vetting.Proof:
        """Raises TaskError."""
        task, arms = self._job.tasks[task_id], self._job.arms
        # What can be run depends on the setup, so one task speaks for all that share it.
        first = next(other for other in self._job.tasks.values() if other.record.setup == task.record.setup)
        orders = dict.fromkeys(order for arm in arms.values() for order in arm.commands if task is first)
        context, agents = arms[BASELINE].context, self._driver.loads_like
        try:
            proof = vetting.prove(self._workshop, task, context, agents, list(orders))
            if "without" in arms:
                proof.require_no_context_left()
            return proof
        except TaskError as error:
            raise TaskError(f"the task '{task_id}' is refused: {error}") from error

    def attempt(self, brief: Brief, on_spend: Callable[[float], None]) -> Attempt:
        # SDK clients and repository views hold cycles, which Python would let pile up for hundreds of trials.
        if next(self._attempts) % _ATTEMPTS_BETWEEN_COLLECTIONS == 0:
            gc.collect()
        task, arm = brief.task, self._job.arms[brief.slot.arm]
        limits = self._experiment.limits.model_copy(update={"cost": brief.allowance})
        with self._workshop.workspace(task, arm.context) as workspace:
            meter = Meter(self._job.tariff, limits, on_spend, self.sandbox.closing)
            with self._model_for(brief.slot) as upstreams, Relay(upstreams, meter, task.network) as relay:
                assignment = Assignment(
                    self._experiment, task, arm.record.effort, self.sandbox, workspace.cell, relay
                )
                worked = self._driver.work(assignment)
            return self._graded(brief, workspace, relay, worked)

    def _graded(self, brief: Brief, workspace: Workspace, relay: Relay, worked: Worked) -> Attempt:
        meter, grading = relay.meter, brief.task.grading
        ending, error = self._ending(meter, worked)
        patch, restored = workspace.changes()
        files = {"transcript.txt": worked.finished.output, "diff.patch": patch}
        outcome: Outcome = "error" if error else "failed"
        if ending in ("finished", "gave-up"):
            check = workspace.check(grading.listing)
            lacking = shortfall(grading, check)
            files["check.txt"] = check.output + f"\n{lacking or 'Passed.'}\n".encode(errors="replace")
            outcome = "failed" if lacking else "passed"
        is_seen = bool(self._driver.always_relayed or meter.turns or meter.spent)
        trial = blank_trial(self._job, self._pins, brief.slot, outcome, ending, error).model_copy(
            update={
                "cost": round(meter.spent, 8) if meter.priced and is_seen else None,
                "tokens": meter.tokens,
                "turns": meter.turns,
                "seconds": round(meter.seconds, 3),
                "models": tuple(sorted(meter.models)),
                "restored": restored,
                "pricing": tuple(sorted(meter.pricing)),
                "incidents": dict(meter.incidents),
            }
        )
        session = Session(str(self.sandbox.inside(workspace.cell).workspace), relay.events)
        return Attempt(trial, files, meter.spent, meter.fatal, session if is_seen else None)

    def _ending(self, meter: Meter, worked: Worked) -> tuple[Ending, str]:
        """How the attempt ended and, if that was no fault of the agent's, what went wrong."""
        finished = worked.finished
        if meter.fatal:
            return "api-error", meter.fatal
        if meter.context_full and finished.code != 0:
            return "context-limit", ""
        if meter.error and finished.code != 0 and meter.limit in (None, "timeout"):
            return "broken-stream" if BROKEN_OFF in meter.error else "api-error", meter.error
        if stop := meter.limit or meter.last_stop:
            return stop, ""
        if not meter.turns and (self._driver.always_relayed or finished.never_started):
            return "infrastructure-error", f"the agent ended without calling the model: {finished.tail(3)}"
        if finished.code and self._driver.always_relayed:
            return "infrastructure-error", f"the agent broke down: {finished.tail(1)}"
        return "gave-up" if worked.gave_up else "finished", ""

    @contextmanager
    def _model_for(self, slot: Slot) -> Iterator[Mapping[Provider, Upstream]]:
        if not self._experiment.script:
            yield self._upstreams
            return
        script = play(self._experiment.script, f"{self._experiment.seed} {slot}")
        with ScriptedModel(script, record=False) as model:
            yield {name: Upstream(f"{model.url}/v1", is_ours=True) for name in self._driver.providers}


def _machine() -> str:
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    return f"{platform.system()} {platform.machine()}, {os.cpu_count()} CPUs, {memory:.0f} GiB"
