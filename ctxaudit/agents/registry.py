"""The agents that ctxaudit knows. A package here that has an `agent` module is found by itself."""

import os
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module

from ctxaudit import agents
from ctxaudit.agents.definition import SHARED_FILE, SHARED_SKILLS, Agent, Reader
from ctxaudit.agents.unmodelled import UNMODELLED
from ctxaudit.config import require_known
from ctxaudit.repo.paths import parent


def _found() -> list[Agent]:
    return [
        import_module(f"{agents.__name__}.{name}.agent").AGENT
        for folder in agents.__path__
        for name in os.listdir(folder)
        if os.path.isfile(os.path.join(folder, name, "agent.py"))
    ]


AGENTS: Mapping[str, Agent] = {it.name: it for it in sorted(_found(), key=lambda it: (it.rank, it.name))}
AGENT_NAMES = tuple(AGENTS)
USUAL_AGENTS = tuple(name for name, agent in AGENTS.items() if agent.is_usual)
MAIN_FILES = (
    SHARED_FILE,
    *(
        name
        for it in USUAL_AGENTS
        for name in AGENTS[it].instruction_files
        if name not in AGENTS[it].personal_files
    ),
)
"""Where most projects keep their instructions."""
READERS: tuple[Reader, ...] = (*AGENTS.values(), *UNMODELLED)

_PLACES = [place for agent in AGENTS.values() for place in agent.places]
_PLACES += [place for reader in UNMODELLED for place in (*reader.instruction_files, *reader.folders)]
AGENT_FOLDERS = frozenset(it.partition("/")[0] for it in (SHARED_SKILLS, *_PLACES) if parent(it))
"""The hidden folders in which agents keep their files."""


def agent_named(name: str) -> Agent:
    """Raises ConfigError for a name that no agent has."""
    return AGENTS[require_known("agent", name, AGENTS)]


@lru_cache(maxsize=4096)
def written_for(name: str) -> Reader | None:
    """Whose file this is, by its name and place. None for one that agents share, such as AGENTS.md."""
    rooted = f"/{name}"
    in_folders = (it for it in READERS if any(_is_under(rooted, folder) for folder in it.folders))
    by_name = (it for it in READERS if rooted.endswith(tuple(f"/{file}" for file in it.instruction_files)))
    return next(in_folders, None) or next(by_name, None)


def _is_under(rooted: str, folder: str) -> bool:
    return (f"/{folder[:-1]}" if folder.endswith("*") else f"/{folder}/") in rooted
