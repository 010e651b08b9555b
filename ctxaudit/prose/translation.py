"""Another language's words as English ones, in English order, as far as its lexicon goes."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from ctxaudit.prose.lexicons import Lexicon, word_class

Placed = list[tuple[int, str]]
"""Words, each with its index in the text."""
_TOPIC = "^topic"


def segments(run: str, known: Lexicon) -> Iterator[tuple[str, int, int]]:
    """Chinese, Japanese or Korean, cut into the longest entries of the lexicon and what lies between."""
    at = unknown = 0
    while at <= len(run):
        entry = _entry_at(run, at, known)
        if entry or at == len(run):
            word = run[unknown:at].strip()
            # Hiragana alone, or one syllable of Hangul, is what is left of an ending.
            if word and max(word) > "ゟ" and not (len(word) == 1 and word >= "가"):
                yield word, unknown, at
        if entry:
            unknown = at + len(entry.removesuffix("$"))
            yield entry, at, unknown
        at = max(at + 1, unknown)


def _entry_at(run: str, at: int, known: Lexicon) -> str:
    """An entry that ends in `$` counts only at the end of a word."""
    for size in known.sizes.get(run[at : at + 1], ()):
        entry = run[at : at + size]
        if run[at + size : at + size + 1] in ("", " ") and f"{entry}$" in known.meanings:
            return f"{entry}$"
        if entry in known.meanings:
            return entry
    return ""


def entries_in(words: Sequence[str], known: Lexicon) -> Iterator[tuple[int, int, str]]:
    """Where each of the lexicon's phrases starts and stops, the longest first, with its entry."""
    done = 0
    for at in [at for at, word in enumerate(words) if known.has_stems or word in known.longest]:
        for stop in (
            range(min(at + known.longest.get(words[at], 1), len(words)), at, -1) if at >= done else ()
        ):
            if (entry := known.entry_for(" ".join(words[at:stop]))) is not None:
                yield at, (done := stop), entry
                break


def in_english_order(words: Sequence[str], known: Lexicon) -> Placed:
    ordered: Placed = []
    for is_stop, run in groupby(enumerate(words), lambda pair: pair[1] in word_class("stop")):
        ordered += (list if is_stop else _REORDERINGS[known.order])([*run])
    return ordered


def _verb_first(placed: Placed) -> Placed:
    """From "main ^to push ^not" to "not push to main". A topic stays out of the conditions that follow it."""
    ordered: Placed = []
    phrase: Placed = []
    topic: Placed = []
    for at, word in placed:
        if word == _TOPIC and not topic:
            topic = phrase + ordered
            ordered = []
        elif word[0] == "^":
            ordered[:0] = phrase if word in ("^", _TOPIC) else [(at, word[1:]), *phrase]
        phrase = [] if word[0] == "^" else [*phrase, (at, word)]
    ordered[:0] = phrase
    ends = (at for at, (_, word) in enumerate(ordered) if at and word in word_class("subordinator"))
    end = next(ends, len(ordered))
    end -= end < len(ordered) and ordered[end - 1][1] == "only"
    return [*ordered[:end], *topic, *ordered[end:]]


def _negation_first(placed: Placed) -> Placed:
    """From "push to main never" to "never push to main". It stays after an auxiliary or a subject."""
    start = 0
    for at, (_, word) in enumerate(placed):
        if word == ",":
            start = at + 1
        elif word in word_class("negation"):
            before = [each for _, each in placed[start:at]]
            has_a_subject = before[:1] in (["the"], ["this"]) and not word_class("any_verb").isdisjoint(
                before[2:]
            )
            if modals := [place for place in range(start, at) if placed[place][1] in ("may", "must")]:
                placed.insert(modals[-1] + 1, placed.pop(at))  # "you may the database not reset"
            elif not has_a_subject and word_class("before_negation").isdisjoint(before):
                placed.insert(start, placed.pop(at))
    return placed


def _conjunction_first(placed: Placed) -> Placed:
    """From "push ^before ask" to "before push, ask"."""
    ordered: Placed = []
    start = 0
    for at, word in placed:
        if word[0] == "^":
            ordered.insert(start, (at, word[1:]))
        ordered.append((at, "," if word[0] == "^" else word))
        start = len(ordered) if word[0] in "^," else start
    return ordered


_REORDERINGS = {
    "verb last": _verb_first,
    "negation after verb": _negation_first,
    "conjunction last": _conjunction_first,
}
