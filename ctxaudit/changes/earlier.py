"""The audit of a change's base, run only where it can differ from the audit of the present."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ctxaudit.agents.inventory import is_prose
from ctxaudit.auditor import audit, selected_checks
from ctxaudit.auditor.report import Report
from ctxaudit.changes.matching import ABOUT_A_STRETCH
from ctxaudit.facts import Facts
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_hidden
from ctxaudit.repo.revision import Revision

_MINOR_VERSION = r"(?<=[0-9])(?:\.[0-9]+)+"
_MINDING_VERSIONS = ("stale-version",)
_SET_BY_VERSIONS = ("linter-conflict", "linter-duplicate")
"""A language's version can switch a linter's rule on."""


def audit_of_base(base: Revision, after: Report, paths: Sequence[str]) -> Report:
    """Findings that the change cannot have touched are taken from `after`."""
    present, config = after.facts.repo, after.facts.config
    edited = list(edited_files(Facts(base, config, paths), after.facts))
    only_updates = not edited and _only_updates_versions(base, present)
    found = (*after.findings, *after.suppressed)
    places: dict[str, Sequence[str]] = {}
    for check in selected_checks(config):
        if only_updates and check not in _MINDING_VERSIONS:
            places[check] = [it.path for it in found if it.rule == check and check in _SET_BY_VERSIONS]
        elif check in ABOUT_A_STRETCH:
            places[check] = edited
    before = audit(base, config, paths, places)
    same = {it for it in found if it.rule in places and it.path not in places[it.rule]}
    return replace(
        before,
        findings=(*before.findings, *filter(same.__contains__, after.findings)),
        suppressed=(*before.suppressed, *filter(same.__contains__, after.suppressed)),
    )


def edited_files(before: Facts, after: Facts) -> Iterator[str]:
    """Context files that were added, changed or removed."""
    old, new = ({it.path for it in facts.files if facts.concerns(it.path)} for facts in (before, after))
    for path in sorted(old | new):
        if path not in old or path not in new or before.repo.text(path) != after.repo.text(path):
            yield path


def _only_updates_versions(base: Revision, present: Repo) -> bool:
    """Whether all else that the audit of the present read is the same in the base."""
    return base.has_the_layout_of(present) and all(
        not is_prose(path) and not is_hidden(path) and _lines(base, path) == _lines(present, path) != []
        for path in base.differing(present, list(present.consulted))
    )


def _lines(repo: Repo, path: str) -> list[str]:
    """Without minor versions, so that pins of one package in a row come out as one line."""
    return [line for line, _ in groupby(re.sub(_MINOR_VERSION, "", repo.text(path) or "").splitlines())]
