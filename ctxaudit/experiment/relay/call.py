"""One call to the model, from the relay to the API.

A reply is held until it is whole. So one that fails half-way can be asked for again, unseen by the agent, and
no agent can start on the tool calls of a reply that then turns out to be refused.
"""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from typing import NamedTuple

import httpx2

from ctxaudit.experiment.relay.meter import BROKEN_OFF, Meter
from ctxaudit.experiment.relay.reading import Question, Reading
from ctxaudit.experiment.relay.upstream import Upstream
from ctxaudit.repo.data import dig

TRIES = 5
_PASSING_FAILURES = frozenset({408, 429, 500, 502, 503, 504, 529})
_LASTING_ERRORS = ("invalid_", "authentication", "permission", "billing", "quota", "context", "policy")
"""Parts of the names of errors inside a stream. Any other is taken to pass, as an overload does."""
LONGEST_WAIT, _WAIT_AFTER_A_BREAK = 60, 0.2
_POLL_SECONDS = 0.05


class Answer(NamedTuple):
    status: int
    body: bytes
    is_stream: bool = False
    wait: float | None = None
    """Seconds before another try, where that is known."""


def failure(status: int, message: str, wait: float | None = None) -> Answer:
    error = {"type": "invalid_request_error" if status < 500 else "api_error", "message": message}
    return Answer(status, json.dumps({"type": "error", "error": error}).encode(), wait=wait)


STOPPED = failure(400, "ctxaudit relay: the trial has ended")


class Call:
    def __init__(self, upstream: Upstream, path: str, headers: Mapping[str, str], body: bytes) -> None:
        self._upstream, self._body = upstream, body
        self._url = upstream.base + path.removeprefix("/v1")
        self._headers = {**headers, **upstream.credentials}

    def make(self, question: Question, meter: Meter, meanwhile: Callable[[], None]) -> Answer:
        """The API's connection is closed as soon as the trial must stop, or `meanwhile` raises."""

        async def watched() -> Answer:
            tries = asyncio.create_task(self._tries(question, meter))
            while not (await asyncio.wait([tries], timeout=_POLL_SECONDS))[0]:
                if meter.must_stop():
                    return STOPPED
                meanwhile()
            return tries.result()

        # On its way out, this cancels what is still running.
        return asyncio.run(watched())

    def make_for_free(self) -> Answer:
        return asyncio.run(self._ask(Reading(Question("", 0))))

    async def _tries(self, question: Question, meter: Meter) -> Answer:
        for tried in range(1, TRIES + 1):
            reading = Reading(question)
            while not meter.admit(reading):
                if meter.must_stop():
                    return STOPPED
                await asyncio.sleep(_POLL_SECONDS)
            started = time.monotonic()
            answer = await self._metered(reading, meter)
            if answer.status not in _PASSING_FAILURES or tried == TRIES:
                break
            seconds = min(LONGEST_WAIT, 2 ** (tried - 1) if answer.wait is None else answer.wait)
            meter.discount_wait(time.monotonic() - started + seconds)
            await asyncio.sleep(seconds)
        return STOPPED if meter.limit == "refusal" else answer

    async def _metered(self, reading: Reading, meter: Meter) -> Answer:
        try:
            answer = await self._ask(reading)
            if answer.status == 200:
                meter.settle(reading)
                answer = self._failure_within(reading) or answer
            if answer.status != 200:
                meter.refused(
                    reading, answer.status, " ".join(answer.body.decode(errors="replace").split())[:400]
                )
            return answer
        finally:
            meter.settle(reading)

    async def _ask(self, reading: Reading) -> Answer:
        """Status 200 means that the API has started on it, whatever came of that."""
        upstream, has_started, body = self._upstream, False, bytearray()
        try:
            async with (
                upstream.client() as client,
                client.stream("POST", self._url, content=self._body, headers=self._headers) as response,
            ):
                if response.status_code != 200:
                    wait = response.headers.get("retry-after", "")
                    text = upstream.without_secrets(await response.aread())
                    return Answer(response.status_code, text, wait=int(wait) if wait.isdecimal() else None)
                has_started = True
                async for chunk in response.aiter_bytes():
                    body += chunk
                    reading.feed(chunk)
                    if reading.ended or reading.error:
                        break
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            if not (has_started or isinstance(error, httpx2.ReadTimeout)):
                return failure(502, f"{upstream.host} cannot be reached: {error!r}")
        finally:
            # Told by the body, since gateways mislabel it, and even when the call is being cut off.
            if is_whole := body.lstrip().startswith(b"{"):
                reading.take_whole(bytes(body))
            else:
                reading.end_stream()
        return Answer(200, bytes(body) + b"\n\n", is_stream=not is_whole)

    def _failure_within(self, reading: Reading) -> Answer | None:
        if not reading.error:
            return None if reading.ended else failure(502, BROKEN_OFF, _WAIT_AFTER_A_BREAK)
        error = self._upstream.without_secrets(reading.error.encode())
        names = [str(dig(json.loads(reading.error), key)) for key in ("type", "code")]
        is_lasting = any(part in name for name in names for part in _LASTING_ERRORS)
        return Answer(400 if is_lasting else 529, b'{"type": "error", "error": %b}' % error)
