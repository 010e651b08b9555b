"""Where a document says that an absent path is, when it surely means a place in this repository.

The repository has to bear the reading out: by a real folder that the path starts with, by real paths written
beside it, or by a file of that name. The less it does, the more the shape and the wording have to show.
"""

from ctxaudit.base.lists import words
from ctxaudit.checks._paths.readings import Readings
from ctxaudit.checks._paths.unrooted import unrooted_place
from ctxaudit.prose.file_names import AUTHORED_EXTENSIONS, CODE_ROOTS, extension
from ctxaudit.prose.paths import PathMention
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, escapes, join, parent
from ctxaudit.toolchain.layout import lookup

_SYSTEM_ROOTS = words("api app bin data dev etc home lib mnt opt root run srv tmp usr var workspace")


def claimed_place(readings: Readings, mention: PathMention) -> str | None:
    repo = readings.repo
    if not is_tied_down(readings, mention):
        return unrooted_place(readings, mention) if mention.is_closed and mention.start != "/" else None
    if readings.is_bundled(mention):
        return join(readings.home, mention.path)
    if mention.form == "link":
        return _linked(readings, mention)
    if mention.start == "@/":
        return lookup.completed(repo, mention.path) if lookup.has_root_alias(repo) else None
    if mention.path.startswith(".."):
        above = join(readings.home, mention.path)
        return above if mention.is_file and parent(above) and repo.is_dir(parent(above)) else None
    if (place := readings.rooted_place(mention)) is not None:
        return place if _reads_as_a_path(readings, mention, place) else None
    return mention.path


def is_tied_down(readings: Readings, mention: PathMention) -> bool:
    """Whether its form or a real folder says where the path starts."""
    return (
        mention.form == "link"
        or mention.start == "@/"
        or mention.path.startswith("..")
        or readings.is_bundled(mention)
        or readings.rooted_place(mention) is not None
        or readings.has_moved_down(mention)
        or _is_miscapitalised(readings.repo, mention)
    )


def _is_miscapitalised(repo: Repo, mention: PathMention) -> bool:
    """Only some file systems forgive it. Outside code, capitals may just be those of the sentence."""
    is_exact = mention.form == "code" and "/" in mention.path and mention.start != "/"
    return is_exact and lookup.in_other_case(repo, mention.path) is not None


def _linked(readings: Readings, mention: PathMention) -> str | None:
    # Other targets are a site's pages, or stand for an address.
    if not mention.is_closed or extension(mention.path) == "html":
        return None
    place = readings.rooted_place(mention)
    if place is None and mention.start != "/":
        place = join(readings.home, mention.path)
    return None if place is None or escapes(place) else place


def _reads_as_a_path(readings: Readings, mention: PathMention, place: str) -> bool:
    """Routes, branches, protocol methods and "either/or" can all start with a real folder's name."""
    first, wording = mention.path.partition("/")[0], readings.wording(mention)
    if mention.start == "/":
        is_shown = mention.form == "code" or mention.is_file or wording.locates
        return mention.is_closed and is_shown and first not in _SYSTEM_ROOTS and not wording.may_be_no_file
    if mention.is_file and _is_foreign(readings.repo, place, mention):
        return False
    if mention.is_file or (mention.is_folder and mention.form == "code" and first != "api"):
        return True
    # With a dot and no known extension, it is a symbol (`pkg/log.Info`) or an image.
    if wording.may_be_no_file or "." in basename(mention.path)[1:]:
        return False
    is_in_place = readings.repo.is_dir(parent(place)) and (place == mention.path or first in CODE_ROOTS)
    is_deep = is_in_place and mention.path.count("/") > 1
    if mention.form == "bare":
        return wording.locates and (is_deep or mention.is_folder)
    is_borne_out = readings.company(mention).is_mostly_real or (wording.locates and first in CODE_ROOTS)
    is_like_others = first in readings.folders_of_open_paths
    return is_deep or first.startswith(".") or (is_in_place and (is_borne_out or is_like_others))


def _is_foreign(repo: Repo, place: str, mention: PathMention) -> bool:
    """Source in a language that the repository does not use, or a header as `#include` names it."""
    ending = extension(place)
    is_include = ending in ("h", "hpp") and place != mention.path and mention.path.count("/") == 1
    is_unused = ending in AUTHORED_EXTENSIONS and not lookup.is_of_a_kind_in_use(repo, place)
    return is_include or (is_unused and not repo.is_dir(parent(place)))
