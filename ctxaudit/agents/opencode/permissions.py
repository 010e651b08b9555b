"""What OpenCode does with an action. The last rule that matches wins."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, Outcome, strictest
from ctxaudit.agents.hooks.relevance import mentions
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.opencode import guard_plugin
from ctxaudit.agents.opencode.sources import CONFIGS, PLUGIN_FOLDERS
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.documents.shell import commands
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, load_json, table
from ctxaudit.repo.paths import basename, join, lineage

_TOOLS = {"run": "bash", "read": "read", "edit": "edit", "write": "edit", "fetch": "webfetch"}
_OUTCOMES: dict[str, Outcome] = {"deny": "deny", "ask": "ask", "allow": "allow"}


class Rule(NamedTuple):
    tool: str
    pattern: str
    outcome: Outcome
    evidence: Evidence

    def matches(self, tool: str, text: str) -> bool:
        return _fits(self.tool, tool) and _fits(self.pattern, text)


def rules_in(repo: Repo, path: str) -> Iterator[Rule]:
    def rule(tool: str, pattern: str, value: object, *keys: str) -> Iterator[Rule]:
        if outcome := _OUTCOMES.get(str(value)):
            yield Rule(tool, pattern, outcome, evidence_at(repo, path, keys, f"{outcome}: {tool} {pattern}"))

    config = load_json(repo, path)
    for tool, is_on in table(config, "tools").items():
        yield from rule(_TOOLS.get(tool, tool), "*", is_on is False and "deny", "tools", tool)
    yield from rule("*", "*", dig(config, "permission"), "permission")
    for tool, value in table(config, "permission").items():
        for pattern, inner in (table(value) or {"*": value}).items():
            yield from rule(tool, pattern, inner, "permission", tool, pattern)


class Permissions:
    agent = "opencode"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = workspace = Workspace(repo, cwd)
        self.settings_files = tuple(
            workspace.committed(*(join(at, name) for at in lineage(cwd) for name in CONFIGS))
        )
        self._rules = [rule for path in self.settings_files for rule in rules_in(repo, path)][::-1]
        plugins = (path for folder in PLUGIN_FOLDERS for path in workspace.committed_in(folder, ".js", ".ts"))
        self._plugins = {path: repo.text(path) or "" for path in plugins}

    def decide(self, action: Action) -> Decision:
        tool = _TOOLS.get(action.kind) or action.target.removeprefix("mcp__").replace("__", "_")
        verdicts = [self._by_rules(tool, text) for text in self._texts(action)]
        if decision := strictest(*verdicts, *self._by_plugins(action)):
            return decision
        name = basename(action.target)
        is_dotenv = (name.endswith(".env") or ".env." in name) and not name.endswith(".example")
        return PROMPT if action.kind == "read" and is_dotenv else UNDECIDED

    def _texts(self, action: Action) -> list[str]:
        if action.kind == "run":
            return [part.text for part in commands(action.target)]
        if action.kind in ("fetch", "mcp"):
            return [action.target]
        return [beneath(self._workspace.absolute(action.target), self._workspace.root) or action.target]

    def _by_rules(self, tool: str, text: str) -> Decision | None:
        rule = next((rule for rule in self._rules if rule.matches(tool, text)), None)
        return Decision(rule.outcome, "rule", (rule.evidence,)) if rule else None

    def _by_plugins(self, action: Action) -> Iterator[Decision | None]:
        for path, code in self._plugins.items():
            if script := guard_plugin.script_run_by(code):
                yield guard_plugin.guard_decision(self._workspace, path, script, action)
            elif "tool.execute.before" in code and "throw" in code and mentions(code, action):
                yield Decision("unknown", "hook", (Evidence(path, None, "a plugin may stop it"),))


def _fits(pattern: str, text: str) -> bool:
    """`*` and `?` are wild, and a closing ` *` may match nothing."""
    if "?" not in pattern:
        return patterns.wildcard(pattern, text) or patterns.wildcard(pattern.removesuffix(" *"), text)
    search = patterns.regex("(?s)^" + re.escape(pattern).replace(r"\*", ".*").replace(r"\?", ".") + "$")
    return bool(search and search(text))
