"""The cap holds, and every ending has its name, whatever the API sends."""

import json
import shlex
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from random import Random

import httpx2
import pytest

from ctxaudit.experiment.prices import Tariff
from ctxaudit.experiment.relay import Meter, Relay, upstreams_from_environment
from ctxaudit.experiment.spec import Limits
from tests.experiment.odd_api import Odd, has_results, mending
from tests.experiment.shop import CHECK, FIX, MODEL, endings, everything_in
from tests.support import write_files

OPUS = "claude-opus-5-5"


def bill(odd_api, rates=(1, 5)):
    """What each call really cost, at the model's dollars for a million tokens."""
    return [
        (read * rates[0] + written * rates[1])
        / 1e6
        * (2 if (odd.usage or {}).get("speed") else 1)
        * (1.1 if (odd.usage or {}).get("inference_geo") == "us" else 1)
        for odd, read, written in odd_api.served
    ]


def busy(**odd):
    numbers = count()
    return lambda request: Odd(f"echo {next(numbers)}", output_tokens=10_000, **odd)


@pytest.mark.parametrize("name", ["prod-haiku", "us.anthropic.house-blend-v1:0"])
def test_a_reply_from_an_unlisted_model_is_counted_at_the_price_asked_for(ab, odd_api, name):
    odd_api.reply = busy(model=name)
    result = ab("--max-cost", 0.2, "--trial-cost", 0.1, repeats=10)
    assert result.code == 1 and 0.2 <= sum(bill(odd_api)) < 0.2 + max(bill(odd_api))
    assert result.run.spent == pytest.approx(sum(bill(odd_api)), abs=1e-4)
    assert f"`{name}` has no list price, and is counted at that of `{MODEL}`" in result.out


@pytest.mark.parametrize("usage", [None, {"input_tokens": 0, "output_tokens": 0}, {"output_tokens": -1}])
def test_a_reply_without_usable_counts_is_estimated_and_never_free(ab, odd_api, usage):
    odd_api.reply = busy(usage=usage)
    result = ab("--max-cost", 0.2, "--trial-cost", 0.1, repeats=10)
    assert sum(bill(odd_api)) <= result.run.spent < 0.2 + 2 * max(bill(odd_api))
    (note,) = {note for trial in result.run.trials for note in trial.pricing}
    assert "estimated from its size" in note


@pytest.mark.parametrize(
    "odd",
    [
        {"last_usage": {"input_tokens": 7}},
        {"content_type": "application/json"},
        {"body": b'{"content": [{"type": "text", "text": "' + b"hmm " * 10_000},
        {"body": b"data: " + b"hmm " * 10_000},
    ],
    ids=["no count of the output", "a mislabelled stream", "half a body", "no JSON"],
)
def test_what_a_gateway_garbles_is_still_counted(ab, odd_api, odd):
    odd_api.reply = busy(**odd)
    result = ab("--max-cost", 0.2, "--trial-cost", 0.1, repeats=10)
    assert "has reached its limit" in result.err and sum(bill(odd_api)) < 0.2 + max(bill(odd_api))


def test_zeros_at_a_streams_end_do_not_wipe_out_its_opening_counts(ab, odd_api):
    last = {"input_tokens": 0, "cache_read_input_tokens": 0, "output_tokens": 1000}
    odd_api.reply = lambda request: Odd(usage={"input_tokens": 50_000}, last_usage=last)
    assert [trial.cost for trial in ab().run.trials] == [0.055] * 2


def test_a_limit_in_the_file_is_refused_for_a_model_with_no_price(cli, shop, odd_api):
    task = {"id": "fix", "commit": "fix^", "reference": "fix", "prompt": "Fix it.", "check": CHECK}
    file = {"format": 1, "model": "house-model", "limits": {"cost": 0.2}, "tasks": [task]}
    write_files(shop, {"harness/experiment.yaml": json.dumps(file)})
    result = cli("ab", "--repo", shop, "--yes", "--no-sandbox")
    assert (result.code, odd_api.served) == (2, []) and "Give it with --price" in result.err


def test_an_agent_that_picks_a_model_with_no_price_is_stopped_when_there_is_a_limit(cli, shop, odd_api):
    odd_api.reply = busy()
    agent = """
import os, urllib.request as http
body = b'{"model": "prod-haiku", "messages": []}'
key = {"x-api-key": os.environ["ANTHROPIC_API_KEY"]}
for _ in range(20):
    http.urlopen(http.Request(os.environ["ANTHROPIC_BASE_URL"] + "/v1/messages", body, key)).read()
"""
    words = ("--from-commit", "fix", "--check", CHECK, "--command", shlex.join(["python3", "-c", agent]))
    result = cli("ab", "--repo", shop, *words, "--trial-cost", 0.2, "--yes", "--no-sandbox")
    assert (result.code, len(odd_api.served)) == (2, 1) and "Give it with --price" in result.err


