"""Audits the files that coding agents read. `audit()` is the entry point."""

from ctxaudit.auditor import audit
from ctxaudit.auditor.report import Report
from ctxaudit.base.errors import CtxauditError
from ctxaudit.config import Budgets, Config
from ctxaudit.findings import Evidence, Finding

__version__ = "0.2.0"
__all__ = ["Budgets", "Config", "CtxauditError", "Evidence", "Finding", "Report", "audit"]
