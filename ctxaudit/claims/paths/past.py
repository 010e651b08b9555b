"""History as evidence that a path was meant as real."""

from ctxaudit.claims.paths.mentions import place_of, status_of
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.claims.proof import Weight, commit_that_wrote, tells_of_no_absence, written_before
from ctxaudit.prose.paths import PathMention
from ctxaudit.prose.reading import clause_at
from ctxaudit.repo import history, patterns
from ctxaudit.repo.file_names import CODE_ROOTS, is_a_note, is_in_every_project, surely_names_one_file
from ctxaudit.repo.ignore import is_foreign, is_ignored, is_template
from ctxaudit.repo.paths import basename, is_within, join
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.untracked import is_named_like_output

_MODULE_ENDINGS = ("", ".ts", ".tsx", ".js", ".jsx", ".py")


def former_place(view: Viewpoint, mention: PathMention) -> str | None:
    """Where git once held it: as written, or else the latest of the paths that end so."""
    is_rooted = mention.path.partition("/")[0] in CODE_ROOTS or view.rooted_place(mention)
    if not (mention.is_closed or mention.start == "@/" or (is_rooted and "/" in mention.path)):
        return None
    if is_ignored(view.repo, mention.path + "/" * mention.is_folder):
        return None
    former = history.former_paths(view.repo)
    if mention.glob and (folder := next(filter(view.repo.is_dir, view.places(mention)), None)):
        inside = (path for paths in former.values() for path in paths if is_within(path, folder))
        return next(filter(patterns.glob(f"**/{mention.tail}/{mention.glob}"), inside), None)
    names = [mention.tail + ending for ending in _MODULE_ENDINGS[: 1 if mention.is_closed else None]]
    held = [
        path for name in names for path in former.get(basename(name), ()) if f"/{path}".endswith(f"/{name}")
    ]
    if exact := next((path for path in held if _is_as_written(view, mention, path)), None):
        return exact
    if mention.form == "link" or lookup.ending_with(view.repo, mention.tail):
        return None
    own = (path for path in held if not is_foreign(path) and not is_template(path))
    return next((path for path in own if is_within(path, view.file.scope)), None)


def _is_as_written(view: Viewpoint, mention: PathMention, path: str) -> bool:
    """Whether the text gives this very place, and not only its tail."""
    places = [
        *view.places(mention),
        *(join(folder, mention.path) for folder in view.folders_named_near(mention)),
    ]
    if mention.start == "@/":
        places += [join("src", mention.path)]
    if mention.glob:
        return any(is_within(path, place) for place in places)
    return path in places or (not mention.is_closed and path.rpartition(".")[0] in places)


def weigh(view: Viewpoint, mention: PathMention, removal: history.Removal) -> Weight:
    """What it shows that git once held the path."""
    repo, document = view.repo, view.document
    status = status_of(document, mention)
    if status == "gone" or history.comes_and_goes(repo, removal.path) or history.is_left_out(repo, removal):
        return "harmless"
    is_exact, is_source = _is_as_written(view, mention, removal.path), surely_names_one_file(mention.path)
    if "/" not in mention.path and is_in_every_project(mention.path):
        return "unknown"
    is_specific = is_source or "/" in mention.path
    if written_before(repo, document, mention.line, removal):
        if status == "present" and (is_exact or not is_named_like_output(repo, mention.path)):
            return "proof" if is_exact or is_specific else "hint"
        # What the text has its reader make may have been made and removed since.
        first = commit_that_wrote(repo, document, mention.line) if is_exact and is_specific else None
        if first and history.had(repo, first, removal.path):
            is_harmless = status == "hypothetical" or (status == "planned" and mention.is_file)
            return "hint" if is_harmless else "proof"
    elif is_named_like_output(repo, mention.path):
        return "harmless"
    elif is_exact and "/" in mention.written and status in ("present", "example"):
        is_plain = tells_of_no_absence(*place_of(document, mention))
        return "proof" if view.is_standing and is_plain and status == "present" else "hint"
    elif is_source and status == "present" and not is_a_note(mention.path) and mention.form != "bare":
        return "unknown" if clause_at(document, mention.block, mention.span[0]).force == "ban" else "hint"
    return "unknown"
