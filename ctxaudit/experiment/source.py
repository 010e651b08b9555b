"""The user's repository, as an experiment draws on it. It is only ever read."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment import records, spec
from ctxaudit.experiment.context import context_paths
from ctxaudit.experiment.harness import HARNESS_FILES
from ctxaudit.experiment.objects import FILE_MODE, Entry, Files, Store
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.git import EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE, GitError, decode, git
from ctxaudit.repo.paths import is_within, join
from ctxaudit.repo.revision import Revision, commit_named

PATCH_SUFFIXES = (".patch", ".diff")


@dataclass(frozen=True, slots=True)
class ReadyTask:
    record: records.Task
    solved: str | None
    """The tree that the reference leaves."""


class Source:
    def __init__(self, repo: Repo, scratch: Path, withheld: Collection[str] = ()) -> None:
        """No workspace gets the `withheld` paths, or anything beneath them."""
        self.repo = repo
        self.store = Store.clone(repo.root, scratch / "git") if repo.is_git else Store.create(scratch / "git")
        self._withheld = {*HARNESS_FILES, *withheld}

    @cached_property
    def head_files(self) -> Files:
        return self.store.files("HEAD") if self.store.text("rev-list", "-1", "--all") else {}

    def revision(self, name: str) -> Revision:
        return Revision(self.repo.root, self._commit(name))

    def patched(self, files: Files, path: str) -> Files:
        try:
            return self.store.patched(files, self.repo.read_bytes(join("", path)))
        except GitError as error:
            raise CtxauditError(f"{path} does not apply. {error}") from error

    def task_from_commit(self, name: str) -> dict[str, str]:
        """The fields of the task that redoes this commit."""
        commit = self._commit(name)
        fields = self.store.text("log", "-1", "--format=%P%x00%B%x00%(trailers)", commit)
        parents, message, trailers = fields.split("\0")[:3]
        if not parents:
            raise CtxauditError(f"{name} has no parent in this clone, so there is nothing to start from")
        prompt = message.strip().removesuffix(trailers.strip()).strip()
        return {
            "id": commit[:8],
            "commit": parents.split()[0],
            "reference": commit,
            "prompt": prompt,
        }

    def ready_task(self, task: spec.Task, unwanted: Collection[str]) -> ReadyTask:
        """The task's trees hold neither the `unwanted` paths nor its commit's own context."""
        is_protected = protects(task.protected)
        commit = self._commit(task.commit) if task.commit else ""
        start = self.store.files(commit) if commit else self._working_tree(is_protected)
        solved = None
        if task.reference.endswith(PATCH_SUFFIXES):
            solved = self.patched(start, task.reference)
        elif task.reference:
            solved = self.store.files(self._commit(task.reference))
        left_out = {*unwanted, *context_paths(self.store.view(start))}
        if solved is not None:
            start = {p: e for p, e in start.items() if not is_protected(p)}
            start |= {p: e for p, e in solved.items() if is_protected(p)}
            left_out.update(context_paths(self.store.view(solved)))
        fields = task.model_dump(include={"id", "prompt", "setup", "check", "protected", "network"})
        record = records.Task(commit=commit, tree=self._tree(start, left_out), **fields)
        return ReadyTask(record, None if solved is None else self._tree(solved, left_out))

    def _tree(self, files: Files, left_out: Collection[str]) -> str:
        kept = (p for p in files if p not in left_out and not any(is_within(p, w) for w in self._withheld))
        return self.store.tree({path: files[path] for path in kept})

    def _commit(self, name: str) -> str:
        if not self.repo.is_git:
            raise CtxauditError(f"'{name}' cannot be a commit: {self.repo.root} is not a git checkout")
        return commit_named(self.repo.root, name)

    def _working_tree(self, is_protected: Callable[[str], bool]) -> dict[str, Entry]:
        """Tracked files as they are on disk, and new tests. Any other new file may be private."""
        repo = self.repo
        tracked = set(decode(git(repo.root, "ls-files", "-z")).split("\0")) if repo.is_git else set()
        new = (
            p for p in repo.files - tracked if (is_protected(p) or not repo.is_git) and not holds_secrets(p)
        )
        paths = sorted({*(repo.files & tracked), *new})
        links = [path for path in paths if (repo.root / path).is_symlink()]
        plain = [path for path in paths if repo.resolve(path) == path and (repo.root / path).is_file()]
        files = {path: entry for path, entry in self.head_files.items() if entry.mode == SUBMODULE_MODE}
        for path, blob in zip(plain, self.store.blobs(repo.root / path for path in plain), strict=True):
            files[path] = Entry(EXECUTABLE_MODE if repo.is_executable(path) else FILE_MODE, blob)
        for path in links:
            files[path] = Entry(LINK_MODE, self.store.blob(bytes((repo.root / path).readlink())))
        return files


def protects(globs: tuple[str, ...]) -> Callable[[str], bool]:
    matches = patterns.gitignore(*globs)
    return lambda path: bool(globs and matches(path))
