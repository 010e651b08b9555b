"""The one comment that the action keeps on a pull request."""

from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from itertools import count
from typing import Any
from urllib.parse import quote

from ctxaudit.github.api import ATTEMPTS, Api, ApiError, text_at

MAX_BYTES = 65_000
"""The limit is 65,536 characters. Counting bytes holds however GitHub counts, and the marker needs room."""
_HAD_FINDINGS = "<!-- with findings -->"


@dataclass(frozen=True)
class Comment:
    api: Api
    repository: str
    pull_request: int
    folder: str
    """Each audited folder has a comment of its own."""
    bot_login: str
    """Who we are when the token belongs to an app, which may not ask."""
    has_waivers: bool = False
    """Then a finding that is gone may only be hidden."""

    def publish(self, markdown: str, has_findings: bool, create: bool) -> str | None:
        """Update our comment, or with `create` post one if there is none. Returns its URL."""
        for attempt in count(1):
            existing = self._find()
            earlier = text_at(existing, "body")
            body = {"body": self._body(markdown, has_findings, earlier)}
            try:
                if existing is None:
                    return text_at(self.api.call("POST", self._path, body), "html_url") if create else None
                if earlier.strip() != body["body"].strip():
                    number = quote(text_at(existing, "id"), safe="")
                    self.api.call("PATCH", f"/repos/{self.repository}/issues/comments/{number}", body)
                return text_at(existing, "html_url")
            except ApiError as error:
                # Looking again shows whether a lost POST went through, or someone deleted the comment.
                may_have_changed = error.status == 404 if existing else error.is_passing
                if not may_have_changed or attempt == ATTEMPTS:
                    raise
                self.api.sleep(attempt)
        return None

    def _body(self, markdown: str, has_findings: bool, earlier: str) -> str:
        had_findings = earlier.startswith(f"{self._marker}{_HAD_FINDINGS}")
        flag = _HAD_FINDINGS if has_findings or had_findings else ""
        fate = "fixed or suppressed" if self.has_waivers else "fixed"
        resolved = f"\n**The findings that this comment listed earlier are {fate}.**\n"
        return f"{self._marker}{flag}\n\n{markdown}{resolved if had_findings and not has_findings else ''}"

    @property
    def _path(self) -> str:
        return f"/repos/{self.repository}/issues/{self.pull_request}/comments"

    @property
    def _marker(self) -> str:
        suffix = f" {blake2b(ascii(self.folder).encode(), digest_size=6).hexdigest()}" if self.folder else ""
        return f"<!-- ctxaudit report{suffix} -->"

    @cached_property
    def _login(self) -> str:
        try:
            return text_at(self.api.call("GET", "/user"), "login") or self.bot_login
        except ApiError as error:
            if error.is_refusal:
                return self.bot_login
            raise

    def _find(self) -> Any:
        marked = (
            item for item in self.api.pages(self._path) if text_at(item, "body").startswith(self._marker)
        )
        return next((item for item in marked if text_at(item, "user", "login") == self._login), None)
