"""Cursor settings that do nothing. It was never observed, so only what its documentation makes plain."""

from collections.abc import Iterator

from ctxaudit.agents.cursor.agent import AGENT
from ctxaudit.agents.cursor.permissions import HOOKS, RULES
from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.header_keys import header_faults
from ctxaudit.agents.json_file import evidence_at
from ctxaudit.agents.keys import Keys
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.settings_file import as_loose_json, read_settings
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import join

_KEYS = Keys(
    title="Cursor",
    sections={
        "": "hooks permissions",
        "permissions": "deny",
        # Its `preToolUse` is left out, since it also takes other agents' hooks under their own spelling.
        "hooks": "beforeShellExecution beforeReadFile beforeMCPExecution afterFileEdit",
    },
    renamed={"deny": "permissions.deny"},
    severity="warning",
)
_RULE_KEYS = Keys(title="Cursor", sections={"": "alwaysApply"}, severity="warning")
_OTHER_NAMES = {"Bash": "Shell", "Edit": "Write"}


def faults(workspace: Workspace) -> Iterator[Fault]:
    repo, cwd = workspace
    yield from header_faults(workspace, AGENT, {"rule": _RULE_KEYS})
    for path in workspace.committed(join(cwd, RULES), join(cwd, HOOKS)):
        file = read_settings(repo, path, as_loose_json)
        if file.rejected:
            yield Fault(file.rejected, f"Cursor cannot use this file: {file.rejected.note}", "Correct it.")
        yield from _KEYS.faults(repo, path, file.data)
        denied = strings(file.data, "permissions", "deny")
        for index, rule in enumerate(denied):
            tool, _, rest = rule.partition("(")
            if (meant := _OTHER_NAMES.get(tool)) and f"{meant}({rest}" not in denied:
                place = evidence_at(repo, path, ("permissions", "deny", index), f"deny: {rule}")
                message = f"Cursor documents no `{tool}` rule, so `{rule}` stops nothing"
                yield Fault(place, message, f"Write it as a `{meant}(...)` rule.", severity="warning")
