"""The settings that choose which files Codex reads."""

from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.agents.definition import NamedFile
from ctxaudit.agents.projects import holders, named_under
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_toml, load_yaml, strings, table
from ctxaudit.repo.paths import join, lineage, parent

CONFIG = ".codex/config.toml"


def named_files(repo: Repo) -> Iterator[NamedFile]:
    for owner in holders(repo, CONFIG):
        for path, scope in named_under(repo, owner, fallback_names(repo, owner)):
            yield path, "instructions", scope
        if base := instructions_file(repo, owner):
            yield base, "instructions", owner


def setting(repo: Repo, cwd: str, key: str) -> tuple[Any, str]:
    """The value nearest the start folder and the file that sets it, or None and the root's file."""
    for path in _configs(repo, cwd):
        if key in (settings := table(load_toml(repo, path))):
            return settings[key], path
    return None, CONFIG


def fallback_names(repo: Repo, cwd: str) -> list[str]:
    names = strings(setting(repo, cwd, "project_doc_fallback_filenames")[0])
    return [name for name in names if name and "/" not in name]


def instructions_file(repo: Repo, cwd: str) -> str | None:
    name, config = setting(repo, cwd, "model_instructions_file")
    return join(parent(config), name) if isinstance(name, str) else None


def is_manual(repo: Repo, skill: str) -> bool:
    """Whether agents/openai.yaml keeps the skill from the model until a person names it."""
    if "agents" not in repo.children(parent(skill)):
        return False
    settings = load_yaml(repo, join(parent(skill), "agents/openai.yaml"))
    return dig(settings, "policy", "allow_implicit_invocation") is False


@fact
def _configs(repo: Repo, cwd: str) -> Sequence[str]:
    """The nearest first."""
    return [path for folder in reversed(lineage(cwd)) if repo.is_file(path := join(folder, CONFIG))]
