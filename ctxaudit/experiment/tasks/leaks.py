"""Whether the context under test gives a task's solution away."""

from collections.abc import Iterable

from ctxaudit.agents.inventory import is_prose
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.experiment import spec
from ctxaudit.experiment.context import Snapshot
from ctxaudit.experiment.objects import Store
from ctxaudit.experiment.source import ReadyTask, Source
from ctxaudit.repo.git import LINK_MODE


def leak(source: Source, task: spec.Task, ready: ReadyTask, contexts: Iterable[Snapshot]) -> str:
    """Empty when none does, or when the task has no reference to tell by."""
    if not (solution := source.solution(task.commit, task.reference, task.protected)):
        return ""
    project = source.store.files(ready.record.tree)
    laid = dict.fromkeys(item for context in contexts for item in context.fitting(project).items())
    texts = ((path, entry.id) for path, entry in laid if entry.mode != LINK_MODE and _is_text(path))
    return solution.given_away(_parsed(source.store, path, blob) for path, blob in texts)


def _is_text(path: str) -> bool:
    """A skill's scripts and data share names with any code."""
    return is_prose(path) or path.endswith(("rules", ".txt"))


@fact
def _parsed(store: Store, path: str, blob: str) -> Document:
    return Document(
        path, store.git("cat-file", "blob", blob).decode("utf-8-sig", "replace").replace("\r\n", "\n")
    )
