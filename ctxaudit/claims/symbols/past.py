"""Whether the code had a name when the line that mentions it was written."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.claims.proof import commit_that_wrote
from ctxaudit.documents import Document
from ctxaudit.prose.symbols import Symbol
from ctxaudit.repo import Repo, history
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.toolchain.identifiers import defines, folded, is_code, sightings

_MOST_FILES = 150
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}")


class Past(NamedTuple):
    commit: str
    path: str
    is_defined: bool
    """False if the file only used it, as it would a library's name."""


def pasts(
    repo: Repo, mentions: Sequence[tuple[Document, Symbol]], named_files: Sequence[str]
) -> dict[Symbol, Past]:
    """Each commit's files are read once, for all the lines that date from it."""
    by_commit: dict[str, list[Symbol]] = {}
    for document, symbol in mentions:
        for commit in {commit_that_wrote(repo, document, symbol.line), repo.base_commit}:
            if commit:
                by_commit.setdefault(commit, []).append(symbol)
    found: dict[Symbol, Past] = {}
    for commit, symbols in sorted(by_commit.items()):
        paths = [*named_files, *_likeliest(repo, commit, symbols)]
        texts = history.texts_at(repo, ((commit, path) for path in paths))
        files = [(path, text.encode()) for (_, path), text in texts.items()]
        found |= _held(commit, symbols, files)
    return found


def _held(
    commit: str, symbols: list[Symbol], files: list[tuple[str, bytes]]
) -> Iterator[tuple[Symbol, Past]]:
    seen = sightings((folded(symbol.name) for symbol in symbols), files)
    for symbol in symbols:
        if (sighting := seen.get(folded(symbol.name))) and not sighting.is_a_comment:
            home = next((path for path, content in files if defines(content, symbol.name)), None)
            yield symbol, Past(commit, home or sighting.path, bool(home))


def _likeliest(repo: Repo, commit: str, symbols: list[Symbol]) -> list[str]:
    """Only a file that has changed can have lost a name. Those whose paths share its words come first."""
    words = {word.lower() for symbol in symbols for word in _WORD.findall(symbol.name)}
    ranked = sorted(_changed(repo, commit), key=lambda path: -sum(map(path.lower().__contains__, words)))
    return ranked[:_MOST_FILES]


@fact
def _changed(repo: Repo, commit: str) -> list[str]:
    return [path for path in history.changed_since(repo, commit) if is_code(path) and not is_foreign(path)]
