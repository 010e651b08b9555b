"""The hooks in every agent's committed settings, whether or not they work."""

from collections.abc import Iterator

from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.registry import AGENTS
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json


def committed_hooks(repo: Repo) -> Iterator[Hook]:
    for path in _settings(repo):
        yield from declared_hooks(repo, path, load_json(repo, path))


def malformed_settings(repo: Repo) -> list[str]:
    """Nothing is known of the hooks in these."""
    return [path for path in _settings(repo) if load_json(repo, path) is None and repo.text(path) != ""]


def _settings(repo: Repo) -> list[str]:
    paths = dict.fromkeys(path for agent in AGENTS.values() for path in agent.settings_in(repo))
    return [path for path in paths if path.endswith(".json")]


def is_stop_hook(hook: Hook) -> bool:
    return hook.event.lower() in ("stop", "agentstop", "afteragent")
