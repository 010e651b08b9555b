"""What ties an absent path to this repository, where history does not prove it.

Routes, branches, modules and other projects' files are written like paths too. So the repository has to bear
the reading out: by a real folder that the path starts with, by real paths listed beside it, or by a namesake.
"""

import re
from itertools import islice

from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.lists import words
from ctxaudit.claims.paths.peers import is_entry, neighbours_of, peers_of
from ctxaudit.claims.paths.viewpoint import NEARBY, Viewpoint
from ctxaudit.prose.paths import PathMention, paths_in
from ctxaudit.prose.reading import clause_at
from ctxaudit.prose.status import is_cited
from ctxaudit.repo import file_names
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, CODE_ROOTS, USUAL_FOLDERS, extension
from ctxaudit.repo.paths import basename, escapes, is_within, join, parent
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.successor import successor
from ctxaudit.toolchain.layout.untracked import is_named_like_output

_SYSTEM_ROOTS = words("api app bin data dev etc home lib mnt opt root run srv tmp usr var workspace")
_BRANCH_PREFIXES = words("docs test tests")
_WORKSPACE_ROOTS = words("apps packages crates")
_SEVERAL_WORDS = re.compile("[a-z][-_A-Z]")
_TEST_MARK = re.compile("^test_|_(?:test|spec)$")


def anchored_place(view: Viewpoint, mention: PathMention) -> str | None:
    """Where the text says that the path is, or None when it may mean something else."""
    repo = view.repo
    if mention.form != "link" and (
        lookup.is_compiled_name(repo, mention.tail) or _stands_for_a_member(view, mention)
    ):
        return None
    if mention.form == "argument" or is_named_like_output(repo, mention.path):
        return None
    if view.is_bundled(mention):
        return join(view.home, mention.path)
    if mention.form == "link":
        return _linked(view, mention)
    if lookup.ending_with(repo, mention.tail) and not mention.glob and not _became_a_file(view, mention):
        return _moved_down(view, mention)
    if mention.start == "@/":
        return lookup.completed(repo, mention.path) if lookup.has_root_alias(repo) else None
    if mention.path.startswith(".."):
        above = join(view.home, mention.path)
        return above if mention.is_file and parent(above) and repo.is_dir(parent(above)) else None
    if mention.form == "tree":
        return _drawn(view, mention)
    if (place := view.rooted_place(mention)) is not None:
        return place if _reads_as_a_path(view, mention, place) else None
    if not mention.is_closed or mention.start == "/" or mention.form == "input":
        return mention.path if _is_a_member_of_a_workspace(view, mention) else None
    if mention.form == "code" and "/" in mention.path and lookup.in_other_case(repo, mention.path):
        return mention.path
    package = lookup.package_for(repo, mention.path) if view.is_standing else None
    if package is not None and is_within(package, view.file.scope):
        return mention.path
    place = _listed(view, mention) or _loose(view, mention)
    return None if place is None or _may_stand_for_another(view, mention) else place


def _is_a_member_of_a_workspace(view: Viewpoint, mention: PathMention) -> bool:
    """`apps/web` is a folder, even where there is no `apps`."""
    first, _, name = mention.path.partition("/")
    is_marked = mention.form != "bare" and not mention.start and view.is_standing and not mention.entered
    return is_marked and first in _WORKSPACE_ROOTS and name.isalpha() and not _is_on_a_site(mention)


def _is_on_a_site(mention: PathMention) -> bool:
    """Beside a web address, it may be that project's."""
    return "://" in mention.block.text or any("://" in link.target for link in mention.block.links)


def _linked(view: Viewpoint, mention: PathMention) -> str | None:
    # Other targets are a site's pages, or stand for an address.
    if not mention.is_closed or extension(mention.path) == "html":
        return None
    place = view.rooted_place(mention)
    if place is None and (mention.start != "/" or mention.written.startswith("mdc:")):
        place = join(view.file.scope if mention.start == "/" else view.home, mention.path)
    return None if place is None or escapes(place) else place


