"""Whether an agent's settings stop what a rule forbids."""

from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.enforcement import Action, Decision
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.registry import agent_named
from ctxaudit.base.memo import fact
from ctxaudit.base.messages import listed
from ctxaudit.findings import Evidence
from ctxaudit.policy.model import Danger, Spelling, is_stopped, run, sample_of
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join

Coverage = Literal["enforced", "partial", "unenforced", "contradicted", "unverified", "advisory"]
FAILING: tuple[Coverage, ...] = ("partial", "unenforced", "contradicted")
_COMMIT = run("git commit -m wip").action
_SHOWN = 3


class Trial(NamedTuple):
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
    trials: tuple[Trial, ...]
    """One for each ordinary spelling."""

    @property
    def gaps(self) -> list[Trial]:
        """The spellings that get through, those with no prompt first."""
        found = (it for it in self.trials if it.gets_through)
        return sorted(found, key=lambda it: (not it.is_pre_approved, not it.is_open))

    @property
    def backing(self) -> list[Evidence]:
        """The settings that stop a spelling, or may."""
        held = (trial for trial in self.trials if not trial.is_open)
        return list(dict.fromkeys(item for trial in held for item in trial.decision.evidence))

    @property
    def verdict(self) -> Coverage:
        if not (gaps := self.gaps):
            return "enforced" if all(is_stopped(trial.decision) for trial in self.trials) else "unverified"
        if not all(trial.is_open for trial in self.trials):
            return "partial"
        return "contradicted" if gaps[0].is_pre_approved and not gaps[0].danger.guessed else "unenforced"

    @property
    def shortfall(self) -> str:
        """What gets through, as a clause. Empty when nothing does."""
        gaps = self.gaps
        if self.verdict == "unenforced":
            return f"no setting stops {listed((trial.danger.name for trial in gaps), 'or', _SHOWN)}"
        if self.verdict == "contradicted":
            approved = dict.fromkeys(trial.label for trial in gaps if trial.is_pre_approved)
            return f"the settings pre-approve {listed(approved, most=_SHOWN)}"
        labels: dict[str, dict[str, None]] = {}
        for trial in gaps:
            labels.setdefault(trial.proviso, {})[trial.label] = None
        return "; ".join(
            f"{listed(names, most=_SHOWN)} {'gets' if len(names) == 1 else 'get'} through {proviso}".rstrip()
            for proviso, names in labels.items()
        )


def judge(repo: Repo, agent: str, folder: str, dangers: Sequence[Danger]) -> Judgement:
    return Judgement(agent, tuple(it for danger in dangers for it in _trials(repo, agent, folder, danger)))


def overall(verdicts: Collection[Coverage]) -> Coverage:
    """One verdict for a rule that several agents read."""
    if len(distinct := set(verdicts)) <= 1:
        return next(iter(distinct), "advisory")
    if "contradicted" in distinct:
        return "contradicted"
    return "unverified" if distinct.isdisjoint(FAILING) else "partial"


def trial_of(repo: Repo, agent: str, folder: str, danger: Danger, spelling: Spelling) -> Trial:
    decision = _decision_on(repo, agent, folder, danger, spelling)
    awaits_trust = decision.source == "hook" and agent_named(agent).trust_step is not None
    return Trial(danger, spelling, decision, awaits_trust)


def _decision_on(repo: Repo, agent: str, folder: str, danger: Danger, spelling: Spelling) -> Decision:
    if spelling.stages:
        path = join(folder, sample_of(spelling.stages))
        if is_ignored(repo, path) and path not in repo.files:
            return Decision(
                "deny", "rule", (Evidence(".gitignore", None, f"git ignores `{spelling.stages}`"),)
            )
    decision = _decide(repo, agent, folder, spelling.action)
    if not danger.ends_in_commit or is_stopped(decision):
        return decision
    at_commit = _decide(repo, agent, folder, _COMMIT)
    return at_commit if is_stopped(at_commit) or at_commit.outcome == "unknown" else decision


@fact
def _trials(repo: Repo, agent: str, folder: str, danger: Danger) -> Sequence[Trial]:
    if not danger.guessed:
        trials = [trial_of(repo, agent, folder, danger, it) for it in danger.spellings if it.ordinary]
        return _confined_alike(trials) if danger.through_tasks else trials
    # The well-known commands are tried as one script. A setting that stops any may well be the one meant.
    trial = trial_of(repo, agent, folder, danger, run("\n".join(it.action.target for it in danger.spellings)))
    return [
        trial if trial.is_open else Trial(danger, trial.spelling, trial.decision._replace(outcome="unknown"))
    ]


def _confined_alike(trials: Sequence[Trial]) -> list[Trial]:
    """A sandbox that stops a command also stops it inside a launcher, a task or a script."""
    confined = next(
        (it.decision for it in trials if it.decision.source == "sandbox" and not it.is_open), None
    )
    return [
        it._replace(decision=confined) if confined and it.decision.source == "default" else it
        for it in trials
    ]


@fact
def _decide(repo: Repo, agent: str, folder: str, action: Action) -> Decision:
    return enforcer(repo, agent, folder).decide(action)
