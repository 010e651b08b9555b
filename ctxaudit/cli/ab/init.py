"""`ctxaudit ab init`."""

import argparse
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from textwrap import indent

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import count
from ctxaudit.cli.ab.shared import Screen, access_from, ending_in_good_order
from ctxaudit.experiment.comparison import TASKS_TO_RULE_OUT_A_LOSS
from ctxaudit.experiment.drivers import DRIVERS
from ctxaudit.experiment.folders import private_runs, project_name
from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.experiment.models import require_pinned
from ctxaudit.experiment.sandbox import open_sandbox
from ctxaudit.experiment.sandbox.scratch import scratch_folder
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.spec import Limits, Task
from ctxaudit.experiment.tasks import mining
from ctxaudit.experiment.tasks.commands import Commands, usual_commands
from ctxaudit.experiment.tasks.orders import naming_the_tasks
from ctxaudit.experiment.tasks.starter import starter_text
from ctxaudit.experiment.tasks.vetting import BrokenCheck
from ctxaudit.experiment.workspaces import NoRoom, SetupError, TaskError, Workshop
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.git import GitError
from ctxaudit.repo.opening import open_repository

_PATIENCE = {NoRoom: 1, SetupError: 3, BrokenCheck: 10}
"""After this many with no task between, older commits are taken to fail alike."""


def run(arguments: argparse.Namespace) -> int:
    repo, _ = open_repository(arguments.repo)
    if repo.exists(EXPERIMENT_FILE):
        raise CtxauditError(f"{EXPERIMENT_FILE} is already there. Move it away to start again.")
    if arguments.model:
        require_pinned(arguments.model)
    screen = Screen()
    commands = _Commands(repo, arguments.setup, arguments.check, screen)
    with ending_in_good_order(), scratch_folder() as scratch:
        source = Source(repo, scratch)
        sandbox = open_sandbox(access_from(arguments, repo.root, private_runs(repo.root)), scratch)
        workshop = Workshop(source.store, sandbox, scratch, Limits(), project_name(repo.root))
        judge = mining.Judge(source, workshop, DRIVERS[arguments.agent].loads_like)
        candidates = islice(mining.candidates(source, commands.at), arguments.commits)
        tasks = _Search(judge, commands.todays.setup, screen).kept(candidates, arguments.tasks)
    edits.write(repo, {EXPERIMENT_FILE: starter_text(tasks, arguments.agent, arguments.model).encode()})
    for caveat in naming_the_tasks(judge.caveats, [task.setup for task in tasks]):
        screen.say(caveat, "yellow")
    model = "" if arguments.model else " --model ID"
    print(f"Wrote {EXPERIMENT_FILE} with {count(len(tasks), 'task')}.")
    if len(tasks) < TASKS_TO_RULE_OUT_A_LOSS:
        print(f"That can show harm. To show that text is safe to remove takes {TASKS_TO_RULE_OUT_A_LOSS}.")
    print(f"Read the prompts, then see the plan with `ctxaudit ab --dry-run{model}`.")
    return 0


class _Commands:
    """Those that were given, or else the repository's own at each commit. They are shown when they change."""

    def __init__(self, repo: Repo, setup: str | None, check: str | None, screen: Screen) -> None:
        self._given, self._screen = (setup, check), screen
        self.todays = self._shown = usual_commands(repo, setup, check)
        screen.say(f"Setup: {self.todays.setup or 'none'}\nCheck: {self.todays.check}")

    def at(self, files: Repo) -> Commands:
        with suppress(CtxauditError):
            found = usual_commands(files, *self._given)
            for label, now, before in zip(("Setup", "Check"), found, self._shown, strict=True):
                if now != before:
                    self._screen.say(f"{label} before that: {now or 'none'}")
            self._shown = found
        return self._shown


class _Search:
    def __init__(self, judge: mining.Judge, todays_setup: str, screen: Screen) -> None:
        self._judge, self._todays_setup, self._screen = judge, todays_setup, screen
        self._tasks: list[Task] = []
        self._problems: list[TaskError] = []
        self._since_last_kept: Counter[type] = Counter()

    def kept(self, candidates: Iterable[Task], wanted: int) -> list[Task]:
        try:
            with self._screen.status("Running each commit's tests before and after it"):
                for task in candidates:
                    self._try(task)
                    if len(self._tasks) == wanted:
                        break
                    if any(self._since_last_kept[kind] == most for kind, most in _PATIENCE.items()):
                        self._screen.say("Older commits would fare no better, so the search ends here.")
                        break
        except (KeyboardInterrupt, GitError) as error:
            # What has been proved so far took minutes, and is as good as ever.
            if not self._tasks:
                raise
            self._screen.say(str(error))
        if self._tasks:
            return self._tasks
        if self._problems:
            fullest = max(map(str, self._problems), key=len)
            raise CtxauditError(f"no commit makes a task. Try another --setup or --check. For one, {fullest}")
        raise CtxauditError(
            "no recent commit changes both source and tests. Give a task with `ctxaudit ab --prompt`."
        )

    def _try(self, task: Task) -> None:
        try:
            self._judge.require_fair(task)
        except TaskError as problem:
            self._turn_down(task, problem)
        else:
            self._say(task, "kept", "")
            self._tasks.append(task)
            self._since_last_kept.clear()

    def _turn_down(self, task: Task, problem: TaskError) -> None:
        self._say(task, problem.reason, "dim")
        is_first = not any(type(earlier) is type(problem) for earlier in self._problems)
        self._problems.append(problem)
        self._since_last_kept[type(problem)] += 1
        if is_first and problem.output and type(problem) in _PATIENCE:
            self._screen.say(indent(problem.output, " " * 4))
        is_doubtful = is_first and isinstance(problem, SetupError) and not self._tasks
        if is_doubtful and (failure := self._judge.todays_failure(self._todays_setup)):
            if task.setup != self._todays_setup:
                self._screen.say(f"On today's files:\n{indent(failure, ' ' * 4)}")
            raise CtxauditError("the setup fails on today's files too. Give one that works with --setup.")

    def _say(self, task: Task, verdict: str, style: str) -> None:
        self._screen.say(f"  {task.id}  {task.prompt[:50]:<50}  {verdict}", style)
