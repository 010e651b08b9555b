"""Where in the repository the text puts a path that is not there, and what ties it to that place."""

import re
from typing import Literal, NamedTuple

from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.lists import words
from ctxaudit.claims.paths.mentions import place_of
from ctxaudit.claims.paths.peers import is_entry, listed_in
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.prose.paths import PathMention
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, CODE_ROOTS, extension, is_tool_config
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import basename, escapes, is_within, join, parent
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.successor import successor
from ctxaudit.toolchain.layout.untracked import is_named_like_output

_SYSTEM_ROOTS = words("api app bin data dev etc home lib mnt opt root run srv tmp usr var workspace")
_ONE_WORD = re.compile(r"[A-Z]?[a-z]+\.[a-z]+")
Tie = Literal["bundled", "link", "alias", "drawn", "rooted", "listed", "tail", "none"]
"""It comes with a skill, is a link's target, starts with `@/`, or is drawn under a real folder. Or it starts
with a real folder, is listed with one's contents, or has a folder that ends like a real one."""


class Absent(NamedTuple):
    mention: PathMention
    place: str
    """From the root. A path that no folder ties down stays as written."""
    tie: Tie
    is_real_elsewhere: bool = False
    """Whether only its list or its start shows that a real path with this tail is not the one meant."""

    @property
    def is_loose(self) -> bool:
        """Whether no real folder ties it down."""
        return self.tie in ("none", "tail")

    def has_another_form(self, repo: Repo) -> bool:
        """Whether it is real but for its capitals, or as a package, as a file, or with `src/` moved down."""
        mention, path = self.mention, self.mention.path
        if self.is_real_elsewhere:
            return bool(lookup.package_for(repo, self.place))
        if not (tails := lookup.ending_with(repo, mention.tail)):
            is_exact = "/" in path and mention.form == "code"
            return bool(lookup.package_for(repo, path) or (is_exact and lookup.in_other_case(repo, path)))
        if mention.is_folder:
            return not any(real in repo.folders for real in tails) and self.tie in ("rooted", "listed")
        return path.startswith("src/") and mention.is_file and len(tails) == 1 and self.tie != "rooted"


def absence(view: Viewpoint, mention: PathMention) -> Absent | None:
    """None when the text leads to something real, or to no place in the repository."""
    if view.finds(mention):
        return _misplaced(view, mention)
    if view.is_bundled(mention):
        return Absent(mention, join(view.home, mention.path), "bundled")
    if mention.form == "link":
        return _linked(view, mention)
    if mention.path.startswith(".."):
        above = join(view.home, mention.path)
        is_placed = parent(above) and view.repo.is_dir(parent(above))
        return (
            None if escapes(above) or not above else Absent(mention, above, "rooted" if is_placed else "none")
        )
    completed = lookup.completed(view.repo, mention.path)
    if mention.start == "@/":
        return Absent(mention, completed, "alias" if lookup.has_root_alias(view.repo) else "none")
    if mention.form == "tree":
        return _drawn(view, mention)
    if place := view.rooted_place(mention) or lookup.in_a_short_named_package(view.repo, mention.path):
        return Absent(mention, place, "rooted")
    if (folder := listed_in(view, mention)) is not None:
        return Absent(mention, join(folder, mention.path), "listed")
    holders = lookup.folders_ending_with(view.repo, parent(mention.path)) if "/" in mention.path else ()
    return Absent(
        mention, completed, "tail" if any(is_within(f, view.file.scope) for f in holders) else "none"
    )


def has_another_reading(view: Viewpoint, absent: Absent) -> bool:
    """Whether it may be no path, or output, or a short or compiled name. Only history outweighs that."""
    repo, (mention, place, tie, is_real_elsewhere) = view.repo, absent
    path, is_loose = mention.path, absent.is_loose
    if _is_shaped_like_something_else(mention, is_loose) or is_named_like_output(repo, path):
        return True
    if mention.form == "link":
        return False
    # A `cd` may have left the repository.
    if _stands_for_any_file(view, absent) or (mention.entered and is_loose):
        return True
    if lookup.is_compiled_name(repo, mention.tail):
        return True
    if tie in ("bundled", "alias") or (mention.glob and tie == "rooted"):
        return False
    is_unused = extension(path) in AUTHORED_EXTENSIONS and not lookup.is_of_a_kind_in_use(repo, path)
    if is_unused and not ("/" in place and repo.is_dir(parent(place))):
        return True
    if absent.has_another_form(repo):
        return not view.is_standing and tie != "rooted"
    tails = lookup.folders_ending_with if mention.is_folder else lookup.ending_with
    # A template's file is not the one that a path from the root means.
    short_for = (real for real in tails(repo, mention.tail) if tie != "rooted" or is_own(real))
    if is_real_elsewhere or any(short_for):
        return True
    return tie != "rooted" and (
        lookup.abbreviates(repo, path, mention.is_folder) or _is_given_in_full(view, path)
    )


