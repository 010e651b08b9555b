"""Deletions: only of whole units that are proven redundant, and that nothing else leans on."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple
from urllib.parse import unquote

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.drawings import folder_tree
from ctxaudit.documents.links import anchor_meant, anchors
from ctxaudit.documents.structure import COLONS, announces, block_lines, is_header, line_ranges
from ctxaudit.findings import Finding
from ctxaudit.moves import essentials
from ctxaudit.moves.holds import CHECK_OF_ROLE
from ctxaudit.moves.selection import is_opening
from ctxaudit.moves.units import lines_of, units_of
from ctxaudit.moves.weighing import Scales
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.cross_references import cites_a_number, is_a_preamble, is_a_warning, points_ahead
from ctxaudit.prose.programs import ENGLISH, PROGRAMS
from ctxaudit.prose.reading import sentences_of
from ctxaudit.prune.model import Cut
from ctxaudit.prune.relinking import linked_from_elsewhere
from ctxaudit.repo import Repo

REPEATS = "duplicate-instruction"
_BEFORE_A_COMMAND = ("run", "running", "call", "execute", "use", "using", "with", "via")


class Proposal(NamedTuple):
    lines: Collection[int]
    rule: str
    reason: str


def proposed_by(finding: Finding) -> Proposal:
    proof = finding.evidence[0]
    source = "" if proof.path == finding.path else f"{proof.path}: "
    is_generic = finding.rule == CHECK_OF_ROLE["generic"]
    ranges = [(finding.line, finding.end_line)] if is_generic else finding.cuts
    lines = {line for first, last in ranges for line in range(first, last + 1)}
    if is_generic or finding.rule == REPEATS:
        return Proposal(lines, finding.rule, finding.message)
    return Proposal(lines, finding.rule, f"{finding.message} ({source}{proof.note})")


def bare_listings(repo: Repo, scales: Scales) -> Iterator[Proposal]:
    """Overviews that hold nothing but the names of files and folders that are there."""
    for section in scales.document.sections:
        blocks = [it for it in section.blocks if not _only_introduces(scales.document, it) or it.spans]
        names = [name for block in blocks for name in _bare_names(block) or [""]]
        known = (name and (name in repo.by_name or name in repo.folders_by_name) for name in names)
        if len(names) > 2 and all(known) and scales.roles.of_section(section) == "overview":
            reason = f'"{section.title}" only names {len(names)} files and folders, as a listing would'
            yield Proposal(lines_of(blocks), "overview-section", reason)


def preambles(document: Document) -> Iterator[Proposal]:
    for block in document.sections[0].blocks[:1]:
        if is_a_preamble(document, block):
            yield Proposal(
                block_lines(block), CHECK_OF_ROLE["generic"], "The sentence only says what such a file is"
            )


def cuts_in(repo: Repo, scales: Scales, proposals: Iterable[Proposal]) -> list[Cut]:
    """What may really go, with the lead-ins and headings that would be left over nothing."""
    document = scales.document
    owners = {
        block: proposal
        for proposal in proposals
        for block in document.blocks
        if block.kind != "heading" and all(line in proposal.lines for line in block_lines(block))
        if not _is_protected(repo, scales, block)
        if proposal.rule != CHECK_OF_ROLE["generic"] or not _names_a_command(block)
    }
    gone = set[Block]()
    for section in {block.section for block in owners}:
        going = _whole_units(repo, scales, section, owners.keys() & section.blocks)
        if len(going) < len(section.blocks) or not _is_referred_to(repo, document, section):
            gone |= going
    gone |= {
        it.heading
        for it in emptied(document, lines_of(gone))
        if it.heading and not _is_protected(repo, scales, it.heading)
    }
    shares: dict[tuple[str, str], list[Block]] = {}
    owner = None
    # A heading or lead-in counts with what follows it.
    for block in sorted(gone, key=lambda block: -block.line):
        if owner := owners.get(block, owner):
            shares.setdefault((owner.rule, owner.reason), []).append(block)
    return [cut_of(document, lines_of(blocks), *key) for key, blocks in reversed(shares.items())]


def cut_of(document: Document, lines: Collection[int], rule: str, reason: str) -> Cut:
    ranges = line_ranges(lines)
    return Cut(document.path, ranges, rule, reason, sum(document.tokens(*each) for each in ranges))


def emptied(document: Document, removed: Collection[int]) -> list[Section]:
    """The sections that have no text left, not even in a subsection. The file's title is not one."""
    found: list[Section] = []
    for section in reversed(document.sections):
        blocks = [block for block in section.blocks if block.kind != "html" or block.line in removed]
        is_empty = all(line in removed for line in lines_of(blocks)) and all(
            it in found for it in section.children
        )
        if (
            is_empty
            and (blocks or section.children or section.line in removed)
            and not is_opening(document, section)
        ):
            found.append(section)
    return found


