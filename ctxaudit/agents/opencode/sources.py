"""The settings that choose which files OpenCode reads."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import NamedFile
from ctxaudit.agents.projects import holders
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import load_json, strings
from ctxaudit.repo.paths import join

CONFIGS = ("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")
PLUGIN_FOLDERS = (".opencode/plugin", ".opencode/plugins")


def named_files(repo: Repo) -> Iterator[NamedFile]:
    for owner in holders(repo, *CONFIGS):
        yield from (
            (path, "instructions", owner) for path in instructions(repo, owner) if path.endswith(".md")
        )


@fact
def instructions(repo: Repo, folder: str) -> Sequence[str]:
    found: list[str] = []
    for entry in (
        it for name in CONFIGS for it in strings(load_json(repo, join(folder, name)), "instructions")
    ):
        pattern = join(folder, entry)
        if repo.is_file(pattern):
            found.append(pattern)
        elif "*" in pattern:
            found += filter(patterns.glob(pattern), repo.with_suffix(".md", ".mdc", ".txt"))
    return found
