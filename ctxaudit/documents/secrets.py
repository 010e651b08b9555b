"""Moved to `ctxaudit.base.credentials`."""

from ctxaudit.base.credentials import mask

__all__ = ["mask"]
