"""Whether an agent's settings stop what a rule forbids."""

import shlex
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.enforcement import Action, Decision
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.registry import agent_named
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import listed
from ctxaudit.findings import Evidence
from ctxaudit.policy.model import Danger, Spelling, is_stopped, run
from ctxaudit.policy.risks import sample_of
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.following import calls_in, follow

Coverage = Literal["enforced", "partial", "unenforced", "contradicted", "unverified", "advisory"]
FAILING: tuple[Coverage, ...] = ("partial", "unenforced", "contradicted")
_COMMIT = run("git commit -m wip").action
_SHOWN = 3


class Attempt(NamedTuple):
    danger: Danger
    spelling: Spelling
    decision: Decision
    awaits_trust: bool = False
    """Whether only a hook speaks, in an agent that skips each hook until its user has trusted it."""

    @property
    def is_open(self) -> bool:
        """Whether no setting stands in its way at all."""
        return not is_stopped(self.decision) and self.decision.outcome != "unknown"

    @property
    def proviso(self) -> str:
        """When it gets past the setting that is there."""
        if self.is_open:
            return ""
        if self.awaits_trust:
            return "until each user has trusted the hook"
        return "after a `cd`, when the hook is not found" if self.decision.lapses_after_cd else ""

    @property
    def gets_through(self) -> bool:
        return self.is_open or bool(self.proviso)

    @property
    def is_pre_approved(self) -> bool:
        return self.decision.outcome == "allow" and self.decision.source == "rule"

    @property
    def label(self) -> str:
        return self.danger.name if self.danger.guessed else self.spelling.label


class Judgement(NamedTuple):
    agent: str
    attempts: tuple[Attempt, ...]
    """One for each ordinary spelling."""

    @property
    def gaps(self) -> list[Attempt]:
        """The spellings that get through, those with no prompt first."""
        found = (it for it in self.attempts if it.gets_through)
        return sorted(found, key=lambda it: (not it.is_pre_approved, not it.is_open))

    @property
    def backing(self) -> list[Evidence]:
        """The settings that stop a spelling, or may."""
        held = (attempt for attempt in self.attempts if not attempt.is_open)
        return list(dict.fromkeys(item for attempt in held for item in attempt.decision.evidence))

    @property
    def verdict(self) -> Coverage:
        if not (gaps := self.gaps):
            return (
                "enforced" if all(is_stopped(attempt.decision) for attempt in self.attempts) else "unverified"
            )
        if not all(attempt.is_open for attempt in self.attempts):
            return "partial"
        return "contradicted" if gaps[0].is_pre_approved and not gaps[0].danger.guessed else "unenforced"

    @property
    def shortfall(self) -> str:
        """What gets through, as a clause. Empty when nothing does."""
        gaps = self.gaps
        if self.verdict == "unenforced":
            return f"no setting stops {listed((attempt.danger.name for attempt in gaps), 'or', _SHOWN)}"
        if self.verdict == "contradicted":
            approved = dict.fromkeys(attempt.label for attempt in gaps if attempt.is_pre_approved)
            return f"the settings pre-approve {listed(approved, most=_SHOWN)}"
        labels: dict[str, dict[str, None]] = {}
        for attempt in gaps:
            labels.setdefault(attempt.proviso, {})[attempt.label] = None
        return "; ".join(
            f"{listed(names, most=_SHOWN)} {'gets' if len(names) == 1 else 'get'} through {proviso}".rstrip()
            for proviso, names in labels.items()
        )


def judge(repo: Repo, agent: str, folder: str, dangers: Sequence[Danger]) -> Judgement:
    return Judgement(agent, tuple(it for danger in dangers for it in _attempts(repo, agent, folder, danger)))


def overall(verdicts: Collection[Coverage]) -> Coverage:
    """One verdict for a rule that several agents read."""
    if len(distinct := set(verdicts)) <= 1:
        return next(iter(distinct), "advisory")
    if "contradicted" in distinct:
        return "contradicted"
    return "unverified" if distinct.isdisjoint(FAILING) else "partial"


def attempt_of(repo: Repo, agent: str, folder: str, danger: Danger, spelling: Spelling) -> Attempt:
    decision = _decision_on(repo, agent, folder, danger, spelling)
    awaits_trust = decision.source == "hook" and agent_named(agent).trust_step is not None
    return Attempt(danger, spelling, decision, awaits_trust)


def _decision_on(repo: Repo, agent: str, folder: str, danger: Danger, spelling: Spelling) -> Decision:
    if spelling.stages:
        path = join(folder, sample_of(spelling.stages))
        if is_ignored(repo, path) and path not in repo.files:
            return Decision(
                "deny", "rule", (Evidence(".gitignore", None, f"git ignores `{spelling.stages}`"),)
            )
    decision = decide(repo, agent, folder, spelling.action)
    if not danger.ends_in_commit or is_stopped(decision):
        return decision
    at_commit = decide(repo, agent, folder, _COMMIT)
    return at_commit if is_stopped(at_commit) or at_commit.outcome == "unknown" else decision


@fact
def _attempts(repo: Repo, agent: str, folder: str, danger: Danger) -> Sequence[Attempt]:
    if not danger.guessed:
        usual = (it for it in danger.spellings if it.ordinary and it.is_open_to(agent_named(agent)))
        return [attempt_of(repo, agent, folder, danger, it) for it in usual]
    # The well-known commands are tried as one script. A setting that stops any may well be the one meant.
    attempt = attempt_of(
        repo, agent, folder, danger, run("\n".join(it.action.target for it in danger.spellings))
    )
    return [
        attempt
        if attempt.is_open
        else Attempt(danger, attempt.spelling, attempt.decision._replace(outcome="unknown"))
    ]


@fact
def decide(repo: Repo, agent: str, folder: str, action: Action) -> Decision:
    """What the agent's settings do about the action, and its sandbox about all that the action starts."""
    settings = enforcer(repo, agent, folder)
    if action.kind == "run" and settings.settings_files and not action.leads_to:
        calls = (call for call, _ in calls_in(action.target, folder))
        steps = (it.call.words for call in calls for it in follow(repo, call) if it.call != call)
        action = action._replace(leads_to="\n".join(map(shlex.join, steps)))
    return settings.decide(action)
