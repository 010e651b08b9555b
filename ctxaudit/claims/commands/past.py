"""History as evidence that a command was meant as real."""

import re

from ctxaudit.base.memo import fact
from ctxaudit.claims.commands.failing import lies_deeper
from ctxaudit.claims.commands.wording import command_status, place_of
from ctxaudit.claims.proof import Weight, commit_that_wrote, named_before, tells_of_no_absence, written_before
from ctxaudit.documents import Document
from ctxaudit.prose.commands import Mention
from ctxaudit.prose.purposes import may_select_a_folder
from ctxaudit.prose.status import hints_at_a_removal, is_conditional
from ctxaudit.repo import Repo, history
from ctxaudit.repo.history import Removal
from ctxaudit.repo.overlay import Overlay
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.tasks import Absent, Call, Task, resolve


@fact
def removal_of(repo: Repo, call: Call, path: str, name: str, is_file: bool) -> Removal | None:
    """What took away the script at `path`, or the task of that name that the file at `path` defined."""
    if is_file:
        return history.removals(repo, [path]).get(path)
    return history.removal_from(repo, path, lambda text: _defines(repo, call, path, name, text))


def weigh(
    repo: Repo, document: Document, mention: Mention, call: Call, absent: Absent, removal: Removal
) -> Weight:
    """What it shows that git once held the script or task."""
    status, place = command_status(document, mention), place_of(document, mention)
    if status == "hypothetical" and is_conditional(*place):
        return "harmless"
    if absent.kind == "file" and (history.is_left_out(repo, removal) or removal.recurs):
        return "harmless"
    if not written_before(repo, document, mention.line, removal):
        if status != "present" or lies_deeper(repo, absent):
            return "unknown"
        if not tells_of_no_absence(*place):
            return "unknown" if hints_at_a_removal(*place) else "hint"
        return "proof" if named_before(repo, document, absent.name, removal) else "hint"
    if lies_deeper(repo, absent) and may_select_a_folder(document, mention, set()):
        return "unknown"
    if status == "present":
        return "proof"
    first = commit_that_wrote(repo, document, mention.line)
    if not first or not _was_runnable_at(repo, call, absent, first):
        return "unknown"
    return "proof" if status == "example" else "hint"


def new_name(repo: Repo, call: Call, absent: Absent, removal: Removal) -> str | None:
    """The rename that git records for a script. For a task, the one new task with the same body."""
    if absent.kind == "file":
        return history.renamed_to(repo, removal) if absent.path.endswith(basename(absent.name)) else None
    before = _with_text(repo, absent.path, _text_at(repo, removal.before, absent.path))
    if not (old := _task(before, call, absent.name)):
        return None
    calls = {
        name: call._replace(words=tuple(name if word == absent.name else word for word in call.words))
        for name in absent.others
    }
    added = (_task(repo, other, name) for name, other in calls.items() if not _task(before, other, name))
    same = [task.name for task in added if task and task.body == old.body]
    return same[0] if len(same) == 1 else None


def _was_runnable_at(repo: Repo, call: Call, absent: Absent, commit: str) -> bool:
    if absent.kind == "file":
        return history.had(repo, commit, absent.path)
    return _defines(repo, call, absent.path, absent.name, _text_at(repo, commit, absent.path))


def _defines(repo: Repo, call: Call, path: str, name: str, text: str) -> bool:
    """Whether the call would run its task if the file had this text."""
    # With the name first, the search skips to it. After a slash it names a script that some task runs.
    is_named = re.search(rf"{re.escape(name)}(?<![\w:/-].{{{len(name)}}})(?![\w-])", text)
    return bool(is_named and _task(_with_text(repo, path, text), call, name))


def _task(repo: Repo, call: Call, name: str) -> Task | None:
    return next((task for task in resolve(repo, call) if isinstance(task, Task) and task.name == name), None)


def _with_text(repo: Repo, path: str, text: str) -> Repo:
    return Overlay(repo, {path: text.encode()})


def _text_at(repo: Repo, commit: str, path: str) -> str:
    return history.texts_at(repo, [(commit, path)]).get((commit, path), "")
