"""The audit: run the checks over a repository, and put their findings in order."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path
from types import MappingProxyType

from ctxaudit.auditor.moved import as_before_the_move
from ctxaudit.auditor.report import Report
from ctxaudit.auditor.suppressions import is_suppressed, suppressions
from ctxaudit.base.credentials import mask
from ctxaudit.checks import CHECK_NAMES, run_check
from ctxaudit.checks._groups import GROUPS, checks_named
from ctxaudit.config import Config, load_config, require_known
from ctxaudit.facts import Facts
from ctxaudit.findings import SEVERITIES, Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.opening import open_repository


def audit(
    target: str | os.PathLike[str] | Repo = ".",
    config: Config | None = None,
    paths: Sequence[str] = ("",),
    paths_by_check: Mapping[str, Sequence[str]] = MappingProxyType({}),
) -> Report:
    """Audit a folder or one file, or these `paths` of an open repository.

    `paths_by_check` gives some checks fewer paths, or none. Without `config`, the repository's settings
    apply. Raises CtxauditError.
    """
    if not isinstance(target, Repo):
        repo, path = open_repository(Path(target))
        return audit(repo, config, [path])
    facts = Facts(target, config or load_config(target), paths)
    found = list[Finding]()
    for name in selected_checks(facts.config):
        asked = Facts(target, facts.config, paths_by_check[name]) if name in paths_by_check else facts
        if asked.focus:
            found += (
                it for it in run_check(name, asked) if asked.audits(it.path) and asked.concerns(it.path)
            )
    shown, suppressed = list[Finding](), list[Finding]()
    for finding in sorted(_finished(as_before_the_move(facts, found)), key=worst_first):
        (suppressed if is_suppressed(facts, finding) else shown).append(finding)
    notices = [
        f"{path}:{comment.line}: this comment suppresses nothing: {comment.fault}"
        for path, comments in suppressions(facts).items()
        for comment in comments
        if comment.fault
    ]
    files = tuple(file.path for file in facts.files if facts.concerns(file.path))
    folder = facts.focus[0] if len(facts.focus) == 1 and target.is_dir(facts.focus[0]) else ""
    return Report(tuple(shown), files, facts, tuple(suppressed), tuple(notices), folder)


def selected_checks(config: Config) -> list[str]:
    """Raises ConfigError when the settings name a check that does not exist."""
    per_file = (name for names in config.per_file_ignores.values() for name in names)
    for name in per_file:
        require_known("check", name, CHECK_NAMES)
    for name in (*config.select, *config.ignore):
        require_known("check", name, (*CHECK_NAMES, *GROUPS))
    ignored = checks_named(config.ignore)
    # A check that is asked for by name is wanted, though its group is ignored.
    ignored -= set(config.select).difference(config.ignore)
    return sorted(checks_named(config.select or CHECK_NAMES) - ignored)


def _finished(findings: Iterable[Finding]) -> Iterator[Finding]:
    """With credentials masked, and with fingerprints that hold no line number or path, to survive moves."""
    seen: Counter[tuple[str, str]] = Counter()
    for finding in sorted(findings, key=lambda finding: (finding.path, finding.line)):
        identity = mask(" ".join(finding.identity.split()))
        key = finding.rule, identity
        seen[key] += 1
        yield replace(
            finding,
            identity=identity,
            fingerprint=blake2b(ascii((*key, seen[key])).encode(), digest_size=8).hexdigest(),
            message=mask(finding.message),
            fix=mask(finding.fix),
            evidence=tuple(replace(item, note=mask(item.note)) for item in finding.evidence),
        )


def worst_first(finding: Finding) -> tuple[int, int, str, int, str]:
    severity = SEVERITIES.index(finding.severity)
    return severity, -finding.tokens, finding.path, finding.line, finding.fingerprint
