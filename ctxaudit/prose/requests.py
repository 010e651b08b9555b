"""The requests that a skill's description claims, by quoting what a user might say."""

import re

from ctxaudit.documents import Document
from ctxaudit.prose.lexicons import word_class
from ctxaudit.prose.reading import RESTRICTING, clause_at
from ctxaudit.prose.tokens import words_in

_QUOTED = r"""["“«「]([^"”»」]{2,80})["”»」]|(?<!\w)'([^']{2,80})'(?!\w)"""
_OCCASION = r"(?:^|(?<=\. ))(?:Use (?:\w+ ){0,2}when(?:ever)?|Triggers?:) "
_NAME = r"(?<=\w )[A-Z][\w.+#]*|`[^`]+`"
_FEWEST_WORDS = 3


def quoted_requests(description: str) -> dict[str, int]:
    """The words of each, with its place in the description."""
    return {" ".join(words_in(it[1] or it[2])): it.start() + 1 for it in re.finditer(_QUOTED, description)}


def occasion_of(description: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The words that say when to use it, and the names in the rest, such as a language's, in any order."""
    start = re.search(_OCCASION, description)
    if not start:
        return None
    occasion = frozenset(words_in(description[start.end() :])) - word_class("common")
    names = frozenset(re.findall(_NAME, description[: start.start()]))
    return (occasion, names) if len(occasion) >= _FEWEST_WORDS else None


def is_disclaimed(description: str, place: int) -> bool:
    """As in: Not for "refund an order"."""
    parsed = Document("", description)
    return any(clause_at(parsed, block, place).force in RESTRICTING for block in parsed.blocks[:1])
