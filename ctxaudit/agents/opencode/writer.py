"""Guards for OpenCode: permission rules, and a plugin that runs the guard script."""

import json
from collections.abc import Mapping, Sequence

from ctxaudit.agents.opencode import guard_plugin
from ctxaudit.agents.opencode.settings import configs
from ctxaudit.agents.opencode.sources import CONFIGS
from ctxaudit.agents.writing import Restriction, Texts, Writer, json_edit
from ctxaudit.agents.writing.files import editing_json, require_accepted, saved_text, wrapped
from ctxaudit.base.errors import Unreadable
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, table
from ctxaudit.repo.paths import join

_KEY = "permission"


class OpenCodeWriter(Writer):
    hook_can_ask = False
    asks_by_wildcard = True

    def with_guard(self, repo: Repo, folder: str, script: str) -> Texts:
        path = join(folder, guard_plugin.PATH)
        if not (saved := saved_text(repo, path)):
            return {path: guard_plugin.plugin_for(script)}
        if guard_plugin.script_run_by(saved) != script:
            raise Unreadable(path, "is not the plugin that ctxaudit writes", "Rename it.")
        return {}

    def with_rules(self, repo: Repo, folder: str, restrictions: Sequence[Restriction]) -> Texts:
        if not (wanted := _rules(restrictions)):
            return {}
        require_accepted(*configs(repo, folder))
        path = repo.first_file(folder, *reversed(CONFIGS)) or join(folder, CONFIGS[0])
        with editing_json(repo, path, has_comments=True) as (text, present):
            if isinstance(everything := present.get(_KEY), str):
                text = json_edit.replaced(text, [_KEY], {"*": everything})
            for tool, rules in wanted.items():
                text = _with_tool_rules(text, present.get(_KEY), tool, rules)
        return {path: text}

    def to_paste(self, folder: str, restrictions: Sequence[Restriction]) -> list[str]:
        lines = [
            line
            for tool, rules in _rules(restrictions).items()
            for line in wrapped(
                f'"{tool}": {{', [f'{json.dumps(it)}: "{to}"' for it, to in rules.items()], "}"
            )
        ]
        return [f"{join(folder, CONFIGS[0])}, last under `{_KEY}`:", *lines] if lines else []


def _with_tool_rules(text: str, permission: object, tool: str, rules: Mapping[str, str]) -> str:
    """The last match wins, so a rule that asks must not come after a denial that it would loosen."""
    existing = dig(permission, tool)
    present = table(existing) or {"*": existing or dig(permission, "*") or permission}
    denied = {pattern: pattern.partition("*")[0] for pattern, outcome in present.items() if outcome == "deny"}
    new = {
        pattern: outcome
        for pattern, outcome in rules.items()
        if pattern not in present and (outcome == "deny" or not pattern.startswith(tuple(denied.values())))
    }
    if not new:
        return text
    if isinstance(existing, str):
        text = json_edit.replaced(text, [_KEY, tool], {"*": existing})
    asked = tuple(pattern.partition("*")[0] for pattern, outcome in new.items() if outcome == "ask")
    narrower = {pattern: "deny" for pattern in denied if pattern.startswith(asked)}
    for pattern in narrower:
        text = json_edit.removed(text, [_KEY, tool, pattern])
    return json_edit.appended(text, [_KEY, tool], new | narrower)


def _rules(restrictions: Sequence[Restriction]) -> dict[str, dict[str, str]]:
    """Outcomes by tool and pattern. The last match wins, so the denials come last."""
    found: dict[str, dict[str, str]] = {}
    for it in sorted(restrictions, key=lambda it: not it.asks):
        name = it.target.removeprefix("**/")
        patterns = [name] if name.startswith("*") else [name, f"*/{name}"]
        if it.kind == "run":
            found.setdefault("bash", {})[f"{it.target} *"] = "ask" if it.asks else "deny"
        elif it.kind in ("read", "edit") and not name.startswith(("/", "~")):
            found.setdefault(it.kind, {}).update(dict.fromkeys(patterns, "ask" if it.asks else "deny"))
    return found


WRITER = OpenCodeWriter()
