"""Audit, cut and audit again until nothing more can go; then add what is missing."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.auditor.suppressions import suppressions
from ctxaudit.base.credentials import find_secrets
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.documents import Document
from ctxaudit.documents.structure import line_ranges
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.prune import additions
from ctxaudit.prune.draft import Draft
from ctxaudit.prune.model import Addition, Cut, FileTotal, Pruning
from ctxaudit.prune.safety import protected_lines
from ctxaudit.prune.selection import lines_to_remove
from ctxaudit.repo.overlay import Overlay
from ctxaudit.toolchain.tasks.subjects import SUBJECTS

_CUTTING_RULES = ("overview-section", "linter-duplicate", "duplicate-instruction")
_ADDING_RULE = "missing-command"
_LEFT_RULES = ("stale-path", "stale-command", "broken-import", "linter-conflict", "leaked-secret")
RULES = (*_CUTTING_RULES, _ADDING_RULE, *_LEFT_RULES)
"""The checks that pruning looks at."""


def prune(report: Report, *, move: bool = False) -> Pruning:
    """Prune the files of a report, under its settings. With `move`, overviews go to documents under docs/."""
    work = _Work(report)
    findings: Sequence[Finding] = report.findings
    # A cut can leave a remainder that is itself an overview.
    while work.cut(findings):
        findings = work.audit_again()
    missing = [
        f for f in findings if f.rule == _ADDING_RULE and f.severity == "warning" and f.path in work.editable
    ]
    left = [work.as_saved(f) for f in findings if f.rule in (*_CUTTING_RULES, *_LEFT_RULES)]
    work.add_commands(missing)
    if move:
        work.move_overviews()
    return Pruning(
        work.changes(),
        sorted(work.cuts, key=lambda cut: (cut.finding.path, cut.lines)),
        work.additions,
        sorted(left, key=lambda finding: (finding.path, finding.line)),
        work.totals(),
    )


class _Work:
    def __init__(self, report: Report) -> None:
        self._report, self._repo = report, report.facts.repo
        self._facts = report.facts
        """Those of the repository with the cuts so far."""
        self._drafts: dict[str, Draft] = {}
        self._moved: dict[str, bytes] = {}
        self.cuts: list[Cut] = []
        self.additions: list[Addition] = []
        # A patch shows the lines around each change, and a masked one would not apply.
        texts = {path: self._repo.text(path) for path in report.files}
        self.editable = {path for path, text in texts.items() if text is not None and not find_secrets(text)}

    def changes(self) -> dict[str, bytes]:
        return {path: draft.content for path, draft in sorted(self._drafts.items())} | self._moved

    def audit_again(self) -> list[Finding]:
        config = self._report.facts.config
        chosen = tuple(rule for rule in RULES if rule in (config.select or CHECK_NAMES))
        report = audit(Overlay(self._repo, self.changes()), replace(config, select=chosen))
        self._facts = report.facts
        return [finding for finding in report.findings if finding.path in self._report.files]

    def cut(self, findings: Iterable[Finding]) -> bool:
        """Whether anything went."""
        before = len(self.cuts)
        for path, proposals in _by_path(f for f in findings if f.cuts and f.path in self.editable).items():
            parsed = self._document(path)
            proposed = {line for finding in proposals for line in _unsuppressed(self._facts, finding)}
            if lines := lines_to_remove(parsed, proposed, partial(protected_lines, self._facts.repo, parsed)):
                self._record(parsed, proposals, lines)
                self._draft(path).remove(lines)
        return len(self.cuts) > before

    def add_commands(self, findings: Iterable[Finding]) -> None:
        in_order = sorted(findings, key=lambda finding: SUBJECTS.index(finding.subject))
        for path, missing in _by_path(in_order).items():
            lines = [finding.addition or "" for finding in missing]
            additions.add_commands(self._draft(path), self._document(path), lines)
            for finding, line in zip(missing, lines, strict=True):
                self.additions.append(Addition(path, line, finding.message, estimate(line + "\n")))

    def move_overviews(self) -> None:
        overviews = _by_path(cut.finding for cut in self.cuts if cut.finding.rule == "overview-section")
        for path, findings in overviews.items():
            home = additions.new_home(self._repo, path, self._moved)
            saved = Document(path, self._repo.read_text(path))
            text = additions.moved_text(saved, ((f.line, f.end_line) for f in findings), home)
            self._moved[home] = text.encode().replace(b"\n", self._draft(path).line_end)
            pointer = additions.pointer_to(home, path)
            additions.add_section(self._draft(path), self._document(path), "Further reading", [pointer])
            self.additions.append(Addition(path, pointer, f"The overviews move to {home}", estimate(pointer)))

    def as_saved(self, finding: Finding) -> Finding:
        def origin(path: str, line: int) -> int:
            return self._drafts[path].origin(line) if path in self._drafts else line

        return replace(
            finding,
            line=origin(finding.path, finding.line),
            end_line=origin(finding.path, finding.end_line),
            evidence=tuple(replace(e, line=e.line and origin(e.path, e.line)) for e in finding.evidence),
        )

    def totals(self) -> list[FileTotal]:
        always = {file.path for file, _ in self._report.facts.documents(*STANDING_ROLES)}
        paths = [path for path in self._report.files if path in always or path in self._drafts]
        return [
            FileTotal(p, estimate(self._repo.read_text(p)), estimate(self._document(p).text)) for p in paths
        ]

    def _record(self, parsed: Document, proposals: Sequence[Finding], removed: set[int]) -> None:
        """Each line goes to the first finding that proposed it, or else to the nearest one."""
        owners = {n: f for f in reversed(proposals) for n in _lines_of(f) if n in removed}
        owned = sorted(owners)
        shares: dict[Finding, list[int]] = {}
        for line in sorted(removed):
            at = bisect_left(owned, line)
            nearest = min(reversed(owned[max(at - 1, 0) : at + 1]), key=lambda other: abs(other - line))
            shares.setdefault(owners[nearest], []).append(line)
        draft = self._draft(parsed.path)
        for finding, lines in shares.items():
            tokens = estimate("".join(f"{parsed.lines[line - 1]}\n" for line in lines))
            self.cuts.append(Cut(self.as_saved(finding), line_ranges(map(draft.origin, lines)), tokens))

    def _draft(self, path: str) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = Draft(self._repo.read_bytes(path))
        return self._drafts[path]

    def _document(self, path: str) -> Document:
        """The file as it stands now."""
        return Document(path, self._drafts[path].text if path in self._drafts else self._repo.read_text(path))


def _by_path(findings: Iterable[Finding]) -> dict[str, list[Finding]]:
    groups: dict[str, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.path, []).append(finding)
    return groups


def _lines_of(finding: Finding) -> list[int]:
    return [line for first, last in finding.cuts for line in range(first, last + 1)]


def _unsuppressed(facts: Facts, finding: Finding) -> set[int]:
    """A comment can sit on one part of what a finding covers."""
    lines = set(_lines_of(finding))
    for comment in suppressions(facts).get(finding.path, ()):
        if finding.rule in comment.rules:
            lines.difference_update(range(comment.first_line, comment.last_line + 1))
    return lines
