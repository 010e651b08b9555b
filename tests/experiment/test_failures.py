"""Limits, errors, money and resuming."""

import io
import signal
import threading
from datetime import datetime
from itertools import count
from types import SimpleNamespace

import pytest

from ctxaudit.experiment.relay.call import TRIES
from ctxaudit.experiment.results import load_runs
from ctxaudit.experiment.runner import ATTEMPTS
from ctxaudit.experiment.scripted import Fail, Say, in_turn, shell
from tests.experiment.shop import CHECK, FIX, KEY, MARK, MODEL, everything_in, openings, start, wait_until


def each_ending(result):
    return sorted((trial.outcome, trial.ending) for trial in result.run.trials)


def failing_first(times, status):
    calls, script = count(), in_turn(FIX)
    return lambda request: Fail(status) if next(calls) < times else script(request)


def costing_ten_cents(request):
    return Say("Done.", output_tokens=0) if request.results else shell(request, FIX, output_tokens=20_000)


def busy(request):
    return shell(request, f"{FIX}; echo {len(request.results)}", output_tokens=20_000)


@pytest.mark.parametrize("status", [429, 529])
def test_a_passing_overload_is_waited_out_within_the_trial(ab, model, status):
    model.script = failing_first(TRIES - 1, status)
    result = ab()
    assert each_ending(result) == [("passed", "finished")] * 2
    assert [(trial.turns, trial.errors) for trial in result.run.trials] == [(2, ())] * 2


@pytest.mark.parametrize("status", [429, 529])
def test_a_longer_one_has_the_trial_tried_again(ab, model, status):
    model.script = failing_first(TRIES, status)
    result = ab()
    assert each_ending(result) == [("passed", "finished")] * 2
    assert [error[:8] for trial in result.run.trials for error in trial.errors] == [f"HTTP {status}"]
    assert "Graded on a later attempt, after an error: 1 trial" in result.out


def test_a_lasting_error_is_reported_apart_and_tried_again_by_the_same_command(ab, model):
    model.script = lambda request: Fail(529) if MARK in request.text else in_turn(FIX)(request)
    result = ab()
    assert (result.code, each_ending(result)) == (1, [("error", "api-error"), ("passed", "finished")])
    assert (result.run.summaries[0].trials, result.run.summaries[0].errors) == (0, 1)
    assert "Not graded, after API or infrastructure errors: 1 in with" in result.out
    model.script = in_turn(FIX)
    resumed = ab()
    assert (resumed.code, each_ending(resumed)) == (0, [("passed", "finished")] * 2)
    assert sorted(len(trial.errors) for trial in resumed.run.trials) == [0, ATTEMPTS]


def test_an_outage_stops_the_run(ab, model):
    model.script = lambda request: Fail(500)
    result = ab(repeats=10)
    assert result.code == 2 and "3 trials in a row ended in errors" in result.err
    assert len(result.run.trials) <= 6


def test_a_refused_key_stops_the_run_at_once_and_is_not_repeated(ab, model):
    model.script = lambda request: Fail(401, f"invalid key {KEY}")
    result = ab(repeats=10)
    assert (result.code, len(model.requests)) == (2, 1)
    assert "HTTP 401" in result.err and KEY not in result.err
    assert not any(KEY.encode() in content for content in everything_in(result.run.folder).values())


