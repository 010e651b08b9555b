"""`ctxaudit ab`: plan, confirm, run, report."""

import argparse
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.util import find_spec
from pathlib import Path

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Column, Table

from ctxaudit.base.errors import CtxauditError
from ctxaudit.cli.ab.design import experiment_from, own_experiment
from ctxaudit.cli.ab.report import EXIT_UNFINISHED, show
from ctxaudit.cli.ab.shared import Screen, access_from, ending_in_good_order
from ctxaudit.experiment.briefing import briefing
from ctxaudit.experiment.folders import private_runs
from ctxaudit.experiment.job import Job, make_job
from ctxaudit.experiment.journal import open_journal
from ctxaudit.experiment.objects import Store
from ctxaudit.experiment.observer import Observer
from ctxaudit.experiment.plan import Plan, make_plan
from ctxaudit.experiment.pools import Pool, local_pool
from ctxaudit.experiment.results import load_run
from ctxaudit.experiment.runner import Runner, Stop
from ctxaudit.experiment.sandbox.scratch import scratch_folder
from ctxaudit.experiment.source import Source
from ctxaudit.experiment.wording import dollars
from ctxaudit.output.terminal import visible
from ctxaudit.repo.opening import open_repository

_PACE_SECONDS = 4 * 3600
"""Time left is judged by the pace over this long, since a single trial can take minutes."""


def run(arguments: argparse.Namespace) -> int:
    repo, _ = open_repository(arguments.repo)
    home, screen = (arguments.results or private_runs(repo.root)).resolve(), Screen()
    with ending_in_good_order(), scratch_folder() as scratch:
        source = Source(repo, scratch, _withheld(arguments, repo.root, home))
        job = _job(arguments, source, home)
        with _pool(arguments.scheduler, job, source.store, scratch) as pool:
            plan = make_plan(job, pool.pins(), home, arguments.again, own_experiment(source))
            if not plan.left:
                screen.say("This run has finished. --again starts it anew, and more --repeats extend it.\n")
                return _conclude(plan, None, arguments.format, screen)
            if not arguments.dry_run:
                pool.require_key()
            plan = _proved(job, plan, pool, screen)
            if arguments.dry_run:
                return 0
            if not (arguments.yes or plan.manifest.pins.scripted or _confirmed(screen)):
                return EXIT_UNFINISHED
            stop = _carry_out(job, plan, pool, Observer(job, repo), screen)
    return _conclude(plan, stop, arguments.format, screen)


def _withheld(arguments: argparse.Namespace, root: Path, home: Path) -> list[str]:
    """The experiment's own files that lie in the repository."""
    if root.is_relative_to(home):
        raise CtxauditError("--results needs a folder of its own, such as harness/runs")
    ours = [path.resolve() for path in (home, arguments.file) if path]
    return [path.relative_to(root).as_posix() for path in ours if path.is_relative_to(root)]


def _job(arguments: argparse.Namespace, source: Source, home: Path) -> Job:
    access = access_from(arguments, source.repo.root, home)
    jobs = arguments.jobs or (0 if arguments.scheduler else 1)
    return make_job(experiment_from(arguments, source), source, access, jobs, arguments.allow_leaks)


def _pool(address: str | None, job: Job, store: Store, scratch: Path) -> AbstractContextManager[Pool]:
    if not address:
        return local_pool(job, store, scratch)
    if not find_spec("distributed"):
        raise CtxauditError("--scheduler needs dask.distributed. Install ctxaudit with its `cluster` extra.")
    from ctxaudit.experiment.cluster import cluster_pool

    return cluster_pool(job, store, address)


def _proved(job: Job, plan: Plan, pool: Pool, screen: Screen) -> Plan:
    """Tests the tasks, and shows the plan."""
    with screen.status("Setting up each task, and testing its check"):
        vetting = {task: pool.vet(task) for task in job.tasks}
        proofs = {task: future.result() for task, future in vetting.items()}
    plan = plan.proved(proofs, job.leaks)
    table = Table.grid(Column(style="bold", no_wrap=True), Column(overflow="fold"), padding=(0, 2))
    for label, text in briefing(job, plan, proofs):
        if screen.is_terminal:
            table.add_row(label, visible(text))
        else:
            screen.say(f"{label:<10}{text}")
    screen.print(table, "")
    return plan


def _confirmed(screen: Screen) -> bool:
    if not sys.stdin.isatty():
        raise CtxauditError("nothing was spent. There is no terminal to ask, so add --yes to start.")
    screen.print("Start? [y/N] ", end="")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _carry_out(job: Job, plan: Plan, pool: Pool, observer: Observer, screen: Screen) -> Stop | None:
    try:
        with open_journal(plan.folder, plan.manifest) as journal, _progress(job, plan, screen) as on_progress:
            return Runner(job, plan, pool, journal, observer).run(on_progress)
    except KeyboardInterrupt:
        screen.say("Interrupted. The finished trials are kept, and the same command resumes the run.")
        raise


def _conclude(plan: Plan, stop: Stop | None, style: str, screen: Screen) -> int:
    result = load_run(plan.folder)
    if result.graded or not stop:
        show([result], style)
    if stop and stop.is_failure:
        raise CtxauditError(f"the run stopped: {stop.reason}")
    if stop:
        screen.say(f"Stopped: {stop.reason}", "yellow")
    return 0 if result.is_complete else EXIT_UNFINISHED


@contextmanager
def _progress(job: Job, plan: Plan, screen: Screen) -> Iterator[Callable[[int, float], None]]:
    """A bar on a terminal, and a line for each trial in a log."""
    pins, size = plan.manifest.pins, plan.manifest.size
    money = f"{{}} of at most {dollars(plan.budget)}" if job.tariff.is_known else "cost unknown"
    money += " (scripted)" if pins.scripted else ""
    columns = (
        BarColumn(30),
        MofNCompleteColumn(),
        TextColumn("{task.description}"),
        TimeRemainingColumn(),
        "left",
    )
    logged = len(plan.finished)
    with Progress(
        *columns,
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
        speed_estimate_period=_PACE_SECONDS,
    ) as bar:
        task = bar.add_task("", total=size, completed=logged)

        def on_progress(done: int, spent: float) -> None:
            nonlocal logged
            text = f"trials, {money.format(dollars(spent))}"
            bar.update(task, completed=done, description=f"{text},")
            if bar.disable and done != logged:
                screen.say(f"{done}/{size} {text}")
                logged = done

        yield on_progress
