"""Gemini CLI's policy rules: those in policy files, and those that its tool lists stand for."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.enforcement import Outcome
from ctxaudit.agents.gemini.settings import CLASS_NAMES, SHELL_TOOL, listed, settings
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_toml, read_settings, rejection
from ctxaudit.agents.shapes import Test, first_misfit
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import join

OUTCOMES: dict[str, Outcome] = {"deny": "deny", "ask_user": "ask", "allow": "allow"}
_RULE = {
    "!toolName": (str, [str]),
    "!decision": tuple(OUTCOMES),
    "!priority": Test("a whole number from 0 to 999", lambda it: type(it) is int and 0 <= it <= 999),
    "commandPrefix": (str, [str]),
    "modes": [("default", "autoEdit", "yolo", "plan")],
    "interactive": bool,
    **dict.fromkeys(("subagent", "mcpName", "argsPattern", "commandRegex", "denyMessage"), str),
}
_NESTED_REPEAT = r"\([^)]*[*+?{].*\)[*+?{]"
# The priorities that it gives to its settings, on the scale of a policy file.
_TOOL_LISTS = {"exclude": ("deny", 400), "confirmationRequired": ("ask_user", 350)}
_ALLOWED, _CORE, _EXCLUDED_SERVER, _JUST_BELOW = 300, 250, 900, 10


class PolicyRule(NamedTuple):
    fields: Mapping[str, Any]
    evidence: Evidence

    @property
    def pattern(self) -> str | None:
        """What it searches for in the call's arguments, when it has no `commandPrefix`."""
        command = self.fields.get("commandRegex")
        return f'\\x00"command":"(?:{command})' if command else self.fields.get("argsPattern")

    @property
    def has_usable_pattern(self) -> bool:
        """It drops a rule whose pattern RE2 refuses, or that repeats a group with a repeat in it."""
        written = self.fields.get("commandRegex") or self.fields.get("argsPattern") or ""
        is_nested = patterns.regex(_NESTED_REPEAT)
        return bool(patterns.regex(self.pattern or "")) and not (is_nested and is_nested(written))

    def matches(self, tool: str, arguments: Mapping[str, str]) -> bool:
        """For the main agent, in the default mode, with someone there to ask."""
        fields = self.fields
        is_for_others = (
            "subagent" in fields or "toolAnnotations" in fields or fields.get("interactive") is False
        )
        if is_for_others or "default" not in (fields.get("modes") or ["default"]) or not self._names(tool):
            return False
        if prefixes := strings(fields, "commandPrefix"):
            command = arguments.get("command", "")
            return any(re.match(rf'{re.escape(prefix)}(?:[\s"]|$)', command) for prefix in prefixes)
        if not self.pattern:
            return True
        pairs = (f"\0{json.dumps(key)}:{json.dumps(arguments[key])}\0" for key in sorted(arguments))
        search = patterns.regex(self.pattern)
        return bool(self.has_usable_pattern and search and search(f"{{{','.join(pairs)}}}"))

    def _names(self, tool: str) -> bool:
        server = self.fields.get("mcpName")
        names = [f"mcp_{server}_{it}" if server else it for it in strings(self.fields, "toolName")]
        return any(it in ("*", tool) or (it[:4] == "mcp_" and patterns.wildcard(it, tool)) for it in names)


def rules(workspace: Workspace) -> list[PolicyRule]:
    """The highest priority first. Among equals, the first that was read wins."""
    files = (policy_file(workspace.repo, path) for path in loaded_policy_files(workspace))
    found = [*(rule for file in files for rule in rules_in(workspace.repo, file)), *_from_settings(workspace)]
    return sorted(found, key=lambda rule: -rule.fields["priority"])


def loaded_policy_files(workspace: Workspace) -> Sequence[str]:
    """A policy file counts only when `policyPaths` names it or its folder."""
    data = settings(workspace.repo, workspace.cwd).data
    named = [join(workspace.cwd, path) for path in listed(data, "policyPaths")]
    found = (it for path in named for it in workspace.committed(path) or workspace.committed_in(path, ""))
    return [path for path in found if path.endswith(".toml")]


@fact
def policy_file(repo: Repo, path: str) -> SettingsFile:
    """One invalid rule voids its file."""
    file = read_settings(repo, path, as_toml, {"rule": [dict]})
    for rule in rules_in(repo, file):
        if misfit := first_misfit(rule.fields, _RULE):
            key = misfit.keys[0]
            reason = str(misfit) if key in rule.fields else f"this rule has no `{key}`"
            return rejection(path, rule.evidence.line or 1, reason)
    return file


def rules_in(repo: Repo, file: SettingsFile) -> list[PolicyRule]:
    lines = enumerate((repo.text(file.path) or "").split("\n"), 1)
    headers = iter([number for number, line in lines if line.replace(" ", "").startswith("[[rule]]")])
    return [
        PolicyRule(fields, Evidence(file.path, next(headers, None), _summary(fields)))
        for fields in file.data.get("rule", ())
    ]


def _summary(fields: Mapping[str, Any]) -> str:
    keys = ("toolName", "commandPrefix", "commandRegex", "argsPattern")
    return f"{fields.get('decision')}: {' '.join(text for key in keys for text in strings(fields, key))}"


def _from_settings(workspace: Workspace) -> Iterator[PolicyRule]:
    file = settings(workspace.repo, workspace.cwd)

    def rule(keys: tuple[str, str], tool: str, decision: str, priority: int, prefix: str = "") -> PolicyRule:
        tool = SHELL_TOOL if CLASS_NAMES.get(tool) == SHELL_TOOL else tool
        fields = {"toolName": tool, "decision": decision, "priority": priority}
        evidence = evidence_at(workspace.repo, file.path, keys, ".".join(keys))
        return PolicyRule(
            fields | ({"commandPrefix": prefix} if tool == SHELL_TOOL and prefix else {}), evidence
        )

    for server in listed(file.data, "mcp", "excluded"):
        yield rule(("mcp", "excluded"), f"mcp_{server}_*", "deny", _EXCLUDED_SERVER)
    for key, (decision, priority) in _TOOL_LISTS.items():
        yield from (
            rule(("tools", key), tool, decision, priority) for tool in listed(file.data, "tools", key)
        )
    for key, priority in (("allowed", _ALLOWED), ("core", _CORE)):
        for tool, _, prefix in (
            it.removesuffix(")").partition("(") for it in listed(file.data, "tools", key)
        ):
            yield (allowing := rule(("tools", key), tool, "allow", priority, prefix))
            # To allow one command is to deny all the others.
            if key == "allowed" and "commandPrefix" in allowing.fields:
                yield rule(("tools", key), SHELL_TOOL, "deny", priority - _JUST_BELOW)
    if listed(file.data, "tools", "core"):
        yield rule(("tools", "core"), "*", "deny", _CORE - _JUST_BELOW)
