"""The checks by what they ask. A group's name stands for its checks in `select` and `ignore`."""

from collections.abc import Iterable

GROUPS = {
    "stale": (
        "dead-scope",
        "machine-path",
        "stale-command",
        "stale-path",
        "stale-reference",
        "stale-symbol",
        "stale-version",
    ),
    "conflicts": ("conflicting-instructions", "diverged-copy", "linter-conflict", "skill-overlap"),
    "gaps": ("missing-command", "no-verification", "skill-description"),
    "cost": (
        "diary-section",
        "duplicate-instruction",
        "generic-advice",
        "linter-duplicate",
        "overview-section",
        "task-specific-section",
        "token-budget",
    ),
    "security": (
        "hidden-text",
        "ineffective-setting",
        "leaked-secret",
        "risky-permission",
        "unenforced-rule",
    ),
    "loading": (
        "broken-import",
        "broken-markup",
        "context-not-loaded",
        "context-truncated",
        "skill-header",
        "unreadable-file",
    ),
}


def checks_named(names: Iterable[str]) -> set[str]:
    return {check for name in names for check in GROUPS.get(name, (name,))}
