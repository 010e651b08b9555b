"""What a change does to the audit itself: its suppression comments and its settings."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

from ctxaudit.auditor import selected_checks
from ctxaudit.auditor.report import Report
from ctxaudit.auditor.suppressions import suppressions
from ctxaudit.base.errors import CtxauditError
from ctxaudit.checks._groups import GROUPS
from ctxaudit.config import CONFIG_FILE, Config, load_config
from ctxaudit.documents import document
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo

_SECURITY_CHECKS = (*GROUPS["security"], "unreadable-file")


def base_config(base: Repo) -> Config:
    """The settings that judge a change, so that it cannot loosen its own gate."""
    try:
        return _usable_config(base)
    except CtxauditError:
        # Otherwise the change that mends them could never pass.
        return Config()


def waives_itself(before: Report, after: Report, finding: Finding) -> bool:
    """Whether a new security finding is hidden only on the change's own word.

    A comment on a line accepted what that line said then. One on a file or section holds on.
    """
    if finding.rule not in _SECURITY_CHECKS or after.facts.config.ignores(finding.rule, finding.path):
        return False
    agreed = {name for name, _ in _exempt_parts(before, finding)}
    return not any(name in agreed and finding.line in lines for name, lines in _exempt_parts(after, finding))


def _exempt_parts(report: Report, finding: Finding) -> Iterator[tuple[tuple[str, ...], range]]:
    """The whole file and the sections, by heading, in which comments switch the finding's check off."""
    parsed = document(report.facts.repo, finding.path)
    for comment in suppressions(report.facts).get(finding.path, ()):
        if parsed and finding.rule in comment.rules:
            lines = range(comment.first_line, comment.last_line + 1)
            if "ignore-file" in comment.text.partition(" -- ")[0]:
                yield (), lines
            elif "ignore-section" in comment.text.partition(" -- ")[0]:
                section = next(section for section in parsed.sections if section.line == comment.first_line)
                yield tuple(part.title for part in section.lineage()), lines


def added_suppressions(before: Report, after: Report) -> Iterator[Evidence]:
    known = Counter(comment.text for comments in suppressions(before.facts).values() for comment in comments)
    present = [
        (path, comment) for path, comments in suppressions(after.facts).items() for comment in comments
    ]
    # Files that had comments before claim the known ones first, so that the new one is the one named.
    for path, comment in sorted(present, key=lambda item: item[0] not in suppressions(before.facts)):
        known[comment.text] -= 1
        if known[comment.text] < 0:
            yield Evidence(path, comment.line, f"adds `{' '.join(comment.text.split())}`")


def changed_settings(base: Repo, present: Repo) -> Iterator[Evidence]:
    path = present.first_file("", CONFIG_FILE, "pyproject.toml") or CONFIG_FILE
    try:
        new = asdict(_usable_config(present))
    except CtxauditError as error:
        yield Evidence(path, None, f"has settings that the audit will refuse: {error}")
        return
    for name, old_value in asdict(base_config(base)).items():
        if new[name] != old_value:
            yield Evidence(path, None, f"sets `{name.replace('_', '-')}` to `{json.dumps(new[name])}`")


def _usable_config(repo: Repo) -> Config:
    config = load_config(repo)
    selected_checks(config)
    return config
