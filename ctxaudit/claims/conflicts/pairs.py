"""Which positions contradict one another, in the same scope."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, takewhile
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.base.memo import fact
from ctxaudit.claims.conflicts.positions import Position, rulings, uses
from ctxaudit.claims.stack.declared import folder_meant, package_folders
from ctxaudit.claims.style.judged import reach_of
from ctxaudit.documents import Document
from ctxaudit.prose.choices import limits_of, parts_named
from ctxaudit.prose.limits import limits_on
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.model import Call

_MOST_POSITIONS = 60


class Side(NamedTuple):
    file: ContextFile
    document: Document
    position: Position

    @property
    def place(self) -> tuple[str, int]:
        return self.file.path, self.position.line


class Conflict(NamedTuple):
    question: str
    first: Side
    second: Side


def conflicts(repo: Repo, documents: Sequence[tuple[ContextFile, Document]]) -> Iterator[Conflict]:
    """Whether or not an agent loads the two sides together."""
    by_reach = defaultdict(list)
    for file, document in documents:
        by_reach[reach_of(file, document)].append((file, document))
    for group in by_reach.values():
        sides = [Side(*ruling) for ruling in rulings(repo, group)]
        ruled = [side.position for side in sides]
        sides += [Side(file, document, it) for file, document in group for it in uses(repo, document, ruled)]
        yield from _among(repo, sides)


def _among(repo: Repo, sides: Sequence[Side]) -> Iterator[Conflict]:
    by_question = defaultdict(list)
    for side in sides:
        by_question[side.position.question].append(side)
    for question, rivals in by_question.items():
        for one, other in combinations(rivals[:_MOST_POSITIONS], 2):
            if not _contradict(one.position, other.position) or _scope(repo, one) != _scope(repo, other):
                continue
            if not (question.endswith(" command") and _do_the_same(repo, one, other)):
                yield Conflict(question, *sorted((one, other), key=lambda side: side.place))


@fact
def are_loaded_together(repo: Repo, one: ContextFile, other: ContextFile) -> bool:
    loaded = ({file.path for file in load(repo, agent, one.scope).loaded} for agent in AGENT_NAMES)
    return one == other or any({one.path, other.path} <= paths for paths in loaded)


def _contradict(one: Position, other: Position) -> bool:
    """What one block says on both sides is meant to be read together."""
    stances = {one.stance, other.stance}
    if one.block is other.block:
        return False
    if "against" in stances:
        return len(stances) > 1 and one.value == other.value
    return "only" in stances and one.value != other.value


def _do_the_same(repo: Repo, one: Side, other: Side) -> bool:
    """Whether one command runs the other's tool, with other options or through a task."""
    calls = [Call(tuple(side.position.value.split()), side.file.scope) for side in (one, other)]
    reached = [[call.words, *(step.call.words for step in follow(repo, call))] for call in calls]
    operands = [" ".join(takewhile(lambda word: word[0] != "-", call.words)) for call in calls]
    return any(
        f" {wanted} " in f" {' '.join(words)} "
        for wanted, lines in zip(operands, reached[::-1], strict=True)
        for words in lines
    )


def _scope(repo: Repo, side: Side) -> set[str]:
    """Of the words above it, only those that name a package, a part or an occasion limit it."""
    file, document, position = side
    above = limits_on(document, position.block, file.role != "instructions")
    packages = {basename(folder).lower() for folder in package_folders(repo)}
    named = parts_named(" ".join(above)) | (above & packages)
    named |= limits_of(document, position.block) - {position.question.rpartition(" ")[2].lower()}
    return {*named, *position.limits, folder_meant(repo, file, position.block)}