def _stands_for_any_file(view: Viewpoint, absent: Absent) -> bool:
    """One that a command is given mostly does, unless the text says what this one is for."""
    mention = absent.mention
    if mention.form != "input" or not mention.is_file or successor(view.repo, absent.place):
        return False
    if not view.is_standing or absent.tie != "rooted":
        return True
    clause, _ = place_of(view.document, mention)
    said = [each for it in (clause, *clause.lead_ins[:1]) for each in it.sentence]
    is_described = any(word.isalpha() for it in clause.sentence for word in it.words)
    return not is_described or any(it.has("singling") for it in said)


def _is_shaped_like_something_else(mention: PathMention, is_loose: bool) -> bool:
    """A route, a place in the system or beside the clone, a symbol (`pkg/log.Info`), or a program's data."""
    first = mention.path.partition("/")[0]
    if mention.form == "link" and not is_loose:
        return False
    if mention.form == "argument" or (first in _SYSTEM_ROOTS and mention.start == "/"):
        return True
    is_data = mention.is_file and not (extension(first) in AUTHORED_EXTENSIONS or is_tool_config(first))
    if is_loose and (first == ".." or (is_data and first == mention.path)):
        return True
    # Unmarked, a name of one word is as often a site's or a product's.
    if mention.form == "bare" and is_loose and _ONE_WORD.fullmatch(mention.path):
        return True
    is_unplaced = is_loose and bool(mention.start or first not in CODE_ROOTS)
    return not mention.is_closed and (is_unplaced or "." in basename(mention.path)[1:])


def _is_given_in_full(view: Viewpoint, path: str) -> bool:
    """By the text, or by a hook."""
    settings = (file for agent in AGENTS.values() for file in agent.settings)
    texts = (view.document.text, *filter(None, map(view.repo.text, settings)))
    return any(f"/{path}" in text.replace(f"./{path}", "") for text in texts if f"/{path}" in text)


def _misplaced(view: Viewpoint, mention: PathMention) -> Absent | None:
    """A real name that is not in the folder that it is listed under, or that `/` or `./` selects."""
    if mention.form == "link" or "/" in mention.path:
        return None
    if mention.start in ("/", "./") and mention.is_closed:
        is_there = any(map(view.repo.exists, view.places(mention)))
        return None if is_there else Absent(mention, join(view.file.scope, mention.path), "rooted", True)
    if mention.glob or not is_entry(mention) or (folder := listed_in(view, mention)) is None:
        return None
    if view.repo.tracks(place := join(folder, mention.path)) or view.repo.exists(place):
        return None
    alike = lookup.ending_with(view.repo, mention.path)
    return None if parent(place) in map(parent, alike) else Absent(mention, place, "listed", True)


def _linked(view: Viewpoint, mention: PathMention) -> Absent | None:
    place = view.rooted_place(mention)
    if place is None and (mention.start != "/" or mention.written.startswith("mdc:")):
        place = join(view.file.scope if mention.start == "/" else view.home, mention.path)
    if place is None or escapes(place):
        return None
    # Other targets may be a site's pages, or stand for an address.
    is_a_path = mention.is_closed and extension(mention.path) != "html"
    return Absent(mention, place, "link" if is_a_path else "none")


def _drawn(view: Viewpoint, mention: PathMention) -> Absent:
    """Drawings leave folders out and nest loosely, so the folder above it may be given by its tail."""
    above = parent(mention.path)
    holders = lookup.folders_ending_with(view.repo, above) if above else [view.file.scope]
    if len(holders) != 1:
        return Absent(mention, mention.path, "none")
    return Absent(mention, join(holders[0], basename(mention.path)), "drawn")
