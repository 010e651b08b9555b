"""Runs on disk: where they are kept, and reading them back. `load_runs` is the entry point."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ctxaudit.experiment.comparison import Comparison, Summary, compare_arms, summarise
from ctxaudit.experiment.harness import SHARED_RUNS
from ctxaudit.experiment.records import Manifest, Trial
from ctxaudit.experiment.schema import FormatError, Model
from ctxaudit.experiment.spec import REPEAT

MANIFEST, RESULT, SPENDING = "run.json", "result.json", "spending.txt"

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


def run_folders(root: Path) -> list[Path]:
    homes = private_runs(root), root.resolve() / SHARED_RUNS
    return sorted((folder for home in homes for folder in runs_in(home)), key=lambda folder: folder.name)


def runs_in(home: Path) -> list[Path]:
    return [path.parent for path in _plain_files(home, f"*/{MANIFEST}")]


def runs_at(place: Path) -> list[Path]:
    """The run that this folder is, or those that it holds."""
    place = place.resolve()
    return [place] if (place / MANIFEST).is_file() else runs_in(place)


def private_runs(root: Path) -> Path:
    """Outside the checkout, so that an experiment changes nothing in it."""
    state = Path(os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state"))
    root = root.resolve()
    return state.resolve() / "ctxaudit" / "runs" / f"{root.name}-{short_hash(str(root))}"


def load_run(folder: Path) -> Run:
    manifest = read(Manifest, folder / MANIFEST)
    arms = {arm.name: (manifest.pins_of(arm), arm.context) for arm in manifest.arms}
    commits = {task.id: task.commit for task in manifest.tasks}
    trials, found = {}, 0
    for path in _plain_files(folder, f"trials/*/{RESULT}"):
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
    for path in _plain_files(folder, SPENDING):
        with path.open("rb") as journal:
            total += sum(int(line) for line in journal if len(line) < 20 and line.strip().isdigit())
    return total / 1e6


def short_hash(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:12]


def _plain_files(folder: Path, pattern: str) -> Iterator[Path]:
    """Results may come with a stranger's repository, so none is read through a link. `folder` has none."""
    return (path for path in sorted(folder.glob(pattern)) if path.is_file() and path.resolve() == path)
