"""`ctxaudit fix`: the edits for findings that have exactly one right repair."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import provenance
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.repair.editing import edited
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename, parent

_MOST_ROUNDS = 4


class Repairs(NamedTuple):
    settled: Sequence[Finding]
    changes: dict[str, bytes]
    left: int
    """The findings that need a person."""


def repairs(report: Report, paths: Sequence[str] = ("",)) -> Repairs:
    """Each repair is tried on a copy first. One may uncover the next, as a mended key does with its value."""
    original, settled, changes = report.facts.repo, list[Finding](), dict[str, bytes]()
    for _ in range(_MOST_ROUNDS):
        before = len(settled)
        for is_import in (False, True):
            chosen = [
                f for f in report.findings if _is_repairable(report, f) and is_import != bool(f.replacement)
            ]
            while chosen:
                trial = changes | edited(report.facts.repo, chosen)
                after = audit(Overlay(original, trial), report.facts.config, paths)
                if (working := _that_work(report, after, chosen)) == chosen:
                    report, changes = after, trial
                    settled += chosen
                    break
                chosen = working
        if len(settled) == before:
            break
    return Repairs(settled, changes, len(report.findings))


def _is_repairable(report: Report, finding: Finding) -> bool:
    """An edit to text that a tool writes would not last."""
    if not (finding.replacement or finding.addition_path):
        return False
    if finding.replacement and _needs_quoting(finding.rule, *finding.replacement):
        return False
    if finding.rule == "skill-header" and _renames_what_is_in_use(report, finding):
        return False
    files = (file for file in report.facts.files if file.path in (finding.path, finding.addition_path))
    return all(provenance(report.facts.repo, file, finding.line).kind == "ours" for file in files)


def _needs_quoting(rule: str, old: str, new: str) -> bool:
    """A new name must not end its code span, nor be taken apart by the shell."""
    special = "`" + " \t\n'\"\\$;&|<>()*?" * (rule == "stale-command")
    return any(new.count(mark) > old.count(mark) for mark in special)


def _renames_what_is_in_use(report: Report, finding: Finding) -> bool:
    """Outside a folder of skills, or where text calls it by its name, the folder may be what is wrong."""
    old, new = finding.replacement or ("", "")
    if new != basename(parent(finding.path)) or not re.fullmatch(r"[a-z0-9-]+", old):
        return False
    is_installed = basename(parent(parent(finding.path))) in ("skills", "skill")
    return not is_installed or old in _called_names(report.facts)


@fact
def _called_names(facts: Facts) -> set[str]:
    called = re.compile(r"(?<![\w./-])[/$]([a-z0-9-]++)(?![\w/-])")
    return {name for _, parsed in facts.documents() for name in called.findall(parsed.text)}


def _that_work(before: Report, after: Report, tried: list[Finding]) -> list[Finding]:
    """An import also has to bring in no new fault, such as the other side of a conflict."""
    old, new = (Counter(map(_kind, report.findings)) for report in (before, after))
    is_harmful = any(
        finding.severity != "note" and new[_kind(finding)] > old[_kind(finding)] for finding in after.findings
    )
    remaining = {replace(finding, fingerprint="") for finding in after.findings}
    return [
        finding
        for finding in tried
        if replace(finding, fingerprint="") not in remaining and (finding.replacement or not is_harmful)
    ]


def _kind(finding: Finding) -> tuple[str, str]:
    return finding.rule, finding.path
