"""The skill that ships with ctxaudit, and where a repository's agents would find it."""

from collections.abc import Iterable
from importlib.resources import files

from ctxaudit.agents.registry import agent_named

_PATH = "tidy-instructions/SKILL.md"


def skill_files(agents: Iterable[str]) -> dict[str, bytes]:
    """An agent that also reads another's folder gets no second copy."""
    folders: list[str] = []
    for skills in (agent_named(name).skills for name in agents):
        if set(folders).isdisjoint(skills.folders):
            folders.append(skills.folders[0])
    text = files(__package__).joinpath(_PATH).read_bytes()
    return {f"{folder}/{_PATH}": text for folder in folders}
