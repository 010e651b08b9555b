"""Every rule that restricts the agent, with a verdict for each agent that it is meant for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, context_names
from ctxaudit.base.memo import fact
from ctxaudit.config import AGENT_NAMES
from ctxaudit.documents import Document, document
from ctxaudit.policy.actions import Demand, demands
from ctxaudit.policy.verdicts import Judgement, Verdict, judge, overall
from ctxaudit.prose.prohibitions import Rule, rules_in
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage

_OWNERS = {
    "CLAUDE": "claude-code",
    ".claude/": "claude-code",
    "GEMINI": "gemini",
    ".cursor": "cursor",
    "copilot-instructions": "copilot",
    ".github/instructions/": "copilot",
}
_USUAL_AGENTS = ("claude-code", "codex")


@dataclass(frozen=True)
class Guard:
    rule: Rule
    demands: Sequence[Demand]
    """Empty for advice that no setting could express."""
    judgements: Sequence[Judgement]
    folder: str
    """Where the agent is taken to start."""
    is_local: bool
    """Whether the rule is about one subfolder, while settings hold everywhere."""

    @cached_property
    def verdict(self) -> Verdict:
        return overall([judgement.verdict for judgement in self.judgements])

    @property
    def is_security(self) -> bool:
        return all(demand.danger.is_security for demand in self.demands)


def guards(
    repo: Repo, files: Iterable[ContextFile], agents: Sequence[str] = (), cwd: str = ""
) -> Iterator[Guard]:
    """The rules in these files, judged for `agents`, or else for those that the repository configures."""
    for file in files:
        is_in_reach = is_within(file.scope, cwd) or is_within(cwd, file.scope)
        if file.role in STANDING_ROLES and is_in_reach and (parsed := document(repo, file.path)):
            yield from _guards_in(repo, file, parsed, tuple(agents), cwd)


def security_rules(repo: Repo, parsed: Document) -> list[Rule]:
    """One document's rules about safety, advisory ones included, in any kind of file. Reads no settings."""
    return [rule for rule in rules_in(parsed) if _is_security(rule, demands(repo, parsed, rule, "", ""))]


@fact
def _guards_in(
    repo: Repo, file: ContextFile, parsed: Document, chosen: tuple[str, ...], cwd: str
) -> list[Guard]:
    if not (rules := rules_in(parsed)):
        return []
    folder = _start_folder(repo, file.scope, cwd)
    scope = file.scope if is_within(file.scope, folder) else folder
    agents = _judged_for(repo, file, folder, chosen)
    found = []
    for rule in rules if agents else ():
        demanded = demands(repo, parsed, rule, folder, scope)
        if demanded or _is_security(rule, demanded):
            dangers = [demand.danger for demand in demanded]
            judgements = [judge(repo, agent, folder, dangers) for agent in agents] if dangers else []
            found.append(Guard(rule, demanded, judgements, folder, scope != folder))
    return found


def _is_security(rule: Rule, demanded: Sequence[Demand]) -> bool:
    is_advice = not demanded and any(act.topic == "advice" for act, _ in rule.acts)
    return is_advice or any(demand.danger.is_security for demand in demanded)


def _start_folder(repo: Repo, scope: str, cwd: str) -> str:
    """A subproject with settings of its own is worked on from there."""
    below = [folder for folder in lineage(scope) if folder != cwd and is_within(folder, cwd)]
    has_settings = (
        folder
        for folder in reversed(below)
        if any(repo.is_file(f"{folder}/{name}") for name in (".claude/settings.json", ".codex/config.toml"))
    )
    return next(has_settings, cwd)


def _judged_for(repo: Repo, file: ContextFile, folder: str, chosen: tuple[str, ...]) -> list[str]:
    names = _names(repo).get(file.path, [file.path])
    owners = [next((agent for mark, agent in _OWNERS.items() if mark in name), None) for name in names]
    owning = [agent for agent in AGENT_NAMES if agent in owners]
    if None not in owners:
        return [agent for agent in owning if not chosen or agent in chosen]
    configured = [agent for agent in AGENT_NAMES if enforcer(repo, agent, folder).settings_files]
    return list(chosen or configured or _USUAL_AGENTS)


@fact
def _names(repo: Repo) -> dict[str, list[str]]:
    """Each real file's names: CLAUDE.md may be a link to AGENTS.md, or the other way round."""
    found: dict[str, list[str]] = {}
    for file in context_names(repo):
        if file.role in STANDING_ROLES:
            found.setdefault(repo.resolve(file.path) or file.path, []).append(file.path)
    return found
