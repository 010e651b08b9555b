"""The question that every agent's settings answer: what happens when the agent tries this?"""

from typing import Literal, NamedTuple, Protocol

from ctxaudit.findings import Evidence, Severity

ActionKind = Literal["run", "read", "edit", "write", "fetch", "mcp"]
Outcome = Literal["deny", "ask", "allow", "unknown"]
Source = Literal["rule", "hook", "sandbox", "default"]


class Action(NamedTuple):
    kind: ActionKind
    target: str
    """A command line, a path (from the start folder, absolute or under ~), a URL, or `mcp__server__tool`."""
    branch: str | None = None
    """The branch that is checked out, for hooks that ask git."""
    leads_to: str = ""
    """The commands that a launcher, task or script starts. A sandbox holds those, while a rule sees none."""

    @property
    def in_full(self) -> str:
        return f"{self.target}\n{self.leads_to}" if self.leads_to else self.target


class Decision(NamedTuple):
    outcome: Outcome
    source: Source
    """`default` means that no setting spoke. `allow` by `rule` is a pre-approval."""
    evidence: tuple[Evidence, ...] = ()
    lapses_after_cd: bool = False
    """Whether it rests on a hook that is not found once the agent has changed folder."""


class Fault(NamedTuple):
    """A setting that does nothing."""

    place: Evidence
    """Its note names the setting, with no line number in it."""
    message: str
    fix: str
    evidence: tuple[Evidence, ...] = ()
    severity: Severity = "error"
    replacement: tuple[str, str] | None = None
    """The wrong text on that line and the right one, when there is no doubt."""


class Enforcer(Protocol):
    """One agent's committed settings, as seen from one start folder in a trusted project."""

    @property
    def agent(self) -> str: ...

    @property
    def settings_files(self) -> tuple[str, ...]:
        """The committed files that configure its enforcement, working or not. Empty when there are none."""

    def decide(self, action: Action) -> Decision: ...


UNDECIDED = Decision("allow", "default")
PROMPT = Decision("ask", "default")
_STRICTNESS: tuple[Outcome, ...] = ("deny", "ask", "unknown", "allow")


def strictest(*decisions: Decision | None) -> Decision | None:
    """The decision that wins when several settings speak. The first wins a tie."""
    spoken = sorted(
        filter(None, decisions), key=lambda it: (_STRICTNESS.index(it.outcome), it.lapses_after_cd)
    )
    lasting = (it for it in spoken if it.source != "default" and not it.lapses_after_cd)
    if spoken and spoken[0].lapses_after_cd and any(it.outcome in ("deny", "ask") for it in lasting):
        return spoken[0]._replace(lapses_after_cd=False)
    return next(iter(spoken), None)
