"""Gemini CLI settings that do nothing."""

import re
from collections.abc import Iterator

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.gemini import hooks, policies
from ctxaudit.agents.gemini.agent import AGENT
from ctxaudit.agents.gemini.permissions import TOOLS
from ctxaudit.agents.gemini.settings import CLASS_NAMES, POLICIES, SETTINGS, SHELL_TOOL, listed, settings
from ctxaudit.agents.header_keys import header_faults
from ctxaudit.agents.hook_events import unknown_events
from ctxaudit.agents.hooks import fault_in
from ctxaudit.agents.hooks.registration import Hook, declared_hooks
from ctxaudit.agents.json_file import dotted, evidence_at
from ctxaudit.agents.keys import Idle, Keys, nearest
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, may_be_elsewhere
from ctxaudit.agents.shapes import first_misfit
from ctxaudit.findings import Evidence, Severity
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import join

_TITLE = "Gemini CLI"
_USE_A_POLICY = "Deny it in a policy file, and name that file in `policyPaths`."
_KEYS = Keys(
    title=_TITLE,
    sections={
        "": "context tools hooks hooksConfig policyPaths mcpServers mcp security skills",
        "context": "fileName includeDirectories fileFiltering",
        "context.fileFiltering": "respectGitIgnore respectGeminiIgnore customIgnoreFilePaths",
        "tools": "core allowed exclude confirmationRequired sandbox",
        "mcp": "allowed excluded",
        "mcpServers.*": "includeTools excludeTools",
        "security": "disableYoloMode disableAlwaysAllow toolSandboxing",
        "skills": "disabled",
        "hooksConfig": "enabled disabled",
        "hooks": "",
    },
    renamed={
        **dict.fromkeys(("contextFileName", "context.contextFileName", "context.files"), "context.fileName"),
        **dict.fromkeys(("coreTools", "tools.coreTools"), "tools.core"),
        **dict.fromkeys(("excludeTools", "tools.excludeTools", "tools.deny"), "tools.exclude"),
        "allowedTools": "tools.allowed",
        "sandbox": "tools.sandbox",
        "allowMCPServers": "mcp.allowed",
        "excludeMCPServers": "mcp.excluded",
        "policies": "policyPaths",
        "hooks.disabled": "hooksConfig.disabled",
    },
    idle={"permissions": Idle("in its settings, so these rules stop nothing", _USE_A_POLICY)},
    effects={"fileName": "it never loads the files named here"},
    harmless="allowed includeDirectories",
)
_POLICY_KEYS = Keys(
    title=_TITLE,
    sections={"": "rule", "rule.*": "commandPrefix commandRegex argsPattern modes subagent mcpName"},
    renamed={"policy": "rule", "policies": "rule", "rule.*.command": "rule.*.commandPrefix"},
)
_SUBAGENT_KEYS = Keys(
    title=_TITLE,
    sections={"": "tools"},
    renamed={"allowed-tools": "tools"},
    effects={"tools": "it refuses this subagent"},
)
_TOOL_NAMES = [
    *TOOLS.values(),
    "glob",
    "grep_search",
    "list_directory",
    "read_many_files",
    "google_web_search",
]
_OTHER_NAMES = {"bash": SHELL_TOOL, "shell": SHELL_TOOL, "read": "read_file", "write": "write_file"}
_OTHER_NAMES |= {"edit": "replace", "edit_file": "replace", "webfetch": "web_fetch"}
_OTHER_NAMES |= {name.lower(): tool for name, tool in CLASS_NAMES.items()}
_LISTS = {"policyPaths": list, "tools": dict.fromkeys(("core", "allowed", "exclude"), list)}
_SHAPE = '{"matcher": "run_shell_command", "hooks": [{"type": "command", "command": "..."}]}'


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, file = workspace.repo, settings(workspace.repo, workspace.cwd)
    if file.rejected:
        yield Fault(file.rejected, f"{_TITLE} refuses to start: {file.rejected.note}", "Correct it.")
        return
    yield from _KEYS.faults(repo, file.path, file.data)
    if misfit := first_misfit(file.data, _LISTS):
        place = evidence_at(repo, file.path, misfit.keys, dotted(misfit.keys))
        yield Fault(place, f"{_TITLE} makes nothing of this value: {misfit}", "Correct it.")
    yield from header_faults(workspace, AGENT, {"subagent": _SUBAGENT_KEYS})
    yield from _tool_list_faults(workspace, file)
    yield from _policy_faults(workspace, file)
    yield from unknown_events(repo, file, _TITLE, hooks.EVENTS)
    for hook in declared_hooks(repo, file.path, file.data):
        if hook.event in hooks.EVENTS and not hooks.is_well_formed(hook):
            fix = f"Give each entry of the event's list this shape.\n{_SHAPE}"
            yield Fault(hook.place, f"{_TITLE} discards this hook, because it has the wrong shape", fix)
    for hook in hooks.loaded_hooks(repo, file):
        if fault := _setup_fault(hook) or fault_in(hook, hooks.DIALECT, workspace):
            yield fault


