"""Each agent's model of enforcement, by the agent's name."""

import re
from collections.abc import Iterator

from ctxaudit.agents.definition import Agent
from ctxaudit.agents.enforcement import Enforcer, Fault
from ctxaudit.agents.inventory import files_for
from ctxaudit.agents.places import Workspace
from ctxaudit.agents.projects import holders
from ctxaudit.agents.registry import AGENTS, agent_named
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import join

_NOT_IN_USE = re.compile("example|archive|backup", re.IGNORECASE)
_ANY_LINE = re.compile(r"^[ \t]*[^#\s]", re.MULTILINE)
_GUARD_KEY = re.compile(
    r'\b(?:deny|permission|PreToolUse|BeforeTool|excludeTools|sandbox_mode|approval_policy)"? ?[:=]'
)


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
        scopes = {file.scope for file in files_for(repo, agent) if file.role != "instructions"}
        places = filter(
            None, (*agent.settings, *agent.misnamed_settings, *agent.unread_files, agent.skills.plugin_mark)
        )
        for cwd in sorted(scopes.union(holders(repo, *places))):
            if is_own(f"{cwd}/") and not _NOT_IN_USE.search(cwd):
                yield from _unread_files(agent, Workspace(repo, cwd))
                yield from _misnamed_settings(agent, Workspace(repo, cwd))
                yield from agent.faults(Workspace(repo, cwd))


def _unread_files(agent: Agent, workspace: Workspace) -> Iterator[Fault]:
    for name, fix in agent.unread_files.items():
        yield from _unread(agent, workspace, name, _ANY_LINE, fix)


def _misnamed_settings(agent: Agent, workspace: Workspace) -> Iterator[Fault]:
    """Other tools keep files under these names too, so one counts only when it holds the agent's own keys."""
    for name in agent.misnamed_settings:
        yield from _unread(agent, workspace, name, _GUARD_KEY, f"Move its settings to {agent.settings[0]}.")


def _unread(
    agent: Agent, workspace: Workspace, name: str, pattern: re.Pattern[str], fix: str
) -> Iterator[Fault]:
    """Unless a hook, a script or a workflow of the project's own hands the file over."""
    repo, cwd = workspace
    for path in workspace.committed(join(cwd, name)):
        users = (*agent.settings_in(repo, cwd), join(cwd, "package.json"), *repo.walk(".github/workflows"))
        is_used = any(name in (repo.text(user) or "") for user in users if user != path)
        if not is_used and pattern.search(repo.text(path) or ""):
            message = f"{agent.title} does not read `{name}`, so nothing in it has any effect"
            yield Fault(Evidence(path, 1, name), message, fix)


@fact
def _enforcer(repo: Repo, agent: str, cwd: str) -> Enforcer:
    return agent_named(agent).permissions(repo, cwd)
