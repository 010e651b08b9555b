"""What the text says of a command."""

from typing import Literal

from ctxaudit.documents import Document
from ctxaudit.prose.commands import Mention, clause_of
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import Status, is_cited, presented_as


def command_status(document: Document, mention: Mention) -> Status | Literal["example"]:
    """A command that is forbidden need not exist."""
    clause, span = place_of(document, mention)
    status = presented_as(clause, span)
    is_forbidden = clause.force == "ban" and not is_cited(clause, span)
    return "hypothetical" if is_forbidden and status in ("present", "example") else status


def place_of(document: Document, mention: Mention) -> tuple[Clause, tuple[int, int] | None]:
    """Its clause, and where it stands in that clause's source."""
    return clause_of(document, mention), (mention.span.start, mention.span.end) if mention.span else None
