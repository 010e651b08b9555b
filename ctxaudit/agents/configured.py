"""Instruction files that an agent reads because its committed settings name them."""

from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import load_json, load_toml, strings, table
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent, relative_to

CODEX_CONFIG, GEMINI_SETTINGS = ".codex/config.toml", ".gemini/settings.json"
_OPENCODE_CONFIGS = ("opencode.json", "opencode.jsonc")


def configured_files(repo: Repo) -> Iterator[tuple[str, str]]:
    """Each committed file that a setting names, with the folder that it is about."""
    for owner in _owners(repo, CODEX_CONFIG):
        yield from _named_under(repo, owner, codex_fallback_names(repo, owner))
        if (path := codex_instructions_file(repo, owner)) and path in repo.files:
            yield path, owner
    for owner in _owners(repo, GEMINI_SETTINGS):
        yield from _named_under(repo, owner, gemini_names(repo, owner))
    for owner in map(parent, repo.named(*_OPENCODE_CONFIGS)):
        yield from ((path, owner) for path in opencode_instructions(repo, owner) if path.endswith(".md"))


def codex_setting(repo: Repo, cwd: str, key: str) -> tuple[Any, str]:
    """The value nearest the start folder and the file that sets it, or None and the root's file."""
    for path in _codex_configs(repo, cwd):
        if key in (settings := table(load_toml(repo, path))):
            return settings[key], path
    return None, CODEX_CONFIG


@fact
def _codex_configs(repo: Repo, cwd: str) -> Sequence[str]:
    """The nearest first."""
    return [path for folder in reversed(lineage(cwd)) if repo.is_file(path := join(folder, CODEX_CONFIG))]


def codex_fallback_names(repo: Repo, cwd: str) -> list[str]:
    names = strings(codex_setting(repo, cwd, "project_doc_fallback_filenames")[0])
    return [name for name in names if name and "/" not in name]


def codex_instructions_file(repo: Repo, cwd: str) -> str | None:
    name, config = codex_setting(repo, cwd, "model_instructions_file")
    return join(parent(config), name) if isinstance(name, str) else None


def gemini_names(repo: Repo, cwd: str) -> list[str]:
    """The names that Gemini CLI looks for. It reads settings in the start folder only."""
    return [*strings(load_json(repo, join(cwd, GEMINI_SETTINGS)), "context", "fileName"), "GEMINI.md"]


@fact
def opencode_instructions(repo: Repo, folder: str) -> Sequence[str]:
    config = repo.first_file(folder, *_OPENCODE_CONFIGS)
    found: list[str] = []
    for entry in strings(load_json(repo, config), "instructions") if config else ():
        pattern = join(folder, entry)
        if repo.is_file(pattern):
            found.append(pattern)
        elif "*" in pattern:
            found += filter(patterns.glob(pattern), repo.with_suffix(".md", ".mdc", ".txt"))
    return found


def _owners(repo: Repo, settings: str) -> list[str]:
    return [
        parent(parent(path)) for path in repo.named(basename(settings)) if f"/{path}".endswith(f"/{settings}")
    ]


def _named_under(repo: Repo, owner: str, names: list[str]) -> Iterator[tuple[str, str]]:
    for name in (join("", name) for name in names):
        for path in repo.named(basename(name)):
            if is_within(path, owner) and f"/{relative_to(path, owner)}".endswith(f"/{name}"):
                yield path, path.removesuffix(name).rstrip("/")
