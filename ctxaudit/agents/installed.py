"""Which agents find each skill where it lies, and under what path."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.projects import holders
from ctxaudit.agents.registry import agent_named
from ctxaudit.agents.skills import skills_in
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo


class Installation(NamedTuple):
    agent: Agent
    name: str
    """The path by which the agent finds the skill."""


@fact
def installations(repo: Repo, agents: tuple[str, ...]) -> Mapping[str, Sequence[Installation]]:
    """By the file behind any links, from whichever folder the agents are started."""
    found: dict[str, list[Installation]] = {}
    for agent in map(agent_named, agents):
        for name, parsed in skills_in(repo, holders(repo, *agent.skills.folders), agent.skills):
            found.setdefault(parsed.path, []).append(Installation(agent, name))
    return found
