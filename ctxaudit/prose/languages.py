"""Whether a document is in a language that the lexicons cover."""

from collections.abc import Sequence
from functools import cache

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.reading import language_of, tokens_of
from ctxaudit.prose.signposts import is_list_of_pointers

_ENOUGH_WORDS, _SAMPLE_WORDS = 60, 400
_LEAST_KNOWN = 0.1
_COMMON_CLASSES = ("determiner", "preposition", "auxiliary", "negation", "any_verb")


@fact
def is_understood(document: Document) -> bool:
    """In any other language, a rule looks like a description. A very short text is taken on trust."""
    if language_of(document) in ("zh", "ja", "ko"):
        return True
    # The pointers that `prune` writes are in English.
    sections = (section for section in document.sections if not is_list_of_pointers(section.title))
    blocks = [block for it in sections for block in it.blocks if block.kind not in ("code", "html")]
    if _are_known([word for block in blocks for word in block.text.lower().split()]):
        return True
    words: list[str] = []
    for block in blocks:
        if len(words) < _SAMPLE_WORDS:
            words += (token.word for token in tokens_of(document, block).tokens if token.word.isalpha())
    return len(words) < _ENOUGH_WORDS or _are_known(words)


def _are_known(words: Sequence[str]) -> bool:
    return sum(map(_common_words().__contains__, words)) >= _LEAST_KNOWN * len(words)


@cache
def _common_words() -> frozenset[str]:
    """Without the shortest, which other languages have too."""
    return frozenset(word for name in _COMMON_CLASSES for word in word_class(name) if word[2:]) | {"and"}
