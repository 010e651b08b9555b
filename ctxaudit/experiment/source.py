"""The user's repository, as an experiment draws on it. It is only ever read."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.memo import fact
from ctxaudit.experiment import records, spec
from ctxaudit.experiment.context import context_paths
from ctxaudit.experiment.harness import HARNESS_FILES
from ctxaudit.experiment.objects import Files, Store
from ctxaudit.experiment.tasks.grading import is_test_file, listing_for
from ctxaudit.experiment.tasks.solution import Solution
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.git import (
    EXECUTABLE_MODE,
    FILE_MODE,
    LINK_MODE,
    SUBMODULE_MODE,
    GitError,
    TreeEntry,
    decode,
    git,
)
from ctxaudit.repo.paths import is_within, join
from ctxaudit.repo.revision import Revision, commit_named

PATCH_SUFFIXES = (".patch", ".diff")


@dataclass(frozen=True, slots=True)
class ReadyTask:
    record: records.Task
    solved: str | None
    """The tree that the reference leaves."""
    listing: str
    """The options that make its check list its tests."""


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
        parents, subject = self.store.text("log", "-1", "--format=%P%x00%s", commit).split("\0")[:2]
        if not parents:
            raise CtxauditError(f"{name} has no parent in this clone, so there is nothing to start from")
        fields = {"id": commit[:8], "commit": parents.split()[0], "reference": commit}
        solution = self.solution(fields["commit"], commit, spec.TEST_PATTERNS)
        assert solution
        return fields | {"prompt": solution.prompt_from(subject)}

    @fact
    def solution(self, commit: str, reference: str, protected: tuple[str, ...]) -> Solution | None:
        start, solved = self._start_and_end(commit, reference, protected)
        if solved is None:
            return None
        context = {*self._context_of(start), *self._context_of(solved)}
        return Solution(
            self.store, self._tree(start, ()), self._tree(solved, ()), context, protects(protected)
        )

    def ready_task(self, task: spec.Task, unwanted: Collection[str]) -> ReadyTask:
        """The task's trees hold neither the `unwanted` paths nor its commit's own context."""
        is_protected = protects(task.protected)
        start, solved = self._start_and_end(task.commit, task.reference, task.protected)
        left_out, tests = {*unwanted, *self._context_of(start)}, []
        if solved is not None:
            tests = [p for p, entry in solved.items() if is_protected(p) and start.get(p) != entry]
            start = {p: e for p, e in start.items() if not is_protected(p)}
            start |= {p: e for p, e in solved.items() if is_protected(p)}
            left_out.update(self._context_of(solved))
        record = records.Task(
            commit=self._commit(task.commit) if task.commit else "",
            tree=self._tree(start, left_out),
            grading=records.Grading(files=tuple(filter(is_test_file, tests))),
            **task.model_dump(include={"id", "prompt", "setup", "check", "protected", "network"}),
        )
        if solved is None:
            return ReadyTask(record, None, "")
        return ReadyTask(
            record, self._tree(solved, left_out), listing_for(self.store.view(start), task.check)
        )

    def _start_and_end(
        self, commit: str, reference: str, protected: tuple[str, ...]
    ) -> tuple[Files, Files | None]:
        start = self.store.files(self._commit(commit)) if commit else self._working_tree(protected)
        if reference.endswith(PATCH_SUFFIXES):
            return start, self.patched(start, reference)
        return start, self.store.files(self._commit(reference)) if reference else None

    def _context_of(self, files: Files) -> Collection[str]:
        return self._context_in(self.store.tree(files))

    @fact
    def _context_in(self, tree: str) -> Collection[str]:
        return context_paths(self.store.view(self.store.files(tree)))

    def _tree(self, files: Files, left_out: Collection[str]) -> str:
        kept = (p for p in files if p not in left_out and not any(is_within(p, w) for w in self._withheld))
        return self.store.tree({path: files[path] for path in kept})

    def _commit(self, name: str) -> str:
        if not self.repo.is_git:
            raise CtxauditError(f"'{name}' cannot be a commit: {self.repo.root} is not a git checkout")
        return commit_named(self.repo.root, name)

    @fact
    def _working_tree(self, protected: tuple[str, ...]) -> Files:
        """Tracked files as they are on disk, and new tests. Any other new file may be private."""
        repo, is_protected = self.repo, protects(protected)
        tracked = set(decode(git(repo.root, "ls-files", "-z")).split("\0")) if repo.is_git else set()
        new = (
            p for p in repo.files - tracked if (is_protected(p) or not repo.is_git) and not holds_secrets(p)
        )
        paths = sorted({*(repo.files & tracked), *new})
        links = [path for path in paths if (repo.root / path).is_symlink()]
        plain = [path for path in paths if repo.resolve(path) == path and (repo.root / path).is_file()]
        files = {path: entry for path, entry in self.head_files.items() if entry.mode == SUBMODULE_MODE}
        for path, blob in zip(plain, self.store.blobs(repo.root / path for path in plain), strict=True):
            files[path] = TreeEntry(EXECUTABLE_MODE if repo.is_executable(path) else FILE_MODE, blob)
        for path in links:
            files[path] = TreeEntry(LINK_MODE, self.store.blob(bytes((repo.root / path).readlink())))
        return files


def protects(globs: tuple[str, ...]) -> Callable[[str], bool]:
    matches = patterns.gitignore(*globs)
    return lambda path: bool(globs and matches(path))
