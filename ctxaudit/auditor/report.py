"""The result of an audit."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.loading import Context, load
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.credentials import masked_lines
from ctxaudit.documents import document
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.repo import Repo


class TokenChange(NamedTuple):
    """What one agent loads at every start, before and after."""

    agent: str
    title: str
    before: int
    after: int

    @property
    def added(self) -> int:
        return self.after - self.before


class Deletion(NamedTuple):
    """Something that agents were told before a change, and no longer are. The line is in the earlier file."""

    kind: Literal["security rule", "command"]
    path: str
    line: int
    text: str
    now: str = ""
    """The wording that took its place."""
    agents: tuple[str, ...] = ()
    """Those that lose it, when others still load it or another file still has it."""
    fix: str = ""
    """How to bring it back from a file that still has it."""


class Comparison(NamedTuple):
    """How the present differs from an earlier commit."""

    base: str
    worse: frozenset[str]
    """Fingerprints of the reported findings that were there before, in a milder form."""
    old: tuple[Finding, ...]
    fixed: tuple[Finding, ...]
    deleted: tuple[Deletion, ...]
    tokens: tuple[TokenChange, ...]
    edited: tuple[str, ...]
    """Context files that were added, changed or removed."""
    waivers: tuple[Evidence, ...]
    """Suppression comments that were added, and settings of ours that changed."""


@dataclass(frozen=True)
class Report:
    findings: tuple[Finding, ...]
    """Worst first, with credentials masked. In a comparison, only those that are new or worse."""
    files: tuple[str, ...]
    """The context files that were audited."""
    facts: Facts = field(repr=False, compare=False)
    suppressed: tuple[Finding, ...] = ()
    """What comments and per-file ignores left out."""
    notices: tuple[str, ...] = ()
    """Faults in how the audit itself was set up, such as a misspelt suppression."""
    folder: str = ""
    """Where the agents are taken to start."""
    comparison: Comparison | None = None

    @property
    def contexts(self) -> list[Context]:
        """What each agent in use loads."""
        repo = self.facts.repo
        return [load(repo, agent, self.folder) for agent in agents_in_use(repo, self.facts.config)]

    def fails(self, level: str) -> bool:
        """Whether a finding is at or above this level. None reaches `never`."""
        return any(finding.reaches(level) for finding in self.findings)

    def lines_of(self, finding: Finding) -> Sequence[str]:
        """The lines that a finding points at. They are not for showing: see `excerpt`."""
        return _lines(self.facts.repo, finding.path)[finding.line - 1 : finding.end_line]

    def excerpt(self, finding: Finding) -> Sequence[str]:
        """The same, with credentials masked."""
        lines = _lines(self.facts.repo, finding.path)
        return masked_lines(lines, finding.line - 1, finding.end_line)


def _lines(repo: Repo, path: str) -> Sequence[str]:
    parsed = None if holds_secrets(repo.resolve(path) or path) else document(repo, path)
    return parsed.lines if parsed else ()
