"""Words as the unit of text: writing lists of them, looking for any of a list, and counting them."""

import re
from functools import lru_cache

from ctxaudit.base.lists import phrases
from ctxaudit.base.scanning import beyond_ascii

INLINE_CODE = re.compile(r"`[^`]*`")
# A name such as `read-only` or `docs/use.md` is one word, so its parts match nothing.
_WORD = re.compile(r"\w++(?:['./-]\w++)*+")
_ASCII_WORD = re.compile(_WORD.pattern, re.ASCII)
# Wide ranges are slow to compile, so these wait until a text needs them.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]"
_EAST_ASIAN = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_KANA = "[\u3040-\u30ff]"
_CHARACTERS_PER_WORD = 2


class WordList:
    """Comma-separated words and phrases. One that ends in `*` matches anywhere, as CJK text needs."""

    def __init__(self, text: str) -> None:
        listed = phrases(text)
        self._fragments = [phrase[:-1] for phrase in listed if phrase.endswith("*")]
        self._by_first_word: dict[str, list[str]] = {}
        for phrase in listed:
            self._by_first_word.setdefault(phrase.partition(" ")[0], []).append(f" {phrase} ")
        self._first_words = frozenset(self._by_first_word)

    def found_in(self, text: str) -> bool:
        """Inline code is passed over."""
        if self.is_among(*_said_in(text)):
            return True
        return not text.isascii() and any(map(text.lower().__contains__, self._fragments))

    def is_among(self, vocabulary: frozenset[str], spaced: str) -> bool:
        """For words that are already split: as a set, and in order with a space on each side."""
        for word in self._first_words & vocabulary:
            if any(map(spaced.__contains__, self._by_first_word[word])):
                return True
        return False

    def opens(self, text: str) -> bool:
        _, spaced = _said_in(text[:200])
        return spaced.startswith(tuple(self._by_first_word.get(spaced.split(" ", 2)[1], ())))


@lru_cache(maxsize=256)
def _said_in(text: str) -> tuple[frozenset[str], str]:
    """Its words as a set, and between spaces. One text is mostly put to several lists in a row."""
    said = plain_words(text)
    return frozenset(said), f" {' '.join(said)} "


def plain_words(text: str) -> list[str]:
    """In lower case, with `code_` in place of inline code."""
    return words_in(without_code(text))


def without_code(text: str) -> str:
    return INLINE_CODE.sub(" code_ ", text) if "`" in text else text


def words_in(text: str) -> list[str]:
    return _split(text.lower().replace("’", "'"))


def _split(text: str) -> list[str]:
    """Asking Unicode about every letter is slow, and most text has no need of it."""
    is_plain = text.isascii() or not any(map(str.isalnum, beyond_ascii(text)))
    return (_ASCII_WORD if is_plain else _WORD).findall(text)


def reaches(text: str, first: str, last: str) -> bool:
    """Whether it has a character in this range, which lies beyond ASCII."""
    return not text.isascii() and any(first <= char <= last for char in beyond_ascii(text))


def _may_be_unspaced(text: str) -> bool:
    return not text.isascii() and (reaches(text, "\u0e00", "\u0e7f") or has_east_asian(text))


def has_east_asian(text: str) -> bool:
    return reaches(text, "\u3040", "\ud7af") and re.search(_EAST_ASIAN, text) is not None


def is_japanese(text: str) -> bool:
    return re.search(_KANA, text) is not None


def word_count(text: str) -> int:
    """Scripts that leave out spaces are counted by their characters."""
    spaced, unspaced = re.subn(_UNSPACED, " ", text) if _may_be_unspaced(text) else (text, 0)
    return len(_split(spaced)) + unspaced // _CHARACTERS_PER_WORD
