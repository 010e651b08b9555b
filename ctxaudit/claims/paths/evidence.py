"""How likely it is that an absent path was meant as one of this repository's.

Routes, branches, run-time files and other projects' files are written like paths too. Each sign for or
against has a weight in weights.tsv, which benchmarks/corpus/fit_paths.py writes.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ctxaudit.base.linear import load
from ctxaudit.base.lists import words
from ctxaudit.claims.paths.mentions import place_of
from ctxaudit.claims.paths.peers import is_entry, neighbours_of, tally
from ctxaudit.claims.paths.placing import Absent
from ctxaudit.claims.paths.viewpoint import Viewpoint
from ctxaudit.prose.paths import PathMention, leads_to_another
from ctxaudit.prose.status import is_cited
from ctxaudit.repo import file_names
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, CODE_ROOTS, USUAL_FOLDERS, extension
from ctxaudit.repo.paths import basename, parent
from ctxaudit.toolchain.layout import lookup
from ctxaudit.toolchain.layout.successor import successor

WEIGHTS = Path(__file__).with_name("weights.tsv")
LEAST_CHANCE = 0.45
LEAST_CHANCE_IF_LOOSE = 0.75
"""Most false alarms are paths that no real folder ties down, and that a long history does not bear out."""
FOR, AGAINST = "for: ", "against: "
"""The fit lets a sign that starts so count only that way."""
CITED = f"{FOR}cited"
"""The only sign in the wording that raises the chance."""
_BRANCH_PREFIXES = words(
    "feat feature fix bugfix hotfix chore refactor release docs test tests ci perf style"
)
_ONE_WORD = re.compile(r"[a-z]+\.[a-z.]+")
_SEVERAL_WORDS = re.compile("[a-z][-_A-Z]")


def chance(signs: Iterable[str]) -> float:
    model = load(WEIGHTS)
    return model.chance(model.total(dict.fromkeys(signs, 1)))


def signs_in_repository(view: Viewpoint, absent: Absent) -> Iterator[str]:
    """Those that take no reading of the sentence."""
    mention = absent.mention
    kind, tie = _kind(mention), absent.tie if absent.tie != "none" or "/" in mention.path else "lone"
    yield from (f"kind: {kind}", f"form: {mention.form}", f"tie: {tie}", f"kind and tie: {kind}, {tie}")
    yield from holding(FOR, _for(view, absent, kind))
    yield from holding(AGAINST, _against(view, absent))


def signs_in_wording(view: Viewpoint, mention: PathMention) -> Iterator[str]:
    clause, span = place_of(view.document, mention)
    if is_cited(clause, span):
        yield CITED
    against = {
        "lone name in a ban": clause.force == "ban" and "/" not in mention.path,
    }
    yield from holding(AGAINST, against)


def holding(side: str, signs: Mapping[str, bool]) -> Iterator[str]:
    return (side + name for name, holds in signs.items() if holds)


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
    repo, (mention, place, tie, _) = view.repo, absent
    path, first = mention.path, mention.path.partition("/")[0]
    is_whole = not mention.is_folder or mention.written.endswith("/")
    is_a_name = kind in ("folder", "plain name")
    meant = successor(repo, place) if is_whole and (mention.is_closed or mention.form != "bare") else None
    real, unreal = tally(view, mention.block.section)
    return {
        "lone name of several words": "/" not in path and not is_a_name and bool(_SEVERAL_WORDS.search(path)),
        "three names or more": path.count("/") > 1 and tie == "rooted",
        "starts with a source folder": first in CODE_ROOTS,
        "starts with a usual folder": first in USUAL_FOLDERS and "/" in path,
        "plain name in a source folder": kind == "plain name"
        and first in CODE_ROOTS - _BRANCH_PREFIXES
        and (mention.form != "bare" or is_entry(mention)),
        "its folder is real": "/" in place and repo.is_dir(parent(place)),
        "in a package that it names for short": lookup.is_in_a_short_named_package(repo, path),
        "entry": is_entry(mention),
        "in a heading": mention.block.kind == "heading",
        "peers are mostly real": neighbours_of(repo, view.document, mention).is_mostly_real,
        "section names real paths": real > 0,
        "section's paths are mostly real": real >= max(2, 2 * unreal),
        "respelled in its folder": meant is not None and parent(meant) == parent(place),
        "one namesake elsewhere": meant is not None and parent(meant) != parent(place),
        "has taken another form": absent.has_another_form(repo),
    }


def _against(view: Viewpoint, absent: Absent) -> dict[str, bool]:
    repo, (mention, place, tie, _) = view.repo, absent
    path, block, ending = mention.path, mention.block, extension(mention.path)
    first, is_lone = path.partition("/")[0], "/" not in path
    is_source, is_a_lone_file = ending in AUTHORED_EXTENSIONS, is_lone and mention.is_file
    is_a_source_folder = mention.is_folder and first in CODE_ROOTS
    is_usual = (
        first in USUAL_FOLDERS
        or lookup.is_in_a_short_named_package(repo, path)
        or (is_lone and _kind(mention) in ("script", "document", "tool's settings"))
    )
    peers = neighbours_of(repo, view.document, mention)
    return {
        "lone name of a kind of file": is_lone and is_source and not file_names.surely_names_one_file(path),
        "lone name of one word": tie == "none"
        and _kind(mention) == "source"
        and bool(_ONE_WORD.fullmatch(path))
        and not absent.has_another_form(repo),
        "lone name of a note": tie == "none" and is_lone and file_names.is_a_note(path),
        "name that every project has": tie != "rooted" and file_names.is_in_every_project(path),
        "only an ending": is_a_lone_file and path[0] in "._" and not file_names.is_tool_config(path),
        "starts with /": mention.start == "/",
        "starts like a branch": first in _BRANCH_PREFIXES
        and not (mention.is_file or is_a_source_folder or path.count("/") > 1),
        "starts like an address": "." in first[1:] and not is_lone and first not in repo.folders_by_name,
        "bare words": mention.form == "bare"
        and not mention.is_file
        and not is_entry(mention)
        and block.kind != "heading",
        "file in a drawing": mention.form == "tree" and not mention.is_folder,
        "pattern": mention.is_folder and not mention.written.endswith("/") and tie != "rooted",
        "leads to another name": leads_to_another(mention),
        "nothing beside it is real": tie == "none" and not is_usual and not tally(view, block.section).real,
        "bare lone name": is_lone and mention.form == "bare" and not is_entry(mention),
        "header": ending in ("h", "hpp") and place != path,
        "loaded on demand, and not rooted": not view.is_standing and tie in ("tail", "none", "drawn"),
        "no peer is real": peers.size > 1 and not peers.real and tie != "rooted",
        "beside a web address": tie != "rooted"
        and ("://" in block.text or any("://" in link.target for link in block.links)),
    }
