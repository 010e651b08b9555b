"""A credential is written into a context file, or into an agent's committed settings.

Everyone who can clone the repository has it, and a context file also goes to the model's provider.
Revoke the credential, since history keeps it, and name an environment variable in its place.
"""

from collections.abc import Iterator
from hashlib import blake2b

from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.credentials import find_secrets
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding


def check(facts: Facts) -> Iterator[Finding]:
    for path, text in facts.texts():
        yield from _leaks(path, text, "is sent to the model with this file")
    for path in dict.fromkeys(path for agent in AGENTS.values() for path in agent.settings_in(facts.repo)):
        if path in facts.repo.files and not facts.repo.is_link(path):
            yield from _leaks(path, facts.repo.text(path) or "", "is shared with everyone who has this file")


def _leaks(path: str, text: str, exposure: str) -> Iterator[Finding]:
    line, counted = 1, 0
    for secret in find_secrets(text):
        line, counted = line + text.count("\n", counted, secret.start), secret.start
        yield Finding(
            rule="leaked-secret",
            severity="error",
            path=path,
            line=line,
            end_line=line,
            message=f"A literal {secret.kind} {exposure}",
            fix="Revoke it, and name an environment variable here instead.",
            evidence=(Evidence(path, line, f"{secret.end - secret.start} characters, no placeholder"),),
            identity=f"{secret.kind} {_digest(text[secret.start : secret.end])}",
        )


def _digest(credential: str) -> str:
    """Enough to tell one credential from the next, and too little to confirm a guess."""
    return blake2b(credential.encode(), digest_size=3).hexdigest()
