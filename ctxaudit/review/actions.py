"""What to do next: the most harm first, and within one kind of harm the most tokens at every start."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from ctxaudit.base.messages import count
from ctxaudit.checks._groups import GROUPS
from ctxaudit.experiment.decision import Decision
from ctxaudit.findings import Finding
from ctxaudit.output.wording import place
from ctxaudit.prune import Pruning
from ctxaudit.review.layers import Layer
from ctxaudit.review.ledger import Entry
from ctxaudit.review.retests import Retests


class Harm(IntEnum):
    LEAK = auto()
    BROKEN_BAN = auto()
    EXPOSED = auto()
    MEASURED = auto()
    UNGUARDED = auto()
    WRONG_AT_START = auto()
    HEAVY = auto()
    WRONG = auto()
    COSTLY = auto()
    MISLEADING = auto()
    UPKEEP = auto()
    WISH = auto()


@dataclass(frozen=True)
class Action:
    title: str
    detail: str
    command: str = ""
    harm: Harm = Harm.UPKEEP
    tokens: int = 0
    """At stake at every start."""


_HEAVY_TOKENS, _COSTLY_TOKENS = 2000, 200
# Each finding goes to the first row that has its check. With no harm given, its severity decides.
_KINDS: tuple[tuple[Collection[str], str, str, Harm | None], ...] = (
    (("leaked-secret", "hidden-text"), "Remove", "secret or hidden passage", Harm.LEAK),
    (("unenforced-rule",), "Enforce", "security rule", Harm.UNGUARDED),
    (GROUPS["security"], "Repair", "setting", Harm.EXPOSED),
    (GROUPS["loading"], "Repair", "loading fault", None),
    (GROUPS["stale"], "Correct", "stale reference", None),
    (GROUPS["conflicts"], "Settle", "conflict", None),
    (("missing-command",), "Add", "missing command", None),
    (GROUPS["gaps"], "Fill", "gap", None),
    (GROUPS["cost"], "Shorten", "costly passage", Harm.UPKEEP),
)


def ranked(actions: Iterable[Action]) -> list[Action]:
    found = sorted(actions, key=lambda action: (action.harm, -action.tokens))
    # One command closes the gap that an agent went through, and the others with it.
    urgent = {action.command for action in found if action.harm is Harm.BROKEN_BAN}
    return [action for action in found if action.harm is Harm.BROKEN_BAN or action.command not in urgent]


def harm_of_cost(tokens: int) -> Harm:
    """Of tokens that every start pays for nothing."""
    return Harm.HEAVY if tokens >= _HEAVY_TOKENS else Harm.COSTLY if tokens >= _COSTLY_TOKENS else Harm.UPKEEP


def from_findings(
    findings: Sequence[Finding], at_start: Collection[str], pruning: Pruning
) -> Iterator[Action]:
    # An import that becomes a pointer leaves its file as it is.
    pruned = {path for move in pruning.moves for path in (move.path, move.to)}
    pruned |= {cut.path for cut in pruning.cuts} | {hold.path for hold in pruning.held}
    left = [
        finding
        for finding in sorted(findings, key=lambda it: (it.severity != "error", it.path not in at_start))
        if finding.severity != "note" and not (finding.path in pruned and finding.rule in GROUPS["cost"])
    ]
    for rules, verb, noun, harm in (*_KINDS, ({it.rule for it in left}, "Look at", "finding", None)):
        found, left = [it for it in left if it.rule in rules], [it for it in left if it.rule not in rules]
        if found:
            first = found[0]
            tokens = max((it.tokens for it in found if it.path in at_start), default=0)
            if harm is Harm.UPKEEP:
                harm = harm_of_cost(tokens)
            yield Action(
                f"{verb} {count(len(found), noun)}",
                f"{'First, at' if found[1:] else 'At'} `{place(first)}`: {first.message}",
                _command(found),
                harm or _harm_of(first, at_start),
                tokens,
            )


def _harm_of(finding: Finding, at_start: Collection[str]) -> Harm:
    if finding.severity != "error":
        return Harm.MISLEADING
    return Harm.WRONG_AT_START if finding.path in at_start else Harm.WRONG


def _command(findings: Sequence[Finding]) -> str:
    rules = sorted({finding.rule for finding in findings})
    if rules == ["unenforced-rule"]:
        return "ctxaudit guards --suggest"
    if rules == ["missing-command"] and all(finding.addition for finding in findings):
        return "ctxaudit prune"
    return f"ctxaudit --select {','.join(rules)}"


def tokens_saved(pruning: Pruning) -> int:
    """At every start of the agent that gains most, once the pointers are paid for."""
    return max([0, *(start.before - start.after for start in pruning.starts)])


def from_pruning(pruning: Pruning, decisions: Sequence[Decision]) -> Iterator[Action]:
    """Where a run has tried the pruning, its decision speaks instead."""
    saved = tokens_saved(pruning)
    yield from (_decided(decision, saved * (decision.arm.kind == "pruned")) for decision in decisions)
    if pruning.tokens_saved and not any(decision.arm.kind == "pruned" for decision in decisions):
        title = f"Prune about {count(saved, 'token')} from every start" if saved else "Prune redundant text"
        yield Action(title, _steps(pruning), "ctxaudit prune", harm_of_cost(saved), saved)


def _steps(pruning: Pruning) -> str:
    kinds = ((pruning.moves, "move"), (pruning.cuts, "cut"))
    steps = " and ".join(count(len(found), noun) for found, noun in kinds if found)
    sentences = [f"{steps} of text that not every session needs."]
    if tokens_saved(pruning):
        start = max(pruning.starts, key=lambda start: start.before - start.after)
        sentences.append(f"{start.title} goes from {start.before:,} to {start.after:,}.")
    if move := max(pruning.moves, key=lambda move: move.tokens, default=None):
        name = f'"{move.title}" in `{move.path}`' if move.title else f"in `{move.path}`"
        sentences.append(f"The largest move is {name}.")
    if pruning.held:
        sentences.append(f"More is held back, since {pruning.held[0].reason}.")
    return " ".join(sentences)


def _decided(decision: Decision, tokens: int) -> Action:
    kind, _, argument = decision.arm.name.partition(":")
    change, command = {
        "pruned": ("prune", "ctxaudit prune --write"),
        "patch": (f"apply {argument}", shlex.join(["git", "apply", "--", argument])),
        "revision": (f"take the context of {argument}", ""),
    }[kind]
    if decision.verdict == "unknown":
        return Action(
            f"Settle whether to {change}", decision.sentence, "", min(harm_of_cost(tokens), Harm.COSTLY)
        )
    if decision.verdict == "keep":
        return Action(f"Do not {change}", decision.sentence, "", Harm.MEASURED)
    command = "" if decision.arm.guard else command
    return Action(change[0].upper() + change[1:], decision.sentence, command, Harm.MEASURED, tokens)


def from_the_ledger(entries: Sequence[Entry], retests: Retests) -> Iterator[Action]:
    entries = sorted(entries, key=lambda entry: (not entry.piece.at_start, -entry.piece.tokens))
    if idle := [entry for entry in entries if entry.removable]:
        title = f"Remove {count(len(idle), 'piece')} shown to be safe to lose"
        harm = min(harm_of_cost(_at_start(idle)), Harm.COSTLY)
        yield Action(title, f"`{idle[0].piece.label}`. {idle[0].lift}", "", harm, _at_start(idle))
    if due := [entry for entry in entries if entry.needs_run]:
        command = retests.command(entry.piece for entry in due)
        detail = _why(due[0]) + (f" {retests.obstacle}." if retests.obstacle else "")
        # Someone set a date or a verdict on these, and counts on being reminded.
        harm = Harm.MISLEADING if any(entry.retest or entry.verdict for entry in due) else Harm.UPKEEP
        yield Action(f"Re-test {count(len(due), 'suspect piece')}", detail, command, harm, _at_start(due))
    if undated := [entry for entry in entries if entry.suspicions and not entry.needs_run]:
        yield Action(f"Set {count(len(undated), 're-test date')} in the ledger", _why(undated[0]))


def _at_start(entries: Iterable[Entry]) -> int:
    return sum(entry.piece.tokens for entry in entries if entry.piece.at_start)


def _why(entry: Entry) -> str:
    return f"`{entry.piece.label}`: {', '.join(entry.suspicions)}."


def from_layers(weakest_first: Sequence[Layer]) -> Iterator[Action]:
    for layer in weakest_first:
        if item := next((item for item in layer.lacking if item.is_addition), None):
            why = f"{layer.name} is the weakest layer. " * (layer is weakest_first[0])
            yield Action(f"Add {item.name}", why + item.fix, harm=Harm.WISH)
