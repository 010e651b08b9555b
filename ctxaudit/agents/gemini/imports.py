"""The `@path` syntax of Gemini CLI, which reads it from raw text and knows only backticks as code."""

import re
from collections.abc import Sequence

from ctxaudit.agents.imports import Import, ImportSyntax
from ctxaudit.agents.secrets import safe_text
from ctxaudit.base.memo import fact
from ctxaudit.base.scanning import lines_with
from ctxaudit.repo import Repo

_MENTION = re.compile(r"@(?<!\S@)([A-Za-z./]\S*)")
_BACKTICKS = re.compile("``*")  # A fixed first character is searched for faster.


@fact
def imports_in(repo: Repo, path: str) -> Sequence[Import]:
    text = safe_text(repo, path)
    if not _MENTION.search(text):
        return ()
    return [
        Import(path, number, found[1], found[0] == line.strip().removeprefix("- ").removeprefix("* "))
        for number, line in lines_with("@", _without_code(text))
        for found in _MENTION.finditer(line)
    ]


def _without_code(text: str) -> str:
    """Each stretch from a run of backticks to the next such run becomes one backtick and its line breaks."""
    kept, position = [], 0
    while opening := _BACKTICKS.search(text, position):
        end = text.find(opening[0], opening.end())
        if end < 0:
            break
        kept += [text[position : opening.start()], "`", "\n`" * text.count("\n", opening.end(), end)]
        position = end + len(opening[0])
    return "".join(kept) + text[position:]


SYNTAX = ImportSyntax(imports_in, 5, garbles_misses=True)
