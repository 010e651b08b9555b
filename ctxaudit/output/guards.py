"""What `ctxaudit guards` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from ctxaudit.agents.enforcement import Decision
from ctxaudit.agents.registry import agent_named
from ctxaudit.base.messages import count, listed, shortened
from ctxaudit.output.layout import Line, Piece
from ctxaudit.output.wording import place
from ctxaudit.policy.guards import Guard
from ctxaudit.policy.suggestion import Suggestion
from ctxaudit.policy.verdicts import FAILING, Judgement

_STYLES = {
    "enforced": "green",
    "partial": "yellow",
    "unenforced": "red",
    "contradicted": "bold red",
    "unverified": "cyan",
    "advisory": "dim",
}
_RULE_WIDTH = 200
_SETTINGS_SHOWN = 3
_SCOPE = (
    "A verdict covers the ordinary spellings and this repository's own commands. Only a sandbox stops an "
    "agent that looks for a way round."
)
_ADVISORY = {
    False: "Advisory: no setting that ctxaudit knows could express these",
    True: "Advisory: these hold for one skill, command or subagent, while a setting holds for all work",
}
_MEANINGS = {
    "deny": "is refused",
    "ask": "needs approval",
    "allow": "runs with no prompt",
    "unknown": "may be stopped, and reading the script cannot tell",
}
_SOURCES = {"rule": "by a rule", "hook": "by a hook", "sandbox": "by the sandbox", "default": "by default"}


def decision_lines(agent: str, decision: Decision) -> Iterator[Line]:
    outcome = f"{decision.outcome}  ", "bold"
    yield Line(outcome, (f"In {agent} this {_MEANINGS[decision.outcome]} ({_SOURCES[decision.source]}).",))
    for item in decision.evidence:
        yield Line("  ", ((place(item), "cyan"), f"  {item.note}"))
    if decision.source == "hook" and (step := agent_named(agent).trust_step):
        yield Line("", ((step, "dim"),))
    if decision.lapses_after_cd:
        yield Line(
            "", (("The hook's path is relative, so it is not found once the agent has run `cd`.", "dim"),)
        )


def decision_record(decision: Decision) -> dict[str, Any]:
    evidence = [asdict(item) for item in decision.evidence]
    return {"outcome": decision.outcome, "source": decision.source, "evidence": evidence}


def table(guards: Sequence[Guard], has_remedy: bool) -> Iterator[Line]:
    security = [guard for guard in guards if guard.is_security and guard.judgements]
    yield from _rows(security)
    if others := [guard for guard in guards if not guard.is_security]:
        yield Line("", (("Not about safety, so never a finding", "bold underline"),))
        yield from _rows(others)
    for is_for_one_workflow, heading in _ADVISORY.items():
        advice = [it for it in guards if it.is_security and not it.judgements]
        if advice := [it for it in advice if it.is_for_one_workflow == is_for_one_workflow]:
            yield Line("", ((heading, "bold underline"),))
            yield from _rows(advice)
    if any(guard.verdict in ("enforced", "partial") for guard in security):
        yield Line("", ((_SCOPE, "dim"),))
    backed = (agent_named(it.agent) for guard in security for it in guard.judgements if it.backing)
    for step in dict.fromkeys(agent.trust_step for agent in backed if agent.trust_step):
        yield Line("", ((step, "dim"),))
    if has_remedy:
        yield Line("", (("ctxaudit guards --suggest", "bold"), " prints the missing settings as a patch."))
    yield Line("", ((_tally(guards), "bold"),))


def table_record(guards: Sequence[Guard]) -> dict[str, Any]:
    enforced, enforceable = _counts(guards)
    return {"enforced": enforced, "enforceable": enforceable, "rules": [_guard_record(it) for it in guards]}


def suggestion_lines(suggestion: Suggestion, written: bool) -> Iterator[Line]:
    """What the changes leave open, and what else the user should know."""
    if still_open := [it for it in suggestion.after if it.is_security and it.verdict in FAILING]:
        yield Line("", (("Still open, with no stronger setting to write", "bold underline"),))
        yield from _rows(still_open)
    for remark in (*suggestion.refusals, *suggestion.remarks):
        advice, *to_paste = remark.split("\n")
        yield Line("", (advice,))
        yield from (Line("  ", ((text, "green"),), "keep") for text in to_paste)
    if not suggestion.changes:
        opening = "No settings can be added." if suggestion.refusals else "No settings to add."
        yield Line("", ((f"{opening} {_tally(suggestion.before)}", "bold"),))
        return
    done = f"{'Wrote' if written else 'The patch changes'} {listed(sorted(suggestion.changes))}."
    yield Line(
        "", ((f"{done} {_tally(suggestion.after)[:-1]}, from {_counts(suggestion.before)[0]}.", "bold"),)
    )


def _counts(guards: Sequence[Guard]) -> tuple[int, int]:
    verdicts = [guard.verdict for guard in guards if guard.is_security and guard.judgements]
    return verdicts.count("enforced"), len(verdicts)


def _tally(guards: Sequence[Guard]) -> str:
    enforced, enforceable = _counts(guards)
    if not enforceable:
        return "No enforceable security rules were found."
    verb = "is" if enforceable == 1 else "are"
    return f"{enforced} of {count(enforceable, 'enforceable rule')} {verb} enforced."


def _rows(guards: Sequence[Guard]) -> Iterator[Line]:
    rows = [_by_outcome(guard) for guard in guards]
    width = max((len(agents) for row in rows for _, agents, _ in row), default=0)
    for path, in_file in groupby(zip(guards, rows, strict=True), key=lambda pair: pair[0].rule.path):
        yield Line("", ((path, "bold cyan"),))
        for guard, row in in_file:
            shown = shortened(guard.rule.text, _RULE_WIDTH)
            yield Line((f"{guard.rule.line:>5}  ", "dim"), (shown,))
            for verdict, agents, detail in row:
                yield Line((f"{'':7}{verdict:14}{agents:{width}}  ", _STYLES[verdict]), detail)
        yield Line()


def _by_outcome(guard: Guard) -> list[tuple[str, str, tuple[Piece, ...]]]:
    """One row for the agents that fare alike."""
    agents: dict[tuple[str, tuple[Piece, ...]], list[str]] = {}
    for judgement in guard.judgements:
        agents.setdefault((judgement.verdict, _detail(judgement)), []).append(judgement.agent)
    if guard.unmodelled and guard.verdict == "unverified":
        agents["unverified", ("ctxaudit does not read its settings",)] = list(guard.unmodelled)
    return [(verdict, ", ".join(names), detail) for (verdict, detail), names in agents.items()]


def _detail(judgement: Judgement) -> tuple[Piece, ...]:
    if judgement.gaps:
        return (judgement.shortfall,)
    settings = judgement.backing
    notes = "; ".join(dict.fromkeys(item.note for item in settings[:_SETTINGS_SHOWN]))
    more = f"; and {len(settings) - _SETTINGS_SHOWN} more" if settings[_SETTINGS_SHOWN:] else ""
    return (f"{notes}{more} ", (f"({place(settings[0])})", "dim")) if settings else ()


def _guard_record(guard: Guard) -> dict[str, Any]:
    return {
        "path": guard.rule.path,
        "line": guard.rule.line,
        "end_line": guard.rule.end_line,
        "text": guard.rule.text,
        "security": guard.is_security,
        "forbids": [demand.danger.name for demand in guard.demands],
        "verdict": guard.verdict,
        "unmodelled_agents": list(guard.unmodelled),
        "agents": [
            {
                "agent": judgement.agent,
                "verdict": judgement.verdict,
                "evidence": [asdict(item) for item in judgement.backing],
                "gets_through": [
                    {
                        "kind": action.kind,
                        "target": action.target,
                        "pre_approved": attempt.is_pre_approved,
                        "when": attempt.proviso or None,
                    }
                    for attempt in judgement.gaps
                    if (action := attempt.spelling.action) and not attempt.danger.guessed
                ],
            }
            for judgement in guard.judgements
        ],
    }
