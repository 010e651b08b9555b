"""Bans that hold no word of prohibition, put into the plain form that the other readings expect."""

import re
from functools import cache

from ctxaudit.base.lists import words

_PERSON = r"(?:me|(?:the |a )?(?:user|human|maintainer)|humans|maintainers)"
_HISTORY = r"(?:git|version control|source control|commits|(?:the|this) (?:repo|repository))(?: history)?"
_OWNER = r"(?:the |a )?(?:user|human|maintainer)'s (?:job|call|decision|responsibility)"
_MOST_WORDS = 24

# A word that the idiom must hold, how a clause with it starts, and what that means.
_IDIOMS = (
    ("out", rf"(?:always )?keep (.+) out of {_HISTORY}\b", r"never commit \1"),
    ("out", rf"(.+?) (?:must|should) (?:stay|be kept) out of {_HISTORY}\b", r"never commit \1"),
    ("no", rf"no (.+) in {_HISTORY}$", r"never commit \1"),
    ("never", rf"never (?:put|store|place|include|keep) (.+) (?:in|into) {_HISTORY}$", r"never commit \1"),
    ("never", rf"(.+) , never (?:in|into) {_HISTORY}$", r"\1 , never committed"),
    ("out", r"(?:keep|stay) out of ", "never access "),
    ("away", r"(?:keep|stay) away from ", "never access "),
    ("alone", r"leave (.+) alone\b", r"never touch \1"),
    ("leave", rf"leave (.+) to {_PERSON}$", r"ask before \1"),
    ("only", rf"only (?:i|{_PERSON}) (?:may |can |should )?", "ask before "),
    ("will", r"(?:i|the user) will (.+) (?:myself|manually|themselves)$", r"ask before \1"),
    ("is", rf"(.+) is {_OWNER}$", r"ask before \1"),
)
_SIGNS = frozenset(sign for sign, _, _ in _IDIOMS)
CUES = words("out away alone leave myself manually themselves user's human's maintainer's")
"""One of these stands in each idiom that has no other word of restriction."""


def plainly(clause: tuple[str, ...]) -> tuple[str, ...]:
    if len(clause) > _MOST_WORDS or _SIGNS.isdisjoint(clause):
        return clause
    for sign, source, meaning in _IDIOMS:
        if sign in clause and (found := _pattern(source).match(text := " ".join(clause))):
            return tuple(_pattern(r"`[^`]*`|\S+").findall(found.expand(meaning) + text[found.end() :]))
    return clause


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)
