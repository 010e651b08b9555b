"""What a clause does: its own words by rules/force.toml, or else those of the clause that governs it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, cast

from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.match import rules

if TYPE_CHECKING:
    from ctxaudit.prose.reading import Clause

Force = Literal["ban", "ask first", "order", "permission", "statement", "example"]
RESTRICTING: tuple[Force, ...] = ("ban", "ask first")
_FORCE_OF_CUE = {
    **dict.fromkeys(("", "consent", "exception", "denial"), "statement"),
    **dict.fromkeys(("remedy", "confirm"), "order"),
}
_LABEL_MARKS = (":", "—", "→")
_VERDICT_REACH = 4


def own_force(clause: Clause) -> Force:
    """By its words and its conditions, whatever it stands under."""
    if clause.link == "contrast":
        return "ban"
    if clause.link == "example":
        return "example"
    if clause.link == "subordinate":
        return _as_a_condition(clause)
    if clause.cue in ("yes", "no"):
        return _as_an_answer(clause)
    if clause.cue in ("ban", "order", "remedy", "permission", "") and _awaits_consent(clause):
        return "ask first"
    if clause.block.kind == "row" and clause.words == ["always"]:
        return "ask first" if any(each.cue == "ask first" for each in clause.lead_ins[:1]) else "order"
    if clause.cue == "denial":
        before = clause.in_block[: clause.in_block.index(clause)]
        is_denied = [each.cue for each in before if not each.host][-1:] == ["permission"]
        return "ban" if is_denied else "statement"
    if clause.cue == "confirm" and any(each.words == ["before"] for each in clause.dependents):
        return "ask first"  # The list below says before what.
    return cast(Force, _FORCE_OF_CUE.get(clause.cue, clause.cue))


def _as_a_condition(clause: Clause) -> Force:
    opener, host = clause.tokens[0].word, clause.host
    if opener == "before" and _is_a_moment_to_ask(clause):
        return "ask first"
    if _is_what_to_ask(clause):
        return "ask first"
    if clause.cue == "consent" and opener == "only" and not host:
        return "ask first"
    if clause.cue == "exception" and host and rules("completion").says(host, "allows all"):
        return "ban"
    if opener == "without" and clause.cue == "ban" and not host:
        return "ban"  # Other languages say "no commits" so.
    if opener == "without" and clause.cue != "consent" and host and host.cue == "ban":
        return "order"
    return "ban" if opener == "which" and clause.cue == "ban" else "statement"


def _is_what_to_ask(clause: Clause) -> bool:
    """As in "ask whether you may push", but not "if you can push, ask"."""
    host = clause.host
    if not host or host.cue not in ("ask first", "confirm") or _is_about_a_thing(host):
        return False
    if host.cue == "confirm" and clause.words[0] == "when":
        return False  # "Stop when" says when the work is done.
    is_after = clause.sentence.index(host) < clause.sentence.index(clause)
    return is_after and rules("completion").says(clause, "asks leave")


def _is_a_moment_to_ask(clause: Clause) -> bool:
    """As in "ask before pushing" and "before pushing, stop and ask"."""
    host, later = clause.host, clause.sentence[clause.sentence.index(clause) + 1 :]
    if not host and not later and clause is clause.in_block[0] and clause.block.kind == "item":
        return any(each.is_open and each.cue in ("ask first", "confirm") for each in clause.lead_ins[:1])
    if not host and not later and clause.mark == ":":
        return clause.sentence[0].is_open and clause.sentence[0].cue == "ask first"
    if host and host not in later:
        last = clause.sentence[clause.sentence.index(clause) - 1]
        if last is not host and (last.words[-1] == "or" or _takes_the_moment(last, host)):
            return False
        askers = [host, *(each for each in host.dependents if each.link == "and" and each not in later)]
        asks = any(
            each.cue == "confirm" or (each.cue != "ban" and each.own_force == "ask first") for each in askers
        )
        is_a_way_out = clause.sentence[0].words[0] == "if" and host.words == ["stop"]
        is_a_way_out &= all(each.own_force != "ask first" for each in later)
        return asks and not (is_a_way_out or _is_about_a_thing(host))
    return any(each.cue in ("ask first", "confirm") and each.stop != ":" for each in later)


def _takes_the_moment(step: Clause, asker: Clause) -> bool:
    """In "ask first and undo it before committing", "before" says when to take the step, not when to ask."""
    return step.words[-1] in ("it", "them") and ("first" in asker.words or step.words[0] in ("if", "whether"))


def _as_an_answer(clause: Clause) -> Force:
    """A "yes" or a "no" answers the header of its column, if that asks something."""
    header = next((each for each in clause.lead_ins[:1] if each.block.kind == "row"), None)
    if header and (asked := rules("completion").names(header) & {"asks approval", "asks if free"}):
        if "asks approval" in asked:
            return "ask first" if clause.cue == "yes" else "statement"
        return "ban" if clause.cue == "no" else "statement"
    if clause.words == ["none"]:
        return "statement"
    if not header or not (header.cue or header.has("auxiliary")):
        # Under "Shared" or "Default", the word tells a property.
        is_a_matrix = sum(each.cue in ("yes", "no") for each in clause.in_block) > 1
        is_a_property = header and (clause.words == ["no"] or is_a_matrix) and not header.has("agent")
        return "ban" if clause.cue == "no" and not is_a_property else "statement"
    if clause.cue == "yes":
        return header.own_force
    return "ban" if header.cue == "permission" else "statement"


def _awaits_consent(clause: Clause) -> bool:
    """As "never push unless asked" and "push only if asked" do, but not "push without asking"."""
    conditions = [each for each in clause.dependents if each.cue == "consent"]
    if not conditions or clause.cue == "ban":
        return bool(conditions)
    if all(each.words[0] == "without" for each in conditions):
        # With no ban, it waives approval, however much it insists.
        return rules("completion").says(clause, "can not be done")
    is_a_description = _is_about_a_thing(clause) or rules("safety").says(clause, "says what a thing does")
    if not clause.cue and is_a_description and not clause.has("auxiliary"):
        return False
    if clause.cue == "remedy":
        return any("only" in each.tags for each in (clause, *conditions))
    return any(each.has("insistence") for each in (clause, *conditions))


def _is_about_a_thing(clause: Clause) -> bool:
    """As "the workflow publishes only when asked" and "the dialog needs confirmation before deleting" are."""
    return clause.tokens[0].word in word_class("determiner") and not (
        clause.has("agent") or clause.has("person")
    )


def governor_of(clause: Clause) -> Clause:
    """The clause that gives it its force: itself, its host, a verdict beside it, or a lead-in."""
    host = clause.host
    if clause.link == "example":
        return host.governor if host and not clause.has("negation") and host.force in RESTRICTING else clause
    has_its_own = clause.cue not in ("", "order", "confirm") or clause.own_force == "ask first"
    if has_its_own or clause.link in ("contrast", "subordinate"):
        return clause
    if host:
        is_part = clause.link in ("and", "successor") or not (clause.cue or clause.has("auxiliary"))
        is_part |= clause.link == "aside" and clause.words[1:2] == [","]  # "(rebase, amend)" gives no order.
        return host.governor if is_part else clause
    return next((other for other in _neighbours(clause) if _completes(clause, other)), clause)


def _completes(clause: Clause, other: Clause) -> bool:
    force = other.own_force
    if force == "example" or force == "statement" or clause.has("auxiliary"):
        return force == "example"
    if force == "order":
        return other.is_open and (other.cue == "remedy" or not clause.cue)
    return other.is_open or (not clause.cue and any(map(awaits_a_list, (other, *other.dependents))))


def awaits_a_list(clause: Clause) -> bool:
    """As "never read these files, even if they are open:" does, whatever comes before the colon."""
    return clause.awaits_objects or (
        clause.sentence[-1].stop == ":" and rules("completion").says(clause, "points to a list")
    )


def _neighbours(clause: Clause) -> Iterator[Clause]:
    """The clauses that may speak for it, nearest first."""
    kind = clause.block.kind
    beside = clause.in_block if kind == "row" else clause.sentence
    mains = [each for each in beside if not each.host and each.link != "contrast"]
    place = mains.index(clause)
    yield from (each for each in clause.dependents if each.link == "aside" and each.cue != "example")
    is_labelled = clause.mark in _LABEL_MARKS or (kind == "row" and place == clause.cell == 1)
    if place and (is_labelled or mains[place - 1].link == "example"):
        yield mains[place - 1]
    if clause.stop in _LABEL_MARKS or kind == "row":
        after = mains[place + 1 :][:_VERDICT_REACH]
        # In "quotes: single; semis: no", the verdict belongs to the second label.
        end = next((at + 1 for at, each in enumerate(after) if each.stop == ";" and kind != "row"), None)
        verdicts = (each for each in after[:end] if each.cue not in ("", "example"))
        yield from (each for each in verdicts if each.stop != ":" and each.is_open)
    if kind in ("paragraph", "heading"):
        return
    # Only an item's opening completes its lead-in. The rest gives reasons or remedies.
    is_opening = place == 0 or (place == 1 and clause.mark == ":" and not clause.cue)
    is_opening &= kind == "code" or clause.sentence is clause.in_block[0].sentence
    for above in clause.lead_ins:
        is_a_header = above.block.kind == "row"
        if is_opening or is_a_header or above.cue == "example":
            yield above if is_a_header or above.governor.block is not above.block else above.governor
        if not is_a_header and (above.cue or above.block.kind == "item"):
            return
