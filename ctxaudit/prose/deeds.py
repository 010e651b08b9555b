"""The list that a ban governs, such as "commit, push or open a PR", as verbs with their objects."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.prose import danger_words as table
from ctxaudit.prose.mood_words import NOUN_LIKE_VERBS, VERBS
from ctxaudit.prose.old_clauses import Words

SEPARATORS = words(", or and nor ( ) like")
FILE_VERBS = table.READING | table.EDITING | table.STAGING
ACTION_VERBS = FILE_VERBS.union(*(wording.verbs for wording in table.WORDINGS)) - {"git"}
_VERBS = ACTION_VERBS | VERBS | NOUN_LIKE_VERBS
_BASE_FORMS = _VERBS.union(
    table.NEUTRAL,
    table.SECRETS,
    table.ABOUT_FILES,
    table.ABOUT_COMMANDS,
    table.SECURITY_ADVICE,
    *(wording.allows or () for wording in table.WORDINGS),
) - {"pushed"}
_ENDINGS = (("ies", "y"), ("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"))
_ARTICLES = words("a an the any your")


class Deed(NamedTuple):
    """One member of the list. A member such as "or `develop`" has no verb of its own."""

    verb: str
    words: Words
    """As written, the verb included."""

    @property
    def objects(self) -> Words:
        return tuple(word for word in self.words if base_form(word) != self.verb)

    @property
    def is_bare(self) -> bool:
        return bool(self.verb) and table.NEUTRAL.issuperset(self.objects)


def deeds(scope: Words, translated: bool) -> Iterator[Deed]:
    """Up to the remedy, if one follows: "never push to main, open a PR"."""
    start, is_first = 0, True
    for at, word in enumerate((*scope, ",")):
        if word not in SEPARATORS:
            continue
        text, joint, start = scope[start:at], scope[start - 1] if start else "", at + 1
        if table.NEUTRAL.issuperset(text) and table.LIGHT_VERBS.isdisjoint(text) and "it" not in text:
            continue
        continues_a_list = joint in ("or", "nor") or "or" in scope[at:] or "nor" in scope[at:]
        if not is_first and text[0] in table.REMEDIES and (joint == "(" or not continues_a_list):
            return
        yield Deed((_any_verb(text) if translated else "") or _opening_verb(text, is_first), text)
        is_first = False


@lru_cache(maxsize=4096)
def base_form(word: str) -> str:
    """The form in which the tables hold a word, or the word itself."""
    if word in _BASE_FORMS:
        return word
    for ending, replacement in _ENDINGS:
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            for form in (stem + replacement, stem[:-1] if stem[-1:] == stem[-2:-1] else ""):
                if form in _BASE_FORMS:
                    return form
    return word


def _opening_verb(text: Words, is_first: bool) -> str:
    for word in text:
        base = base_form(word)
        # Later in a list, "commits" and "committed" belong to a noun phrase.
        if base in _VERBS and (is_first or word == base or word.endswith("ing")):
            return base
        if word not in table.NEUTRAL or word in _ARTICLES:
            break
    return ""


def _any_verb(text: Words) -> str:
    found = [word for word in map(base_form, text) if word in ACTION_VERBS]
    return min(found, key=lambda verb: verb in table.LIGHT_VERBS, default="")
