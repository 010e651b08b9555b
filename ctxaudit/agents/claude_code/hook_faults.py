"""Claude Code hooks that never fire."""

import re
from collections.abc import Iterator

from ctxaudit.agents.claude_code.hooks import DIALECT, GUARD_EVENT, dialect_of, loaded_hooks, variables_of
from ctxaudit.agents.claude_code.rule_faults import TOOL_NAMES
from ctxaudit.agents.claude_code.schema import event_misfit
from ctxaudit.agents.claude_code.settings import SHARED, as_its_json
from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.hook_events import unknown_events
from ctxaudit.agents.hooks import fault_in
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.agents.hooks.relevance import REFUSES
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, read_settings
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import table
from ctxaudit.repo.paths import basename, join

_TOOL_EVENTS = (GUARD_EVENT, "PostToolUse", "PostToolUseFailure", "PermissionRequest", "PermissionDenied")
EVENTS = (
    *_TOOL_EVENTS,
    *"""PostToolBatch Notification UserPromptSubmit UserPromptExpansion SessionStart SessionEnd Stop
    StopFailure Interrupt SubagentStart SubagentStop PreCompact PostCompact PreModelSwitch PostModelSwitch
    TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate Setup
    WorktreeRemove InstructionsLoaded CwdChanged FileChanged DirectoryAdded MessageDisplay
    PreSkillShellCommand""".split(),
)
_REGISTRIES = ("hooks.json", "plugin.json")
_SHAPE = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "..."}]}'


def plugin_hook_faults(workspace: Workspace) -> Iterator[Fault]:
    """A plugin's hooks run in its users' projects, so only its own scripts can be looked for."""
    repo, root = workspace.repo, "CLAUDE_PLUGIN_ROOT"
    for path in workspace.committed(join(workspace.cwd, "hooks/hooks.json")):
        file = read_settings(repo, path, as_its_json)
        if file.rejected:
            yield Fault(
                file.rejected, f"Claude Code loads none of these hooks: {file.rejected.note}", "Correct it."
            )
        yield from _declaration_faults(file, repo)
        for hook in (hook for hook in loaded_hooks(repo, file) if hook.event in EVENTS):
            is_own = root in (hook.command or "")
            dialect = dialect_of(hook)._replace(project_variables=(root, *DIALECT.project_variables))
            if fault := _matcher_fault(hook) or (is_own and fault_in(hook, dialect, workspace)):
                yield fault


def hook_faults(file: SettingsFile, workspace: Workspace) -> Iterator[Fault]:
    yield from _declaration_faults(file, workspace.repo)
    variables = variables_of(file)
    for hook in () if file.data.get("disableAllHooks") else loaded_hooks(workspace.repo, file):
        if hook.event not in EVENTS:
            continue
        if fault := _matcher_fault(hook) or fault_in(hook, dialect_of(hook), workspace, variables):
            yield fault


def unregistered_guards(workspace: Workspace) -> Iterator[Fault]:
    """A script does not become a hook by lying in .claude/hooks. Someone's own settings may still name it."""
    repo = workspace.repo
    scripts = workspace.committed_in(join(workspace.cwd, ".claude/hooks"), ".sh", ".py", ".js", ".mjs")
    texts = {path: repo.text(path) or "" for path in scripts}
    registries = [*workspace.committed_in(join(workspace.cwd, ".claude"), ".json"), *repo.named(*_REGISTRIES)]
    registered = " ".join(repo.text(path) or "" for path in registries)
    for path, text in texts.items():
        stem = basename(path).partition(".")[0]
        is_guard = "tool_input" in text and REFUSES.search(text) and "test" not in stem
        if (
            not is_guard
            or stem in registered
            or any(stem in texts[other] for other in texts if other != path)
        ):
            continue
        users = repo.walk(join(workspace.cwd, ".claude"))
        if not any(stem in (repo.text(it) or "") for it in users if it != path and _may_register(it)):
            message = "No committed setting runs this guard, so it blocks nothing in a fresh clone"
            fix = f"Register it under `hooks.PreToolUse` in {SHARED}, or delete it."
            yield Fault(Evidence(path, 1, "unregistered hook"), message, fix, severity="warning")


def _may_register(path: str) -> bool:
    """A skill or subagent can declare hooks of its own, and one hook can start another."""
    return basename(path) == "SKILL.md" or any(f"/{it}/" in path for it in ("agents", "commands", "scripts"))


def _declaration_faults(file: SettingsFile, repo: Repo) -> Iterator[Fault]:
    hooks = file.data.get("hooks")
    if hooks and not isinstance(hooks, dict):
        place = evidence_at(repo, file.path, ("hooks",), "hooks")
        message = "`hooks` is not an object, so Claude Code loads none of them"
        yield Fault(place, message, f'List each hook under its event.\n"hooks": {{"PreToolUse": [{_SHAPE}]}}')
    yield from unknown_events(repo, file, DIALECT.name, EVENTS)
    for event, groups in table(hooks).items():
        if groups and event in EVENTS and (misfit := event_misfit(event, groups)):
            place = evidence_at(repo, file.path, misfit.keys, f"hooks.{event}")
            message = f"Claude Code skips this hook, because {misfit}"
            yield Fault(place, message, f"Give each entry of the event's list this shape.\n{_SHAPE}")


def _matcher_fault(hook: Hook) -> Fault | None:
    matcher = hook.matcher
    # Neither a server's tools nor a regex with look-around can be tried here.
    is_untestable = "mcp_" in matcher or "(?" in matcher
    if hook.event not in _TOOL_EVENTS or is_untestable or any(map(hook.selects, TOOL_NAMES)):
        return None
    message = f"The matcher `{matcher}` is compared with the tool's name alone, so the hook never fires"
    fix = _matcher_fix(matcher)
    return Fault(hook.matcher_place, message, fix) if fix else None


def _matcher_fix(matcher: str) -> str | None:
    """None for what may be the name of a tool that we do not know."""
    rule = re.match(r"(\w+)\(.+\)$", matcher)
    if rule and rule[1] in TOOL_NAMES:
        return f'Set the matcher to `{rule[1]}`, and put `"if": "{matcher}"` in the handler.'
    words = {word.lower() for word in re.findall(r"\w+", matcher)}
    if meant := sorted(name for name in TOOL_NAMES if name.lower() in words):
        return f"Set the matcher to `{'|'.join(meant)}`, and test the rest in the hook."
    if re.search(r"\w \w|^\*\.\w|\\\.\w", matcher) and "," not in matcher:
        return "Match a tool such as `Bash` or `Edit|Write`, and test the rest in the hook."
    return None
