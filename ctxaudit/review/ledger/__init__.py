"""harness/scaffold-ledger.md: a row for each piece, kept by the tool and by people together."""

from ctxaudit.review.ledger.update import UNMEASURED, Entry, updated_ledger

__all__ = ["UNMEASURED", "Entry", "updated_ledger"]
