"""The settings that choose which files OpenCode reads."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import NamedFile, Role
from ctxaudit.agents.projects import holders
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import load_json, strings, table
from ctxaudit.repo.paths import join, lineage, parent

CONFIGS = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
SUBAGENT_FOLDERS = (".opencode/agents", ".opencode/agent")
PLUGIN_FOLDERS = (".opencode/plugin", ".opencode/plugins")
FILE_REFERENCE = re.compile(r"\{file:([^}\n]{1,300})\}")
_PROMPTS: tuple[tuple[str, str, Role], ...] = (
    ("agent", "prompt", "subagent"),
    ("command", "template", "command"),
)
_TEXTS = (".md", ".mdc", ".txt")


def named_files(repo: Repo) -> Iterator[NamedFile]:
    for owner in holders(repo, *CONFIGS):
        yield from (
            (path, "instructions", owner) for path in instructions(repo, owner) if path.endswith(_TEXTS)
        )
        for config in (join(owner, name) for name in CONFIGS):
            for kind, key, role in _PROMPTS:
                for entry in table(load_json(repo, config), kind).values():
                    names = FILE_REFERENCE.findall("".join(strings(entry, key)))
                    yield from (
                        (join(parent(config), it), role, owner) for it in names if it.endswith(_TEXTS)
                    )


@fact
def instructions(repo: Repo, cwd: str) -> Sequence[str]:
    configs = (load_json(repo, join(folder, name)) for folder in lineage(cwd) for name in CONFIGS)
    entries = (entry for config in configs for entry in strings(config, "instructions"))
    return [path for entry in entries for path in files_for_entry(repo, cwd, entry)]


def files_for_entry(repo: Repo, cwd: str, entry: str) -> list[str]:
    """An entry is looked for in the start folder and each one above it, wherever it was written."""
    found: list[str] = []
    for pattern in (join(folder, entry) for folder in reversed(lineage(cwd))):
        if repo.is_file(pattern):
            found.append(pattern)
        elif "*" in pattern:
            found += filter(patterns.glob(pattern), repo.with_suffix(*_TEXTS))
    return found
