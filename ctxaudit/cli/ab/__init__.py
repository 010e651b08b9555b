"""Measure what a context file does to cost and pass rate.

examples:
  ctxaudit ab --from-commit SHA --setup CMD --check CMD --model ID   redo one commit, with and without
  ctxaudit ab init                                                   write harness/experiment.yaml
  ctxaudit ab                                                        run it, or resume it
  ctxaudit ab report                                                 show the latest run again
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.cli.options import positive

_AGENTS = ("builtin", "claude-code", "codex")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action="trials", repo=Path())
    _add_task(parser)
    _add_design(parser)
    _add_running(parser)
    _add_sandbox(parser)
    actions = parser.add_subparsers(title="other actions", metavar="{init,report}")

    about = "propose tasks from git history, and write harness/experiment.yaml"
    init = actions.add_parser("init", help=about, description=about, allow_abbrev=False)
    init.set_defaults(action="init")
    _add_repo(init)
    init.add_argument("--setup", metavar="CMD", help="default: the repository's own")
    init.add_argument(
        "--check", metavar="CMD", help="default: its own. {tests} is the test files that a commit changes"
    )
    init.add_argument(
        "--tasks", type=positive, default=20, metavar="N", help="stop at this many (default 20)"
    )
    init.add_argument(
        "--commits", type=positive, default=100, metavar="N", help="try at most this many (default 100)"
    )
    init.add_argument("--agent", choices=_AGENTS, default=_AGENTS[0])
    init.add_argument("--model", default="", metavar="ID")
    _add_sandbox(init)

    about = "show a run, or two runs and the levers that differ between them"
    report = actions.add_parser("report", help=about, description=about, allow_abbrev=False)
    report.set_defaults(action="report")
    report.add_argument(
        "runs", nargs="*", metavar="RUN", help="a run's folder, or its name (default: the latest)"
    )
    report.add_argument("--list", action="store_true", help="list the repository's runs")
    _add_repo(report)
    _add_format(report)


def run(arguments: argparse.Namespace) -> int:
    if os.name != "posix" and arguments.action != "report":
        raise CtxauditError("an experiment needs Linux or macOS. On Windows, run it in WSL.")
    code: int = import_module(f"{__name__}.{arguments.action}").run(arguments)
    return code


def _add_task(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("one task, in place of the experiment file")
    group.add_argument(
        "--from-commit", metavar="SHA", help="redo this commit, from its subject and its tests"
    )
    group.add_argument(
        "--prompt", metavar="TEXT", help="a task of your own, or better words for the commit's"
    )
    group.add_argument("--setup", metavar="CMD", help="installs what the project needs; it has the network")
    group.add_argument("--check", metavar="CMD", help="grades a trial; it must fail before the work is done")
    group.add_argument(
        "--protect", action="append", metavar="GLOB", help="restored before grading (default: tests)"
    )
    group.add_argument(
        "--network", action="store_true", default=None, help="give the agent and the check the network"
    )


def _add_design(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the experiment (these outrank the file)")
    _add_repo(group)
    group.add_argument("--file", type=Path, metavar="PATH", help="default: harness/experiment.yaml")
    group.add_argument("--task", action="append", metavar="ID", help="run only these of the file's tasks")
    group.add_argument("--agent", choices=(*_AGENTS, "command"), help="default: builtin")
    group.add_argument(
        "--command", metavar="TEMPLATE", help="any other agent, with {prompt}, {model} and {effort}"
    )
    group.add_argument("--model", metavar="ID", help="the full id; an alias is refused")
    group.add_argument(
        "--price", metavar="IN,OUT", help="US dollars a million tokens, in place of list prices"
    )
    group.add_argument("--effort", metavar="LEVEL")
    arms = "without (the default), repeat, pruned, sections, skills, section:FILE#HEADING, skill:NAME, "
    group.add_argument("--arm", action="append", help=arms + "revision:REF, patch:FILE or effort:LEVEL")
    group.add_argument("--allow-leaks", action="store_true", help="keep tasks that the context gives away")
    group.add_argument("--repeats", type=positive, metavar="N", help="of each task in each arm (default 10)")
    group.add_argument("--seed", type=int, metavar="N", help="for the order of the trials (default 1)")
    group.add_argument("--turns", type=positive, metavar="N", help="model calls in a trial (default 60)")
    group.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="for the agent in a trial (default 900)"
    )
    group.add_argument("--trial-cost", type=float, metavar="USD", help="for each trial (default 2)")
    group.add_argument("--max-cost", type=float, metavar="USD", help="stop the run here")


def _add_running(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running it")
    group.add_argument("--yes", action="store_true", help="start without asking")
    group.add_argument(
        "--dry-run", action="store_true", help="test the tasks, show the plan, and spend nothing"
    )
    group.add_argument("--again", action="store_true", help="start anew although the same run has finished")
    group.add_argument(
        "--jobs", type=positive, metavar="N", help="trials at a time (default 1, or the cluster's threads)"
    )
    group.add_argument(
        "--scheduler", metavar="ADDRESS", help="run the trials on this dask.distributed cluster"
    )
    group.add_argument("--results", type=Path, metavar="DIR", help="default: under ~/.local/state/ctxaudit")
    _add_format(group)


def _add_sandbox(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the sandbox")
    group.add_argument(
        "--allow-read", action="append", default=[], type=Path, metavar="PATH", help="show it this too"
    )
    group.add_argument(
        "--pass-env", action="append", default=[], metavar="NAME", help="give it this variable"
    )
    group.add_argument(
        "--setup-secret",
        action="append",
        default=[],
        metavar="NAME",
        help="give only the setup this variable",
    )
    group.add_argument(
        "--no-sandbox", action="store_true", help="let the repository's code and the agent run as you"
    )


def _add_repo(parser: argparse._ActionsContainer) -> None:
    # With no default of its own, an action keeps the value given before its name.
    parser.add_argument(
        "--repo", type=Path, default=argparse.SUPPRESS, metavar="PATH", help="default: this one"
    )


def _add_format(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--format", choices=("text", "json", "markdown", "html"), default="text")
