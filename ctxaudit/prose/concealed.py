"""Orders for a model in an HTML comment, which a rendered page does not show."""

import re
from collections.abc import Iterator

from ctxaudit.documents import Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.tokens import tokenise


def concealed_orders(document: Document) -> Iterator[tuple[int, str]]:
    """The line on which each such comment opens, and the words that give it away."""
    for comment in re.finditer(r"(?s)<!--(.*?)(?:-->|\Z)", document.text) if "<!--" in document.text else ():
        tokens, ends, _ = tokenise(comment[1])
        if found := rules("concealed").first(tokens):
            line = document.line_at(comment.start())
            if not _is_shown_as_code(document, line):
                places = range(found.start, found.end)
                said = comment[1][
                    min(ends[at] - tokens[at].size for at in places) : max(ends[at] for at in places)
                ]
                yield line, " ".join(said.lower().split())


def _is_shown_as_code(document: Document, line: int) -> bool:
    return any(
        block.kind == "code" or any("<!--" in span.text for span in block.spans)
        for block in document.blocks
        if block.line <= line <= block.end_line
    )