def _tool_list_faults(workspace: Workspace, file: SettingsFile) -> Iterator[Fault]:
    for key in ("exclude", "confirmationRequired"):
        for index, entry in enumerate(listed(file.data, "tools", key)):
            place = evidence_at(workspace.repo, file.path, ("tools", key, index), f"tools.{key}: {entry}")
            if "(" in entry:
                message = f"`tools.{key}` takes only whole tools, so `{entry}` blocks nothing"
                yield Fault(place, message, _USE_A_POLICY)
            elif entry not in CLASS_NAMES and (meant := _meant_tool(entry)):
                message = f"{_TITLE} has no tool `{entry}`, so this entry blocks nothing"
                yield Fault(place, message, f"Write `{meant}`.", replacement=(entry, meant))


def _meant_tool(name: str) -> str | None:
    return None if name in _TOOL_NAMES else _OTHER_NAMES.get(name.lower()) or nearest(name, _TOOL_NAMES)


def _setup_fault(hook: Hook) -> Fault | None:
    if hook.event.endswith("Tool") and not any(hooks.selects(hook, tool) for tool in _TOOL_NAMES):
        meant = filter(None, map(_meant_tool, re.findall(r"\w+", hook.matcher.partition("(")[0])))
        if tools := "|".join(dict.fromkeys(meant)) or (
            SHELL_TOOL if f"{SHELL_TOOL}(" in hook.matcher else ""
        ):
            message = f"No tool of {_TITLE} matches `{hook.matcher}`, so the hook never fires"
            return Fault(hook.matcher_place, message, f"Set the matcher to `{tools}`.")
    if 0 < (milliseconds := round(hook.handler["timeout"] * 1000)) <= 60:
        message = f"{_TITLE} counts `timeout` in milliseconds, and stops this hook after {milliseconds}"
        return Fault(hook.place, message, f"For {milliseconds} seconds, write {milliseconds * 1000}.")
    return None


def _policy_faults(workspace: Workspace, file: SettingsFile) -> Iterator[Fault]:
    repo, loaded = workspace.repo, policies.loaded_policy_files(workspace)
    for index, name in enumerate(listed(file.data, "policyPaths")):
        is_elsewhere = name.startswith("$") or may_be_elsewhere(repo, workspace.cwd, name)
        if not repo.exists(join(workspace.cwd, name)) and not is_elsewhere:
            place = evidence_at(repo, file.path, ("policyPaths", index), f"policyPaths: {name}")
            yield Fault(
                place, f"There is no `{name}`, so no policy loads from it", "Name a file or a folder."
            )
    for path in workspace.committed_in(join(workspace.cwd, POLICIES), ".toml"):
        if path not in loaded:
            message = f"{_TITLE} loads a project's policies only when its settings name them"
            fix = f'Add `"policyPaths": ["{POLICIES}"]` to {SETTINGS}.'
            yield Fault(Evidence(path, 1, "policy file"), message, fix)
    for policy in (policies.policy_file(repo, path) for path in loaded):
        if policy.rejected:
            message = f"{_TITLE} drops this whole file, with every rule in it: {policy.rejected.note}"
            yield Fault(
                policy.rejected, message, "Give each rule a `toolName`, a `decision` and a `priority`."
            )
        yield from _POLICY_KEYS.faults(repo, policy.path, policy.data)
        yield from filter(None, map(_rule_fault, policies.rules_in(repo, policy)))


def _rule_fault(rule: policies.PolicyRule) -> Fault | None:
    def never(why: str, fix: str) -> Fault:
        severity: Severity = "note" if rule.fields["decision"] == "allow" else "error"
        return Fault(rule.evidence, f"The rule never matches, because {why}", fix, severity=severity)

    for name in strings(rule.fields, "toolName"):
        if meant := _meant_tool(name):
            return never(f"{_TITLE} has no tool `{name}`", f"Write `{meant}`.")
    if rule.pattern and not rule.has_usable_pattern:
        why = f"{_TITLE} refuses look-around, back-references and nested repeats in a pattern"
        return never(why, "Write a simpler pattern, or one rule for each spelling.")
    regex = rule.fields.get("commandRegex", "")
    if "|" not in regex and (regex.startswith("^") or re.search(r"(?<!\\)\$$", regex)):
        why = "its pattern is tried inside the call's JSON, where `^` and `$` cannot match"
        return never(why, 'Leave out `^`, and write `"` for the end of the command.')
    if any(prefix.endswith(("*", " ")) for prefix in strings(rule.fields, "commandPrefix")):
        return never("a prefix is whole words, with no wildcard", "End the prefix at its last word.")
    return None
