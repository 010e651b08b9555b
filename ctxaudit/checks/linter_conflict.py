"""A style rule that contradicts the configuration of a formatter or linter.

An agent that obeys the line writes code that the tool rewrites or rejects, and spends turns going back
and forth. Delete the line, or change the configuration if the line is the one that is right.
"""

from collections.abc import Iterator

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.claims.style.judged import judged_rules
from ctxaudit.facts import Facts
from ctxaudit.findings import Finding
from ctxaudit.toolchain.linters.model import Setting
from ctxaudit.toolchain.linters.topics import Topic


def check(facts: Facts) -> Iterator[Finding]:
    for judged in judged_rules(facts):
        for demand, (outcome, setting) in judged.outcomes if judged.file.role in STANDING_ROLES else ():
            if outcome == "contradicted":
                yield Finding(
                    rule="linter-conflict",
                    severity="error",
                    path=judged.document.path,
                    line=demand.line,
                    end_line=demand.line,
                    message=f'This says "{demand.text}", but {setting.tool} enforces {_described(setting)}',
                    fix=f"Drop the rule, or change {setting.origin.path} if the rule is what you want.",
                    evidence=(setting.origin.evidence(facts.repo),),
                    identity=demand.meaning,
                    tokens=judged.document.tokens(demand.line, demand.line),
                )


def _described(setting: Setting) -> str:
    match setting.topic:
        case Topic.LINE_LENGTH:
            return f"a line length of {setting.value}"
        case Topic.INDENT:
            return (
                f"{setting.value}s"
                if isinstance(setting.value, str)
                else f"an indent of {setting.value} spaces"
            )
        case Topic.QUOTES:
            return f"{setting.value} quotes"
    mark = "semicolons" if setting.topic is Topic.SEMICOLONS else "trailing commas"
    return mark if setting.value else f"no {mark}"
