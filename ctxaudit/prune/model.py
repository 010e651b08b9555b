"""What pruning proposes. Line numbers are those of the files as saved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ctxaudit.findings import Finding, LineRange
from ctxaudit.moves.holds import Hold


@dataclass(frozen=True, slots=True)
class Target:
    """How much each agent may load at start: a number of tokens, or a percentage of what it loads now."""

    amount: int
    is_percentage: bool = False

    def tokens(self, now: int) -> int:
        return now * self.amount // 100 if self.is_percentage else self.amount


@dataclass(frozen=True, slots=True)
class Move:
    """A section that goes to another file, or an import that becomes a pointer to one."""

    path: str
    lines: tuple[LineRange, ...]
    to: str
    title: str
    reason: str
    tokens: int
    staying: tuple[LineRange, ...] = ()
    """The lines of the section that also stay behind."""

    def held(self, reason: str) -> list[Hold]:
        """For `prune(held=...)`, to get a plan without this move."""
        return [Hold(self.path, first, last, reason) for first, last in self.lines]


@dataclass(frozen=True, slots=True)
class Cut:
    path: str
    lines: tuple[LineRange, ...]
    """With the headings and lead-ins that go along."""
    rule: str
    reason: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Addition:
    path: str
    text: str
    reason: str
    tokens: int


@dataclass(frozen=True, slots=True)
class FileTotal:
    path: str
    before: int
    after: int


@dataclass(frozen=True, slots=True)
class Obstacle:
    """Text that still loads at start, and why."""

    path: str
    line: int | None
    title: str
    reason: str
    tokens: int


@dataclass(frozen=True, slots=True)
class Start:
    """What one agent loads in every session."""

    agent: str
    title: str
    before: int
    after: int
    target: int
    obstacles: tuple[Obstacle, ...] = ()
    """Heaviest first. Empty when the target is met."""


@dataclass(frozen=True)
class Pruning:
    changes: Mapping[str, bytes | None]
    """New contents by path, with None for a deletion, for `edits.patch`, `edits.write` or an `Overlay`."""
    created: Sequence[str]
    """Those of the changed files that are new."""
    moves: Sequence[Move]
    cuts: Sequence[Cut]
    additions: Sequence[Addition]
    left: Sequence[Finding]
    """What takes a person's judgement: stale references, conflicts, and lines that are redundant in part."""
    skipped: Sequence[Obstacle]
    """Start-up text that is not ours to edit, and files that are left for a patch of their own."""
    held: Sequence[Hold]
    """Those of the caller's holds that stopped a move or a cut."""
    starts: Sequence[Start]
    totals: Sequence[FileTotal]
    """Tokens in each instruction file, import and rule, and in any other context file that changes."""
    places: Mapping[tuple[str, int], tuple[str, int]]
    """For a path and line of the changed files, where that text stands afterwards."""

    @property
    def tokens_saved(self) -> int:
        """By moves and cuts, without what the pointers and additions cost."""
        return sum(move.tokens for move in self.moves) + sum(cut.tokens for cut in self.cuts)

    @property
    def tokens_before(self) -> int:
        return sum(total.before for total in self.totals)

    @property
    def tokens_after(self) -> int:
        return sum(total.after for total in self.totals)