@fact
def contents_entries(document: Document) -> Mapping[Block, int]:
    """The items that are nothing but a link within the file, each with the line that it leads to."""
    items = (
        it for it in document.blocks if it.kind == "item" and [link.label for link in it.links] == [it.text]
    )
    targets = {item: item.links[0].target[1:] for item in items if item.links[0].target.startswith("#")}
    return {item: anchors(document).get(anchor_meant(document, it), 0) for item, it in targets.items()}


def _bare_names(block: Block) -> list[str]:
    tree = folder_tree(block)
    if tree and not any(branch.gloss.strip() for branch in tree):
        names = [branch.name for branch in tree if branch.name]
    else:
        names = [span.text for span in block.spans if block.kind == "item" and block.text == f"`{span.text}`"]
    return [name.rstrip("/").rpartition("/")[2] for name in names]


def _is_protected(repo: Repo, scales: Scales, block: Block) -> bool:
    """Whether it holds a command, a security rule, an import or a warning, or the user keeps it."""
    document = scales.document
    needed = {*essentials.rule_lines(document), *essentials.import_lines(repo, document.path)}
    return (
        not needed.isdisjoint(block_lines(block))
        or bool(scales.hold_on(block.line, block.end_line))
        or (bool(mentions_in(document, block)) and not folder_tree(block))
        or is_a_warning(document, block)
    )


def _names_a_command(block: Block) -> bool:
    """Without backticks: "keep it clean with cargo clippy", "call make tidy". Not "make sure"."""
    said = [word.strip("*_\"'(),;:!?").rstrip(".") for word in block.text.split()]
    return any(
        word.startswith(("./", "--"))
        or word.endswith((".sh", ".py"))
        or (word.lower() in PROGRAMS and (word.lower() not in ENGLISH or before.lower() in _BEFORE_A_COMMAND))
        for before, word in pairwise(("", *said))
    )


def _whole_units(repo: Repo, scales: Scales, section: Section, proposed: set[Block]) -> set[Block]:
    document, units = scales.document, units_of(scales.document, section)
    frames = {
        it for it in units.held if _only_introduces(document, it) and not _is_protected(repo, scales, it)
    }
    gone, before = proposed | frames, None
    while gone != before:
        before = set(gone)
        gone -= units.with_context(block for block in section.blocks if block not in gone)
        for block in section.blocks:
            # A gap in a numbered list changes what "rule 3" means.
            if block.ordered and (not gone.issuperset(units.steps(block)) or _cites_numbers(document)):
                gone.discard(block)
            is_announcing = block.text.endswith(COLONS) or points_ahead(document, block)
            if block not in gone and is_announcing and gone.issuperset(units.held.get(block, ())):
                gone.difference_update(units.whole(block))
    # Nested bullets can open on one line.
    staying = lines_of(block for block in section.blocks if block not in gone)
    return {block for block in gone if staying.isdisjoint(block_lines(block))}


def _only_introduces(document: Document, block: Block) -> bool:
    is_label = block.text.endswith(COLONS) or block.text == block.bold or len(block.text.split()) <= 2
    return is_header(block) or (
        is_label and announces(block) and len(sentences_of(document, block)) == 1 and not block.links
    )


def _is_referred_to(repo: Repo, document: Document, section: Section) -> bool:
    """By a link, or by its name in another section."""
    names = {f"#{anchor}" for anchor, line in anchors(document).items() if line == section.line}
    others = [
        it for it in document.blocks if it.section is not section and it not in contents_entries(document)
    ]
    is_linked = any(unquote(link.target).lower() in names for block in others for link in block.links)
    is_named = bool(section.title) and any(section.title in it.text for it in others if it.kind != "heading")
    return is_linked or is_named or section.line in linked_from_elsewhere(repo, document.path)


@fact
def _cites_numbers(document: Document) -> bool:
    return any(cites_a_number(document, block) for block in document.blocks if block.kind != "heading")
