"""What instructions say about the shape of a task, and about other instruction files."""

from functools import lru_cache

from ctxaudit.documents import Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_with, tokens_of


def definition_of_done(document: Document) -> int | None:
    """The first line that says what must hold before work is handed over."""
    for block in blocks_with(document, rules("workflow")):
        if rules("workflow").says(tokens_of(document, block).tokens, "definition of done"):
            return block.line
    return None


@lru_cache(maxsize=1024)
def speaks_of_nested_files(line: str) -> bool:
    """As in "Each package has its own AGENTS.md". The caller has found the file's name in the line."""
    return rules("workflow").says(line, "nested files")
