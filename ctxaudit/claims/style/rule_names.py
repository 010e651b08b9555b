"""Style rules that have no topic, recognised by a lint rule's own name, or by its words.

"Sort constructors first" is `sort_constructors_first`, and "no await in loops" is `no-await-in-loop`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from ctxaudit.claims.style.vocabulary import vocabulary

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_NAME = r"`?([\w@][\w@/.-]*(?:::\w+)?)`?"
_LABEL, _TAG = re.compile(rf"{_NAME}(?:: | [-–—|] )"), re.compile(rf"\({_NAME}\)\.?$")
_COMPOUND = re.compile(r"(?<![\w`/.-])[a-z]++(?:(?:[_-][a-z]++)++|(?:[A-Z][a-z]++)++)(?![`/])")
_ENDING = re.compile("(?:ies|(?<![aeiou])y|(?<=ss)es|(?<=x)es|(?<!s)s)$")
"""What a singular and its plural differ in: "class" and "classes", "copy" and "copies"."""
_BAN = "no"
_MOST_OTHER_WORDS = 2


def label_of(text: str) -> str | None:
    """The name that an entry stands under: "nestif: avoid deep nesting", or "Avoid nesting (nestif)"."""
    found = _LABEL.match(text) or (_TAG.search(text[-80:]) if text.endswith((")", ").")) else None)
    return found[1] if found else None


def bare_name_in(text: str, names: frozenset[str]) -> str | None:
    """A rule's name outside inline code. It has several parts, and so is no ordinary word."""
    return next((name for name in _COMPOUND.findall(text) if name in names), None)


def gist(texts: Iterable[str], is_ban: bool) -> frozenset[str]:
    """The words that carry meaning, in the singular, and "no" for a ban."""
    words = {word.lower() for text in texts for word in _WORD.findall(text)}
    stems = {_ENDING.sub("", word) for word in words - vocabulary("grammar", "banning")}
    return frozenset(stems | {_BAN} if is_ban else stems)


def may_spell_out(text: str, rules: frozenset[str]) -> bool:
    """Cheap. Whether the text has all the words of one rule's name. Other languages always may."""
    said = gist((text,), is_ban=True)
    return not text.isascii() or any(named <= said for named in _gists_of_names(rules))


@lru_cache(maxsize=64)
def _gists_of_names(rules: frozenset[str]) -> set[frozenset[str]]:
    return {named for named in map(_gist_of_name, rules) if len(named - {_BAN}) >= 2}


def spells_out(said: frozenset[str], rule: str) -> bool:
    """Whether a gist has all the words of the rule's name, few others, and the same stance."""
    named = _gist_of_name(rule)
    size = len(named - {_BAN})
    return (
        named <= said
        and size >= (2 if _takes_a_side(rule) else 3)
        and (_BAN in named) == (_BAN in said)
        and named.isdisjoint(vocabulary("open_ended"))
        and len(said - named) <= min(size - 1, _MOST_OTHER_WORDS)
    )


def _takes_a_side(rule: str) -> bool:
    """`no-wildcard-imports` does. `WildcardImport` and `error-return` only name a subject."""
    return any(word.lower() in vocabulary("banning", "asking") for word in _WORD.findall(rule))


@lru_cache(maxsize=4096)
def _gist_of_name(rule: str) -> frozenset[str]:
    return gist((rule,), any(word.lower() in vocabulary("banning") for word in _WORD.findall(rule)))
