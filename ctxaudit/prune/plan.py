"""From an audit to a pruning: decide, rewrite, and check the result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.auditor.report import Report
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.moves.choice import Chooser, Wishes, judged_contexts
from ctxaudit.moves.holds import Hold
from ctxaudit.prune.copies import copied_files
from ctxaudit.prune.decisions import ADDING_RULE, CUTTING_RULES, Decisions, decide
from ctxaudit.prune.model import FileTotal, Pruning, Start, Target
from ctxaudit.prune.obstacles import not_ours, obstacles, postponed
from ctxaudit.prune.rewriting import Rewriting
from ctxaudit.prune.rounds import settled
from ctxaudit.prune.verification import losses, misread
from ctxaudit.repo.edits import Changes
from ctxaudit.repo.overlay import Overlay

_LEFT_RULES = ("stale-path", "stale-command", "broken-import", "linter-conflict", "leaked-secret")
RULES = (*CUTTING_RULES, ADDING_RULE, *_LEFT_RULES)
"""The checks whose findings pruning looks at."""


def prune(
    report: Report,
    *,
    move: bool = False,
    target: Target | None = None,
    to_skills: bool = False,
    held: Sequence[Hold] = (),
) -> Pruning:
    """Prune the files of a report, under its settings. With `move`, every overview moves and none is cut."""
    saved = report.facts
    targets = {it.agent: target.tokens(it.tokens) for it in judged_contexts(saved)} if target else None
    wishes = Wishes(frozenset(report.files), targets, tuple(held), move, "" not in saved.focus)
    copies, copy_cuts = copied_files(Chooser(saved, wishes))
    facts = Facts(Overlay(saved.repo, copies), saved.config) if copies else saved
    findings = [finding for finding in report.findings if finding.path not in copies]
    chooser, result = _safe_result(facts, wishes, findings, to_skills)
    changes = dict(sorted({**copies, **result.changes}.items()))
    unhindered = Chooser(facts, replace(wishes, holds=()))
    return Pruning(
        changes=changes,
        created=[path for path in changes if not saved.repo.exists(path)],
        moves=sorted(result.moves, key=lambda move: (move.path, move.lines)),
        cuts=sorted((*copy_cuts, *result.cuts), key=lambda cut: (cut.path, cut.lines)),
        additions=result.decisions.additions,
        left=sorted(
            (it for it in findings if _is_left(it, chooser, result)), key=lambda it: (it.path, it.line)
        ),
        skipped=[it for it in (*not_ours(saved), *postponed(chooser)) if it.path in report.files],
        held=_in_effect(held, decide(unhindered, findings)) if held else (),
        starts=list(_starts(saved, chooser, result)),
        totals=list(_totals(report, result, changes)),
        places=_places(result),
    )


def _safe_result(
    facts: Facts, wishes: Wishes, findings: Sequence[Finding], to_skills: bool
) -> tuple[Chooser, Rewriting]:
    """A section whose move would lose an essential or bring a finding is held. The rest is planned again."""
    while True:
        chooser = Chooser(facts, wishes)
        result = settled(chooser, findings, to_skills)
        harmed = {*losses(facts, result.pruned), *misread(facts, result, wishes.holds)}
        if not (lost := harmed.difference(wishes.holds)):
            return chooser, result
        wishes = replace(wishes, holds=(*wishes.holds, *sorted(lost)))


def _is_left(finding: Finding, chooser: Chooser, result: Rewriting) -> bool:
    if finding.rule not in CUTTING_RULES or finding.severity == "note":
        return finding.rule in _LEFT_RULES
    page = result.pages.get(finding.path)
    is_there = not page or any(line.number == finding.end_line for line in page.lines)
    return is_there and chooser.is_editable(finding.path)


def _in_effect(holds: Sequence[Hold], unhindered: Decisions) -> list[Hold]:
    going = {(cut.path, first) for cut in unhindered.cuts for first, _ in cut.lines}
    for path, selection in unhindered.selections.items():
        going.update((path, line) for line in selection.removed)
        going.update((found.source, found.line) for found in selection.imports)
    return [it for it in holds if any((it.path, line) in going for line in range(it.line, it.end_line + 1))]


def _places(result: Rewriting) -> dict[tuple[str, int], tuple[str, int]]:
    """Text that both moves and stays counts where it stays."""
    places = {}
    for page in result.pages.values():
        for at, (_, source, number) in enumerate(page.lines, 1):
            if source and (source.path == page.path or (source.path, number) not in places):
                places[source.path, number] = page.path, at
    return places


def _starts(saved: Facts, chooser: Chooser, result: Rewriting) -> Iterator[Start]:
    for before in judged_contexts(saved):
        after, target = load(result.pruned, before.agent, ""), chooser.target(before)
        found = obstacles(chooser, after, result.pages) if after.tokens > target else ()
        if before.tokens or after.tokens:
            yield Start(before.agent, before.title, before.tokens, after.tokens, target, tuple(found))


def _totals(report: Report, result: Rewriting, changes: Changes) -> Iterator[FileTotal]:
    standing = {file.path for file, _ in report.facts.documents(*STANDING_ROLES)}
    dropped = {path for path, selection in result.decisions.selections.items() if selection.imports}
    for path in (path for path in report.files if path in standing or path in changes):
        after = "" if path in dropped else result.pruned.text(path) or ""
        yield FileTotal(path, estimate(report.facts.repo.read_text(path)), estimate(after))
