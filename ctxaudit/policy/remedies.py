"""The settings that would close a rule's gaps, each tried on the agent's own model first."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from ctxaudit.agents.enforcement import Action, Enforcer
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.policy.actions import Demand
from ctxaudit.policy.guards import Guard
from ctxaudit.policy.model import WORKING_BRANCH, Danger, Spelling, is_stopped
from ctxaudit.policy.verdicts import decision_on
from ctxaudit.policy.writers import WRITERS, Entry
from ctxaudit.prose.prohibitions import recommended_commands, says_directly
from ctxaudit.repo import Repo
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.view import Kind


def remedy(repo: Repo, guard: Guard, agent: str) -> list[Entry]:
    """Empty when the agent has nothing stronger to offer."""
    if agent not in WRITERS:
        return []
    found: list[Entry] = []
    for demand in guard.demands:
        # A setting cannot tell one subfolder from the rest, nor a wrapper skill from direct use.
        is_lenient = (guard.is_local and _is_everyday(demand.danger)) or _is_for_a_skill(guard, demand)
        asked = demand._replace(needs_approval=True) if is_lenient else demand
        found += _entries(repo, agent, guard.folder, guard.rule.path, asked)
    return list(dict.fromkeys(found))


def _is_everyday(danger: Danger) -> bool:
    return not danger.neighbours


def _is_for_a_skill(guard: Guard, demand: Demand) -> bool:
    return _is_everyday(demand.danger) and says_directly(guard.rule)


@fact
def _entries(repo: Repo, agent: str, folder: str, path: str, demand: Demand) -> Sequence[Entry]:
    danger = demand.danger
    found: list[Entry] = []
    for spelling in () if danger.guessed or not danger.is_security else danger.spellings:
        if is_stopped(decision_on(repo, agent, folder, danger, spelling)):
            continue
        if not found or not _stops(agent, found, spelling.action):
            found += _best(agent, spelling, demand, _recommended(repo, path))
    return found


def _best(agent: str, spelling: Spelling, demand: Demand, recommended: Sequence[Action]) -> Sequence[Entry]:
    """The broadest candidate that stops the spelling and spares the neighbours."""
    fitting = [
        entries
        for candidate in WRITERS[agent].candidates(spelling)
        if _stops(
            agent, entries := [it._replace(asks=demand.needs_approval) for it in candidate], spelling.action
        )
        and not any(_stops(agent, entries, neighbour) for neighbour in demand.danger.neighbours)
    ]
    program = spelling.action.target.partition(" ")[0]
    related = [it for it in recommended if spelling.action.kind != "run" or it.target.startswith(program)]
    for entries in fitting:
        if not any(_stops(agent, entries, action) for action in related):
            return entries
    # The file also tells the agent to run such a command, so refusing it outright would contradict the file.
    return [entry._replace(asks=True) for entry in fitting[-1]] if fitting and spelling.ordinary else []


@fact
def _recommended(repo: Repo, path: str) -> Sequence[Action]:
    parsed = (document(repo, name) for name in dict.fromkeys((path, "AGENTS.md", "CLAUDE.md")))
    lines = (line for one in parsed if one for line in recommended_commands(one))
    return [Action("run", line, WORKING_BRANCH) for line in dict.fromkeys(lines)]


def _stops(agent: str, entries: Sequence[Entry], action: Action) -> bool:
    return is_stopped(_only(agent, tuple(entries)).decide(action))


@lru_cache(maxsize=512)
def _only(agent: str, entries: tuple[Entry, ...]) -> Enforcer:
    """The agent in a project whose settings are just these entries."""
    blank = _BlankRepo()
    return enforcer(Overlay(blank, WRITERS[agent].changes(blank, "", entries)), agent)


class _BlankRepo(Repo):
    root, is_git = Path("/project"), True
    files = submodules = frozenset()

    def _entries(self, real_folder: str) -> Mapping[str, Kind]:
        return {}

    def _link_target(self, real_path: str) -> str:
        return ""

    def _size(self, real_path: str) -> int:
        return 0

    def _bytes(self, real_path: str) -> bytes:
        return b""

    def _executable(self, real_path: str) -> bool:
        return False
