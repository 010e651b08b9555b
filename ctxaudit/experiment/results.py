"""Reading runs back from disk. `load_runs` is the entry point."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ctxaudit.experiment.comparison import Comparison, Summary, compare_arms, summarise
from ctxaudit.experiment.decision import Decision, decide
from ctxaudit.experiment.folders import MANIFEST, RESULT, SPENDING, plain_files, run_folders
from ctxaudit.experiment.records import Manifest, Trial
from ctxaudit.experiment.schema import FormatError, Model
from ctxaudit.experiment.spec import REPEAT

Record = TypeVar("Record", bound=Model)


@dataclass(frozen=True)
class Run:
    folder: Path
    manifest: Manifest
    trials: Sequence[Trial]
    set_aside: int = 0
    """Results in the folder that were made under other pins, or belong to no trial of this run."""

    @cached_property
    def summaries(self) -> list[Summary]:
        return [summarise(arm, self.trials) for arm in self.manifest.arms]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Each arm against the baseline. `arm.piece` is the section or skill that it left out, if any."""
        return compare_arms(self.manifest, self.trials)

    @cached_property
    def decisions(self) -> list[Decision]:
        """One for each arm that differs from the baseline."""
        tested = (comparison for comparison in self.comparisons if comparison.arm.name != REPEAT)
        return [decide(comparison, self.manifest, self.summaries, self.is_complete) for comparison in tested]

    @property
    def noise_floor(self) -> Comparison | None:
        """The baseline against its own repeat, when the run has one."""
        return next((comparison for comparison in self.comparisons if comparison.arm.name == REPEAT), None)

    @property
    def graded(self) -> int:
        return sum(trial.outcome != "error" for trial in self.trials)

    @property
    def is_complete(self) -> bool:
        return self.graded >= self.manifest.size

    @cached_property
    def spent(self) -> float | None:
        """Every call, those of interrupted and retried attempts too. None when any price is unknown."""
        if any(trial.cost is None and trial.outcome != "error" for trial in self.trials):
            return None
        return max(spending(self.folder), sum(trial.cost or 0 for trial in self.trials))


def load_runs(root: Path) -> tuple[list[Run], list[str]]:
    """The runs of the repository at `root`, oldest first, and why each unreadable one was left out."""
    runs, problems = [], []
    for folder in run_folders(root):
        try:
            runs.append(load_run(folder))
        except FormatError as error:
            problems.append(str(error))
    return sorted(runs, key=lambda run: run.manifest.started), problems


def load_run(folder: Path) -> Run:
    manifest = read(Manifest, folder / MANIFEST)
    arms = {arm.name: (manifest.pins_of(arm), arm.context) for arm in manifest.arms}
    commits = {task.id: task.commit for task in manifest.tasks}
    trials, found = {}, 0
    for path in plain_files(folder, f"trials/*/{RESULT}"):
        trial, found = read(Trial, path), found + 1
        pins, context = arms.get(trial.arm, (None, None))
        if (trial.pins, trial.context, trial.commit) == (pins, context, commits.get(trial.task)):
            # One copy of the pins serves all of an arm's trials.
            trials[trial.task, trial.arm, trial.repeat] = trial.model_copy(update={"pins": pins})
    return Run(folder, manifest, list(trials.values()), found - len(trials))


def read(kind: type[Record], path: Path) -> Record:
    try:
        return kind.versioned(json.loads(path.read_bytes()), str(path))
    except OSError as error:
        raise FormatError(f"{path} cannot be read ({error.strerror})") from error
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{path} is not JSON ({error})") from error


def spending(folder: Path) -> float:
    """The journal has a line for each call, in millionths of a dollar. A kill may have cut the last."""
    total = 0
    for path in plain_files(folder, SPENDING):
        with path.open("rb") as journal:
            total += sum(int(line) for line in journal if len(line) < 20 and line.strip().isdigit())
    return total / 1e6
