"""A sentence as clauses of English words, with the many ways to say "never" made one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ctxaudit.base.lists import phrases
from ctxaudit.prose import glossary, idioms
from ctxaudit.prose.mood_words import BAN_MARKS
from ctxaudit.prose.wordlists import INLINE_CODE, has_east_asian, is_japanese

Words = tuple[str, ...]
"""In lower case. Inline code and bare paths are one word each, in backticks and as written."""

_CODE = INLINE_CODE.pattern
_BARE_PATH = r"(?:\.env|~/|credentials\.\w|secrets\.\w)[\w./*-]*(?<!\.)"
_BARE_COMMAND = (
    r"(?:rm -(?:rf|fr)|git (?:clean|stash|restore)|(?:terraform|kubectl) (?:apply|destroy|delete))\b"
)
_BARE_CODE = rf"(?<![\w/.-])(?:{_BARE_PATH}|--[a-z][a-z-]+|mcp__\w+|{_BARE_COMMAND})"
_BREAK = re.compile(rf"{_CODE}|(?P<mark>[;；|—–→。：，]|:(?=\s|$)|\s-[->]?\s)")
_PIECE = re.compile(rf"({_CODE}|{_BARE_CODE})", re.ASCII)
_WORD = re.compile(r"[a-z0-9ß-ÿ]+(?:'[a-z]+)?|[^\W\x00-ÿ]+|[,()]")
_PUNCTUATION = {"’": "'", "（": "(", "）": ")", "、": ",", "・": ",", "/": " or ", "&": " and "}
_SPOKEN = _PUNCTUATION | dict.fromkeys(BAN_MARKS, " forbidden ")
_MARK = re.compile(f"[{''.join(_SPOKEN)}]")
_SUFFIX_ONLY = re.compile("-only(?<!human-only)")

_SAME_AS = {
    "never": """do not, don't, dont, don'ts, donts, do nots, refrain from, avoid, not to do,
        under no circumstances, under no circumstance, no circumstances should you, things to avoid,
        what to avoid, actions to avoid, commands to avoid, what not to do, things not to do,
        it is never ok to, it is not ok to, it is never acceptable to""",
    "must never": """must not, mustn't, should not, shouldn't, should never, shall not, shall never,
        may never, not allowed to, never allowed to, not permitted to, not authorized to, forbidden to,
        forbidden from, prohibited from, are not to, is not to""",
    "you never": """claude does not, the agent does not, you cannot, you may not,
        agents may not, agents cannot, you can never""",
    "forbidden": """prohibited, banned, disallowed, not allowed, never allowed, not permitted,
        never permitted, off limits, out of bounds, prohibitions, red lines""",
    "approval": """go ahead, sign off, signoff, green light, permission, confirmation, consent,
        authorization, authorisation, approvals, ok, okay""",
    "ask": """checking with, checking in, check with, check in with, confirm with, consult,
        wait for the user, wait for me, wait for instructions, wait for explicit instructions,
        wait for explicit instruction""",
    "manually": "by hand",
    "before": "prior to",
    "commit": "check in",
    "committed": "checked in",
    "committed to": "checked into",
    "env file": "environment files, environment variable files, environment file",
    "( never": "( but not",
    "ask before": """check in before, let the user handle, the user handles, the user will handle,
        ask first when, ask first for, ask first before, let me handle,
        i will handle, i'll handle""",
    "needs approval": """humans only, human only, a human decision, a human action, the user's decision,
        the user's call, the user's job, the user's responsibility, done by the user, done by a human,
        made by humans only, done by humans only, must be approved by the user,
        must be confirmed by the user""",
    "pr": "pull request, pull requests, merge request, merge requests, prs",
    "secret": """api key, api keys, private key, private keys, secret key, secret keys, access token,
        access tokens, ssh key, ssh keys, signing keys, sensitive data, sensitive information,
        sensitive values, service account json, service account keys""",
    "yourself": """on your own, by yourself, on your own initiative, on my behalf, on behalf of the user,
        on the user's behalf""",
    "like": "such as, e g, for example, including",
    "": """under any circumstances, under any circumstance, for any reason, no matter what, no exceptions,
        any attempt to, attempts to, attempt to, try to""",
}
_MEANINGS = {phrase: meaning for meaning, listed in _SAME_AS.items() for phrase in phrases(listed)}
_BY_OPENING = {
    opening: [(phrase.split(), _MEANINGS[phrase].split()) for phrase in group]
    for opening, group in groupby(sorted(_MEANINGS, reverse=True), lambda phrase: phrase.split()[0])
}
"""In reverse order, a phrase comes before any shorter one that it starts with."""
_OPENINGS = frozenset(_BY_OPENING)


