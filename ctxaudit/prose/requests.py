"""The requests that a skill's description claims, by quoting what a user might say."""

import re

from ctxaudit.documents import Document
from ctxaudit.prose.reading import RESTRICTING, clause_at
from ctxaudit.prose.tokens import words_in

_QUOTED = r"""["“«「]([^"”»」]{2,80})["”»」]|(?<!\w)'([^']{2,80})'(?!\w)"""


def quoted_requests(description: str) -> dict[str, int]:
    """The words of each, with its place in the description."""
    return {" ".join(words_in(it[1] or it[2])): it.start() + 1 for it in re.finditer(_QUOTED, description)}


def is_disclaimed(description: str, place: int) -> bool:
    """As in: Not for "refund an order"."""
    parsed = Document("", description)
    return any(clause_at(parsed, block, place).force in RESTRICTING for block in parsed.blocks[:1])
