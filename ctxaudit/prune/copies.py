"""Files that are wholly a copy of another: they become an import of it, or go."""

from itertools import permutations

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.base.lists import grouped
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.moves.choice import Chooser
from ctxaudit.moves.holds import is_switched_off
from ctxaudit.moves.selection import is_opening
from ctxaudit.prose.cross_references import speaks_of_its_file
from ctxaudit.prune.cuts import REPEATS, cut_of
from ctxaudit.prune.model import Cut
from ctxaudit.prune.pages import Line, Page
from ctxaudit.prune.relinking import linked_from_elsewhere
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename, parent

_LEAST_TOKENS = 100


def copied_files(chooser: Chooser) -> tuple[dict[str, bytes | None], list[Cut]]:
    facts = chooser.facts
    changes: dict[str, bytes | None] = {}
    cuts = []
    at_root = [(file, parsed) for file, parsed in facts.documents(*STANDING_ROLES) if not file.scope]
    alike = grouped(at_root, lambda pair: substance(pair[1])) if len(at_root) > 1 else []
    for (file, copy), (_, original) in (pair for files in alike for pair in permutations(files, 2)):
        is_as_long = 0.8 < len(copy.body) / max(len(original.body), 1) < 1.25
        if not is_as_long or not changes.keys().isdisjoint((copy.path, original.path)):
            continue
        cut = cut_of(copy, range(1, len(copy.lines) + 1), REPEATS, f"The file is a copy of {original.path}")
        if cut.tokens >= _LEAST_TOKENS and _may_be_replaced(chooser, copy, original):
            change = {copy.path: _replacement(facts.repo, file, original)}
            if _still_loads(facts.repo, Overlay(facts.repo, changes | change), copy.path, original.path):
                changes |= change
                cuts.append(cut)
    return changes, cuts


@fact
def substance(document: Document) -> tuple[str, ...]:
    """Without the title, and the sentence that says whom the file is for."""
    return tuple(
        " ".join(document.source(block.line, block.end_line).split())
        for block in document.blocks
        if not is_opening(document, block.section)
        or not (block.kind == "heading" or (speaks_of_its_file(document, block) and len(block.text) < 160))
    )


def _may_be_replaced(chooser: Chooser, copy: Document, original: Document) -> bool:
    """Twins that name each other are kept in step on purpose."""
    return (
        basename(copy.path) != SHARED_FILE
        and chooser.is_editable(copy.path)
        and not is_switched_off(chooser.facts, REPEATS, copy, 1)
        and not any(hold.path == copy.path for hold in chooser.scales(copy.path).asked)
        and not any(basename(copy.path) in text for text in substance(original))
        and not linked_from_elsewhere(chooser.facts.repo, copy.path)
    )


def _replacement(repo: Repo, file: ContextFile, original: Document) -> bytes | None:
    """An agent's main file stays as an import, because its presence decides what else is loaded."""
    if file.role == "rule":
        return None
    way = "../" * file.path.count("/") + original.path
    name = basename(original.path) if parent(file.path) == parent(original.path) else way
    return Page(file.path, [Line(f"@{name}")], file.path).content(repo)


def _still_loads(before: Repo, after: Repo, copy: str, original: str) -> bool:
    """Whether some agent starts with the copy, and each that does would start with the original."""

    def starts_with(repo: Repo, agent: str, path: str) -> bool:
        return any(file.path == path for file in load(repo, agent, "").loaded)

    readers = [agent for agent in AGENT_NAMES if starts_with(before, agent, copy)]
    return bool(readers) and all(starts_with(after, agent, original) for agent in readers)
