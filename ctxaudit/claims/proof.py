"""Whether a line of a context file dates from when the thing that it names was still there."""

from collections.abc import Iterable
from itertools import chain
from typing import Literal

from ctxaudit.agents.registry import MAIN_FILES
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.prose.reading import Clause
from ctxaudit.prose.status import is_in_doubt
from ctxaudit.repo import Repo, history
from ctxaudit.repo.paths import join, parent

Weight = Literal["proof", "hint", "unknown", "harmless"]
"""What it shows that git once held a thing: an error, a warning, nothing either way, or that all is well."""


def written_before(repo: Repo, document: Document, line: int, removal: history.Removal) -> bool:
    """Whether the line was already there, word for word, before the removal. If so, it cannot tell of it."""
    return document.lines[line - 1].strip() in _lines_at(repo, document.path, removal.before)


def named_before(repo: Repo, document: Document, name: str, removal: history.Removal) -> bool:
    """Whether the text gave the name while the thing was there, if in a line that was edited since."""
    return any(name in line for line in _lines_at(repo, document.path, removal.before))


def commit_that_wrote(repo: Repo, document: Document, line: int) -> str | None:
    """The earliest commit that is seen to have the line."""
    text = document.lines[line - 1].strip()
    return history.earliest_with(repo, document.path, lambda version: text in version)


def tells_of_no_absence(clause: Clause, span: tuple[int, int] | None) -> bool:
    """A line that came after the removal may tell of it, so it is proof only if all around it is plain."""
    return not is_in_doubt(clause, span) and all(other.status == "present" for other in clause.in_block)


def read_earlier_lines(repo: Repo, versions: Iterable[tuple[str, str]]) -> None:
    """Ask git at once for each context file at a commit, ahead of many questions about them."""
    known = _earlier_lines(repo)
    places = {
        (path, commit): [(commit, file) for file in _twins(path)]
        for path, commit in versions
        if (path, commit) not in known
    }
    texts = history.texts_at(repo, chain.from_iterable(places.values()))
    for version, each in places.items():
        known[version] = frozenset(line.strip() for at in each for line in texts.get(at, "").split("\n"))


def _lines_at(repo: Repo, path: str, commit: str) -> frozenset[str]:
    read_earlier_lines(repo, [(path, commit)])
    return _earlier_lines(repo)[path, commit]


@fact
def _earlier_lines(repo: Repo) -> dict[tuple[str, str], frozenset[str]]:
    return {}


def _twins(path: str) -> list[str]:
    """Text often moves among a folder's context files, and down from the root's."""
    return [path, *(join(folder, name) for folder in (parent(path), "") for name in MAIN_FILES)]
