"""What Gemini CLI does with an action, given its policies, tool lists, hooks and ignore file."""

import json

from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, Outcome, strictest
from ctxaudit.agents.gemini.settings import (
    IGNORE_FILE,
    POLICIES,
    SETTINGS,
    SHELL_TOOL,
    PolicyRule,
    loaded_policy_files,
    policy_rules,
    settings,
)
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.hooks.protocol import Answer, Dialect, tool_call, tool_input
from ctxaudit.agents.hooks.registration import declared_hooks
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.documents.shell import commands
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, strings
from ctxaudit.repo.paths import basename, join

GUARD_EVENT = "BeforeTool"
_TOOLS = {
    "run": SHELL_TOOL,
    "read": "read_file",
    "edit": "replace",
    "write": "write_file",
    "fetch": "web_fetch",
}
_OUTCOMES: dict[str, Outcome] = {"deny": "deny", "ask_user": "ask", "allow": "allow"}


def _verdict(answer: Answer) -> Outcome | None:
    return "deny" if answer.status == 2 or dig(answer.reply, "decision") in ("deny", "block") else None


DIALECT = Dialect("Gemini CLI", _verdict, ("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"))


class Permissions:
    agent = "gemini"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = workspace = Workspace(repo, cwd)
        self._path, self._settings = join(cwd, SETTINGS), settings(workspace)
        policy_files = loaded_policy_files(workspace)
        rules = (rule for path in policy_files for rule in policy_rules(repo, path))
        self._policy = [
            it for it in rules if it.priority is not None and str(it.fields.get("decision")) in _OUTCOMES
        ]
        hooks = declared_hooks(repo, self._path, self._settings)
        self._guards = [hook for hook in hooks if hook.event == GUARD_EVENT and hook.is_grouped]
        present = workspace.committed(self._path, join(cwd, IGNORE_FILE))
        present += (*policy_files, *workspace.committed_in(join(cwd, POLICIES), ".toml"))
        self.settings_files = tuple(dict.fromkeys(present))

    def decide(self, action: Action) -> Decision:
        tool = _TOOLS.get(action.kind) or action.target.replace("__", "_")
        parts = [part.text for part in commands(action.target)] if action.kind == "run" else []
        verdicts = [self._by_rules(tool, Action(action.kind, part)) for part in parts or [action.target]]
        call = tool_call(action, tool, GUARD_EVENT, self._workspace)
        hooked = consult(
            (hook for hook in self._guards if hook.selects(tool)), call, DIALECT, self._workspace
        )
        decision = strictest(*verdicts, hooked, self._by_ignore_file(action))
        if decision and (decision.outcome != "allow" or None not in verdicts):
            return decision
        if action.kind != "read":
            return PROMPT
        return Decision("deny", "default") if basename(action.target) in (".env", ".env.local") else UNDECIDED

    def _by_rules(self, tool: str, action: Action) -> Decision | None:
        if tool in strings(self._settings, "tools", "exclude"):
            return self._by_tool_list("deny", "exclude")
        if strings(self._settings, "tools", "core") and not self._lists("core", tool, action):
            return self._by_tool_list("deny", "core")
        if matching := [rule for rule in self._policy if self._matches(rule, tool, action)]:
            rule = max(matching, key=lambda rule: rule.priority or 0)
            return Decision(_OUTCOMES[rule.fields["decision"]], "rule", (rule.evidence,))
        return self._by_tool_list("allow", "allowed") if self._lists("allowed", tool, action) else None

    def _lists(self, key: str, tool: str, action: Action) -> bool:
        entries = (entry.removesuffix(")").partition("(") for entry in strings(self._settings, "tools", key))
        return any(name == tool and (not prefix or _starts(action, prefix)) for name, _, prefix in entries)

    def _matches(self, rule: PolicyRule, tool: str, action: Action) -> bool:
        fields = rule.fields
        names = strings(fields, "toolName") or ["*"]
        if "modes" in fields and "default" not in strings(fields, "modes"):
            return False
        if "mcpName" in fields:
            names = [f"mcp_{fields['mcpName']}_{name}" for name in names]
        prefixes = strings(fields, "commandPrefix")
        arguments = json.dumps(tool_input(action, self._workspace), sort_keys=True, separators=(",", ":"))
        expressions = [f'"command":"{it}' for it in strings(fields, "commandRegex")] + strings(
            fields, "argsPattern"
        )
        return (
            any(patterns.wildcard(name, tool) for name in names)
            and (not prefixes or any(_starts(action, prefix) for prefix in prefixes))
            and all((search := patterns.regex(it)) and search(arguments) for it in expressions)
        )

    def _by_tool_list(self, outcome: Outcome, key: str) -> Decision:
        evidence = evidence_at(self._workspace.repo, self._path, ("tools", key), f"tools.{key}")
        return Decision(outcome, "rule", (evidence,))

    def _by_ignore_file(self, action: Action) -> Decision | None:
        path = join(self._workspace.cwd, IGNORE_FILE)
        entry = self._workspace.ignore_entry(path, action.target) if action.kind == "read" else None
        return Decision("deny", "rule", (entry,)) if entry else None


def _starts(action: Action, prefix: str) -> bool:
    return action.kind == "run" and f"{action.target} ".startswith(f"{prefix.strip()} ")
