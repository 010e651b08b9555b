"""Codex settings that do nothing."""

from collections.abc import Iterator

from ctxaudit.agents.codex import hooks
from ctxaudit.agents.codex.exec_policy import PrefixRule, rules_file
from ctxaudit.agents.codex.settings import EVENTS, RULES, hooks_file, settings
from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.hook_events import unknown_events
from ctxaudit.agents.hooks import fault_in
from ctxaudit.agents.hooks.registration import declared_hooks
from ctxaudit.agents.json_file import KeyPath, dotted, members
from ctxaudit.agents.keys import Idle, Keys
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import SettingsFile, as_toml, line_in, read_settings
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent

_TOP_KEYS = """sandbox_mode approval_policy default_permissions project_doc_max_bytes
    project_doc_fallback_filenames model_instructions_file developer_instructions"""
_USERS_OWN = Idle("in a project's config", "Set it in ~/.codex/config.toml, or remove it.", "warning")
_KEYS = Keys(
    title="Codex",
    sections={
        "": f"{_TOP_KEYS} sandbox_workspace_write shell_environment_policy mcp_servers permissions hooks",
        "sandbox_workspace_write": "network_access writable_roots",
        "shell_environment_policy": "inherit exclude include_only ignore_default_excludes",
        "mcp_servers.*": "enabled enabled_tools disabled_tools",
    },
    renamed={
        "sandbox": "sandbox_mode",
        "project_doc_max_size": "project_doc_max_bytes",
        **dict.fromkeys(("approval_mode", "ask_for_approval", "approval"), "approval_policy"),
        "experimental_instructions_file": "model_instructions_file",
    },
    idle=dict.fromkeys(("profile", "profiles", "project_root_markers"), _USERS_OWN),
    harmless="writable_roots",
)
_SUBAGENT_KEYS = Keys(
    title="Codex",
    sections={"": _TOP_KEYS},
    renamed=_KEYS.renamed,
    effects=dict.fromkeys(_TOP_KEYS.split(), "it ignores this whole subagent"),
)
_DEEPEST_TABLE = 6
_WITH_SETTINGS_OF_THEIR_OWN = ("profiles", "agents", "apps", "plugins", "permissions")


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, found = workspace.repo, settings(workspace.repo, workspace.cwd)
    rules_files = [rules_file(repo, path) for path in found.rules_paths]
    for place in filter(None, [*(it.rejected for it in found.configs), *(it.rejected for it in rules_files)]):
        yield Fault(
            place, f"Codex refuses to start in a trusted project: {place.note}", "Correct it, or remove it."
        )
    yield from filter(None, (_pattern_fault(rule) for file in rules_files for rule in file.rules))
    yield from _stray_rules(workspace)
    for path in workspace.committed_in(join(workspace.cwd, ".codex/agents"), ".toml"):
        yield from _SUBAGENT_KEYS.faults(repo, path, read_settings(repo, path, as_toml).data)
    hook_files = [hooks_file(repo, path) for path in found.hooks_paths]
    for place in filter(None, (file.rejected for file in hook_files)):
        yield Fault(
            place, f"Codex ignores this whole file, with every hook in it: {place.note}", "Correct it."
        )
    for config in found.configs:
        yield from (misplaced := list(_below_a_table(repo, config, config.data, ())))
        reported = {it.place.line for it in misplaced}
        others = _KEYS.faults(repo, config.path, config.data)
        yield from (it for it in others if it.place.line not in reported)
    for file in (*found.configs, *hook_files):
        yield from unknown_events(repo, file, "Codex", EVENTS)
        for hook in declared_hooks(repo, file.path, file.data):
            if hook.event in EVENTS and not hook.is_grouped and hook.command:
                message = "Codex never runs this hook, because it is not in a group's `hooks` list"
                yield Fault(hook.place, message, "List it under `hooks`, beside the `matcher`.")
    yield from filter(None, (fault_in(hook, hooks.DIALECT, workspace) for hook in hooks.loaded_hooks(found)))


def _stray_rules(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    folder = join(cwd, RULES)
    for path in workspace.committed(*repo.walk(parent(folder))):
        is_read = parent(path) == folder and path.endswith(".rules")
        is_stray = not is_read and path.endswith((".rules", ".star", ".codexpolicy"))
        if is_stray and "prefix_rule(" in (repo.text(path) or ""):
            message = "Codex never applies these rules, because of where the file is or how it is named"
            yield Fault(Evidence(path, 1, "prefix_rule"), message, f"Save it as {RULES}/NAME.rules.")


def _below_a_table(repo: Repo, config: SettingsFile, value: object, keys: KeyPath) -> Iterator[Fault]:
    """In TOML, a key that follows a table's header belongs to that table."""
    for key, inner in members(value):
        if keys and key in _TOP_KEYS.split() and key not in config.data:
            place = Evidence(config.path, line_in(repo, config.path, (*keys, key)), str(key))
            message = f"Codex does not read `{key}` here: TOML files it under `{dotted(keys)}`"
            yield Fault(place, message, "Move it above the first table.")
        elif len(keys) < _DEEPEST_TABLE and (keys or key not in _WITH_SETTINGS_OF_THEIR_OWN):
            yield from _below_a_table(repo, config, inner, (*keys, key))


def _pattern_fault(rule: PrefixRule) -> Fault | None:
    first = rule.pattern[0]
    if rule.outcome == "allow":
        return None
    if first and all(" " in word for word in first):
        message = f"The rule never matches, because `{first[0]}` is taken for one word"
        return Fault(rule.evidence, message, "Give each word as its own item of the pattern.")
    if ["*"] in rule.pattern:
        message = "The rule never matches, because a pattern has no wildcards and `*` is taken literally"
        return Fault(
            rule.evidence, message, "End the pattern before the `*`, or list the words that can stand there."
        )
    return None
