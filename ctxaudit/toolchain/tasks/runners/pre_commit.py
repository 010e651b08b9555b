"""The hooks that `pre-commit run` runs, as one task."""

from collections.abc import Iterator, Mapping

from ctxaudit.repo import Repo
from ctxaudit.repo.data import items, load_yaml, strings
from ctxaudit.toolchain.tasks.model import Call, Task

PROGRAMS = ("pre-commit", "prek")
FILES = (".pre-commit-config.yaml",)


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    if not (path := repo.first_file(folder, *FILES)):
        return {}
    hooks = [hook for source in items(load_yaml(repo, path), "repos") for hook in items(source, "hooks")]
    # A published hook is named after its tool.
    body = "\n".join(line for hook in hooks for line in strings(hook, "entry") or strings(hook, "id"))
    return {"pre-commit": Task("pre-commit", "pre-commit run --all-files", folder, path, 1, body)}


def resolve(repo: Repo, call: Call) -> Iterator[Task]:
    if "run" in call.words:
        yield from tasks(repo, "").values()
