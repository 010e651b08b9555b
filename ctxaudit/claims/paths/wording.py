"""Whether the text says that an absent path exists."""

from collections.abc import Sequence

from ctxaudit.claims.paths.mentions import is_made_by_a_command, place_of, status_of
from ctxaudit.claims.paths.peers import has_a_real_path, is_in_a_real_series, neighbours_of
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import NEARBY, Viewpoint
from ctxaudit.prose.paths import PathMention, is_one_of_its_spellings, paths_in, stands_for_any
from ctxaudit.prose.placeholders import is_placeholder, names_its_kind
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import (
    hints_at_a_removal,
    is_a_destination,
    is_cited,
    is_conditional,
    is_in_a_recipe,
    is_in_doubt,
)
from ctxaudit.repo.file_names import CODE_ROOTS
from ctxaudit.repo.paths import basename, is_within
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.successor import successor


def is_asserted(view: Viewpoint, absent: Absent, others: Sequence[Absent]) -> bool:
    """Whether its clause says so, and no other says why it or its folder might not."""
    document, mention = view.document, absent.mention
    if is_placeholder(mention.path) or "XX" in mention.glob:
        return False
    if mention.form == "input" and names_its_kind(mention.path):
        return False
    status, (clause, span) = status_of(document, mention), place_of(document, mention)
    if "<" in mention.written and clause.force == "order" and mention.block.kind != "code":
        return False  # It says what to call a new file, and the first such file makes the folder.
    if status == "hypothetical" and view.has_changed_ending(mention):
        return not is_conditional(clause, span) and clause.force != "ban"
    if status == "present":
        is_said = mention.form == "link" or not _may_be_made_up(view, absent)
    elif status == "example":
        is_said = _is_only_called_an_example(view, absent, clause)
    else:
        is_said = _is_a_home_for_code(view, mention) and has_a_real_path(view, mention.block.section)
    if not is_said:
        return False
    if is_one_of_its_spellings(document, mention) or _is_one_of_two_layouts(view, mention, others):
        return False
    if stands_for_any(mention, clause, view.repo.folders_by_name) or _follows_a_repository(
        view, mention, clause
    ):
        return False
    alike = (
        other
        for other, *_ in others
        if is_within(mention.path, other.path) or mention.path.endswith(f"/{other.path}")
    )
    is_explained = any(_explains(view, other, mention) for other in alike)
    return not is_explained and not is_made_by_a_command(document, mention.path)


def _is_one_of_two_layouts(view: Viewpoint, mention: PathMention, others: Sequence[Absent]) -> bool:
    """One file in two places, neither of them real, shows where such files go."""
    beside = (other for other, *_ in others if other.block is mention.block and other.path != mention.path)
    alike = (other for other in beside if other.is_file and basename(other.path) == basename(mention.path))
    clauses = (place_of(view.document, one)[0] for other in alike for one in (mention, other))
    return any(clause.link == "contrast" or clause.force == "ban" for clause in clauses)


def _follows_a_repository(view: Viewpoint, mention: PathMention, clause: Clause) -> bool:
    """The paths after `acme/shop-docs` or `~/work/shop` in a sentence are that repository's."""
    before = (it for it in mention.block.spans if clause.sentence[0].start <= it.start < mention.span[0])
    if any(it.text.startswith("~/") and "." not in it.text for it in before):
        return True
    for other in paths_in(view.document, mention.block)[:NEARBY]:
        owner, _, name = other.path.partition("/")
        is_a_slug = other.form == "code" and not (other.is_closed or other.start) and "/" not in name
        is_before = clause.sentence[0].start <= other.span[0] < mention.span[0]
        if is_a_slug and is_before and owner not in CODE_ROOTS and owner not in view.repo.folders_by_name:
            return True
    return False


def _may_be_made_up(view: Viewpoint, absent: Absent) -> bool:
    """Whether a hint or a heading suggests so, and no real path near it shows otherwise."""
    repo, mention, is_rooted = view.repo, absent.mention, absent.tie == "rooted"
    clause, span = place_of(view.document, mention)
    if is_in_doubt(clause, span):
        has_moved = is_rooted and lookup.abbreviates(repo, mention.path, mention.is_folder)
        return not has_moved or hints_at_a_removal(clause, span)
    if not mention.is_file or is_cited(clause, span) or not is_in_a_recipe(clause):
        return False
    is_a_step = is_rooted and is_a_destination(clause, span)
    return not (is_a_step or successor(repo, absent.place))


def _is_only_called_an_example(view: Viewpoint, absent: Absent, clause: Clause) -> bool:
    """A link's label or a list of a folder's files may speak of examples, and steps may show real files."""
    mention = absent.mention
    if mention.form == "link":
        return (
            clause.text.strip(" .:") == mention.block.text[slice(*mention.span)] and clause.governor is clause
        )
    if absent.tie == "rooted" and is_in_a_real_series(view.repo, view.document, mention):
        return True
    is_inherited = clause.governor.block is not mention.block
    is_placed = absent.tie == "listed" or (absent.tie == "rooted" and is_inherited)
    return is_placed and neighbours_of(view.repo, view.document, mention).is_mostly_real


def _is_a_home_for_code(view: Viewpoint, mention: PathMention) -> bool:
    """An order to "create handlers in `src/handlers/`" does not say that the folder is yet to be made."""
    is_for_code = mention.is_folder and mention.path.partition("/")[0] in CODE_ROOTS - {"docs"}
    is_planned = is_for_code and status_of(view.document, mention) == "planned"
    return is_planned and is_a_destination(*place_of(view.document, mention))


def _explains(view: Viewpoint, other: PathMention, mention: PathMention) -> bool:
    status = status_of(view.document, other)
    if status in ("present", "example") or _is_a_home_for_code(view, other):
        return False
    return status != "hypothetical" or other.path == mention.path