def test_a_premium_that_was_asked_for_is_priced_though_the_reply_is_silent(odd_api):
    odd_api.reply = lambda request: Odd()
    meter = Meter(Tariff(OPUS), Limits(), lambda cost: None)
    body = {"model": OPUS, "speed": "fast", "stream": True, "messages": []}
    with Relay(upstreams_from_environment(("anthropic",)), meter, False) as relay:
        httpx2.post(f"{relay.url}/v1/messages", json=body, headers={"x-api-key": relay.token})
    assert meter.spent == pytest.approx(2 * sum(bill(odd_api, (4, 20))))


def test_a_call_that_runs_out_of_time_is_cut_off_upstream_and_what_it_streamed_is_counted(ab, odd_api):
    odd_api.reply = lambda request: Odd(ending="endless", output_tokens=300)
    result = ab("--timeout", 2, "--jobs", 2)
    assert endings(result) == {("failed", "timeout")}
    assert odd_api.hung_up.acquire(timeout=10) and odd_api.hung_up.acquire(timeout=10)
    assert all(trial.tokens.output > 1000 and trial.cost > 0.005 for trial in result.run.trials)


@pytest.mark.parametrize(
    "usage",
    [
        {"speed": "fast"},
        {"inference_geo": "us"},
        {"speed": "fast", "inference_geo": "us"},
        {"inference_geo": "global"},
    ],
)
def test_a_premium_is_priced(ab, odd_api, usage):
    odd_api.reply = lambda request: mending(request, usage=usage)
    assert ab("--model", OPUS).run.spent == pytest.approx(sum(bill(odd_api, (4, 20))), abs=1e-5)


@pytest.mark.parametrize("usage", [{"speed": "fast"}, {"inference_geo": "moon"}])
def test_a_premium_with_no_price_is_unknown_and_stops_the_run(ab, odd_api, usage):
    odd_api.reply = busy(usage=usage)
    result = ab(repeats=10)
    assert (result.code, len(odd_api.served), result.run.trials[0].cost) == (2, 1, None)
    assert "no limit on cost can be held. Give it with --price" in result.err


