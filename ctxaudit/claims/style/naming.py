"""Naming rules: which kind of name goes with which case."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.claims.style import words
from ctxaudit.claims.style.stance import sign
from ctxaudit.toolchain.linters.topics import Topic

CUES = ("case", "snake", "caps", "capwords", "ケース", "驼峰")
_CASE = "|".join(f"(?P<{case}>{source})" for case, source in words.CASES.items())
_THING = "|".join(f"(?P<{topic.name}>{source})" for topic, source in words.NAMED_THINGS.items())
_TOKEN = rf"(?<![a-z])(?:{_CASE}|{_THING})(?![a-z])"


class Pair(NamedTuple):
    topic: Topic
    case: str
    thing_at: tuple[int, int]
    case_at: tuple[int, int]


def pairs(text: str) -> Iterator[Pair]:
    """Reads both "snake_case for functions and variables" and "functions, variables: snake_case"."""
    if not sign(_CASE).search(text):
        return
    tokens = list(sign(_TOKEN).finditer(text))
    cases = [token for token in tokens if token.lastgroup in words.CASES]
    if not cases:
        return
    case_leads = tokens[0] is cases[0] or tokens[-1] is not cases[-1]
    case = None
    for token in tokens if case_leads else reversed(tokens):
        if token.lastgroup in words.CASES:
            case = token
        elif case:
            low, high = sorted((token.start(), case.start()))
            if not sign("[;；]").search(text, low, high):
                yield Pair(Topic[str(token.lastgroup)], str(case.lastgroup), token.span(), case.span())
