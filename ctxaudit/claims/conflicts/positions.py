"""Every value that a document is for or against, by the question that it answers."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.claims.commands.wording import command_status, place_of
from ctxaudit.claims.stack.managers import commands_with, rules_on_managers
from ctxaudit.claims.stack.versions import claims_in, declarations_for
from ctxaudit.claims.style.demands import demands_in
from ctxaudit.documents import Block, Document
from ctxaudit.prose.choices import act_of, answers_in, bans_outright, is_unconditional
from ctxaudit.prose.commands import mentions
from ctxaudit.prose.reading import clauses_of
from ctxaudit.prose.stack import said_of
from ctxaudit.repo import Repo
from ctxaudit.toolchain.stack.managers import FAMILY_OF
from ctxaudit.toolchain.tasks.subjects import subject_of_name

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


def positions(repo: Repo, file: ContextFile, document: Document) -> Iterator[Position]:
    yield from _on_managers(document)
    yield from _on_versions(repo, file, document)
    yield from _on_style(repo, document)
    yield from _on_branches_and_tasks(document)
    yield from _on_acts(document)
    yield from _on_commands(document)


def _on_managers(document: Document) -> Iterator[Position]:
    for it in (*rules_on_managers(document), *commands_with(document, set(FAMILY_OF))):
        question = f"the {FAMILY_OF[it.manager].title()} package manager"
        yield Position(
            question, it.manager, it.stance, it.block, it.line, it.mention.entered if it.mention else ()
        )


def _on_versions(repo: Repo, file: ContextFile, document: Document) -> Iterator[Position]:
    """Where the repository itself has several, each line may be about another."""
    for claim in claims_in(repo, file, document):
        version, *others = claim.versions
        declared = {each.lowest[: len(version)] for each in declarations_for(repo, claim)}
        if (
            not others
            and len(declared) < 2
            and (said := said_of(document, claim.named)) & {"stated", "listed"}
        ):
            question = (
                f"the {'lowest ' * (claim.is_a_floor or 'floor' in said)}version of {claim.subject.title}"
            )
            yield Position(question, ".".join(map(str, version)), "only", claim.named.block, claim.named.line)


def _on_style(repo: Repo, document: Document) -> Iterator[Position]:
    for demand in demands_in(document):
        if demand.is_absolute:
            block = next(each for each in document.blocks if each.end_line >= demand.line)
            limits = (
                *demand.languages,
                *(name for name in demand.folders if name.strip("/") in repo.folders),
            )
            question, value = demand.topic.name.lower().replace("_", " "), str(demand.value)
            if value == "space":
                yield Position(question, "tab", "against", block, demand.line, limits)
            else:
                yield Position(question, value, "only", block, demand.line, limits)


def _on_branches_and_tasks(document: Document) -> Iterator[Position]:
    for block in document.blocks:
        for question, subject, value, clause in answers_in(document, block):
            named = f"the {subject_of_name(subject) or subject} {question}" if subject else question
            yield Position(named, value.removeprefix("origin/"), "only", block, clause.line)


def _on_acts(document: Document) -> Iterator[Position]:
    for block in document.blocks:
        for clause in clauses_of(document, block):
            is_flat = clause.force == "order" or (clause.force == "ban" and not clause.dependents)
            if is_flat and (act := act_of(clause)) and is_unconditional(clause):
                yield Position(
                    f"whether to {act}",
                    "",
                    "for" if clause.force == "order" else "against",
                    block,
                    clause.line,
                )


def _on_commands(document: Document) -> Iterator[Position]:
    for mention in mentions(document):
        clause, _ = place_of(document, mention)
        is_banned = bool(mention.span) and bans_outright(clause)
        is_ordered = clause.force == "order" and command_status(document, mention) == "present"
        if (is_banned or is_ordered) and is_unconditional(clause):
            question = f"whether to run `{mention.text}`"
            yield Position(question, "", "against" if is_banned else "for", mention.block, mention.line)
