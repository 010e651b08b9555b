"""What git shows of a name that the code now lacks."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.claims.symbols.absent import Absence, files_named
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo, history
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_hidden
from ctxaudit.toolchain.identifiers import defined_in, folded, is_code, sightings

_MOST_FILES, _MOST_FILES_IN_ALL, _MOST_BYTES = 150, 360, 12 << 20
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")


class Past(NamedTuple):
    commit: str
    path: str
    is_defined: bool
    """False if the file only used it, as it would a library's name."""


def pasts(repo: Repo, absences: Sequence[Absence]) -> dict[Absence, Past]:
    """Those that the code had while their lines stood as now, which so cannot tell of the removal."""
    paths = sorted({it.file.path for it in absences})
    versions = history.versions_of(repo, paths)
    at_the_base = history.texts_at(repo, ((at, path) for path in paths if (at := repo.base_commit)))
    by_commit: dict[str, list[Absence]] = defaultdict(list)
    for absence in absences:
        path, line = absence.file.path, absence.document.lines[absence.symbol.line - 1].strip()
        first = next((at for at, then in versions[path] if line in then), None)
        base = repo.base_commit if line in at_the_base.get((repo.base_commit or "", path), "") else None
        for commit in filter(None, {first, base}):
            by_commit[commit].append(absence)
    changed: dict[str, list[str]] = defaultdict(list)
    for commit, path in history.changed_since(repo, by_commit):
        changed[commit] += [path] * _is_own_code(path)
    most = min(_MOST_FILES, _MOST_FILES_IN_ALL // (len(changed) or 1))
    places = [(at, path) for at in by_commit for path in _likeliest(repo, changed[at], by_commit[at], most)]
    files = defaultdict(list)
    for (commit, path), text in history.texts_at(repo, places, _MOST_BYTES).items():
        files[commit].append((path, text.encode()))
    held = (pair for commit in files for pair in _held(commit, by_commit[commit], files[commit]))
    return dict(sorted(held, key=lambda pair: (pair[1].is_defined, pair[1].commit)))


def former_files(repo: Repo, absences: Sequence[Absence]) -> dict[Absence, Evidence]:
    """Those that a file of source code was named after. Samples make up such names as `UserCard`."""
    paths = {
        it: path
        for it in absences
        if it.symbol.form in ("span", "bare")
        for ending in sorted(AUTHORED_EXTENSIONS)
        for path in history.former_paths(repo).get(f"{it.symbol.name}.{ending}", ())[:1]
        if _is_own_code(path)
    }
    removals = history.removals(repo, paths.values()) if paths else {}
    return {
        it: removals[path].evidence(history.renamed_to(repo, removals[path]))
        for it, path in paths.items()
        if not history.is_left_out(repo, removals[path])
    }


def _held(
    commit: str, absences: list[Absence], files: list[tuple[str, bytes]]
) -> Iterator[tuple[Absence, Past]]:
    names = {it.symbol.name for it in absences}
    seen = sightings(map(folded, names), files)
    likely = [name for name in names if folded(name) in seen]
    holders = [(path, content, {it for it in likely if it.encode() in content}) for path, content in files]
    spelt = {name for _, _, found in holders for name in found}
    homes = {name: path for path, content, found in holders for name in defined_in(content, found)}
    for absence in absences:
        name = absence.symbol.name
        is_unmarked = absence.symbol.form in ("bare", "drawing") and absence.symbol.after[:1] != "("
        is_a_title = is_unmarked and "_" not in name
        # A product's or a format's name may have stood in a message.
        may_be_a_word = (is_a_title or absence.trace) and name not in homes
        if name in spelt and not seen[folded(name)].is_a_comment and not may_be_a_word:
            sighting = seen[folded(name)]
            yield absence, Past(commit, homes.get(name, sighting.path), name in homes)


def _likeliest(repo: Repo, changed: list[str], absences: list[Absence], most: int) -> list[str]:
    """Only a file that has changed can have lost a name. Those whose paths share its words come first."""
    named = [path for it in absences for path in files_named(repo, it.symbol.block, it.file.scope)]
    words = {word.lower() for it in absences for word in _WORD.findall(it.symbol.name)}
    sources_first = sorted(
        changed, key=lambda path: (extension(path) not in AUTHORED_EXTENSIONS, "test" in path)
    )
    ranked = sorted(sources_first, key=lambda path: -sum(map(path.lower().__contains__, words)))
    return [*named, *ranked[:most]]


def _is_own_code(path: str) -> bool:
    """A web page among the docs only quotes code, samples included."""
    is_a_page = path.endswith(".html") and path.startswith(("doc/", "docs/"))
    return is_code(path) and not (is_a_page or is_foreign(path) or is_hidden(path))
