"""Which of a document's paths are absent under every reading, about this repository, and without excuse."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.checks._paths.arguments import absent_arguments
from ctxaudit.checks._paths.claims import claimed_place, is_tied_down
from ctxaudit.checks._paths.excuses import is_excused
from ctxaudit.checks._paths.readings import Readings
from ctxaudit.documents import Document
from ctxaudit.prose.file_names import is_a_history
from ctxaudit.repo import Repo


class MissingPath(NamedTuple):
    line: int
    written: str
    path: str
    place: str
    """Where the document says that it is, from the root. A path that no folder ties down stays as written."""
    is_tied_down: bool = True


def missing_paths(repo: Repo, file: ContextFile, document: Document) -> Iterator[MissingPath]:
    if is_a_history(file.path):
        return
    readings = Readings(repo, file, document)
    for mention in readings.absent:
        place = claimed_place(readings, mention)
        if place is not None and not is_excused(readings, mention):
            yield MissingPath(
                mention.line, mention.written, mention.path, place, is_tied_down(readings, mention)
            )
    for line, written, path in absent_arguments(readings):
        yield MissingPath(line, written, path, path)
