"""History as evidence that a path was meant as real."""

from collections.abc import Mapping, Sequence
from itertools import islice

from ctxaudit.claims.paths.mentions import place_of, status_of
from ctxaudit.claims.paths.peers import is_among_branch_prefixes, is_in_a_real_series
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import NEARBY, Viewpoint
from ctxaudit.claims.proof import Weight, commit_that_wrote, named_before, tells_of_no_absence, written_before
from ctxaudit.claims.provenance import OWN_ROLES
from ctxaudit.prose.paths import (
    PathMention,
    is_in_a_naming_rule,
    is_one_of_its_spellings,
    leads_to_another,
    path_mentions,
)
from ctxaudit.prose.placeholders import has_slot
from ctxaudit.prose.status import hints_at_a_removal, is_conditional, is_in_doubt, is_indefinite
from ctxaudit.repo import Repo, history, patterns
from ctxaudit.repo.file_names import CODE_ROOTS, is_a_note, is_in_every_project, surely_names_one_file
from ctxaudit.repo.ignore import is_ignored, is_own
from ctxaudit.repo.paths import basename, is_within, join
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.untracked import is_named_like_output

_KEEPERS = (".gitkeep", ".keep")
_MODULE_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".py")


def former_places(absent: Mapping[Viewpoint, Sequence[Absent]]) -> dict[Absent, str]:
    """Where git once held each. It is not asked when the ignore files account for all of them."""
    asked = [(view, one) for view in absent for one in absent[view] if _is_plainly_a_path(view, one.mention)]
    if all(_is_ignored(view, one.mention) for view, one in asked):
        return {}
    places = ((view, one, _former_place(view, one)) for view, one in asked)
    return {one: place for view, one, place in places if place and not _is_ignored(view, one.mention)}


def _is_plainly_a_path(view: Viewpoint, mention: PathMention) -> bool:
    if mention.is_closed or mention.start == "@/":
        return True
    return "/" in mention.path and bool(
        mention.path.partition("/")[0] in CODE_ROOTS or view.rooted_place(mention)
    )


def _is_ignored(view: Viewpoint, mention: PathMention) -> bool:
    return is_ignored(view.repo, mention.path + "/" * mention.is_folder)


def _former_place(view: Viewpoint, absent: Absent) -> str | None:
    """As written, or else the latest of the paths that end so."""
    mention = absent.mention
    former = history.former_paths(view.repo)
    if mention.glob and (folder := next(filter(view.repo.is_dir, view.places(mention)), None)):
        inside = (path for paths in former.values() for path in paths if is_within(path, folder))
        return next(filter(patterns.glob(f"**/{mention.tail}/{mention.glob}"), inside), None)
    names = [mention.tail + ending for ending in _MODULE_ENDINGS[: 1 if mention.is_closed else None]]
    held = [
        path for name in names for path in former.get(basename(name), ()) if f"/{path}".endswith(f"/{name}")
    ]
    if absent.is_real_elsewhere or not held:
        return absent.place if absent.place in held else None
    if exact := next((path for path in held if _is_as_written(view, absent, path)), None):
        return exact
    if mention.form == "link" or lookup.ending_with(view.repo, mention.tail):
        return None
    # A folder of templates that the text itself names is no other project's.
    own = (path for path in held if is_own(path.removesuffix(mention.tail) + "-"))
    return next((path for path in own if is_within(path, view.file.scope)), None)


def _is_as_written(view: Viewpoint, absent: Absent, path: str) -> bool:
    """Whether the text gives this very place, and not only its tail."""
    mention = absent.mention
    places = [
        *view.places(mention),
        *(join(folder, mention.path) for folder in view.folders_named_near(mention)),
    ]
    if absent.tie == "listed":
        places += [absent.place]
    if mention.start == "@/":
        places += [join("src", mention.path)]
    if mention.glob:
        return any(is_within(path, place) for place in places)
    return path in places or (not mention.is_closed and path.rpartition(".")[0] in places)


