"""A stand-in for the Messages API on loopback, whose replies go wrong in the ways that a test asks for."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.experiment.shop import FIX

OVERLOADED = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}


@dataclass(frozen=True)
class Odd:
    command: str | None = None
    """For the shell. Without one, the reply is only thinking and text."""
    stop: str | None = None
    model: str | None = None
    usage: dict | None = field(default_factory=dict)
    """Laid over the true usage. None leaves it out."""
    last_usage: dict | None = None
    """In place of the usage at the stream's end."""
    output_tokens: int = 1000
    ending: str = "whole"
    """Or: dropped, overloaded, endless."""
    delay: float = 0
    content_type: str = "text/event-stream"
    body: bytes = b""
    """In place of the stream."""
    status: int = 200


def mending(request, **odd):
    """Mend the shop, and then stop."""
    return Odd(None if has_results(request) else FIX, **odd)


def has_results(request):
    return "tool_result" in json.dumps(request["messages"])


class OddApi(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.reply = mending
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.headers, self.served = [], []
        """`served` has each reply with its true input and output tokens."""
        self.hung_up = threading.Semaphore(0)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        request = json.loads(body)
        odd, read = self.server.reply(request), len(body) // 4
        self.server.headers.append({name.lower(): value for name, value in self.headers.items()})
        self.server.served.append((odd, read, odd.output_tokens))
        with suppress(OSError):
            self.send_response(odd.status)
            self.send_header("content-type", odd.content_type)
            self.end_headers()
            time.sleep(odd.delay)
            try:
                self.wfile.write(odd.body)
                for event in () if odd.body else _events(request, odd, read, len(self.server.served)):
                    self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())
            except OSError:
                self.server.hung_up.release()

    def log_message(self, *_):
        pass


def _events(request, odd, read, number):
    def usage(**counts):
        return {} if odd.usage is None else {"usage": counts | odd.usage}

    def block(index, opening, delta):
        yield {"type": "content_block_start", "index": index, "content_block": opening}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        while odd.ending == "endless":
            time.sleep(0.02)
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}

    message = {"id": f"m{number}", "type": "message", "role": "assistant", "content": [], "stop_reason": None}
    message |= {"model": odd.model or request["model"], **usage(input_tokens=read, output_tokens=1)}
    yield {"type": "message_start", "message": message}
    thought = {"type": "thinking_delta", "thinking": "hmm " * odd.output_tokens}
    yield from block(0, {"type": "thinking", "thinking": "", "signature": "s"}, thought)
    if odd.command:
        tool = "Bash" if "Bash" in [tool["name"] for tool in request.get("tools", ())] else "shell"
        call = {"type": "input_json_delta", "partial_json": json.dumps({"command": odd.command})}
        yield from block(1, {"type": "tool_use", "id": f"toolu_{number}", "name": tool, "input": {}}, call)
    elif not odd.stop:
        yield from block(1, {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})
    if odd.ending == "overloaded":
        yield OVERLOADED
    if odd.ending == "whole":
        stop = odd.stop or ("tool_use" if odd.command else "end_turn")
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": stop},
            **({"usage": odd.last_usage} if odd.last_usage else usage(output_tokens=odd.output_tokens)),
        }
        yield {"type": "message_stop"}
