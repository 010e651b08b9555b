"""The model APIs. Keys and addresses come from the user's environment, and never from the repository."""

import os
import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache

import httpx2

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.models import Provider

KEY_VARIABLES: dict[Provider, tuple[str, ...]] = {
    "anthropic": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"),
    "openai": ("OPENAI_API_KEY",),
}
"""The first that is set counts."""
_ADDRESSES: dict[Provider, tuple[str, str]] = {
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
}
_TIMEOUT = httpx2.Timeout(600, connect=30)


@dataclass(frozen=True, slots=True)
class Upstream:
    base: str = field(repr=False)
    """With the API's version, as in https://api.anthropic.com/v1."""
    credentials: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Headers."""
    is_ours: bool = False
    """The scripted model, which no proxy could reach."""

    @property
    def host(self) -> str:
        return self.base.split("/")[2].rpartition("@")[2]

    def client(self) -> httpx2.AsyncClient:
        try:
            return httpx2.AsyncClient(verify=_certificates(), timeout=_TIMEOUT, trust_env=not self.is_ours)
        except (ValueError, httpx2.InvalidURL):
            # Its own message may hold the proxy's password.
            raise CtxauditError(
                "HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is no http, https, socks5 or socks5h address"
            ) from None

    def without_secrets(self, text: bytes) -> bytes:
        for value in self.credentials.values():
            text = text.replace(value.removeprefix("Bearer ").encode(), b"[key]")
        return text


def upstreams_from_environment(
    providers: tuple[Provider, ...], may_lack_key: bool = False
) -> dict[Provider, Upstream]:
    """Each variable is read as the provider's own SDK reads it. A server of one's own may need no key."""
    found = {}
    for provider in providers:
        variable, usual = _ADDRESSES[provider]
        credentials = _credentials(provider)
        if credentials or (may_lack_key and os.environ.get(variable)):
            base = (os.environ.get(variable) or usual).rstrip("/")
            if not base.startswith(("http://", "https://")):
                raise CtxauditError(f"{variable} must start with http:// or https://")
            found[provider] = Upstream(f"{base}/v1" if provider == "anthropic" else base, credentials)
            # A proxy that cannot be used is refused here, before the plan.
            found[provider].client()
    return found


def _credentials(provider: Provider) -> dict[str, str]:
    for variable in KEY_VARIABLES[provider]:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise CtxauditError(f"{variable} holds a character that no key has")
            return (
                {"x-api-key": key} if variable == "ANTHROPIC_API_KEY" else {"authorization": f"Bearer {key}"}
            )
    return {}


@cache
def _certificates() -> ssl.SSLContext:
    return httpx2.create_ssl_context()
