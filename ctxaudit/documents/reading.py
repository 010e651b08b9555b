"""Documents from a repository, each read once."""

from ctxaudit.base.memo import fact
from ctxaudit.documents.model import Document
from ctxaudit.repo import Repo


def document(repo: Repo, path: str) -> Document | None:
    """The document behind any links, or None when it is missing or unreadable."""
    real = repo.resolve(path)
    return None if real is None else _document_at(repo, real)


@fact
def _document_at(repo: Repo, real_path: str) -> Document | None:
    text = repo.text(real_path)
    return None if text is None else Document(real_path, text)
