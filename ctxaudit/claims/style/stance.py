"""Whether a sentence backs a phrase or rejects it. Both sides are lower case, with inline code blanked."""

import re
from functools import cache, lru_cache

from ctxaudit.claims.style import words

_REACH = 160
_CLAUSE_END = "[;；—–|→]| --? "
_PHRASE_END = rf"{_CLAUSE_END}|[,，、()（）+]|(?<!never)(?<!avoid)[:：]|\b(?:and|but|with)\b"
_TURN = rf"(?:[,，:(、]|\b(?:and|but)\b) ?(?:\w+ly )?{words.BACKS}"
_SET_TO_NO = rf"""[`"]? ?[:=|] ?[`"']?{words.SWITCHED_OFF}(?! \w)"""
_AFTER_END = "[,;—–(，、；。（]"


@cache
def sign(source: str) -> re.Pattern[str]:
    """A pattern, compiled when first needed."""
    return re.compile(source)


# Headings and lead-ins are asked about again for each sentence under them.
@lru_cache(maxsize=1024)
def holds(source: str, text: str) -> bool:
    return sign(source).search(text) is not None


def rejects_closely(before: str, after: str) -> bool:
    """By the phrase's own words. "No semicolons, single quotes" rejects only the semicolons."""
    phrase = sign(_PHRASE_END).split(before[-_REACH:])[-1]
    rejections = len(sign(words.REJECTS_NEXT).findall(phrase))
    # "Never omit semicolons" wants them.
    return (rejections + _rejections_after(after)) % 2 == 1


def rejects(before: str, after: str) -> bool:
    """Also by a word that heads a list: "No `any`, `var` or `eval`" rejects all three."""
    clause = sign(_CLAUSE_END).split(before[-_REACH:])[-1]
    since_turn = sign(_TURN).split(clause)[-1]
    if holds(f"(?:never|not|n't) {words.CHANGES}", since_turn):
        return False  # "Never change an enum" has nothing against enums.
    return holds(words.REJECTS_NEXT, since_turn) or _rejections_after(after) == 1


def heads_bans(label: str) -> bool:
    """Whether the items under this lead-in are things not to do."""
    return holds(words.REJECTING_LABEL, label) and not holds(words.BACKING_LABEL, label)


def _rejections_after(after: str) -> int:
    if sign(_SET_TO_NO).match(after):
        return 1
    phrase = sign(_AFTER_END).split(after[:48])[0]
    # "Must not be omitted" has two.
    return holds(words.REJECTS_LAST, phrase) + holds(words.REJECTS_PASSIVE, phrase)
