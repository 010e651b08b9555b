"""How likely it is that an absent path was meant as one of this repository's, where history does not tell.

Routes, branches, run-time files and other projects' files are written like paths too. Each sign for or
against has a weight in weights.tsv, which benchmarks/corpus/fit_paths.py writes.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ctxaudit.base.linear import AGAINST, FOR, load
from ctxaudit.claims.paths.peers import BRANCH_PREFIXES, has_a_real_path, is_entry, neighbours_of
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.prose.paths import PathMention, leads_to_another
from ctxaudit.repo import file_names
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, CODE_ROOTS, USUAL_FOLDERS, extension
from ctxaudit.repo.paths import basename, parent
from ctxaudit.toolchain.layout.successor import has_a_twin, successor

WEIGHTS = Path(__file__).with_name("weights.tsv")
LEAST_CHANCE = 0.5
CITED = f"{FOR}cited"
LONG_HISTORY = f"{AGAINST}a long history does not bear it out"
UNTIED = f"{AGAINST}nor does a real folder"
ONCE_HELD = f"{FOR}git once held a path that ends so"
AMID_STALE = f"{FOR}history shows its section to be stale"
FROM_HISTORY = (LONG_HISTORY, UNTIED, ONCE_HELD, AMID_STALE)
_SEVERAL_WORDS = re.compile("[a-z][-_A-Z]")


def chance(signs: Iterable[str]) -> float:
    model = load(WEIGHTS)
    return model.chance(model.total(dict.fromkeys(signs, 1)))


def signs_in_repository(view: Viewpoint, absent: Absent) -> Iterator[str]:
    """Those that take no reading of the sentence, and no history."""
    kind = _kind(absent.mention)
    yield from (f"kind: {kind}", f"form: {absent.mention.form}")
    for side, signs in ((FOR, _for), (AGAINST, _against)):
        yield from (side + name for name, holds in signs(view, absent, kind).items() if holds)


def _kind(mention: PathMention) -> str:
    ending = extension(mention.path)
    if not mention.is_file:
        return "folder" if mention.is_folder else "plain name"
    if file_names.is_tool_config(basename(mention.path)):
        return "tool's settings"
    if ending in ("md", "mdx", "mdc", "rst", "adoc"):
        return "document"
    return "script" if ending == "sh" else "source" if ending in AUTHORED_EXTENSIONS else "data"


def _for(view: Viewpoint, absent: Absent, kind: str) -> dict[str, bool]:
    repo, mention, place = view.repo, absent.mention, absent.place
    path, first = mention.path, mention.path.partition("/")[0]
    is_whole = not mention.is_folder or mention.written.endswith("/")
    meant = successor(repo, place) if is_whole and (mention.is_closed or mention.form != "bare") else None
    is_listed = is_entry(mention)
    return {
        "lone name of several words": "/" not in path
        and mention.is_file
        and bool(_SEVERAL_WORDS.search(path)),
        "starts with a source folder": first in CODE_ROOTS,
        "starts with a usual folder": first in USUAL_FOLDERS and "/" in path,
        "plain name in a source folder": kind == "plain name"
        and first in CODE_ROOTS - BRANCH_PREFIXES
        and (mention.form != "bare" or is_listed),
        "its item is about it": is_listed,
        "real under another ending": mention.is_file and has_a_twin(repo, mention.tail),
        "its folder is real": "/" in place and repo.is_dir(parent(place)),
        "peers are mostly real": neighbours_of(repo, view.document, mention).is_mostly_real,
        "one namesake elsewhere": meant is not None and parent(meant) != parent(place),
        "has taken another form": absent.has_another_form(repo),
    }


def _against(view: Viewpoint, absent: Absent, kind: str) -> dict[str, bool]:
    mention, tie = absent.mention, absent.tie
    path, first, is_lone = mention.path, mention.path.partition("/")[0], "/" not in mention.path
    is_a_source_folder = mention.is_folder and first in CODE_ROOTS
    is_usual = first in USUAL_FOLDERS or (is_lone and kind in ("script", "document", "tool's settings"))
    return {
        "lone name of a kind of file": is_lone
        and extension(path) in AUTHORED_EXTENSIONS
        and not file_names.surely_names_one_file(path),
        "lone name of a document": is_lone and kind == "document" and not path.partition(".")[0].isupper(),
        "only an ending": (is_lone or mention.form == "tree")
        and basename(path)[0] in "._"
        and mention.is_file
        and kind != "tool's settings",
        "starts like a repository's name": tie == "none" and not is_lone and "-" in first,
        "starts with /": mention.start == "/",
        "starts like a branch": first in BRANCH_PREFIXES
        and not (mention.is_file or is_a_source_folder or path.count("/") > 1),
        "bare words": mention.form == "bare"
        and not mention.is_file
        and not is_entry(mention)
        and mention.block.kind != "heading",
        "pattern": mention.is_folder and not mention.written.endswith("/") and tie != "rooted",
        "leads to another name": leads_to_another(mention),
        "nothing beside it is real": tie == "none"
        and not (is_usual or absent.has_another_form(view.repo))
        and not has_a_real_path(view, mention.block.section),
        "loaded on demand, and not rooted": not view.is_standing and tie in ("tail", "none", "drawn"),
    }
