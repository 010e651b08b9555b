"""Which files are the context under test, and a copy of them that can be laid over any commit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, context_files, context_names, is_prose
from ctxaudit.agents.loading import readers
from ctxaudit.agents.pointed_to import moved_documents
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.experiment.harness import HARNESS_FILES
from ctxaudit.experiment.objects import Files, Store
from ctxaudit.repo import Repo
from ctxaudit.repo.file_names import is_for_people
from ctxaudit.repo.git import EXECUTABLE_MODE, FILE_MODE, LINK_MODE, TreeEntry
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_within, lineage, parent, route_to
from ctxaudit.usage.instructions import pointers_in

_SHA256_LENGTH = 64


@dataclass(frozen=True, slots=True)
class Snapshot:
    files: Files
    scopes: Mapping[str, str]
    documents: Files = field(default_factory=dict)
    """Other Markdown that those files point to."""
    pointers: frozenset[str] = frozenset()
    """These, and the moved text among the files."""

    def fitting(self, project: Files) -> Files:
        """What is laid over a task's files.

        A file about a package that came later would bring it into being, and the project's own version of a
        document is the one that fits its code.
        """
        folders = {"", *(above for folder in set(map(parent, project)) for above in lineage(folder))}
        lacking = {path: entry for path, entry in self.documents.items() if path not in project}
        return lacking | {path: entry for path, entry in self.files.items() if self.scopes[path] in folders}


def context_paths(repo: Repo) -> dict[str, str]:
    """Context files, the rest of each skill's folder, moved text and links to them, each with its scope."""
    found = {}
    for file in filter(lambda file: _is_context(repo, file), context_files(repo)):
        found[file.path] = file.scope
        if file.role == "skill" and (folder := parent(file.path)):
            found |= {path: file.scope for path in repo.files if is_within(path, folder)}
    found = dict.fromkeys(moved_text(repo), "") | found
    holders = {folder for path in found for folder in lineage(parent(path))[1:]}
    for link in filter(repo.is_link, repo.files):
        scope, dot, _ = f"/{link}".partition("/.")
        if dot and repo.resolve(link) in holders and not is_foreign(link):
            found[link] = scope[1:]
    named = (file for file in context_names(repo) if file.role != "skill" or repo.resolve(file.path) in found)
    found |= {
        file.path: file.scope for file in named if repo.is_link(file.path) and not is_foreign(file.path)
    }
    return {path: scope for path, scope in sorted(found.items()) if path in repo.files}


@fact
def moved_text(repo: Repo) -> list[str]:
    """The documents in which `prune` keeps what it has moved out of the context files."""
    files = (file for file in context_files(repo) if file.role in STANDING_ROLES and _is_context(repo, file))
    return sorted(set(moved_documents(repo, filter(None, (document(repo, file.path) for file in files)))))


def snapshot(repo: Repo, store: Store, known: dict[bytes, str]) -> Snapshot:
    """`known` remembers the ids of contents, since arms share nearly all of theirs."""
    scopes = context_paths(repo)
    sources = filter(
        None, (document(repo, path) for path in scopes if is_prose(path) and not repo.is_link(path))
    )
    named = {path for parsed in sources for path in pointers_in(repo, parsed)}
    documents = sorted(path for path in named.difference(scopes, HARNESS_FILES) if not is_for_people(path))
    documents = [path for path in documents if repo.text(path) is not None]
    files, others = (_stored(repo, paths, store, known) for paths in (scopes, documents))
    return Snapshot(files, scopes, others, frozenset((*others, *moved_text(repo))))


def is_todays(repo: Repo, context: str) -> bool:
    """Whether the hash that an arm recorded is that of the context as it stands."""
    return context == _hash_of(repo, "sha256" if len(context) == _SHA256_LENGTH else "sha1")


@fact
def _hash_of(repo: Repo, object_format: str) -> str:
    with TemporaryDirectory(prefix="ctxaudit-") as scratch:
        store = Store.create(Path(scratch, "git"), object_format)
        return store.tree(_stored(repo, context_paths(repo), store, {}))


def _stored(repo: Repo, paths: Iterable[str], store: Store, known: dict[bytes, str]) -> Files:
    files = {}
    for path in paths:
        if (real := repo.resolve(path)) is None:
            continue
        if repo.is_link(path):
            mode, content = LINK_MODE, route_to(real, parent(path)).encode()
        else:
            mode, content = EXECUTABLE_MODE if repo.is_executable(path) else FILE_MODE, repo.read_bytes(path)
        if content not in known:
            known[content] = store.blob(content)
        files[path] = TreeEntry(mode, known[content])
    return files


def _is_context(repo: Repo, file: ContextFile) -> bool:
    if file.role == "skill":
        # Skills that no agent finds are the repository's product.
        return not is_foreign(file.path) and bool(readers(repo, file.path, file.scope))
    return (file.role == "rule" or not is_for_people(file.path)) and not is_foreign(file.path)
