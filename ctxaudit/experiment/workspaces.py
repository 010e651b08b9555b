"""A trial's copy of the project: built, given its context, and graded.

Once the setup or an agent has touched a workspace, its .git is used only inside the sandbox.
"""

import os
import shlex
import shutil
import subprocess
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from uuid import uuid4

from ctxaudit import __version__
from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.context import Snapshot
from ctxaudit.experiment.folders import setups_home, short_hash
from ctxaudit.experiment.objects import ANONYMOUS, Files, Store
from ctxaudit.experiment.records import Task
from ctxaudit.experiment.sandbox import Cell, Finished, Sandbox
from ctxaudit.experiment.sandbox.scratch import remove
from ctxaudit.experiment.setups import Setups
from ctxaudit.experiment.source import protects
from ctxaudit.experiment.spec import Limits
from ctxaudit.experiment.tasks.grading import LISTING_VARIABLES
from ctxaudit.repo.git import GitError, decode

_GIT_SECONDS = 300
_SETUP_LINES_SHOWN = 25
_INSTALLED = frozenset({".git", "node_modules", "site-packages"})
# One commit with no parent, and no object left over that would tell one arm from another.
_COMMIT = f"""
export {shlex.join(f"{name}={value}" for name, value in ANONYMOUS.items())}
git add --update && git update-index --add --replace -z --stdin &&
git update-ref HEAD "$(git commit-tree -m 'Initial commit' "$(git write-tree)")" &&
git prune && git rev-parse HEAD
"""
_IGNORE_WHAT_SETUP_MADE = """
mkdir -p .git/info && made=$(git ls-files --others --directory --exclude-standard | sed 's|^|/|') &&
printf '__pycache__/\\n%s\\n' "$made" >> .git/info/exclude
"""


class TaskError(CtxauditError):
    """A task cannot be used as it stands. Any output follows the reason, after a colon and a line break."""

    @property
    def reason(self) -> str:
        return str(self).partition(":\n")[0]

    @property
    def output(self) -> str:
        return str(self).partition(":\n")[2]


class NoRoom(TaskError):
    """What its setup installs would fill the disk."""


class SetupError(TaskError):
    """Its setup fails."""


@dataclass(frozen=True, slots=True)
class _Built:
    cell: Cell
    files: Files
    protected: Files
    protected_on_disk: frozenset[str]
    """With those that the setup made."""


class Workshop:
    """Makes workspaces. Where the sandbox allows it, a task's setup runs once and its result is copied."""

    def __init__(self, store: Store, sandbox: Sandbox, scratch: Path, limits: Limits, project: str) -> None:
        self.store, self.sandbox, self.limits = store, sandbox, limits
        self._scratch = scratch
        self._for_now = Setups(scratch / "setups")
        self._kept = Setups.of_project(project, self._for_now.folder) if sandbox.relocates else self._for_now
        self._built: dict[str, _Built] = {}
        self._locks: dict[str, threading.Lock] = {}

    @contextmanager
    def workspace(self, task: Task, context: Snapshot) -> Iterator["Workspace"]:
        cell = Cell(self._scratch / uuid4().hex[:12])
        try:
            if self.sandbox.relocates:
                built = self._template(task)
                built.cell.copy_to(cell)
            else:
                self._build(task, cell.folder)
                built = self._survey(task, cell)
            yield Workspace(self, task, cell, built, context.fitting(built.files))
        finally:
            remove(cell.folder)

    def forget(self, task: Task) -> None:
        """So that its setup runs afresh the next time."""
        self._built.pop(task.id, None)
        self._setups_for(task).forget(self._key(task))

    def note(self, task: Task, about: str) -> Path:
        """A file beside the task's setup, which goes when that does. No trial sees it."""
        return self._setups_for(task).folder / self._key(task) / short_hash(about)

    def git(self, cell: Cell, script: str, stdin: bytes = b"") -> bytes:
        finished = self.sandbox.shell(cell, script, _GIT_SECONDS, stdin)
        if finished.code != 0:
            raise TaskError(f"git failed in the workspace:\n{finished.tail()}")
        return finished.output

    def _setups_for(self, task: Task) -> Setups:
        return self._kept if task.setup else self._for_now

    def _key(self, task: Task) -> str:
        return short_hash(repr((__version__, task.tree, task.setup, self.sandbox.fingerprint)))

    def _template(self, task: Task) -> _Built:
        key = self._key(task)
        with self._locks.setdefault(key, threading.Lock()):
            # Asked each time, since another command may have deleted it.
            folder = self._setups_for(task).built(key, partial(self._build, task))
            if task.id not in self._built:
                self._built[task.id] = self._survey(task, Cell(folder))
            return self._built[task.id]

    def _build(self, task: Task, folder: Path) -> None:
        cell = self.sandbox.new_cell(folder)
        self.store.check_out(self.store.files(task.tree), cell.workspace)
        if task.setup:
            self.git(cell, _COMMIT)
            # A cache of downloads may note the addresses that they came from, with the credentials.
            shares = self.sandbox.relocates and not self.sandbox.setup_secrets.variables
            with_cache = Cell(folder, self._kept.downloads if shares else None)
            setup = self.sandbox.set_up(with_cache, task.setup, self.limits.setup_seconds)
            if setup.code != 0:
                how = "ran out of time" if setup.code is None else f"failed with exit code {setup.code}"
                raise SetupError(f"its setup {how}:\n{setup.tail(_SETUP_LINES_SHOWN)}")
            _require_room(folder)
        self.git(cell, _IGNORE_WHAT_SETUP_MADE)

    def _survey(self, task: Task, cell: Cell) -> _Built:
        files, is_protected = self.store.files(task.tree), protects(task.protected)
        protected = {path: entry for path, entry in files.items() if is_protected(path)}
        return _Built(cell, files, protected, frozenset(_on_disk(cell.workspace, is_protected)))


