"""Findings held against a label sheet.

A finding is right when it lies on a `yes` label, neutral on a `maybe`, and wrong anywhere else in a labelled
file. A finding on a section must have half of its lines labelled, and must cover half of a labelled section
to find it. A label makes at most one finding right.
"""

from collections import Counter

from repositories import Record

_SECTIONS = ("overview-section", "task-specific-section", "diary-section")


def places(item: Record) -> frozenset[tuple[str, int] | str]:
    """What a label or a finding points at: a command subject, or lines of a file."""
    if item["rule"] == "missing-command":
        return frozenset([item.get("subject") or ""])
    if "lines" in item:
        first, last = item["lines"]
    else:
        first = last = item.get("line") or 0
        if item["rule"] in _SECTIONS:
            last = item.get("end_line") or first
    return frozenset((item["path"], line) for line in range(first, last + 1))


def judge(sheet: Record, findings: list[Record], rule: str) -> list[tuple[str, str]]:
    """One (outcome, where) for each finding and each `yes` label of this rule."""
    labels = [label for label in sheet["labels"] if label["rule"] == rule]
    required = [label for label in labels if label["verdict"] == "yes"]
    yes = frozenset().union(*map(places, required))
    allowed = yes.union(*(places(label) for label in labels if label["verdict"] == "maybe"))
    if rule in _SECTIONS[1:]:
        # Text of any of these kinds may leave the file, so mistaking one for another is neutral.
        alike = [
            label for label in sheet["labels"] if label["rule"] in _SECTIONS and label["verdict"] != "no"
        ]
        allowed = allowed.union(*map(places, alike))
    reported = {
        places(finding): finding
        for finding in findings
        if finding["rule"] == rule and finding.get("path") in sheet["files"]
    }
    outcomes = []
    unclaimed = set(map(places, required))
    for at, finding in reported.items():
        where = f"{finding['path']}:{finding['line']} {finding['severity']}: {finding['message']}"
        if 2 * len(at & allowed) < len(at):
            outcomes.append(("wrong", where))
        elif claimed := {label for label in unclaimed if label & at}:
            unclaimed -= claimed
            outcomes.append(("right", where))
        else:
            outcomes.append(("neutral", where))
    covered = frozenset().union(*reported)
    for label in required:
        at = places(label)
        needed = len(at) / 2 if rule in _SECTIONS else 1
        where = f"{label.get('path', label.get('subject'))} {label.get('lines', '')} {label['why']}"
        outcomes.append(("found" if len(at & covered) >= needed else "missed", where))
    return outcomes


def figures(counts: Counter[str]) -> str:
    """Precision and recall, from how often `judge` gave each outcome."""
    reported, labelled = counts["right"] + counts["wrong"], counts["found"] + counts["missed"]
    return (
        f"precision {counts['right'] / max(reported, 1):.2f} ({counts['right']}/{reported})"
        f"  recall {counts['found'] / labelled:.2f} ({counts['found']}/{labelled})"
    )
