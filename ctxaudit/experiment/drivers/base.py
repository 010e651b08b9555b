"""What an agent is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.models import Provider
from ctxaudit.experiment.records import Task
from ctxaudit.experiment.relay import Relay
from ctxaudit.experiment.sandbox import Cell, Finished, Sandbox
from ctxaudit.experiment.sandbox.process import after
from ctxaudit.experiment.spec import Experiment
from ctxaudit.experiment.tasks.grading import full_prompt

CLAUDE_EFFORTS = ("low", "medium", "high", "xhigh", "max")
PATIENCE_MS = 3_600_000


@dataclass(frozen=True, slots=True)
class Assignment:
    experiment: Experiment
    task: Task
    effort: str
    sandbox: Sandbox
    cell: Cell
    relay: Relay

    @property
    def prompt(self) -> str:
        return full_prompt(self.task)

    def launch(self, words: Sequence[str], variables: Mapping[str, str]) -> "Worked":
        """Run a whole agent in the sandbox, with the prompt on its standard input."""
        return Worked(
            self.sandbox.run(
                self.cell,
                words,
                self.relay.meter.must_stop,
                variables=variables,
                stdin=self.prompt.encode(errors="replace"),
                network=self.task.network,
                door=self.relay,
            )
        )


@dataclass(frozen=True, slots=True)
class Worked:
    finished: Finished
    """Its output is the transcript."""
    gave_up: bool = False


@dataclass(frozen=True, slots=True)
class Driver:
    work: Callable[[Assignment], Worked]
    version: Callable[[Experiment, Sandbox, Cell], str]
    providers: tuple[Provider, ...]
    loads_like: tuple[str, ...]
    """The agents in the load model whose files it may read."""
    efforts: tuple[str, ...] = ()
    """Empty when any is passed on."""
    always_relayed: bool = True
    """It cannot work without calling the model through the relay."""


def version_of(program: str) -> Callable[[Experiment, Sandbox, Cell], str]:
    def version(_: Experiment, sandbox: Sandbox, cell: Cell) -> str:
        finished = sandbox.run(cell, [program, "--version"], after(60))
        if finished.code != 0:
            advice = "Put it on the PATH. If it is there, show the sandbox its folder with --allow-read."
            raise CtxauditError(f"`{program} --version` fails: {finished.tail(3)}\n{advice}")
        return finished.tail(1)

    return version
