"""Copilot's hooks: the files that it takes them from, which fire, and what counts as a refusal."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.agents.enforcement import Action, Outcome
from ctxaudit.agents.hooks.protocol import Answer, Dialect, ToolCall, payload, tool_input
from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_json, read_settings
from ctxaudit.agents.shapes import POSITIVE, Test, first_misfit
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, strings
from ctxaudit.repo.paths import join

SETTINGS, HOOKS = ".github/copilot/settings.json", ".github/hooks"
_BORROWED = ".claude/settings.json"
OWN_GUARD, BORROWED_GUARD = "preToolUse", "PreToolUse"
"""The spelling of the event chooses the form of the input and of the matcher."""
EVENTS = (
    *(OWN_GUARD, "postToolUse", BORROWED_GUARD),
    *"""agentStop errorOccurred notification permissionRequest postToolUseFailure preCompact sessionEnd
    sessionStart subagentStart subagentStop userPromptSubmitted userPromptTransformed Stop ErrorOccurred
    Notification PermissionRequest PostToolUse PostToolUseFailure PreCompact SessionEnd SessionStart
    SubagentStart SubagentStop UserPromptSubmit""".split(),
)
TOOLS = {
    "run": ("bash", "Bash"),
    "read": ("view", "Read"),
    "edit": ("edit", "Edit"),
    "write": ("create", "Write"),
    "fetch": ("web_fetch", "WebFetch"),
}
_ARGUMENTS = {"file_path": "path", "old_string": "old_str", "new_string": "new_str", "content": "file_text"}
_FILE = {"version": Test("1", lambda value: value == 1), "hooks": dict.fromkeys(EVENTS, list)}
_DECISIONS: dict[str, Outcome] = {"deny": "deny", "ask": "ask"}


def _own_verdict(answer: Answer) -> Outcome | None:
    return "deny" if answer.status else _DECISIONS.get(str(dig(answer.reply, "permissionDecision")))


def _borrowed_verdict(answer: Answer) -> Outcome | None:
    return _own_verdict(answer) or _own_verdict(
        answer._replace(reply=dig(answer.reply, "hookSpecificOutput"))
    )


_VARIABLES = ("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR")
_OTHER_DECISION = (
    r"\bdecision\W{1,8}(?:deny|block)",
    "permissionDecision",
    "it looks for `permissionDecision`",
)
_NESTED = (
    "hookSpecificOutput",
    r"(?s)permissionDecision.*permissionDecision\b",
    "it is inside `hookSpecificOutput`",
)
_OWN = Dialect("GitHub Copilot", _own_verdict, _VARIABLES, ignored_replies=(_OTHER_DECISION, _NESTED))
_OTHER = _OWN._replace(verdict=_borrowed_verdict, ignored_replies=(_OTHER_DECISION,))


def dialect(event: str) -> Dialect:
    return _OWN if event[:1].islower() else _OTHER


@fact
def own_files(repo: Repo, cwd: str) -> Sequence[SettingsFile]:
    """Those of the start folder only. Other tools keep git's hooks in the same place."""
    workspace = Workspace(repo, cwd)
    paths = [path for path in repo.walk(join(cwd, HOOKS)) if path.endswith(".json")]
    committed = workspace.committed(*paths, join(cwd, SETTINGS))
    return [read_settings(repo, path, as_json, _FILE) for path in committed]


def loaded_hooks(repo: Repo, cwd: str) -> list[Hook]:
    borrowed = [
        read_settings(repo, it, as_json) for it in Workspace(repo, cwd).committed(join(cwd, _BORROWED))
    ]
    files = [*own_files(repo, cwd), *borrowed]
    if any(file.data.get("disableAllHooks") is True and not is_hook_file(file) for file in files):
        return []
    return [hook for file in files for hook in _accepted(repo, file)]


def is_hook_file(file: SettingsFile) -> bool:
    return f"{HOOKS}/" in file.path


def declared(repo: Repo, file: SettingsFile) -> list[Hook]:
    return [hook for hook in declared_hooks(repo, file.path, file.data) if hook.event in EVENTS]


def why_malformed(hook: Hook) -> str | None:
    kind = hook.handler.get("type", "command")
    if kind == "prompt" and hook.event.lower() != "sessionstart":
        return "a prompt hook works only in `sessionStart`"
    if kind == "command" and not any(
        strings(hook.handler, key) for key in ("bash", "command", "powershell", "exec")
    ):
        return "it has no `bash` or `command`"
    misfit = first_misfit(hook.handler, {"type": ("command", "http", "prompt"), "timeoutSec": POSITIVE})
    return str(misfit) if misfit else None


def selects(hook: Hook, names: tuple[str, str]) -> bool:
    """`names` is a tool's own name and its borrowed one. A regex must match the whole name."""
    own, borrowed = names
    if hook.event == OWN_GUARD:
        subject = own
        if not hook.has_matcher:
            return True
    else:
        subject = borrowed
        if hook.matcher in ("", "*", "**") or own in hook.matcher.split("|"):
            return True
    search = patterns.regex(f"^(?:{hook.matcher})$")
    return bool(search and search(subject))


def tool_call(action: Action, event: str, workspace: Workspace) -> ToolCall:
    """Under either spelling the arguments keep Copilot's names: `path`, never `file_path`."""
    own, borrowed = TOOLS.get(action.kind, (action.target,) * 2)
    arguments = {_ARGUMENTS.get(key, key): it for key, it in tool_input(action, workspace).items()}
    if event == OWN_GUARD:
        return ToolCall(action, own, payload({"toolName": own, "toolArgs": arguments}, workspace))
    fields = {"hook_event_name": event, "tool_name": borrowed, "tool_input": arguments}
    return ToolCall(action, borrowed, payload(fields, workspace))


def _accepted(repo: Repo, file: SettingsFile) -> Iterator[Hook]:
    """A malformed hook is left out of a hook file, and voids all the hooks of a settings file."""
    hooks = declared(repo, file)
    if file.data.get("disableAllHooks") is True or (
        not is_hook_file(file) and any(map(why_malformed, hooks))
    ):
        return
    yield from (hook._replace(handler=_as_usual(hook.handler)) for hook in hooks if not why_malformed(hook))


def _as_usual(handler: dict[str, Any]) -> dict[str, Any]:
    """Under the keys that the other agents use. Copilot knows neither `if` nor `async`."""
    direct = shlex.join([*strings(handler, "exec"), *strings(handler, "args")]) if "exec" in handler else None
    command = direct or handler.get("bash") or handler.get("command")
    return {"command": command, "timeout": handler.get("timeoutSec", 30), "cwd": handler.get("cwd")}
