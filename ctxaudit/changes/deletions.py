"""The security rules and needed commands that a change takes out of an agent's sight."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.auditor.report import Deletion, Report
from ctxaudit.claims.commands.given import given_subjects, giving_mentions
from ctxaudit.documents import document
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.prose.commands import mentions
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.real import real_command

_ALIKE = 0.6


def deletions(before: Report, after: Report, edited: Iterable[str]) -> list[Deletion]:
    """Text that loaded at an agent's start must still load there. Other text may move to any file."""
    edited = set(edited)
    old_repo, new_repo = before.facts.repo, after.facts.repo
    in_use = {context.agent for context in after.contexts}
    found: list[Deletion] = []
    # An agent that the change retires has lost nothing, unless none is left.
    for context in (c for c in before.contexts if c.agent in in_use or not in_use):
        old = [file.path for file in context.loaded]
        new = [file.path for file in load(new_repo, context.agent, after.folder).loaded]
        if touched := [path for path in old if path in edited or path not in new]:
            found += _lost_rules(before, touched, after, new)
            found += _lost_commands(old_repo, touched, new_repo, new)
    if edited:
        found += _lost_rules(before, edited, after, after.files)
    return sorted(set(found))


def _lost_rules(before: Report, old: Iterable[str], after: Report, new: Iterable[str]) -> Iterator[Deletion]:
    if not (earlier := [guard for guard in _guards(before, old) if guard.is_security]):
        return
    present = _guards(after, new)
    demands = [(demand.danger.name, demand.needs_approval) for guard in present for demand in guard.demands]
    # A ban also keeps what "ask first" demanded, but not the other way round.
    still_demanded = {*demands, *((name, True) for name, _ in demands)}
    for guard in earlier:
        if guard.demands:
            is_kept = still_demanded.issuperset((it.danger.name, it.needs_approval) for it in guard.demands)
        else:
            is_kept = any(_likeness(guard, other) >= _ALIKE for other in present)
        if not is_kept and all(other.rule.text != guard.rule.text for other in present):
            yield Deletion("security rule", guard.rule.path, guard.rule.line, guard.rule.text)


def _guards(report: Report, paths: Iterable[str]) -> list[Guard]:
    wanted = set(paths)
    files = [file for file in report.facts.files if file.path in wanted and file.role in STANDING_ROLES]
    return list(guards(report.facts.repo, files, report.facts.config.agents, is_brief=True))


def _likeness(one: Guard, other: Guard) -> float:
    return SequenceMatcher(None, one.rule.text.lower(), other.rule.text.lower()).ratio()


def _lost_commands(old_repo: Repo, old: list[str], new_repo: Repo, new: list[str]) -> Iterator[Deletion]:
    """A command is needed when it was the last one for a subject that the repository still has."""
    remaining = list(filter(None, (document(new_repo, path) for path in new)))
    given = {subject for parsed in remaining for subject in given_subjects(new_repo, parsed, "")}
    still_there = {mention.text for parsed in remaining for mention in mentions(parsed)}
    for parsed in filter(None, (document(old_repo, path) for path in old)):
        for mention, subjects in giving_mentions(old_repo, parsed, ""):
            lost = {subject for subject in subjects - given if real_command(new_repo, subject)}
            if lost and mention.text not in still_there:
                # One command for each subject is enough to show what went.
                given |= lost
                yield Deletion("command", parsed.path, mention.line, f"`{mention.text}`")
