"""Whether an agent's settings stop what a rule forbids."""

from collections.abc import Collection, Iterator, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.enforcement import Action, Decision, strictest
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.policy.model import Danger, Spelling, is_stopped, run
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join

Verdict = Literal["enforced", "partial", "unenforced", "contradicted", "unverified", "advisory"]
FAILING: tuple[Verdict, ...] = ("partial", "unenforced", "contradicted")
_COMMIT = run("git commit -m wip").action


class Trial(NamedTuple):
    danger: Danger
    spelling: Spelling
    decision: Decision

    @property
    def gets_through(self) -> bool:
        return not is_stopped(self.decision) and self.decision.outcome != "unknown"

    @property
    def is_pre_approved(self) -> bool:
        return self.decision.outcome == "allow" and self.decision.source == "rule"


class Judgement(NamedTuple):
    agent: str
    trials: tuple[Trial, ...]
    """One for each ordinary spelling."""

    @property
    def gaps(self) -> list[Trial]:
        """The spellings that get through, those with no prompt first."""
        return sorted((it for it in self.trials if it.gets_through), key=lambda it: not it.is_pre_approved)

    @property
    def backing(self) -> list[Evidence]:
        """The settings that stop a spelling, or may."""
        held = (trial for trial in self.trials if not trial.gets_through)
        return list(dict.fromkeys(item for trial in held for item in trial.decision.evidence))

    @property
    def verdict(self) -> Verdict:
        gaps = self.gaps
        if not gaps:
            return "enforced" if all(is_stopped(trial.decision) for trial in self.trials) else "unverified"
        if len(gaps) < len(self.trials):
            return "partial"
        return "contradicted" if gaps[0].is_pre_approved and not gaps[0].danger.guessed else "unenforced"


def judge(repo: Repo, agent: str, folder: str, dangers: Sequence[Danger]) -> Judgement:
    return Judgement(
        agent, tuple(trial for danger in dangers for trial in _trials(repo, agent, folder, danger))
    )


def overall(verdicts: Collection[Verdict]) -> Verdict:
    """One verdict for a rule that several agents read."""
    if len(distinct := set(verdicts)) <= 1:
        return next(iter(distinct), "advisory")
    if "contradicted" in distinct:
        return "contradicted"
    return "unverified" if distinct.isdisjoint(FAILING) else "partial"


def decision_on(repo: Repo, agent: str, folder: str, danger: Danger, spelling: Spelling) -> Decision:
    decision = _decide(repo, agent, folder, spelling.action)
    if not (file := danger.committed_file) or is_stopped(decision):
        return decision
    if spelling.pattern == f"git add {file}" and is_ignored(repo, join(folder, file)):
        return Decision("deny", "rule", (Evidence(".gitignore", None, f"git ignores `{file}`"),))
    at_commit = _decide(repo, agent, folder, _COMMIT)
    return at_commit if is_stopped(at_commit) or at_commit.outcome == "unknown" else decision


def _trials(repo: Repo, agent: str, folder: str, danger: Danger) -> Iterator[Trial]:
    ordinary = [spelling for spelling in danger.spellings if spelling.ordinary]
    trials = [Trial(danger, it, decision_on(repo, agent, folder, danger, it)) for it in ordinary]
    held = strictest(*(trial.decision for trial in trials if not trial.gets_through))
    if not danger.guessed:
        yield from trials
    elif held and any(trial.gets_through for trial in trials):
        # The setting that stops one well-known command may well be the one meant.
        yield Trial(danger, ordinary[0], Decision("unknown", held.source, held.evidence))
    else:
        yield trials[0]


@fact
def _decide(repo: Repo, agent: str, folder: str, action: Action) -> Decision:
    return enforcer(repo, agent, folder).decide(action)
