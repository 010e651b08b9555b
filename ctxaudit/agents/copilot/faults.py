"""GitHub Copilot settings that do nothing."""

import re
from collections.abc import Iterator

from ctxaudit.agents.copilot import hooks
from ctxaudit.agents.copilot.agent import AGENT
from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.header_keys import header_faults
from ctxaudit.agents.hook_events import unknown_events
from ctxaudit.agents.hooks import fault_in
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.agents.keys import Idle, Keys
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile
from ctxaudit.repo.paths import basename, join

_TITLE = AGENT.title
_NO_RULES = Idle("in a repository's settings", "Refuse the call in a preToolUse hook instead.")
_MISPLACED_EVENTS = {event: f"hooks.{event}" for event in hooks.EVENTS}
_FILE_KEYS = Keys(title=_TITLE, sections={"": "hooks disableAllHooks"}, renamed=_MISPLACED_EVENTS)
_SETTINGS_KEYS = Keys(
    title=_TITLE,
    sections={"": "hooks disableAllHooks deniedUrls disabledMcpServers disabledSkills", "permissions": ""},
    renamed=_MISPLACED_EVENTS,
    idle={
        **dict.fromkeys(("permissions.deny", "permissions.ask", "sandbox"), _NO_RULES),
        **dict.fromkeys(("deny", "denyTools", "deniedTools", "excludedTools", "disallowedTools"), _NO_RULES),
        "mcpServers": Idle("in its settings", "Move the servers to .mcp.json."),
    },
)
_HEADER_KEYS = {
    "subagent": Keys(
        title=_TITLE,
        sections={"": "tools"},
        renamed={"allowed-tools": "tools"},
        effects={"tools": "this agent gets every tool"},
    ),
    "rule": Keys(
        title=_TITLE,
        sections={"": "applyTo paths excludeAgent"},
        renamed=dict.fromkeys(("globs", "glob", "appliesTo"), "applyTo"),
        effects={"applyTo": "its command line loads this rule in every session"},
        severity="warning",
    ),
}
_BY_OTHER_NAME = {borrowed: own for own, borrowed in hooks.TOOLS.values()} | {"shell": "bash"}


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    yield from header_faults(workspace, AGENT, _HEADER_KEYS)
    files = [file for file in hooks.own_files(repo, cwd) if _is_meant_for_it(workspace, file)]
    for file in files:
        yield from _file_faults(workspace, file)
    for hook in hooks.loaded_hooks(repo, cwd):
        if hook.path in (file.path for file in files) and (
            fault := _matcher_fault(hook)
            or fault_in(hook, hooks.dialect(hook.event), workspace)
            or _input_fault(workspace, hook)
        ):
            yield fault


def _is_meant_for_it(workspace: Workspace, file: SettingsFile) -> bool:
    """A hook's script may keep data of its own in the same folder."""
    text = workspace.repo.text(file.path) or ""
    return not hooks.is_hook_file(file) or any(f'"{word}"' in text for word in ("hooks", *hooks.EVENTS))


def _file_faults(workspace: Workspace, file: SettingsFile) -> Iterator[Fault]:
    repo = workspace.repo
    if file.rejected:
        message = f"{_TITLE} ignores this whole file, with every hook in it: {file.rejected.note}"
        yield Fault(file.rejected, message, "Correct it.")
    yield from (_FILE_KEYS if hooks.is_hook_file(file) else _SETTINGS_KEYS).faults(repo, file.path, file.data)
    yield from unknown_events(repo, file, _TITLE, hooks.EVENTS)
    for hook in hooks.declared(repo, file):
        if why := hooks.why_malformed(hook):
            lost = "this hook" if hooks.is_hook_file(file) else "every hook in this file"
            yield Fault(hook.place, f"{_TITLE} drops {lost}, because {why}", "Correct it, or remove it.")


def _matcher_fault(hook: Hook) -> Fault | None:
    if hook.event not in (hooks.OWN_GUARD, hooks.BORROWED_GUARD) or "mcp" in hook.matcher.lower():
        return None
    if any(hooks.selects(hook, names) for names in hooks.TOOLS.values()):
        return None
    words = re.findall(r"\w+", hook.matcher.partition("(")[0])
    meant = [_BY_OTHER_NAME.get(it, it) for it in words if it in (*_BY_OTHER_NAME, *_BY_OTHER_NAME.values())]
    if words and not meant:
        return None
    message = f"The matcher `{hook.matcher}` must match the whole name of a tool, so the hook never fires"
    fix = f"Set it to `{'|'.join(meant)}`." if meant else "Remove it, to match every tool."
    return Fault(hook.matcher_place, message, fix)


def _input_fault(workspace: Workspace, hook: Hook) -> Fault | None:
    """A guard that was written for the other spelling of the event."""
    if hook.event != hooks.OWN_GUARD:
        return None
    repo, command = workspace.repo, hook.command or ""
    names = {basename(word) for word in re.findall(r"[\w./-]+\.\w+", command)}
    folder = join(workspace.cwd, str(hook.handler["cwd"] or ""))
    scripts = (path for path in repo.named(*names) if path.removeprefix(f"{folder}/") in command)
    code = "\n".join((command, *(repo.text(path) or "" for path in scripts)))
    if "tool_input" not in code or "toolArgs" in code or re.search(r"\b(?:import|require|source)\b", code):
        return None
    message = "The hook never sees the tool call: it reads `tool_input`, and this event sends `toolArgs`"
    return Fault(hook.place, message, f"Read `toolArgs`, or spell the event `{hooks.BORROWED_GUARD}`.")
