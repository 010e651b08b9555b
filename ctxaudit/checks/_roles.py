"""What the checks on the roles of text have in common."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.agents.loading import load
from ctxaudit.base.messages import listed
from ctxaudit.claims.provenance import provenance, softened
from ctxaudit.documents import Block, document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.repo import Repo
from ctxaudit.roles import Roles, roles_in
from ctxaudit.roles.passages import Passage

_LINES_NAMED = 6
_WORTH_NAMING_FROM = 0.3
_SURE = 0.9


class Text(NamedTuple):
    file: ContextFile
    roles: Roles
    severity: Severity


def standing_texts(facts: Facts) -> Iterator[Text]:
    """A template for other projects is left out, since no agent here works under it."""
    for file, parsed in facts.in_focus(*STANDING_ROLES):
        if provenance(facts.repo, file).kind != "template":
            yield Text(file, roles_in(facts.repo, parsed, file.scope), "warning")


def start_up_texts(facts: Facts) -> Iterator[Text]:
    """Their findings are notes, unless an agent that loads the file is over its budget."""
    contexts = [load(facts.repo, agent, "") for agent in agents_in_use(facts.repo, facts.config)]
    budget = facts.config.budgets.always_loaded_tokens
    for text in standing_texts(facts):
        costs = [it.tokens for it in contexts if any(file.path == text.file.path for file in it.loaded)]
        if costs:
            yield text._replace(severity="warning" if max(costs) > budget else "note")


def is_in_a_diary(repo: Repo, file: ContextFile, block: Block) -> bool:
    """A log of past work may name what has gone since."""
    parsed = document(repo, file.path)
    return bool(parsed and roles_in(repo, parsed, file.scope).section_chance(block.section, "diary") >= _SURE)


def finding_on(
    text: Text, passage: Passage, *, rule: str, fault: str, fix: str, evidence: Sequence[Evidence]
) -> Finding:
    """`fault` continues a sentence that starts with the passage's title."""
    features = text.roles.features
    needed = [str(block.line) for block in passage.blocks if _is_worth_keeping(text.roles, block)]
    if needed:
        fix += f", and keep the guidance on line{'s' * bool(needed[1:])} {listed(needed, most=_LINES_NAMED)}"
    finding = Finding(
        rule=rule,
        severity=text.severity,
        path=text.file.path,
        line=passage.line,
        end_line=passage.end_line,
        message=f"{passage.name} {fault}",
        fix=f"{fix}.",
        evidence=tuple(evidence),
        identity=passage.title,
        tokens=features.document.tokens(passage.line, passage.end_line),
    )
    return softened(features.repo, text.file, finding)


def _is_worth_keeping(roles: Roles, block: Block) -> bool:
    restricts = not roles.features.observed(block).isdisjoint(("force:ban", "force:ask first"))
    return restricts or roles.need(block) >= _WORTH_NAMING_FROM
