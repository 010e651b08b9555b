"""One attempt's account with the model: what it has used, what went wrong, and when it must stop."""

import re
import threading
import time
from collections import Counter
from collections.abc import Callable

from ctxaudit.experiment.models import alias_message, is_snapshot_of
from ctxaudit.experiment.prices import Tariff
from ctxaudit.experiment.records import Ending, Tokens
from ctxaudit.experiment.relay.reading import Reading
from ctxaudit.experiment.spec import Limits

BROKEN_OFF = "the reply broke off before its end"
# As Anthropic, OpenAI, Bedrock and llama.cpp each put it.
_CONTEXT_FULL = re.compile(
    r"(?:prompt|input) is too long|request_too_large|context.?(?:length|window|limit|size)", re.IGNORECASE
)
_NO_ACCESS = frozenset({401, 402, 403, 404})
_NO_CREDIT = ("credit balance", "insufficient_quota", "billing_error", "API usage limits")
_ESTIMATED = "Where a call was cut off or reported no usage, its tokens are estimated from its size."
_SECONDS_TO_HANG_UP = 2


class Meter:
    def __init__(
        self,
        tariff: Tariff,
        limits: Limits,
        on_spend: Callable[[float], None],
        closing: threading.Event | None = None,
    ) -> None:
        """`closing` is set when the whole run ends."""
        self._closing = closing or threading.Event()
        self._tariff, self._limits, self._on_spend = tariff, limits, on_spend
        self._lock = threading.Condition()
        self._open: set[Reading] = set()
        self._started = time.monotonic()
        self._closed_after: float | None = None
        self.turns = 0
        self.tokens = Tokens()
        self.spent = 0.0
        self.priced = True
        self.pricing: set[str] = set()
        self.incidents: Counter[str] = Counter()
        self.models: set[str] = set()
        self.limit: Ending | None = None
        """The limit, or the refusal, that ended the attempt."""
        self.last_stop: Ending | None = None
        """Why the agent's latest reply stopped, if the model had not finished."""
        self._has_seen_tools = False
        self.error = ""
        """How the latest call failed. The next one that succeeds clears it."""
        self.fatal = ""
        """A failure that every other trial would meet too."""

    @property
    def seconds(self) -> float:
        """The agent's time, less what the relay spent on retries."""
        return (
            max(0.0, time.monotonic() - self._started) if self._closed_after is None else self._closed_after
        )

    @property
    def context_full(self) -> bool:
        return self.error.startswith(("HTTP 400", "HTTP 413")) and bool(_CONTEXT_FULL.search(self.error))

    def must_stop(self) -> bool:
        if not self.limit and self.seconds >= self._limits.seconds:
            self.limit = "timeout"
        return bool(self.limit or self.fatal or self._closed_after is not None or self._closing.is_set())

    def admit(self, reading: Reading) -> bool:
        """A call waits while others are under way that could take the trial to a limit."""
        with self._lock:
            questions = [other.question for other in self._open]
            pledged = sum(self._tariff.charge(each.most, each.model).dollars for each in questions)
            if self.turns >= self._limits.turns:
                self.limit = self.limit or "turn-limit"
            elif self.spent >= self._limits.cost:
                self.limit = self.limit or "cost-limit"
            # Doubled, since a premium shows only in the reply.
            has_money = self.spent + 2 * pledged < self._limits.cost
            if has_money and self.turns + len(questions) < self._limits.turns and not self.must_stop():
                self._open.add(reading)
            return reading in self._open

    def discount_wait(self, seconds: float) -> None:
        with self._lock:
            self._started += seconds

    def refused(self, reading: Reading, status: int, message: str) -> None:
        """The call failed. If it is still open, the API had not started on it, and billed nothing."""
        with self._lock:
            self._open.discard(reading)
            self._lock.notify_all()
            self.error = f"HTTP {status}: {message}"
            # A side call to another model may fail without harm.
            hopeless = status in _NO_ACCESS and reading.question.model == self._tariff.model
            if hopeless or any(phrase in message for phrase in _NO_CREDIT):
                self.fatal = f"the model API answered {self.error}"

    def settle(self, reading: Reading) -> None:
        """Count a reply, whole or not."""
        with self._lock:
            if reading not in self._open:
                return
            self._open.remove(reading)
            self._charge(reading)
            if reading.ended and not reading.error:
                self._count_turn(reading)
            elif self.must_stop():
                # We cut it off ourselves, so the time was the agent's.
                self.turns += 1
            else:
                self.incidents["error-in-stream" if reading.error else "broken-stream"] += 1
            self._lock.notify_all()

    def _charge(self, reading: Reading) -> None:
        for usage in reading.usages:
            charge = self._tariff.charge(usage, reading.question.model)
            self.tokens += usage.tokens
            self.spent += charge.dollars
            self.priced &= not charge.lacking
            self.pricing.update(filter(None, (charge.note, _ESTIMATED * reading.is_estimated)))
            self.models.add(usage.model)
            if charge.lacking and (self._tariff.is_needed or self._tariff.is_known):
                self.fatal = (
                    f"the price of {charge.lacking} is unknown, so no limit on cost can be held. "
                    "Give it with --price."
                )
            if charge.dollars:
                self._on_spend(charge.dollars)

    def _count_turn(self, reading: Reading) -> None:
        question, model = reading.question, self._tariff.model
        self.turns, self.error = self.turns + 1, ""
        if question.model == model and is_snapshot_of(reading.model, model):
            self.fatal = alias_message(model, reading.model)
        self._has_seen_tools |= question.offers_tools
        if question.offers_tools or not self._has_seen_tools:
            self.last_stop = reading.stop
        if reading.stop == "refusal" and question.offers_tools:
            self.limit = self.limit or "refusal"
        elif reading.stop and question.offers_tools:
            self.incidents[reading.stop] += 1

    def close(self) -> None:
        """Calls that are under way are cut off, and counted as far as they came."""
        with self._lock:
            self._closed_after = self.seconds
            self._lock.wait_for(lambda: not self._open, _SECONDS_TO_HANG_UP)
            for reading in list(self._open):
                self.settle(reading)
