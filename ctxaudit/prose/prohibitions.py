"""A document's rules about what the agent may not do, or may do only with approval."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from textwrap import shorten
from typing import Literal

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.actions import Act, WeighedAct, acts_in
from ctxaudit.prose.acts_by_words import Concern, clauses_that_may_restrict, may_name_an_act, may_restrict
from ctxaudit.prose.commands import Mention, mentions_in
from ctxaudit.prose.gist import gists_in, may_have_a_gist
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import (
    RESTRICTING,
    Clause,
    clause_at,
    clause_on_line,
    clauses_of,
    possible_rules,
    sentences_of,
)
from ctxaudit.prose.remarks import remarks_in
from ctxaudit.prose.tokens import possible_tags

Strength = Literal["never", "ask", "conditional"]
"""`conditional` is a ban that depends on something no setting can see, such as passing tests."""
_ON_A_BRANCH = ("commit-to-branch", "push-to-branch")
_NEVER_A_STEP = words("stage force-push skip-hooks hard-reset commit-to-branch push-to-branch")
"""What a remark in a code block may ban. "Do not push" there is about one step of a script."""
_ANYTHING = Concern()


@dataclass(frozen=True, slots=True)
class Rule:
    path: str
    line: int
    end_line: int
    text: str
    """The sentence, after any lead-in that it completes."""
    acts: tuple[tuple[Act, Strength], ...]
    claimed: bool = False
    """Whether the text says that a setting blocks the acts, rather than giving an order."""
    block: Block | None = field(default=None, repr=False, compare=False)


@fact
def rules_in(document: Document) -> Sequence[Rule]:
    """In reading order, one for each line on which a prohibition starts."""
    return _without_lead_ins(document, _by_line(document, _with_rules(document, document.blocks)))


def rules_on_acts(document: Document, blocks: Iterable[Block], concern: Concern = _ANYTHING) -> list[Rule]:
    """Far quicker than `rules_in`, since it may leave out advice, and acts that are of no concern."""
    chosen = (block for block in blocks if _may_restrict_an_act(document, block, concern))
    return _without_lead_ins(document, _by_line(document, chosen, with_advice=False))


def states_a_rule(document: Document, block: Block) -> bool:
    return any(_with_rules(document, [block]))


def says_directly(rule: Rule) -> bool:
    """Whether the rule leaves an indirect way open, as "never run X directly" does."""
    return rules("safety").says(rule.text, "directly")


def is_recommended(document: Document, mention: Mention) -> bool:
    """Whether the document shows or orders the command, away from any prohibition."""
    block = mention.block
    if block.kind == "code":
        is_shown = clause_on_line(document, block, mention.line).force not in RESTRICTING
    else:
        is_shown = bool(mention.span and clause_at(document, block, mention.span.start).force == "order")
    ruled = _by_line(document, _with_rules(document, [block])) if is_shown else ()
    return is_shown and not any(rule.line <= mention.line <= rule.end_line for rule in ruled)


def _with_rules(document: Document, blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        is_worth_reading = _may_advise(document, block) or _may_restrict_an_act(document, block, _ANYTHING)
        if is_worth_reading and _in_block(document, block, True):
            yield block


def _may_advise(document: Document, block: Block) -> bool:
    safety = possible_rules(document, block, rules("advice"))
    return "care" in safety or ("advice" in safety and may_restrict(document, block))


def _may_restrict_an_act(document: Document, block: Block, concern: Concern) -> bool:
    if block.kind in ("code", "html"):
        is_of_concern = concern.command(block.text) or "commit" in block.text.lower() or block.kind == "html"
        return is_of_concern and (
            may_restrict(document, block) or bool(_restricting_remarks(document, block))
        )
    is_restricting = may_restrict(document, block) or may_have_a_gist(document, block)
    return is_restricting and may_name_an_act(document, block, concern)


def _by_line(document: Document, blocks: Iterable[Block], with_advice: bool = True) -> list[Rule]:
    found: dict[int, Rule] = {}
    for rule in (rule for block in blocks for rule in _in_block(document, block, with_advice)):
        earlier = found.setdefault(rule.line, rule)
        if earlier is not rule:
            text = earlier.text if rule.text in earlier.text else f"{earlier.text} {rule.text}"
            acts = [*dict.fromkeys((*earlier.acts, *rule.acts))]
            acts = [pair for pair in acts if pair[0].topic != "advice"] or acts[:1]
            found[rule.line] = replace(
                rule, text=text, acts=(*acts,), claimed=earlier.claimed and rule.claimed
            )
    return list(found.values())


@fact
def _in_block(document: Document, block: Block, with_advice: bool) -> Sequence[Rule]:
    if block.kind in ("code", "html"):
        commands = _in_code(document, block) if block.kind == "code" else ()
        return sorted((*commands, *_in_remarks(document, block)), key=lambda rule: rule.line)
    if block.kind == "row" and block.parent is None:
        return ()
    clauses = clauses_of(document, block) if with_advice else clauses_that_may_restrict(document, block)
    said = (each for each in clauses if each.sentence[-1].stop != "?")
    found = [
        _rule(clause, acts)
        for clause in said
        if (acts := list(dict.fromkeys(_acts(clause))) or (list(_advice(clause)) if with_advice else []))
    ]
    is_unread = all(act.topic == "advice" for rule in found for act, _ in rule.acts)
    return [*found, *_by_gist(document, block)] if is_unread and may_have_a_gist(document, block) else found


def _by_gist(document: Document, block: Block) -> Iterator[Rule]:
    for clause, asks, named in gists_in(document, block):
        # What the patterns read and set aside, such as a ban in one scene, stays aside.
        if not (clause.force in RESTRICTING and acts_in(clause)):
            yield _rule(clause, [(each.act, "ask" if asks else "never") for each in named])


def _advice(clause: Clause) -> Iterator[tuple[Act, Strength]]:
    kind = "advice" if clause.force in RESTRICTING else "care" if clause.force == "order" else ""
    if kind and rules("advice").says(clause, kind):
        yield Act("advice"), "ask" if clause.force == "ask first" else "conditional"


def _rule(clause: Clause, acts: Sequence[tuple[Act, Strength]]) -> Rule:
    sentence = next(each for each in sentences_of(clause.document, clause.block) if clause in each.clauses)
    governor, text = clause.governor, sentence.text
    if governor.block is not clause.block:
        text = f"{shorten(governor.text[:200], 60, placeholder='…')}: {text}"
    is_claimed = bool(governor.cue_match and governor.cue_match.rule.data.get("claimed"))
    line = min(clause.line, governor.line) if governor.block is clause.block else clause.line
    return Rule(clause.document.path, line, sentence.end_line, text, tuple(acts), is_claimed, clause.block)


def _acts(clause: Clause) -> Iterator[tuple[Act, Strength]]:
    if clause.force not in RESTRICTING or not (named := acts_in(clause)) or clause.awaits_objects:
        return
    is_conditional, is_in_a_scene = _conditions(clause)
    is_asked = _is_lifted_by_consent(clause) or (_is_only_unasked(clause) and not is_conditional)
    is_asked |= _is_handed_over(clause)
    is_in_a_scene &= not is_asked
    strength: Strength = "ask" if is_asked else "conditional" if is_conditional else "never"
    for each in named:
        if is_conditional and each.act.topic in _ON_A_BRANCH and _is_lifted_by_a_pull_request(clause):
            yield each.act, "never"
        elif each.weight == "everyday" and (is_conditional or is_in_a_scene):
            continue
        elif is_conditional and each.weight != "grave":
            yield Act("advice"), strength
        elif not _is_beside_the_point(clause, each):
            is_one_use = each.act.topic == "command" and (is_conditional or is_in_a_scene)
            yield each.act._replace(topic="use-of-command") if is_one_use else each.act, strength


def _is_lifted_by_consent(clause: Clause) -> bool:
    """The ban may come from a lead-in, and "unless asked" may stand after an example or an aside."""
    if clause.force == "ask first":
        return True
    at = clause.sentence.index(clause)
    start = max((it for it in range(at + 1) if clause.sentence[it].mark == ";"), default=0)
    later = takewhile(lambda each: each.mark not in (";", "|"), clause.sentence[at + 1 :])
    for each in (*clause.sentence[start:at], *later):
        if each.words[0] == "only" and each.is_open and each.own_force == "ask first":
            return True  # "Never deploy, only on request."
        if each.cue == "consent" and (each.has("exception") or each.words[0] in ("except", "before")):
            is_taken = each.host and each.host.cue in (*RESTRICTING, "order", "permission")
            if not is_taken or each.host in (clause, clause.host):
                return True
    return any(each.cue == "consent" and each.has("negation") for each in _ifs_above(clause))


def _is_only_unasked(clause: Clause) -> bool:
    """At either end of a series of verbs, "autonomously" holds for them all."""
    head = clause.host if clause.link == "and" and clause.host else clause
    series = [head, *(each for each in head.dependents if each.link == "and")]
    is_shared = any(rules("safety").says(each, "unasked throughout") for each in (head, series[-1]))
    return is_shared or rules("safety").says(clause, "unasked")


def _is_handed_over(clause: Clause) -> bool:
    """As in "suggest the command rather than running it"."""
    if clause.link != "contrast" or not clause.host or not rules("safety").says(clause.host, "hands over"):
        return False
    return "yourself" in clause.tags or (not _follows_an_if(clause) and clause.has("pronoun"))


def _ifs_above(clause: Clause) -> list[Clause]:
    """A lead-in such as "If the tests fail:"."""
    return [each for each in clause.lead_ins[:1] if each.words[0] == "if" and not each.host]


def _conditions(clause: Clause) -> tuple[bool, bool]:
    """Whether the ban lapses on a condition ("until the tests pass"), and whether a scene is set for it."""
    heads = {clause, clause.governor, *([clause.host] if clause.host else [])}
    others = [each for head in heads for each in head.dependents if each.link == "subordinate"]
    conditions = [each for each in others if each.cue != "consent" and each.force not in RESTRICTING]
    limits = [each for each in conditions if rules("safety").says(each, "limit")]
    is_conditional = clause.force == "ban" and any(
        each.has("exception") or each.words[0] == "before" for each in limits
    )
    before = [each for each in clause.sentence[: clause.sentence.index(clause)] if each.stop == ","]
    is_in_a_scene = clause.force == "ban" and bool(limits or _follows_an_if(clause) or _ifs_above(clause))
    is_in_a_scene |= any(rules("safety").says(each, "scene") for each in {*before, clause, clause.governor})
    is_in_a_scene |= (
        (clause.link == "contrast" and "yourself" not in clause.tags and not _limits_a_permission(clause))
        or _lists_a_property(clause)
        or _labels_a_case(clause)
    )
    return is_conditional, is_in_a_scene


def _limits_a_permission(clause: Clause) -> bool:
    """As in "you may commit, but not push"."""
    return clause.words[0] == "but" and bool(clause.host and clause.host.cue == "permission")


def _follows_an_if(clause: Clause) -> bool:
    """In "if the tests fail, stop, and do not push", the condition holds up to any semicolon."""
    first, *earlier = clause.sentence[: clause.sentence.index(clause) + 1]
    is_a_condition = first.words[0] in ("if", "when") and rules("safety").says(first, "limit")
    is_a_condition &= not (first.cue == "consent" and first.has("negation"))
    return is_a_condition and all(each.mark != ";" for each in earlier)


def _is_lifted_by_a_pull_request(clause: Clause) -> bool:
    """A pull request is no push to the branch, so "never push to main without a PR" has no exception."""
    return any(rules("safety").says(each, "without a pull request") for each in clause.dependents)


def _lists_a_property(clause: Clause) -> bool:
    """As the second half of "a dry run (no commits)" and "works offline, no network" does."""
    is_a_tail = clause.words[0] == "no" and clause.mark not in ("", ".", "!", ":")
    before = clause.sentence[: clause.sentence.index(clause)]
    lead = [clause.sentence[0], *[it for it in before if it.link == "main" and it.words[0] != "no"][-1:]]
    return is_a_tail and clause.force == "ban" and any(each.force == "statement" for each in lead)


def _labels_a_case(clause: Clause) -> bool:
    """As "No tag: the latest image" does. A ban has a plural or "-ing", or goes on to say who does what."""
    if clause.words[0] != "no" or len(clause.tokens) != 2 or clause.stop not in (":", "→"):
        return False
    rest = [each for each in clause.sentence[clause.sentence.index(clause) + 1 :] if each.link != "aside"]
    is_described = bool(rest) and not any(each.cue or each.has("person") for each in rest)
    return is_described and clause.tokens[1].tags.isdisjoint(("<s>", "<ing>"))


def _is_beside_the_point(clause: Clause, named: WeighedAct) -> bool:
    """It describes, or it is the tests that must stay offline, or it is about which tool to use."""
    is_a_contrast = clause.link == "contrast" or (clause.link == "aside" and clause.words[0] == "not")
    is_a_contrast &= clause.words[1:3] != ["to", "be"] and named.act != Act("stage")
    is_a_contrast &= clause.words[0] != "and"  # "Is not needed and not allowed" is a second verdict.
    host = clause.host
    if is_a_contrast and host and host.force == "statement" and not host.cue and "me" not in host.words:
        return True
    if named.act.topic == "command" and _is_ordered_in_full(clause, named.act.target):
        return True
    if is_a_contrast and named.act.topic == "touch":
        return not any(rules("safety").says(each, "on files") for each in clause.sentence)
    if named.act.topic == "network" or (named.act.topic == "production" and is_a_contrast):
        about = f"{clause.block.text} {clause.block.section.title}"
        return rules("safety").says(about, "about tests") or (
            clause.words[0] == "no" and clause.in_block[0].words[0] != "no"
        )
    is_replaced = named.is_replaceable and clause.force == "ban"
    return is_replaced and any(rules("safety").says(each, "substitute") for each in clause.sentence)


def _is_ordered_in_full(clause: Clause, command: str) -> bool:
    """As `rm` is in "always use `rm -f`, never bare `rm`"."""
    orders = (each for each in clause.sentence if each.force == "order" and "bare" in clause.words)
    return any(it.is_code and it.text.startswith(f"{command} -") for each in orders for it in each.tokens)


@fact
def _restricting_remarks(document: Document, block: Block) -> str:
    """Empty if their words can restrict nothing."""
    remarks = remarks_in(block)
    tags = possible_tags(remarks)
    is_free = tags is not None and rules("force").possible_in(tags).isdisjoint((*RESTRICTING, "consent"))
    return "" if is_free else remarks


def _in_remarks(document: Document, block: Block) -> Iterator[Rule]:
    inner = Document(document.path, _restricting_remarks(document, block))
    prose = (each for each in inner.blocks if each.kind not in ("code", "html"))
    above = block.line + block.fenced - 1
    for rule in rules_on_acts(inner, prose):
        is_whole = block.kind == "html" or rule.text.startswith("❌ `")
        if is_whole or all(act.topic in _NEVER_A_STEP for act, _ in rule.acts):
            yield replace(rule, line=rule.line + above, end_line=rule.end_line + above, block=block)


def _in_code(document: Document, block: Block) -> Iterator[Rule]:
    """The commands under a lead-in such as "Never run these:"."""
    for mention in mentions_in(document, block):
        clause = clause_on_line(document, block, mention.line)
        governor = clause.governor
        # A comment such as "never do this" shows one mistake, where "never run this" bans a command.
        is_about_running = (
            governor.block is not block or "run" in governor.tags or clause.force == "ask first"
        )
        is_banned = is_about_running or governor.is_open
        if clause.force in RESTRICTING and is_banned and not any(_conditions(clause)):
            strength: Strength = "never" if clause.force == "ban" else "ask"
            acts = ((Act("command" if is_about_running else "use-of-command", mention.text), strength),)
            yield Rule(document.path, mention.line, mention.end_line, mention.text, acts, False, block)


def _without_lead_ins(document: Document, found: Iterable[Rule]) -> list[Rule]:
    return [rule for rule in found if not (rule.block and _introduces(document, rule, rule.block))]


def _introduces(document: Document, rule: Rule, block: Block) -> bool:
    """Whether it is a heading or lead-in whose rule the next one states again, or spells out."""
    if block.kind != "heading" and not rule.text.endswith(":"):
        return False
    onwards = (each for each in (block, *block.section.blocks) if each.end_line > rule.line)
    later = (each for it in _with_rules(document, onwards) for each in _by_line(document, [it]))
    following = next((each for each in later if each.line > rule.line), None)
    topics = {act.topic for act, _ in rule.acts} - {"destructive", "advice"}
    return following is not None and topics <= {act.topic for act, _ in following.acts}
