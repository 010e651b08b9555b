"""Codex's project settings: a `.codex` folder at each level from the root to the start folder."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.codex.sources import CONFIG as CONFIG
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import (
    SettingsFile,
    as_json,
    as_toml,
    line_in,
    may_be_elsewhere,
    read_settings,
    rejection,
)
from ctxaudit.agents.shapes import Test
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, line_of, strings, table
from ctxaudit.repo.paths import join, lineage, parent

HOOKS = ".codex/hooks.json"
RULES = ".codex/rules"
EVENTS = (
    *("PreToolUse", "PostToolUse", "PermissionRequest", "PreCompact", "PostCompact", "PreModelRequest"),
    *("SessionStart", "SessionEnd", "UserPromptSubmit", "SubagentStart", "SubagentStop", "Stop", "Interrupt"),
)
_TEXT_OR_NULL = Test("a string", lambda value: value is None or isinstance(value, str))
_HANDLERS = [{"!type": str, "command": str}]
_EVENTS = {event: [{"matcher": _TEXT_OR_NULL, "hooks": _HANDLERS}] for event in EVENTS}
_APPROVALS = ("on-request", "never", "on-failure")
_CONFIG = {
    "sandbox_mode": ("read-only", "workspace-write", "danger-full-access"),
    "approval_policy": Test('"on-request" or "never"', lambda it: it in _APPROVALS or isinstance(it, dict)),
    "web_search": (str, dict),
    "project_doc_max_bytes": int,
    "project_doc_fallback_filenames": [str],
    "sandbox_workspace_write": {"network_access": bool, "writable_roots": [str]},
    "features": {"*": (bool, dict)},
    "hooks": _EVENTS,
}
_NO_SUCH_KEY = Test("left out, since only `hooks` and `description` may stand here", lambda value: False)
_HOOKS_FILE = {"hooks": _EVENTS, "description": _TEXT_OR_NULL, "*": _NO_SUCH_KEY}


class Settings(NamedTuple):
    repo: Repo
    configs: Sequence[SettingsFile]
    """The deepest comes last, and wins."""
    rules_paths: Sequence[str]
    hooks_paths: Sequence[str]

    def value(self, *keys: str) -> Any:
        holder = self._holder(keys)
        return dig(holder.data, *keys) if holder else None

    def evidence(self, *keys: str) -> tuple[Evidence, ...]:
        if not (holder := self._holder(keys)):
            return ()
        note = f"{keys[-1]} = {json.dumps(self.value(*keys), ensure_ascii=False, default=str)}"
        return (Evidence(holder.path, line_of(self.repo, holder.path, *keys), note),)

    def _holder(self, keys: Sequence[str]) -> SettingsFile | None:
        return next((file for file in reversed(self.configs) if dig(file.data, *keys) is not None), None)


@fact
def settings(repo: Repo, cwd: str) -> Settings:
    workspace, folders = Workspace(repo, cwd), lineage(cwd)
    configs = workspace.committed(*(join(folder, CONFIG) for folder in folders))
    rules = [path for folder in folders for path in workspace.committed_in(join(folder, RULES), ".rules")]
    hooks = workspace.committed(*(join(folder, HOOKS) for folder in folders))
    return Settings(repo, [config_file(repo, path) for path in configs], rules, hooks)


@fact
def config_file(repo: Repo, path: str) -> SettingsFile:
    """Codex refuses to start on one that it rejects."""
    file = read_settings(repo, path, as_toml, _CONFIG)
    if path == CONFIG and table(file.data, "permissions") and "default_permissions" not in file.data:
        reason = "`[permissions]` needs `default_permissions` to name one of its profiles"
        return rejection(path, line_in(repo, path, ("permissions",)), reason)
    for name in strings(file.data, key := "model_instructions_file"):
        target = join(parent(path), name)
        if not (repo.exists(target) or may_be_elsewhere(repo, parent(path), name)):
            return rejection(path, line_in(repo, path, (key,)), f"`{key}` names {target}, which is not there")
    return file


@fact
def hooks_file(repo: Repo, path: str) -> SettingsFile:
    return read_settings(repo, path, as_json, _HOOKS_FILE)
