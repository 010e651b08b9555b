"""Whether the text says that an absent path exists."""

from collections.abc import Sequence

from ctxaudit.claims.paths.mentions import is_made_by_a_command, place_of, status_of
from ctxaudit.claims.paths.peers import is_entry
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import NEARBY, Viewpoint
from ctxaudit.prose.paths import PathMention, paths_in, stands_for_any
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import is_a_destination, is_cited, is_conditional, is_in_a_recipe, is_in_doubt
from ctxaudit.repo.file_names import CODE_ROOTS
from ctxaudit.repo.paths import is_within
from ctxaudit.toolchain.layout.successor import successor


def is_asserted(view: Viewpoint, absent: Absent, others: Sequence[Absent]) -> bool:
    """Whether its clause says so, and no other says why it or its folder might not."""
    document, mention = view.document, absent.mention
    if is_placeholder(mention.path) or "XX" in mention.glob:
        return False
    status, (clause, span) = status_of(document, mention), place_of(document, mention)
    if status == "hypothetical" and view.has_changed_ending(mention):
        return not is_conditional(clause, span) and clause.force != "ban"
    if status == "example" and is_entry(mention):
        # A list of a folder's files, which happen to be called examples.
        return absent.tie == "listed"
    if status != "present" or (mention.form != "link" and is_in_doubt(clause, span)):
        return False
    may_be_made_up = mention.form != "link" and mention.is_file and not is_cited(clause, span)
    if may_be_made_up and is_in_a_recipe(clause) and not successor(view.repo, absent.place):
        return False
    if stands_for_any(mention, view.repo.folders_by_name) or _follows_a_repository(view, mention, clause):
        return False
    alike = (
        other
        for other, *_ in others
        if is_within(mention.path, other.path) or mention.path.endswith(f"/{other.path}")
    )
    is_explained = any(_explains(view, other, mention) for other in alike)
    return not is_explained and not is_made_by_a_command(document, mention.path)


def _follows_a_repository(view: Viewpoint, mention: PathMention, clause: Clause) -> bool:
    """The paths after `acme/shop-docs` in a sentence are that repository's."""
    for other in paths_in(view.document, mention.block)[:NEARBY]:
        owner, _, name = other.path.partition("/")
        is_a_slug = other.form == "code" and not (other.is_closed or other.start) and "/" not in name
        is_before = clause.sentence[0].start <= other.span[0] < mention.span[0]
        if is_a_slug and is_before and owner not in CODE_ROOTS and owner not in view.repo.folders_by_name:
            return True
    return False


def _explains(view: Viewpoint, other: PathMention, mention: PathMention) -> bool:
    status = status_of(view.document, other)
    if status == "planned" and other.is_folder and other.path.partition("/")[0] in CODE_ROOTS - {"docs"}:
        # "Create handlers in `src/handlers/`" does not say that the folder is yet to be made.
        return not is_a_destination(*place_of(view.document, other))
    return status not in ("present", "example") and (status != "hypothetical" or other.path == mention.path)
