"""The package managers that a document prescribes or uses."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.placing import folders_for
from ctxaudit.claims.commands.wording import command_status, place_of
from ctxaudit.claims.provenance import describes_this_repository
from ctxaudit.claims.stack.declared import folder_meant
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import Mention, mentions
from ctxaudit.prose.match import Source, rules
from ctxaudit.prose.reading import clause_at
from ctxaudit.prose.stack import words_in
from ctxaudit.prose.status import status_in, views_of
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage, parent
from ctxaudit.toolchain.stack.managers import FAMILIES, FAMILY_OF, installs, manager_of, managers_in
from ctxaudit.toolchain.tasks.ecosystems import is_side_folder
from ctxaudit.toolchain.tasks.runners.node import packages

_MANAGER = re.compile(
    r"(?<![\w/.@-])(?:[Nn]pm|NPM|[Pp]npm|PNPM|[Yy]arn|[Bb]un|uv|UV|[Pp]oetry|[Pp]ipenv|pdm|PDM|pip)(?![\w/-]|\.\w)",
    re.ASCII,
)
Stance = Literal["only", "against", "for"]


class Choice(NamedTuple):
    manager: str
    stance: Stance
    """A rule prescribes it or bans it, or a command uses it."""
    block: Block
    line: int
    mention: Mention | None = None


@fact
def _named_in(document: Document) -> set[str]:
    return {manager for manager in FAMILY_OF if manager.encode() in words_in(document)}


@fact
def rules_on_managers(document: Document) -> Sequence[Choice]:
    found, named = [], _named_in(document)
    prose = (block for block in document.blocks if named and block.kind not in ("code", "html", "heading"))
    for block in (block for block in prose if any(map(block.text.lower().__contains__, named))):
        for name in _MANAGER.finditer(block.text):
            inside = next((span for span in block.spans if span.start < name.start() < span.end), None)
            if inside and inside.text.partition("@")[0] != name[0]:
                continue
            clause, span = (
                clause_at(document, block, name.start()),
                (inside.start, inside.end) if inside else name.span(),
            )
            said = [rules("managers").names(view) for view in views_of(clause, span)]
            if "limited" in set().union(*said) or clause.force == "example":
                continue
            if clause.force == "ban" or clause.link == "contrast":
                if "alone" in said[0]:
                    found.append(Choice(name[0].lower(), "against", block, block.line_at(name.start())))
            elif (
                any("chosen" in names for names in said)
                and clause.stop != ":"
                and not any(token.word == "or" for token in clause.tokens)
                and status_in(clause, span) == "present"
            ):
                found.append(Choice(name[0].lower(), "only", block, block.line_at(name.start())))
    return found


def commands_with(repo: Repo, document: Document, managers: set[str]) -> Iterator[Choice]:
    """Those that the reader is to run, where no other manager is offered beside them."""
    for mention in mentions(document):
        manager = manager_of(mention.command.words) if mention.command.words[0] in managers else None
        if not manager or command_status(document, mention) != "present":
            continue
        if _installs_the_product(repo, mention.command.words):
            continue
        block = mention.block
        others = {name.lower() for name in _MANAGER.findall(_beside(document, mention))} - {manager}
        texts: tuple[Source, ...] = (
            *views_of(*place_of(document, mention)),
            *(section.title for section in block.section.lineage()),
        )
        if others.isdisjoint(FAMILIES[FAMILY_OF[manager]]) and not any(
            rules("managers").says(text, "for others") for text in texts
        ):
            yield Choice(manager, "for", block, mention.line, mention)


def _beside(document: Document, mention: Mention) -> str:
    """Where an alternative would stand: its block, the lines around it, or a section on several."""
    block = mention.block
    if block.kind == "code":
        return document.source(max(mention.line - 3, block.line), min(mention.line + 3, block.end_line))
    ruling = {it.block for it in rules_on_managers(document)}
    section = " ".join(each.text for each in block.section.blocks if each not in ruling)
    siblings = block.section.parent.children if block.section.parent else ()
    section += " ".join(("", *(each.title for each in siblings)))
    is_about_managers = len({name.lower() for name in _MANAGER.findall(section)} & {*FAMILIES["node"]}) > 2
    return section if is_about_managers else block.text


def folder_of(repo: Repo, file: ContextFile, choice: Choice) -> str | None:
    if choice.mention and choice.mention.entered:
        return next(iter(folders_for(repo, choice.mention, file.scope)), None)
    return folder_meant(repo, file, choice.block)


def wrong_managers(
    repo: Repo, file: ContextFile, document: Document
) -> Iterator[tuple[list[Choice], str, str]]:
    """Each that the project does not use: its places, the one in use, and the file that shows it."""
    # A library's guide, kept as a rule, shows its commands with any manager.
    absent = _named_in(document) - {"pip"} if describes_this_repository(repo, file) else set()
    absent = {manager for manager in absent if _in_its_place(repo, file.scope, manager)}
    prescribed = [it for it in rules_on_managers(document) if it.stance == "only"] if absent else []
    choices = (
        [*(it for it in prescribed if it.manager in absent), *commands_with(repo, document, absent)]
        if absent
        else []
    )
    for manager in sorted(absent):
        places = [
            it
            for it in choices
            if it.manager == manager
            and (folder := folder_of(repo, file, it)) is not None
            and _in_its_place(repo, folder, manager)
        ]
        if places and (actual := _in_its_place(repo, file.scope, manager)):
            # npm and uv run things in any project, whatever installed it.
            weighty = [
                it
                for it in places
                if not it.mention or installs(it.mention.command.words) or manager not in ("npm", "uv")
            ]
            if weighty or len(places) > 1:
                yield sorted(places, key=lambda it: (it not in weighty, it.line)), *actual


def _installs_the_product(repo: Repo, command: Sequence[str]) -> bool:
    """That is for the project's users, who choose their own manager."""
    if not installs(command) or not command[2:]:
        return False
    package = command[2]
    return package[:1] + package[1:].partition("@")[0] in packages(repo).values()


@fact
def _in_its_place(repo: Repo, folder: str, manager: str) -> tuple[str, str] | None:
    """The one other manager that the folder uses, unless some package in it may use this one."""
    family = FAMILY_OF[manager]
    holders = {
        parent(path)
        for path in repo.named("package.json", *FAMILIES[family][manager])
        if is_within(path, folder)
    }
    if any(manager in managers_in(repo, holder, family) for holder in holders):
        return None
    nearest = (managers_in(repo, above, family) for above in reversed(lineage(folder)))
    inner = {
        name: path
        for holder in sorted(holders, reverse=True)
        if not is_side_folder(holder)
        for name, path in managers_in(repo, holder, family).items()
    }
    used = next(filter(None, nearest), inner)
    return next(iter(used.items())) if len(used) == 1 and manager not in used else None
