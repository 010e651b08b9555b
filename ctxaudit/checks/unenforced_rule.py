"""A security rule that no committed setting backs, or backs only in part.

"Never force-push" in a context file is a request. The agent usually follows it, but nothing stops it when it
forgets, or when a web page or an issue talks it into something. A deny rule, an ask rule, a hook or a sandbox
does stop it, provided that it covers the ordinary spellings: `Bash(git push --force *)` misses `git push -f`.

`ctxaudit guards` shows every rule with its verdict, and `ctxaudit guards --write-settings` adds the missing
settings for Claude Code and Codex.
"""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.claude_code.settings import SHARED
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.loading import context_type
from ctxaudit.base.messages import listed
from ctxaudit.facts import Facts
from ctxaudit.findings import Evidence, Finding
from ctxaudit.policy import wording
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.policy.verdicts import FAILING, Judgement
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join

_BY_HAND = {
    "claude-code": "a PreToolUse hook that exits 2, in .claude/settings.json",
    "codex": "a PreToolUse hook that exits 2, in .codex/hooks.json",
    "gemini": "a deny policy that .gemini/settings.json lists under policyPaths",
    "opencode": "a deny entry under `permission` in opencode.json",
    "cursor": "a deny entry in .cursor/cli.json, or a hook in .cursor/hooks.json",
    "copilot": "a preToolUse hook in .github/hooks/",
}


def check(facts: Facts) -> Iterator[Finding]:
    reported: set[tuple[str, str]] = set()
    nearest_first = sorted(facts.files, key=lambda file: (len(file.scope), file.role != "instructions"))
    for guard in guards(facts.repo, nearest_first, facts.config.agents):
        if not guard.is_security or guard.verdict not in FAILING:
            continue
        # A description of the settings is only wrong when they do nothing of the kind.
        if guard.rule.claimed and guard.verdict == "partial":
            continue
        # One setting answers every subfolder's copy of a rule.
        dangers = {(guard.folder, demand.danger.name) for demand in guard.demands}
        if not (guard.is_local and dangers <= reported):
            yield _finding(facts.repo, guard)
        reported |= dangers


def _finding(repo: Repo, guard: Guard) -> Finding:
    failing = [judgement for judgement in guard.judgements if judgement.verdict in FAILING]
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
    return all(it.spelling.pattern.startswith("git add -f") for judgement in failing for it in judgement.gaps)


def _message(guard: Guard, failing: Sequence[Judgement]) -> str:
    agents_by_gap: dict[str, list[str]] = {}
    for judgement in failing:
        agents_by_gap.setdefault(wording.gap(judgement), []).append(context_type(judgement.agent).title)
    gaps = "; ".join(f"in {listed(agents)}, {gap}" for gap, agents in agents_by_gap.items())
    opening = {"partial": "Only partly enforced", "contradicted": "Contradicted"}.get(
        guard.verdict, "Not enforced"
    )
    return f"{opening}: {gaps}"


def _evidence(repo: Repo, guard: Guard, judgement: Judgement) -> Iterator[Evidence]:
    gaps = [trial for trial in judgement.gaps if not trial.danger.guessed]
    yield from (item for trial in gaps if trial.is_pre_approved for item in trial.decision.evidence)
    yield from judgement.backing
    yield from (trial.spelling.through for trial in gaps if trial.spelling.through)
    title = context_type(judgement.agent).title
    if not (files := enforcer(repo, judgement.agent, guard.folder).settings_files):
        is_hidden = judgement.agent == "claude-code" and is_ignored(repo, join(guard.folder, SHARED))
        reason = f" (git ignores {SHARED})" if is_hidden else ""
        yield Evidence(guard.rule.path, guard.rule.line, f"no settings for {title} are committed{reason}")
    elif judgement.verdict != "contradicted":
        example = gaps[0].spelling.label if gaps else "any well-known command for it"
        yield Evidence(files[0], None, f"no working rule or hook covers {example}")


def _fix(repo: Repo, guard: Guard, failing: Sequence[Judgement]) -> tuple[str, bool]:
    """The fix, and whether it holds settings to paste."""
    from ctxaudit.policy.remedies import remedy
    from ctxaudit.policy.writers import WRITERS

    to_paste = [
        line
        for judgement in failing
        if (entries := remedy(repo, guard, judgement.agent))
        for line in WRITERS[judgement.agent].to_paste(guard.folder, entries)
    ]
    if to_paste:
        return "\n".join(["Run `ctxaudit guards --write-settings`, or add these yourself:", *to_paste]), True
    if any(trial.danger.guessed for judgement in failing for trial in judgement.gaps):
        return (
            "Name the command in the rule, in backticks; `ctxaudit guards --suggest` then gives its setting.",
            False,
        )
    return f"Add {'; and '.join(_BY_HAND[judgement.agent] for judgement in failing)}.", False
