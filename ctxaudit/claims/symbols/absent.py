"""The names that context files mention and the code lacks, found in one pass over it."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import filterfalse
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import OWN_ROLES, about_this_repository
from ctxaudit.claims.symbols.others import is_well_known
from ctxaudit.documents import Block, Document
from ctxaudit.facts import Facts
from ctxaudit.prose.symbols import Symbol, in_spans, may_be_meant, stands_for_any, symbols_of
from ctxaudit.repo import Repo, history
from ctxaudit.repo.file_names import is_file_name
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, join, lineage
from ctxaudit.toolchain.identifiers import (
    LARGE,
    Sighting,
    code_files,
    contents,
    defined_in,
    folded,
    held_by,
    is_a_stem,
    is_code,
    may_be_built,
    not_spelt_so,
    sightings,
)

_MOST_NAMESAKES, _MOST_IN_A_FILE = 30, 300


class Absence(NamedTuple):
    file: ContextFile
    document: Document
    symbol: Symbol
    trace: Sighting | None
    """Where a comment still has it, or where the code has a class's name in other letter case."""


Named = Mapping[tuple[ContextFile, Document], Sequence[Symbol]]


def absences(facts: Facts) -> list[Absence]:
    """The mentions that may be stale."""
    named = _mentioned(facts)
    names = {symbol.name for symbols in named.values() for symbol in symbols}
    # Left in, one such name would keep the search going to the last file.
    others = {name for name in names if is_well_known(name) or stands_for_any(name)}
    classes = {it.name for symbols in named.values() for it in symbols if it.is_a_class}
    scopes = {file.scope for (file, _), symbols in named.items() if symbols}
    lacks = _lacking(facts, names - others, classes, scopes)
    filters = {it.name for symbols in named.values() for it in symbols if it.name in lacks and it.is_a_filter}
    in_longer_names = held_by(filters, _own_code(facts))
    return [
        Absence(file, document, symbol, lacks[symbol.name])
        for (file, document), symbols in named.items()
        for symbol in [it for it in symbols if it.name in lacks][:_MOST_IN_A_FILE]
        if may_be_meant(document, symbol) and not (symbol.is_a_filter and symbol.name in in_longer_names)
    ]


def _mentioned(facts: Facts) -> Named:
    repo = facts.repo
    if len(repo.files) > LARGE and len(code_files(repo)) > LARGE:
        return _lost_from_their_files(repo, about_this_repository(repo, facts.in_focus(*OWN_ROLES)))
    return {pair: symbols_of(pair[1]) for pair in about_this_repository(repo, facts.in_focus())}


@fact
def searched_files(facts: Facts) -> Sequence[str]:
    """A context file with no ending, such as .cursorrules, is no code."""
    own = {file.path for file in facts.files}
    return [path for path in code_files(facts.repo) if path not in own]


def _lacking(facts: Facts, names: Set[str], exact: Set[str], scopes: Set[str]) -> dict[str, Sighting | None]:
    """Those that the project's own code lacks, each with any trace of it. Some must be spelt `exact`ly."""
    wanted = {name: folded(name) for name in names if not is_a_stem(facts.repo, name)}
    folders = tuple(f"{scope}/" for scope in scopes if scope)
    nearest_first = sorted(searched_files(facts) if wanted else (), key=lambda it: not it.startswith(folders))
    seen = sightings(wanted.values(), contents(facts.repo, filterfalse(is_foreign, nearest_first)))
    lacks = {name: seen.get(key) for name, key in wanted.items() if key not in seen or seen[key].is_a_comment}
    present = (exact & wanted.keys()) - lacks.keys()
    homes = dict.fromkeys((*(seen[wanted[name]].path for name in present), *nearest_first))
    respelt = not_spelt_so(present, contents(facts.repo, filterfalse(is_foreign, homes)))
    return lacks | {name: seen[wanted[name]] for name in respelt}


def in_foreign_code(facts: Facts, names: Set[str]) -> set[str]:
    """Vendored code and fixtures are large, so they are searched only for what would be reported."""
    paths = filter(is_foreign, searched_files(facts) if names else ())
    seen = sightings(map(folded, names), contents(facts.repo, paths))
    return {name for name in names if folded(name) in seen and not seen[folded(name)].is_a_comment}


@fact
def files_named(repo: Repo, block: Block, scope: str) -> list[str]:
    """The files of code that a block names, by their path or by a name that only one has."""
    found = []
    for text in (*(span.text for span in block.spans), *(link.target for link in block.links)):
        if "." in text and is_file_name(text) and is_code(text):
            places = (join(folder, text) for folder in reversed(lineage(scope)))
            if place := next((path for path in places if path in repo.files), None):
                found.append(place)
            elif len(namesakes := repo.by_name.get(basename(text), ())) <= _MOST_NAMESAKES:
                alike = [path for path in namesakes if is_within(path, scope)]
                found += alike if len(alike) == 1 and f"/{alike[0]}".endswith(f"/{text}") else []
    return found


def built(facts: Facts, names: Set[str]) -> set[str]:
    """Those that the project's code may put together at run time."""
    return may_be_built(names, _own_code(facts))


def _lost_from_their_files(repo: Repo, documents: Sequence[tuple[ContextFile, Document]]) -> Named:
    """The names that stand beside a file which lacks them now and once defined them."""
    beside: dict[str, list[tuple[ContextFile, Document, Symbol]]] = {}
    for file, document in documents:
        for block in (block for block in document.blocks if block.spans[1:] or (block.spans and block.links)):
            paths = files_named(repo, block, file.scope)
            symbols = [it for it in in_spans(block) if it.form == "span"] if paths else []
            texts = dict(contents(repo, paths if symbols else ()))
            lost = [it for it in symbols if all(it.name.encode() not in text for text in texts.values())]
            for path in texts:
                beside.setdefault(path, []).extend((file, document, symbol) for symbol in lost)
    named: dict[tuple[ContextFile, Document], Sequence[Symbol]] = {}
    for path, text in history.earlier_texts(repo, [path for path in beside if beside[path]]):
        held = defined_in(text.encode(), {it.name for _, _, it in beside[path] if it.name in text})
        for file, document, symbol in beside[path]:
            if symbol.name in held and symbol not in named.get((file, document), ()):
                named[file, document] = [*named.get((file, document), ()), symbol]
    return named


def _own_code(facts: Facts) -> Iterator[tuple[str, bytes]]:
    yield from contents(facts.repo, filterfalse(is_foreign, searched_files(facts)))
