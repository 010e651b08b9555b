"""Evidence for token-budget: the moves that `prune` would make, and the heaviest text that would stay."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.loaded import LoadedFile, Part, parts_of
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence
from ctxaudit.moves.choice import Chooser
from ctxaudit.moves.selection import Selection

NAMED = 3


def in_loaded_files(
    facts: Facts, files: Sequence[LoadedFile], with_moves: bool = True
) -> tuple[list[Evidence], int | None]:
    """With the tokens that would move, if that was asked."""
    parts = [(file.path, part) for file in files for part in file.sections(facts.repo)]
    return _evidence(facts, [file.path for file in files] if with_moves else [], parts)


def in_skill(facts: Facts, skill: Document, with_moves: bool) -> tuple[list[Evidence], int | None]:
    parts = [(skill.path, part) for part in parts_of(skill, skill.text, "claude")]
    return _evidence(facts, [skill.path] if with_moves else [], parts)


@fact
def _chooser(facts: Facts) -> Chooser:
    return Chooser(facts)


def _evidence(
    facts: Facts, paths: Sequence[str], parts: list[tuple[str, Part]]
) -> tuple[list[Evidence], int | None]:
    chosen = {path: selection for path in paths if (selection := _chooser(facts).of(path))}
    moves = sorted((move for it in chosen.values() for move in _moves(facts, it)), key=lambda move: -move[0])
    staying = [
        (path, part)
        for path, part in parts
        if path not in chosen or part.section.line not in chosen[path].removed
    ]
    staying.sort(key=lambda item: -item[1].tokens)
    heaviest = [
        Evidence(path, part.section.line, f"{_title(part.section)} takes about {part.tokens:,} tokens")
        for path, part in staying[: NAMED * (not moves)]
    ]
    movable = sum(tokens for tokens, _ in moves) if paths else None
    return [*(evidence for _, evidence in moves[:NAMED]), *heaviest], movable


def _moves(facts: Facts, selection: Selection) -> Iterator[tuple[int, Evidence]]:
    if selection.imports:
        found, tokens = selection.imports[0], selection.tokens_saved(facts.repo)
        note = f"the import of {selection.file.path} takes about {tokens:,} tokens, and can be a pointer"
        yield tokens, Evidence(found.source, found.line, note)
    for branch in () if selection.imports else selection.branches:
        note = f"{_title(branch.top)} takes about {branch.tokens:,} tokens, and can move behind a pointer"
        yield branch.tokens, Evidence(selection.file.path, branch.top.line, note)


def _title(section: Section) -> str:
    return f'"{section.title}"' if section.title else "the opening"