def test_a_missing_key_is_named_but_a_dry_run_needs_none(ab, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "set ANTHROPIC_API_KEY" in ab().err
    assert ab("--dry-run").code == 0


def test_a_full_context_is_the_agents_failure(ab, model):
    model.script = lambda request: Fail(400, "prompt is too long") if request.results else shell(request, FIX)
    assert each_ending(ab()) == [("failed", "context-limit")] * 2


def test_limits_count_as_failures_even_when_the_work_was_done(ab, model):
    model.script = busy
    by_turns = ab("--turns", 3)
    assert each_ending(by_turns) == [("failed", "turn-limit")] * 2
    assert len(model.requests) == 6
    assert "Ended early in with: 1 turn-limit" in by_turns.out
    assert ("failed", "cost-limit") in each_ending(ab("--trial-cost", 0.15, "--max-cost", 5))


def test_a_hung_command_is_a_timeout(ab, model):
    model.script = in_turn(FIX, "sleep 600")
    assert each_ending(ab("--timeout", 1.5, "--jobs", 2)) == [("failed", "timeout")] * 2


def test_a_model_that_never_answers_is_a_timeout_and_its_call_is_not_free(ab, model):
    released = threading.Event()
    model.script = lambda request: released.wait(60) and Say("Late.")
    result = ab("--timeout", 1.5, "--jobs", 2)
    released.set()
    assert each_ending(result) == [("failed", "timeout")] * 2
    assert all(trial.cost > 0 for trial in result.run.trials)


def test_the_plan_comes_first_and_nothing_starts_without_consent(cli, shop, model, monkeypatch):
    words = ("ab", "--repo", shop, "--from-commit", "fix", "--check", CHECK, "--model", MODEL, "--no-sandbox")
    result = cli(*words)
    assert result.code == 2 and "add --yes" in result.err
    for line in ("20 (1 task × 2 arms × 10 repeats)", "at most $40.00", "80 points or more", "NONE"):
        assert line in result.err
    for answer, code in (("\n", 1), ("y\n", 0)):
        assert not model.requests
        terminal = io.StringIO(answer)
        terminal.isatty = lambda: True
        monkeypatch.setattr("sys.stdin", terminal)
        assert cli(*words, "--repeats", 1).code == code


@pytest.mark.parametrize("jobs", [1, 4])
def test_max_cost_stops_the_run_and_a_higher_one_continues_it(ab, model, jobs):
    model.script = costing_ten_cents
    words = ("--trial-cost", 0.12, "--jobs", jobs)
    result = ab(*words, "--max-cost", 0.35, repeats=3)
    assert result.code == 1 and "reached its limit of $0.35" in result.err
    # The fourth ran out of the run's money, which is not a failure of the agent's.
    assert each_ending(result) == [("passed", "finished")] * 3
    assert 0.35 <= result.run.spent < 0.35 + 0.11
    assert ab(*words, "--max-cost", 0.35, repeats=3).code == 1 and len(openings(model)) == 4
    finished = ab(*words, "--max-cost", 5, repeats=3)
    assert (finished.code, len(finished.runs), len(openings(model))) == (0, 1, 7)


def test_an_unknown_price_is_unknown_and_never_zero(ab):
    words = ("--model", "house-model-2026-01-01")
    result = ab(*words, repeats=2)
    assert {trial.cost for trial in result.run.trials} == {None}
    assert "spent: unknown" in result.out and "$0" not in result.out + result.err
    assert result.run.comparisons[0].cost is None and result.run.comparisons[0].tokens.value < 1
    assert "a limit on cost cannot be held" in ab(*words, "--max-cost", 1).err


def test_a_finished_run_is_shown_extended_or_started_anew(ab, model):
    ab()
    assert "This run has finished" in ab().err and len(openings(model)) == 2
    assert len(ab(repeats=2).runs) == 1 and len(openings(model)) == 4
    assert len(ab("--again").runs) == 2 and len(openings(model)) == 6


def test_other_pins_make_another_run(ab, model):
    model.script = costing_ten_cents
    ab("--max-cost", 0.15)
    result = ab("--jobs", 2)
    plan = result.err.partition("1/2 trials")[0]
    assert "This starts anew, and runs all 2 trials" in plan and "(1 of 2 trials, $0.20) is kept" in plan
    assert "differs in jobs (1 → 2)" in plan and "use --jobs 1" in plan
    assert sorted(len(run.trials) for run in result.runs) == [1, 2]


@pytest.mark.parametrize(
    ("sent", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130), (signal.SIGTERM, 130)]
)
def test_a_killed_run_resumes_and_repeats_no_finished_trial(ab, model, shop, tmp_path, sent, code):
    released = threading.Event()

    def stalling_in_the_third_trial(request):
        if len(openings(model)) == 3 and request.results:
            released.wait(120)
        return costing_ten_cents(request)

    model.script = stalling_in_the_third_trial
    task = ("--from-commit", "fix", "--check", CHECK, "--model", MODEL, "--repeats", 2)
    (scratch := tmp_path / "scratch").mkdir()
    with start(
        "ctxaudit", "ab", "--repo", shop, *task, "--yes", "--no-sandbox", TMPDIR=str(scratch)
    ) as process:
        try:
            wait_until(lambda: len(model.requests) == 6)
            assert "another ctxaudit is working on this run" in ab(repeats=2).err
        finally:
            process.send_signal(sent)
        assert process.wait(60) == code
    released.set()
    assert sent == signal.SIGKILL or not list(scratch.iterdir())
    (killed,), _ = load_runs(shop)
    kept = everything_in(killed.folder / "trials")
    assert len(killed.trials) == 2

    result = ab(repeats=2)
    assert (result.code, len(result.run.trials), len(openings(model))) == (0, 4, 5)
    assert everything_in(killed.folder / "trials").items() >= kept.items()
    assert result.run.spent == pytest.approx(0.5, abs=0.02)


def test_runs_that_start_in_one_second_keep_their_order(ab, monkeypatch):
    milliseconds = count(1)
    clock = SimpleNamespace(now=lambda zone: datetime(2027, 1, 1, 0, 0, 0, 1000 * next(milliseconds), zone))
    monkeypatch.setattr("ctxaudit.experiment.plan.datetime", clock)
    runs = [ab("--turns", turns).runs for turns in (7, 5, 6)][-1]
    assert [run.manifest.pins.limits["turns"] for run in runs] == [7, 5, 6]
    assert len({run.manifest.started for run in runs}) == 3
