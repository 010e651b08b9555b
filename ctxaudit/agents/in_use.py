"""Which agents a repository is worked on with."""

from __future__ import annotations

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.inventory import context_names
from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.memo import fact
from ctxaudit.config import Config
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_hidden


def agents_in_use(repo: Repo, config: Config) -> tuple[str, ...]:
    """Those configured, or else those with files of their own and those that read an AGENTS.md."""
    return config.agents or _detected(repo)


def agents_set_up(repo: Repo, config: Config) -> tuple[str, ...]:
    """Like `agents_in_use`, without those whose only sign is the AGENTS.md that they share."""
    return config.agents or _with_own_files(repo)


@fact
def _detected(repo: Repo) -> tuple[str, ...]:
    shared = any(
        basename(file.path) == SHARED_FILE and not is_foreign(file.path) for file in context_names(repo)
    )
    own = _with_own_files(repo)
    return tuple(name for name, it in AGENTS.items() if name in own or (shared and it.reads_agents_md))


@fact
def _with_own_files(repo: Repo) -> tuple[str, ...]:
    folders = {file.scope for file in context_names(repo) if file.role != "skill" or is_hidden(file.path)}
    prefixes = [f"{folder}/" if folder else "" for folder in {"", *folders} if not is_foreign(f"{folder}/")]
    return tuple(
        name
        for name, agent in AGENTS.items()
        if any(repo.tracks(prefix + marker) for marker in agent.markers for prefix in prefixes)
    )
