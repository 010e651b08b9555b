"""History as evidence that a command was meant as real."""

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, history
from ctxaudit.repo.history import Removal
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.tasks import Absent, Call, Task, resolve


@fact
def removal_of(repo: Repo, call: Call, path: str, name: str, is_file: bool) -> Removal | None:
    """What took away the script at `path`, or the task of that name that the file at `path` defined."""
    if is_file:
        return None if history.comes_and_goes(repo, path) else history.removals(repo, [path]).get(path)
    return history.removal_from(repo, path, lambda text: bool(_task_in(repo, call, path, name, text)))


def was_runnable_at(repo: Repo, call: Call, absent: Absent, commit: str) -> bool:
    if absent.kind == "file":
        return history.had(repo, commit, absent.path)
    return bool(_task_in(repo, call, absent.path, absent.name, _text_at(repo, commit, absent.path)))


def new_name(repo: Repo, call: Call, absent: Absent, removal: Removal) -> str | None:
    """The rename that git records for a script. For a task, the one new task with the same body."""
    if absent.kind == "file":
        return history.renamed_to(repo, removal) if absent.path.endswith(basename(absent.name)) else None
    before = _text_at(repo, removal.before, absent.path)
    old = _task_in(repo, call, absent.path, absent.name, before)
    names = [
        name
        for name in absent.others
        if not _task_in(repo, _with(call, absent, name), absent.path, name, before)
    ]
    tasks = (task for name in names for task in resolve(repo, _with(call, absent, name)))
    same = [task.name for task in tasks if isinstance(task, Task) and old and task.body == old.body]
    return same[0] if len(same) == 1 else None


def _with(call: Call, absent: Absent, name: str) -> Call:
    return call._replace(words=tuple(name if word == absent.name else word for word in call.words))


def _task_in(repo: Repo, call: Call, path: str, name: str, text: str) -> Task | None:
    """The task that the call would run if the file had this text."""
    found = resolve(_with_text(repo, path, text), call) if name in text else ()
    return next((task for task in found if isinstance(task, Task) and task.name == name), None)


@fact
def _with_text(repo: Repo, path: str, text: str) -> Repo:
    return Overlay(repo, {path: text.encode()})


def _text_at(repo: Repo, commit: str, path: str) -> str:
    return history.texts_at(repo, [(commit, path)]).get((commit, path), "")
