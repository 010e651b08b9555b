"""The security rules and needed commands that a change takes out of an agent's sight."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from posixpath import relpath

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENTS
from ctxaudit.auditor.report import Deletion, Report
from ctxaudit.changes.rewording import new_wording
from ctxaudit.claims.commands.given import given_subjects, giving_mentions
from ctxaudit.claims.commands.placing import call_of
from ctxaudit.documents import document
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.prose.commands import mentions
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.real import real_command
from ctxaudit.toolchain.tasks.subjects import Subject, carried, reaches_an_install, subjects_reached

_ALIKE = 0.6


def deletions(before: Report, after: Report, edited: Iterable[str]) -> list[Deletion]:
    """Text that loaded at an agent's start must still load there. Other text may move to any file."""
    edited = set(edited)
    old_repo, new_repo = before.facts.repo, after.facts.repo
    in_use = {context.agent for context in after.contexts}
    losers: dict[Deletion, list[str]] = {}
    # An agent that the change retires has lost nothing, unless none is left.
    for context in (c for c in before.contexts if c.agent in in_use or not in_use):
        old = [file.path for file in context.loaded]
        new = [file.path for file in load(new_repo, context.agent, after.folder).loaded]
        if touched := [path for path in old if path in edited or path not in new]:
            commands = _lost_commands(old_repo, touched, new_repo, new)
            for lost in {*_lost_rules(before, touched, after, new), *commands}:
                losers.setdefault(lost, []).append(context.agent)
    for lost in _lost_rules(before, edited, after, after.files) if edited else ():
        losers.setdefault(lost, [])
    return sorted(_explained(before, after, lost, agents) for lost, agents in losers.items())


def _explained(before: Report, after: Report, lost: Deletion, agents: Sequence[str]) -> Deletion:
    """With what became of it: another file has it, or other words stand in its place."""
    if agents and (keeper := _keeper(before, after, lost)):
        return lost._replace(agents=tuple(agents), fix=_way_back(after, agents, keeper))
    if lost.kind == "security rule" and (wording := new_wording(before, after, lost.path, lost.line)):
        lost = lost._replace(now=" ".join(wording.block.text.split()))
    return lost._replace(agents=tuple(agents)) if len(agents) < len(after.contexts) else lost


def _keeper(before: Report, after: Report, lost: Deletion) -> str | None:
    """A standing file that still says it. Those that some agent starts with come first."""
    at_start = [file.path for context in after.contexts for file in context.loaded]
    standing = [file.path for file in after.facts.files if file.role in STANDING_ROLES]
    for path in dict.fromkeys((*at_start, *standing)):
        if lost.kind == "command":
            parsed = document(after.facts.repo, path)
            is_kept = parsed is not None and any(f"`{it.text}`" == lost.text for it in mentions(parsed))
        else:
            is_kept = bool(_guards(after, [path])) and lost not in _lost_rules(
                before, [lost.path], after, [path]
            )
        if is_kept:
            return path
    return None


def _way_back(after: Report, agents: Sequence[str], keeper: str) -> str:
    """An import serves if the agents have one, and start with the same file."""
    starts = {
        next((file.name for file in load(after.facts.repo, agent, after.folder).loaded), "")
        for agent in agents
    }
    if len(starts) == 1 and (start := starts.pop()) and all(AGENTS[agent].imports for agent in agents):
        return f"Add the line `@{relpath(keeper, parent(start) or '.')}` to {start}."
    return f"Copy it from {keeper} to a file that loads at the start."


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
            call = call_of(old_repo, mention, "")
            lost = {it for it in subjects - given if _does(old_repo, call, it) and real_command(new_repo, it)}
            if lost and mention.text not in still_there:
                # One command for each subject is enough to show what went.
                given |= lost
                yield Deletion("command", parsed.path, mention.line, f"`{mention.text}`")


def _does(repo: Repo, call: Call, subject: Subject) -> bool:
    """A heading lends its subject to any line below it, be that a flag, some output or `make clean`."""
    if subject == "setup" and "install" in call.words:
        return reaches_an_install(repo, call)
    return any(subject in subjects_reached(repo, each) for each in (call, *carried(call)))
