"""The folder that a section is about, where that folder could have instructions of its own."""

import re
from typing import NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, Section
from ctxaudit.moves.homes import is_published
from ctxaudit.moves.selection import is_opening
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import is_hidden, is_within, join
from ctxaudit.roles import roles_in

_PATH = r"`([^`]+)`|([\w.@-]+/[\w./@-]*)"
_MOST_OF_THE_FILES = 0.5
"""Nearly every session works in a folder that holds this share of the repository."""


class Folder(NamedTuple):
    path: str
    is_named: bool
    """Whether a heading names it. Otherwise most paths in the text lie in it."""


@fact
def folder_of(repo: Repo, document: Document, scope: str, section: Section) -> Folder | None:
    for above in (it for it in section.lineage() if not is_opening(document, it)):
        paths = {join(scope, code or bare) for code, bare in re.findall(_PATH, above.title)} & repo.folders
        if len(paths) == 1 and _may_have_instructions(repo, path := paths.pop(), scope):
            return Folder(path, is_named=True)
    roles = roles_in(repo, document, scope)
    found = roles.folder(section) if roles.of_branch(section) == "local" else None
    return Folder(found, is_named=False) if found and _may_have_instructions(repo, found, scope) else None


@fact
def _may_have_instructions(repo: Repo, folder: str, scope: str) -> bool:
    inner = f"{folder}/"
    if is_hidden(folder) or is_published(repo, folder) or not is_own(inner):
        return False
    around = [path for path in repo.files if is_within(path, scope)]
    held = [path for path in around if path.startswith(inner)]
    # A folder of documents may be read, or shipped, whole.
    return (
        2 * sum(path.endswith((".md", ".mdx")) for path in held)
        < len(held)
        < _MOST_OF_THE_FILES * len(around)
    )
