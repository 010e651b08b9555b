"""Rules that the vocabulary lacks, recognised by the words of a lint rule's own name.

"Sort constructors first" is `sort_constructors_first`, and "no await in loops" is `no-await-in-loop`.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from ctxaudit.claims.style import audience, stance, words
from ctxaudit.claims.style.claims import Claim
from ctxaudit.claims.style.hits import lowered
from ctxaudit.prose.sentences import Sentence
from ctxaudit.toolchain.linters.topics import Topic

_CLAUSE = re.compile(r"[^,;:()—–|]+")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_MOST_OTHER_WORDS = 2


def paraphrases_in(sentence: Sentence) -> Iterator[Claim]:
    """Each short clause, as a claim that holds only if some rule is named after it."""
    text = lowered(sentence.text)
    if stance.holds(words.WAIVES, text) or stance.heads_bans(lowered(sentence.lead_in)):
        return
    labels = audience.labels_above(sentence)
    languages = audience.nearest_languages((sentence.text, *labels))
    for found in _CLAUSE.finditer(sentence.text):
        clause, start = found[0].strip(" ."), sentence.start + found.start()
        if 2 <= len(_gist(clause)[1]) <= 6:
            line = sentence.block.line_at(start + 1)
            yield Claim(Topic.PARAPHRASED_RULE, clause, clause, line, start, languages, (), plain=False)


def restates(clause: str, rule: str) -> bool:
    """Whether the clause has all the words of the rule's name, few others, and the same stance."""
    (is_ban, said), (rule_bans, named) = _gist(clause), _gist(rule)
    is_telling = len(named) >= 2 and named.isdisjoint(words.OPEN_ENDED)
    return (
        is_telling
        and is_ban == rule_bans
        and named <= said
        and len(said - named) <= min(len(named) - 1, _MOST_OTHER_WORDS)
    )


@lru_cache(maxsize=4096)
def _gist(text: str) -> tuple[bool, frozenset[str]]:
    found = [word.lower() for word in _WORD.findall(text.replace("n't", " not"))]
    rejecting = {word for word in found if stance.holds(words.REJECTS_NEXT, word)}
    stems = (word.removesuffix("s") for word in set(found) - rejecting - words.GRAMMAR)
    return bool(rejecting), frozenset(stems)
