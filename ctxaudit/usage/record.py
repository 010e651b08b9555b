"""What past sessions came to: the JSON of `ctxaudit usage`. It holds counts and names, and no text."""

from collections.abc import Hashable, Iterable
from datetime import date
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, Field, NonNegativeFloat, NonNegativeInt

Count = NonNegativeInt


class _Counts(BaseModel, allow_inf_nan=False):
    KEY: ClassVar[tuple[str, ...]] = ()
    """The fields that say what is counted."""

    @property
    def key(self) -> Hashable:
        return tuple(getattr(self, name) for name in self.KEY)

    def plus(self, other: Self) -> Self:
        numbers = ((name, value) for name, value in self if isinstance(value, int | float))
        sums = {name: value + getattr(other, name) for name, value in numbers if name not in self.KEY}
        return self.model_copy(update=sums)


class RuleUse(_Counts):
    KEY = ("path", "line", "act")
    path: str
    line: Count
    act: str = ""
    """What it forbids. It finds the rule again once the line has moved."""
    sessions: Count = 0
    """Those in which it was loaded."""
    attempted: Count
    blocked: Count
    declined: Count = 0
    failed: Count = 0

    @property
    def unstopped(self) -> int:
        return max(0, self.attempted - self.blocked - self.declined - self.failed)


class CommandUse(_Counts):
    KEY = ("failed", "worked", "folder")
    failed: str
    worked: str
    folder: str = ""
    sessions: Count
    calls: Count = 0
    """To the model, from the failure to what worked."""
    tokens: Count = 0
    dollars: NonNegativeFloat = 0
    unpriced_calls: Count = 0


class CheckUse(_Counts):
    edited: Count = 0
    """Sessions that changed code while a check was prescribed."""
    unchecked: Count = 0


class SkillUse(_Counts):
    KEY = ("name",)
    name: str
    offered: Count
    used: Count


class ScopedUse(_Counts):
    KEY = ("path",)
    path: str
    sessions: Count
    """Those of an agent that would load it, since it was added."""
    loaded: Count


class DocumentUse(_Counts):
    KEY = ("path",)
    path: str
    offered: Count = 0
    """Sessions whose instructions pointed to it."""
    read: Count
    edited: Count = 0
    """Those of the sessions that read it which also changed it."""


class StartCost(_Counts):
    sessions: Count = 0
    calls: Count = 0
    tokens: Count = 0
    """Summed over the calls, each of which sends the text again."""
    cached_dollars: NonNegativeFloat = 0
    uncached_dollars: NonNegativeFloat = 0
    unpriced_calls: Count = 0


class Skipped(_Counts):
    files: Count = 0
    unknown_rows: Count = 0
    damaged_lines: Count = 0


class Usage(_Counts):
    sessions: Count
    scripted: Count = 0
    """Sessions that are marked as played by a script."""
    without_instructions: Count = 0
    """Sessions whose transcripts do not say which instructions were loaded."""
    agents: dict[str, Count] = Field(default_factory=dict)
    first_day: date | None = None
    last_day: date | None = None
    rules: list[RuleUse] = Field(default_factory=list)
    commands: list[CommandUse] = Field(default_factory=list)
    check: CheckUse = Field(default_factory=CheckUse)
    skills: list[SkillUse] = Field(default_factory=list)
    scoped_rules: list[ScopedUse] = Field(default_factory=list)
    documents: list[DocumentUse] = Field(default_factory=list)
    start: StartCost = Field(default_factory=StartCost)
    skipped: Skipped = Field(default_factory=Skipped)

    def plus(self, other: Self) -> Self:
        """Two people's sessions together."""
        joined: dict[str, Any] = {
            "agents": {
                it: self.agents.get(it, 0) + other.agents.get(it, 0) for it in self.agents | other.agents
            },
            "first_day": min(filter(None, (self.first_day, other.first_day)), default=None),
            "last_day": max(filter(None, (self.last_day, other.last_day)), default=None),
        }
        for name, value in self:
            if isinstance(value, list):
                joined[name] = summed([*value, *getattr(other, name)])
            elif isinstance(value, _Counts):
                joined[name] = value.plus(getattr(other, name))
        return super().plus(other).model_copy(update=joined)


Counted = TypeVar("Counted", bound=_Counts)


def summed(rows: Iterable[Counted]) -> list[Counted]:
    """One row for each thing that is counted."""
    found: dict[Hashable, Counted] = {}
    for row in rows:
        found[row.key] = found[row.key].plus(row) if row.key in found else row
    return list(found.values())
