"""The stretch of a sentence that a ban or a demand for approval governs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile
from typing import Literal, NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.prose.danger_words import EVERYDAY_TOPICS, GRAVE_TOPICS, READING
from ctxaudit.prose.deeds import deeds
from ctxaudit.prose.mood_words import FILLERS
from ctxaudit.prose.old_clauses import Clause, Words, is_code
from ctxaudit.prose.subjects import (
    CONDITIONS,
    NEGATIONS,
    PEOPLE,
    has_its_own_subject,
    is_another_party_asking,
    opens_an_order,
)

Strength = Literal["never", "ask", "conditional"]
"""`conditional` is a ban that depends on something no setting can see, such as passing tests."""

_ASIDES = words("because since so instead but otherwise rather which")
CONSENT = words("""
    approval approve approved approves ask asked asking asks authorized authorizes confirm confirmed
    confirming confirms directed direction instructed instruction instructions instructs request requested
    requests says say tell tells told telling unasked human user user's maintainer maintainers owner
    operator explicit discussion discussing prompted agreement authority permitted allowed granted wants
    specified stated directs my
""")
_ASKING = words("ask approval confirm")
_QUESTIONS = words("whether which what how")
_GOING_AHEAD = _ASKING | words("proceed continue go")
_UNASKED = words("unasked automatically auto autonomously proactively unprompted silently unilaterally")
_NEEDING = words("need needs require requires requiring required")
_SEEKING = _NEEDING | words("get obtain seek request ask with wait await receive")
_LINKING = words("is are be been strictly absolutely also always explicitly completely permanently all")
_MODALS = words("may must should can be")
_SCENES = words("if when while during otherwise subagents subagent reviewers transaction transactions")
BLOCKING = words("blocks block blocked denies denied prevents rejects refuses")
ENFORCERS = words("pretooluse deny denies denied")


class Restriction(NamedTuple):
    scope: Words
    """What may not be done. Empty in "Never:", which the list below it completes."""
    strength: Strength
    clause: Clause
    before: Words = ()
    """The words that lead up to it, for a scope such as "commit it"."""
    situational: bool = False
    """Whether the sentence sets a scene first: "When reviewing, never push"."""
    verbs: Words = ()
    """Those of a lead-in such as "Never read or edit:", for a scope that only lists their objects."""
    lists_things: bool = False
    """Whether a path with no verb is itself off limits, as under the heading "Forbidden"."""
    claimed: bool = False
    """Whether the text says that a setting blocks it, rather than giving an order."""
    has_a_substitute: bool = False
    """Whether the sentence says what to use in its place."""


def restrictions(parts: Sequence[Clause]) -> Iterator[Restriction]:
    """Those that one sentence states itself."""
    before: Words = ()
    for index, clause in enumerate(parts):
        for found in _in_clause(clause):
            lead = (*before, *found.before)
            if _is_the_gloss_of_an_option(before, found):
                continue
            if "unasked" in before[-3:] and clause.follows_a_comma:
                found = found._replace(strength="ask")
            # In Chinese a condition needs no "if": "tests are red, no commits".
            is_scene = _sets_a_scene(lead) or (clause.follows_a_comma and found.strength == "never")
            found = found._replace(before=lead, situational=found.situational or is_scene)
            rest = (*found.scope[1:], *(parts[index + 1].words[:4] if index + 1 < len(parts) else ()))
            # Either "never X, use Y" or "use Y, never X by hand".
            is_replaced = "use" in rest or "uses" in rest or ("use" in lead[:2] and "manually" in found.scope)
            yield _completed(found, parts, index)._replace(has_a_substitute=is_replaced)
        before += clause.words


def _is_the_gloss_of_an_option(before: Words, found: Restriction) -> bool:
    """Such as "`--dry-run`: build, do not push", unlike "`--force`: never use"."""
    if not before or not is_code(before[0]) or _is_label(found.scope):
        return False
    return before[0].startswith("`--") or (len(before) == 1 and found.clause.words == ("no", found.scope[0]))


def restricted(text: Words, strength: Strength, clause: Clause, before: Words = ()) -> Restriction:
    """A restriction on the start of `text`, weakened by whatever condition follows."""
    end = next((at for at, word in enumerate(text) if word in CONDITIONS or word in _ASIDES), len(text))
    scope, rest = text[:end], text[end:]
    is_beside_the_point = scope[-1:] == ("even",) or not rest or rest[0] in _ASIDES
    is_unasked = not _UNASKED.isdisjoint(takewhile(lambda word: word != "that", scope[:12]))
    if strength == "never" and is_unasked and (is_beside_the_point or rest[0] == "after"):
        strength = "ask"
    elif not is_beside_the_point:
        strength = "ask" if rest[0] == "except" or _names_consent(rest[:9]) else "conditional"
    return Restriction(scope, strength, clause, before)


def _names_consent(condition: Words) -> bool:
    """In "if the gain is confirmed", it is not a person who confirms."""
    is_a_fact = "is" in condition or "are" in condition
    return any(word in CONSENT and not (is_a_fact and word == "confirmed") for word in condition)


def _in_clause(clause: Clause) -> list[Restriction]:
    for reading in (_orders, _verdicts, _approvals, _claims, _alternatives):
        if found := list(reading(clause)):
            return found
    return []


def _orders(clause: Clause) -> Iterator[Restriction]:
    """Such as "never X", "no X" and "X must not be committed"."""
    text = clause.words
    starts = [at for at, word in enumerate(text) if word in NEGATIONS and opens_an_order(clause, at)]
    for at, end in zip(starts, [*starts[1:], len(text)], strict=False):
        before, after = text[:at], _within_brackets(text[at + 1 : end])
        if after[:1] == ("be",):
            subject = _last_item(before[:-1]) if text[0] in CONDITIONS else before[:-1]
            rest = takewhile(lambda word: word != "by", after[2:])
            yield restricted((*after[1:2], *subject, *rest), "never", clause)
        elif clause.translated and not _is_label(before):
            # The object may come first, as in German.
            yield restricted((*_last_item(before), *after), "never", clause)
        elif before[:1] == ("before",) and _is_label(after[1:]):
            yield restricted(before[1:], "ask", clause, ("when",))
        else:
            is_a_result = text[at] == "no" and _is_a_result(before, after)
            yield restricted(after, "never", clause, before)._replace(situational=is_a_result)


def _is_a_result(before: Words, after: Words) -> bool:
    """Such as the second half of "no tests, no merge", or of "works offline, no network"."""
    is_terse = len(after) == 1 or "network" in after
    return (
        is_terse and before[-1:] in ((",",), ("(",)) and (EVERYDAY_TOPICS | GRAVE_TOPICS).isdisjoint(before)
    )


def _verdicts(clause: Clause) -> Iterator[Restriction]:
    """Such as "X is forbidden" and "forbidden: X"."""
    text = clause.words
    if "forbidden" not in text:
        return
    at = text.index("forbidden")
    reason_ends = max((place + 1 for place in range(at) if text[place] in _ASIDES), default=0)
    subject, rest = _without_linking(text[reason_ends:at]), text[at + 1 :]
    if _is_label(subject) or subject[-1] == "," or ("unasked" in subject and rest):
        consent = ("unasked",) if "unasked" in subject else ()
        yield restricted((*consent, *rest), "never", clause, subject)
    elif not rest or rest[0] in CONDITIONS or rest[0] in _ASIDES or rest[0] in (",", "(", ")", "and", "here"):
        condition = rest if rest and rest[0] in CONDITIONS else ()
        yield restricted((*subject, *condition), "never", clause)._replace(lists_things=True)
    elif rest[0] in ("on", "for", "by", "in", "to"):
        yield restricted((*subject, *(rest if rest[0] != "by" else ())), "never", clause)


def _approvals(clause: Clause) -> Iterator[Restriction]:
    """Such as "ask before X", "before X, ask", "X needs approval" and "X only when asked"."""
    text = clause.words
    if _ASKING.isdisjoint(text) and "only" not in text:
        return
    asks_at = next((at for at, word in enumerate(text) if word in _ASKING and _really_asks(text, at)), None)
    scope = _only_by_consent(text)
    is_a_checklist = clause.ends_in_colon and text[-1] == "confirm"
    if scope is None and asks_at is not None and not is_a_checklist:
        scope = _needing_approval(text, asks_at)
    if scope is not None:
        yield restricted(
            _within_brackets(scope), "ask", clause, text[:asks_at] if text[0] in ("if", "when") else ()
        )


def _really_asks(text: Words, at: int) -> bool:
    """Not "no approval is needed", nor "confirm that tests pass"."""
    if not {"no", "not", "without", "doesn't"}.isdisjoint(text[max(0, at - 4) : at]):
        return False
    # Nobody is asked in "ask on the forum" or "check with `make lint`".
    asks_nobody = text[at] == "ask" and any(
        it in ("in", "on", "yourself") or is_code(it) for it in text[at + 1 : at + 2]
    )
    if asks_nobody or is_another_party_asking(_last_item(text[:at]), text[at]):
        return False
    return text[at] != "confirm" or text[at + 1 : at + 2] in ((), ("before",), ("first",))


def _needing_approval(text: Words, asks_at: int) -> Words | None:
    # With no word that demands it, "confirmation before deleting" is a feature.
    if text[asks_at] == "approval" and _SEEKING.isdisjoint(text) and CONSENT.isdisjoint(text[:asks_at]):
        return None
    if "before" in text[asks_at:]:
        end = text.index("before", asks_at)
        return None if _asks_something_else(text[asks_at:end]) else text[end + 1 :]
    if "before" in text[:asks_at] and "then" not in text[:asks_at]:
        between = text[text.index("before") + 1 : asks_at]
        return between[: len(between) - between[::-1].index(",")] if "," in between else between
    after = text[asks_at + 1 :]
    needs_at = next((at for at, word in enumerate(text[:asks_at]) if word in _NEEDING), None)
    if needs_at is not None and not _is_label(subject := _without_linking(text[:needs_at])):
        return subject
    if joint := next((word for word in after[:4] if word in ("for", "to")), None):
        # Not "confirmation dialogs for X".
        is_sought = not _SEEKING.isdisjoint((*_last_item(text[:asks_at]), *after[:2]))
        is_joined = after[0] in (joint, "from") or (after[0] != "," and _is_label(after[:1]))
        is_demand = text[asks_at] == "approval" and is_sought and is_joined
        return after[after.index(joint) + 1 :] if is_demand else None
    # A label such as "Ask first" or "Approval required", but not "You have my approval".
    demands = text[asks_at] != "approval" or not _SEEKING.isdisjoint(text)
    return () if demands and len(text) <= 6 and _is_label(after) else None


def _asks_something_else(question: Words) -> bool:
    """In "ask whether to test it before opening a PR", the PR needs no approval."""
    return not _QUESTIONS.isdisjoint(question) and _GOING_AHEAD.isdisjoint(question[1:])


def _only_by_consent(text: Words) -> Words | None:
    if "only" not in text:
        return None
    at = text.index("only")
    joints = ("when", "if", "after", "with", "on", "upon", "once", "by")
    joint = next((place for place in range(at, len(text)) if text[place] in joints), None)
    if joint is None or not _names_consent(text[joint : joint + 7]):
        return None
    lead = text[:at]
    # In "read the log, and retry only if asked" the earlier steps are free.
    if "," in lead and any(it.verb and not it.is_bare for it in deeds(lead[: -len(_last_item(lead))], False)):
        lead = _last_item(lead)
    if lead[:1] == ("the",) and _MODALS.isdisjoint(lead) and has_its_own_subject(lead):
        return None
    said = (*lead, *text[at + 1 : joint])
    return _without_linking(tuple(word for word in said if word not in _MODALS and word != "made"))


def _claims(clause: Clause) -> Iterator[Restriction]:
    """Such as "a PreToolUse hook blocks X"."""
    text = clause.words
    if BLOCKING.isdisjoint(text):
        return
    at = next(at for at, word in enumerate(text) if word in BLOCKING)
    if any(word.strip("`").lower() in ENFORCERS for word in text[: at + 1]):
        yield restricted(text[at + 1 :], "never", clause)._replace(claimed=True)


def _alternatives(clause: Clause) -> Iterator[Restriction]:
    """Such as "use a branch rather than committing to main". It says nothing against commits as such."""
    text = clause.words
    if "committing" not in text and "pushing" not in text:
        return
    for at, joint in enumerate(pairwise(text)):
        scope = text[at + 2 :]
        if joint in (("rather", "than"), ("instead", "of")) and scope[:1] in (("committing",), ("pushing",)):
            yield restricted(scope, "never", clause)._replace(situational=True)


def _completed(found: Restriction, parts: Sequence[Clause], index: int) -> Restriction:
    """Join what a colon, dash or cell border parts: "Never: X", "Never run: X", "X | forbidden"."""
    if parts[index].ends_in_colon and index + 1 < len(parts) and is_open(found.scope):
        listed = restricted((*found.scope, ",", *parts[index + 1].words), found.strength, found.clause)
        return found._replace(scope=listed.scope, strength=listed.strength, lists_things=not found.scope)
    if _is_label(found.scope) and len(parts) > 1:
        subject = parts[1 if index == 0 else index - 1]
        named = subject.words[found.strength == "ask" and subject.words[0] == "before" :]
        return found._replace(scope=restricted(named, found.strength, subject).scope, before=())
    return found


def is_open(scope: Words) -> bool:
    """Whether a scope waits for a list, as "run", "read or edit these" and "destructive commands" do."""
    if not {"these", "following", "destructive"}.isdisjoint(scope):
        return True
    listed = list(deeds(scope, translated=False))
    if listed and listed[0].is_bare and listed[0].verb in READING:
        return True
    return all(deed.is_bare or _is_label(deed.words) for deed in listed)


def _sets_a_scene(lead: Words) -> bool:
    if lead[:1] in (("in",), ("on",), ("after",)) and {"repo", "repository", "project"}.isdisjoint(lead):
        return True
    return not _SCENES.isdisjoint(lead)


def _is_label(text: Words) -> bool:
    """Whether the words name nothing: "it is strictly", "the following actions"."""
    return _LABEL_WORDS.issuperset(text)


_LABEL_WORDS = (
    FILLERS
    | PEOPLE
    | _LINKING
    | words("""
        it the following these this that actions action operations things what commands list hard rules
        use run directly forbidden me user first required needed , ( ) do
    """)
)


def _without_linking(text: Words) -> Words:
    end = len(text)
    while end and text[end - 1] in _LINKING:
        end -= 1
    return text[:end]


def _last_item(text: Words) -> Words:
    return text[len(text) - text[::-1].index(",") :] if "," in text else text


def _within_brackets(text: Words) -> Words:
    """Up to the bracket that closes one opened earlier. In "(but not run) X" the object follows it."""
    if text[1:2] == (")",):
        return (text[0], *text[2:])
    depth = 0
    for at, word in enumerate(text):
        depth += (word == "(") - (word == ")")
        if depth < 0:
            return text[:at]
    return text
