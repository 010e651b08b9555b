"""Which agents find each skill where it lies, and under what path."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxaudit.agents.inventory import folders_named
from ctxaudit.agents.loading import Context, context_type
from ctxaudit.agents.skills import skills_in
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import parent


class Installation(NamedTuple):
    agent: type[Context]
    name: str
    """The path by which the agent finds the skill."""


@fact
def installations(repo: Repo, agents: tuple[str, ...]) -> Mapping[str, Sequence[Installation]]:
    """By the file behind any links, from whichever folder the agents are started."""
    found: dict[str, list[Installation]] = {}
    for agent in map(context_type, agents):
        holders = (folders_named(repo, parent(folder)) for folder in agent.skill_folders)
        owners = sorted({parent(holder) for group in holders for holder in group})
        for name, parsed in skills_in(repo, owners, agent.skill_folders, agent.skill_depth):
            found.setdefault(parsed.path, []).append(Installation(agent, name))
    return found
