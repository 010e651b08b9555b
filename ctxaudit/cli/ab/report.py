"""`ctxaudit ab report`."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.folders import run_folders, runs_at
from ctxaudit.experiment.reporting import html, json, markdown, text
from ctxaudit.experiment.results import Run, load_run, load_runs
from ctxaudit.output import layout
from ctxaudit.output.json import dump
from ctxaudit.repo.opening import open_repository

EXIT_UNFINISHED = 1


def run(arguments: argparse.Namespace) -> int:
    root = open_repository(arguments.repo)[0].root
    if len(arguments.runs) > 2:
        raise CtxauditError("name one run, or two to compare")
    if arguments.list:
        runs, problems = load_runs(root)
        layout.show(
            layout.Line("", (line,)) for line in [*map(_one_line, runs), *problems] or ["No runs yet."]
        )
        return 0
    runs = [load_run(_folder(root, name)) for name in arguments.runs or [""]]
    show(runs, arguments.format)
    return 0 if all(run.is_complete for run in runs) else EXIT_UNFINISHED


def show(runs: Sequence[Run], style: str) -> None:
    if style == "text":
        layout.show(text.report_lines(runs))
    elif style == "json":
        sys.stdout.write(dump(json.report_record(runs)))
    else:
        sys.stdout.buffer.write((html if style == "html" else markdown).report_page(runs).encode())


def _folder(root: Path, name: str) -> Path:
    """The latest run that the name fits: a run's folder, a folder of runs, or part of a run's name."""
    found = (name and runs_at(Path(name))) or [folder for folder in run_folders(root) if name in folder.name]
    if not found:
        what = f"no run is named '{name}'. `ctxaudit ab report --list` lists them"
        raise CtxauditError(
            what if name else f"{root} has no runs yet. `ctxaudit ab --help` shows how to start one"
        )
    return found[-1]


def _one_line(run: Run) -> str:
    pins = run.manifest.pins
    arms = ", ".join(arm.name for arm in run.manifest.arms[1:])
    model = "scripted" if pins.scripted else pins.model
    return f"{run.folder.name}  {pins.agent}, {model}  {run.graded}/{run.manifest.size} trials  {arms}"
