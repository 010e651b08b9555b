"""Token estimates: a linear model over character classes, with weights for each tokenizer family."""

import string
from collections import Counter
from functools import lru_cache
from operator import mul
from typing import Literal

from ctxaudit.base.scanning import beyond_ascii

Family = Literal["claude", "o200k"]

_WEIGHTS: dict[Family, tuple[float, ...]] = {
    # words, letters, capitals, digit triples, punctuation, line breaks, indents, Han, kana, Hangul, other
    "o200k": (0.797, 0.035, 0.099, 1.289, 1.078, 0.441, 0.887, 0.787, 0.778, 0.704, 0.829),
    "claude": (0.301, 0.245, 0.507, 1.621, 1.615, 0.484, 0.758, 1.139, 0.818, 1.353, 1.645),
}
_SCRIPTS = ("\u3400", "\u9fff"), ("\u3040", "\u30ff"), ("\uac00", "\ud7af")


_MEMBERS = (string.ascii_letters, string.ascii_uppercase, string.punctuation, "\n", " ")
_CLASS_BITS = bytes(
    sum(1 << bit for bit, members in enumerate(_MEMBERS) if chr(code) in members) for code in range(256)
)
_ONLY_DIGITS = bytes(code if chr(code) in string.digits else ord(" ") for code in range(256))


def estimate(text: str, family: Family = "claude") -> int:
    return round(sum(map(mul, _counts(text), _WEIGHTS[family])))


@lru_cache(maxsize=16)
def _masks(size_bits: int) -> list[int]:
    """For each class, its bit in every byte of a text up to this size."""
    lowest = int.from_bytes(b"\1" * 2**size_bits)
    return [lowest << kind for kind in range(len(_MEMBERS))]


# Several agents load the same files.
@lru_cache(maxsize=32)
def _counts(text: str) -> tuple[int, ...]:
    data = text.encode("utf-8", "replace")
    # As one number, with a byte of class bits per character, a text is counted far faster than by regex.
    classes = int.from_bytes(data.translate(_CLASS_BITS))
    run_starts = classes & ~(classes >> 8)
    letter, capital, punctuation, line_break, space = _masks(len(data).bit_length())
    others = "" if text.isascii() else beyond_ascii(text)
    wide = Counter(others).items() if others and max(others) >= _SCRIPTS[1][0] else ()
    by_script = [
        sum(n for char, n in wide if first <= char <= last) if wide else 0 for first, last in _SCRIPTS
    ]
    return (
        (run_starts & letter).bit_count(),
        (classes & letter).bit_count(),
        (classes & capital).bit_count(),
        sum([(len(digits) + 2) // 3 for digits in data.translate(_ONLY_DIGITS).split()]),
        (run_starts & punctuation).bit_count(),
        (run_starts & line_break).bit_count(),
        (run_starts & (classes << 8) & space).bit_count(),
        *by_script,
        len(others) - sum(by_script),
    )
