"""All the remedies together, as changes to the repository's files."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ctxaudit.agents.enforcement import PROMPT, Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.hooks import outdated
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.agents.registry import AGENT_NAMES, agent_named
from ctxaudit.agents.writing import Restriction, Texts, writer_for
from ctxaudit.base.errors import CtxauditError
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.policy.matching import first_words
from ctxaudit.policy.remedies import Remedy, widest, with_ignored, with_rules, with_script
from ctxaudit.policy.verdicts import Attempt, attempt_of
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.real import real_command


@dataclass(frozen=True, slots=True)
class Suggestion:
    changes: edits.Changes
    before: Sequence[Guard]
    after: Sequence[Guard]
    """The same rules, judged as if the changes were committed."""
    remarks: Sequence[str]
    """What is for the user to know or decide."""
    refusals: Sequence[str]
    """Why a file that should change cannot."""


class _Draft:
    """The repository with the changes so far."""

    def __init__(self, repo: Repo) -> None:
        self.view = self._repo = repo
        self.changes: dict[str, bytes] = {}
        self.refusals: list[str] = []

    def apply(self, edit: Callable[..., Texts], *arguments: Any) -> None:
        try:
            texts = edit(self.view, *arguments)
            new = {edits.destination(self._repo, path): text.encode() for path, text in texts.items()}
        except CtxauditError as error:
            self.refusals.append(str(error))
            return
        if new:
            self.changes |= new
            self.view = Overlay(self._repo, self.changes)


def suggest(repo: Repo, files: Sequence[ContextFile], agents: Sequence[str], cwd: str) -> Suggestion:
    before, draft = list(guards(repo, files, agents, cwd)), _Draft(repo)
    for folder in dict.fromkeys((cwd, *(guard.folder for guard in before))):
        for agent in agents or AGENT_NAMES:
            draft.apply(_with_outdated_hooks_replaced, agent, folder)
    judged = guards(draft.view, files, agents, cwd)
    remedies = [Remedy(draft.view, guard, it) for guard in judged for it in guard.judgements if it.gaps]
    remarks = _add_rules(draft, remedies)
    _add_script(draft, remedies)
    remarks += (*_cautions(repo, draft.changes), *_offers(repo, before))
    after = list(guards(draft.view, files, agents, cwd))
    return Suggestion(draft.changes, before, after, remarks, list(dict.fromkeys(draft.refusals)))


def _add_rules(draft: _Draft, remedies: Sequence[Remedy]) -> list[str]:
    """The agents' own rules come first, as they need no program and no trust."""
    wanted: dict[tuple[str, str], list[Restriction]] = {}
    for remedy in remedies:
        wanted.setdefault((remedy.agent, remedy.folder), []).extend(remedy.restrictions())
        draft.apply(with_ignored, remedy.folder, remedy.ignore_lines())
    remarks: list[str] = []
    for (agent, folder), restrictions in wanted.items():
        draft.apply(with_rules, agent, folder, widest(restrictions))
        if writer := writer_for(agent):
            remarks += writer.remarks(draft.view, folder, restrictions)
    return remarks


def _add_script(draft: _Draft, remedies: Sequence[Remedy]) -> None:
    """For whatever those rules leave open. A prefix misses `git -C app push` and `bash ./deploy.sh`."""
    with_rules_only = draft.view
    for remedy in remedies:
        for demand in remedy.demands:
            danger = demand.danger
            attempts = (
                attempt_of(with_rules_only, remedy.agent, remedy.folder, danger, it)
                for it in danger.spellings
                if it.is_open_to(agent_named(remedy.agent))
            )
            left = [
                it.spelling.action
                for it in attempts
                if it.is_open or it.decision.lapses_after_cd or _rests_on_a_prefix(it)
            ]
            draft.apply(with_script, remedy.agent, remedy.folder, remedy.script_rules_against(demand, left))


def _rests_on_a_prefix(attempt: Attempt) -> bool:
    words = first_words(attempt.spelling)
    return (
        attempt.decision.source == "rule" and not attempt.spelling.stages and (" " in words or "/" in words)
    )


def _with_outdated_hooks_replaced(repo: Repo, agent: str, folder: str) -> Texts:
    """What they stopped goes into the guard script, whether or not a rule still asks for it."""
    writer = writer_for(agent)
    if not writer or not writer.outdated_hooks_file:
        return {}
    path = join(folder, writer.outdated_hooks_file)
    text, rules = outdated.taken_out(repo, path)
    if not rules:
        return {}
    cleared = Overlay(repo, {edits.destination(repo, path): text.encode()})
    return {path: text, **with_script(cleared, agent, folder, rules)}


def _cautions(repo: Repo, changes: edits.Changes) -> Iterator[str]:
    for path in sorted(changes):
        if path not in repo.files and is_ignored(repo, path):
            yield f"Git ignores {path}. It protects only this clone until .gitignore lets it in."
        elif path not in repo.files and path.endswith(".py"):
            yield f"{path} needs `python3` on every machine on which an agent runs."


def _offers(repo: Repo, judged: Sequence[Guard]) -> Iterator[str]:
    """Nothing that loosens is written, so the allow rule for the test command is only mentioned."""
    agents = dict.fromkeys(it.agent for guard in judged if not guard.folder for it in guard.judgements)
    check = real_command(repo, "test") if agents else None
    if not check or "&&" in check.line:
        return
    for agent in agents:
        step = (writer := writer_for(agent)) and writer.how_to_allow(check.line)
        if step and enforcer(repo, agent).decide(Action("run", check.line)) == PROMPT:
            yield f"To let {agent_named(agent).title} run the tests unprompted, {step} yourself."