class Workspace:
    def __init__(self, workshop: Workshop, task: Task, cell: Cell, built: _Built, context: Files) -> None:
        self._workshop, self._task, self._built, self._context = workshop, task, built, context
        self.cell = cell
        workshop.store.write_out(context, cell.workspace)
        paths = "".join(f"{path}\0" for path in context).encode("utf-8", "surrogateescape")
        self._start = decode(workshop.git(cell, _COMMIT, paths)).split()[-1]

    def become(self, tree: str) -> None:
        """Make the changes that lead from the task's tree to this one."""
        store = self._workshop.store
        before, after = store.files(self._task.tree), store.files(tree)
        gone = before.keys() - after.keys()
        for path in list(_on_disk(self.cell.workspace, gone.__contains__)):
            (self.cell.workspace / path).unlink()
        store.write_out(dict(after.items() - before.items()), self.cell.workspace)

    def changes(self) -> tuple[bytes, tuple[str, ...]]:
        """What the agent did, as a patch, and the protected files in it."""
        diff = f"git diff --cached --no-ext-diff --no-textconv --no-renames {shlex.quote(self._start)}"
        try:
            names = self._workshop.git(self.cell, f"exec 2>/dev/null; git add --all; {diff} --name-only -z")
            patch = self._workshop.git(self.cell, f"{diff} --binary 2>/dev/null")
        except TaskError:
            return b"No diff: the agent left the workspace's git repository unusable.\n", ()
        paths = names.decode("utf-8", "replace").split("\0")[:-1]
        return patch, tuple(filter(protects(self._task.protected), paths))[:50]

    def check(self, listing: str) -> Finished:
        """Put the protected files back, take away new ones that match their patterns, and run the check."""
        folder, known = self.cell.workspace, self._built.protected_on_disk.union(self._context)
        try:
            for path in set(_on_disk(folder, protects(self._task.protected))) - known:
                (folder / path).unlink()
            self._workshop.store.write_out(self._built.protected, folder)
        except (OSError, GitError) as error:
            return Finished(
                1, f"The protected files could not be restored: {error}\n".encode(errors="replace")
            )
        line = f"{self._task.check.rstrip()} {listing}".rstrip()
        check = self.run(line, self._workshop.limits.check_seconds, LISTING_VARIABLES)
        # A test's name must be the same in every workspace.
        here = os.fsencode(f"{self._workshop.sandbox.inside(self.cell).workspace}/")
        return Finished(check.code, check.output.replace(here, b""))

    def run(self, line: str, seconds: float, variables: Mapping[str, str] | None = None) -> Finished:
        network = self._task.network
        return self._workshop.sandbox.shell(self.cell, line, seconds, network=network, variables=variables)


def _require_room(folder: Path) -> None:
    """For a trial's copy and for the next task's setup, with as much again left to the user."""
    usage = subprocess.run(["du", "-sk", folder], capture_output=True).stdout.split()
    size, free = int(usage[0]) * 1024 if usage else 0, shutil.disk_usage(folder).free
    if free < 3 * size:
        raise NoRoom(
            f"its setup takes {size / 1e9:.1f} GB, and only {free / 1e9:.1f} GB are free. "
            f"Give a setup that installs less, or clear {setups_home()}"
        )


def _on_disk(root: Path, wanted: Callable[[str], bool]) -> Iterator[str]:
    """Files and links, without following any."""
    pending = [""]
    for prefix in pending:
        with os.scandir(root / prefix) as entries:
            for entry in entries:
                if not entry.is_dir(follow_symlinks=False):
                    if wanted(prefix + entry.name):
                        yield prefix + entry.name
                elif entry.name not in _INSTALLED:
                    pending.append(f"{prefix}{entry.name}/")
