"""What a check reports."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
LineRange = tuple[int, int]
"""First and last line, counted from 1, both included."""


@dataclass(frozen=True, slots=True)
class Evidence:
    """A place in the repository, and what it shows."""

    path: str
    line: int | None
    note: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    path: str
    line: int
    end_line: int
    message: str
    fix: str
    """One sentence. Any further lines are text to paste as it stands."""
    evidence: tuple[Evidence, ...]
    identity: str
    """What tells this finding from others of its rule in its file. Free of line numbers and counts."""
    tokens: int = 0
    """The tokens at stake."""
    subject: str | None = None
    verdict: str | None = None
    cuts: tuple[LineRange, ...] = ()
    """Lines that can be deleted with nothing lost."""
    addition: str | None = None
    """A Markdown line that settles the finding when added to the file."""
    addition_path: str | None = None
    """The file to add it to, when that is not `path`. It may not exist yet."""
    replacement: tuple[str, str] | None = None
    """Text on `line`, and what settles the finding when put in its place."""
    fingerprint: str = ""
    """Set by the audit."""

    def reaches(self, level: str) -> bool:
        return level in SEVERITIES[SEVERITIES.index(self.severity) :]
