"""A style rule that a formatter, linter or compiler in the repository already enforces.

The agent pays for the line in every session, and gets the same rule free from the tool's output.
The copy also goes stale when the configuration changes. Delete the rule, and keep the command that runs
the tool.
"""

from collections.abc import Iterable, Iterator

from ctxaudit.base.messages import listed
from ctxaudit.checks._style import Judged, judged_rules
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding


def check(facts: Facts) -> Iterator[Finding]:
    for judged in judged_rules(facts):
        if any(verdict and verdict.outcome != "contradicted" for _, verdict in judged.verdicts):
            yield _finding(facts, judged)


def _finding(facts: Facts, judged: Judged) -> Finding:
    document, rule = judged.document, judged.rule
    repeated = [
        (claim, verdict)
        for claim, verdict in judged.verdicts
        if verdict and verdict.outcome != "contradicted"
    ]
    whole = [claim for claim, verdict in repeated if verdict.outcome == "enforced"]
    tools = list(dict.fromkeys(verdict.setting.tool for _, verdict in repeated))
    verb = ("enforce" if whole else "cover") + "s" * (len(tools) == 1)
    can_cut = rule.bare and len(whole) == len(rule.claims)
    if can_cut:
        fix = "Delete it."
    elif whole:
        fix = f"Drop {_quoted(claim.text for claim in whole)}, and the whole line if it says no more."
    else:
        fix = f"Keep only what goes beyond {listed(tools)}, or have a tool enforce the rest and delete it."
    return Finding(
        rule="linter-duplicate",
        severity="warning",
        path=document.path,
        line=rule.line,
        end_line=rule.end_line,
        message=f"{listed(tools)} already {verb} {_quoted(claim.text for claim, _ in repeated)}",
        fix=fix,
        evidence=tuple(dict.fromkeys(verdict.setting.origin.evidence(facts.repo) for _, verdict in repeated)),
        identity=" ".join(sorted(claim.meaning for claim, _ in repeated)),
        tokens=document.tokens(rule.line, rule.end_line)
        if can_cut
        else sum(estimate(claim.text) for claim, _ in repeated),
        cuts=((rule.line, rule.end_line),) if can_cut else (),
    )


def _quoted(texts: Iterable[str]) -> str:
    return listed(f'"{text}"' for text in texts)
