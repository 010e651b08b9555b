"""The report as SARIF 2.1.0, for code scanning."""

import json
from typing import Any
from urllib.parse import quote

import ctxaudit
from ctxaudit.auditor.report import Report
from ctxaudit.checks import explanation
from ctxaudit.findings import Finding
from ctxaudit.output.json import masked
from ctxaudit.output.terminal import visible
from ctxaudit.output.wording import explained


def render(report: Report) -> str:
    rules = sorted({finding.rule for finding in report.findings})
    run = {
        "tool": {
            "driver": {"name": "ctxaudit", "version": ctxaudit.__version__, "rules": list(map(_rule, rules))}
        },
        "results": [_result(report, finding, rules.index(finding.rule)) for finding in report.findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(masked(log), indent=2) + "\n"


def _rule(name: str) -> dict[str, Any]:
    text = explanation(name)
    return {
        "id": name,
        "shortDescription": {"text": text.partition("\n")[0]},
        "fullDescription": {"text": " ".join(text.split())},
        "help": {"text": text, "markdown": text},
    }


def _result(report: Report, finding: Finding, rule_index: int) -> dict[str, Any]:
    result = {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(explained(finding)),
        "locations": [_location(finding.path, finding.line, finding.end_line)],
        "relatedLocations": [
            {"id": number, "message": _message(item.note), **_location(item.path, item.line, item.line)}
            for number, item in enumerate(finding.evidence, 1)
            if item.path
        ],
        "partialFingerprints": {"ctxaudit/v1": finding.fingerprint},
        "properties": {"tokens": finding.tokens},
    }
    if report.comparison:
        result["baselineState"] = "updated" if finding.fingerprint in report.comparison.worse else "new"
    return result


def _message(text: str) -> dict[str, str]:
    """In SARIF's plain text, square brackets make links."""
    return {"text": visible(text).replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]")}


def _location(path: str, line: int | None, end_line: int | None) -> dict[str, Any]:
    artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    region = {"region": {"startLine": line, "endLine": end_line}} if line else {}
    return {"physicalLocation": {"artifactLocation": artifact, **region}}
