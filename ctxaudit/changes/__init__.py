"""What a change did: the audit of the present, held against the audit of an earlier commit."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from ctxaudit.agents.loading import load
from ctxaudit.auditor import audit, selected_checks
from ctxaudit.auditor.report import Comparison, Report, TokenChange
from ctxaudit.auditor.suppressions import suppressions
from ctxaudit.base.credentials import mask
from ctxaudit.base.errors import CtxauditError
from ctxaudit.changes.matching import is_worse, pair_findings
from ctxaudit.config import AGENT_NAMES, CONFIG_FILE, Config, load_config
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import AsCloned
from ctxaudit.repo.revision import Revision


def base_config(base: Repo) -> Config:
    """The settings that judge a change, so that it cannot loosen its own gate."""
    try:
        return _usable_config(base)
    except CtxauditError:
        # Otherwise the change that mends them could never pass.
        return Config()


def audit_since(present: Repo, base: Revision, config: Config, paths: Sequence[str] = ("",)) -> Report:
    """A report whose findings are those that are new or worse, with the rest in its `comparison`."""
    before, after = (audit(view, config).within(paths) for view in (base, AsCloned(present, base.commit)))
    _require_contents(base, before.files)
    earlier = pair_findings(before, after)
    worse = {f.fingerprint for f in after.findings if f in earlier and is_worse(earlier[f], f)}
    # What a comment now hides is listed as a waiver, and is not fixed.
    remaining = set(earlier.values())
    comparison = Comparison(
        base=base.commit,
        worse=frozenset(worse),
        old=tuple(f for f in after.findings if f in earlier and f.fingerprint not in worse),
        fixed=tuple(f for f in before.findings if f not in remaining),
        tokens=tuple(_token_changes(before, after)),
        edited=tuple(_edited(before, after)),
        waivers=(*_added_suppressions(before, after), *_changed_settings(base, present)),
    )
    findings = tuple(f for f in after.findings if f not in earlier or f.fingerprint in worse)
    return replace(after, findings=findings, comparison=comparison)


def _require_contents(base: Revision, paths: Sequence[str]) -> None:
    """Raises Unreadable where a partial clone lacks a file, whose old findings would all pass for new."""
    for path in filter(base.is_file, paths):
        base.size(path)


def _usable_config(repo: Repo) -> Config:
    config = load_config(repo)
    selected_checks(config)
    return config


def _token_changes(before: Report, after: Report) -> Iterator[TokenChange]:
    agents = {context.agent for context in (*before.contexts, *after.contexts)}
    for agent in sorted(agents, key=AGENT_NAMES.index):
        old, new = (load(report.facts.repo, agent, after.folder) for report in (before, after))
        if old.tokens or new.tokens:
            yield TokenChange(agent, new.title, old.tokens, new.tokens)


def _edited(before: Report, after: Report) -> Iterator[str]:
    both = set(before.files) & set(after.files)
    for path in sorted({*before.files, *after.files}):
        if path not in both or before.facts.repo.text(path) != after.facts.repo.text(path):
            yield path


def _added_suppressions(before: Report, after: Report) -> Iterator[Evidence]:
    known = Counter(comment.text for comments in suppressions(before.facts).values() for comment in comments)
    present = [
        (path, comment) for path, comments in suppressions(after.facts).items() for comment in comments
    ]
    # Files that had comments before claim the known ones first, so that the new one is the one named.
    for path, comment in sorted(present, key=lambda item: item[0] not in suppressions(before.facts)):
        known[comment.text] -= 1
        if known[comment.text] < 0:
            yield Evidence(path, comment.line, mask(f"adds `{' '.join(comment.text.split())}`"))


def _changed_settings(base: Repo, present: Repo) -> Iterator[Evidence]:
    path = present.first_file("", CONFIG_FILE, "pyproject.toml") or CONFIG_FILE
    try:
        new = asdict(_usable_config(present))
    except CtxauditError as error:
        yield Evidence(path, None, f"has settings that the audit will refuse: {error}")
        return
    for name, old_value in asdict(base_config(base)).items():
        if new[name] != old_value:
            yield Evidence(path, None, f"sets `{name.replace('_', '-')}` to `{json.dumps(new[name])}`")
