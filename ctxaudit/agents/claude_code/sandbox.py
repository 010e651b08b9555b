"""Claude Code's sandbox, which confines shell commands and nothing else."""

from collections.abc import Iterator

from ctxaudit.agents.claude_code import bash_rules, path_rules
from ctxaudit.agents.claude_code.settings import Settings
from ctxaudit.agents.effects import Touch, goes_online, hosts_in, opened
from ctxaudit.agents.enforcement import Action, Decision, Outcome, strictest
from ctxaudit.agents.places import Workspace
from ctxaudit.repo.patterns import wildcard


class Sandbox:
    def __init__(self, settings: Settings, workspace: Workspace) -> None:
        self._settings = settings
        self._workspace = workspace

    def restriction(self, action: Action) -> Decision | None:
        """It counts only when a command that fails in it cannot be run again outside."""
        if (
            not self._confines(action.target)
            or self._settings.value("sandbox", "allowUnsandboxedCommands") is not False
        ):
            return None
        refusal = strictest(*self._refusals(action.in_full))
        # On a machine that lacks what the sandbox needs, commands run without it unless this is set.
        is_certain = self._settings.value("sandbox", "failIfUnavailable") is True
        return refusal if is_certain or not refusal else refusal._replace(outcome="unknown")

    def approval(self, line: str) -> Decision | None:
        # The documentation calls this the default, but the release checked prompts unless it is set.
        skips_prompt = self._settings.value("sandbox", "autoAllowBashIfSandboxed")
        if not skips_prompt or not self._confines(line) or (goes_online(line) and self._is_unlisted(line)):
            return None
        return self._by("allow", "autoAllowBashIfSandboxed")

    def _confines(self, line: str) -> bool:
        excluded = self._settings.listed("sandbox", "excludedCommands")
        patterns = [pattern if "*" in pattern else f"{pattern}:*" for pattern in excluded]
        is_excluded = any(bash_rules.restricts(pattern, line) for pattern in patterns)
        return self._settings.value("sandbox", "enabled") is True and not is_excluded

    def _refusals(self, line: str) -> Iterator[Decision]:
        if any(map(self._forbids, opened(line, self._workspace))):
            yield self._by("deny", "enabled")
        if goes_online(line):
            denied = self._settings.listed("sandbox", "network", "deniedDomains")
            if any(wildcard(pattern, host) for pattern in denied for host in hosts_in(line) or [""]):
                yield self._by("deny", "network", "deniedDomains")
            if self._is_unlisted(line):
                yield self._by("ask", "enabled")

    def _forbids(self, touch: Touch) -> bool:
        tool, access = ("Read", "Read") if touch.access == "read" else ("Edit", "Write")
        rules = [rule for rule in self._settings.rules if (rule.effect, rule.tool) == ("deny", tool)]
        if path_rules.matching_rule(rules, touch.place, self._workspace):
            return True
        is_exempt = tool == "Read" and self._lists("allowRead", touch.place)
        return self._lists(f"deny{access}", touch.place) and not is_exempt

    def _lists(self, key: str, place: str) -> bool:
        """Unlike a permission rule's, these paths start at the real root or at the project."""
        names = self._settings.listed("sandbox", "filesystem", key)
        patterns = (name if name.startswith("~/") else "/" + name.removeprefix("./") for name in names)
        return any(path_rules.covers(pattern, place, self._workspace) for pattern in patterns)

    def _is_unlisted(self, line: str) -> bool:
        """A command that names no host may be bound for any that is allowed."""
        allowed = self._settings.listed("sandbox", "network", "allowedDomains")
        fetches = (it.pattern for it in self._settings.rules if (it.effect, it.tool) == ("allow", "WebFetch"))
        allowed += [pattern.removeprefix("domain:") for pattern in fetches if pattern]
        return not allowed or any(not any(wildcard(it, host) for it in allowed) for host in hosts_in(line))

    def _by(self, outcome: Outcome, *keys: str) -> Decision:
        return Decision(outcome, "sandbox", self._settings.evidence(self._workspace.repo, "sandbox", *keys))
