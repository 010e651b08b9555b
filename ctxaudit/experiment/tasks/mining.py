"""Tasks from history: commits that change source and tests, whose tests fail before and pass after."""

import shlex
from collections.abc import Callable, Iterator, Sequence

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.context import snapshot
from ctxaudit.experiment.source import Source, protects
from ctxaudit.experiment.spec import TEST_PATTERNS, Task
from ctxaudit.experiment.tasks import vetting
from ctxaudit.experiment.tasks.commands import TESTS, Commands
from ctxaudit.experiment.tasks.grading import is_test_file
from ctxaudit.experiment.tasks.leaks import leak
from ctxaudit.experiment.tasks.orders import orders_in
from ctxaudit.experiment.tasks.solution import is_code
from ctxaudit.experiment.workspaces import SetupError, TaskError, Workshop
from ctxaudit.repo import Repo
from ctxaudit.repo.git import decode
from ctxaudit.repo.paths import basename, parent
from ctxaudit.usage.instructions import Instructions

_COMMITS_READ = 1000
_MOST_SOURCE_FILES = 8


def candidates(source: Source, commands_at: Callable[[Repo], Commands]) -> Iterator[Task]:
    """The latest first, each with the commands that fit the files that it starts from."""
    if not source.head_files:
        raise CtxauditError(f"{source.repo.root} has no git history to take tasks from")
    is_test = protects(TEST_PATTERNS)
    options = ("--min-parents=1", "--no-merges", "--no-renames", "--name-only", "--diff-filter=AM", "-z")
    log = source.store.git("log", f"-{_COMMITS_READ}", "--format=%x01%H", *options, "HEAD")
    for entry in decode(log).split("\x01")[1:]:
        commit, *paths = (part.removeprefix("\n") for part in entry.split("\0"))
        code = list(filter(is_code, paths))
        if not (
            any(map(is_test, code)) and 0 < sum(not is_test(path) for path in code) <= _MOST_SOURCE_FILES
        ):
            continue
        fields = source.task_from_commit(commit)
        commands = commands_at(source.revision(fields["commit"]))
        tests = [path for path in code if is_test(path) and is_test_file(path)]
        if tests or TESTS not in commands.check:
            fields |= {"setup": commands.setup, "check": commands.check.replace(TESTS, _arguments(tests))}
            yield Task.checked(fields, commit)


def _arguments(tests: Sequence[str]) -> str:
    """Go tests a package, not a file."""
    places = (f"./{parent(path)}" if basename(path).endswith(".go") else path for path in tests)
    return shlex.join(f"./{place}" if place.startswith("-") else place for place in dict.fromkeys(places))


class Judge:
    """Puts a candidate through all that a run will, the cheapest test first."""

    def __init__(self, source: Source, workshop: Workshop, agents: Sequence[str]) -> None:
        self._source, self._workshop, self._agents = source, workshop, agents
        self._context = snapshot(source.repo, source.store, {})
        self._orders = orders_in(Instructions(source.repo, agents))
        self.caveats: dict[str, Sequence[str]] = {}
        """By setup, since what can be run depends on that."""

    def require_fair(self, task: Task) -> None:
        """Raises TaskError."""
        ready = self._source.ready_task(task, self._context.files)
        if how := leak(self._source, task, ready, [self._context]):
            raise TaskError(f"the context gives it away: {how}")
        orders = () if task.setup in self.caveats else self._orders
        proof = vetting.prove(self._workshop, ready, self._context, self._agents, orders)
        proof.require_no_context_left()
        self.caveats.setdefault(task.setup, proof.caveats)

    def todays_failure(self, setup: str) -> str:
        """How the setup fails on today's files, if it does. Then it is at fault, and not a commit."""
        today = self._source.ready_task(Task(id="today", prompt="-", setup=setup, check="-"), ()).record
        try:
            with self._workshop.workspace(today, vetting.NO_CONTEXT):
                return ""
        except SetupError as error:
            return error.output or error.reason
        finally:
            self._workshop.forget(today)
