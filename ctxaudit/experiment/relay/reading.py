"""What a model's reply says about itself, picked out as it comes in."""

import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from ctxaudit.experiment.prices import Usage
from ctxaudit.experiment.records import Ending, Tokens
from ctxaudit.repo.data import dig, items, table

_BYTES_PER_TOKEN = 3
_MOST_TOKENS, _LONGEST_REPLY = 10**9, 128_000
_LAST_EVENTS = ("message_stop", "response.completed", "response.incomplete", "response.failed")
_STOPS: dict[str, Ending] = {
    "refusal": "refusal",
    "content_filter": "refusal",
    "response.refusal.done": "refusal",
    "model_context_window_exceeded": "context-limit",
    "max_tokens": "output-limit",
    "max_output_tokens": "output-limit",
    "length": "output-limit",
}
_TO_DISCARD = "schema_enforcement_failed"
_STANDARD = {"speed": ("standard",), "inference_geo": ("global", "not_available")}
_PREMIUM_TIERS = ("priority", "fast", "ultrafast", "flex")
"""OpenAI's, beside the usage. Anthropic's, within it, tell of capacity that was bought beforehand."""


class Question(NamedTuple):
    """What the relay needs to know of a request."""

    model: str
    size: int
    """In bytes."""
    max_tokens: int = _LONGEST_REPLY
    offers_tools: bool = True
    """As the agent's own turns do, and its side calls, such as for a title, do not."""
    premiums: Mapping[str, Any] = {}
    """Those that it asks for. They count unless the reply says otherwise, as a gateway's may not."""

    @classmethod
    def of(cls, request: dict[str, Any], size: int) -> "Question":
        limits = (request.get(key) for key in ("max_tokens", "max_output_tokens", "max_completion_tokens"))
        most = next((limit for limit in limits if isinstance(limit, int) and limit > 0), _LONGEST_REPLY)
        premiums = {name: request[name] for name in _STANDARD if name in request}
        return cls(str(request.get("model")), size, most, bool(request.get("tools")), premiums)

    @property
    def most(self) -> Usage:
        written = self.size // 2
        return Usage(self.model, Tokens(input=written, cache_write=written, output=self.max_tokens), written)


