"""The paths that a context file presents as this repository's, and that are not there."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.claims.paths.anchors import anchored_place
from ctxaudit.claims.paths.mentions import all_mentions, is_made_by_a_command, place_of, status_of
from ctxaudit.claims.paths.past import former_place, weigh
from ctxaudit.claims.paths.peers import is_entry, peers_of
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.claims.provenance import describes_this_repository, provenance
from ctxaudit.documents import Document
from ctxaudit.prose.paths import PathMention
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import is_a_destination, is_cited, is_conditional, is_in_a_recipe, is_in_doubt
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import CODE_ROOTS, is_a_changelog
from ctxaudit.repo.history import Removal, removals
from ctxaudit.repo.paths import is_within, parent
from ctxaudit.toolchain.layout.successor import successor

MAX_ABSENT = 300


class StalePath(NamedTuple):
    mention: PathMention
    place: str
    """Where the text says that it is, from the root. A path that no folder ties down stays as written."""
    removal: Removal | None
    is_proven: bool
    """Whether history or a link's syntax shows that it was meant as real, so that no wording is relied on."""


def stale_paths(repo: Repo, file: ContextFile, document: Document) -> Iterator[StalePath]:
    origin = provenance(repo, file).kind
    if is_a_changelog(file.path) or (origin == "template" and file.role != "skill"):
        return
    view, is_ours = Viewpoint(repo, file, document), describes_this_repository(repo, file)
    # Of a file that is written for any project, only what comes with it can be held against this one.
    mentions = (m for m in all_mentions(view, is_ours) if is_ours or view.is_bundled(m))
    absent = list(islice((mention for mention in mentions if not view.finds(mention)), MAX_ABSENT))
    former = {mention: place for mention in absent if (place := former_place(view, mention))}
    removed = removals(repo, former.values()) if former else {}
    found: list[StalePath] = []
    for mention in absent:
        removal = removed.get(former.get(mention, ""))
        weight = weigh(view, mention, removal) if removal else "unknown"
        if removal and weight in ("proof", "hint"):
            stale = StalePath(mention, removal.path, removal, weight == "proof")
        elif weight == "unknown" and (place := anchored_place(view, mention)):
            if not _is_asserted(view, mention, place, absent):
                continue
            is_proven = mention.form == "link" and not is_in_doubt(*place_of(document, mention))
            stale = StalePath(mention, place, removal, is_proven)
        else:
            continue
        if not view.is_untracked(mention, stale.place) and not any(_covers(one, stale) for one in found):
            found.append(stale)
    yield from found


def _is_asserted(view: Viewpoint, mention: PathMention, place: str, absent: Sequence[PathMention]) -> bool:
    """Whether the text says that it exists, and nowhere says why it or its folder might not."""
    document = view.document
    status, (clause, span) = status_of(document, mention), place_of(document, mention)
    if is_placeholder(mention.path) or "XX" in mention.glob:
        return False
    if status == "hypothetical" and view.has_changed_ending(mention):
        return not is_conditional(clause, span) and clause.force != "ban"
    if status == "example" and is_entry(mention):
        # A list of a folder's files, which happen to be called examples.
        return peers_of(view.repo, document, mention).folder == parent(place) != ""
    if status != "present" or (mention.form != "link" and is_in_doubt(clause, span)):
        return False
    may_be_made_up = mention.form != "link" and mention.is_file and not is_cited(clause, span)
    if may_be_made_up and is_in_a_recipe(clause) and not successor(view.repo, place):
        return False
    if any(_may_name_a_repository(view, other) for other in absent if _precedes(other, mention, clause)):
        return False
    alike = (
        other
        for other in absent
        if is_within(mention.path, other.path) or mention.path.endswith(f"/{other.path}")
    )
    is_explained = any(_explains(view, other, mention) for other in alike)
    return not is_explained and not is_made_by_a_command(document, mention.path)


def _precedes(other: PathMention, mention: PathMention, clause: Clause) -> bool:
    """In the same sentence."""
    return other.block is mention.block and clause.sentence[0].start <= other.span[0] < mention.span[0]


def _may_name_a_repository(view: Viewpoint, mention: PathMention) -> bool:
    """`acme/shop-docs`. The paths that follow it are that repository's."""
    owner, _, name = mention.path.partition("/")
    is_a_slug = mention.form == "code" and not (mention.is_closed or mention.start) and "/" not in name
    return is_a_slug and owner not in CODE_ROOTS and owner not in view.repo.folders_by_name


def _explains(view: Viewpoint, other: PathMention, mention: PathMention) -> bool:
    status = status_of(view.document, other)
    if status == "planned" and other.is_folder and other.path.partition("/")[0] in CODE_ROOTS - {"docs"}:
        # "Create handlers in `src/handlers/`" does not say that the folder is yet to be made.
        return not is_a_destination(*place_of(view.document, other))
    return status not in ("present", "example") and (status != "hypothetical" or other.path == mention.path)


def _covers(earlier: StalePath, later: StalePath) -> bool:
    """A line has one finding for a place, and what is listed under an absent folder has none of its own."""
    one, other = earlier.mention, later.mention
    if one.line == other.line:
        return earlier.place == later.place
    is_drawn_under = other.form == "tree" and other.block is one.block and is_within(other.path, one.path)
    is_under = other.block.parent is one.block or is_drawn_under
    return is_under and one.is_folder and ("/" not in later.place or is_within(later.place, earlier.place))
