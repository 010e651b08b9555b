import json
from contextlib import contextmanager

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.models import require_pinned
from ctxaudit.experiment.prices import Tariff
from ctxaudit.experiment.records import Tokens
from ctxaudit.experiment.relay import Meter, Relay, upstreams_from_environment
from ctxaudit.experiment.relay.reading import Question, Reading
from ctxaudit.experiment.spec import Limits
from tests.experiment.shop import KEY, MODEL

GPT = "gpt-5.5-2026-04-23"
BODY = {"model": MODEL, "messages": [{"role": "user", "content": "Hello."}]}
CACHED = {
    "input_tokens": 100,
    "cache_read_input_tokens": 1000,
    "cache_creation_input_tokens": 200,
    "output_tokens": 1,
}
ANTHROPIC = [
    {"type": "message_start", "message": {"model": MODEL, "usage": CACHED}},
    {"type": "content_block_delta", "delta": {"text": 'The "usage" of an "error".'}},
    {"type": "message_delta", "usage": {"output_tokens": 50, "cache_read_input_tokens": None}},
    {"type": "message_stop"},
]


def stream(events):
    return "".join(
        f"event: {event['type']}\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events
    ).encode()


def meter_for(model=MODEL):
    return Meter(Tariff(model), Limits(), lambda cost: None)


def metered(reply, model=MODEL, size=0):
    """The meter after one reply: a whole one, or the chunks of a stream."""
    meter, reading = meter_for(model), Reading(Question(model, size))
    meter.admit(reading)
    if isinstance(reply, dict):
        reading.take_whole(json.dumps(reply).encode())
    for chunk in reply if isinstance(reply, list) else ():
        reading.feed(chunk)
    meter.settle(reading)
    return meter


@contextmanager
def relayed(network=False):
    upstreams = upstreams_from_environment(("anthropic",))
    with httpx2.Client(trust_env=False) as client, Relay(upstreams, meter_for(), network) as relay:

        def post(path="/v1/messages", token=relay.token, **fields):
            return client.post(
                relay.url + path, json=BODY | fields, headers={"authorization": f"Bearer {token}"}
            )

        yield post, relay.meter


def test_the_token_is_swapped_for_the_key_and_the_call_is_metered(model):
    with relayed() as (post, meter):
        assert post().json()["content"][0]["text"] == "Done."
        assert "message_stop" in post(stream=True).text
        assert post("/v1/messages/count_tokens").json()["input_tokens"] > 0
        assert (meter.turns, meter.tokens.output) == (2, 40)
    assert [(r.headers["x-api-key"], r.headers.get("authorization")) for r in model.requests] == [
        (KEY, None)
    ] * 2


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ({"token": "guessed"}, 401),
        ({"path": "/v1/messages/batches"}, 404),
        ({"path": "/v1/responses"}, 404),
        ({"tools": [{"type": "web_search_20250305", "name": "web_search"}]}, 400),
        ({"background": True}, 400),
        ({"mcp_servers": [{"name": "outside"}]}, 400),
    ],
)
def test_nothing_else_is_passed_on(model, call, status):
    with relayed() as (post, _):
        assert (post(**call).status_code, model.requests) == (status, [])


def test_a_task_with_the_network_may_use_the_providers_tools(model):
    with relayed(network=True) as (post, _):
        assert post(tools=[{"type": "web_search_20250305"}]).status_code == 200


def test_an_api_that_cannot_be_reached_is_an_error_that_costs_nothing(model, monkeypatch):
    monkeypatch.setattr("ctxaudit.experiment.relay.call.TRIES", 1)
    model.shutdown()
    model.server_close()
    with relayed() as (post, meter):
        assert post().status_code == 502
    assert "cannot be reached" in meter.error and (meter.spent, meter.turns) == (0, 0)


@given(st.integers(1, 200))
def test_cached_tokens_are_priced_however_the_stream_is_cut(size):
    data = stream(ANTHROPIC)
    meter = metered([data[start : start + size] for start in range(0, len(data), size)], "asked")
    assert meter.tokens == Tokens(input=1300, cache_read=1000, cache_write=200, output=50)
    assert meter.spent == pytest.approx((100 + 1000 * 0.1 + 200 * 1.25 + 50 * 5) / 1e6)
    assert (meter.turns, meter.pricing) == (1, set())


