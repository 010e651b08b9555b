"""A security rule that no committed setting backs, or backs only in part.

"Never force-push" in a context file is a request. The agent usually follows it, but nothing stops it when it
forgets, or when a web page or an issue talks it into something. A deny rule, an ask rule, a hook or a sandbox
does stop it, provided that it covers the ordinary spellings: `Bash(git push --force *)` misses `git push -f`.

`ctxaudit guards` shows every rule with its verdict, and `ctxaudit guards --write-settings` adds the missing
settings.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.agents.registry import agent_named
from ctxaudit.base.messages import listed
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.policy.binding import binding_rules
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored, is_template
from ctxaudit.repo.paths import join

if TYPE_CHECKING:
    from ctxaudit.policy.guards import Guard
    from ctxaudit.policy.verdicts import Attempt, Judgement


def check(facts: Facts) -> Iterator[Finding]:
    reported: set[tuple[str, str]] = set()
    files = (file for file, _ in facts.loaded_with_focus(*STANDING_ROLES) if not is_template(file.path))
    nearest_first = sorted(files, key=lambda file: (len(file.scope), file.role != "instructions"))
    skills = [file for file in facts.files if file.role == "skill" and facts.concerns(file.path)]
    with_rules = [file for file in (*nearest_first, *skills) if binding_rules(facts.repo, file, True)]
    if not with_rules:
        return
    from ctxaudit.policy.guards import guards  # Most repositories need none of the models of settings.

    for guard in guards(facts.repo, with_rules, facts.config.agents, is_brief=True, only_dangers=True):
        gaps = (attempt for judgement in guard.judgements for attempt in judgement.gaps)
        if not guard.is_security or not any(map(_is_to_report, gaps)):
            continue
        # A description of the settings is only wrong when they do nothing of the kind.
        if guard.rule.claimed and guard.verdict == "partial":
            continue
        # One setting answers every subfolder's copy of a rule.
        dangers = {(guard.folder, demand.danger.name) for demand in guard.demands}
        if not (guard.is_local and dangers <= reported):
            yield _finding(facts.repo, guard)
        reported |= dangers


def _is_to_report(gap: Attempt) -> bool:
    """`ineffective-setting` reports a hook that is lost after `cd`."""
    return gap.spelling.is_worth_a_finding and not gap.decision.lapses_after_cd


def _finding(repo: Repo, guard: Guard) -> Finding:
    failing = [judgement for judgement in guard.judgements if judgement.gaps]
    fix, is_improvable = _fix(repo, guard, failing)
    is_minor = guard.verdict == "partial" and (not is_improvable or _is_git_ignored(failing))
    return Finding(
        rule="unenforced-rule",
        severity="note" if is_minor else "warning",
        path=guard.rule.path,
        line=guard.rule.line,
        end_line=guard.rule.end_line,
        message=_message(guard, failing),
        fix=fix,
        evidence=tuple(dict.fromkeys(item for it in failing for item in _evidence(repo, guard, it))),
        identity=" ".join(demand.danger.name for demand in guard.demands),
        verdict=guard.verdict,
    )


def _is_git_ignored(failing: Sequence[Judgement]) -> bool:
    """Whether only `git add -f` is left, which an agent seldom types by accident."""
    return all(
        it.danger.ends_in_commit and not it.spelling.stages for judgement in failing for it in judgement.gaps
    )


def _message(guard: Guard, failing: Sequence[Judgement]) -> str:
    agents_by_gap: dict[str, list[str]] = {}
    for judgement in failing:
        agents_by_gap.setdefault(judgement.shortfall, []).append(agent_named(judgement.agent).title)
    gaps = "; ".join(f"in {listed(agents)}, {gap}" for gap, agents in agents_by_gap.items())
    opening = {"partial": "Only partly enforced", "contradicted": "Contradicted"}.get(
        guard.verdict, "Not enforced"
    )
    return f"{opening}: {gaps}"


def _evidence(repo: Repo, guard: Guard, judgement: Judgement) -> Iterator[Evidence]:
    from ctxaudit.agents.enforcers import enforcer

    gaps = [attempt for attempt in judgement.gaps if not attempt.danger.guessed]
    yield from (item for attempt in gaps if attempt.is_pre_approved for item in attempt.decision.evidence)
    yield from judgement.backing
    yield from (attempt.spelling.through for attempt in gaps if attempt.spelling.through)
    agent = agent_named(judgement.agent)
    if not (files := enforcer(repo, judgement.agent, guard.folder).settings_files):
        hidden = (path for path in agent.settings[:1] if is_ignored(repo, join(guard.folder, path)))
        reason = "".join(f" (git ignores {path})" for path in hidden)
        yield Evidence(
            guard.rule.path, guard.rule.line, f"no settings for {agent.title} are committed{reason}"
        )
    elif judgement.verdict != "contradicted" and judgement.gaps[0].is_open:
        example = gaps[0].spelling.label if gaps else "any well-known command for it"
        yield Evidence(files[0], None, f"no working rule or hook covers {example}")


def _fix(repo: Repo, guard: Guard, failing: Sequence[Judgement]) -> tuple[str, bool]:
    """The fix, and whether there are settings to write."""
    from ctxaudit.policy.remedies import Remedy

    remedies = (Remedy(repo, guard, judgement) for judgement in failing)
    if useful := [remedy for remedy in remedies if remedy.adds_something()]:
        lines = [line for remedy in useful for line in remedy.to_paste()]
        if not lines:
            return "Run `ctxaudit guards --write-settings`. It adds a hook that stops this.", True
        opening = "Run `ctxaudit guards --write-settings`. It adds these, and covers whatever they miss:"
        return "\n".join([opening, *lines]), True
    gaps = {judgement.agent: judgement.gaps for judgement in failing}
    if any(attempt.danger.guessed for attempts in gaps.values() for attempt in attempts):
        return "Name the command in the rule, in backticks, so that a setting can be written for it.", False
    if task := next((it for attempts in gaps.values() for it in attempts if it.spelling.is_everyday), None):
        return f"The agent needs {task.label} for its work. Move that step into a task of its own.", False
    steps = (
        agent_named(name).trust_step if attempts[0].awaits_trust else f"Add {agent_named(name).how_to_guard}."
        for name, attempts in gaps.items()
    )
    return " ".join(filter(None, steps)), False
