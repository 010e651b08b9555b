"""The shape that Claude Code demands of its settings. One value of another shape voids the whole file."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from ctxaudit.agents.json_file import KeyPath
from ctxaudit.repo.data import dig


@dataclass(frozen=True, slots=True)
class _Test:
    description: str
    fits: Callable[[Any], bool]


# A shape is a type, a test, a string that stands for itself, a tuple of plain shapes to choose from, a list
# holding the shape of each item, or a dict of shapes by key, where "!key" is required and "*" is any key.
# Each entry was tried on the real program. Keys that it forgives are left out.
_POSITIVE = _Test("a positive number", lambda value: type(value) in (int, float) and value > 0)
_DAYS = _Test("a whole number above 0", lambda value: _POSITIVE.fits(value) and value % 1 == 0)
_HANDLER_NEEDS = {
    "command": "command",
    "prompt": "prompt",
    "agent": "prompt",
    "http": "url",
    "mcp_tool": "tool",
}
_HANDLER = {"!type": tuple(_HANDLER_NEEDS), "if": str, "timeout": _POSITIVE, "async": bool}
_GROUPS = [{"matcher": str, "!hooks": list}]
_GUARD_EVENTS = ("PreToolUse", "PermissionRequest")
_SETTINGS = {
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
    **dict.fromkeys(("companyAnnouncements", "availableModels"), list),
    **dict.fromkeys(("env", "skillOverrides", "worktree"), dict),
    **dict.fromkeys("$schema model agent language outputStyle plansDirectory apiKeyHelper".split(), str),
    **dict.fromkeys(
        """includeCoAuthoredBy includeGitInstructions enableAllProjectMcpServers disableAllHooks
        respectGitignore alwaysThinkingEnabled autoMemoryEnabled spinnerTipsEnabled""".split(),
        bool,
    ),
}
_TYPE_NAMES = {
    str: "a string",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


class Misfit(NamedTuple):
    keys: KeyPath
    expected: str

    @property
    def name(self) -> str:
        return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in self.keys).lstrip(".")


def fatal_misfit(settings: Any) -> Misfit | None:
    return next(_misfits(settings, _SETTINGS, ()), None) or _guard_misfit(settings)


def _guard_misfit(settings: dict[str, Any]) -> Misfit | None:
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
    if misfit := next(_misfits(groups, _GROUPS, keys), None):
        return misfit
    misfits = (
        handler_misfit(handler, (*keys, index, "hooks", position))
        for index, group in enumerate(groups)
        for position, handler in enumerate(group["hooks"])
    )
    return next(filter(None, misfits), None)


def handler_misfit(handler: Any, keys: KeyPath = ()) -> Misfit | None:
    needed = _HANDLER_NEEDS.get(str(dig(handler, "type")), "type")
    return next(_misfits(handler, {f"!{needed}": str} | _HANDLER, keys), None)


def _misfits(value: Any, shape: Any, keys: KeyPath) -> Iterator[Misfit]:
    if not _fits(value, shape):
        yield Misfit(keys, _described(shape))
    elif isinstance(shape, list):
        for index, item in enumerate(value):
            yield from _misfits(item, shape[0], (*keys, index))
    elif isinstance(shape, dict):
        for name, inner in shape.items():
            for key in value if name == "*" else [name.lstrip("!")]:
                if key in value or name.startswith("!"):
                    yield from _misfits(value.get(key), inner, (*keys, key))


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, tuple):
        return any(_fits(value, choice) for choice in shape)
    if isinstance(shape, _Test | str):
        return shape.fits(value) if isinstance(shape, _Test) else bool(value == shape)
    return type(value) is (shape if isinstance(shape, type) else type(shape))


def _described(shape: Any) -> str:
    if isinstance(shape, tuple):
        return " or ".join(dict.fromkeys(map(_described, shape)))
    if isinstance(shape, _Test | str):
        return shape.description if isinstance(shape, _Test) else f'"{shape}"'
    return _TYPE_NAMES[shape if isinstance(shape, type) else type(shape)]
