"""Quick tests that spare most text the search for rules. A rule restricts, and names what it restricts."""

from functools import lru_cache
from string import ascii_lowercase

from ctxaudit.base.lists import phrases, words
from ctxaudit.base.scanning import beyond_ascii
from ctxaudit.prose import idioms
from ctxaudit.prose.glossary import EUROPEAN_SIGNS
from ctxaudit.prose.mood_words import BAN_MARKS
from ctxaudit.prose.old_clauses import ways_to_say
from ctxaudit.prose.restrictions import BLOCKING, CONSENT, ENFORCERS

_RESTRICTING = words("no never nothing forbidden ask approval confirm")
_CUES = (
    _RESTRICTING
    | idioms.CUES
    | EUROPEAN_SIGNS
    | words("sanitize sanitise sanitized validate injection committing pushing")
)
# These are common words, and restrict only in company.
_PAIRS = ((words("only"), CONSENT | words("i me humans")), (BLOCKING, ENFORCERS))
_SUBJECTS = phrases("""
    `, --, ~/, env, push, commit, merg, git, hook, histor, branch, main, master, tag, releas, publish,
    deploy, pr, pull, issue, comment, amend, rebas, reset, destruct, irrevers, delet, remov, drop, truncat,
    wip, discard, migrat, install, dep, packag, librar, sudo, network, internet, url, pip, outside, secret,
    credential, key, token, password, input, inject, pii, sanit, uncommitted, mcp, check in, db, database,
    live, root, rm -, terraform, kubectl, sensitive, checked in
""")
_ONLY_WORDS = bytes(code if chr(code) in f"{ascii_lowercase}'" else ord(" ") for code in range(256))


def _words_in(lowered: str) -> list[str]:
    return lowered.encode("ascii", "replace").translate(_ONLY_WORDS).decode().split()


def _by_longest_word(listed: list[str]) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for said in map(_words_in, listed):
        index.setdefault(max(said, key=len), []).append(f" {' '.join(said)} ")
    return index


_PHRASES = _by_longest_word(ways_to_say(_RESTRICTING))
_WEAK_CUES = frozenset(_PHRASES).union(*(one for one, _ in _PAIRS))


def may_be_a_rule(text: str) -> bool:
    lowered = text.lower()
    return may_restrict(text) and (any(map(lowered.__contains__, _SUBJECTS)) or _is_foreign(lowered))


# A block is often one sentence, which is asked about next.
@lru_cache(maxsize=64)
def may_restrict(text: str) -> bool:
    lowered = text.lower().replace("’", "'")
    said = _words_in(lowered)
    if not _CUES.isdisjoint(said) or (not text.isascii() and _has_other_letters(lowered)):
        return True
    weak = _WEAK_CUES.intersection(said)
    return bool(weak) and (
        any(not one.isdisjoint(weak) and not other.isdisjoint(said) for one, other in _PAIRS)
        or any(phrase in f" {' '.join(said)} " for cue in weak for phrase in _PHRASES.get(cue, ()))
    )


def _is_foreign(lowered: str) -> bool:
    return _has_other_letters(lowered) or not EUROPEAN_SIGNS.isdisjoint(lowered.split())


def _has_other_letters(lowered: str) -> bool:
    return any(char.isalnum() or char in BAN_MARKS for char in beyond_ascii(lowered))
