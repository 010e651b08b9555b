"""The names that the project defines, and those of them that resemble one it lacks."""

from collections import Counter
from collections.abc import Mapping
from itertools import filterfalse
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import lines_with
from ctxaudit.claims.symbols.absent import searched_files
from ctxaudit.facts import Facts
from ctxaudit.repo.file_names import AUTHORED_EXTENSIONS, extension
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.identifiers import contents, definitions_in, words_of

_LARGEST_SOURCE = 300_000
"""A larger file is a bundle, or generated."""


class Kin(NamedTuple):
    namesake: str
    """The defined name, of several words, that shares most of its words."""
    likeness: float
    """The words that the two share, as a part of all their words."""
    starting_alike: list[str]
    ending_alike: list[str]
    """Those in the same letter case with its first word, and with its last."""
    has_only_known_words: bool


@fact
def definitions(facts: Facts) -> Mapping[str, str]:
    """Each name with a file that defines it. A component or module is defined by its file's name."""
    paths = [
        path
        for path in filterfalse(is_foreign, searched_files(facts))
        if extension(path) in AUTHORED_EXTENSIONS or ".env" in basename(path)
    ]
    found = {stem: path for path in paths if (stem := basename(path).partition(".")[0]).isidentifier()}
    for path, content in contents(facts.repo, reversed(paths)):
        found |= dict.fromkeys(definitions_in(content) if len(content) < _LARGEST_SOURCE else (), path)
    return found


@fact
def kin_of(facts: Facts, name: str) -> Kin:
    words, case = _words(name), case_of(name)
    holders = {word: _with_word(facts, word) for word in words}
    shared = Counter(other for found in holders.values() for other in found)
    alike = {
        other: count / len({*words, *_words(other)})
        for other, count in sorted(shared.items())
        if count > 1 and other != name
    }
    namesake = max(alike, key=lambda other: (alike[other], case_of(other) == case), default="")
    starting, ending = (
        [it for it in holders[words[at]] if _words(it)[at] == words[at] and case_of(it) == case]
        for at in (0, -1)
    )
    return Kin(namesake, alike.get(namesake, 0), starting, ending, all(holders.values()))


def case_of(name: str) -> str:
    if name.isupper():
        return "UPPER_CASE"
    return "PascalCase" if name[:1].isupper() else "snake_case" if "_" in name else "camelCase"


def _words(name: str) -> list[str]:
    return [word.lower() for word in words_of(name)]


@fact
def _with_word(facts: Facts, word: str) -> list[str]:
    names, lowered = _index(facts)
    return [names[line - 1] for line, _ in lines_with(word, lowered) if word in _words(names[line - 1])]


@fact
def _index(facts: Facts) -> tuple[list[str], str]:
    names = sorted(definitions(facts))
    return names, "\n".join(names).lower()
