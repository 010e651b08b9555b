"""Files that Codex finds and leaves out."""

from collections.abc import Iterator, Set

from ctxaudit.agents.codex.agent import AGENT
from ctxaudit.agents.loading import load, scopes
from ctxaudit.agents.losses import not_loaded
from ctxaudit.config import Config
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename


def findings(repo: Repo, config: Config, audited: Set[str]) -> Iterator[Finding]:
    """An override with text in it replaces AGENTS.md on purpose, so only an empty one is a fault."""
    found = (item for folder in scopes(repo) for item in load(repo, AGENT.name, folder).skipped)
    for skipped in dict.fromkeys(item for item in found if item.kind == "replaced"):
        hider = skipped.cause.path
        if {hider, skipped.path} <= audited and not (repo.text(hider) or "").strip():
            message = f"Codex loads nothing from this folder: the empty {basename(hider)} hides this file"
            evidence = Evidence(hider, None, "is empty, and still comes first")
            yield not_loaded(repo, skipped.path, "error", message, f"Delete {hider}.", evidence)
