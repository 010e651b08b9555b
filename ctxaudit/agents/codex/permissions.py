"""What Codex does with an action in a trusted project, given its rules, sandbox and hooks."""

import re
import shlex
from collections.abc import Iterator, Sequence

from ctxaudit.agents.codex import hooks
from ctxaudit.agents.codex.exec_policy import plain_commands, rules_file
from ctxaudit.agents.codex.sandbox import Grounds, Sandbox
from ctxaudit.agents.codex.settings import settings
from ctxaudit.agents.effects import Touch, goes_online, opened
from ctxaudit.agents.enforcement import PROMPT, UNDECIDED, Action, Decision, strictest
from ctxaudit.agents.hooks import consult
from ctxaudit.agents.hooks.relevance import mentions
from ctxaudit.agents.places import Workspace
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings

# Codex has no tool of its own for these.
_BY_SHELL = {"read": "cat", "fetch": "curl"}


class Permissions:
    agent = "codex"

    def __init__(self, repo: Repo, cwd: str) -> None:
        self._workspace = Workspace(repo, cwd)
        self._settings = found = settings(repo, cwd)
        self._sandbox = Sandbox(found, self._workspace)
        self._rules_files = [rules_file(repo, path) for path in found.rules_paths]
        self._hooks = hooks.loaded_hooks(found)
        self.settings_files = (*(file.path for file in found.configs), *found.rules_paths, *found.hooks_paths)

    def decide(self, action: Action) -> Decision:
        if action.kind == "fetch" and self._settings.value("web_search") == "live":
            return Decision("allow", "rule", self._settings.evidence("web_search"))
        if program := _BY_SHELL.get(action.kind):
            word = action.target if action.target.startswith("~/") else shlex.quote(action.target)
            action = action._replace(kind="run", target=f"{program} {word}")
        call = hooks.tool_call(action, self._workspace)
        firing = (hook for hook in self._hooks if hooks.fires(hook, call))
        # A hook comes last, so that it is named only when nothing else stops the action.
        spoken = [*self._by_settings(action), consult(firing, call, hooks.DIALECT, self._workspace)]
        committed = [decision for decision in spoken if decision and decision.source != "default"]
        decision = (
            strictest(*(it for it in committed if it.outcome != "allow")) or strictest(*spoken) or UNDECIDED
        )
        if decision.outcome == "ask" and self._settings.value("approval_policy") == "never":
            return decision._replace(outcome="deny")
        return decision

    def _by_settings(self, action: Action) -> Iterator[Decision | None]:
        if action.kind == "mcp":
            yield self._by_server(action.target)
            return
        is_command = action.kind == "run"
        patched = [Touch("write", self._workspace.absolute(action.target))]
        touches = opened(action.in_full, self._workspace) if is_command else patched
        hidden = (self._sandbox.hides(touch.place) for touch in touches)
        yield from (Decision("deny", "sandbox", grounds) for grounds in hidden if grounds)
        ruled = self._by_rules(action) if is_command else None
        yield ruled
        if ruled and ruled.outcome == "allow":
            return  # An allowed command runs outside the sandbox.
        yield from (_escalation(self._sandbox.stops(touch)) for touch in touches)
        if is_command and goes_online(action.in_full):
            is_open, grounds = self._sandbox.network()
            yield Decision("allow", "sandbox", grounds) if is_open else _escalation(grounds)
        if is_command and any(map(_is_forced_removal, plain_commands(action.target))):
            yield PROMPT

    def _by_rules(self, action: Action) -> Decision | None:
        rules = [rule for file in self._rules_files for rule in file.rules]
        verdicts = [
            strictest(
                *(Decision(rule.outcome, "rule", (rule.evidence,)) for rule in rules if rule.matches(words))
            )
            for words in plain_commands(action.target)
        ]
        computed = (
            Decision("unknown", "rule", (Evidence(file.path, None, "rules made by code may stop it"),))
            for file in self._rules_files
            if verdicts and file.is_computed and mentions(self._workspace.repo.text(file.path) or "", action)
        )
        decision = strictest(*verdicts, *computed)
        return None if decision and decision.outcome == "allow" and None in verdicts else decision

    def _by_server(self, name: str) -> Decision | None:
        server, _, tool = name.removeprefix("mcp__").partition("__")
        keys, value = ("mcp_servers", server), self._settings.value
        is_off = {
            "enabled": value(*keys, "enabled") is False,
            "disabled_tools": tool in strings(value(*keys, "disabled_tools")),
            "enabled_tools": (listed := value(*keys, "enabled_tools")) is not None
            and tool not in strings(listed),
        }
        key = next((key for key, applies in is_off.items() if applies), None)
        return Decision("deny", "rule", self._settings.evidence(*keys, key)) if key else None


def _escalation(grounds: Grounds | None) -> Decision | None:
    """What fails in the sandbox can be tried again outside it, with the user's approval."""
    return None if grounds is None else Decision("ask", "sandbox" if grounds else "default", grounds)


def _is_forced_removal(words: Sequence[str]) -> bool:
    return words[0] == "rm" and any(
        re.fullmatch(r"-[a-zA-Z]*f[a-zA-Z]*|--force", word[:20]) for word in words
    )
