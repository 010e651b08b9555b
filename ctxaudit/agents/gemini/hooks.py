"""Gemini CLI's hooks: which fire before a tool call, and what counts as a refusal."""

import json
from collections.abc import Sequence
from contextlib import suppress

from ctxaudit.agents.enforcement import Outcome
from ctxaudit.agents.hooks.protocol import Answer, Dialect
from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.settings_file import SettingsFile
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, strings

GUARD_EVENT = "BeforeTool"
EVENTS = (
    *(GUARD_EVENT, "AfterTool", "BeforeAgent", "AfterAgent", "BeforeModel", "AfterModel"),
    *("BeforeToolSelection", "Notification", "SessionStart", "SessionEnd", "PreCompress"),
)
_DECISIONS: dict[str, Outcome] = {"deny": "deny", "block": "deny", "ask": "ask"}
_DEFAULT_TIMEOUT = 60_000


def _verdict(answer: Answer) -> Outcome | None:
    """It reads the output, or else the error output. JSON decides by itself, and text by the status."""
    reply = answer.reply
    if not answer.output:
        with suppress(ValueError, RecursionError):
            reply = json.loads(answer.complaint)
    if reply is not None:
        return "deny" if dig(reply, "continue") is False else _DECISIONS.get(str(dig(reply, "decision")))
    return "deny" if answer.status > 1 and (answer.output or answer.complaint) else None


DIALECT = Dialect(
    "Gemini CLI",
    _verdict,
    ("GEMINI_PROJECT_DIR", "GEMINI_CWD", "CLAUDE_PROJECT_DIR"),
    ignored_replies=(
        (
            r"permissionDecision\W{1,8}deny",
            r"\bdecision\W{1,8}(?:deny|block)",
            'it looks only for `"decision"`',
        ),
    ),
)


def loaded_hooks(repo: Repo, file: SettingsFile) -> Sequence[Hook]:
    """Those that are well formed and switched on, with their timeouts in seconds."""
    if dig(file.data, "hooksConfig", "enabled") is False:
        return ()
    disabled = strings(file.data, "hooksConfig", "disabled")
    return [
        hook._replace(handler=hook.handler | {"timeout": _milliseconds(hook) / 1000})
        for hook in declared_hooks(repo, file.path, file.data)
        if hook.event in EVENTS
        and is_well_formed(hook)
        and hook.handler.get("name", hook.command) not in disabled
    ]


def is_well_formed(hook: Hook) -> bool:
    return hook.is_grouped and hook.handler.get("type") == "command" and bool(hook.handler.get("command"))


def selects(hook: Hook, tool: str) -> bool:
    """A matcher is always a regex, searched for in the tool's name."""
    search = patterns.regex(hook.matcher.strip())
    return hook.matcher.strip() == "*" or bool(search and search(tool))


def _milliseconds(hook: Hook) -> float:
    timeout = hook.handler.get("timeout")
    return (
        timeout if isinstance(timeout, int | float) and abs(timeout) < _DEFAULT_TIMEOUT else _DEFAULT_TIMEOUT
    )
