"""What is written to disk. Later releases must read it: add fields with defaults, and rename none."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt

from ctxaudit.experiment.schema import FORMAT, Model

Outcome = Literal["passed", "failed", "error"]
Ending = Literal[
    "finished",
    "gave-up",
    "turn-limit",
    "cost-limit",
    "context-limit",
    "output-limit",
    "refusal",
    "timeout",
    "broken-stream",
    "api-error",
    "infrastructure-error",
]


class Pins(Model):
    """The levers that are held still. Trials are compared only under equal pins."""

    agent: str
    agent_version: str
    model: str
    effort: str
    """Empty for the agent's default."""
    endpoint: str
    scripted: bool
    """A script played the model, so the numbers say nothing about any model."""
    machine: str
    sandbox: str
    limits: dict[str, float]
    jobs: int
    price: str = ""
    """The model's, as `--price` takes it. Empty for list prices."""


class Piece(Model):
    """The section or skill that an arm leaves out."""

    kind: Literal["section", "skill"]
    path: str
    name: str
    """The heading, or the skill's folder."""
    line: int
    tokens: int
    digest: str
    guard: bool
    """It holds a security rule, so no result makes it safe to remove."""


class Arm(Model):
    name: str
    context: str
    """The hash of the context files: git's id for the tree that holds only them."""
    effort: str
    piece: Piece | None = None
    documents: str = ""
    """Git's id for the tree of the documents that the context points to, if there are any."""
    changes: tuple[Piece, ...] = ()
    """The baseline's sections, each without its subsections, from which the arm takes or rewords text."""
    guard: bool = False
    """It lacks a security rule that the baseline has."""
    tokens: int | None = None
    """What the agent starts each session with."""

    @property
    def kind(self) -> str:
        return self.name.partition(":")[0]


class Grading(Model):
    """What the reference does to the check. Tests are named as the check lists them."""

    must_pass: tuple[str, ...] = ()
    """The tests that it turns from failing to passing. None when the check lists no tests."""
    keep_passing: tuple[str, ...] = ()
    exit_code_counts: bool = True
    """False when the check fails even with the reference, so that the tests alone decide."""
    listing: str = ""
    """The options that make the check list its tests."""
    files: tuple[str, ...] = ()
    """The test files that it adds or changes."""


class Task(Model):
    id: str
    commit: str
    """Empty when the task starts from the working tree."""
    tree: str
    """What the agent starts from, less the context."""
    prompt: str
    setup: str
    check: str
    protected: tuple[str, ...]
    network: bool
    grading: Grading = Field(default_factory=Grading)


class Manifest(Model):
    format: int = FORMAT
    started: str
    """UTC, as in 2027-01-31T09:30:00.250Z. Runs are ordered by it, and two can start in one second."""
    identity: str
    """A hash of the pins, the seed, the tasks and the arms. A command resumes the run that has its own."""
    pins: Pins
    seed: int
    tasks: tuple[Task, ...] = Field(min_length=1)
    arms: tuple[Arm, ...] = Field(min_length=1)
    """The first is the baseline."""
    repeats: int = Field(gt=0)
    overridden: dict[str, str] = Field(default_factory=dict)
    """The agent, model or effort of the repository's experiment file, where this run used another."""
    caveats: tuple[str, ...] = ()
    """Tasks that were left out, and commands of the context that the sandbox cannot run."""

    @property
    def size(self) -> int:
        return len(self.tasks) * len(self.arms) * self.repeats

    def pins_of(self, arm: Arm) -> Pins:
        return self.pins.model_copy(update={"effort": arm.effort})


class Tokens(Model):
    input: NonNegativeInt = 0
    """Cached tokens included."""
    cache_read: NonNegativeInt = 0
    cache_write: NonNegativeInt = 0
    output: NonNegativeInt = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(**{name: value + getattr(other, name) for name, value in self})


class Observation(Model):
    """One thing that the agent did in a trial."""

    kind: Literal["failed", "read", "skill", "pointer", "ban", "denied", "unchecked"]
    name: str = ""
    """A command, a file, a skill or a rule's place."""
    detail: str = ""
    """What worked in place of a failed command, or that an attempt at a banned act was blocked."""


class Trial(Model):
    format: int = FORMAT
    task: str
    arm: str
    repeat: int
    pins: Pins
    commit: str
    context: str
    outcome: Outcome
    ending: Ending
    cost: NonNegativeFloat | None = None
    """In US dollars. None when the price is unknown."""
    tokens: Tokens = Field(default_factory=Tokens)
    turns: NonNegativeInt = 0
    seconds: NonNegativeFloat = 0
    models: tuple[str, ...] = ()
    """Those that answered, by the API's own account."""
    restored: tuple[str, ...] = ()
    """Protected files that the agent changed, added or removed."""
    errors: tuple[str, ...] = ()
    """What went wrong in each attempt that did not count."""
    pricing: tuple[str, ...] = ()
    """Wherever the cost rests on more than a reply's own usage at its own model's price."""
    incidents: dict[str, NonNegativeInt] = Field(default_factory=dict)
    """Calls that were retried after the API had started on them, and replies that were cut off."""
    observations: tuple[Observation, ...] | None = None
    """None when the agent's tool calls were not seen."""
