"""A version that a file demands, pins or runs, in the notation of any ecosystem."""

import re
from typing import Literal, NamedTuple

Version = tuple[int, ...]
_BOUND = re.compile(r"(>=?|<=?|~[>=]?|\^|={1,3}|!=|(?<=\s)-\s)?\s*v?(\d{1,9}(?:\.\d{1,9})*)[\w.*+-]*")
_UNBOUNDED = (10**9,)


class Declaration(NamedTuple):
    package: str
    constraint: str
    """As written: `^19.1`, `>=3.11,<4`, `22`."""
    path: str
    kind: Literal["requires", "pins", "runs"] = "requires"
    """A manifest requires, a version file or lock file pins, and CI or an image runs."""

    @property
    def ranges(self) -> list[tuple[Version, Version]]:
        """The lowest and highest version of each alternative. A short one stands for all that start so."""
        if self.constraint.startswith(("git", "http")) or not set(":/$").isdisjoint(self.constraint):
            return []
        return [found for part in re.split(r"\|\|?", self.constraint) if (found := _range(part))]

    @property
    def lowest(self) -> Version:
        return min(low for low, _ in self.ranges)

    def admits(self, version: Version) -> bool:
        return any(
            low[: len(version)] <= version and version[: len(high)] <= high for low, high in self.ranges
        )

    def names(self, version: Version) -> bool:
        """Whether it starts from that version, and does not merely allow it."""
        return any(low[: len(version)] == version[: len(low)] for low, _ in self.ranges)


def parsed(text: str) -> Version:
    return tuple(int(part) for part in text.split(".") if part.isdigit())


def _range(text: str) -> tuple[Version, Version] | None:
    low: Version = ()
    high: Version = _UNBOUNDED
    for sign, number in _BOUND.findall(text):
        version = parsed(number)
        if sign == "<":
            kept = version[: max((at + 1 for at, part in enumerate(version) if part), default=1)]
            high = (*kept[:-1], kept[-1] - 1)
        elif sign.strip() in ("<=", "-"):
            high = version
        elif sign != "!=":
            low = version
            if sign == "^":
                high = version[: 1 if version[0] else 2]
            elif sign in ("~>", "~="):
                high = version[:-1] or version
            elif not sign.startswith(">"):
                high = version[:2]
    return (low, high) if low else None
