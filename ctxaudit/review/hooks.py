"""The hooks in every agent's committed settings, whether or not they work."""

from collections.abc import Iterator

from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json
from ctxaudit.repo.paths import parent

_HOOK_FILES = (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json", ".cursor/hooks.json")


def committed_hooks(repo: Repo) -> Iterator[Hook]:
    copilot = sorted(path for path in repo.with_suffix(".json") if parent(path) == ".github/hooks")
    for path in (*_HOOK_FILES, *copilot):
        if path in repo.files:
            yield from declared_hooks(repo, path, load_json(repo, path))


def is_stop_hook(hook: Hook) -> bool:
    return hook.event.lower() in ("stop", "agentstop", "afteragent")
