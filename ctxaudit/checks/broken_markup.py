"""The file holds merge conflict markers, or a code fence or comment that never closes.

After a conflict the agent is given both sides as its instructions. After an open fence or comment, the rest
of the file counts as code or as a comment: its imports do not load, and readers see it garbled or not at all.
"""

from collections.abc import Iterator

from ctxaudit.base.messages import count
from ctxaudit.base.scanning import lines_with
from ctxaudit.claims.provenance import softened
from ctxaudit.documents import Document
from ctxaudit.documents.unclosed import Unclosed
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding


def check(facts: Facts) -> Iterator[Finding]:
    for file, parsed in facts.in_focus():
        found = list(_conflicts(parsed))
        # One open fence upsets all that follow, and so may a conflict.
        if not found and ("```" in parsed.text or "~~~" in parsed.text or "<!--" in parsed.text):
            found += [_never_closed(parsed, unclosed) for unclosed in parsed.unclosed[:1]]
        yield from (softened(facts.repo, file, finding) for finding in found)


def _conflicts(parsed: Document) -> Iterator[Finding]:
    starts, ends = (
        [number for number, line in lines_with(marker, parsed.text) if line.startswith(marker)]
        for marker in ("<<<<<<< ", ">>>>>>> ")
    )
    fences = [block for block in parsed.blocks if block.fenced] if starts else []
    for start, end in zip(starts, ends, strict=False):
        is_example = any(block.line < start and end < block.end_line for block in fences)
        if not is_example and "=======" in parsed.lines[start:end]:
            yield Finding(
                rule="broken-markup",
                severity="error",
                path=parsed.path,
                line=start,
                end_line=end,
                message="A merge conflict was left in this file, so the agent gets both sides",
                fix="Keep the right side, and delete the other with the three marker lines.",
                evidence=(Evidence(parsed.path, end, "ends the conflict"),),
                identity=parsed.source(start + 1, start + 1),
            )


def _never_closed(parsed: Document, unclosed: Unclosed) -> Finding:
    what, effect = ("comment", "a comment") if unclosed.closing == "-->" else ("code fence", "code")
    swallowed = count(unclosed.end_line - unclosed.meant_end, "line")
    return Finding(
        rule="broken-markup",
        severity="warning",
        path=parsed.path,
        line=unclosed.line,
        end_line=unclosed.line,
        message=f"This {what} is not closed, so {swallowed} after it count as {effect}",
        fix="Add the line that closes it, or remove it.",
        evidence=(Evidence(parsed.path, unclosed.end_line, f"is still {effect}"),),
        identity=what,
    )
