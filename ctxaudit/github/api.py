"""GitHub's REST API, with the waits and retries that its documentation asks for."""

import json
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from email.message import Message
from http import HTTPStatus
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo.data import dig

ATTEMPTS = 4
_MOST_PAGES = 100
LONGEST_WAIT_SECONDS = 130
_SECONDARY_LIMIT_SECONDS = 60


class ApiError(CtxauditError):
    def __init__(self, status: int | None, message: str, rate_limited: bool = False) -> None:
        super().__init__(
            f"GitHub answered {status}: {message}" if status else f"GitHub gave no answer: {message}"
        )
        self.status = status
        self.is_refusal = status in (403, 404) and not rate_limited
        """The token may not do this. GitHub answers 404 for what a token may not even see."""
        self.is_passing = status is None or status >= 500


@dataclass(frozen=True)
class Api:
    url: str
    token: str = field(repr=False)
    sleep: Callable[[float], None] = time.sleep

    def call(self, method: str, path: str, body: dict[str, str] | None = None) -> Any:
        return self._with_retries(method, path, body)[0]

    def pages(self, path: str, **filters: str) -> Iterator[Any]:
        # The URL in the Link header is not followed, so that the token goes to no other host.
        for page in range(1, _MOST_PAGES + 1):
            query = urlencode({**filters, "per_page": 100, "page": page})
            items, headers = self._with_retries("GET", f"{path}?{query}", None)
            if not isinstance(items, list):
                raise ApiError(HTTPStatus.OK, "something other than a list")
            yield from items
            if not items or 'rel="next"' not in headers.get("Link", ""):
                return

    def _with_retries(self, method: str, path: str, body: dict[str, str] | None) -> tuple[Any, Message]:
        for attempt in count():
            wait: float | None = None
            try:
                with urlopen(self._request(method, path, body), timeout=30) as response:
                    return json.load(response), response.headers
            except HTTPError as response:
                message = _opening(response)
                wait = _rate_limit_wait(response, message, attempt)
                error = ApiError(response.code, message, rate_limited=wait is not None)
            except (OSError, HTTPException, ValueError, RecursionError) as failure:
                error = ApiError(None, str(failure))
            # A POST that failed may still have been carried out, so only its caller can repeat it.
            if error.is_passing and method != "POST":
                wait = 2**attempt
            if wait is None or wait > LONGEST_WAIT_SECONDS or attempt + 1 == ATTEMPTS:
                break
            self.sleep(wait)
        raise error

    def _request(self, method: str, path: str, body: dict[str, str] | None) -> Request:
        headers = {
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": "ctxaudit",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url.rstrip("/") + path, data, headers, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        return request


def text_at(answer: object, *keys: str) -> str:
    """A string or number in an answer, which a proxy may have given any shape. Empty where there is none."""
    value = dig(answer, *keys)
    return str(value) if isinstance(value, str | int) else ""


def _opening(response: HTTPError) -> str:
    try:
        return " ".join(response.read(1000).decode(errors="replace").split())
    except (OSError, HTTPException):
        return ""


def _rate_limit_wait(response: HTTPError, message: str, attempt: int) -> float | None:
    if response.code not in (403, 429):
        return None
    if (seconds := response.headers.get("Retry-After", "")).isdecimal():
        return float(seconds)
    reset = response.headers.get("X-RateLimit-Reset", "")
    if response.headers.get("X-RateLimit-Remaining") == "0" and reset.isdecimal():
        return max(1.0, float(reset) - time.time())
    if response.code == 429 or "rate limit" in message.lower():
        return float(_SECONDARY_LIMIT_SECONDS * 2**attempt)
    return None
