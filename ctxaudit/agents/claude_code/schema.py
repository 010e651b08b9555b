"""The shape that Claude Code demands of its settings. One value of another shape voids the whole file."""

from typing import Any

from ctxaudit.agents.json_file import KeyPath
from ctxaudit.agents.shapes import POSITIVE, Misfit, Test, first_misfit
from ctxaudit.repo.data import dig

# Each entry was tried on the real program. Keys that it forgives are left out.
_DAYS = Test("a whole number above 0", lambda value: POSITIVE.fits(value) and value % 1 == 0)
_HANDLER_NEEDS = {
    "command": "command",
    "prompt": "prompt",
    "agent": "prompt",
    "http": "url",
    "mcp_tool": "tool",
}
_HANDLER = {"!type": tuple(_HANDLER_NEEDS), "if": str, "timeout": POSITIVE, "async": bool}
_GROUPS = [{"matcher": str, "!hooks": list}]
_GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
SHAPE = {
    "permissions": {
        **dict.fromkeys(("allow", "ask", "deny"), list),
        "defaultMode": ("default", "manual", "acceptEdits", "plan", "dontAsk", "auto", "bypassPermissions"),
        "disableBypassPermissionsMode": "disable",
        "additionalDirectories": [str],
    },
    "sandbox": {
        **dict.fromkeys(("enabled", "allowUnsandboxedCommands", "autoAllowBashIfSandboxed"), bool),
        "excludedCommands": [str],
        "network": {"allowedDomains": [str], "deniedDomains": [str]},
        "filesystem": {"denyRead": [str], "denyWrite": [str]},
    },
    "statusLine": {"!type": "command", "!command": str},
    "enabledPlugins": {"*": (bool, list)},
    "attribution": (dict, bool),
    "cleanupPeriodDays": _DAYS,
    "claudeMdExcludes": [str],
    **dict.fromkeys(
        ("companyAnnouncements", "availableModels", "fallbackModel", "allowedHttpHookUrls"), list
    ),
    **dict.fromkeys(("env", "skillOverrides", "worktree"), dict),
    **dict.fromkeys(
        "$schema model advisorModel agent language outputStyle plansDirectory apiKeyHelper".split(), str
    ),
    **dict.fromkeys(
        """includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers disableAllHooks
        respectGitignore alwaysThinkingEnabled autoMemoryEnabled spinnerTipsEnabled disableBundledSkills
        disableSkillShellExecution allowManagedHooksOnly skipWebFetchPreflight fastMode verbose
        showThinkingSummaries autoCompactEnabled skipDangerousModePermissionPrompt""".split(),
        bool,
    ),
}


def guard_misfit(settings: dict[str, Any]) -> Misfit | None:
    """Other hooks are skipped one by one, but a guard that cannot be loaded voids the file."""
    hooks = settings.get("hooks")
    if isinstance(hooks, list) and any(dig(it, "hooks") or dig(it, "event") in _GUARD_EVENTS for it in hooks):
        return Misfit(("hooks",), "an object with a list for each event")
    for event in _GUARD_EVENTS:
        if settings.get(event):
            return Misfit((event,), 'inside "hooks"')
        if dig(hooks, event) is not None and (misfit := event_misfit(event, dig(hooks, event))):
            return misfit
    return None


def event_misfit(event: str, groups: Any) -> Misfit | None:
    keys = "hooks", event
    if misfit := first_misfit(groups, _GROUPS, keys):
        return misfit
    misfits = (
        handler_misfit(handler, (*keys, index, "hooks", position))
        for index, group in enumerate(groups)
        for position, handler in enumerate(group["hooks"])
    )
    return next(filter(None, misfits), None)


def handler_misfit(handler: Any, keys: KeyPath = ()) -> Misfit | None:
    needed = _HANDLER_NEEDS.get(str(dig(handler, "type")), "type")
    return first_misfit(handler, {f"!{needed}": str} | _HANDLER, keys)
