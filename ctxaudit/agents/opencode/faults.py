"""OpenCode settings that do nothing."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.keys import Keys, nearest
from ctxaudit.agents.opencode.settings import Rule, agent_files, configs, rules_in
from ctxaudit.agents.opencode.sources import files_for_entry
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.agents.settings_file import SettingsFile, may_be_elsewhere
from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings, table

_TITLE = "OpenCode"
_LIMITS = ("allowed-tools", "disallowedTools")
_KEYS = Keys(
    title=_TITLE,
    sections={"": "instructions permission tools mcp default_agent", "agent.*": "permission tools prompt"},
    renamed={
        "mcpServers": "mcp",
        **dict.fromkeys(("contextPaths", "rules"), "instructions"),
        **{f"agent.*.{key}": "agent.*.permission" for key in _LIMITS},
    },
)
_AGENT_KEYS = Keys(
    title=_TITLE, sections={"": "permission tools"}, renamed=dict.fromkeys(_LIMITS, "permission")
)
_PERMISSIONS = "bash read edit glob grep list task webfetch websearch external_directory skill".split()
_OTHER_NAMES = {"shell": "bash", "write": "edit", "patch": "edit", "fetch": "webfetch"}
_PATTERN_MISTAKES = (
    (("read", "edit"), r"^\./", "", "paths are compared with no leading `./`"),
    (("read", "edit"), r"^(?:~|\$HOME)/", "*/", "paths are compared as seen from the project"),
    # After other programs, as in `npm run db:*`, a colon may really follow.
    (("bash",), r"^((?:git|rm|sudo|curl|wget)(?: [\w-]+)*+):\*$", r"\1 *", "the colon is taken literally"),
)


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    files = [(file, _KEYS) for file in configs(repo, cwd)]
    for file, keys in (*files, *((file, _AGENT_KEYS) for file in agent_files(repo, cwd).values())):
        if file.rejected:
            yield Fault(file.rejected, f"{_TITLE} refuses to start: {file.rejected.note}", "Correct it.")
        yield from keys.faults(repo, file.path, file.data)
        for holder in ((), *(("agent", name) for name in table(file.data, "agent"))):
            rules = list(rules_in(repo, file, holder))
            yield from _cancelled(rules)
            yield from _never_matching(rules)
            yield from _missing_the_top(repo, rules)
    for file, _ in files:
        yield from _missing_instructions(workspace, file)


def _cancelled(rules: Sequence[Rule]) -> Iterator[Fault]:
    guards: list[Rule] = []
    for rule in rules:
        if rule.outcome != "allow":
            guards.append(rule)
        elif rule.pattern == "*":
            # To deny everything and then allow one tool is the usual way to write an allow-list.
            cancelled = [guard for guard in guards if rule.tool in ("*", guard.tool)]
            guards = [guard for guard in guards if guard not in cancelled]
            if cancelled:
                message = "The last matching rule wins, so this catch-all cancels the rules above it"
                evidence = tuple(guard.evidence for guard in cancelled)
                yield Fault(rule.evidence, message, 'Move `"*"` to the top of its block.', evidence)


def _never_matching(rules: Sequence[Rule]) -> Iterator[Fault]:
    """Unless a rule that works says the same."""
    guards = {(rule.tool, rule.pattern): rule for rule in rules if rule.outcome != "allow"}
    for (tool, pattern), rule in guards.items():
        meant = _OTHER_NAMES.get(tool.lower()) or nearest(tool, _PERMISSIONS) or tool
        if meant != tool and (meant, pattern) not in guards and (meant, "*") not in guards:
            yield Fault(
                rule.evidence, f"{_TITLE} has no permission `{tool}`", f"Put the rule under `{meant}`."
            )
        for tools, wrong, right, why in _PATTERN_MISTAKES:
            if (
                tool in tools
                and (proper := re.sub(wrong, right, pattern)) != pattern
                and (tool, proper) not in guards
            ):
                message = f"The rule `{pattern}` never matches, because {why}"
                yield Fault(rule.evidence, message, f"Write `{proper}`.", replacement=(pattern, proper))


def _missing_the_top(repo: Repo, rules: Sequence[Rule]) -> Iterator[Fault]:
    """`*` crosses folders here, so `**/` demands a folder, where in a glob it allows none."""
    for rule in rules:
        top = rule.pattern.removeprefix("**/")
        if rule.outcome == "deny" and rule.tool in ("read", "edit") and top != rule.pattern:
            sample = top.replace("*", "x")
            is_covered = any(it.outcome != "allow" and it.matches(rule.tool, sample) for it in rules)
            if not is_covered and (holds_secrets(sample) or repo.exists(top.partition("/")[0])):
                message = f"The rule `{rule.pattern}` misses `{top}` in the project's own folder"
                yield Fault(rule.evidence, message, f"Deny `{top}` as well.", severity="warning")


def _missing_instructions(workspace: Workspace, file: SettingsFile) -> Iterator[Fault]:
    repo, cwd = workspace
    for index, entry in enumerate(strings(file.data, "instructions")):
        is_elsewhere = entry.startswith("http") or "{" in entry or may_be_elsewhere(repo, cwd, entry)
        if not is_elsewhere and "*" not in entry and not files_for_entry(repo, cwd, entry):
            place = evidence_at(repo, file.path, ("instructions", index), f"instructions: {entry}")
            fix = "Name a file by its path from the project's folder, or several with `*`."
            yield Fault(
                place, f"`{entry}` is no file, so {_TITLE} loads nothing for it", fix, severity="warning"
            )
