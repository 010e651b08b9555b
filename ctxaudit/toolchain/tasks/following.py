"""What a command comes to, once the tasks and scripts that it runs are followed."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import shell
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import escapes, join, parent
from ctxaudit.toolchain.tasks import scripts
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Absent, Call, Runner, Task
from ctxaudit.toolchain.tasks.runners import RUNNERS

_BY_PROGRAM = {program: runner for runner in RUNNERS for program in runner.PROGRAMS}
_MAX_TASKS_FOLLOWED = 60
_MAX_BODY = 20_000


class Reached(NamedTuple):
    """A call that a command leads to."""

    call: Call
    through: Task | None
    """The task whose body holds it. None for the command itself."""


def tasks_in(repo: Repo, folder: str) -> list[Task]:
    """The named tasks that one folder's own files define."""
    return [task for runner in RUNNERS for task in runner.tasks(repo, folder).values()]


@fact
def task_folders(repo: Repo, runner: Runner) -> Sequence[str]:
    return sorted({parent(path) for path in repo.named(*runner.FILES)})


def runner_of(call: Call) -> Runner | None:
    return _BY_PROGRAM.get(call.program)


@fact
def resolve(repo: Repo, call: Call) -> Sequence[Task | Absent]:
    """The tasks that a call runs, and those it asks for in vain."""
    call = launched(call)
    if escapes(call.folder):
        return ()
    runner = runner_of(call)
    return list(runner.resolve(repo, call) if runner else ()) or list(scripts.resolve(repo, call))


def first_absent(repo: Repo, call: Call) -> Absent | None:
    """The first thing that the call surely lacks."""
    lacks = (found for found in resolve(repo, call) if isinstance(found, Absent))
    return next((absent for absent in lacks if not absent.is_doubtful), None)


@fact
def follow(repo: Repo, call: Call) -> Sequence[Reached]:
    """The call itself, then every call in the tasks that it runs, at any depth. Launchers are taken off."""
    reached = [Reached(launched(call), None)]
    seen: set[Task] = set()
    for step in reached:
        for task in resolve(repo, step.call):
            if isinstance(task, Task) and task not in seen and len(seen) < _MAX_TASKS_FOLLOWED:
                seen.add(task)
                reached += [Reached(launched(inner), task) for inner, _ in calls_in(task.body, task.folder)]
    return reached


def calls_in(script: str, folder: str) -> Iterator[tuple[Call, shell.Command]]:
    """A script's commands, each in the folder that `cd` has selected by then."""
    current, subshell_line = folder, None
    for command in shell.commands(script[:_MAX_BODY]):
        if subshell_line is not None and command.line != subshell_line:
            current, subshell_line = folder, None
        if command.words[:1] in (("cd",), ("pushd",)):
            if len(command.words) > 1 and not command.expands:
                current = join(current, command.words[1])
            if "subshell" in command.within:
                subshell_line = command.line
            else:
                folder = current
        elif command.words:
            yield Call(command.words, current), command
