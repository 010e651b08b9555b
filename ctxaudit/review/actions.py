"""What to do next, in a fixed order: leaks, what runs showed, open guards, falsehoods, cost."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.base.messages import count
from ctxaudit.experiment.decision import Decision
from ctxaudit.findings import Finding
from ctxaudit.output.wording import place
from ctxaudit.prune import Pruning
from ctxaudit.review.layers import Layer
from ctxaudit.review.ledger import Entry
from ctxaudit.review.retests import Retests

_ANSWERED_BY_PRUNING = (
    "overview-section",
    "task-specific-section",
    "diary-section",
    "generic-advice",
    "token-budget",
)


@dataclass(frozen=True)
class Action:
    title: str
    detail: str
    command: str = ""


def actions(
    findings: Sequence[Finding],
    pruning: Pruning,
    decisions: Sequence[Decision],
    entries: Sequence[Entry],
    weak_layers: Sequence[Layer],
    retests: Retests,
) -> Iterator[Action]:
    covered: set[str] = set()

    def of(*rules: str) -> list[Finding]:
        covered.update(rules)
        return [finding for finding in findings if finding.rule in rules and finding.severity != "note"]

    if exposed := of("leaked-secret", "hidden-text"):
        yield _mend(f"Remove {count(len(exposed), 'secret or hidden passage')}", exposed)
    if inert := of("ineffective-setting", "risky-permission"):
        yield _mend(f"Repair {count(len(inert), 'setting')}", inert)
    yield from (_decided(decision) for decision in decisions if decision.verdict != "unknown")
    if open_rules := of("unenforced-rule"):
        title = f"Enforce {count(len(open_rules), 'security rule')}"
        yield Action(title, _example(open_rules), "ctxaudit guards --suggest")
    if errors := [f for f in findings if f.severity == "error" and f.rule not in covered]:
        yield _mend(f"Fix {count(len(errors), 'error')}", errors)
    yield from (_decided(decision) for decision in decisions if decision.verdict == "unknown")
    if pruning.tokens_saved or pruning.held:
        covered.update(_ANSWERED_BY_PRUNING)
    if pruning.tokens_saved and not any(decision.arm.kind == "pruned" for decision in decisions):
        yield Action(f"Prune about {count(pruning.tokens_saved, 'token')}", _steps(pruning), "ctxaudit prune")
    if missing := of("missing-command"):
        yield Action(f"Add {count(len(missing), 'missing command')}", _example(missing), "ctxaudit prune")
    if "token-budget" not in covered and (heavy := of("token-budget")):
        yield _mend(
            f"Move about {sum(finding.tokens for finding in heavy):,} tokens that are over budget", heavy
        )
    yield from _from_the_ledger(entries, retests)
    if others := [f for f in findings if f.severity == "warning" and not f.cuts and f.rule not in covered]:
        yield _mend(f"Look at {count(len(others), 'warning')}", others)
    for layer in weak_layers:
        if item := next((item for item in layer.lacking if item.is_addition), None):
            why = f"{layer.name} is the weakest layer. " * (layer is weak_layers[0])
            yield Action(f"Add {item.name}", why + item.fix)


def _steps(pruning: Pruning) -> str:
    steps = [
        count(len(found), noun) for found, noun in ((pruning.moves, "move"), (pruning.cuts, "cut")) if found
    ]
    held = f" More is held back, since {pruning.held[0].reason}." if pruning.held else ""
    return f"{' and '.join(steps)} of text that not every session needs.{held}"


def _decided(decision: Decision) -> Action:
    kind, _, argument = decision.arm.name.partition(":")
    deed, command = {
        "pruned": ("prune", "ctxaudit prune --write"),
        "patch": (f"apply {argument}", shlex.join(["git", "apply", "--", argument])),
        "revision": (f"take the context of {argument}", ""),
    }[kind]
    if decision.verdict == "cut":
        return Action(deed[0].upper() + deed[1:], decision.sentence, "" if decision.arm.guard else command)
    opening = "Do not" if decision.verdict == "keep" else "Settle whether to"
    return Action(f"{opening} {deed}", decision.sentence)


def _from_the_ledger(entries: Sequence[Entry], retests: Retests) -> Iterator[Action]:
    if idle := [entry for entry in entries if entry.removable]:
        best = max(idle, key=lambda entry: entry.piece.tokens)
        yield Action(
            f"Remove {count(len(idle), 'piece')} shown to be safe to lose",
            f"`{best.piece.label}`. {best.lift}",
        )
    if due := [entry for entry in entries if entry.needs_run]:
        command = retests.command(entry.piece for entry in due)
        first = f" {retests.obstacle}." if retests.obstacle else ""
        yield Action(f"Re-test {count(len(due), 'suspect piece')}", _why(due[0]) + first, command)
    if undated := [entry for entry in entries if entry.suspicions and not entry.needs_run]:
        yield Action(f"Set {count(len(undated), 're-test date')} in the ledger", _why(undated[0]))


def _why(entry: Entry) -> str:
    return f"`{entry.piece.label}`: {', '.join(entry.suspicions)}."


def _mend(title: str, findings: Sequence[Finding]) -> Action:
    rules = ",".join(sorted({finding.rule for finding in findings}))
    return Action(title, _example(findings), f"ctxaudit --select {rules}")


def _example(findings: Sequence[Finding]) -> str:
    return f"{'First, at' if findings[1:] else 'At'} `{place(findings[0])}`: {findings[0].message}"