def _became_a_file(view: Viewpoint, mention: PathMention) -> bool:
    return mention.is_folder and not lookup.folders_ending_with(view.repo, mention.tail)


def _moved_down(view: Viewpoint, mention: PathMention) -> str | None:
    """`src/a.rs`, with no `src` in sight, is real only inside one folder that the text never leads to."""
    is_from_the_top = mention.path.startswith("src/") and mention.is_file and view.is_standing
    if not is_from_the_top or view.rooted_place(mention) or mention.form == "tree":
        return None
    return mention.path if len(lookup.ending_with(view.repo, mention.path)) == 1 else None


def _drawn(view: Viewpoint, mention: PathMention) -> str | None:
    """Drawings leave folders out and nest loosely, so the entry must be nowhere under the folder above it."""
    holders = (
        lookup.folders_ending_with(view.repo, parent(mention.path))
        if "/" in mention.path
        else [view.file.scope]
    )
    if (
        not (view.is_standing and mention.is_closed)
        or len(holders) != 1
        or lookup.abbreviates(view.repo, mention.path)
    ):
        return None
    place = join(holders[0], basename(mention.path))
    # A file in a drawing often stands for any of its kind.
    return place if mention.is_folder or successor(view.repo, place) else None


def _reads_as_a_path(view: Viewpoint, mention: PathMention, place: str) -> bool:
    """Routes, branches, protocol methods and "either/or" can all start with a real folder's name."""
    repo, first = view.repo, mention.path.partition("/")[0]
    if mention.start == "/":
        return mention.is_closed and first not in _SYSTEM_ROOTS and (mention.is_file or first in CODE_ROOTS)
    if mention.form == "input":
        # With no sign that it moved, a single file mostly stands for "any test".
        return view.is_standing and (not mention.is_file or successor(repo, place) is not None)
    if mention.is_file:
        return not _is_of_another_project(view, mention, place)
    if mention.is_folder:
        return first != "api" and (mention.form == "code" or first in CODE_ROOTS)
    # With a dot and no known extension, it is a symbol (`pkg/log.Info`) or an image.
    if "." in basename(place)[1:] or not repo.is_dir(parent(place)):
        return False
    peers, base = peers_of(repo, view.document, mention), place.removesuffix(mention.path).rstrip("/")
    if is_entry(mention) and peers.holders[base] >= max(2, peers.size / 2):
        return True
    is_deep = mention.path.count("/") > 1 and (place == mention.path or first in CODE_ROOTS)
    is_source = first in CODE_ROOTS - _BRANCH_PREFIXES or first.startswith(".")
    return mention.form == "code" and (is_deep or is_source)


def _stands_for_a_member(view: Viewpoint, mention: PathMention) -> bool:
    """`components/ui/component` is any one of them. So is `tests/test_provider/` beside "each provider"."""
    *folders, name = mention.path.split("/")
    if not mention.is_closed and f"{name}s" in folders:
        return True
    unreal = (part for part in (*folders, name) if folders and part not in view.repo.folders_by_name)
    kind = _TEST_MARK.sub("", next(unreal, "").partition(".")[0]).lower()
    text = " ".join(block.text for block in mention.block.section.blocks).lower() if kind.isalpha() else ""
    return any(f"{word} {kind} " in text for word in ("each", "every", "per"))


def _is_of_another_project(view: Viewpoint, mention: PathMention, place: str) -> bool:
    """Source in a language that the repository does not use, or a header as `#include` names it."""
    ending = extension(place)
    is_include = ending in ("h", "hpp") and place != mention.path and mention.path.count("/") == 1
    is_unused = ending in AUTHORED_EXTENSIONS and not lookup.is_of_a_kind_in_use(view.repo, place)
    return is_include or (is_unused and not view.repo.is_dir(parent(place)))


