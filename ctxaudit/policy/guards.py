"""Every rule that restricts the agent, with a verdict for each agent that it is meant for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.in_use import agents_set_up
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, context_names
from ctxaudit.agents.loading import load
from ctxaudit.agents.registry import AGENTS, USUAL_AGENTS, written_for
from ctxaudit.base.memo import fact
from ctxaudit.config import Config
from ctxaudit.documents import Document, document
from ctxaudit.policy.actions import Demand, demands
from ctxaudit.policy.binding import binding_rules
from ctxaudit.policy.model import Danger
from ctxaudit.policy.risks import is_secret
from ctxaudit.policy.skills import is_offered_here
from ctxaudit.policy.verdicts import Coverage, Judgement, judge, overall
from ctxaudit.prose.prohibitions import Rule, rules_in
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage


@dataclass(frozen=True)
class Guard:
    rule: Rule
    demands: Sequence[Demand]
    """Empty for advice that no setting could express."""
    judgements: Sequence[Judgement]
    """Empty for advice, and for the file of an agent whose settings are not modelled."""
    folder: str
    """Where the agent is taken to start."""
    is_local: bool
    """Whether the rule is about one subfolder, while settings hold everywhere."""
    is_for_one_workflow: bool = False
    unmodelled: Sequence[str] = ()
    """The other agents in use that share the file, and whose settings are not read."""

    @cached_property
    def verdict(self) -> Coverage:
        verdict = overall([judgement.verdict for judgement in self.judgements])
        return "unverified" if verdict == "enforced" and self.unmodelled else verdict

    @property
    def dangers(self) -> list[Danger]:
        return [demand.danger for demand in self.demands]

    @property
    def is_security(self) -> bool:
        return all(demand.danger.is_security for demand in self.demands)


def guards(
    repo: Repo,
    files: Iterable[ContextFile],
    agents: Sequence[str] = (),
    cwd: str = "",
    is_brief: bool = False,
    only_dangers: bool = False,
) -> Iterator[Guard]:
    """The rules in these files, judged for `agents`, or else for those that the repository configures.

    `is_brief` gives the same verdicts, but leaves out the ways of doing a thing that could not change one.
    `only_dangers` may leave out advice, and rules that are not about safety.
    """
    for file in files:
        is_in_reach = is_within(file.scope, cwd) or is_within(cwd, file.scope)
        if is_in_reach:
            yield from _guards_in(repo, file, tuple(agents), cwd, is_brief, only_dangers)


def workflow_rules(repo: Repo, files: Iterable[ContextFile]) -> Iterator[Guard]:
    """Bans for one skill, command or subagent. They are advisory, as a setting would hold for all work."""
    for file in filter(is_offered_here, files):
        if file.role not in STANDING_ROLES and (parsed := document(repo, file.path)):
            judged = binding_rules(repo, file, False)
            for rule in (rule for rule in rules_in(parsed) if rule not in judged):
                if demanded := [it for it in demands(repo, parsed, rule, "", "") if it.danger.is_security]:
                    yield Guard(rule, demanded, (), "", is_local=False, is_for_one_workflow=True)


def security_rules(repo: Repo, parsed: Document) -> list[Rule]:
    """One document's rules about safety, advisory ones included, in any kind of file. Reads no settings."""
    return [rule for rule in rules_in(parsed) if _is_security(rule, demands(repo, parsed, rule, "", ""))]


@fact
def _guards_in(
    repo: Repo, file: ContextFile, chosen: tuple[str, ...], cwd: str, is_brief: bool, only_dangers: bool
) -> list[Guard]:
    rules = binding_rules(repo, file, only_dangers)
    if not rules or not (parsed := document(repo, file.path)):
        return []
    folder = _start_folder(repo, file.scope, cwd)
    scope = file.scope if is_within(file.scope, folder) else folder
    agents = _judged_for(repo, file, folder, chosen)
    others = _unmodelled_in_use(repo) if written_for(file.path) is None and not chosen else ()
    searches = not is_brief or _has_settings(repo, agents, folder)
    found = []
    for rule in rules if agents or not chosen else ():
        demanded = demands(repo, parsed, rule, folder, scope, searches)
        if searches and demanded:
            from ctxaudit.policy.own_ways import with_own_ways

            demanded = [it._replace(danger=with_own_ways(repo, folder, it.danger)) for it in demanded]
        if demanded or _is_security(rule, demanded):
            dangers = [demand.danger for demand in demanded]
            judgements = [judge(repo, agent, folder, dangers) for agent in agents] if dangers else []
            found.append(Guard(rule, demanded, judgements, folder, scope != folder, unmodelled=others))
    return found


def _has_settings(repo: Repo, agents: Sequence[str], folder: str) -> bool:
    """Without any, every way is as open as the first."""
    return any(enforcer(repo, agent, folder).settings_files for agent in agents)


def _is_security(rule: Rule, demanded: Sequence[Demand]) -> bool:
    if demanded:
        return any(demand.danger.is_security for demand in demanded)
    from ctxaudit.policy.commands import is_risky

    # No setting could be derived, yet the rule must not vanish.
    return any(
        act.topic in ("advice", "mcp") or (is_risky if act.topic == "command" else is_secret)(act.target)
        for act, _ in rule.acts
    )


def _start_folder(repo: Repo, scope: str, cwd: str) -> str:
    """A subproject with settings of its own is worked on from there."""
    below = [folder for folder in lineage(scope) if folder != cwd and is_within(folder, cwd)]
    configured = (
        it for it in reversed(below) if any(AGENTS[name].settings_in(repo, it) for name in USUAL_AGENTS)
    )
    return next(configured, cwd)


def _judged_for(repo: Repo, file: ContextFile, folder: str, chosen: tuple[str, ...]) -> list[str]:
    """A shared file is for every agent in use. Any other is for its owner, and those in use that load it."""
    owners = [written_for(name) for name in _names(repo).get(file.path, [file.path])]
    in_use = chosen or _with_files_of_their_own(repo, folder)
    if None in owners:
        return list(in_use or USUAL_AGENTS)
    owning = {
        owner.name for owner in owners if isinstance(owner, Agent) and (not chosen or owner.name in chosen)
    }
    return [name for name in AGENTS if name in owning or (name in in_use and _loads(repo, name, file))]


def _loads(repo: Repo, agent: str, file: ContextFile) -> bool:
    return any(it.path == file.path for it in load(repo, agent, file.scope).loaded)


@fact
def _with_files_of_their_own(repo: Repo, folder: str) -> Sequence[str]:
    set_up = agents_set_up(repo, Config())
    return [
        name
        for name, agent in AGENTS.items()
        if name in set_up or (agent.settings_in(repo, folder) and enforcer(repo, name, folder).settings_files)
    ]


@fact
def _unmodelled_in_use(repo: Repo) -> Sequence[str]:
    readers = (written_for(file.path) for file in context_names(repo) if not file.scope)
    return list(
        dict.fromkeys(it.title for it in readers if it and not isinstance(it, Agent) and it.runs_commands)
    )


@fact
def _names(repo: Repo) -> dict[str, list[str]]:
    """Each real file's names: CLAUDE.md may be a link to AGENTS.md, or the other way round."""
    found: dict[str, list[str]] = {}
    for file in context_names(repo):
        if file.role in STANDING_ROLES:
            found.setdefault(repo.resolve(file.path) or file.path, []).append(file.path)
    return found
