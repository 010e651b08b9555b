"""mise tasks: those in its settings, in included task files, and in script folders."""

from collections.abc import Iterator, Mapping
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import line_of, load_toml, strings, table
from ctxaudit.repo.paths import basename, join, lineage, parent, relative_to
from ctxaudit.repo.patterns import wildcard
from ctxaudit.toolchain.tasks.arguments import is_literal, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("mise",)
FILES = ("mise.toml", ".mise.toml")

# Local and per-environment settings, such as mise.ci.toml, define tasks too.
_SETTINGS = {
    "": ("mise.*toml", ".mise.*toml"),
    ".config": ("mise.*toml",),
    **dict.fromkeys(("mise", ".mise", ".config/mise"), ("config.*toml",)),
    **dict.fromkeys(("mise/conf.d", ".mise/conf.d", ".config/mise/conf.d"), ("*.toml",)),
}
_VALUED = ("-C", "--cd", "-j", "--jobs", "-o", "--output", "-t", "--tool", "-s", "--shell", "--timeout")
_SCRIPT_FOLDERS = ("mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks")


@fact
def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    found: dict[str, Task] = {}
    for path in _settings(repo, folder):
        found |= _from_table(repo, folder, path, table(load_toml(repo, path), "tasks"))
    for source in _sources(repo, folder):
        for path in repo.walk(source) if repo.is_dir(source) else [source]:
            if path.endswith(".toml"):
                found |= _from_table(repo, folder, path, table(load_toml(repo, path)))
            elif repo.is_file(path):
                name = relative_to(path, source).partition(".")[0].replace("/", ":").removesuffix(":_default")
                found[name] = Task(name, f"mise run {name}", folder, path, 1, repo.text(path) or "")
    return found


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    arguments = parse(call.words[1:], _VALUED)
    first, second = [*arguments.operands, "", ""][:2]
    name = second if first in ("run", "r") else first
    folders = lineage(join(call.folder, arguments.value("-C", "--cd")))
    defined = {key: task for folder in folders for key, task in tasks(repo, folder).items()}
    settings = [path for folder in folders for path in _settings(repo, folder)]
    if name in defined:
        yield defined[name]
    elif name == second and defined and settings and is_literal(name) and not arguments.has("-E", "--env"):
        named_in_script = any(name in task.body for task in defined.values() if "MISE" in task.body)
        if not named_in_script and name.partition(".")[0] not in defined and _is_readable(repo, settings):
            others = {
                parent(task.path) or task.path for task in defined.values() if task.path != settings[-1]
            }
            yield Absent("task", name, settings[-1], defined, also_read=tuple(sorted(others)))


@fact
def _settings(repo: Repo, folder: str) -> list[str]:
    """The main file comes last."""
    paths = [
        join(join(folder, place), name)
        for place, shapes in _SETTINGS.items()
        for name in repo.children(join(folder, place))
        if name.endswith(".toml") and any(wildcard(shape, name) for shape in shapes)
    ]
    return sorted(paths, key=lambda path: basename(path) in FILES)


def _includes(repo: Repo, settings: list[str]) -> list[str]:
    return [name for path in settings for name in strings(load_toml(repo, path), "task_config", "includes")]


def _is_readable(repo: Repo, settings: list[str]) -> bool:
    remote = any("::" in name or "{{" in name for name in _includes(repo, settings))
    return not remote and all(load_toml(repo, path) is not None for path in settings)


def _sources(repo: Repo, folder: str) -> Iterator[str]:
    for pattern in _includes(repo, _settings(repo, folder)) or _SCRIPT_FOLDERS:
        above = parent(join(folder, pattern))
        yield from (
            join(above, name)
            for name in repo.children(above)
            if wildcard(basename(pattern.rstrip("/")), name)
        )


def _from_table(repo: Repo, folder: str, path: str, entries: dict[str, Any]) -> dict[str, Task]:
    found = {}
    for name, spec in entries.items():
        needs = [f"mise run {need}" for need in strings(spec, "depends")]
        body = "\n".join([*needs, *strings(spec), *strings(spec, "run")])
        for alias in (name, *strings(spec, "alias")):
            found[alias] = Task(alias, f"mise run {alias}", folder, path, line_of(repo, path, name), body)
    return found