def test_the_hour_long_cache_costs_more():
    meter = metered({"usage": CACHED | {"cache_creation": {"ephemeral_1h_input_tokens": 200}}})
    assert meter.spent == pytest.approx((100 + 1000 * 0.1 + 200 * 2 + 5) / 1e6)


def test_a_compaction_and_an_advisor_are_billed_on_top():
    counts = {"input_tokens": 1000, "output_tokens": 100}
    steps = [
        {"type": "message"},
        {"type": "compaction"},
        {"type": "advisor_message", "model": "claude-opus-5-5"},
    ]
    meter = metered({"usage": counts | {"iterations": [step | counts for step in steps]}})
    assert meter.spent == pytest.approx((2 * 1500 + 4 * 1500) / 1e6)


@pytest.mark.parametrize(
    "usage",
    [
        {"input_tokens": 1100, "input_tokens_details": {"cached_tokens": 1000}, "output_tokens": 10},
        {"prompt_tokens": 1100, "prompt_tokens_details": {"cached_tokens": 1000}, "completion_tokens": 10},
    ],
)
def test_openai_counts_cached_tokens_within_the_input(usage):
    standard = metered({"usage": usage, "service_tier": "default"}, GPT).spent
    assert standard == pytest.approx((100 * 5 + 1000 * 0.5 + 10 * 30) / 1e6)
    assert metered({"usage": usage, "service_tier": "priority"}, GPT).spent > 1.5 * standard


def test_a_chat_reply_with_no_usage_is_estimated():
    delta = {"choices": [{"delta": {"content": "abc" * 100}}]}
    meter = metered([f"data: {json.dumps(delta)}\n\ndata: [DONE]\n\n".encode()], GPT, size=3000)
    assert meter.tokens == Tokens(input=1000, output=100) and meter.turns == 1 and meter.pricing


@pytest.mark.parametrize(
    ("event", "stop"),
    [
        (
            {
                "type": "response.incomplete",
                "response": {"incomplete_details": {"reason": "max_output_tokens"}},
            },
            "output-limit",
        ),
        (
            {"type": "response.incomplete", "response": {"incomplete_details": {"reason": "content_filter"}}},
            "refusal",
        ),
        ({"type": "response.refusal.done"}, "refusal"),
        ({"type": "chunk", "choices": [{"delta": {"refusal": "No."}}]}, "refusal"),
        (
            {"type": "response.completed", "response": {"output": [{"content": [{"refusal": "No."}]}]}},
            "refusal",
        ),
        ({"type": "chunk", "choices": [{"finish_reason": "length"}]}, "output-limit"),
        ({"type": "chunk", "choices": [{"finish_reason": "stop"}]}, None),
    ],
)
def test_openais_endings_are_read_too(event, stop):
    assert metered([stream([event, {"type": "response.completed"}])], GPT).last_stop == stop


def test_an_error_in_mid_stream_is_paid_for_and_is_no_turn():
    meter = metered([stream([ANTHROPIC[0], {"type": "error", "error": {"type": "overloaded_error"}}])])
    assert meter.turns == 0 < meter.spent


def test_an_alias_that_only_the_reply_gives_away_stops_the_run():
    meter = metered({"model": "gpt-9-2030-01-01"}, "gpt-9")
    assert meter.must_stop() and "Name gpt-9-2030-01-01 instead" in meter.fatal


@pytest.mark.parametrize(
    "model",
    ["opus", "sonnet[1m]", "claude-sonnet-4-5", "claude-opus-4", "claude-3-7-sonnet-latest", "gpt-5.5"],
)
def test_aliases_are_refused(model):
    with pytest.raises(CtxauditError, match="is an alias"):
        require_pinned(model)


@pytest.mark.parametrize(
    "model", [MODEL, "claude-sonnet-4-6", "claude-opus-5", "gpt-5.5-2026-04-23", "gpt-5.3-codex"]
)
def test_full_ids_are_taken(model):
    assert require_pinned(model) is None


def test_a_chat_that_closes_without_its_done_is_whole(model):
    meter = meter_for(GPT)
    with Relay(upstreams_from_environment(("openai",)), meter, False) as relay:
        body = {"model": GPT, "stream": True, "messages": []}
        httpx2.post(f"{relay.url}/v1/chat/completions", json=body, headers={"x-api-key": relay.token})
    assert (meter.turns, meter.tokens.output, len(model.requests)) == (1, 20, 1)
