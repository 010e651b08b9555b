"""Where attempts run. This is the local pool, and what any pool must offer."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Protocol

from ctxaudit.experiment.bench import Bench
from ctxaudit.experiment.job import Attempt, Brief, Job
from ctxaudit.experiment.objects import Store
from ctxaudit.experiment.records import Pins
from ctxaudit.experiment.tasks.vetting import Proof

OnSpend = Callable[[str, float], None]
"""Takes an attempt's ticket and what one of its calls cost."""


class Pool(Protocol):
    def pins(self) -> Pins: ...

    def require_key(self) -> None: ...

    def vet(self, task_id: str) -> Future[Proof]: ...

    def attempt(self, brief: Brief, ticket: str, on_spend: OnSpend) -> Future[Attempt]: ...


class _LocalPool:
    def __init__(self, bench: Bench, threads: ThreadPoolExecutor) -> None:
        self._bench, self._threads = bench, threads

    def pins(self) -> Pins:
        return self._bench.pins()

    def require_key(self) -> None:
        self._bench.require_key()

    def vet(self, task_id: str) -> Future[Proof]:
        return self._threads.submit(self._bench.vet, task_id)

    def attempt(self, brief: Brief, ticket: str, on_spend: OnSpend) -> Future[Attempt]:
        return self._threads.submit(self._bench.attempt, brief, partial(on_spend, ticket))


@contextmanager
def local_pool(job: Job, store: Store, scratch: Path) -> Iterator[Pool]:
    bench, threads = Bench(job, store, scratch), ThreadPoolExecutor(job.jobs)
    try:
        yield _LocalPool(bench, threads)
    finally:
        bench.sandbox.closing.set()
        threads.shutdown(cancel_futures=True)
