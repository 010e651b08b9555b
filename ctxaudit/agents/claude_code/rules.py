"""Which of Claude Code's permission rules covers an action."""

from collections.abc import Callable, Iterator, Sequence

from ctxaudit.agents.claude_code import bash_rules, path_rules
from ctxaudit.agents.claude_code.settings import Effect, Rule
from ctxaudit.agents.effects import Touch, host_of, touches
from ctxaudit.agents.enforcement import Action, ActionKind
from ctxaudit.agents.places import Workspace
from ctxaudit.documents.shell import Command
from ctxaudit.repo.patterns import wildcard

TOOLS: dict[ActionKind, str] = {
    "run": "Bash",
    "read": "Read",
    "edit": "Edit",
    "write": "Write",
    "fetch": "WebFetch",
}


def tool_for(action: Action) -> str:
    return TOOLS.get(action.kind, action.target)


class Rules:
    def __init__(self, rules: Sequence[Rule], workspace: Workspace) -> None:
        self._workspace = workspace
        self._whole_tool = [rule for rule in rules if rule.pattern is None]
        self._patterned: dict[tuple[Effect, str], list[Rule]] = {}
        for rule in rules:
            if rule.pattern is not None:
                self._patterned.setdefault((rule.effect, rule.tool), []).append(rule)

    def restriction(self, action: Action) -> Rule | None:
        denied = self.covering("deny", action)
        if denied and denied.tool == "Bash" and denied.pattern:
            # A rule that spells out the whole command is consulted before any pattern is.
            for effect in ("deny", "ask"):
                if exact := self._first(effect, "Bash", lambda it: bash_rules.spells_out(it, action.target)):
                    return exact
        return denied or self.covering("ask", action)

    def covering(self, effect: Effect, action: Action) -> Rule | None:
        if whole_tool := self.for_whole_tool(effect, action):
            return whole_tool
        match action.kind:
            case "run":
                named = self._first(effect, "Bash", lambda it: bash_rules.restricts(it, action.target))
                return named or (next(self._denied_files(action.target), None) if effect == "deny" else None)
            case "fetch":
                return self._first(effect, "WebFetch", lambda pattern: _names_host(pattern, action.target))
            case "mcp":
                return None
        place = self._workspace.absolute(action.target)
        rule = self._for_path(effect, "Read" if action.kind == "read" else "Edit", place)
        return rule or (self._for_path(effect, "Read", place) if effect == "deny" else None)

    def for_whole_tool(self, effect: Effect, action: Action) -> Rule | None:
        rules = (rule for rule in self._whole_tool if rule.effect == effect)
        return next((rule for rule in rules if _names_tool(rule, tool_for(action))), None)

    def approving(self, command: Command) -> Rule | None:
        return self._first("allow", "Bash", lambda pattern: bash_rules.approves(pattern, command))

    def files_seen(self, line: str) -> Iterator[Touch]:
        return touches(line, self._workspace, bash_rules.HARMLESS_WRAPPERS | {"env"})

    def _denied_files(self, line: str) -> Iterator[Rule]:
        for touch in self.files_seen(line):
            if rule := self._for_path("deny", "Read" if touch.access == "read" else "Edit", touch.place):
                yield rule

    def _first(self, effect: Effect, tool: str, fits: Callable[[str], bool]) -> Rule | None:
        return next((it for it in self._patterned.get((effect, tool), ()) if fits(it.pattern or "")), None)

    def _for_path(self, effect: Effect, tool: str, place: str) -> Rule | None:
        return path_rules.matching_rule(self._patterned.get((effect, tool), ()), place, self._workspace)


def _names_tool(rule: Rule, tool: str) -> bool:
    if rule.tool.startswith("mcp__"):
        return wildcard(rule.tool, tool) or (rule.tool.count("__") == 1 and tool.startswith(f"{rule.tool}__"))
    return rule.tool == tool if rule.effect == "allow" else wildcard(rule.tool, tool)


def _names_host(pattern: str, url: str) -> bool:
    return pattern.startswith("domain:") and wildcard(pattern.removeprefix("domain:").lower(), host_of(url))
