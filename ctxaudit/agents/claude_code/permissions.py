"""What Claude Code does with an action, given the project's rules, mode, hooks and sandbox."""

from functools import cached_property

from ctxaudit.agents.claude_code.hooks import GUARD_EVENT, dialect_of, loaded_hooks, variables_of
from ctxaudit.agents.claude_code.read_only import acts_through_find, is_read_only
from ctxaudit.agents.claude_code.rules import Rules, tool_for
from ctxaudit.agents.claude_code.sandbox import Sandbox
from ctxaudit.agents.claude_code.settings import Rule, settings, split_rule
from ctxaudit.agents.effects import Touch, edits_files
from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, Outcome, strictest
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.hooks.protocol import tool_call
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.documents.shell import commands
from ctxaudit.repo import Repo

_PROTECTED_NAMES = frozenset(
    ".claude .git .vscode .idea .husky .mcp.json .gitconfig .gitmodules .bashrc .zshrc .profile".split()
)


class Permissions:
    agent = "claude-code"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._repo = repo
        self._workspace = Workspace(repo, cwd)
        self._settings = settings(repo, cwd)
        self._rules = Rules(self._settings.rules, self._workspace)
        self._sandbox = Sandbox(self._settings, self._workspace)
        self._mode = self._settings.value("permissions", "defaultMode")
        self.settings_files = tuple(file.path for file in self._settings.files)

    def decide(self, action: Action) -> Decision:
        decision = self._by_rule(self._rules.restriction(action)) or self._disabled_server(action)
        if not decision or decision.outcome != "deny":
            confined = self._sandbox.restriction(action) if action.kind == "run" else None
            decision = strictest(decision, confined, self._by_hooks(action))
        decision = decision or self._approval(action) or PROMPT
        return self._by_mode("deny") if decision.outcome == "ask" and self._mode == "dontAsk" else decision

    @cached_property
    def _guards(self) -> list[Hook]:
        files = () if self._settings.value("disableAllHooks") else self._settings.files
        hooks = (hook for file in files for hook in loaded_hooks(self._repo, file))
        return [hook for hook in hooks if hook.event == GUARD_EVENT and not hook.handler.get("async")]

    def _by_hooks(self, action: Action) -> Decision | None:
        call = tool_call(action, tool_for(action), GUARD_EVENT, self._workspace)
        firing = (
            hook for hook in self._guards if hook.selects(call.tool) and self._passes_filter(hook, action)
        )
        return consult(firing, call, dialect_of, self._workspace, variables_of(*self._settings.files))

    def _passes_filter(self, hook: Hook, action: Action) -> bool:
        """A handler's `if` is a permission rule, matched against the tool that it names."""
        if not (text := hook.handler.get("if")):
            return True
        tool, pattern = split_rule(text)
        rule = Rule("ask", text, "Edit" if tool == "Write" and pattern else tool, pattern, hook.path, 0)
        return tool == tool_for(action) and bool(Rules([rule], self._workspace).covering("ask", action))

    def _disabled_server(self, action: Action) -> Decision | None:
        key = "disabledMcpjsonServers"
        prefixes = tuple(f"mcp__{server}__" for server in self._settings.listed(key))
        if action.kind == "mcp" and action.target.startswith(prefixes):
            return Decision("deny", "rule", self._settings.evidence(self._repo, key))
        return None

    def _approval(self, action: Action) -> Decision | None:
        """Why the action needs no prompt, if it needs none."""
        if action.kind == "run":
            return self._command_approval(action) or self._sandbox.approval(action.target)
        place = self._workspace.absolute(action.target)
        is_change = action.kind in ("edit", "write")
        if is_change and (self._mode == "plan" or self._is_protected(place)):
            return None
        if rule := self._rules.covering("allow", action):
            return self._by_rule(rule)
        if is_change and self._mode == "acceptEdits" and self._workspace.holds(place):
            return self._by_mode("allow")
        return UNDECIDED if action.kind == "read" and self._workspace.holds(place) else None

    def _command_approval(self, action: Action) -> Decision | None:
        seen = list(self._rules.files_seen(action.target))
        if any(touch.access == "write" and self._is_protected(touch.place) for touch in seen):
            return None
        if whole_tool := self._rules.for_whole_tool("allow", action):
            return self._by_rule(whole_tool)
        approvals = []
        for command in commands(action.target):
            if "command_substitution" in command.within or acts_through_find(command):
                return None
            approval = self._by_rule(self._rules.approving(command))
            if not approval and self._mode == "acceptEdits" and edits_files(command.words):
                approval = self._by_mode("allow")
            if not approval and not is_read_only(command):
                return None
            approvals.append(approval or UNDECIDED)
        if not approvals or not all(map(self._may_touch, seen)):
            return None
        evidence = tuple(dict.fromkeys(item for approval in approvals for item in approval.evidence))
        return Decision("allow", "rule", evidence) if evidence else UNDECIDED

    def _may_touch(self, touch: Touch) -> bool:
        if touch.access == "write" and not touch.by_redirect:
            return self._workspace.holds(touch.place)
        return self._approval(Action("read" if touch.access == "read" else "edit", touch.place)) is not None

    def _is_protected(self, place: str) -> bool:
        return not _PROTECTED_NAMES.isdisjoint((beneath(place, self._workspace.root) or place).split("/"))

    def _by_rule(self, rule: Rule | None) -> Decision | None:
        return Decision(rule.effect, "rule", (rule.evidence(self._repo),)) if rule else None

    def _by_mode(self, outcome: Outcome) -> Decision:
        return Decision(outcome, "rule", self._settings.evidence(self._repo, "permissions", "defaultMode"))