class Reading:
    """One reply, in Anthropic's Messages or OpenAI's Responses or Chat Completions, streamed or whole."""

    def __init__(self, question: Question) -> None:
        self.question, self.model = question, question.model
        self.error = ""
        self.ended = False
        """Its last event has come."""
        self.stop: Ending | None = None
        """Why the model stopped, if not of its own accord."""
        self._usage: dict[str, Any] = {}
        self._tier = ""
        self._is_final = False
        """The usage covers all of the output."""
        self._output = self._items = 0.0
        """Tokens, as estimated from the deltas, and from the parts that came in one piece."""
        self._unread, self._has_finish_reason = b"", False

    def feed(self, chunk: bytes) -> None:
        """More of an event stream."""
        *lines, self._unread = (self._unread + chunk).split(b"\n")
        for data in (line[5:].strip() for line in lines if line.startswith(b"data:")):
            event = _parsed(data)
            kind = event.get("type")
            written = _text_size(event.get("delta") or _first_choice(event).get("delta"))
            # What cannot be read was paid for all the same.
            written += 0 if event or data == b"[DONE]" else len(data)
            if written and kind != "message_delta":
                self._output += max(1, written / _BYTES_PER_TOKEN)
                self._is_final = False
            self._items += _text_size([event.get("content_block")]) / _BYTES_PER_TOKEN
            if kind == "response.output_item.done":
                self._items += _text_size(event.get("item")) / _BYTES_PER_TOKEN
            self._take(event)
            self.ended |= data == b"[DONE]" or kind in _LAST_EVENTS

    def end_stream(self) -> None:
        """The last event may lack its line end, and some servers close a chat without its `[DONE]`."""
        self.feed(b"\n")
        self.ended |= self._has_finish_reason

    def take_whole(self, body: bytes) -> None:
        """All that came of a reply that is no stream, even if that is only its start."""
        reply = _parsed(body)
        self._take(reply)
        self.ended = bool(reply)
        parts = [reply.get(key) for key in ("content", "output", "choices")]
        self._output = (_text_size(parts) if reply else len(body)) / _BYTES_PER_TOKEN

    def _take(self, event: dict[str, Any]) -> None:
        reply = table(event, "message") or table(event, "response") or event
        # Counts only grow, and a gateway may fill those that it does not repeat with zeros.
        usage = {name: value for name, value in table(reply, "usage").items() if value}
        self._usage |= usage
        self._is_final |= bool(_usage_of(usage, "").tokens.output) and event.get("type") != "message_start"
        self.model = ascii(reply.get("model") or self.model).strip("'")[:200]
        self._tier = str(reply.get("service_tier") or self._tier)
        self._has_finish_reason |= bool(_first_choice(event).get("finish_reason"))
        reasons = (
            reply.get("stop_reason"),
            dig(event, "delta", "stop_reason"),
            dig(reply, "incomplete_details", "reason"),
            _first_choice(event).get("finish_reason"),
            event.get("type"),
            "refusal" * _refuses(reply),
        )
        self.stop = next((_STOPS[name] for name in map(str, reasons) if name in _STOPS), self.stop)
        if reply.get("error") or event.get("type") == "error" or _TO_DISCARD in reasons:
            self.error = json.dumps(reply.get("error") or reply)

    @property
    def is_estimated(self) -> bool:
        reported = _usage_of(self._usage, self.model).tokens
        return bool(self.usages) and self.usages[0].tokens != reported

    @property
    def usages(self) -> list[Usage]:
        """The reply's, then those that it bills apart. What it does not report is estimated from sizes."""
        if self.error and not (self._usage or self._output):
            return []
        served = {**self.question.premiums, **self._usage}
        premiums = {
            name: str(served[name])
            for name, standard in _STANDARD.items()
            if served.get(name) and served[name] not in standard
        } | ({"service_tier": self._tier} if self._tier in _PREMIUM_TIERS else {})
        main = _usage_of(self._usage, self.model)
        read, written = main.tokens.input, main.tokens.output
        estimates = {
            "input": read or max(1, self.question.size // _BYTES_PER_TOKEN),
            "output": written if self._is_final else max(written, round(max(self._output, self._items))),
        }
        apart = (
            _usage_of(step, str(step.get("model") or self.model))
            for step in map(table, items(self._usage, "iterations"))
            if step.get("type") in ("compaction", "advisor_message")
        )
        found = replace(main, tokens=main.tokens.model_copy(update=estimates)), *apart
        return [replace(usage, premiums=premiums) for usage in found]


def _usage_of(usage: dict[str, Any], model: str) -> Usage:
    def count(*keys: str) -> int:
        value = dig(usage, *keys)
        return int(min(value, _MOST_TOKENS)) if isinstance(value, int | float) and value > 0 else 0

    # Anthropic counts cached tokens apart from the input, and OpenAI within it.
    apart = count("cache_read_input_tokens"), count("cache_creation_input_tokens")
    details = "prompt_tokens_details" if "prompt_tokens" in usage else "input_tokens_details"
    read, written = (
        apart[0] + count(details, "cached_tokens"),
        apart[1] + count(details, "cache_write_tokens"),
    )
    tokens = Tokens(
        input=max((count("input_tokens") or count("prompt_tokens")) + sum(apart), read + written),
        cache_read=read,
        cache_write=written,
        output=count("output_tokens") or count("completion_tokens"),
    )
    for_an_hour = count("cache_creation", "ephemeral_1h_input_tokens")
    return Usage(model, tokens, for_an_hour, count("server_tool_use", "web_search_requests"))


def _parsed(text: bytes) -> dict[str, Any]:
    try:
        return table(json.loads(text))
    except (ValueError, RecursionError):
        return {}


def _first_choice(event: dict[str, Any]) -> dict[str, Any]:
    return table(next(iter(items(event, "choices")), None))


def _refuses(reply: dict[str, Any]) -> bool:
    """OpenAI's models refuse in a part of the reply, which then ends as any other does."""
    choice = _first_choice(reply)
    parts = (part for item in items(reply, "output") for part in items(item, "content"))
    return any(dig(part, "refusal") for part in (*parts, choice.get("message"), choice.get("delta")))


def _text_size(value: Any) -> int:
    if isinstance(value, dict):
        value = [part for key, part in value.items() if key not in ("type", "signature", "role", "id")]
    if isinstance(value, list):
        return sum(map(_text_size, value))
    return len(value.encode(errors="replace")) if isinstance(value, str) else 0
