"""Evidence for token-budget: the moves that `prune` would make, and the heaviest text that would stay."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.loaded import LoadedFile, Part, parts_of
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.documents.tokens import estimate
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
    return _evidence(facts, files if with_moves else [], parts)


def in_skill(facts: Facts, skill: Document, with_moves: bool) -> tuple[list[Evidence], int | None]:
    file = LoadedFile(skill.path, skill.path, skill.text, "claude")
    parts = [(skill.path, part) for part in parts_of(skill, file.text, file.family)]
    return _evidence(facts, [file] if with_moves else [], parts)


@fact
def _chooser(facts: Facts) -> Chooser:
    return Chooser(facts)


def _evidence(
    facts: Facts, files: Sequence[LoadedFile], parts: list[tuple[str, Part]]
) -> tuple[list[Evidence], int | None]:
    chosen = {file.path: selection for file in files if (selection := _chooser(facts).of(file.path))}
    by_path = {file.path: file for file in files}
    moves = [move for path, selection in chosen.items() for move in _moves(by_path[path], selection)]
    moves.sort(key=lambda move: -move[0])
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
    movable = sum(tokens for tokens, _ in moves) if files else None
    return [*(evidence for _, evidence in moves[:NAMED]), *heaviest], movable


def _moves(file: LoadedFile, selection: Selection) -> Iterator[tuple[int, Evidence]]:
    """Counted as the file is: by its agent's tokenizer, and only what that agent sends."""
    if selection.imports:
        found, tokens = selection.imports[0], max(0, file.tokens - selection.tokens_left(file.family))
        note = f"the import of {selection.file.path} takes about {tokens:,} tokens, and can be a pointer"
        yield tokens, Evidence(found.source, found.line, note)
    sent = dict(enumerate(file.text.split("\n"), 1))
    for branch in () if selection.imports else selection.branches:
        going = (f"{sent[n]}\n" for n in branch.lines if n in sent and n not in selection.staying)
        if tokens := estimate("".join(going), file.family):
            note = f"{_title(branch.top)} takes about {tokens:,} tokens, and can move behind a pointer"
            yield tokens, Evidence(selection.file.path, branch.top.line, note)


def _title(section: Section) -> str:
    return f'"{section.title}"' if section.title else "the opening"