class Clause(NamedTuple):
    words: Words
    start: int
    """Where it starts in the text."""
    ends_in_colon: bool
    follows_a_comma: bool
    translated: bool
    """Whether it came from another language, so that its word order says little."""


@lru_cache(maxsize=64)
def clauses(text: str) -> Sequence[Clause]:
    """The parts between colons, semicolons, dashes and table cells."""
    is_european = not glossary.EUROPEAN_SIGNS.isdisjoint(_WORD.findall(INLINE_CODE.sub("", text).lower()))
    is_east_asian = has_east_asian(text)
    if is_east_asian:
        # In Japanese, 不要 means "not needed". In Chinese, a comma joins whole clauses.
        text = re.sub(r"(?<=[\u3400-\u9fff]),", "，", text).replace(
            "不要", "不用" if is_japanese(text) else "不要"
        )
    found = []
    for start, end, mark in _parts(text):
        if words := idioms.plainly(tuple(_words(text[start:end], is_european, is_east_asian))):
            is_label, follows_a_comma = mark in (":", "："), text[:start].endswith("，")
            found.append(Clause(words, start, is_label, follows_a_comma, is_european or is_east_asian))
    return found


def ways_to_say(meanings: frozenset[str]) -> list[str]:
    """The phrases that a clause turns into any of these words."""
    return [phrase for phrase, meaning in _MEANINGS.items() if not meanings.isdisjoint(meaning.split())]


def is_code(word: str) -> bool:
    return word.startswith("`")


def _parts(text: str) -> Iterator[tuple[int, int, str]]:
    start = 0
    for found in _BREAK.finditer(text):
        if found.lastgroup:
            yield start, found.start(), found[0]
            start = found.end()
    yield start, len(text), ""


def _words(text: str, is_european: bool, is_east_asian: bool) -> list[str]:
    found: list[str] = []
    for index, piece in enumerate(_PIECE.split(text)):
        if index % 2:
            found.append(f"`{piece.strip('` ')}`")
        else:
            found += _prose_words(piece, is_european, is_east_asian)
    return found


# The joints between pieces of inline code are the same few over and over.
@lru_cache(maxsize=1024)
def _prose_words(text: str, is_european: bool, is_east_asian: bool) -> Sequence[str]:
    # The "only" of "docs-only" restricts nobody.
    plain = _MARK.sub(lambda mark: _SPOKEN[mark[0]], _SUFFIX_ONLY.sub("", text.lower()))
    spaced = " ".join(_WORD.findall(glossary.from_east_asian(plain) if is_east_asian else plain))
    if is_european:
        spaced = glossary.from_european(spaced)
    # Two words of prohibition, as in "❌ forbidden", are one.
    return [word for word, _ in groupby(_in_one_wording(spaced.split()))]


def _in_one_wording(words: list[str]) -> list[str]:
    """With each phrase replaced by its meaning, the longest first."""
    if _OPENINGS.isdisjoint(words):
        return words
    said: list[str] = []
    end = 0
    for at, word in enumerate(words):
        if at < end:
            continue
        for phrase, meaning in _BY_OPENING.get(word, ()):
            if words[at : at + len(phrase)] == phrase:
                said += meaning
                end = at + len(phrase)
                break
        else:
            said.append(word)
    return said
