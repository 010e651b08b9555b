"""How an agent talks to its hooks: what it hands them, and what it takes for a refusal."""

import json
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ctxaudit.agents.enforcement import Action, Outcome
from ctxaudit.agents.places import Workspace


class Answer(NamedTuple):
    """What a hook leaves behind."""

    status: int
    reply: Any
    """Its output as JSON, or None."""
    complaint: str
    """Its error output."""
    output: str = ""


class Dialect(NamedTuple):
    name: str
    verdict: Callable[[Answer], Outcome | None]
    project_variables: tuple[str, ...] = ()
    """The variables that it sets to the project's folder."""
    is_posix: bool = False
    """Whether commands run under /bin/sh and not bash."""
    ignored_replies: tuple[tuple[str, str, str], ...] = ()
    """A regex for a refusal in the wrong form, one for the right form, and what is wrong."""
    follows_cd: bool = False
    """Whether a hook starts in the folder that the agent's last `cd` chose."""


class ToolCall(NamedTuple):
    action: Action
    tool: str
    payload: str


def tool_call(action: Action, tool: str, event: str, workspace: Workspace) -> ToolCall:
    """In the shape that Claude Code set and most agents follow."""
    fields = {"hook_event_name": event, "tool_name": tool, "tool_input": tool_input(action, workspace)}
    return ToolCall(action, tool, payload(fields, workspace))


def tool_input(action: Action, workspace: Workspace) -> dict[str, str]:
    path = workspace.absolute(action.target)
    inputs = {
        "run": {"command": action.target},
        "read": {"file_path": path},
        "edit": {"file_path": path, "old_string": "old", "new_string": "new"},
        "write": {"file_path": path, "content": "new"},
        "fetch": {"url": action.target, "prompt": "summarise"},
    }
    return inputs.get(action.kind, {})


def payload(fields: Mapping[str, Any], workspace: Workspace) -> str:
    whole = {"session_id": "0", "cwd": workspace.start, **fields}
    return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))
