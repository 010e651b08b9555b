import json
from contextlib import contextmanager

import httpx2
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.models import require_pinned
from ctxaudit.experiment.records import Tokens
from ctxaudit.experiment.relay import Meter, Relay, upstreams_from_environment
from ctxaudit.experiment.relay.reading import Reading
from ctxaudit.experiment.spec import Limits
from tests.experiment.shop import KEY, MODEL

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
    return Meter(model, Limits(), lambda cost: None)


@contextmanager
def relayed(network=False):
    upstreams = upstreams_from_environment(("anthropic",))
    with httpx2.Client() as client, Relay(client, upstreams, meter_for(), network) as relay:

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
    monkeypatch.setattr("ctxaudit.experiment.relay.server.TRIES", 1)
    model.shutdown()
    model.server_close()
    with relayed() as (post, meter):
        assert post().status_code == 502
    assert "cannot be reached" in meter.error and (meter.spent, meter.turns) == (0, 0)


@given(st.integers(1, 200))
def test_cached_tokens_are_priced_however_the_stream_is_cut(size):
    reading, data = Reading("asked", 0), stream(ANTHROPIC)
    for start in range(0, len(data), size):
        reading.feed(data[start : start + size])
    assert reading.tokens == Tokens(input=1300, cache_read=1000, cache_write=200, output=50)
    assert reading.cost == pytest.approx((100 + 1000 * 0.1 + 200 * 1.25 + 50 * 5) / 1e6)
    assert (reading.ended, reading.error) == (True, "")


def test_the_hour_long_cache_costs_more():
    reading = Reading(MODEL, 0)
    reading.take(
        json.dumps({"usage": CACHED | {"cache_creation": {"ephemeral_1h_input_tokens": 200}}}).encode()
    )
    assert reading.cost == pytest.approx((100 + 1000 * 0.1 + 200 * 2 + 5) / 1e6)


@pytest.mark.parametrize(
    "usage",
    [
        {"input_tokens": 1100, "input_tokens_details": {"cached_tokens": 1000}, "output_tokens": 10},
        {"prompt_tokens": 1100, "prompt_tokens_details": {"cached_tokens": 1000}, "completion_tokens": 10},
    ],
)
def test_openai_counts_cached_tokens_within_the_input(usage):
    reading = Reading("gpt-5.5-2026-04-23", 0)
    reading.take(json.dumps({"usage": usage}).encode())
    assert reading.cost == pytest.approx((100 * 5 + 1000 * 0.5 + 10 * 30) / 1e6)


def test_a_reply_with_no_usage_has_an_unknown_cost():
    reading = Reading(MODEL, 4000)
    reading.feed(b'data: {"choices": []}\n\ndata: [DONE]\n\n')
    assert reading.cost is None


def test_an_error_in_mid_stream_is_an_error_and_no_turn():
    meter, reading = meter_for(), Reading(MODEL, 0)
    meter.admit(reading)
    reading.feed(stream([ANTHROPIC[0], {"type": "error", "error": {"type": "overloaded_error"}}]))
    meter.settle(reading)
    assert "overloaded_error" in meter.error and meter.turns == 0 < meter.spent


def test_an_alias_that_only_the_reply_gives_away_stops_the_run():
    meter, reading = meter_for("gpt-9"), Reading("gpt-9", 0)
    meter.admit(reading)
    reading.take(b'{"model": "gpt-9-2030-01-01"}')
    meter.settle(reading)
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
