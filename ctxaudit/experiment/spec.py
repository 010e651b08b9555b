"""The experiment as its author describes it, in harness/experiment.yaml or on the command line."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from ctxaudit.config import ConfigError, require_known
from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.experiment.schema import FORMAT, FormatError, Model
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MalformedData, parse_yaml

BASELINE, REPEAT = "with", "repeat"
ARM_KINDS = {
    BASELINE: "",
    "without": "",
    REPEAT: "",
    "pruned": "",
    "sections": "",
    "skills": "",
    "section": "FILE#HEADING",
    "skill": "NAME",
    "revision": "REF",
    "patch": "FILE",
    "effort": "LEVEL",
}
"""Each kind, and what follows its colon."""
CHANGE_KINDS = ("pruned", "patch", "revision")
"""Arms that try another version of the context."""
TEST_PATTERNS = (
    *("test/", "tests/", "__tests__/", "spec/", "testdata/", "__snapshots__/"),
    *("test_*.py", "conftest.py", "pytest.ini", "*_test.*", "*_spec.*", "*.test.*", "*.spec.*"),
)

AgentName = Literal["builtin", "claude-code", "codex", "command"]


def _arm(name: str) -> str:
    kind, _, argument = name.partition(":")
    try:
        wanted = ARM_KINDS[require_known("arm", kind, ARM_KINDS)]
    except ConfigError as error:
        raise ValueError(str(error)) from error
    if bool(wanted) != bool(argument):
        raise ValueError(f"write the arm '{name}' as {kind}{':' if wanted else ''}{wanted}")
    return name


def _quoted(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError("YAML read this as a number or a boolean. Put it in quotes")
    return value


Text = Annotated[str, Field(pattern=r"^[^\x00]*$"), BeforeValidator(_quoted)]
Filled = Annotated[Text, Field(min_length=1)]


class _Part(Model):
    model_config = ConfigDict(
        extra="forbid", alias_generator=lambda name: name.replace("_", "-"), populate_by_name=True
    )


class Task(_Part):
    id: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.-]{0,59}$"), BeforeValidator(_quoted)]
    commit: Text = ""
    """Where the agent starts. Empty means the working tree."""
    prompt: Filled
    setup: Text = ""
    check: Filled
    protected: tuple[Filled, ...] = TEST_PATTERNS
    """Gitignore patterns. The files are the reference's, if there is one."""
    reference: Text = ""
    """A commit that solves the task, or a .patch or .diff file that does."""
    network: bool = False


class Limits(_Part):
    """For each trial."""

    turns: int = Field(default=60, gt=0)
    seconds: float = Field(default=900, gt=0)
    cost: float = Field(default=2, gt=0)
    check_seconds: float = Field(default=600, gt=0)
    setup_seconds: float = Field(default=1800, gt=0)


class Price(_Part):
    """US dollars for a million tokens. Cached tokens cost what other input does, unless they are given."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cache_read: float | None = Field(default=None, ge=0)
    cache_write: float | None = Field(default=None, ge=0)

    def __str__(self) -> str:
        return ",".join("" if rate is None else f"{rate:g}" for _, rate in self).rstrip(",")


class ScriptRule(_Part):
    when: Text = ""
    chance: float = Field(default=1, ge=0, le=1)
    run: tuple[Filled, ...]


class Experiment(_Part):
    format: int = FORMAT
    agent: AgentName = "builtin"
    command: Text = ""
    model: Text = ""
    price: Price | None = None
    effort: Text = ""
    repeats: int = Field(default=10, gt=0, le=10_000)
    seed: int = 1
    max_cost: float | None = Field(default=None, gt=0)
    limits: Limits = Field(default_factory=Limits)
    arms: tuple[Annotated[Text, AfterValidator(_arm)], ...] = ("without",)
    """Each is compared with the baseline, which always runs."""
    tasks: tuple[Task, ...] = Field(min_length=1)
    script: tuple[ScriptRule, ...] = ()
    """Plays the model, so that an experiment can be rehearsed with no key."""

    @property
    def limits_cost(self) -> bool:
        """Whether the user has set a limit on cost, which must then hold."""
        return bool(self.max_cost) or "cost" in self.limits.model_fields_set

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if len({task.id.casefold() for task in self.tasks}) < len(self.tasks):
            raise ValueError("two tasks have the same id")
        if (self.agent == "command") != bool(self.command):
            raise ValueError("`agent: command` and a `command` template go together")
        if not set(self.arms) - {BASELINE}:
            raise ValueError("name at least one arm to compare with the baseline")
        return self


def parse_experiment(text: str, source: str) -> Experiment:
    try:
        return Experiment.versioned(parse_yaml(text), source)
    except MalformedData as error:
        raise FormatError(f"{source}:{error.line}: {error}") from error


def load_experiment(repo: Repo) -> Experiment | None:
    """The repository's own experiment, if it has one. Raises CtxauditError when that is malformed."""
    if not repo.exists(EXPERIMENT_FILE):
        return None
    return parse_experiment(repo.read_text(EXPERIMENT_FILE), EXPERIMENT_FILE)
