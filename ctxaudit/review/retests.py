"""The `ab` command that re-tests pieces. None is suggested that would be refused."""

import shlex
from collections.abc import Iterable, Sequence
from functools import cached_property

from ctxaudit.agents.loading import reads
from ctxaudit.experiment.context import context_paths, moved_text
from ctxaudit.experiment.harness import EXPERIMENT_FILE, SHARED_RUNS
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.spec import REPEAT, Experiment
from ctxaudit.repo import Repo
from ctxaudit.review.measurements import latest_run
from ctxaudit.review.pieces import Piece

_MOST_ARMS = 5


class Retests:
    def __init__(self, repo: Repo, experiment: Experiment | None, runs: Sequence[Run]) -> None:
        self._repo, self._experiment = repo, experiment
        self._latest = latest_run(runs, experiment)

    @property
    def obstacle(self) -> str:
        """What to do before any piece can be re-tested. Empty when there is nothing."""
        if not (experiment := self._experiment):
            return "A re-test needs tasks, so run `ctxaudit ab init` first"
        has_model = experiment.model or experiment.agent == "command" or self._latest
        return "" if has_model else f"Name the model in {EXPERIMENT_FILE} first"

    def command(self, pieces: Iterable[Piece]) -> str:
        """For the first few of those that the experiment's agent loads. Empty when that is none."""
        if not self._experiment or self.obstacle:
            return ""
        arms = list(dict.fromkeys(p.arm for p in pieces if p.arm and self._is_loaded(p.path)))[:_MOST_ARMS]
        words = ["ctxaudit", "ab", *(word for arm in (*arms, REPEAT) for word in ("--arm", arm)), "--again"]
        if self._latest and not self._experiment.model and (pins := self._latest.manifest.pins).model:
            words += ["--model", pins.model, *(["--price", pins.price] if pins.price else [])]
        if self._latest and self._latest.folder.parent == self._repo.root.resolve() / SHARED_RUNS:
            words += ["--results", SHARED_RUNS]
        return shlex.join(words) if arms else ""

    def _is_loaded(self, path: str) -> bool:
        from ctxaudit.experiment.drivers import DRIVERS

        assert self._experiment
        folders = {"", self._scopes[path]} if path in self._scopes else ()
        agents = DRIVERS[self._experiment.agent].loads_like
        return path in moved_text(self._repo) or any(
            reads(self._repo, agent, folder, path) for agent in agents for folder in folders
        )

    @cached_property
    def _scopes(self) -> dict[str, str]:
        return context_paths(self._repo)
