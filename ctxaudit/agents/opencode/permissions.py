"""What OpenCode does with an action. The last rule that matches wins."""

import posixpath
from collections.abc import Iterator

from ctxaudit.agents.effects import touches
from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, strictest
from ctxaudit.agents.hooks.relevance import mentions
from ctxaudit.agents.opencode import guard_plugin
from ctxaudit.agents.opencode.settings import configs, session_rules
from ctxaudit.agents.opencode.sources import PLUGIN_FOLDERS
from ctxaudit.agents.places import HOME, Workspace, beneath
from ctxaudit.documents.shell import Command, commands
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, lineage

_TOOLS = {"run": "bash", "read": "read", "edit": "edit", "write": "edit", "fetch": "webfetch"}


class Permissions:
    agent = "opencode"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = workspace = Workspace(repo, cwd)
        self.settings_files = tuple(file.path for folder in lineage(cwd) for file in configs(repo, folder))
        self._rules = session_rules(repo, cwd)[::-1]
        plugins = (path for folder in PLUGIN_FOLDERS for path in workspace.committed_in(folder, ".js", ".ts"))
        self._plugins = {path: repo.text(path) or "" for path in plugins}

    def decide(self, action: Action) -> Decision:
        tool = _TOOLS.get(action.kind) or action.target.removeprefix("mcp__").replace("__", "_")
        verdicts = [self._by_rules(tool, text) for text in self._texts(action)]
        if decision := strictest(*verdicts, *self._by_folder(action), *self._by_plugins(action)):
            return decision
        name = basename(action.target)
        is_dotenv = (name.endswith(".env") or ".env." in name) and not name.endswith(".example")
        return PROMPT if action.kind == "read" and is_dotenv else UNDECIDED

    def _texts(self, action: Action) -> list[str]:
        if action.kind == "run":
            return [_as_checked(part) for part in commands(action.target) if part.words[:1] != ("cd",)]
        if action.kind in ("fetch", "mcp"):
            return [action.target]
        place = self._workspace.absolute(action.target)
        return [posixpath.relpath(place, self._workspace.root)]

    def _by_folder(self, action: Action) -> Iterator[Decision]:
        """To leave the project takes a permission of its own, on the folder's whole path."""
        if action.kind == "run":
            places = [it.place for it in touches(action.target, self._workspace, ()) if not it.by_redirect]
        else:
            places = [] if action.kind in ("fetch", "mcp") else [self._workspace.absolute(action.target)]
        for place in (place for place in places if beneath(place, self._workspace.root) is None):
            folder = posixpath.dirname(place).replace(HOME, "~", 1)
            yield self._by_rules("external_directory", f"{folder}/*") or PROMPT

    def _by_rules(self, tool: str, text: str) -> Decision | None:
        rule = next((rule for rule in self._rules if rule.matches(tool, text)), None)
        return Decision(rule.outcome, "rule", (rule.evidence,)) if rule else None

    def _by_plugins(self, action: Action) -> Iterator[Decision | None]:
        for path, code in self._plugins.items():
            if script := guard_plugin.script_run_by(code):
                yield guard_plugin.guard_decision(self._workspace, path, script, action)
            elif "tool.execute.before" in code and "throw" in code and mentions(code, action):
                yield Decision("unknown", "hook", (Evidence(path, None, "a plugin may stop it"),))


def _as_checked(command: Command) -> str:
    """As written, redirects included."""
    return " ".join((command.text, *(f"{it.operator} {it.target}" for it in command.redirects)))