def _listed(view: Viewpoint, mention: PathMention) -> str | None:
    """One of a folder's listed contents, or of a list or series whose other members are real."""
    repo, path = view.repo, mention.path
    peers = (neighbours_of if view.is_standing else peers_of)(repo, view.document, mention)
    is_source = file_names.surely_names_one_file(basename(path))
    for owner in view.named_above(mention.block) if is_entry(mention) else ():
        for folder in lookup.folders_ending_with(repo, owner.path):
            if peers.holders[folder] >= max(1, peers.size / 3):
                return join(folder, path)
    if not peers.is_mostly_real or not (is_source or mention.is_folder):
        return None
    if peers.folder is not None and repo.is_dir(parent(place := join(peers.folder, path))):
        return place
    if mention.is_folder:
        return path if view.is_standing and mention.form == "code" and "/" not in path else None
    is_placed = _has_a_real_folder(view, path) if "/" in path else not file_names.is_a_note(path)
    return path if is_placed else None


def _loose(view: Viewpoint, mention: PathMention) -> str | None:
    """A path that no folder ties down, in the repository's own instructions."""
    repo, path = view.repo, mention.path
    first, peers = path.partition("/")[0], peers_of(repo, view.document, mention)
    is_address = "." in first[1:] and "/" in path and first not in repo.folders_by_name
    if not view.is_standing or _is_on_a_site(mention) or is_address or (peers.size > 2 and not peers.real):
        return None
    if "/" in path:
        is_usual = first in (USUAL_FOLDERS if mention.is_file else CODE_ROOTS)
        is_source = lookup.is_of_a_kind_in_use(repo, path) or (mention.is_folder and mention.form == "code")
        is_placed = _has_a_real_folder(view, path) or _is_in_a_short_named_package(view, path)
        is_own = is_usual or (is_source and (is_placed or bool(successor(repo, path))))
    else:
        is_own = _is_own_name(view, mention)
    return lookup.completed(repo, path) if is_own else None


def _is_own_name(view: Viewpoint, mention: PathMention) -> bool:
    """A name with no folder is as often of a kind of file, or of one in another project."""
    name, clause = mention.path, clause_at(view.document, mention.block, mention.span[0])
    is_source = file_names.surely_names_one_file(name) and lookup.is_of_a_kind_in_use(view.repo, name)
    if clause.force == "ban":
        return False
    if extension(name) != "sh" and not is_cited(clause, mention.span):
        return is_source and clause.force == "statement" and _is_described_among_real_paths(view, mention)
    if mention.is_folder:
        return name in CODE_ROOTS
    return file_names.is_tool_config(name) or (is_source and not file_names.is_a_note(name))


def _is_described_among_real_paths(view: Viewpoint, mention: PathMention) -> bool:
    """A source file with a name of several words, in a section that names real ones too."""
    section = mention.block.section
    if extension(mention.path) == "md" or not _SEVERAL_WORDS.search(mention.path):
        return False
    others = (other for block in section.blocks for other in paths_in(view.document, block) if other.is_file)
    return any(map(view.finds, islice(others, NEARBY)))


def _has_a_real_folder(view: Viewpoint, path: str) -> bool:
    return any(
        is_within(folder, view.file.scope) for folder in lookup.folders_ending_with(view.repo, parent(path))
    )


def _is_in_a_short_named_package(view: Viewpoint, path: str) -> bool:
    """`macros/src/a.rs` for one in `shop-macros/src`, which does not have it."""
    folder, name = parent(path), basename(path)
    namesakes = view.repo.folders_by_name.get(basename(folder), ()) if "/" in folder else ()
    holders = [real for real in namesakes if real.endswith((f"-{folder}", f"_{folder}"))]
    return bool(holders) and not any(view.repo.exists(join(real, name)) for real in holders)


def _may_stand_for_another(view: Viewpoint, mention: PathMention) -> bool:
    """A real path cut short, one that the text or a hook gives in full, or what a package exports."""
    path = mention.path
    settings = (file for agent in AGENTS.values() for file in agent.settings)
    texts = (view.document.text, *filter(None, map(view.repo.text, settings)))
    return (
        file_names.is_in_every_project(path)
        or lookup.abbreviates(view.repo, path, mention.is_folder)
        or any(f"/{path}" in text.replace(f"./{path}", "") for text in texts)
        or (mention.start == "./" and extension(path) in ("js", "mjs"))
    )
