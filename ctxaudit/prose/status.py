"""Whether what a clause names is said to be here now.

The thing is put in focus, as the token `<it>`, and rules/status.toml is tried on its own clause and then on
each text that speaks for it: "Save plans in: <it>", "<it> (generated)", "<it>, if present".
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal, cast

from ctxaudit.prose.match import rules
from ctxaudit.prose.tokens import CODE, Token

if TYPE_CHECKING:
    from ctxaudit.prose.reading import Clause

Status = Literal["present", "gone", "planned", "elsewhere", "hypothetical"]
_JOINTS = (",", "and", "or", "nor")
_PRONOUNS = ("it", "they", "this", "these", "both", "which", "that")
_NEIGHBOURS = 4
_RUN: tuple[list[str], ...] = ([], ["run"], ["ran"])


def status_in(clause: Clause, span: tuple[int, int] | None = None) -> Status:
    """Of what stands at `span` in the clause's source. By default, of its first piece of code."""
    focus = _focus(clause, span)
    if focus and span and "~~" in clause.source[max(0, span[0] - 2) : span[0]]:
        return "gone"
    for tokens in views_of(clause, span):
        names = (
            each.name
            for each in rules("status").find(tokens)
            if not (focus and "without_code" in each.rule.data)
        )
        if (name := next(names, "present")) != "present":
            return cast(Status, name)
    # In "`a.go` (`A`, `B`) does not exist", the names in brackets went with it.
    is_a_list = clause.link == "aside" and len(focus) == len(clause.tokens)
    if is_a_list and clause.host and clause.host.status == "gone":
        return "gone"
    headers = (each for each in clause.lead_ins[:1] if each.block.kind == clause.block.kind == "row")
    if any(rules("completion").says(each, "heads what was") for each in headers):
        return "gone"
    # "[ ] `make check` passes" is a box to tick on every change, and no plan.
    is_a_check = (
        bool(focus) and " " in clause.tokens[focus.start].text and clause.words[: focus.start] in _RUN
    )
    if focus and clause.block.task and not is_a_check:
        return "planned"
    # A document's title is about all of it, and says nothing of one thing.
    titles = (section.title for section in clause.block.section.lineage() if section.level > 1)
    headed = next(filter(None, map(rules("status-headings").first, titles)), None)
    return cast(Status, headed.name) if headed else "present"


def presented_as(clause: Clause, span: tuple[int, int] | None) -> Status | Literal["example"]:
    """Its status, unless it is only an example, or is turned down for another and so need not be real."""
    if (status := status_in(clause, span)) != "present":
        return status
    return "example" if clause.force == "example" else "hypothetical" if clause.link == "contrast" else status


def is_cited(clause: Clause, span: tuple[int, int] | None) -> bool:
    """Whether the text sends its reader there or leans on it, and does not merely name it."""
    return any("present" in rules("status").names(tokens) for tokens in views_of(clause, span))


def is_in_doubt(clause: Clause, span: tuple[int, int] | None) -> bool:
    """Whether anything in its sentence or lead-in hints that it is not here now, by rules/doubt.toml."""
    if is_cited(clause, span) or rules("doubt").says(next(views_of(clause, span)), "plain"):
        return False
    views = views_of(clause, span)
    if len(_focus(clause, span)) == len(clause.tokens) and not clause.host:
        # What follows an entry says what the thing does.
        views = (tokens for tokens in views if "<it>" in tokens[-1].tags)
    elif clause.force == "order":
        # What comes before an order gives its reason or its condition.
        earlier = [
            other.tokens
            for other in clause.sentence[: clause.sentence.index(clause)]
            if other.has("auxiliary")
        ]
        views = (tokens for tokens in views if not any(tokens is each for each in earlier))
    return any(rules("doubt").names(tokens) - {"plain"} for tokens in views)


def is_conditional(clause: Clause, span: tuple[int, int] | None) -> bool:
    """Whether the text allows for its absence: "if `x` exists"."""
    found = (each for tokens in views_of(clause, span) for each in rules("status").find(tokens))
    return any("conditional" in each.rule.data for each in found)


