"""What a change did: the audit of the present, held against the audit of an earlier commit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.auditor import audit, worst_first
from ctxaudit.auditor.report import Comparison, Report, TokenChange
from ctxaudit.changes.deletions import deletions
from ctxaudit.changes.earlier import audit_of_base, edited_files
from ctxaudit.changes.matching import ABOUT_A_BAN, is_about_old_text, is_worse, pair_findings
from ctxaudit.changes.rewording import new_wording
from ctxaudit.changes.waivers import added_suppressions, base_config, changed_settings, waives_itself
from ctxaudit.config import Config
from ctxaudit.findings import Finding
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import AsCloned
from ctxaudit.repo.revision import Revision

__all__ = ["audit_since", "base_config"]


def audit_since(present: Repo, base: Revision, config: Config, paths: Sequence[str] = ("",)) -> Report:
    """A report whose findings are those that are new or worse, with the rest in its `comparison`."""
    after = audit(AsCloned(present, base.commit), config, paths)
    before = audit_of_base(base, after, paths)
    _require_contents(base, before.files)
    earlier = pair_findings(before, after)
    worse = [f for f in after.findings if f in earlier and is_worse(earlier[f], f)]
    # A finding that a comment used to hide is new once the comment is gone.
    hidden = set(before.suppressed)
    unseen = [f for f in after.findings if f not in earlier or earlier[f] in hidden]
    new = [f for f in unseen if f in earlier or not is_about_old_text(before, after, f)]
    self_waived = [f for f in after.suppressed if f not in earlier and waives_itself(before, after, f)]
    news = {*new, *worse, *self_waived}
    edited = tuple(edited_files(before.facts, after.facts))
    deleted = deletions(before, after, edited)
    # What a comment now hides is listed as a waiver, and a rule that is gone as deleted. Neither is fixed,
    # and nor is a ban in other words.
    remaining, gone = set(earlier.values()), {(deletion.path, deletion.line) for deletion in deleted}

    def is_fixed(finding: Finding) -> bool:
        place = finding.path, finding.line
        is_deleted = finding.rule == ABOUT_A_BAN and (place in gone or new_wording(before, after, *place))
        is_unread = present.exists(finding.path) and present.text(finding.path) is None
        return not (
            finding in remaining or is_deleted or is_unread or is_about_old_text(after, before, finding)
        )

    comparison = Comparison(
        base=base.commit,
        worse=frozenset(finding.fingerprint for finding in worse),
        old=tuple(finding for finding in after.findings if finding not in news),
        fixed=tuple(filter(is_fixed, before.findings)),
        deleted=tuple(deleted),
        tokens=tuple(_token_changes(before, after)),
        edited=edited,
        waivers=(*added_suppressions(before, after), *changed_settings(base, present)),
    )
    return replace(
        after,
        findings=tuple(sorted(news, key=worst_first)),
        suppressed=tuple(finding for finding in after.suppressed if finding not in news),
        comparison=comparison,
    )


def _require_contents(base: Revision, paths: Sequence[str]) -> None:
    """Raises Unreadable where a partial clone lacks a file, whose old findings would all pass for new."""
    for path in filter(base.is_file, paths):
        base.size(path)


def _token_changes(before: Report, after: Report) -> Iterator[TokenChange]:
    agents = {context.agent for context in (*before.contexts, *after.contexts)}
    for agent in sorted(agents, key=AGENT_NAMES.index):
        old, new = (load(report.facts.repo, agent, after.folder) for report in (before, after))
        if old.tokens or new.tokens:
            yield TokenChange(agent, new.title, old.tokens, new.tokens)
