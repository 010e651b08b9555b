"""OpenCode settings that do nothing."""

from collections.abc import Iterator

from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.opencode.permissions import Rule, rules_in
from ctxaudit.agents.opencode.sources import CONFIGS
from ctxaudit.agents.places import Workspace
from ctxaudit.repo.paths import join


def faults(workspace: Workspace) -> Iterator[Fault]:
    for path in workspace.committed(*(join(workspace.cwd, name) for name in CONFIGS)):
        guards: list[Rule] = []
        for rule in rules_in(workspace.repo, path):
            if rule.outcome != "allow":
                guards.append(rule)
            elif rule.pattern == "*":
                cancelled = [guard for guard in guards if rule.tool in ("*", guard.tool)]
                guards = [guard for guard in guards if rule.tool not in ("*", guard.tool)]
                if cancelled:
                    message = "The last matching rule wins, so this catch-all cancels the rules above it"
                    evidence = tuple(guard.evidence for guard in cancelled)
                    yield Fault(rule.evidence, message, 'Move `"*"` to the top of its block.', evidence)
