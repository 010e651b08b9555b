"""Which of the repository's own tasks reach a command."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fnmatch import filter as matching

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.policy.model import FREE_ARGUMENTS, Spelling, run
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join
from ctxaudit.toolchain.tasks import Call, Task, follow, tasks_in

# The agent needs these for its work, even where one runs a migration or a dry run on the way.
_ROUTINE_TASKS = words("build check clean dev docs format fmt generate lint serve start test typecheck watch")
_SCRIPT_FOLDERS = ("", "scripts", "bin")
_MAX_WRAPPERS = 8


def wrappers(repo: Repo, folder: str, lines: Iterable[str], task_names: str = "") -> list[Spelling]:
    """The tasks that run one of these commands at any depth, or bear one of these names."""
    wanted: dict[str, list[set[str]]] = {}
    for program, *arguments in filter(None, (FREE_ARGUMENTS.sub("", line).split() for line in lines)):
        wanted.setdefault(basename(program), []).append(set(arguments))
    found = []
    for task, calls, programs in _occasional_tasks(repo, folder):
        likely = () if programs.isdisjoint(wanted) else calls
        reached = next((call for call in likely if _is_among(call, wanted)), None)
        if reached or any(matching([task.name], name) for name in task_names.split()):
            note = (
                f"`{task.invocation}` runs `{' '.join(reached.words)}`" if reached else f"`{task.invocation}`"
            )
            found.append(run(task.invocation)._replace(through=Evidence(task.path, task.line, note)))
    return found[:_MAX_WRAPPERS]


@fact
def _occasional_tasks(repo: Repo, folder: str) -> list[tuple[Task, list[Call], set[str]]]:
    """Each with the calls that it reaches, and their programs."""
    found = []
    for task in (*tasks_in(repo, folder), *_scripts(repo, folder)):
        if re.split(r"[:_-]", task.name)[0] not in _ROUTINE_TASKS:
            calls = list(_calls(repo, task))
            found.append((task, calls, {call.program for call in calls}))
    return found


def _is_among(call: Call, wanted: Mapping[str, Sequence[set[str]]]) -> bool:
    return any(arguments.issubset(call.words[1:]) for arguments in wanted.get(call.program, ()))


def _calls(repo: Repo, task: Task) -> Iterator[Call]:
    steps = follow(repo, Call(tuple(task.invocation.split()), task.folder))
    return (step.call for step in steps[1:] if "--dry-run" not in step.call.words)


def _scripts(repo: Repo, folder: str) -> Iterator[Task]:
    for holder in _SCRIPT_FOLDERS:
        for name in matching(repo.children(join(folder, holder)), "deploy*.sh"):
            path = join(holder, name)
            yield Task(name.removesuffix(".sh"), f"./{path}", folder, join(folder, path), None, "")
