"""The model APIs. Keys and addresses come from the user's environment, and never from the repository."""

import os
from dataclasses import dataclass, field

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.models import Provider

KEY_VARIABLES: dict[Provider, str] = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"}
_ADDRESSES: dict[Provider, tuple[str, str]] = {
    "anthropic": ("ANTHROPIC_BASE_URL", "https://api.anthropic.com"),
    "openai": ("OPENAI_BASE_URL", "https://api.openai.com/v1"),
}


@dataclass(frozen=True, slots=True)
class Upstream:
    provider: Provider
    base: str
    """With the API's version, as in https://api.anthropic.com/v1."""
    key: str = field(repr=False)

    @property
    def credentials(self) -> dict[str, str]:
        return (
            {"x-api-key": self.key}
            if self.provider == "anthropic"
            else {"authorization": f"Bearer {self.key}"}
        )

    @property
    def host(self) -> str:
        return self.base.split("/")[2].rpartition("@")[2]


def upstreams_from_environment(providers: tuple[Provider, ...]) -> dict[Provider, Upstream]:
    """Those that have a key. Each variable is read as the provider's own SDK reads it."""
    found = {}
    for provider in providers:
        if key := os.environ.get(KEY_VARIABLES[provider], "").strip():
            variable, usual = _ADDRESSES[provider]
            base = (os.environ.get(variable) or usual).rstrip("/")
            if not base.startswith(("http://", "https://")):
                raise CtxauditError(f"{variable} must start with http:// or https://")
            if not (key.isascii() and key.isprintable()):
                raise CtxauditError(f"{KEY_VARIABLES[provider]} holds a character that no key has")
            found[provider] = Upstream(provider, f"{base}/v1" if provider == "anthropic" else base, key)
    return found
