"""Claude Code settings that do nothing."""

import re
from collections.abc import Iterator
from typing import Any

from ctxaudit.agents.claude_code.agent import AGENT
from ctxaudit.agents.claude_code.headers import claude_header
from ctxaudit.agents.claude_code.hook_faults import (
    hook_faults,
    plugin_hook_faults,
    unregistered_guards,
)
from ctxaudit.agents.claude_code.keys import HEADER_KEYS, SERVER_KEYS, SETTINGS_KEYS
from ctxaudit.agents.claude_code.plugins import plugins
from ctxaudit.agents.claude_code.rule_faults import TOOL_NAMES, Flaw, flaw_in
from ctxaudit.agents.claude_code.rules import TOOLS, Rules
from ctxaudit.agents.claude_code.settings import (
    LOCAL,
    SHARED,
    Rule,
    as_its_json,
    rules_in,
    settings_file,
    split_rule,
)
from ctxaudit.agents.enforcement import Action, Fault
from ctxaudit.agents.header_keys import header_faults
from ctxaudit.agents.inventory import files_for
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, read_settings
from ctxaudit.agents.skill_flaws import line_of
from ctxaudit.agents.skills import readable
from ctxaudit.base.messages import listed
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, strings, table
from ctxaudit.repo.paths import join

_HOOK_FILES = (".claude/hooks.json", ".claude/hooks/hooks.json")
_ANYTHING = "q7"
"""Stands for a wildcard, in a sample of what a rule covers."""


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    files = [settings_file(repo, path) for path in workspace.committed(join(cwd, SHARED), join(cwd, LOCAL))]
    rules = Rules([rule for file in files for rule in rules_in(file)], workspace)
    for file in files:
        if file.rejected:
            message = (
                f"Claude Code ignores this whole file, with every rule and hook in it: {file.rejected.note}"
            )
            yield Fault(file.rejected, message, "Correct it, then confirm with `claude doctor`.")
            continue
        yield from SETTINGS_KEYS.faults(repo, file.path, _without_working_servers(workspace, file))
        yield from _idle_values(repo, file)
        yield from _rule_faults(file, repo, rules)
        yield from _overridden_allows(file, repo, rules)
        yield from hook_faults(file, workspace)
    is_plugin = cwd in (folder for folder, _ in plugins(repo))
    yield from plugin_hook_faults(workspace) if is_plugin else _server_faults(workspace)
    yield from header_faults(workspace, AGENT, HEADER_KEYS)
    yield from _miscased_tools(workspace)
    if not any(file.rejected for file in files):
        yield from _hook_files(workspace, files)
        yield from unregistered_guards(workspace)


