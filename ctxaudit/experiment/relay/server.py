"""The relay's HTTP side. Each attempt has a relay of its own, with a token that works nowhere else."""

import json
import secrets
import socket
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self

from ctxaudit.experiment.models import Provider
from ctxaudit.experiment.relay.call import STOPPED, Answer, Call, failure
from ctxaudit.experiment.relay.meter import Meter
from ctxaudit.experiment.relay.reading import Question
from ctxaudit.experiment.relay.upstream import Upstream
from ctxaudit.repo.data import dig, items, table
from ctxaudit.usage.events import Event
from ctxaudit.usage.recorder import Recorder

_COUNT_TOKENS = "/v1/messages/count_tokens"
_ENDPOINTS: dict[str, Provider] = {
    "/v1/messages": "anthropic",
    _COUNT_TOKENS: "anthropic",
    "/v1/responses": "openai",
    "/v1/responses/compact": "openai",
    "/v1/chat/completions": "openai",
}
_OUR_HEADERS = frozenset(
    "authorization x-api-key host connection content-length transfer-encoding accept-encoding".split()
)
# The provider runs these tools, so they would be a way to the network, and to the commit being redone.
_HOSTED_TOOLS = ("web_search", "web_fetch", "mcp")
_MAX_REQUEST_BYTES = 64 * 1024 * 1024
PING_SECONDS = 10
_PINGS: dict[Provider, bytes] = {"anthropic": b'event: ping\ndata: {"type": "ping"}\n\n', "openai": b":\n\n"}


class Relay:
    def __init__(self, upstreams: Mapping[Provider, Upstream], meter: Meter, network: bool) -> None:
        self.upstreams, self.meter, self.network = upstreams, meter, network
        self.token = f"trial-{secrets.token_hex(16)}"
        self._recorder, self._recording = Recorder(), threading.Lock()
        self._servers: list[_Server] = []
        listener = socket.create_server(("127.0.0.1", 0))
        self.port: int = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        self.serve(listener)

    @property
    def events(self) -> list[Event]:
        """What the agent and its subagents have done, by their own requests."""
        return list(self._recorder.events)

    def record(self, conversation: Any) -> None:
        with self._recording:
            for item in items(conversation):
                self._recorder.take(item)

    def serve(self, listener: socket.socket) -> None:
        self._servers.append(server := _Server(listener, self))
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.meter.close()
        for server in self._servers:
            server.shutdown()
            server.server_close()


class _Server(ThreadingHTTPServer):
    def __init__(self, listener: socket.socket, relay: Relay) -> None:
        super().__init__(listener.getsockname(), _Handler, bind_and_activate=False)
        self.socket.close()
        self.socket, self.relay = listener, relay


class _Refusal(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.answer = failure(status, f"ctxaudit relay: {message}")


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = 600
    _has_begun = False

    def do_POST(self) -> None:
        # An agent that is stopped hangs up in mid-call.
        with suppress(OSError):
            try:
                answer = self._pass_on(self.server.relay)
            except _Refusal as refusal:
                answer = refusal.answer
            self._reply(answer)

    def _pass_on(self, relay: Relay) -> Answer:
        length = self.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > _MAX_REQUEST_BYTES:
            raise _Refusal(411, "send a Content-Length of at most 64 MiB")
        body, path = self.rfile.read(int(length)), self.path.partition("?")[0]
        offered = self.headers.get("x-api-key"), self.headers.get("authorization", "").removeprefix("Bearer ")
        if relay.token not in offered:
            raise _Refusal(401, "that is not this trial's token")
        if not (provider := _ENDPOINTS.get(path)) or provider not in relay.upstreams:
            raise _Refusal(404, f"{path} is not passed on")
        request = _request(body, relay.network)
        relay.record(request.get("messages") or request.get("input"))
        headers = {name: value for name, value in self.headers.items() if name.lower() not in _OUR_HEADERS}
        call = Call(relay.upstreams[provider], self.path, headers, body)
        if path == _COUNT_TOKENS:
            return STOPPED if relay.meter.must_stop() else call.make_for_free()
        due = time.monotonic() + PING_SECONDS

        def keep_alive() -> None:
            nonlocal due
            if request.get("stream") and time.monotonic() >= due:
                self._reply(Answer(200, _PINGS[provider], is_stream=True))
                due += PING_SECONDS

        return call.make(Question.of(request, len(body)), relay.meter, keep_alive)

    def _reply(self, answer: Answer) -> None:
        body = answer.body
        if not self._has_begun:
            self._has_begun = True
            self.send_response(answer.status)
            self.send_header("content-type", "text/event-stream" if answer.is_stream else "application/json")
            # The retrying has been done here.
            self.send_header("x-should-retry", "false")
            self.end_headers()
        elif not answer.is_stream:
            body = b"event: error\ndata: %b\n\n" % b" ".join(body.split())
        self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def _request(body: bytes, network: bool) -> dict[str, Any]:
    try:
        request = table(json.loads(body))
    except (ValueError, RecursionError):
        raise _Refusal(400, "the request is not JSON") from None
    tools = request.get("tools")
    kinds = [str(dig(tool, "type")) for tool in items(tools)]
    hosted = any(kind.startswith(_HOSTED_TOOLS) for kind in kinds) or request.get("mcp_servers")
    if hosted and not network:
        raise _Refusal(400, "this task has no network, so the provider's web and MCP tools are off")
    if request.get("background"):
        raise _Refusal(400, "a reply that is made in the background cannot be metered")
    return request
