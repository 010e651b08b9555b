"""The HTTP side of the scripted model."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import urlsplit

from ctxaudit.experiment.scripted import wire
from ctxaudit.experiment.scripted.exchange import Fail, Request, Script

# Google's paths name the model, and then the method after a colon.
_ENDPOINTS = {
    "/v1/messages": wire.anthropic_message,
    "/v1/responses": wire.openai_response,
    "/v1/chat/completions": wire.chat_completion,
    "generateContent": wire.generated_content,
    "streamGenerateContent": wire.generated_content,
}
_COUNTERS = {"/v1/messages/count_tokens": "input_tokens", "countTokens": "totalTokens"}
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    429: "rate_limit_error",
    529: "overloaded_error",
}


class ScriptedModel(ThreadingHTTPServer):
    """`with ScriptedModel(script) as model:` serves at `model.url`. `script` may be swapped at any time."""

    def __init__(self, script: Script, record: bool = True) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.record = record
        self.requests: list[Request] = []
        """Each call for a reply, in order of arrival."""
        self.url = f"http://127.0.0.1:{self.server_address[1]}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedModel

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = urlsplit(self.path).path
        endpoint = path.rpartition(":")[2]
        if endpoint not in (*_ENDPOINTS, *_COUNTERS):
            return self.do_GET()
        request = Request(
            path, {name.lower(): value for name, value in self.headers.items()}, json.loads(body)
        )
        if endpoint in _COUNTERS:
            return self._send(200, json.dumps({_COUNTERS[endpoint]: wire.input_tokens(request)}))
        if self.server.record:
            self.server.requests.append(request)
        reply = self.server.script(request)
        if isinstance(reply, Fail):
            return self._fail(reply)
        events, whole = _ENDPOINTS[endpoint](request, reply)
        if not request.body.get("stream") and not endpoint.startswith("stream"):
            return self._send(200, json.dumps(whole))
        return self._send(200, "".join(map(_as_event, events)), "text/event-stream")

    def do_GET(self) -> None:
        self._fail(Fail(404, "the scripted model has no such endpoint"))

    def _fail(self, failure: Fail) -> None:
        error = {"type": _ERROR_TYPES.get(failure.status, "api_error"), "message": failure.message}
        self._send(failure.status, json.dumps({"type": "error", "error": error}))

    def _send(self, status: int, text: str, kind: str = "application/json") -> None:
        body = text.encode()
        # An agent that is stopped hangs up in mid-call.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("content-type", kind)
            self.send_header("content-length", str(len(body)))
            if status != 200:
                self.send_header("retry-after", "0")
                self.send_header("retry-after-ms", "1")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """Stay quiet."""


def _as_event(event: wire.Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
