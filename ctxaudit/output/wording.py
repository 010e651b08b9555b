"""Phrases that several formats share."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from ctxaudit.agents.registry import AGENTS
from ctxaudit.auditor.report import Comparison, Deletion, Report
from ctxaudit.base.messages import count, listed
from ctxaudit.findings import SEVERITIES, Evidence, Finding

NO_CONTEXT_FILES = (
    "No context files found (AGENTS.md, CLAUDE.md, GEMINI.md, rules or skills), so nothing was audited."
    " `ctxaudit init` drafts a first one."
)


def place(item: Finding | Evidence) -> str:
    return f"{item.path or '.'}:{item.line}" if item.line else item.path or "."


def tally(findings: Iterable[Finding]) -> str:
    """Such as "1 error, 2 notes"."""
    counts = Counter(finding.severity for finding in findings)
    return ", ".join(count(counts[severity], severity) for severity in SEVERITIES if counts[severity])


def level(report: Report, finding: Finding) -> str:
    is_worse = report.comparison and finding.fingerprint in report.comparison.worse
    return f"{finding.severity}, worse than before" if is_worse else finding.severity


def token_changes(report: Report) -> list[str]:
    """A sentence for each change in what loads at start, the largest first. Agents that agree share one."""
    titles: dict[tuple[int, int], list[str]] = {}
    for change in report.comparison.tokens if report.comparison else ():
        if change.added:
            titles.setdefault((change.added, change.after), []).append(change.title)
    budget = report.facts.config.budgets.always_loaded_tokens
    return [
        f"{'+-'[added < 0]}{count(abs(added), 'token')} on every {listed(names)} start, "
        f"now {after:,} (budget {budget:,})"
        for (added, after), names in sorted(titles.items(), key=lambda item: -abs(item[0][0]))
    ]


def deletions(comparison: Comparison) -> Iterator[tuple[str, list[Deletion]]]:
    """A heading for each kind that the change deletes."""
    for kind, heading in (
        ("security rule", "Security rules deleted or rewritten"),
        ("command", "Needed commands deleted"),
    ):
        if deleted := [deletion for deletion in comparison.deleted if deletion.kind == kind]:
            yield heading, deleted


def aftermaths(deleted: Iterable[Deletion]) -> Iterator[tuple[Deletion, list[str]]]:
    """Each with its new wording, who loses it, and the way back. What neighbours share follows the last."""
    for (agents, fix), group in groupby(deleted, lambda it: (it.agents, it.fix)):
        *others, last = group
        these = f"these {len(others) + 1}" if others else "this"
        loss = [_loss(agents, these, fix)] if agents else []
        for deletion in (*others, last):
            now = [f"Now: {deletion.now}"] if deletion.now else []
            yield deletion, now + loss * (deletion is last)


def _loss(agents: Sequence[str], what: str, fix: str) -> str:
    titles = listed(AGENTS[name].title for name in agents)
    return f"{titles} no longer load{'s' * (len(agents) == 1)} {what} at the start. {fix}".strip()


def start_costs(report: Report) -> list[tuple[str, int, str]]:
    """Agents, their tokens at start and where those come from, heaviest first. Equal agents share a row."""
    titles: dict[tuple[int, str], list[str]] = {}
    for context in report.contexts:
        parts = [file.name for file in context.loaded]
        if len(parts) > 3:
            parts[2:] = [f"{len(parts) - 2} more files"]
        if entries := len(context.skills) + len(context.subagents):
            parts.append(f"the skill listing ({count(entries, 'item')})")
        titles.setdefault((context.tokens, ", ".join(parts) or "nothing"), []).append(context.title)
    rows = [(", ".join(names), tokens, what) for (tokens, what), names in titles.items()]
    return sorted(rows, key=lambda row: -row[1])


def explained(finding: Finding) -> str:
    """The message, evidence and fix as plain lines."""
    evidence = (f"Evidence: {place(item)}: {item.note}" for item in finding.evidence)
    return "\n".join([finding.message, *evidence, f"Fix: {finding.fix}"])
