"""Takes a run's trials in their seeded order, retries what was not the agent's fault, and minds the money."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from random import Random
from uuid import uuid4

from ctxaudit.experiment.job import Attempt, Brief, Job, Slot, blank_trial
from ctxaudit.experiment.journal import Journal
from ctxaudit.experiment.observer import Observer
from ctxaudit.experiment.plan import Plan
from ctxaudit.experiment.pools import Pool
from ctxaudit.experiment.records import Manifest
from ctxaudit.experiment.wording import dollars

ATTEMPTS = 3
_ERRORS_IN_A_ROW = 3
_REFRESH_SECONDS = 0.25


@dataclass(frozen=True, slots=True)
class Stop:
    """Why a run ended before its last trial."""

    reason: str
    is_failure: bool


@dataclass(frozen=True, slots=True)
class _UnderWay:
    slot: Slot
    allowance: float
    ticket: str


def order(manifest: Manifest) -> Iterator[Slot]:
    """Round by round, with a task's arms side by side, so that drift and an early stop hit all arms alike."""
    for repeat in range(1, manifest.repeats + 1):
        random = Random(f"{manifest.seed} {repeat}")
        for task in random.sample(manifest.tasks, len(manifest.tasks)):
            for arm in random.sample(manifest.arms, len(manifest.arms)):
                yield Slot(task.id, arm.name, repeat)


class Runner:
    def __init__(self, job: Job, plan: Plan, pool: Pool, journal: Journal, observer: Observer) -> None:
        self._job, self._plan, self._pool, self._journal = job, plan, pool, journal
        self._observer, self._tasks = observer, {task.id: task for task in plan.manifest.tasks}
        self._cap = job.experiment.limits.cost
        self._waiting = deque(slot for slot in order(plan.manifest) if slot not in plan.finished)
        self._running: dict[Future[Attempt], _UnderWay] = {}
        self._reported: dict[str, float] = {}
        self._lock = threading.Lock()
        self._errors = {slot: list(errors) for slot, errors in plan.errors.items()}
        self._attempts: Counter[Slot] = Counter()
        self._streaks: Counter[str] = Counter()
        self._stop: Stop | None = None
        self._done = len(plan.finished)

    def run(self, on_progress: Callable[[int, float], None]) -> Stop | None:
        """`on_progress` takes the number of trials that have ended, and the dollars spent."""
        while True:
            self._start_what_fits()
            on_progress(self._done, self._journal.spent)
            if not self._running:
                return self._stop
            for future in wait(self._running, _REFRESH_SECONDS, FIRST_COMPLETED).done:
                self._finish(future, self._running.pop(future))

    def _start_what_fits(self) -> None:
        while self._waiting and not self._stop and len(self._running) < self._plan.manifest.pins.jobs:
            with self._lock:
                held = sum(
                    max(0, one.allowance - self._reported[one.ticket]) for one in self._running.values()
                )
                free = self._plan.budget - self._journal.spent - held
            # A trial starts on less than its full allowance only when no other could leave it more.
            if free < self._cap - 1e-9 and self._running:
                return
            if free <= 0:
                self._stop = self._out_of_money()
                return
            one = _UnderWay(self._waiting.popleft(), min(self._cap, free + 1e-9), uuid4().hex)
            self._reported[one.ticket] = 0
            brief = Brief(one.slot, self._tasks[one.slot.task], one.allowance)
            self._running[self._pool.attempt(brief, one.ticket, self._on_spend)] = one

    def _on_spend(self, ticket: str, cost: float) -> None:
        with self._lock:
            if ticket in self._reported:
                self._reported[ticket] += cost
                self._journal.spend(cost)

    def _finish(self, future: Future[Attempt], one: _UnderWay) -> None:
        attempt = self._outcome(future, one.slot)
        with self._lock:
            # A worker's last report can come after its result.
            if (unreported := attempt.spent - self._reported.pop(one.ticket)) > 1e-9:
                self._journal.spend(unreported)
        if attempt.trial.ending == "cost-limit" and one.allowance < self._cap:
            # The run's money ran out, not the trial's. That says nothing about the agent.
            self._stop = self._stop or self._out_of_money()
            return
        self._journal.save(one.slot, self._observer.explained(attempt), self._errors.get(one.slot, ()))
        if attempt.trial.outcome == "error":
            self._after_error(one.slot, attempt)
        else:
            self._streaks[one.slot.arm] = 0
            self._done += 1

    def _outcome(self, future: Future[Attempt], slot: Slot) -> Attempt:
        try:
            return future.result()
        except Exception as error:
            # Whatever broke, a full disk or a lost worker, the other trials and their money are still good.
            problem = str(error) or repr(error)
            return Attempt(
                blank_trial(
                    self._job, self._plan.manifest.pins, slot, "error", "infrastructure-error", problem
                ),
                {},
            )

    def _after_error(self, slot: Slot, attempt: Attempt) -> None:
        self._errors.setdefault(slot, []).extend(attempt.trial.errors)
        self._attempts[slot] += 1
        if attempt.fatal:
            self._stop = Stop(attempt.fatal, is_failure=True)
        elif self._attempts[slot] < ATTEMPTS:
            self._waiting.appendleft(slot)
        else:
            self._done += 1
            self._streaks[slot.arm] += 1
            if self._streaks[slot.arm] >= _ERRORS_IN_A_ROW:
                last = attempt.trial.errors[-1]
                reason = f"{_ERRORS_IN_A_ROW} trials in a row ended in errors. The last: {last}"
                self._stop = Stop(reason, is_failure=True)

    def _out_of_money(self) -> Stop:
        reason = f"the run has reached its limit of {dollars(self._plan.budget)}. Raise --max-cost to go on."
        return Stop(reason, is_failure=False)