def test_a_server_of_ones_own_needs_no_key_and_has_the_users_price(ab, odd_api, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    words = ("--model", "house-model", "--max-cost", 1)
    assert "Give it with --price" in ab(*words).err
    result = ab(*words, "--price", "0.5,2")
    assert result.run.spent == pytest.approx(sum(bill(odd_api, (0.5, 2))), abs=1e-5)
    assert (
        "priced by you at 0.5,2" in result.out
        and not {"x-api-key", "authorization"} & odd_api.headers[0].keys()
    )
    assert ab(*words, "--price", "0,0", repeats=2).run.spent == 0


@pytest.mark.parametrize(
    ("stop", "ending", "words"),
    [
        ("refusal", "refusal", "the model refused"),
        ("model_context_window_exceeded", "context-limit", "the context window was full"),
        ("max_tokens", "output-limit", "cut off at its token limit"),
    ],
)
def test_each_ending_has_its_name(ab, odd_api, stop, ending, words):
    odd_api.reply = lambda request: Odd(stop=stop) if has_results(request) else Odd(FIX)
    result = ab()
    assert endings(result) == {("failed", ending)}
    assert f"Ended early in with: 1 {ending} (" in result.out and words in result.out


@pytest.mark.parametrize(
    "message",
    [
        "Input is too long for requested model.",
        "request (9000 tokens) exceeds the available context size (8192 tokens)",
        "This model's maximum context length is 8192 tokens",
    ],
)
def test_a_full_window_is_known_in_the_words_of_other_servers(ab, odd_api, message):
    odd_api.reply = lambda request: Odd(status=400, body=json.dumps({"error": {"message": message}}).encode())
    assert endings(ab()) == {("failed", "context-limit")}


def test_a_reply_that_the_agent_cannot_read_is_no_failure_of_its_arm(ab, odd_api):
    odd_api.reply = lambda request: Odd(body=b'event: message_stop\ndata: {"type": "message_stop"}\n\n')
    assert endings(ab()) == {("error", "infrastructure-error")}


def test_a_refused_replys_tools_do_not_run(ab, odd_api):
    odd_api.reply = lambda request: Odd(FIX, stop="refusal")
    result = ab()
    assert (endings(result), len(odd_api.served)) == ({("failed", "refusal")}, 2)
    assert {path.read_bytes() for path in result.run.folder.glob("trials/*/diff.patch")} == {b""}


@pytest.mark.parametrize(
    ("ending", "incident"), [("overloaded", "error-in-stream"), ("dropped", "broken-stream")]
)
def test_a_stream_that_fails_once_is_asked_for_again_unseen_and_paid_for(ab, odd_api, ending, incident):
    calls = count()
    odd_api.reply = lambda request: mending(request) if next(calls) % 2 else Odd("rm till.py", ending=ending)
    result = ab()
    assert endings(result) == {("passed", "finished")}
    assert [(t.turns, t.errors, t.incidents) for t in result.run.trials] == [(2, (), {incident: 2})] * 2
    assert result.run.spent >= sum(bill(odd_api)) and f"4 {incident}" in result.out
    assert not any(b"rm till.py" in content for content in everything_in(result.run.folder).values())


def test_a_stream_that_always_ends_early_is_no_failure_of_the_agents(ab, odd_api):
    odd_api.reply = lambda request: Odd(FIX, ending="dropped", output_tokens=10)
    result = ab()
    assert (result.code, endings(result)) == (1, {("error", "broken-stream")})
    assert "2 broken-stream (a stream ended early)" in result.out


def test_a_slow_reply_is_kept_alive_and_a_late_failure_still_reaches_the_agent(ab, odd_api, monkeypatch):
    monkeypatch.setattr("ctxaudit.experiment.relay.server.PING_SECONDS", 0.05)
    odd_api.reply = lambda request: mending(request, delay=0.3)
    assert endings(ab()) == {("passed", "finished")}
    monkeypatch.setattr("ctxaudit.experiment.relay.call.TRIES", 1)
    odd_api.reply = lambda request: Odd(FIX, ending="overloaded", delay=0.15)
    assert endings(ab("--again", "--jobs", 2)) == {("error", "api-error")}


def test_calls_side_by_side_in_one_trial_pass_its_limit_by_one_at_most(odd_api):
    odd_api.reply = lambda request: Odd(output_tokens=10_000, delay=0.1)
    meter = Meter(Tariff(MODEL), Limits(cost=0.12), lambda cost: None)
    body = {"model": MODEL, "max_tokens": 10_000, "stream": True, "messages": []}
    with (
        Relay(upstreams_from_environment(("anthropic",)), meter, False) as relay,
        ThreadPoolExecutor(8) as pool,
    ):
        for _ in range(8):
            pool.submit(
                httpx2.post, f"{relay.url}/v1/messages", json=body, headers={"x-api-key": relay.token}
            )
    assert (len(odd_api.served), meter.limit) == (3, "cost-limit")


@pytest.mark.parametrize("seed", range(8))
def test_spend_never_passes_the_cap_by_more_than_one_call_for_each_job(ab, odd_api, seed):
    design = Random(seed)
    jobs, cap, trial_cost = design.randint(1, 3), design.uniform(0.5, 1.5), design.choice([0.2, 0.5, 5])

    def reply(request):
        number = len(odd_api.served)
        random = Random(f"{seed} {number}")
        return Odd(
            command=random.choice([f"echo {number}"] * 5 + [None]),
            stop=random.choice(
                [None] * 12 + ["refusal", "max_tokens", "model_context_window_exceeded", "new"]
            ),
            model=random.choice([None, "prod-opus", "us.anthropic.house-blend-v1:0"]),
            usage=random.choice(
                [
                    {},
                    {},
                    None,
                    {"output_tokens": 0},
                    {"input_tokens": -5},
                    {"speed": "fast"},
                    {"inference_geo": "us"},
                ]
            ),
            last_usage=random.choice([None] * 5 + [{"input_tokens": 0, "output_tokens": 0}]),
            content_type=random.choice(["text/event-stream"] * 5 + ["application/json"]),
            output_tokens=random.randint(1, 3000),
            ending=random.choice(["whole"] * 4 + ["dropped", "overloaded"]),
        )

    odd_api.reply = reply
    words = (
        "--model",
        OPUS,
        "--jobs",
        jobs,
        "--max-cost",
        cap,
        "--trial-cost",
        trial_cost,
        "--format",
        "json",
    )
    result = ab(*words, repeats=100)
    calls = bill(odd_api, (4, 20))
    assert "has reached its limit" in result.err
    assert cap / 2 < sum(calls) <= cap + jobs * max(calls)
    assert sum(calls) <= result.run.spent + 1e-4 and json.loads(result.out)["runs"][0]["spent"] >= cap
