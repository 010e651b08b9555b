"""Whom or what a restriction is about, judged from the words that lead up to it."""

from itertools import pairwise

from ctxaudit.base.lists import words
from ctxaudit.prose.deeds import base_form
from ctxaudit.prose.mood_words import ADDRESSEES, FILLERS, FINITE_VERBS, NO_NEED, NOT_BANNED, VERBS
from ctxaudit.prose.old_clauses import Clause, Words

PEOPLE = ADDRESSEES | words("i and or must should will user's llm llms model")
CONDITIONS = words("without unless until except if when whenever while before after during once where")
_ARTICLES = words("the a an this each every it")
_PARTIES = ADDRESSEES | words("i me my your llm llms model")
_MODALS = words("must should will can may")
_PRESENTING = words("ask asks prompts show shows display displays waits")
_DONE = words("performed created made done added changed included")
_HAVING = words("has have with needs requires")
_COUNTS = words("1 2 3 one two three least reviewer reviewers reviewer's codeowner codeowners")
# A lead-up with one of these is about the agent's work or its rules, not about some file or package.
_ABOUT_THE_WORK = _PARTIES | words("""
    user user's human maintainer owner git change edit work commit push merge branch pr deploy deployment
    release publish production ci rule rules policy constraint constraints safety security boundaries
    workflow control default note warning remember reminder never
""")
NEGATIONS = frozenset(("never", "no", "nothing"))


def opens_an_order(clause: Clause, at: int) -> bool:
    """Whether the word at this place is a "never", "no" or "nothing" that forbids, and does not describe."""
    text = clause.words
    if text[at] == "nothing":
        return (at == 0 and text[1:2] != ("to",)) or clause.translated
    if text[at] not in NEGATIONS:
        return False
    if text[at] == "no":
        previous = text[at - 1] if at else ","
        opens = previous in (",", "(", "forbidden") or (previous in FILLERS and previous != "but")
        reports = not (FINITE_VERBS | NO_NEED | _DONE).isdisjoint(text[at:]) or text[-1].endswith("ed")
        reports |= text[at + 2 : at + 4] in (("to", "push"), ("to", "commit"), ("to", "merge"))
        goes_on_describing = any(verb in _HAVING and word == "no" for verb, word in pairwise(text[:at]))
        return opens and not (reports or goes_on_describing or _is_a_statement(text[:at]))
    return _is_an_imperative(clause, at)


def _is_an_imperative(clause: Clause, at: int) -> bool:
    """Whether the "never" at this place has a plain verb after it, and the agent for its subject."""
    text = clause.words
    previous = text[at - 1] if at else ","
    verb = next((word for word in text[at + 1 :] if word != "auto"), "")
    if verb in NOT_BANNED or verb == "for":  # "Avoid for payments" bans whatever was just named.
        return False
    if previous == "must":
        subject = text[max(0, at - 4) : at - 1]
        return verb == "be" or at == 1 or bool(ADDRESSEES & {*subject}) or subject[-1] in (",", "and")
    if previous in ("and", "but") and "," not in text[:at] and has_its_own_subject(text[:at]):
        return verb in ("commit", "committed") and _is_a_statement(text[:at])
    # "Never merged" says how a thing is, while "never committed" is how people put a rule on a file.
    if is_participle(verb) and verb != "committed":
        return clause.translated
    if previous in PEOPLE:
        describes = _is_third_person(verb) and _PARTIES.isdisjoint(text[:at])
        return not describes and CONDITIONS.isdisjoint(text[max(0, at - 3) : at])
    if _is_third_person(verb):
        return clause.translated
    return (
        clause.translated
        or previous in (",", "(", ")", "forbidden")
        or previous in FILLERS
        or previous.isdigit()
    )


def has_its_own_subject(lead: Words) -> bool:
    """Such as "the job ..." and "services ...", where an order has no subject, or the agent for one."""
    if not lead or not _PARTIES.isdisjoint(lead):
        return False
    return lead[0] in _ARTICLES or (_is_third_person(lead[0]) and lead[0] not in FILLERS | {"always"})


def _is_third_person(word: str) -> bool:
    """A plural looks the same."""
    return word.endswith("s") and not word.endswith("ss")


def is_participle(word: str) -> bool:
    return word.endswith("ed") and not word.endswith(("eed", "embed"))


def is_another_party_asking(lead: Words, asking: str) -> bool:
    """Such as "the app asks for approval", "users must confirm" and a review's "two approvals"."""
    if not _COUNTS.isdisjoint(lead[-3:]):
        return True
    if not has_its_own_subject(lead):
        return False
    return not _PRESENTING.isdisjoint(lead) or (lead[-1] in _MODALS and asking != "approval")


def _is_a_statement(lead: Words) -> bool:
    """Such as "the installer needs no root" and "runs locally"."""
    return has_its_own_subject(lead) and not (FINITE_VERBS | {"needs", "requires", "works"}).isdisjoint(lead)


def supplies_an_object(lead: Words) -> bool:
    """Whether a bare verb is about what was just named, as in "build output, do not commit"."""
    named = [word for word in lead if word not in FILLERS and word[0].isalpha()]
    if not named or named[0] in VERBS:
        return False
    return _ABOUT_THE_WORK.isdisjoint(map(base_form, named))