def weigh(view: Viewpoint, absent: Absent, removal: history.Removal) -> Weight:
    """What it shows that git once held the path."""
    repo, document, mention = view.repo, view.document, absent.mention
    status, place = status_of(document, mention), place_of(document, mention)
    is_transient = removal.recurs or _was_kept_empty(repo, removal.path)
    if status == "gone" or is_transient or _is_the_title(mention) or history.is_left_out(repo, removal):
        return "harmless"
    is_exact, is_source = _is_as_written(view, absent, removal.path), surely_names_one_file(mention.path)
    is_lone = "/" not in mention.path
    if _may_be_absent(view, mention) or is_among_branch_prefixes(document, mention):
        return "harmless"
    if is_lone and not is_exact and (place[0].force == "ban" or _names_a_kind(view, mention)):
        return "harmless"
    if is_lone and is_in_every_project(mention.path):
        return "unknown"
    # A lone name may be a convention that outlives the files which bore it.
    is_identified = is_exact or not is_lone or (is_source and _had_one_bearer(view, mention))
    # Unmarked or as an argument, it may also be a word, or what a program writes.
    is_unsure = absent.is_real_elsewhere or (is_lone and mention.form in ("bare", "input", "argument"))
    if written_before(repo, document, mention.line, removal):
        if status == "present" and (is_exact or not is_named_like_output(repo, mention.path)):
            if is_unsure or not is_identified or (is_lone and is_in_doubt(*place)):
                return "hint"
            # Git keeps no empty folder, so a text may well describe one that only at times has files.
            is_a_folder = mention.is_folder and not mention.glob
            return "proof" if not is_a_folder or _was_real_when_written(view, mention, removal) else "hint"
        # What the text has its reader make may have been made and removed since.
        is_specific = is_exact and (is_source or not is_lone) and not is_unsure
        may_be_meant = is_specific or (status != "planned" and is_in_a_real_series(repo, document, mention))
        if may_be_meant and _was_real_when_written(view, mention, removal):
            return "proof" if is_specific and status == "example" else "hint"
    elif (
        is_named_like_output(repo, mention.path)
        or leads_to_another(mention)
        or is_one_of_its_spellings(document, mention)
    ):
        return "harmless"
    elif is_lone and has_slot(mention.written):
        return "unknown"  # As often a route.
    elif is_exact and "/" in mention.written and status in ("present", "example"):
        if status == "present" and view.is_standing and not is_lone and tells_of_no_absence(*place):
            return "proof" if named_before(repo, document, mention.written, removal) else "hint"
        return "unknown" if hints_at_a_removal(*place) else "hint"
    elif is_source and status == "present" and not is_a_note(mention.path) and mention.form != "bare":
        return "unknown" if place[0].force == "ban" or is_in_doubt(*place) else "hint"
    return "unknown"


def _is_the_title(mention: PathMention) -> bool:
    """A title names its own document, which may since have been renamed."""
    is_a_name = "/" not in mention.path and mention.path.endswith(".md")
    return is_a_name and mention.line == 1 and mention.block.kind == "heading"


def _was_real_when_written(view: Viewpoint, mention: PathMention, removal: history.Removal) -> bool:
    first = commit_that_wrote(view.repo, view.document, mention.line)
    return bool(first and history.had(view.repo, first, removal.path))


def _was_kept_empty(repo: Repo, folder: str) -> bool:
    """Such a folder was there for a program to fill, which may now make it for itself."""
    former = history.former_paths(repo)
    kept = [path for name in _KEEPERS for path in former.get(name, ()) if is_within(path, folder)]
    if not kept or folder.partition("/")[0] in CODE_ROOTS:
        return False
    inside = (path for paths in former.values() for path in paths if is_within(path, folder))
    return all(any(is_within(keeper, path) for keeper in kept) for path in inside)


def _may_be_absent(view: Viewpoint, mention: PathMention) -> bool:
    """Whether the text says "if `x` exists" of this path, here or elsewhere."""
    document = view.document
    alike = islice((other for other in path_mentions(document) if other.path == mention.path), NEARBY)
    return any(
        status_of(document, other) == "hypothetical" and is_conditional(*place_of(document, other))
        for other in (mention, *alike)
    )


def _had_one_bearer(view: Viewpoint, mention: PathMention) -> bool:
    return len(history.former_paths(view.repo).get(mention.path, ())) == 1


def _names_a_kind(view: Viewpoint, mention: PathMention) -> bool:
    """Whether the text puts the name under a slot (`plugins/<name>/hooks.py`), or says "a `hooks.py`".

    A skill's lone name for a document is mostly that of one which it has the agent write for each task.
    """
    document = view.document
    if view.file.role not in OWN_ROLES and mention.path.endswith(".md"):
        return True
    if is_in_a_naming_rule(document, mention):
        return True
    if any(f"{mark}/{mention.path}" in document.text for mark in ">}]*"):
        return True
    alike = (other for other in path_mentions(document) if other.path == mention.path)
    return any(is_indefinite(*place_of(document, other)) for other in islice(alike, NEARBY))
