"""The documents that `prune` moves text to. An agent reads them when a pointer tells it to."""

from collections.abc import Iterable, Iterator

from ctxaudit.documents import Document
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, join, parent

DOCS_FOLDERS = ("docs", "doc", "documentation", "Documentation")
SUBFOLDER, OWN_FOLDER = "agents", "agent-docs"
_HOMES = (OWN_FOLDER, *(f"{docs}/{SUBFOLDER}" for docs in DOCS_FOLDERS))


def moved_documents(repo: Repo, sources: Iterable[Document]) -> Iterator[str]:
    """The documents in those folders to which these files point."""
    for source in sources if any(home in repo.folders for home in _HOMES) else ():
        if any(home in source.text for home in _HOMES):
            yield from (it for it in linked_files(source) if it in repo.files and is_moved_document(it))


def is_moved_document(path: str) -> bool:
    return any(is_within(path, home) for home in _HOMES)


def is_a_pointer(line: str) -> bool:
    """Whether a line of a file at the root links to such a document."""
    return any(f"]({home}/" in line.replace("](../", "](") for home in _HOMES)


def linked_files(source: Document) -> list[str]:
    targets = (link.target.partition("#")[0] for block in source.blocks for link in block.links)
    return list(dict.fromkeys(join(parent(source.path), target) for target in targets))
