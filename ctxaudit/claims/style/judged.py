"""Every style rule in the context files, with what the tools make of each of its demands."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ctxaudit.agents.headers import loose_globs
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.provenance import describes_this_repository
from ctxaudit.claims.style.cues import possible_cues
from ctxaudit.claims.style.demands import Demand, StyleRule, complaints_under, rules_in
from ctxaudit.claims.style.enforcement import Enforcement, enforcement_of, glanced_settings, known_to_tools
from ctxaudit.claims.style.phrases import name_in, topics_named
from ctxaudit.claims.style.rule_names import bare_name_in, label_of, may_spell_out
from ctxaudit.claims.style.samples import twins_in
from ctxaudit.claims.style.surroundings import lists_style_rules
from ctxaudit.documents import Block, Document
from ctxaudit.documents.structure import COLONS
from ctxaudit.facts import Facts
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_above, possible_rules
from ctxaudit.prose.signposts import is_list_of_pointers
from ctxaudit.repo import Repo
from ctxaudit.toolchain.linters.presence import configured, is_known
from ctxaudit.toolchain.linters.sources import Reach
from ctxaudit.toolchain.linters.topics import ANY_LINTER, CITATIONS, Topic

_GLOB_KEYS = ("paths", "globs", "applyTo")


class JudgedRule(NamedTuple):
    file: ContextFile
    document: Document
    reach: Reach
    rule: StyleRule
    outcomes: Sequence[tuple[Demand, Enforcement]]
    """For those of its demands on which a tool has a say."""


@fact
def judged_rules(facts: Facts) -> Sequence[JudgedRule]:
    found = []
    for file, document in facts.in_focus():
        if file.role in STANDING_ROLES or (
            file.role != "document" and describes_this_repository(facts.repo, file)
        ):
            reach = reach_of(file, document)
            for rule in _rules_in(facts.repo, reach, document, file.role not in STANDING_ROLES):
                outcomes = _outcomes(facts.repo, reach, rule)
                is_bare = rule.says_no_more and not _asks_for_a_tool(facts.repo, reach, rule, outcomes)
                found.append(JudgedRule(file, document, reach, rule._replace(says_no_more=is_bare), outcomes))
    return found


def _asks_for_a_tool(
    repo: Repo, reach: Reach, rule: StyleRule, outcomes: Sequence[tuple[Demand, Enforcement]]
) -> bool:
    """A tool that is set up nowhere gets used only because the line names it."""
    enforcing = {found.setting.tool.lower() for _, found in outcomes}
    others = rule.tools - enforcing if outcomes else ()
    return any(is_known(name) and not configured(repo, reach.folder, name) for name in others)


def reach_of(file: ContextFile, document: Document) -> Reach:
    """The files that a context file speaks for."""
    if file.role != "rule" or loose_globs(document, "alwaysApply") == ("true",):
        return Reach(file.scope)
    return Reach(file.scope, tuple(glob for key in _GLOB_KEYS for glob in loose_globs(document, key)))


def _rules_in(repo: Repo, reach: Reach, document: Document, is_a_workflow: bool) -> Iterator[StyleRule]:
    """Only blocks with the words of a topic or a name that the tools know are read.

    Under a heading on style or beside a folder's name any topic will do: that folder may have other tools.
    """
    topics, names = known_to_tools(repo, reach)
    has_tools = topics != {Topic.CREDITED_TOOL}
    lead_ins: dict[Block, Sequence[Demand]] = {}
    for block in document.blocks:
        if block.kind in ("code", "html"):
            continue
        is_on_style = lists_style_rules(document, block)
        # In a skill, "remove the unused imports" is a step of its task, and no rule of style.
        is_a_step = is_a_workflow and not is_on_style and (block.ordered or block.kind == "paragraph")
        sought = topics & CITATIONS if is_a_step else topics
        may_cite = bool(names) and (
            any(name_in(span.text) in names for span in block.spans)
            or (is_on_style and may_spell_out(block.text, names))
        )
        label = label_of(block.text) if names and block.kind in ("item", "row") else None
        label = label if label in names else bare_name_in(block.text, names) if is_on_style else None
        worded = possible_rules(document, block, rules("style")) if block.kind != "heading" else ()
        is_worded = worded and (
            is_on_style
            or any(not sought.isdisjoint(topics_named(name)) for name in worded)
            or any(span.text.endswith("/") for span in block.spans)
        )
        cued = possible_cues(document, block) & sought if has_tools else set()
        may_cue = bool(cued if may_cite else cued - {Topic.ADVISED_NAME})
        may_cue = may_cue or (Topic.QUOTES in sought and bool(twins_in(block)))
        found: Sequence[StyleRule] = ()
        if (may_cite or may_cue or label or is_worded) and not is_list_of_pointers(block.section.title):
            found = rules_in(document, block, may_cite=may_cite, may_cue=may_cue, label=label)
        if is_a_step:
            found = [rule for rule in found if any(demand.topic in CITATIONS for demand in rule.demands)]
        if Topic.CREDITED_TOOL in cued and (credits := complaints_under(document, block)):
            lead_ins[block] = credits
        elif found and _only_credits_a_list(block, found):
            lead_ins[block] = found[0].demands
        elif lead_ins and block.kind == "item" and (lent := _lent(document, block, lead_ins)):
            own = found[0] if found else StyleRule(block.line, block.end_line, (), False)
            yield own._replace(demands=[*own.demands, *lent])
        else:
            yield from found


def _lent(document: Document, item: Block, lead_ins: Mapping[Block, Sequence[Demand]]) -> list[Demand]:
    return [demand for above in blocks_above(document, item)[:1] for demand in lead_ins.get(above, ())]


def _only_credits_a_list(block: Block, found: Sequence[StyleRule]) -> bool:
    """In "ESLint enforces these:", the rules are the items that follow."""
    blocks = block.section.blocks
    is_a_credit = all(demand.topic is Topic.CREDITED_TOOL for rule in found for demand in rule.demands)
    if not is_a_credit or block.kind != "paragraph" or not block.text.endswith(COLONS):
        return False
    return block is not blocks[-1] and blocks[blocks.index(block) + 1].kind == "item"


def _outcomes(repo: Repo, reach: Reach, rule: StyleRule) -> list[tuple[Demand, Enforcement]]:
    """A line's own word that a tool enforces it counts only where the configuration cannot tell."""
    found = [(demand, outcome) for demand in rule.demands if (outcome := enforcement_of(repo, reach, demand))]
    resolved = [pair for pair in found if pair[0].topic is not Topic.CREDITED_TOOL]
    if resolved or not found:
        return [pair for pair in resolved if not pair[0].is_a_label] or resolved
    credit = found[0][1].setting
    is_named = credit.value != ANY_LINTER
    is_resolved = is_named and any(
        each.tool.startswith(credit.tool) for each in glanced_settings(repo, reach)
    )
    has_a_topic = any(_has_a_topic(demand) for demand in rule.demands)
    return [] if is_resolved and has_a_topic else found[:1]


def _has_a_topic(demand: Demand) -> bool:
    """One that each tool's table knows, so that a tool's silence shows that its rule is off."""
    return not (demand.topic in CITATIONS or demand.topic is Topic.IDIOM or demand.is_cued)
