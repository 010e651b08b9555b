"""The data files: classes of English words, and other languages' words with their English meanings."""

from collections.abc import Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import tomli

from ctxaudit.base.lists import phrases
from ctxaudit.base.scanning import beyond_ascii

ENGLISH = "en"
_FOLDER = Path(__file__).parent
_SHORTEST_STEM = 3
_MOST_WORDS_PER_TELLTALE = 30


@cache
def data_file(folder: str, name: str) -> dict[str, Any]:
    return tomli.loads((_FOLDER / folder / f"{name}.toml").read_text("utf-8"))


def names_in(folder: str) -> list[str]:
    return sorted(path.stem for path in (_FOLDER / folder).glob("*.toml"))


def entries(text: str) -> tuple[str, ...]:
    """A list whose entries are parted by commas or line ends."""
    return phrases(text.replace("\n", ","))


@cache
def word_class(name: str) -> frozenset[str]:
    """One of the classes in the English lexicon."""
    listed = entries(data_file("lexicon", ENGLISH)["classes"][name])
    return frozenset().union(*(word_class(entry[1:]) if entry[0] == "@" else (entry,) for entry in listed))


class Lexicon:
    def __init__(self, language: str) -> None:
        data = data_file("lexicon", language)
        self.order: str = data.get("order", "")
        """How its word order differs from that of English."""
        self.meanings = {entry: _meaning(english) for entry, english in _pairs(data["words"])}
        self.other_senses: dict[str, list[str]] = {}
        """For the entries that rule files add: each word that any file takes it for."""
        for name in names_in("rules") if language != ENGLISH else ():
            for entry, english in _pairs(data_file("rules", name).get(language, {})):
                self.meanings.setdefault(entry, _meaning(english))
                self.other_senses.setdefault(entry, []).append(english)
        self.has_stems = any(entry.endswith("*") for entry in self.meanings)
        self.longest = dict.fromkeys(self.meanings, 1) | {
            entry.split()[0]: _spaces(entry) + 1 for entry in sorted(self.meanings, key=_spaces)
        }
        """By its first word, how many words the longest entry has."""

    def entry_for(self, phrase: str) -> str | None:
        """An entry that ends in `*` stands for any ending of its last word."""
        if phrase in self.meanings:
            return phrase
        ends = range(len(phrase), phrase.rfind(" ") + _SHORTEST_STEM, -1) if self.has_stems else ()
        return next((stem for end in ends if (stem := f"{phrase[:end]}*") in self.meanings), None)

    @cached_property
    def keywords(self) -> dict[str, list[str]]:
        """The longest word of each entry, with the words that it may come to stand for."""
        found: dict[str, list[str]] = {}
        for entry, meaning in self.meanings.items():
            found.setdefault(max(reversed(entry.split()), key=len), []).extend(meaning)
        return found

    @cached_property
    def sizes(self) -> dict[str, list[int]]:
        """The lengths of the entries that start with each character, longest first."""
        found: dict[str, set[int]] = {}
        for entry in self.meanings:
            found.setdefault(entry[0], set()).add(len(entry.removesuffix("$")))
        return {first: sorted(sizes, reverse=True) for first, sizes in found.items()}


def _pairs(table: dict[str, str]) -> Iterator[tuple[str, str]]:
    return ((entry, english) for english, listed in table.items() for entry in entries(listed))


def _spaces(entry: str) -> int:
    return entry.count(" ")


def _meaning(english: str) -> tuple[str, ...]:
    """Each word marked `^` will be put before the last, so these are kept from last to first."""
    words = english.split()
    marked = [word for word in words if word[0] == "^"]
    return tuple(marked.pop() if word[0] == "^" else word for word in words)


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def script_language(text: str) -> str:
    """Japanese, Korean or Chinese, where the script shows it."""
    wide = "" if text.isascii() else beyond_ascii(text)
    if not wide or max(wide) < "\u3040":
        return ""
    for language, first, last in (("ko", "가", "힣"), ("ja", "ぁ", "ヺ"), ("zh", "\u3400", "\u9fff")):
        if any(first <= char <= last for char in wide):
            return language
    return ""


@cache
def _telltales() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language, listed in data_file("lexicon", ENGLISH)["telltales"].items():
        for word in listed.split():
            found.setdefault(word.rpartition("+")[2], []).append(language)
    return found


@cache
def _companions() -> dict[str, str]:
    """The telltales that count only beside another word, each with that word."""
    listed = " ".join(data_file("lexicon", ENGLISH)["telltales"].values()).split()
    return {word: companion for companion, _, word in (it.partition("+") for it in listed) if word}


@cache
def foreign_telltales() -> frozenset[str]:
    return frozenset(word for word, languages in _telltales().items() if ENGLISH not in languages)


def languages_shown_by(word: str) -> Collection[str]:
    """As a telltale word, or by a telltale letter."""
    if word.isascii() or word in _telltales():
        return _telltales().get(word, ())
    return {language for letter in beyond_ascii(word) for language in _telltales().get(letter, ())}


def shows_another_language(words: set[str]) -> bool:
    accented = () if "".join(words).isascii() else (word for word in words if not word.isascii())
    return not words.isdisjoint(foreign_telltales()) or any(map(languages_shown_by, accented))


def latin_language(words: Collection[str], default: str) -> str:
    """The language with most of its telltale words among these, or else with most of them in its lexicon."""
    votes = {default: 0}
    for word in words:
        for language in languages_shown_by(word) if _companions().get(word, word) in words else ():
            votes[language] = votes.get(language, 0) + 1
    if (most := max(votes.values())) * _MOST_WORDS_PER_TELLTALE < len(words):
        return default
    leading = [language for language, count in votes.items() if count == most]
    if default in leading or ENGLISH in leading or len(leading) == 1:
        return next(language for language in (default, ENGLISH, *leading) if language in leading)
    return max(
        sorted(leading), key=lambda each: sum(lexicon(each).entry_for(word) is not None for word in words)
    )
