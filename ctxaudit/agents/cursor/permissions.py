"""What Cursor does with an action, by its documentation: the CLI's rules, hooks and the ignore file."""

from collections.abc import Iterator

from ctxaudit.agents.effects import goes_online, host_of
from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, Outcome, strictest
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.hooks.protocol import Answer, Dialect, ToolCall, payload, tool_call, tool_input
from ctxaudit.agents.hooks.registration import declared_hooks
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.documents.shell import commands
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, load_json, strings
from ctxaudit.repo.paths import join

RULES, HOOKS, _IGNORE_FILE = ".cursor/cli.json", ".cursor/hooks.json", ".cursorignore"
_SANDBOX = ".cursor/sandbox.json"
_TOOLS = {
    "run": "Shell",
    "read": "Read",
    "edit": "Write",
    "write": "Write",
    "fetch": "WebFetch",
    "mcp": "Mcp",
}
_OWN_EVENTS = {"run": "beforeShellExecution", "read": "beforeReadFile"}
_OUTCOMES: dict[str, Outcome] = {"deny": "deny", "ask": "ask"}


def _verdict(answer: Answer) -> Outcome | None:
    return "deny" if answer.status == 2 else _OUTCOMES.get(str(dig(answer.reply, "permission")))


_DIALECT = Dialect("Cursor", _verdict, ("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"))
# Only before a command can a hook ask.
_GENERAL = _DIALECT._replace(verdict=lambda answer: "deny" if _verdict(answer) == "deny" else None)


class Permissions:
    agent = "cursor"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = Workspace(repo, cwd)
        self._rules_path, hooks_path, self._ignore_path = (
            join(cwd, it) for it in (RULES, HOOKS, _IGNORE_FILE)
        )
        self.settings_files = tuple(
            self._workspace.committed(self._rules_path, hooks_path, self._ignore_path, join(cwd, _SANDBOX))
        )
        data = {path: load_json(repo, path) for path in self.settings_files if path.endswith(".json")}
        self._rules = dig(data.get(self._rules_path), "permissions")
        self._hooks = list(declared_hooks(repo, hooks_path, data.get(hooks_path)))

    def decide(self, action: Action) -> Decision:
        parts = [part.text for part in commands(action.target)] if action.kind == "run" else [action.target]
        denials = (self._by_rules("deny", Action(action.kind, part)) for part in parts)
        if decision := strictest(
            *denials, self._by_ignore_file(action), self._by_sandbox(action), *self._by_hooks(action)
        ):
            return decision
        approvals = [self._by_rules("allow", Action(action.kind, part)) for part in parts]
        approval = None if None in approvals else strictest(*approvals)
        return approval or (UNDECIDED if action.kind in ("read", "edit", "write") else PROMPT)

    def _by_rules(self, outcome: Outcome, action: Action) -> Decision | None:
        for index, text in enumerate(strings(self._rules, outcome)):
            tool, _, pattern = text.removesuffix(")").partition("(")
            if tool == _TOOLS[action.kind] and self._fits(pattern, action):
                keys = "permissions", outcome, index
                evidence = evidence_at(self._workspace.repo, self._rules_path, keys, f"{outcome}: {text}")
                return Decision(outcome, "rule", (evidence,))
        return None

    def _fits(self, pattern: str, action: Action) -> bool:
        match action.kind:
            case "run":
                program, _, arguments = action.target.partition(" ")
                return patterns.wildcard(pattern, f"{program}:{arguments}" if ":" in pattern else program)
            case "fetch":
                return patterns.wildcard(pattern, host_of(action.target))
            case "mcp":
                return patterns.wildcard(pattern, action.target.removeprefix("mcp__").replace("__", ":", 1))
        path = beneath(self._workspace.absolute(action.target), self._workspace.start)
        return patterns.glob(pattern.removeprefix("./"))(path or action.target)

    def _by_ignore_file(self, action: Action) -> Decision | None:
        is_file_tool = action.kind in ("read", "edit", "write")
        entry = self._workspace.ignore_entry(self._ignore_path, action.target) if is_file_tool else None
        return Decision("deny", "rule", (entry,)) if entry else None

    def _by_sandbox(self, action: Action) -> Decision | None:
        """Unknown, since each user chooses whether commands run in it."""
        path = join(self._workspace.cwd, _SANDBOX)
        if path in self.settings_files and action.kind == "run" and goes_online(action.in_full):
            return Decision("unknown", "sandbox", (Evidence(path, None, "may keep it off the network"),))
        return None

    def _by_hooks(self, action: Action) -> Iterator[Decision | None]:
        tool, workspace = _TOOLS[action.kind], self._workspace
        general = (hook for hook in self._hooks if hook.event == "preToolUse" and hook.selects(tool))
        yield consult(general, tool_call(action, tool, "preToolUse", workspace), _GENERAL, workspace)
        if event := _OWN_EVENTS.get(action.kind):
            call = ToolCall(
                action, tool, payload({"hook_event_name": event, **tool_input(action, workspace)}, workspace)
            )
            # A shell hook's matcher is searched for in the command.
            subject = action.target if action.kind == "run" else tool
            own = (hook for hook in self._hooks if hook.event == event)
            firing = (hook for hook in own if (search := patterns.regex(hook.matcher)) and search(subject))
            yield consult(firing, call, _DIALECT if action.kind == "run" else _GENERAL, workspace)
