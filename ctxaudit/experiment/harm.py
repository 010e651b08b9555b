"""The text that a model's run showed to be needed, which `prune` therefore leaves alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ctxaudit.experiment.folders import run_folders
from ctxaudit.prune import Hold
from ctxaudit.repo import Repo

if TYPE_CHECKING:
    from ctxaudit.experiment.records import Arm
    from ctxaudit.experiment.results import Run


def measured_harm(repo: Repo) -> list[Hold]:
    # Most repositories have no runs, and need not pay for importing what reads them.
    if not run_folders(repo.root):
        return []
    from ctxaudit.experiment.results import load_runs

    return holds(repo, load_runs(repo.root)[0])


def holds(repo: Repo, runs: Sequence[Run]) -> list[Hold]:
    """A hold lasts until its text is edited, or until a later run shows that the text can go."""
    found: dict[tuple[str, int], Hold] = {}
    for run in (run for run in runs if not run.manifest.pins.scripted):
        for decision in run.decisions:
            reason = f"the run of {run.manifest.started[:10]} found that, {decision.reason}"
            is_settled = decision.is_harm or decision.verdict == "cut"
            for path, line, end_line in _taken(repo, run, decision.arm) if is_settled else ():
                if decision.is_harm:
                    found[path, line] = Hold(path, line, end_line, reason)
                else:
                    found.pop((path, line), None)
    return list(found.values())


def _taken(repo: Repo, run: Run, arm: Arm) -> Iterator[tuple[str, int, int]]:
    from ctxaudit.experiment.context import context_paths, is_todays
    from ctxaudit.experiment.pieces import lines_now

    for piece in (arm.piece,) if arm.piece else arm.changes:
        if lines := lines_now(repo, piece):
            yield piece.path, *lines
    # Such a result of the first release does not say what was pruned, so all of the context is in question.
    if arm.kind == "pruned" and arm.tokens is None and is_todays(repo, run.manifest.arms[0].context):
        yield from ((path, 1, (repo.text(path) or "").count("\n") + 1) for path in context_paths(repo))