def _miscased_tools(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    by_lower_case = {name.lower(): name for name in TOOL_NAMES}
    subagents = (it.path for it in files_for(repo, AGENT) if it.role == "subagent" and it.scope == cwd)
    for parsed in filter(None, (readable(repo, path) for path in subagents)):
        for key, effect in (("tools", "does not get"), ("disallowedTools", "keeps")):
            written = " ".join(strings(claude_header(parsed).fields, key))
            names = re.findall(r"[\w*/.:-]+", re.sub(r"\([^()]*\)", "", written))
            if wrong := [it for it in names if by_lower_case.get(it.lower(), it) not in names]:
                right = listed(f"`{by_lower_case[it.lower()]}`" for it in wrong)
                message = f"Claude Code's tool names are case-sensitive, so this subagent {effect} {right}"
                place = Evidence(parsed.path, line_of(parsed, key), f"{key}: {', '.join(wrong)}")
                yield Fault(place, message, f"Write {right}.")


def _without_working_servers(workspace: Workspace, file: SettingsFile) -> dict[str, Any]:
    """A server that .mcp.json declares as well does start."""
    working = table(load_json(workspace.repo, join(workspace.cwd, ".mcp.json")), "mcpServers")
    return file.data | {
        "mcpServers": [name for name in table(file.data, "mcpServers") if name not in working]
    }


def _server_faults(workspace: Workspace) -> Iterator[Fault]:
    for path in workspace.committed(join(workspace.cwd, ".mcp.json")):
        file = read_settings(workspace.repo, path, as_its_json)
        if file.rejected:
            message = f"Claude Code starts none of these servers: {file.rejected.note}"
            yield Fault(file.rejected, message, "Correct it.")
        elif "mcpServers" not in file.data and any(
            dig(it, "command") or dig(it, "url") for it in file.data.values()
        ):
            message = "Claude Code starts none of these servers: they are not under `mcpServers`"
            yield Fault(Evidence(path, 1, "mcpServers"), message, 'Put them inside `"mcpServers": {...}`.')
        # Beside a solution it is Visual Studio's file, which has other keys.
        if not any(name.endswith((".sln", ".slnx")) for name in workspace.repo.children(workspace.cwd)):
            yield from SERVER_KEYS.faults(workspace.repo, path, file.data)


def _idle_values(repo: Repo, file: SettingsFile) -> Iterator[Fault]:
    for index, pattern in enumerate(strings(file.data, "claudeMdExcludes")):
        if re.match(r"[\w.](?!:)", pattern):
            place = evidence_at(repo, file.path, ("claudeMdExcludes", index), f"claudeMdExcludes: {pattern}")
            proper = f"**/{pattern.removeprefix('./')}"
            message = f"`{pattern}` excludes nothing, because it is matched against absolute paths"
            yield Fault(place, message, f"Write `{proper}`.", replacement=(pattern, proper))
    if (mode := dig(file.data, "permissions", "defaultMode")) in ("bypassPermissions", "auto"):
        place = evidence_at(repo, file.path, ("permissions", "defaultMode"), "permissions.defaultMode")
        message = f"Claude Code does not take the mode `{mode}` from a project's settings"
        yield Fault(place, message, "Remove it, and allow the commands that the work needs.", severity="note")


def _rule_faults(file: SettingsFile, repo: Repo, rules: Rules) -> Iterator[Fault]:
    idle_allows: list[tuple[Rule, Flaw]] = []
    for rule in rules_in(file):
        flaw = flaw_in(rule, repo)
        if not flaw or (flaw.repairs and all(_is_covered(rule, it, rules) for it in flaw.repairs)):
            continue
        if rule.effect == "allow":
            idle_allows.append((rule, flaw))
        else:
            message = f"The {rule.effect} rule `{rule.text}` does not stop what it names: {flaw.reason}"
            replacement = (rule.text, flaw.repairs[0]) if len(flaw.repairs) == 1 else None
            yield Fault(rule.evidence(repo), message, _fix(flaw), replacement=replacement)
    if idle_allows:
        (rule, flaw), *others = idle_allows
        more = f" ({len(others)} more below)" if others else ""
        yield Fault(
            rule.evidence(repo),
            f"The allow rule `{rule.text}` saves no prompt: {flaw.reason}{more}",
            _fix(flaw),
            tuple(other.evidence(repo) for other, _ in others),
            "note",
        )


def _overridden_allows(file: SettingsFile, repo: Repo, rules: Rules) -> Iterator[Fault]:
    """An exception that was meant to be cut out of a wider deny rule."""
    for rule in rules_in(file) if dig(file.data, "permissions", "deny") else ():
        action = _sample(rule.text) if rule.effect == "allow" and rule.pattern else None
        deny = rules.covering("deny", action) if action and not flaw_in(rule, repo) else None
        if deny and deny.tool == rule.tool:
            can_except = rule.tool in ("Read", "Edit") and deny.pattern and deny.pattern != rule.pattern
            exception = f"Put `{rule.tool}(!{rule.pattern})` after it in the deny list instead."
            yield Fault(
                rule.evidence(repo),
                f"The allow rule `{rule.text}` has no effect: the deny rule `{deny.text}` wins",
                exception if can_except else "Narrow the deny rule, or remove this one.",
                (deny.evidence(repo),),
                "warning",
            )


def _fix(flaw: Flaw) -> str:
    return flaw.advice or f"Write it as {' and '.join(f'`{repair}`' for repair in flaw.repairs)}."


def _is_covered(rule: Rule, repair: str, rules: Rules) -> bool:
    """Whether a working rule already does what this one meant, which makes it harmless."""
    if not (action := _sample(repair)):
        return False
    action = action._replace(kind="write") if rule.tool == "Write" else action
    return bool(rules.covering(rule.effect, action) or rules.covering("deny", action))


def _sample(text: str) -> Action | None:
    """One action that the rule is about."""
    tool, pattern = split_rule(text)
    kind = next((kind for kind, name in TOOLS.items() if name == tool), None)
    target = re.sub(r"\*+", _ANYTHING, re.sub(r":\*$", " *", (pattern or "*").removeprefix("domain:")))
    return kind and Action(kind, target if kind == "run" else target.removeprefix("/"))


def _hook_files(workspace: Workspace, files: list[SettingsFile]) -> Iterator[Fault]:
    repo, cwd = workspace
    is_plugin = any(repo.is_dir(join(cwd, folder)) for folder in (".claude-plugin", ".claude/.claude-plugin"))
    if not is_plugin and not any(file.data.get("hooks") for file in files):
        for path in workspace.committed(*(join(cwd, name) for name in _HOOK_FILES)):
            message = "Claude Code does not read hooks from a file of their own, so these never run"
            yield Fault(Evidence(path, 1, "hooks.json"), message, f"Move them under `hooks` in {SHARED}.")
