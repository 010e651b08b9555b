"""The report as JSON, for other programs."""

import json
from dataclasses import asdict
from typing import Any

from ctxaudit.auditor.report import Comparison, Report
from ctxaudit.base.credentials import mask
from ctxaudit.findings import Finding

SCHEMA = 1


def render(report: Report) -> str:
    record = {
        "files": report.files,
        "agents": [{"agent": context.agent, "tokens": context.tokens} for context in report.contexts],
        "findings": [finding_record(finding) for finding in report.findings],
        "suppressed": len(report.suppressed),
    }
    return dump(record | ({"since": _comparison_record(report.comparison)} if report.comparison else {}))


def dump(record: dict[str, Any]) -> str:
    """Any command's JSON. ASCII only, so that no locale or terminal can garble it."""
    return json.dumps({"schema": SCHEMA, **masked(record)}, indent=2) + "\n"


def masked(value: Any) -> Any:
    """With no credential in any string. A patch has seen to that itself, in a way that lets it apply."""
    if isinstance(value, dict):
        return {mask(str(key)): item if key == "patch" else masked(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(masked, value))
    return mask(value) if isinstance(value, str) else value


def finding_record(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        "message": finding.message,
        "fix": finding.fix,
        "evidence": [asdict(item) for item in finding.evidence],
        "tokens": finding.tokens,
        "fingerprint": finding.fingerprint,
        "subject": finding.subject,
        "verdict": finding.verdict,
    }


def _comparison_record(comparison: Comparison) -> dict[str, Any]:
    return {
        "base": comparison.base,
        "tokens": [{"agent": c.agent, "before": c.before, "after": c.after} for c in comparison.tokens],
        "worse": sorted(comparison.worse),
        "fixed": [finding_record(finding) for finding in comparison.fixed],
        "deleted": [
            {key: value for key, value in it._asdict().items() if value} for it in comparison.deleted
        ],
        "old": len(comparison.old),
        "edited": comparison.edited,
        "waivers": [asdict(waiver) for waiver in comparison.waivers],
    }
