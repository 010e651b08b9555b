"""What the paths listed beside an absent one say about it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.claims.paths.viewpoint import NEARBY, Viewpoint
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.paths import PathMention, paths_in
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import CODE_ROOTS
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.layout import lookup

BRANCH_PREFIXES = words("feat feature fix bugfix hotfix chore refactor release docs test tests ci perf style")
_SAMPLE = 40
"""Enough of a list to tell what it is about."""
_LONGEST_JOINT = len(", and ")
_GLOSS = re.compile(r"\s*(?:$|[-–—:：|(（,/+→])")


class Peers(NamedTuple):
    """The members of one list, table column or series."""

    size: int
    real: int
    holders: Counter[str]
    """From how many of the members each folder leads to something real."""

    @property
    def is_mostly_real(self) -> bool:
        return self.real >= max(2, self.size * 2 / 3)

    @property
    def folder(self) -> str | None:
        """The folder whose contents most of them are."""
        best = min(self.holders, key=lambda holder: (-self.holders[holder], len(holder), holder), default="")
        return best if self.holders[best] >= max(2, self.size * 2 / 3) else None


@fact
def has_a_real_path(view: Viewpoint, section: Section) -> bool:
    """Among a section's first paths."""
    named = (one for block in section.blocks for one in paths_in(view.document, block) if one.is_closed)
    return any(map(view.finds, islice(named, NEARBY)))


def is_among_branch_prefixes(document: Document, mention: PathMention) -> bool:
    """As `docs/` is beside `feature/` and `fix/`."""
    blocks = mention.block.section.blocks[:_SAMPLE] if mention.path in BRANCH_PREFIXES else ()
    named = {it.path for block in blocks for it in paths_in(document, block)}
    return len(named & BRANCH_PREFIXES - CODE_ROOTS) > 1


def is_entry(mention: PathMention) -> bool:
    """Whether the path is what its list item or table cell is about: "`src/a.py`: parser"."""
    text, (start, end) = mention.block.text, mention.span
    if mention.block.kind not in ("item", "row") or not _GLOSS.match(text, end):
        return False
    return not any(map(str.isalnum, text[:start].rpartition(" | ")[2]))


def peers_of(repo: Repo, document: Document, mention: PathMention) -> Peers:
    """The entries of its list or table, or else the series that it stands in."""
    series = _series_with(document, mention)
    if any(map(is_entry, series[:1])):
        return _entries(repo, document, mention.block.section, mention.block.parent)
    return _gather(repo, series)


def neighbours_of(repo: Repo, document: Document, mention: PathMention) -> Peers:
    """Its peers, or else the first path of each item in its list: "- Views (in `views/`) are pure"."""
    block, peers = mention.block, peers_of(repo, document, mention)
    if peers.size > 1 or block.kind != "item" or paths_in(document, block)[:1] != [mention]:
        return peers
    return _first_of_items(repo, document, block.section, block.parent, mention.is_folder)


def is_in_a_real_series(repo: Repo, document: Document, mention: PathMention) -> bool:
    """Whether the words that it stands under also cover a real path: "`a`, `b` or `c`"."""
    return _gather(repo, _series_with(document, mention)).real > 0


def listed_in(view: Viewpoint, mention: PathMention) -> str | None:
    """The folder whose contents it is listed among: one that is named above it, or that has most of them."""
    repo = view.repo
    peers = (neighbours_of if view.is_standing else peers_of)(repo, view.document, mention)
    for owner in view.named_above(mention.block) if is_entry(mention) else ():
        for folder in lookup.folders_ending_with(repo, owner.path):
            if peers.holders[folder] >= max(1, peers.size / 3):
                return folder
    most = peers.folder
    return most if most is not None and repo.is_dir(parent(join(most, mention.path))) else None


def _series_with(document: Document, mention: PathMention) -> list[PathMention]:
    series: list[PathMention] = []
    for other in (other for other in paths_in(document, mention.block) if other.form == mention.form):
        if series and other.span[0] - series[-1].span[1] > _LONGEST_JOINT:
            if mention in series:
                break
            series = []
        series.append(other)
    return series


@fact
def _entries(repo: Repo, document: Document, section: Section, holder: Block | None) -> Peers:
    blocks = (block for block in section.blocks if block.parent is holder)
    return _gather(repo, (one for block in blocks for one in paths_in(document, block) if is_entry(one)))


@fact
def _first_of_items(
    repo: Repo, document: Document, section: Section, holder: Block | None, is_folder: bool
) -> Peers:
    items = (block for block in section.blocks if block.parent is holder and block.kind == "item")
    firsts = (one for block in items for one in paths_in(document, block)[:1])
    return _gather(repo, (one for one in firsts if one.is_folder == is_folder))


def _gather(repo: Repo, mentions: Iterable[PathMention]) -> Peers:
    paths = {
        one.tail for one in islice(mentions, _SAMPLE) if one.is_closed or one.form == "code" or is_entry(one)
    }
    found = [_holders(repo, path) for path in paths]
    return Peers(len(paths), sum(map(bool, found)), Counter(folder for each in found for folder in each))


@fact
def _holders(repo: Repo, path: str) -> frozenset[str]:
    inner = len(parent(path))
    return frozenset(
        parent(real)[: len(parent(real)) - inner].rstrip("/") for real in lookup.ending_with(repo, path)
    )
