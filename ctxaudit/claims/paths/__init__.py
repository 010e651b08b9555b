"""The paths that context files present as this repository's, and that are not there."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.claims.paths.mentions import all_mentions
from ctxaudit.claims.paths.past import former_places, weigh
from ctxaudit.claims.paths.placing import Absent, absence
from ctxaudit.claims.paths.suspect import Suspect
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.claims.proof import read_earlier_lines
from ctxaudit.claims.provenance import describes_this_repository, generated_blocks, provenance
from ctxaudit.documents import Document
from ctxaudit.prose.paths import PathMention
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_a_changelog
from ctxaudit.repo.history import Removal, removals
from ctxaudit.repo.paths import is_within

MAX_ABSENT = 300


class StalePath(NamedTuple):
    mention: PathMention
    place: str
    """Where the text says that it is, from the root. A path that no folder ties down stays as written."""
    removal: Removal | None
    is_proven: bool
    """Whether history or a link's syntax shows that it was meant as real, so that no wording is relied on."""


def stale_paths(
    repo: Repo, documents: Iterable[tuple[ContextFile, Document]]
) -> Iterator[tuple[ContextFile, StalePath]]:
    found: dict[ContextFile, list[StalePath]] = {}
    for suspect in suspects(repo, documents):
        if suspect.is_reported():
            stale = StalePath(suspect.absent.mention, suspect.place, suspect.removal, suspect.is_proven)
            earlier = found.setdefault(suspect.view.file, [])
            if not any(_covers(one, stale) for one in earlier):
                earlier.append(stale)
                yield suspect.view.file, stale


def suspects(repo: Repo, documents: Iterable[tuple[ContextFile, Document]]) -> Iterator[Suspect]:
    """Every absent path that history does not clear. Git is asked about those of all files at once."""
    views = [Viewpoint(repo, file, document) for file, document in documents]
    absent = {view: list(islice(_absent_in(view), MAX_ABSENT)) for view in views}
    former = former_places(absent)
    removed = removals(repo, former.values()) if former else {}
    removal_of = {one: removed[place] for one, place in former.items() if place in removed}
    held = {view: [one for one in absent[view] if one in removal_of] for view in views}
    read_earlier_lines(
        repo, ((view.file.path, removal_of[one].before) for view in views for one in held[view])
    )
    for view in views:
        weights = {one: weigh(view, one, removal_of[one]) for one in held[view]}
        stale = {one.mention.block.section for one in weights if weights[one] in ("proof", "hint")}
        for one in absent[view]:
            weight = weights.get(one, "unknown")
            if weight != "harmless" and (weight == "proof" or not _is_boilerplate(view, one.mention)):
                is_amid_stale = one.mention.block.section in stale
                yield Suspect(view, one, absent[view], removal_of.get(one), weight, is_amid_stale)


def _is_boilerplate(view: Viewpoint, mention: PathMention) -> bool:
    """A block that a tool writes into many projects tells of their usual layout, and not of this one's."""
    blocks = generated_blocks(view.document)
    return mention.form != "link" and any(start <= mention.line <= end for start, end in blocks)


def _absent_in(view: Viewpoint) -> Iterator[Absent]:
    file = view.file
    if is_a_changelog(file.path) or (provenance(view.repo, file).kind == "template" and file.role != "skill"):
        return
    is_ours = describes_this_repository(view.repo, file)
    # Of a file that is written for any project, only what comes with it can be held against this one.
    for mention in all_mentions(view, is_ours) if is_ours or file.role == "skill" else ():
        if (is_ours or view.is_bundled(mention)) and (absent := absence(view, mention)):
            yield absent


def _covers(earlier: StalePath, later: StalePath) -> bool:
    """A line has one finding for a place, and what is listed under an absent folder has none of its own."""
    one, other = earlier.mention, later.mention
    if one.line == other.line:
        return earlier.place == later.place
    is_drawn_under = other.form == "tree" and other.block is one.block and is_within(other.path, one.path)
    is_under = other.block.parent is one.block or is_drawn_under
    return is_under and one.is_folder and ("/" not in later.place or is_within(later.place, earlier.place))
