"""OpenCode has no command hooks, so a plugin of a few lines hands its tool calls to the guard script."""

import re

from ctxaudit.agents.enforcement import Action, Decision
from ctxaudit.agents.places import Workspace
from ctxaudit.findings import Evidence
from ctxaudit.repo.paths import join, parent

PATH = ".opencode/plugins/guard.js"
_TEXT = """\
// Hands each tool call to the project's guard script, which exits 2 to refuse it.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const script = fileURLToPath(new URL("../../SCRIPT", import.meta.url));

export const Guard = async ({ directory }) => ({
  "tool.execute.before": async ({ tool }, { args }) => {
    const input = JSON.stringify({ tool_name: tool, tool_input: args, cwd: directory });
    const { status, stderr } = spawnSync("python3", [script], { input, encoding: "utf8" });
    if (status === 2) throw new Error(`Refused. ${stderr}`);
  },
});
"""
_SCRIPT = re.compile(r"""["']\.\./\.\./([\w./-]+\.py)["']""")
_LAYOUT = re.compile(r"""^\s*//.*|[\s;,"']""", re.MULTILINE)


def plugin_for(script: str) -> str:
    return _TEXT.replace("SCRIPT", script)


def script_run_by(code: str) -> str | None:
    """The script's path within the project, if this is the plugin, however a formatter has laid it out."""
    named = _SCRIPT.search(code)
    return named[1] if named and _LAYOUT.sub("", code) == _LAYOUT.sub("", plugin_for(named[1])) else None


def guard_decision(workspace: Workspace, plugin: str, script: str, action: Action) -> Decision | None:
    from ctxaudit.agents.hooks import guard, reading, relevance

    path = join(parent(parent(parent(plugin))), script)
    if not workspace.committed(path):
        return Decision("deny", "hook", (Evidence(plugin, None, f"{path} is missing, so every call fails"),))
    code = workspace.repo.text(path) or ""
    if (rules := guard.rules_of(code)) is None:
        may_stop = relevance.mentions(code, action)
        return Decision("unknown", "hook", (Evidence(path, None, reading.EDITED),)) if may_stop else None
    if any("deny" in rule for rule in guard.broken_by(rules, action, workspace)):
        return Decision("deny", "hook", (Evidence(plugin, None, "a plugin blocks it"),))
    return None
