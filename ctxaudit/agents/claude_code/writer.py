"""Guards for Claude Code: deny and ask rules, and the guard script for commands that those cannot match."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ctxaudit.agents.claude_code.hooks import GUARD_EVENT
from ctxaudit.agents.claude_code.settings import SHARED, settings_file
from ctxaudit.agents.writing import Restriction, Texts, Writer
from ctxaudit.agents.writing.files import hook_group, require_accepted, saved_text, with_items, wrapped
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join


class ClaudeCodeWriter(Writer):
    outdated_hooks_file = SHARED

    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        group = hook_group(f'python3 "$CLAUDE_PROJECT_DIR"/{script}', "Bash|Read|Grep|Edit|Write")
        return _extended(repo, folder, {("hooks", GUARD_EVENT): [group]})

    def with_rules(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Texts:
        return _extended(repo, folder, {("permissions", key): it for key, it in _lists(restrictions).items()})

    def to_paste(self, folder: str, restrictions: Sequence[Restriction]) -> list[str]:
        lists = {key: list(map(json.dumps, rules)) for key, rules in _lists(restrictions).items() if rules}
        lines = (line for key, rules in lists.items() for line in wrapped(f'"{key}": [', rules, "]"))
        return [f"{join(folder, SHARED)}:", *lines]

    def how_to_allow(self, command: str) -> str:
        return f"add {json.dumps(f'Bash({command})')} to permissions.allow"


def _extended(repo: Repo, folder: str, additions: Mapping[tuple[str, ...], Sequence[Any]]) -> Texts:
    path = join(folder, SHARED)
    if saved_text(repo, path):
        require_accepted(settings_file(repo, path))
    return {path: with_items(repo, path, additions)}


def _lists(restrictions: Sequence[Restriction]) -> dict[str, list[str]]:
    denied = dict.fromkeys(_rule(it) for it in restrictions if not it.asks)
    asked = dict.fromkeys(rule for it in restrictions if (rule := _rule(it)) not in denied)
    return {"deny": list(denied), "ask": list(asked)}


def _rule(restriction: Restriction) -> str:
    target = restriction.target
    # One slash would mean the project's root.
    path = "/" * target.startswith("/") + target
    rules = {"run": f"Bash({target} *)", "read": f"Read({path})", "fetch": "WebFetch", "mcp": target}
    return rules.get(restriction.kind, f"Edit({path})")


WRITER = ClaudeCodeWriter()
