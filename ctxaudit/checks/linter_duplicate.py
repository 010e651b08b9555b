"""A style rule that a formatter, linter or compiler in the repository already enforces.

The agent pays for the line in every session, and gets the same rule free from the tool's output.
The copy also goes stale when the configuration changes. Delete the rule, and keep the command that runs
the tool.
"""

from collections.abc import Iterable, Iterator, Sequence

from ctxaudit.base.messages import listed
from ctxaudit.claims.style.demands import Demand
from ctxaudit.claims.style.enforcement import Enforcement, holds_in_every_file
from ctxaudit.claims.style.judged import JudgedRule, judged_rules
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.toolchain.linters.topics import ANY_LINTER, Topic


def check(facts: Facts) -> Iterator[Finding]:
    for judged in judged_rules(facts):
        if repeated := [pair for pair in judged.outcomes if pair[1].outcome != "contradicted"]:
            yield _finding(facts, judged, repeated)


def _finding(facts: Facts, judged: JudgedRule, repeated: Sequence[tuple[Demand, Enforcement]]) -> Finding:
    document, rule = judged.document, judged.rule
    demands = [demand for demand, _ in repeated]
    whole = [demand for demand, found in repeated if found.outcome == "enforced"]
    tools = list(dict.fromkeys(found.setting.tool for _, found in repeated))
    verb = ("enforce" if whole else "cover") + "s" * (len(tools) == 1)
    message = f"{listed(tools)} already {verb} {_quoted(demands)}"
    stated = [demand for demand in rule.demands if demand.topic is not Topic.CREDITED_TOOL]
    is_all = rule.says_no_more and 0 < len(whole) == len(stated)
    can_cut = is_all and all(holds_in_every_file(facts.repo, judged.reach, demand) for demand in whole)
    if can_cut:
        fix = "Delete it."
    elif is_all:
        fix = f"Delete it, unless it is meant for files that {listed(tools)} may not cover."
    elif whole:
        fix = f"Drop {_quoted(whole)}, and the whole line if it says no more."
    elif demands[0].topic is Topic.CREDITED_TOOL:
        credited = "the linter" if demands[0].value == ANY_LINTER else tools[0]
        message = f"By the line's own account, {credited} already enforces it"
        fix = f"Keep only what {credited}'s own message does not tell the agent."
    else:
        fix = f"Keep only what goes beyond {listed(tools)}, or have a tool enforce the rest and delete it."
    quoted_tokens = sum(map(estimate, _texts(demands)))
    return Finding(
        rule="linter-duplicate",
        severity="warning",
        path=document.path,
        line=rule.line,
        end_line=rule.end_line,
        message=message,
        fix=fix,
        evidence=tuple(dict.fromkeys(found.setting.origin.evidence(facts.repo) for _, found in repeated)),
        identity=" ".join(sorted(demand.meaning for demand in demands)),
        tokens=document.tokens(rule.line, rule.end_line) if is_all else quoted_tokens,
        cuts=((rule.line, rule.end_line),) if can_cut else (),
    )


def _quoted(demands: Iterable[Demand]) -> str:
    return listed(f'"{text}"' for text in _texts(demands))


def _texts(demands: Iterable[Demand]) -> list[str]:
    """Each once: "snake_case functions and variables" is two demands, and one's words hold the other's."""
    texts = dict.fromkeys(demand.text for demand in demands)
    return [text for text in texts if not any(text in other for other in texts if other != text)]
