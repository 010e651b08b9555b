"""Every value that a document is for or against, by the question that it answers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.claims.commands.wording import command_status, place_of
from ctxaudit.claims.conflicts.shortlist import banning_a_repeated_command, negating_an_echo, sharing_a_rule
from ctxaudit.claims.stack.managers import Choice, commands_with, rules_on_managers
from ctxaudit.claims.stack.versions import Claim, claims_in, declarations_for
from ctxaudit.claims.style.demands import rules_in
from ctxaudit.documents import Block, Document
from ctxaudit.prose.choices import acts_ordered, answers_in, flat_bans, is_unconditional
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause, clauses_of
from ctxaudit.prose.stack import is_in_a_stack_list, said_of
from ctxaudit.repo import Repo
from ctxaudit.toolchain.stack.managers import FAMILY_OF
from ctxaudit.toolchain.stack.manifests import OWN
from ctxaudit.toolchain.tasks.subjects import subject_of_name

_MANAGER_QUESTIONS = {"node": "the package manager", "python": "the package manager for Python"}
_STYLE_CHOICES = {"line-length", "indent", "quotes", "semicolons", "trailing-commas"}
Stance = Literal["only", "for", "against"]
"""`only` rules out every other value. `for` does not."""


class Position(NamedTuple):
    question: str
    value: str
    stance: Stance
    block: Block
    line: int
    limits: tuple[str, ...] = ()
    """The languages or folders that the sentence itself is for."""
    traces: tuple[str, ...] = ()
    """Of a ban, the texts that any order of the same act has."""


def rulings(
    repo: Repo, group: Sequence[tuple[ContextFile, Document]]
) -> Iterator[tuple[ContextFile, Document, Position]]:
    """Those that rule something out. Every conflict has one."""
    documents = [document for _, document in group]
    on_style, answering = (
        sharing_a_rule(documents, "style", _STYLE_CHOICES),
        sharing_a_rule(documents, "answers"),
    )
    banning = {*negating_an_echo(documents), *banning_a_repeated_command(documents)}
    versions = {(it.subject, it.versions[0]) for pair in group for it in claims_in(repo, *pair)}
    disputed = {
        subject for subject, count in Counter(subject for subject, _ in versions).items() if count > 1
    }
    shortlist = on_style | answering | banning
    for file, document in group:
        found = [*map(_on_manager, rules_on_managers(document))]
        found += _on_versions(repo, (it for it in claims_in(repo, file, document) if it.subject in disputed))
        for block in filter(shortlist.__contains__, document.blocks):
            found += _on_style(repo, document, block) if block in on_style else ()
            found += _on_branches_and_tasks(document, block) if block in answering else ()
            found += _on_acts(document, block) if block in banning else ()
        yield from ((file, document, position) for position in found)


def _on_acts(document: Document, block: Block) -> Iterator[Position]:
    for clause, act, traces in flat_bans(document, block):
        yield Position(f"whether to {act}", "", "against", block, clause.line, traces=traces)


def uses(repo: Repo, document: Document, ruled: Sequence[Position]) -> Iterator[Position]:
    """Those that are merely for something. Only what a ruling bears on is read."""
    if any(it.question in _MANAGER_QUESTIONS.values() for it in ruled):
        chosen = {it.value for it in ruled if it.stance == "only"}
        yield from map(_on_manager, commands_with(repo, document, FAMILY_OF.keys() - chosen))
    for ban in {it.question: it for it in ruled if it.traces}.values():
        longest = max(ban.traces, key=len)
        for block in [it for it in document.blocks if longest in it.text] if longest in document.text else ():
            if block is not ban.block and all(map(block.text.__contains__, ban.traces)):
                lines = (
                    line for act, line in _orders(document, block) if ban.question == f"whether to {act}"
                )
                yield from (Position(ban.question, "", "for", block, line) for line in lines)


def _orders(document: Document, block: Block) -> Iterator[tuple[str, int]]:
    for clause in clauses_of(document, block):
        if clause.force == "order" and is_unconditional(clause):
            yield from ((act, clause.line) for act in acts_ordered(clause))
    for mention in mentions_in(document, block):
        clause, _ = place_of(document, mention)
        # "Check that `make deploy` is blocked" only speaks of the command.
        is_an_order = clause.force == "order" and (
            block.kind == "code" or rules("choices").says(clause, "runs")
        )
        is_ordered = is_an_order or (clause.force == "statement" and _is_given(clause))
        if is_ordered and command_status(document, mention) == "present" and is_unconditional(clause):
            words = mention.command.words
            starts = (" ".join(words[:size]) for size in range(2, min(len(words), 5)))
            parts = {mention.command.text, *starts, *(word for word in words if word.startswith("--"))}
            yield from ((f"run `{part}`", mention.line) for part in parts)


def _is_given(clause: Clause) -> bool:
    """In a code block, after a label such as "Test:", or in an order with a verb that no lexicon has."""
    is_labelled = len(clause.sentence) == 2 and clause.mark == ":" and clause.sentence[0].force != "ban"
    said = rules("choices").names(clause)
    return clause.block.kind == "code" or "means" in said or (is_labelled and len(clause.tokens) == 1)


def _on_manager(choice: Choice) -> Position:
    question, folders = (
        _MANAGER_QUESTIONS[FAMILY_OF[choice.manager]],
        choice.mention.entered if choice.mention else (),
    )
    return Position(question, choice.manager, choice.stance, choice.block, choice.line, folders)


def _on_versions(repo: Repo, claims: Iterable[Claim]) -> Iterator[Position]:
    """The higher of two floors meets both. Where the repository has several, each line may mean another."""
    for claim in claims:
        version, *others = claim.versions
        if others or claim.is_a_floor or claim.is_rough or claim.subject.packages == (OWN,):
            continue
        declared = {each.lowest[: len(version)] for each in declarations_for(repo, claim)}
        is_an_aim = bool(declared) and version > max(declared) and bool(claim.subject.manifests)
        said = said_of(claim.document, claim.named) if len(declared) < 2 and not is_an_aim else set()
        # After a label such as "Bytecode target:", it may be the version for one purpose.
        before = claim.named.block.text[: claim.named.start]
        is_stated = ("stated" in said and ":" not in before) or ("entry" in said and not before.split()[1:])
        is_listed = "listed" in said and is_in_a_stack_list(claim.document, claim.named.block)
        if (is_stated or is_listed) and "floor" not in said:
            question, value = f"the version of {claim.subject.title}", ".".join(map(str, version))
            yield Position(question, value, "only", claim.named.block, claim.named.line)


def _on_style(repo: Repo, document: Document, block: Block) -> Iterator[Position]:
    for demand in (it for rule in rules_in(document, block) for it in rule.demands if it.is_absolute):
        limits = (*demand.languages, *(name for name in demand.folders if name.strip("/") in repo.folders))
        question = demand.topic.name.lower().replace("_", " ")
        position = Position(question, str(demand.value), "only", block, demand.line, limits)
        yield position._replace(value="tab", stance="against") if demand.value == "space" else position


def _on_branches_and_tasks(document: Document, block: Block) -> Iterator[Position]:
    for question, subject, value, clause, parts in answers_in(document, block):
        named = f"the {subject_of_name(subject) or subject} {question}" if subject else question
        if not subject or any(it.text == value for it in mentions_in(document, block)):
            yield Position(named, value.removeprefix("origin/"), "only", block, clause.line, parts)
