"""Findings about text that never reaches the model. An agent's `unloaded` module gives its own kinds."""

from ctxaudit.documents.tokens import estimate
from ctxaudit.findings import Evidence, Finding, Severity
from ctxaudit.repo import Repo


def not_loaded(
    repo: Repo, path: str, severity: Severity, message: str, fix: str, evidence: Evidence
) -> Finding:
    return Finding(
        rule="context-not-loaded",
        severity=severity,
        path=path,
        line=1,
        end_line=1,
        message=message,
        fix=fix,
        evidence=(evidence,),
        identity=evidence.path,
        tokens=estimate(repo.text(path) or ""),
    )
