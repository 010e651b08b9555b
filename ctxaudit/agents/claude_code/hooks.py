"""Claude Code's hooks: which fire before a tool call, and what counts as a refusal."""

from collections.abc import Sequence

from ctxaudit.agents.claude_code.schema import handler_misfit
from ctxaudit.agents.enforcement import Outcome
from ctxaudit.agents.hooks.protocol import Answer, Dialect
from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.settings_file import SettingsFile
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, table

GUARD_EVENT = "PreToolUse"
_DECISIONS: dict[str, Outcome] = {"deny": "deny", "ask": "ask", "allow": "allow"}
_OLDER_DECISIONS: dict[str, Outcome] = {"block": "deny", "approve": "allow"}


def _verdict(answer: Answer) -> Outcome | None:
    if answer.status == 2:
        return "deny"
    older, specific = dig(answer.reply, "decision"), dig(answer.reply, "hookSpecificOutput")
    is_valid = (older is None or str(older) in _OLDER_DECISIONS) and (
        specific is None or dig(specific, "hookEventName") == GUARD_EVENT
    )
    if not is_valid:
        return None
    return _DECISIONS.get(str(dig(specific, "permissionDecision"))) or _OLDER_DECISIONS.get(str(older))


_IGNORED_REPLIES = (
    (
        r"permissionDecision\W{1,8}deny",
        r"hookEventName|decision\W{1,8}block",
        '`permissionDecision` must be inside `hookSpecificOutput`, with `"hookEventName": "PreToolUse"`',
    ),
    (
        r"\bdecision\W{1,8}deny",
        r"permissionDecision|decision\W{1,8}block",
        '`"decision"` has no value `"deny"`',
    ),
)
DIALECT = Dialect("Claude Code", _verdict, ("CLAUDE_PROJECT_DIR",), True, _IGNORED_REPLIES, follows_cd=True)
_FAILING_CLOSED = DIALECT._replace(verdict=lambda answer: "deny" if answer.status else _verdict(answer))


def dialect_of(hook: Hook) -> Dialect:
    """With `"onFailure": "block"`, any status but 0 refuses."""
    return _FAILING_CLOSED if hook.handler.get("onFailure") == "block" else DIALECT


def variables_of(*files: SettingsFile) -> dict[str, str]:
    """What they add to a hook's environment. The later file wins, name by name."""
    return {name: str(value) for file in files for name, value in table(file.data, "env").items()}


def loaded_hooks(repo: Repo, file: SettingsFile) -> Sequence[Hook]:
    """Those that are well formed."""
    hooks = declared_hooks(repo, file.path, file.data)
    return [hook for hook in hooks if hook.is_grouped and not handler_misfit(hook.handler)]
