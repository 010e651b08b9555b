"""Each agent's model of enforcement, by the agent's name."""

from collections.abc import Iterator

from ctxaudit.agents.enforcement import Enforcer, Fault
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.projects import holders
from ctxaudit.agents.registry import AGENTS, agent_named
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign

_TEMPLATE_WORDS = ("template", "example", "scaffold", "starter", "boilerplate", "archive", "backup", "{{")


def enforcer(repo: Repo, agent: str, cwd: str = "") -> Enforcer:
    """What the committed settings make `agent` do when it is started in the folder `cwd`."""
    return _enforcer(repo, agent, cwd)


def configured_enforcers(repo: Repo) -> list[Enforcer]:
    """Those with committed settings at the root. The other agents' models are not even imported."""
    marked = (enforcer(repo, name) for name, agent in AGENTS.items() if agent.settings_in(repo))
    return [found for found in marked if found.settings_files]


def setting_faults(repo: Repo) -> Iterator[Fault]:
    """The settings that do nothing, at the root and in each subproject. A template's are not yet in use."""
    for agent in AGENTS.values():
        for cwd in holders(repo, *agent.settings, *agent.folders):
            if not is_foreign(f"{cwd}/") and not any(word in cwd.lower() for word in _TEMPLATE_WORDS):
                yield from agent.faults(Workspace(repo, cwd))


@fact
def _enforcer(repo: Repo, agent: str, cwd: str) -> Enforcer:
    return agent_named(agent).permissions(repo, cwd)
