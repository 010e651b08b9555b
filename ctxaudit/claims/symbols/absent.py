"""The names that context files mention and the code lacks, found in one pass over it."""

import re
from collections.abc import Mapping, Sequence, Set
from itertools import filterfalse
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.facts import Facts
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.symbols import Symbol, symbols_in
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_file_name
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, join, lineage
from ctxaudit.toolchain.identifiers import (
    Sighting,
    code_files,
    contents,
    file_stems,
    folded,
    is_code,
    sightings,
)

_MOST_NAMESAKES = 30
# `mapXToY`, `FeatureNameTests`, `test_caseDescription`
_PATTERN = re.compile(
    r"[a-z][XY](?:[A-Z][a-z]|$)|(?:Feature|Class|Module|Component|Model)Name|^[a-z]\w*(?:[a-z][A-Z]\w*_|_\w*[a-z][A-Z])"
)


class Absence(NamedTuple):
    file: ContextFile
    document: Document
    symbol: Symbol
    comment: Sighting | None
    """Where a comment still has it."""


@fact
def searched_files(facts: Facts) -> Sequence[str]:
    """A context file with no ending, such as .cursorrules, is no code."""
    own = {file.path for file in facts.files}
    return [path for path in code_files(facts.repo) if path not in own]


def absences(facts: Facts, named: Mapping[tuple[ContextFile, Document], Sequence[Symbol]]) -> list[Absence]:
    repo = facts.repo
    wanted = {folded(symbol.name) for symbols in named.values() for symbol in symbols}
    if not wanted:
        return []
    wanted -= file_stems(repo)
    scopes = tuple({f"{file.scope}/" for (file, _), symbols in named.items() if symbols and file.scope})
    nearest_first = sorted(searched_files(facts), key=lambda path: not path.startswith(scopes))
    seen = sightings(wanted, contents(repo, filterfalse(is_foreign, nearest_first)))
    lacking = {name for name in wanted if name not in seen or seen[name].is_a_comment}
    return [
        Absence(file, document, symbol, seen.get(name))
        for (file, document), symbols in named.items()
        for symbol in symbols
        if (name := folded(symbol.name)) in lacking and not _stands_for_any(symbol.name)
    ]


def in_foreign_code(facts: Facts, names: Set[str]) -> set[str]:
    """Vendored code and fixtures are large, so they are searched only for what would be reported."""
    seen = (
        sightings(map(folded, names), contents(facts.repo, filter(is_foreign, searched_files(facts))))
        if names
        else {}
    )
    return {name for name in names if folded(name) in seen and not seen[folded(name)].is_a_comment}


def _stands_for_any(name: str) -> bool:
    return is_placeholder(name) or bool(_PATTERN.search(name))


@fact
def symbols_of(document: Document) -> Sequence[Symbol]:
    return [symbol for block in document.blocks for symbol in symbols_in(block)]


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
