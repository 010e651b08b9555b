"""The commands that pre-commit, prek, Lefthook and lint-staged run before a commit."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_json, load_toml, load_yaml, strings, table
from ctxaudit.repo.paths import join, parent, relative_to
from ctxaudit.toolchain.linters.files import finds, matches, may_exclude

_PUBLISHED_HOOKS = {
    "ruff": "ruff check",
    "ruff-check": "ruff check",
    "ruff-format": "ruff format",
    "black-jupyter": "black",
    "go-fmt": "gofmt",
    "go-imports": "goimports",
    "fmt": "cargo fmt",
}
"""Any other is named after its program."""


class GitHook(NamedTuple):
    path: str
    command: str
    globs: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    """Regular expressions that a file's path must match."""
    excluded: tuple[str, ...] = ()

    def selects(self, path: str) -> bool:
        relative = relative_to(path, parent(self.path))
        return (
            (not self.globs or matches(self.globs, path, self.path, by_name=True))
            and all(finds(each, relative) for each in self.required)
            and not may_exclude(self.excluded, relative)
        )


@fact
def hooks_in(repo: Repo, folder: str) -> Sequence[GitHook]:
    names = (name for name in repo.children(folder) if name in _READERS)
    return [hook for name in names for hook in _READERS[name](repo, join(folder, name))]


def _pre_commit(repo: Repo, path: str) -> Iterator[GitHook]:
    config = (load_toml if path.endswith(".toml") else load_yaml)(repo, path)
    for hook in (hook for source in items(config, "repos") for hook in items(source, "hooks")):
        names = strings(hook, "entry") or [_PUBLISHED_HOOKS.get(name, name) for name in strings(hook, "id")]
        arguments = (str(word) for word in items(hook, "args") if isinstance(word, str | int))
        required, excluded = ((*strings(config, key), *strings(hook, key)) for key in ("files", "exclude"))
        yield GitHook(path, f"{''.join(names[:1])} {shlex.join(arguments)}".strip(), (), required, excluded)


def _lefthook(repo: Repo, path: str) -> Iterator[GitHook]:
    for stage in table(load_yaml(repo, path)).values():
        for job in (*table(stage, "commands").values(), *items(stage, "jobs")):
            # Its `*` crosses folders.
            globs = tuple(glob.replace("/*.", "/**/*.") for glob in strings(job, "glob"))
            yield from (GitHook(path, command, globs) for command in strings(job, "run"))


def _lint_staged(repo: Repo, path: str) -> Iterator[GitHook]:
    is_manifest = path.endswith("package.json")
    config = dig(load_json(repo, path), "lint-staged") if is_manifest else load_yaml(repo, path)
    for glob, commands in table(config).items():
        yield from (GitHook(path, command, (glob,)) for command in strings(commands))


_READERS = {
    **dict.fromkeys((".pre-commit-config.yaml", ".pre-commit-config.yml", "prek.toml"), _pre_commit),
    **dict.fromkeys(("lefthook.yml", ".lefthook.yml", "lefthook.yaml"), _lefthook),
    **dict.fromkeys(("package.json", ".lintstagedrc", ".lintstagedrc.json"), _lint_staged),
}
