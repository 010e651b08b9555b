"""Documents from a repository, each read once."""

from weakref import WeakValueDictionary

from ctxaudit.base.memo import fact
from ctxaudit.documents.model import Document
from ctxaudit.repo import Repo

_IN_USE = WeakValueDictionary[tuple[str, str], Document]()
"""A change's base and head, or a repository before and after a patch, share all that is read from a text."""


def document(repo: Repo, path: str) -> Document | None:
    """The document behind any links, or None when it is missing or unreadable."""
    real = repo.resolve(path)
    return None if real is None else _document_at(repo, real)


@fact
def _document_at(repo: Repo, real_path: str) -> Document | None:
    text = repo.text(real_path)
    return None if text is None else document_of(real_path, text)


def document_of(path: str, text: str) -> Document:
    if (parsed := _IN_USE.get((path, text))) is None:
        parsed = _IN_USE[path, text] = Document(path, text)
    return parsed
