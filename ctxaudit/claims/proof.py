"""Whether a line of a context file dates from when the thing that it names was still there."""

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.repo import Repo, history
from ctxaudit.repo.paths import join, parent


def written_before(repo: Repo, document: Document, line: int, removal: history.Removal) -> bool:
    """Whether the line was already there, word for word, before the removal. If so, it cannot tell of it."""
    return document.lines[line - 1].strip() in _lines_at(repo, document.path, removal.before)


def was_there_when_written(repo: Repo, document: Document, line: int, path: str) -> bool:
    """Whether the earliest commit that is seen to have the line also has the path."""
    text = document.lines[line - 1].strip()
    commit = history.earliest_with(repo, document.path, lambda version: text in version)
    return commit is not None and history.had(repo, commit, path)


@fact
def _lines_at(repo: Repo, path: str, commit: str) -> frozenset[str]:
    """Text often moves among a folder's context files, and down from the root's."""
    folders = dict.fromkeys((parent(path), ""))
    twins = [join(folder, name) for folder in folders for name in ("AGENTS.md", "CLAUDE.md")]
    texts = history.texts_at(repo, [(commit, file) for file in (path, *twins)]).values()
    return frozenset(line.strip() for text in texts for line in text.split("\n"))