def is_indefinite(clause: Clause, span: tuple[int, int] | None) -> bool:
    """Whether it is spoken of as any of its kind: "a `x`", "one `x` per plugin"."""
    return "indefinite" in rules("doubt").names(next(views_of(clause, span)))


def is_a_destination(clause: Clause, span: tuple[int, int] | None) -> bool:
    """Whether an order has something else made in it: "create handlers in `x`"."""
    first = _focus(clause, span).start
    return clause.force == "order" and first > 0 and clause.words[first - 1] in ("in", "under", "inside")


def hints_at_a_removal(clause: Clause, span: tuple[int, int] | None) -> bool:
    return any(not rules("doubt").names(each).isdisjoint(("gone", "past")) for each in views_of(clause, span))


def is_in_a_recipe(clause: Clause) -> bool:
    """Whether a heading over it announces a sample, or the steps that make something new."""
    titles = (section.title for section in clause.block.section.lineage() if section.level > 1)
    return any(map(rules("recipe-headings").first, titles))


def _focus(clause: Clause, span: tuple[int, int] | None) -> range:
    """The places of the thing's tokens, with those of the series that it stands in."""
    tokens = clause.tokens
    places = [at for at, end in enumerate(clause.ends) if span and span[0] < end <= span[1]]
    places = places or [at for at, token in enumerate(tokens) if token.is_code][:1]
    if not places:
        return range(0)
    first, last = places[0], places[-1]
    for at in range(first - 1, -1, -1):
        if not tokens[at].is_code and tokens[at].word not in _JOINTS:
            break
        first = at if tokens[at].is_code else first
    for at in range(last + 1, len(tokens)):
        if not tokens[at].is_code and tokens[at].word not in _JOINTS:
            break
        last = at if tokens[at].is_code else last
    return range(first, last + 1)


def _stand_in(clause: Clause, series: Sequence[Token]) -> Token:
    """`<name>` is no command line. `<choice>` is one of several alternatives."""
    tags = {CODE, "<it>"}
    if clause.block.kind != "code" and all(" " not in token.text for token in series):
        tags.add("<name>")
        if any(token.word == "or" and token.text != "/" for token in series):
            tags.add("<choice>")
    return Token(CODE, series[0].text, frozenset(tags), series[0].size)


def views_of(clause: Clause, span: tuple[int, int] | None = None) -> Iterator[Sequence[Token]]:
    """What the rules are tried on, nearest first."""
    focus = _focus(clause, span)
    it = [_stand_in(clause, clause.tokens[focus.start : focus.stop])] if focus else []
    own = [*clause.tokens[: focus.start], *it, *clause.tokens[focus.stop :]]
    yield own
    if clause.link == "successor":
        # In "was moved to `x`" it is there, and in "split it into `x`" it is not yet.
        if clause.host and (clause.host.force == "order" or "will" in clause.host.tags):
            yield [*clause.host.tokens, *own]
        elif clause.host and clause.host.status == "elsewhere":
            yield clause.host.tokens
        return
    place = clause.sentence.index(clause)
    before, after = clause.sentence[:place][-_NEIGHBOURS:], clause.sentence[place + 1 :][:_NEIGHBOURS]
    for other in after:
        if CODE not in other.tags:
            yield [*it, *other.tokens[other.words[0] in _PRONOUNS :]]
        elif other.link != "example":
            yield other.tokens
    if (sequel := clause.sequel) and sequel.words[0] in _PRONOUNS and CODE not in sequel.tags:
        yield [*it, *sequel.tokens[1:]]
    for other in reversed(before):
        if other is clause.host and clause.link == "aside":
            # An aside is about the words that it interrupts, and not those that come after it.
            yield [
                *(token for token, end in zip(other.tokens, other.ends, strict=True) if end <= clause.start),
                *own,
            ]
        elif other is clause.host or (other is before[-1] and other.stop in (":", "→", "—", "|")):
            yield [*other.tokens, *own]
        else:
            yield other.tokens
    for other in clause.lead_ins:
        if other.block.kind != "heading":
            is_continued = clause is clause.sentence[0] or other.block.kind == "row"
            yield [*other.tokens, *own] if is_continued else other.tokens
