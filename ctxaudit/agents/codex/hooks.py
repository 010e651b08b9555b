"""Codex's hooks, which it runs once the user has trusted each of them."""

from collections.abc import Sequence

from ctxaudit.agents.codex.settings import Settings, hooks_file
from ctxaudit.agents.enforcement import Action, Outcome
from ctxaudit.agents.hooks.protocol import Answer, Dialect, ToolCall, payload
from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.places import Workspace
from ctxaudit.repo.data import dig

GUARD_EVENT = "PreToolUse"


def _verdict(answer: Answer) -> Outcome | None:
    """Every form of refusal needs a reason."""
    specific = dig(answer.reply, "hookSpecificOutput")
    replies = (
        dig(specific, "permissionDecision") == "deny" and dig(specific, "permissionDecisionReason"),
        dig(answer.reply, "decision") == "block" and dig(answer.reply, "reason"),
    )
    return (
        "deny" if (answer.status == 2 and answer.complaint) or (answer.status == 0 and any(replies)) else None
    )


DIALECT = Dialect("Codex", _verdict)


def loaded_hooks(settings: Settings) -> Sequence[Hook]:
    if settings.value("features", "hooks") is False:
        return ()
    files = [*(hooks_file(settings.repo, path) for path in settings.hooks_paths), *settings.configs]
    hooks = (hook for file in files for hook in declared_hooks(settings.repo, file.path, file.data))
    return [hook for hook in hooks if hook.is_grouped and hook.command]


def tool_call(action: Action, workspace: Workspace) -> ToolCall:
    """Files are changed through a patch, which a hook gets as one text."""
    tool, given = "Bash", {"command": action.target}
    if action.kind == "mcp":
        tool, given = action.target, {}
    elif action.kind != "run":
        verb = "Add" if action.kind == "write" else "Update"
        patch = f"*** Begin Patch\n*** {verb} File: {action.target}\n+new\n*** End Patch"
        tool, given = "apply_patch", {"command": patch}
    fields = {"hook_event_name": GUARD_EVENT, "tool_name": tool, "tool_input": given}
    return ToolCall(action, tool, payload(fields, workspace))


def fires(hook: Hook, call: ToolCall) -> bool:
    names = ("apply_patch", "Edit", "Write") if call.tool == "apply_patch" else (call.tool,)
    return hook.event == GUARD_EVENT and not hook.handler.get("async") and any(map(hook.selects, names))
