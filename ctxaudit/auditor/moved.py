"""Findings in the documents that `prune` moved text to."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxaudit.checks._groups import GROUPS
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


def as_before_the_move(facts: Facts, findings: Sequence[Finding]) -> Iterator[Finding]:
    """A line that moved and also stayed is reported once. Away from its context, a claim is a warning."""
    moved = {file.path for file in facts.files if file.role == "document"}
    reported = [it for it in findings if it.path not in moved]
    for finding in findings:
        if finding.path not in moved or finding.rule not in GROUPS["stale"]:
            yield finding
        elif not _is_a_repeat(facts, finding, reported):
            reported.append(finding)
            yield replace(finding, severity="warning") if finding.severity == "error" else finding


def _is_a_repeat(facts: Facts, moved: Finding, reported: Sequence[Finding]) -> bool:
    def text(finding: Finding) -> list[str]:
        return (facts.repo.text(finding.path) or "").split("\n")[finding.line - 1].split()

    twins = (it for it in reported if (it.rule, it.identity) == (moved.rule, moved.identity))
    # A library that is gone has one finding in a file, however many lines name it.
    is_once_a_file = moved.rule == "stale-version" and not moved.replacement
    return any(it.path != moved.path and (is_once_a_file or text(it) == text(moved)) for it in twins)
