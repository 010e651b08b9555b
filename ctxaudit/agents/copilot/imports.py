"""The `@path` syntax of Copilot's command line, which takes any file, even in an HTML comment."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.imports import Import, ImportSyntax
from ctxaudit.agents.skills import readable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.repo import Repo

_MENTION = re.compile(r"@(?<!\w@)([\w./][^\s`]*)")


@fact
def imports_in(repo: Repo, path: str) -> Sequence[Import]:
    parsed = readable(repo, path)
    if parsed is None or not _MENTION.search(parsed.body):
        return ()
    blocks = (block for block in parsed.blocks_as_written if "@" in block.text and block.kind != "code")
    return [found for block in blocks for found in _in_block(parsed, block)]


def _in_block(parsed: Document, block: Block) -> Iterator[Import]:
    saved = parsed.source(block.line, block.end_line)
    lines = {line.strip() for line in block.text.split("\n")}
    for found in _MENTION.finditer(block.text):
        in_code = any(span.start <= found.start() < span.end for span in block.spans)
        # It takes the closing marks of emphasis as part of the path.
        if not in_code and f"{found[0]}*" not in saved and (written := found[1].rstrip(".,;:!?)]\"'")):
            yield Import(parsed.path, block.line_at(found.start()), written, found[0] in lines)


SYNTAX = ImportSyntax(imports_in, 8, is_relied_on=False)
