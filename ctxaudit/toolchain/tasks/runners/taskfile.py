"""Tasks of a Taskfile, with its includes."""

from collections.abc import Iterator, Mapping
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, line_of, load_yaml, one_or_more, strings, table
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("task",)
FILES = tuple(
    f"{stem}{dist}.{suffix}"
    for dist in ("", ".dist")
    for stem in ("Taskfile", "taskfile")
    for suffix in ("yml", "yaml")
)
_VALUED = (
    "-d",
    "--dir",
    "-o",
    "--output",
    "-C",
    "--concurrency",
    "-I",
    "--interval",
    "--sort",
    "--completion",
)
_MAX_FILES = 50


def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    path = repo.first_file(folder, *FILES)
    return _read(repo, path)[0] if path else {}


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    arguments = parse(call.words[1:], _VALUED)
    path = nearest_file(repo, join(call.folder, arguments.value("-d", "--dir")), FILES)
    if not path or arguments.has("-t", "--taskfile", "-g", "--global", "-i", "--init"):
        return  # Other programs are called `task` too.
    defined, complete = _read(repo, path)
    for name in arguments.operands[:1]:
        if task := defined.get(name) or defined.get(f"{name}:default"):
            yield task
        elif complete and is_literal(name) and not any(patterns.wildcard(other, name) for other in defined):
            yield Absent("task", name, path, defined)


@fact
def _read(repo: Repo, root_path: str) -> tuple[dict[str, Task], bool]:
    """The tasks under each of their names, and whether every include could be read."""
    found, complete = {}, True
    files = [(root_path, "")]
    for path, prefix in files:
        data = load_yaml(repo, path)
        complete &= isinstance(data, dict)
        for name, spec in table(data, "tasks").items():
            line, body = line_of(repo, path, "tasks", name), "\n".join(_commands(spec, prefix))
            for alias in (prefix + each for each in (name, *strings(spec, "aliases"))):
                found[alias] = Task(alias, f"task {alias}", parent(root_path), path, line, body)
        for namespace, spec in table(data, "includes").items():
            target = join(parent(path), "".join(strings(spec) or strings(spec, "taskfile")))
            names = (namespace, *strings(spec, "aliases"))
            prefixes = [prefix] if dig(spec, "flatten") else [f"{prefix}{name}:" for name in names]
            complete &= len(files) < _MAX_FILES
            if len(files) < _MAX_FILES:
                files += [(repo.first_file(target, *FILES) or target, each) for each in prefixes]
    return found, complete


def _commands(spec: Any, prefix: str) -> Iterator[str]:
    yield from strings(spec)
    for key in ("deps", "cmds", "cmd"):
        for entry in one_or_more(spec, key):
            called = strings(entry, "task") or (strings(entry) if key == "deps" else [])
            yield from [f"task {prefix}{name}" for name in called] or strings(entry) or strings(entry, "cmd")
