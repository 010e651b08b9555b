"""What one look at the files decides: the moves, the cuts, and the commands to add."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.claims.repeats import repetitions
from ctxaudit.documents import Document, document
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.moves.choice import Chooser
from ctxaudit.moves.essentials import import_lines
from ctxaudit.moves.holds import is_switched_off
from ctxaudit.moves.selection import Selection
from ctxaudit.prune.copies import substance
from ctxaudit.prune.cuts import REPEATS, Proposal, bare_listings, cuts_in, preambles, proposed_by
from ctxaudit.prune.model import Addition, Cut
from ctxaudit.toolchain.tasks.subjects import SUBJECTS

GENERIC, ADDING_RULE = "generic-advice", "missing-command"
CUTTING_RULES = ("linter-duplicate", REPEATS, GENERIC)
_TWINS = 0.8
"""Two files that share more of their blocks than this are kept in step."""


class Decisions(NamedTuple):
    selections: Mapping[str, Selection]
    cuts: Sequence[Cut]
    additions: Sequence[Addition]


def decide(chooser: Chooser, findings: Sequence[Finding]) -> Decisions:
    selections = {selection.file.path: selection for selection in chooser.all()}
    standing = {file.path for file in chooser.facts.files if file.role in STANDING_ROLES}
    wanted = [it for it in findings if it.path in standing and chooser.is_editable(it.path)]
    proposals: dict[str, list[Proposal]] = {}
    for path, proposal in (*_proposals(chooser, wanted, selections), *_unreported(chooser, selections)):
        proposals.setdefault(path, []).append(proposal)
    cuts = [
        cut for path, it in proposals.items() for cut in cuts_in(chooser.facts.repo, chooser.scales(path), it)
    ]
    return Decisions(selections, cuts, list(_additions(chooser, wanted)))


def _proposals(
    chooser: Chooser, findings: Sequence[Finding], selections: Mapping[str, Selection]
) -> Iterator[tuple[str, Proposal]]:
    facts = chooser.facts
    for finding in (finding for finding in findings if finding.rule in CUTTING_RULES):
        # A mere note is no reason to touch a lean file.
        is_due = finding.severity != "note" or finding.path in selections
        if (
            is_due
            and not _is_a_stray_remark(chooser, finding)
            and (parsed := document(facts.repo, finding.path))
        ):
            proposal = proposed_by(finding)
            lines = {n for n in proposal.lines if not is_switched_off(facts, finding.rule, parsed, n)}
            lines -= _last_copies(facts, finding, selections)
            if lines and not _guts_a_twin(facts, finding, parsed):
                yield finding.path, proposal._replace(lines=lines)


def _is_a_stray_remark(chooser: Chooser, finding: Finding) -> bool:
    """One line of general advice among a project's own rules was likely put there for a reason."""
    if finding.rule != GENERIC:
        return False
    scales = chooser.scales(finding.path)
    section = next(it for it in reversed(scales.document.sections) if it.line <= finding.line)
    return scales.roles.of_section(section) != "generic"


def _guts_a_twin(facts: Facts, finding: Finding, parsed: Document) -> bool:
    """Two files that say nearly the same are kept in step, unless one imports the other."""
    original = finding.evidence[0].path
    is_mostly_a_copy = finding.rule == REPEATS and 2 * finding.tokens > estimate(parsed.text)
    imported = {path for paths in import_lines(facts.repo, parsed.path).values() for path in paths}
    is_main = any(it.path == parsed.path and it.role == "instructions" and not it.scope for it in facts.files)
    return is_mostly_a_copy and is_main and original not in (parsed.path, *imported)


def _last_copies(facts: Facts, finding: Finding, selections: Mapping[str, Selection]) -> set[int]:
    """The repeats whose original moves."""
    return {
        block.line
        for repetition in (repetitions(facts) if finding.rule == REPEATS else ())
        if repetition.document.path == finding.path
        for block, original in repetition.originals.items()
        if (leaving := selections.get(original.file.path)) and original.block.line in leaving.removed
    }


def _unreported(chooser: Chooser, selections: Mapping[str, Selection]) -> Iterator[tuple[str, Proposal]]:
    """What is redundant, although no check proposes its lines."""
    for path in chooser.editable_at_start:
        scales = chooser.scales(path)
        listings = () if chooser.wishes.all_overviews else bare_listings(chooser.facts.repo, scales)
        for proposal in (*listings, *(preambles(scales.document) if path in selections else ())):
            if not is_switched_off(chooser.facts, proposal.rule, scales.document, min(proposal.lines)):
                yield path, proposal


def _additions(chooser: Chooser, findings: Sequence[Finding]) -> Iterator[Addition]:
    missing = [it for it in findings if it.rule == ADDING_RULE and it.severity == "warning"]
    for finding in sorted(missing, key=lambda finding: SUBJECTS.index(finding.subject)):
        if finding.addition:
            tokens = estimate(f"{finding.addition}\n")
            for path in _with_its_copies(chooser, finding.path):
                yield Addition(path, finding.addition, finding.message, tokens)


def _with_its_copies(chooser: Chooser, path: str) -> list[str]:
    """A file that one agent reads in place of this one gets the same lines."""
    said = {it: set(substance(chooser.scales(it).document)) for it in (path, *chooser.editable_at_start)}
    own = said.pop(path)
    return [path, *(it for it, theirs in said.items() if len(own & theirs) > _TWINS * len(own | theirs))]
