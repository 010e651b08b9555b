"""`ctxaudit ab init`."""

import argparse
from collections.abc import Iterable
from itertools import islice

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import count
from ctxaudit.cli.ab.shared import Screen, access_from, ending_in_good_order
from ctxaudit.experiment import mining
from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.experiment.models import require_pinned
from ctxaudit.experiment.results import private_runs
from ctxaudit.experiment.sandbox import open_sandbox
from ctxaudit.experiment.sandbox.scratch import scratch_folder
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.spec import Limits, Task
from ctxaudit.experiment.starter import starter_text
from ctxaudit.experiment.workspaces import Workshop
from ctxaudit.repo import edits
from ctxaudit.repo.opening import open_repository


def run(arguments: argparse.Namespace) -> int:
    repo, _ = open_repository(arguments.repo)
    if repo.exists(EXPERIMENT_FILE):
        raise CtxauditError(f"{EXPERIMENT_FILE} is already there. Move it away to start again.")
    if arguments.model:
        require_pinned(arguments.model)
    commands, screen = mining.usual_commands(repo, arguments.setup, arguments.check), Screen()
    screen.say(f"Setup: {commands.setup or 'none'}\nCheck: {commands.check}")
    with ending_in_good_order(), scratch_folder() as scratch:
        source = Source(repo, scratch)
        sandbox = open_sandbox(access_from(arguments, repo.root, private_runs(repo.root)), scratch)
        workshop = Workshop(source.store, sandbox, scratch, Limits())
        candidates = islice(mining.candidates(source, commands), arguments.commits)
        tasks = _kept((mining.judge(task, source, workshop) for task in candidates), arguments.tasks, screen)
    edits.write(repo, {EXPERIMENT_FILE: starter_text(tasks, arguments.agent, arguments.model).encode()})
    model = "" if arguments.model else " --model ID"
    print(f"Wrote {EXPERIMENT_FILE} with {count(len(tasks), 'task')}.")
    print(f"Read the prompts, then see the plan with `ctxaudit ab --dry-run{model}`.")
    return 0


def _kept(verdicts: Iterable[mining.Verdict], wanted: int, screen: Screen) -> list[Task]:
    tasks, problems = [], []
    try:
        with screen.status("Running each commit's tests before and after it"):
            for verdict in verdicts:
                screen.say(_one_line(verdict), "dim" if verdict.problem else "")
                if verdict.problem:
                    problems.append(verdict.problem)
                else:
                    tasks.append(verdict.task)
                if len(tasks) == wanted:
                    break
    except KeyboardInterrupt:
        # What has been proved so far took minutes, and is as good as ever.
        if not tasks:
            raise
    if not tasks and problems:
        fullest = max(problems, key=len)
        raise CtxauditError(f"no commit makes a task. Try another --setup or --check. For one, {fullest}")
    if not tasks:
        raise CtxauditError(
            "no recent commit changes both source and tests. Give a task with `ctxaudit ab --prompt`."
        )
    return tasks


def _one_line(verdict: mining.Verdict) -> str:
    subject, why = (text.partition("\n")[0] for text in (verdict.task.prompt, verdict.problem))
    return f"  {verdict.task.id}  {subject[:50]:<50}  {why.rstrip(':') or 'kept'}"
