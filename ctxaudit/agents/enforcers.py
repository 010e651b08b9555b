"""Each agent's model of enforcement, by the agent's name."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from ctxaudit.agents.enforcement import Enforcer, Fault
from ctxaudit.agents.places import Workspace
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import parent

# The names in a folder that show that an agent may have settings there.
_SETTINGS_MARKS = {
    "claude-code": (".claude", ".claudeignore"),
    "codex": (".codex", ".codexignore"),
    "gemini": (".gemini", ".geminiignore"),
    "opencode": (".opencode", "opencode.json", "opencode.jsonc"),
    "cursor": (".cursor", ".cursorignore"),
    "copilot": (".github/hooks",),
}
# A fault is reported as a fact, so only for agents whose behaviour was observed.
_OBSERVED_AGENTS = ("claude-code", "codex", "gemini", "opencode")
_TEMPLATE_WORDS = ("template", "example", "scaffold", "starter", "boilerplate", "archive", "backup", "{{")


def enforcer(repo: Repo, agent: str, cwd: str = "") -> Enforcer:
    """What the committed settings make `agent` do when it is started in the folder `cwd`."""
    return _enforcer(repo, agent, cwd)


def configured_enforcers(repo: Repo) -> list[Enforcer]:
    """Those with committed settings at the root. The other agents' models are not even imported."""
    marked = (
        enforcer(repo, agent) for agent, marks in _SETTINGS_MARKS.items() if any(map(repo.exists, marks))
    )
    return [found for found in marked if found.settings_files]


def setting_faults(repo: Repo) -> Iterator[Fault]:
    """The settings that do nothing, at the root and in each subproject. A template's are not yet in use."""
    for agent in _OBSERVED_AGENTS:
        marks = _SETTINGS_MARKS[agent]
        folders = (path for mark in marks for path in repo.folders_by_name.get(mark, ()))
        for cwd in sorted(set(map(parent, (*folders, *repo.named(*marks))))):
            if not is_foreign(f"{cwd}/") and not any(word in cwd.lower() for word in _TEMPLATE_WORDS):
                yield from _module(agent, "faults").faults(Workspace(repo, cwd))


@fact
def _enforcer(repo: Repo, agent: str, cwd: str) -> Enforcer:
    found: Enforcer = _module(agent, "permissions").Permissions(repo, cwd)
    return found


def _module(agent: str, name: str) -> ModuleType:
    return import_module(f"ctxaudit.agents.{agent.replace('-', '_')}.{name}")
