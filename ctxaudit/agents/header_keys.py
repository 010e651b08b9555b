"""Fields in the front matter of an agent's rules, commands and subagents that it passes over."""

from collections.abc import Iterator, Mapping

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.enforcement import Fault
from ctxaudit.agents.inventory import files_for
from ctxaudit.agents.keys import Keys
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.skills import readable


def header_faults(workspace: Workspace, agent: Agent, keys_by_role: Mapping[str, Keys]) -> Iterator[Fault]:
    repo, cwd = workspace
    for file in files_for(repo, agent):
        if file.scope == cwd and file.role in keys_by_role and (parsed := readable(repo, file.path)):
            yield from keys_by_role[file.role].faults(
                repo, parsed.path, agent.skills.read_header(parsed).fields
            )
