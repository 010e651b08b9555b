"""What the paths written beside an absent one say about it."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.paths import PathMention, paths_in, series_with
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.layout import lookup

SAMPLE = 40
"""Enough of a list, or of a section, to tell what it is about."""


class Company(NamedTuple):
    """The members of one list, table, series or section."""

    size: int
    real: int
    holders: Counter[str]
    """From how many of the members each folder leads to something real."""
    is_series: bool

    @property
    def is_mostly_real(self) -> bool:
        return self.real >= max(2, self.size * 2 / 3)

    @property
    def is_all_absent(self) -> bool:
        return self.size > 1 and not self.real

    @property
    def folder(self) -> str | None:
        """The folder whose contents most of them are."""
        best = min(self.holders, key=lambda holder: (-self.holders[holder], len(holder), holder), default="")
        return best if self.holders[best] >= max(2, self.size * 2 / 3) else None


def company_of(repo: Repo, document: Document, mention: PathMention) -> Company:
    """The series that it stands in, or else the list or table in which it is the first path of an entry."""
    block, series = mention.block, series_with(document, mention)
    if len(series) > 1 or block.kind not in ("item", "row") or paths_in(document, block)[0] is not mention:
        return _gather(repo, series, is_series=True)
    return entries_beside(repo, document, block.section, block.parent)


@fact
def entries_beside(repo: Repo, document: Document, section: Section, holder: Block | None) -> Company:
    blocks = (block for block in section.blocks if block.parent is holder and block.kind in ("item", "row"))
    return _gather(repo, (paths[0] for block in blocks if (paths := paths_in(document, block))))


@fact
def paths_of_section(repo: Repo, document: Document, section: Section) -> Company:
    return _gather(repo, (mention for block in section.blocks for mention in paths_in(document, block)))


def _gather(repo: Repo, mentions: Iterable[PathMention], is_series: bool = False) -> Company:
    paths = {
        mention.tail for mention in islice(mentions, SAMPLE) if mention.is_closed or mention.form == "code"
    }
    found = [_holders(repo, path) for path in paths]
    holders = Counter(folder for each in found for folder in each)
    return Company(len(paths), sum(map(bool, found)), holders, is_series)


@fact
def _holders(repo: Repo, path: str) -> frozenset[str]:
    inner = len(parent(path))
    return frozenset(
        parent(real)[: len(parent(real)) - inner].rstrip("/") for real in lookup.ending_with(repo, path)
    )
