"""What a sentence does: describe, instruct, forbid, demand approval or illustrate."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise
from typing import Literal

from ctxaudit.prose import mood_words as table
from ctxaudit.prose.wordlists import INLINE_CODE, WordList, has_east_asian, is_japanese

Mood = Literal["description", "instruction", "ban", "ask-first", "example"]

_CLAUSE_BREAK = re.compile(r"[:;,()|—–→：；，!?]|\.(?= |$)| --? ")
_WORD = re.compile(r"§|\w[\w'./-]*")
_NEGATIONS = frozenset(("never", "don't", "dont"))
_LABEL_WORDS = 6
_CONSENT_REACH = 8


def _listed(*phrases: str) -> WordList:
    return WordList(",".join(phrases).replace("do not", "don't"))


_BANS, _BAN_LABELS = _listed(*table.BANS, *table.FOREIGN_BAN_PHRASES), _listed(*table.BAN_LABELS)
_ASKING, _OBLIGATIONS = _listed(*table.ASKING, *table.FOREIGN_ASKING), _listed(*table.OBLIGATIONS)


class _Wording:
    """A sentence in lower case, as clauses of words. Inline code is one word, §."""

    def __init__(self, text: str) -> None:
        self.text = INLINE_CODE.sub(" § ", text).lower().replace("’", "'")
        parts = _CLAUSE_BREAK.split(self.text.replace("do not", "don't"))
        self.clauses = [found for part in parts if (found := _WORD.findall(part))]
        self.words = [word for clause in self.clauses for word in clause]
        self.vocabulary = frozenset(self.words)
        self.is_cjk = has_east_asian(self.text)
        self._spaced = f" {' '.join(self.words)} "

    def says(self, phrases: WordList) -> bool:
        return phrases.is_among(self.vocabulary, self._spaced)

    def says_in_cjk(self, phrases: tuple[str, ...]) -> bool:
        if not self.is_cjk:
            return False
        # In Japanese, 不要 means "not needed".
        text = self.text.replace("不要", "") if is_japanese(self.text) else self.text
        return any(phrase in text for phrase in phrases)


def mood_of(text: str, lead_in: str) -> Mood:
    """A list item takes a ban, a demand for approval or an example's standing from its lead-in."""
    own = _own_mood(text)
    if not lead_in or own not in ("description", "instruction"):
        return own
    inherited, is_open = _handed_down(lead_in)
    if inherited == "example" or (inherited == "instruction" and is_open):
        return inherited
    if inherited in ("ban", "ask-first") and (own == "description" or (is_open and not _is_positive(text))):
        return inherited
    return own


@lru_cache(maxsize=1024)
def _handed_down(lead_in: str) -> tuple[Mood, bool]:
    """A lead-in's mood, and whether the items complete it ("Never:") rather than explain it."""
    last = re.split(r"(?<=[.!?。]) ", INLINE_CODE.sub("`_`", lead_in))[-1]
    wording = _Wording(last)
    is_label = len(wording.words) <= _LABEL_WORDS
    if is_label and not table.EXAMPLE_LABELS.isdisjoint(wording.words[:1] + wording.words[-1:]):
        return "example", True
    if wording.text.rstrip(": ").endswith(("for example", "for instance", "e.g.")):
        return "example", True
    mood = _own_mood(last)
    if is_label and wording.says(_BAN_LABELS) and mood != "ask-first":
        mood = "ban"
    if mood == "ban" and is_label and names_both_sides(last):
        return "description", False
    if mood == "instruction":
        return mood, wording.words[-1:] in (["must"], ["should"], ["always"], ["do"])
    names_an_action = any(map(_bans_a_verb, wording.clauses))
    return mood, not names_an_action or not wording.vocabulary.isdisjoint(("following", "these", "below"))


def names_both_sides(label: str) -> bool:
    """Such as "Do's and don'ts", but not "Never do" or "Not allowed"."""
    joined = any(joint in label.lower() for joint in (" and ", "&", "/", " vs", "|"))
    return joined and not table.MIXED_LABELS.isdisjoint(_Wording(label.replace("/", " ")).words[:2])


def _bans_a_verb(clause: Sequence[str]) -> bool:
    return any(
        word in _NEGATIONS and following != "do" and _is_verb(following)
        for word, following in pairwise(clause)
    )


def _is_positive(text: str) -> bool:
    """Whether an item says what to do, whatever it stands under."""
    wording = _Wording(text)
    opener = wording.words[0] if wording.words else ""
    return opener in ("always", "prefer", "instead", "ensure") or text.startswith(tuple(table.ORDER_MARKS))


