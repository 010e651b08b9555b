"""Choose, rewrite and look again, until the result is safe and a second run would find nothing to do."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.auditor.report import Report
from ctxaudit.claims.repeats import repetitions
from ctxaudit.documents import document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.moves.choice import Chooser, Wishes, judged_contexts
from ctxaudit.moves.holds import Hold, is_switched_off
from ctxaudit.moves.homes import documents_folder
from ctxaudit.moves.selection import Selection
from ctxaudit.prune.additions import add_commands
from ctxaudit.prune.copies import copied_files
from ctxaudit.prune.cuts import Proposal, bare_listings, cuts_in, cuts_of, proposed_by
from ctxaudit.prune.model import Addition, Cut, FileTotal, Pruning, Start, Target
from ctxaudit.prune.obstacles import not_ours, obstacles
from ctxaudit.prune.pages import Line, Page
from ctxaudit.prune.rewriting import Rewriting
from ctxaudit.prune.verification import losses
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import Overlay
from ctxaudit.toolchain.tasks.subjects import SUBJECTS

_REPEATS, _ADDING_RULE = "duplicate-instruction", "missing-command"
_CUTTING_RULES = ("linter-duplicate", _REPEATS, "generic-advice")
_LEFT_RULES = ("stale-path", "stale-command", "broken-import", "linter-conflict", "leaked-secret")
RULES = (*_CUTTING_RULES, _ADDING_RULE, *_LEFT_RULES)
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
    wishes = Wishes(frozenset(report.files), targets, tuple(held), move)
    copies, copy_cuts = copied_files(saved, Chooser(saved, wishes))
    facts = Facts(Overlay(saved.repo, copies), saved.config) if copies else saved
    findings = [finding for finding in report.findings if finding.path not in copies]
    plan = _Plan(facts, wishes, findings, to_skills)
    while lost := set(losses(facts, plan.pruned)).difference(wishes.holds):
        wishes = replace(wishes, holds=(*wishes.holds, *sorted(lost)))
        plan = _Plan(facts, wishes, findings, to_skills)
    changes = dict(sorted({**copies, **plan.changes}.items()))
    cuts = sorted((*copy_cuts, *plan.rewriting.cuts), key=lambda cut: (cut.path, cut.lines))
    return Pruning(
        changes=changes,
        created=[path for path in changes if not saved.repo.exists(path)],
        moves=sorted(plan.rewriting.moves, key=lambda move: (move.path, move.lines)),
        cuts=cuts,
        additions=plan.additions,
        left=sorted(filter(plan.is_left, findings), key=lambda finding: (finding.path, finding.line)),
        skipped=[it for it in not_ours(saved) if it.path in report.files],
        held=_in_effect(held, Chooser(facts, replace(wishes, holds=())), findings) if held else (),
        starts=list(_starts(saved, plan)),
        totals=list(_totals(report, plan, changes)),
    )


class _Plan:
    def __init__(self, facts: Facts, wishes: Wishes, findings: Sequence[Finding], to_skills: bool) -> None:
        self.facts, self._wishes, self._findings, self._to_skills = facts, wishes, findings, to_skills
        self.chooser = Chooser(facts, wishes)
        self.selections = {it.file.path: it for it in _chosen(self.chooser, facts.repo)}
        self._write()
        # What is left of a file is weighed anew, as a second run would.
        while self.changes and self._take_up(
            _chosen(Chooser(Facts(self.pruned, facts.config), wishes), facts.repo)
        ):
            self._write()

    def is_left(self, finding: Finding) -> bool:
        if finding.rule not in _CUTTING_RULES or finding.severity == "note":
            return finding.rule in _LEFT_RULES
        page = self.rewriting.pages.get(finding.path)
        return not page or any(line.number == finding.end_line and line.source for line in page.lines)

    def _write(self) -> None:
        repo = self.facts.repo
        self.rewriting = Rewriting(
            self.facts, list(self.selections.values()), list(self._cuts()), self._to_skills
        )
        self.additions = list(self._add_commands())
        contents = {path: page.content(repo) for path, page in self.rewriting.pages.items()}
        self.changes = {
            path: it for path, it in contents.items() if not repo.exists(path) or it != repo.read_bytes(path)
        }
        self.pruned = Overlay(repo, self.changes) if self.changes else repo

    def _cuts(self) -> Iterator[Cut]:
        proposals: dict[str, list[Proposal]] = {}
        for finding in (it for it in self._findings if it.rule in _CUTTING_RULES):
            # A mere note is no reason to touch a lean file.
            is_due = finding.severity != "note" or finding.path in self.selections
            if is_due and (parsed := document(self.facts.repo, finding.path)):
                proposal = proposed_by(finding)
                lines = {
                    n for n in proposal.lines if not is_switched_off(self.facts, finding.rule, parsed, n)
                }
                lines -= self._last_copies(finding.path) if finding.rule == _REPEATS else set()
                proposals.setdefault(finding.path, []).extend([proposal._replace(lines=lines)] * bool(lines))
        for path in () if self._wishes.all_overviews else self.chooser.editable_at_start:
            scales = self.chooser.scales(path)
            for it in bare_listings(self.facts.repo, scales):
                if not is_switched_off(self.facts, it.rule, scales.document, min(it.lines)):
                    proposals.setdefault(path, []).append(it)
        for path, found in proposals.items():
            if found and self.chooser.is_editable(path):
                yield from cuts_in(self.facts.repo, self.chooser.scales(path), found)

    def _last_copies(self, path: str) -> set[int]:
        """The repeats whose original no longer loads."""
        return {
            block.line
            for repetition in repetitions(self.facts)
            if repetition.document.path == path
            for block, original in repetition.originals.items()
            if (leaving := self.selections.get(original.file.path)) and original.block.line in leaving.removed
        }

    def _add_commands(self) -> Iterator[Addition]:
        missing = [it for it in self._findings if it.rule == _ADDING_RULE and it.severity == "warning"]
        missing.sort(key=lambda finding: SUBJECTS.index(finding.subject))
        for path in filter(self.chooser.is_editable, dict.fromkeys(finding.path for finding in missing)):
            lines = {it.addition: it.message for it in missing if it.path == path and it.addition}
            add_commands(self.rewriting.page(path), list(lines))
            yield from (Addition(path, line, why, estimate(f"{line}\n")) for line, why in lines.items())

    def _take_up(self, further: Iterable[Selection]) -> bool:
        """Adds moves that were chosen in the pruned files. Whether any was new."""
        before = dict(self.selections)
        for selection in further:
            path = selection.file.path
            if selection.imports:
                self._take_up_import(selection)
            elif self.chooser.is_editable(path):
                self._take_up_sections(selection)
        return self.selections != before

    def _take_up_import(self, selection: Selection) -> None:
        path = selection.file.path
        imports = [it._replace(line=self._origin(it.source, it.line).number) for it in selection.imports]
        parsed = self.chooser.scales(path).document if selection.document.text else selection.document
        staying = frozenset(self._origin(path, line).number for line in selection.staying)
        self.selections[path] = Selection(
            selection.file, parsed, frozenset(parsed.sections), staying, tuple(imports)
        )

    def _take_up_sections(self, selection: Selection) -> None:
        path = selection.file.path
        parsed = self.chooser.scales(path).document
        earlier = self.selections.setdefault(
            path, Selection(selection.file, parsed, frozenset(), frozenset())
        )

        def saved(lines: Iterable[int]) -> set[int]:
            return {it.number for line in lines if (it := self._origin(path, line)).source is parsed}

        starts = saved(section.line for section in selection.moved)
        moved = earlier.moved.union(section for section in parsed.sections if section.line in starts)
        self.selections[path] = replace(
            earlier, moved=moved, staying=earlier.staying | saved(selection.staying)
        )
        for origin in (self._origin(path, line) for line in selection.removed):
            if (
                origin.source
                and (it := self.selections.get(origin.source.path))
                and origin.number in it.staying
            ):
                self.selections[it.file.path] = replace(it, staying=it.staying - {origin.number})

    def _origin(self, path: str, line: int) -> Line:
        page: Page | None = self.rewriting.pages.get(path)
        return page.lines[line - 1] if page else Line("", document(self.facts.repo, path), line)


def _chosen(chooser: Chooser, repo: Repo) -> list[Selection]:
    return [it for it in chooser.all() if it.imports or it.file.role == "skill" or documents_folder(repo)]


def _in_effect(holds: Sequence[Hold], unhindered: Chooser, findings: Iterable[Finding]) -> list[Hold]:
    going = {
        (it.path, line) for it in findings for first, last in cuts_of(it) for line in range(first, last + 1)
    }
    for selection in unhindered.all():
        going.update((selection.file.path, line) for line in selection.removed)
        going.update((found.source, found.line) for found in selection.imports)
    return [it for it in holds if any((it.path, line) in going for line in range(it.line, it.end_line + 1))]


def _starts(saved: Facts, plan: _Plan) -> Iterator[Start]:
    for before in judged_contexts(saved):
        after, target = load(plan.pruned, before.agent, ""), plan.chooser.target(before)
        found = (
            obstacles(plan.facts, plan.chooser, after, plan.rewriting.pages) if after.tokens > target else ()
        )
        if before.tokens or after.tokens:
            yield Start(before.agent, before.title, before.tokens, after.tokens, target, tuple(found))


def _totals(report: Report, plan: _Plan, changes: Mapping[str, bytes | None]) -> Iterator[FileTotal]:
    standing = {file.path for file, _ in report.facts.documents(*STANDING_ROLES)}
    for path in (path for path in report.files if path in standing or path in changes):
        is_dropped = path in plan.selections and plan.selections[path].imports
        after = "" if is_dropped else plan.pruned.text(path) or ""
        yield FileTotal(path, estimate(report.facts.repo.read_text(path)), estimate(after))
