"""A real scheduler and two real workers, each a process of this test's."""

import json
import threading
from contextlib import ExitStack, contextmanager

import pytest

from ctxaudit.experiment.scripted import in_turn
from tests.experiment.shop import FIX, KEY, openings, start, wait_until

pytestmark = pytest.mark.external


@contextmanager
def running(*words, **variables):
    with start(*words, **variables) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def cluster(folder, keys):
    """The address, and the workers by key."""
    from distributed import Client

    file, local = (
        folder / "scheduler.json",
        ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"),
    )
    with ExitStack() as stack:
        stack.enter_context(
            running(
                "distributed.cli.dask_scheduler",
                *local,
                "--port",
                0,
                "--scheduler-file",
                file,
                ANTHROPIC_API_KEY=None,
            )
        )
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        worker = ("distributed.cli.dask_worker", address, *local, "--nthreads", 1, "--no-nanny")
        workers = {
            key: stack.enter_context(running(*worker, ANTHROPIC_API_KEY=key, TMPDIR=str(folder)))
            for key in keys
        }
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(len(keys), timeout=120)
        yield address, workers


def test_a_killed_worker_costs_one_attempt_and_no_result(ab, model, tmp_path, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    doomed, killed, fixing = f"{KEY}-doomed", threading.Event(), in_turn(FIX)
    with cluster(tmp_path, [KEY, doomed]) as (address, workers):

        def killing_it_in_its_second_trial(request):
            its_trials = sum(opening.headers["x-api-key"] == doomed for opening in openings(model))
            if request.headers["x-api-key"] == doomed and its_trials == 2 and request.results:
                workers[doomed].kill()
                killed.set()
            return fixing(request)

        model.script = killing_it_in_its_second_trial
        result = ab("--scheduler", address, repeats=4, sandbox=True)
    assert killed.is_set() and result.code == 0, result.err
    assert [trial.outcome for trial in result.run.trials] == ["passed"] * 8
    assert len(openings(model)) == 9
    assert (result.run.manifest.pins.jobs, result.run.manifest.pins.sandbox) == (2, "bubblewrap")
    assert result.run.spent >= sum(trial.cost for trial in result.run.trials)


def test_a_worker_with_no_key_is_not_lent_ours(ab, model, tmp_path):
    with cluster(tmp_path, [None]) as (address, _):
        result = ab("--scheduler", address, sandbox=True)
    assert (result.code, model.requests) == (2, [])
    assert "set ANTHROPIC_API_KEY or ANTHROPIC_AUTH_TOKEN where the trials run" in result.err