@lru_cache(maxsize=4096)
def _own_mood(text: str) -> Mood:
    wording = _Wording(text)
    if wording.text.lstrip("([*_ ").startswith(table.EXAMPLE_OPENERS):
        return "example"
    bans = _bans(wording)
    if _demands_approval(wording, bans):
        return "ask-first"
    if bans:
        return "ban"
    return "instruction" if _instructs(wording) else "description"


def _bans(wording: _Wording) -> bool:
    return (
        (not wording.text.isascii() and any(map(wording.text.__contains__, table.BAN_MARKS)))
        or wording.says(_BANS)
        or not wording.vocabulary.isdisjoint(table.FOREIGN_BANS)
        or wording.says_in_cjk(table.CJK_BANS)
        or any(map(_clause_bans, wording.clauses))
        or _opens_with_no(wording)
    )


def _clause_bans(clause: Sequence[str]) -> bool:
    opening = _without_fillers(clause)
    if opening and (opening[0] == "avoid" or opening[0] in table.FOREIGN_BAN_OPENERS):
        return True
    if len(opening) > 2 and opening[0] == "ne" and "pas" in opening[1:4]:
        return True
    if _NEGATIONS.isdisjoint(clause):
        return False
    return any(word in _NEGATIONS and _negation_bans(clause, at) for at, word in enumerate(clause))


def _negation_bans(clause: Sequence[str], at: int) -> bool:
    """Both "never push" and "agents never push" forbid; "it never pushes" and "if you don't push" do not."""
    following = clause[at + 1] if at + 1 < len(clause) else ""
    if following in table.NOT_BANNED:
        return False
    if at == 0 or clause[at - 1] in table.FILLERS:
        is_third_person = following.endswith("s") and not following.endswith("ss")
        return not is_third_person or clause[at] != "never"
    if clause[at - 1] in table.ADDRESSEES:
        return at == 1 or clause[at - 2] not in table.SUBORDINATORS
    # After an opening phrase with no comma: "When testing never call the real API".
    return clause[at] == "never" and _is_verb(following) and clause[at - 1] not in table.SUBORDINATORS


def _opens_with_no(wording: _Wording) -> bool:
    """The words "no force pushes" forbid; "no setup is needed" describes."""
    for clause in wording.clauses[:2]:
        opening = _without_fillers(clause)
        if len(opening) > 1 and opening[0] == "no":
            return table.FINITE_VERBS.isdisjoint(opening) and table.NO_NEED.isdisjoint(opening)
        if len(clause) > 2:
            break
    return False


def _demands_approval(wording: _Wording, bans: bool) -> bool:
    if wording.says(_ASKING) or wording.says_in_cjk(table.CJK_ASKING):
        return True
    if wording.vocabulary.isdisjoint(table.CONSENT):
        return False
    words = wording.words
    for at, word in enumerate(words):
        if word not in table.CONSENT:
            continue
        before = frozenset(words[max(0, at - _CONSENT_REACH) : at])
        after = words[at + 1 : at + 5]
        if bans and not before.isdisjoint(table.CONDITIONS):
            return True
        if word in table.APPROVALS and not (before.isdisjoint(table.NEEDS) and "required" not in after):
            return before.isdisjoint(("no", "not", "don't", "doesn't"))
        if word in ("ask", "confirm") and "before" in after and "user" in after:
            return True
        if "only" in words[:at] and not before.isdisjoint(("when", "if", "after", "with", "on", "upon")):
            return word not in ("request", "requests", "instructions") or not before.isdisjoint(table.ASKERS)
    return False


def _instructs(wording: _Wording) -> bool:
    return (
        any(map(_is_imperative, wording.clauses))
        or wording.says(_OBLIGATIONS)
        or wording.text.startswith(tuple(table.ORDER_MARKS))
        or not wording.vocabulary.isdisjoint(table.FOREIGN_OBLIGATIONS)
        or wording.says_in_cjk(table.CJK_ORDERS)
    )


def _is_imperative(clause: Sequence[str]) -> bool:
    match _without_fillers(clause):
        case ["always", *_]:
            return True
        case [_, "of" | "cases" | "case", *_]:
            return False
        case [verb, following, *rest]:
            if following in table.OBJECT_OPENERS:
                return _is_verb(verb) or verb in table.FOREIGN_VERBS
            has_subject = following in table.FINITE_VERBS or not table.FINITE_VERBS.isdisjoint(rest[:1])
            return not has_subject and (verb in table.VERBS or verb in table.FOREIGN_VERBS)
    return False


def _is_verb(word: str) -> bool:
    return word in table.VERBS or word in table.NOUN_LIKE_VERBS


def _without_fillers(clause: Sequence[str]) -> Sequence[str]:
    return list(dropwhile(table.FILLERS.__contains__, clause))
