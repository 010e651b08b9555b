"""Codex's project settings: a `.codex` folder at each level from the root to the start folder."""

import json
import re
import tomllib
from collections.abc import Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.codex.sources import CONFIG as CONFIG
from ctxaudit.agents.places import Workspace
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, line_of, table
from ctxaudit.repo.paths import join, lineage

HOOKS = ".codex/hooks.json"
RULES = ".codex/rules"
_CHOICES = {
    "sandbox_mode": ("read-only", "workspace-write", "danger-full-access"),
    "approval_policy": ("on-request", "never", "on-failure"),
}


class ConfigFile(NamedTuple):
    path: str
    data: dict[str, Any]
    rejected: Evidence | None = None
    """The fault for which Codex refuses to start."""


class Settings(NamedTuple):
    repo: Repo
    configs: Sequence[ConfigFile]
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

    def _holder(self, keys: Sequence[str]) -> ConfigFile | None:
        return next((file for file in reversed(self.configs) if dig(file.data, *keys) is not None), None)


@fact
def settings(repo: Repo, cwd: str) -> Settings:
    workspace, folders = Workspace(repo, cwd), lineage(cwd)
    configs = workspace.committed(*(join(folder, CONFIG) for folder in folders))
    rules = [path for folder in folders for path in workspace.committed_in(join(folder, RULES), ".rules")]
    hooks = workspace.committed(*(join(folder, HOOKS) for folder in folders))
    return Settings(repo, [config_file(repo, path) for path in configs], rules, hooks)


@fact
def config_file(repo: Repo, path: str) -> ConfigFile:
    try:
        data = tomllib.loads(repo.text(path) or "")
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        return ConfigFile(path, {}, Evidence(path, int(line[1]) if line else 1, "it is not valid TOML"))
    if fault := _fatal_value(data, is_outermost=path == CONFIG):
        return ConfigFile(path, {}, Evidence(path, line_of(repo, path, fault[0]), fault[1]))
    return ConfigFile(path, data)


def _fatal_value(data: dict[str, Any], is_outermost: bool) -> tuple[str, str] | None:
    """The key at fault, and what is wrong with it."""
    for key, choices in _CHOICES.items():
        if isinstance(data.get(key), str | int) and data[key] not in choices:
            return key, f"`{key}` must be " + " or ".join(f'"{it}"' for it in choices if it != "on-failure")
    if is_outermost and table(data, "permissions") and "default_permissions" not in data:
        return "permissions", "`[permissions]` needs `default_permissions` to name one of its profiles"
    return None
