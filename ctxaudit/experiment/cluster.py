"""The same attempts on dask.distributed. We send the files, and each worker has its own keys."""

# mypy: disable-error-code="no-untyped-call"

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import Any

from distributed import Client, WorkerPlugin, get_worker
from distributed.comm.addressing import get_address_host

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.bench import Bench
from ctxaudit.experiment.folders import short_hash
from ctxaudit.experiment.job import Attempt, Brief, Job
from ctxaudit.experiment.levers import differing_pins
from ctxaudit.experiment.objects import Store
from ctxaudit.experiment.pools import OnSpend, Pool
from ctxaudit.experiment.records import Pins
from ctxaudit.experiment.sandbox.scratch import scratch_folder
from ctxaudit.experiment.tasks.vetting import Proof

_CONNECT_SECONDS = 30


class _BenchPlugin(WorkerPlugin):
    """The scheduler hands this to every worker, those that join later too."""

    def __init__(self, job: Job, pack: bytes, object_format: str) -> None:
        self._job, self._pack, self._object_format = job, pack, object_format

    def setup(self, worker: Any) -> None:
        self._lock, self._cleanup = threading.Lock(), ExitStack()
        self._bench: Bench | None = None

    def teardown(self, worker: Any) -> None:
        self._cleanup.close()

    def bench(self) -> Bench:
        """Made on first use, since `setup` would hold up the worker's heartbeat."""
        with self._lock:
            if self._bench is None:
                scratch = self._cleanup.enter_context(scratch_folder())
                store = Store.create(scratch / "git", self._object_format)
                store.unpack(self._pack)
                self._bench = Bench(self._job, store, scratch)
                self._cleanup.callback(self._bench.sandbox.closing.set)
            return self._bench


def _on_bench(name: str, method: str, *arguments: object) -> Any:
    plugin = get_worker().plugins[name]
    assert isinstance(plugin, _BenchPlugin)
    return getattr(plugin.bench(), method)(*arguments)


def _attempt(name: str, pins: Pins, brief: Brief, ticket: str) -> Any:
    worker = get_worker()
    if differences := differing_pins(pins, _on_bench(name, "pins")):
        raise CtxauditError(f"the worker {worker.name} differs from the others in {'; '.join(differences)}")
    _on_bench(name, "require_key")
    return _on_bench(name, "attempt", brief, lambda cost: worker.log_event(name, [ticket, cost]))


class _ClusterPool:
    def __init__(self, client: Client, name: str, waiters: ThreadPoolExecutor) -> None:
        self._client, self._name, self._waiters = client, name, waiters
        self._on_spend: OnSpend = lambda ticket, cost: None
        client.subscribe_topic(name, lambda event: self._on_spend(*event[1]))
        self._pins: Pins
        self._pins, *others = self._on_each_worker("pins")
        for pins in others:
            if differences := differing_pins(self._pins, pins):
                raise CtxauditError(
                    f"the workers differ, so their trials cannot be pooled: {'; '.join(differences)}"
                )

    def pins(self) -> Pins:
        return self._pins

    def require_key(self) -> None:
        self._on_each_worker("require_key")

    def vet(self, task_id: str) -> Future[Proof]:
        return self._waiters.submit(self._on_any_worker, _on_bench, "vet", task_id)

    def attempt(self, brief: Brief, ticket: str, on_spend: OnSpend) -> Future[Attempt]:
        self._on_spend = on_spend
        return self._waiters.submit(self._on_any_worker, _attempt, self._pins, brief, ticket)

    def _on_any_worker(self, function: Callable[..., Any], *arguments: object) -> Any:
        # Dask merges equal submissions unless they are impure.
        future = self._client.submit(function, self._name, *arguments, pure=False)
        try:
            return future.result()
        finally:
            # It would run again, and be paid for again, if its worker died while the result was still wanted.
            future.release()

    def _on_each_worker(self, method: str) -> list[Any]:
        futures = [
            self._client.submit(
                _on_bench, self._name, method, workers=[worker], allow_other_workers=True, pure=False
            )
            for worker in self._client.nthreads()
        ]
        return list(self._client.gather(futures))


@contextmanager
def cluster_pool(job: Job, store: Store, address: str) -> Iterator[Pool]:
    """With `job.jobs` at 0, as many trials run at once as the cluster has threads."""
    try:
        # A client that fails on the address itself hangs when it is collected.
        get_address_host(address)
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CtxauditError(f"the scheduler at {address} cannot be reached: {error}") from error
    with client:
        if not (threads := sum(client.nthreads().values())):
            raise CtxauditError(f"the scheduler at {address} has no workers")
        trees = [tree for task in job.tasks.values() for tree in (task.record.tree, task.solved) if tree]
        trees += [
            tree for arm in job.arms.values() for tree in (arm.record.context, arm.record.documents) if tree
        ]
        # The same command after a kill replaces the plugin that the killed one left.
        name = f"ctxaudit-{short_hash(repr((job.experiment, trees)))}"
        job = replace(job, jobs=job.jobs or threads)
        client.register_plugin(_BenchPlugin(job, store.pack(trees), store.object_format), name)
        waiters = ThreadPoolExecutor(job.jobs)
        try:
            yield _ClusterPool(client, name, waiters)
        finally:
            waiters.shutdown(wait=False, cancel_futures=True)
            with suppress(OSError, ValueError):
                client.unregister_worker_plugin(name)
