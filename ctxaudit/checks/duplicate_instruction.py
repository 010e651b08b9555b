"""The same instruction appears twice in what one agent loads together.

Both copies are paid for, and an edit to one leaves the other to contradict it. Keep the copy that more
agents read, or that applies more widely, and delete the other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxaudit.claims.paraphrases import paraphrases
from ctxaudit.claims.repeats import Place, Repetition, repetitions, wording
from ctxaudit.documents.structure import block_lines, line_ranges
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding

_PLACES_SHOWN = 3
_COPIED_FILE_PARTS = 4
"""With this many parts from one other file, the file is a copy, and one finding says so."""
_MOSTLY = 0.6


def check(facts: Facts) -> Iterator[Finding]:
    by_files: dict[tuple[str, str], list[Repetition]] = {}
    for repetition in repetitions(facts):
        source = next(iter(repetition.originals.values())).file.path
        by_files.setdefault((repetition.document.path, source), []).append(repetition)
    scopes = {file.path: file.scope for file in facts.files}
    for (path, source), parts in by_files.items():
        in_order = sorted(parts, key=lambda part: part.section.line)
        if scopes[path] != scopes[source] and _is_an_edition(parts):
            fix = "Delete the file or link to the original. If it ships with the product, `exclude` it."
            yield replace(_finding(in_order, source), fix=fix, cuts=())
        elif path != source and len(parts) >= _COPIED_FILE_PARTS:
            yield _finding(in_order, source)
        else:
            yield from (_finding([part], source) for part in parts)
    yield from (_in_other_words(copy, original) for copy, original in paraphrases(facts))


def _is_an_edition(parts: Sequence[Repetition]) -> bool:
    """Whether the file is mostly the other, as a shipped or archived one is. Cuts would gut it."""
    copy, original = parts[0].document, next(iter(parts[0].originals.values())).document
    said = set(map(wording, original.blocks))
    shared = [block for block in copy.blocks if wording(block) in said]
    return copy.blocks[0] in shared and len(shared) >= _MOSTLY * len(copy.blocks)


def _in_other_words(copy: Place, original: Place) -> Finding:
    block, first = copy.block, original.block
    return Finding(
        rule="duplicate-instruction",
        severity="note",
        path=copy.file.path,
        line=block.line,
        end_line=block.end_line,
        message="This repeats an instruction in other words",
        fix="Keep the clearer of the two.",
        evidence=(Evidence(original.file.path, first.line, f'says "{" ".join(first.text.split())}"'),),
        identity=block.text,
        tokens=copy.document.tokens(block.line, block.end_line),
    )


def _finding(parts: Sequence[Repetition], source: str) -> Finding:
    document, section = parts[0].document, parts[0].section
    originals = {block: place for part in parts for block, place in part.originals.items()}
    blocks = list(originals)
    cuts = line_ranges(line for block in blocks for line in block_lines(block))
    where = "elsewhere in this file" if source == document.path else f"in {source}, which is loaded with it"
    return Finding(
        rule="duplicate-instruction",
        severity="warning",
        path=document.path,
        line=section.line if parts[0].is_whole_section else blocks[0].line,
        end_line=blocks[-1].end_line,
        message=f"{_what(parts)} also {where}",
        fix="Delete this copy." if len(parts) == 1 else "Delete the copies; `ctxaudit prune` shows them.",
        evidence=tuple(
            Evidence(
                originals[block].file.path,
                originals[block].block.line,
                f"is repeated at {document.path}:{block.line}",
            )
            for block in blocks[:_PLACES_SHOWN]
        ),
        identity=section.title if len(parts) == 1 else source,
        tokens=sum(document.tokens(*cut) for cut in cuts),
        cuts=line_ranges(n for it in parts if it.is_same_scope for b in it.originals for n in block_lines(b)),
    )


def _what(parts: Sequence[Repetition]) -> str:
    first = parts[0]
    if len(parts) > 1:
        return f"Text from {len(parts)} sections is"
    if first.is_whole_section and first.section.title:
        return f'The section "{first.section.title}" is'
    return f"{len(first.originals)} instructions are" if len(first.originals) > 1 else "This instruction is"
