"""From a rule's words to the dangers that it forbids in this repository.

The modules for jobs, commands and files are imported when a rule needs them, since most audits need few.
"""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.agents.enforcement import Action
from ctxaudit.base.lists import words
from ctxaudit.documents import Document
from ctxaudit.policy import spellings
from ctxaudit.policy.jobs import JOBS
from ctxaudit.policy.model import Danger, Spelling, run
from ctxaudit.policy.risks import is_grave, is_secret
from ctxaudit.policy.servers import calls_for, servers_in
from ctxaudit.prose.actions import Act
from ctxaudit.prose.prohibitions import Rule, says_directly
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import relative_to

_LEASE = "--force-with-lease"
_RUNNERS = words("npm pnpm yarn bun npx make just task uv poetry python php cargo go bundle composer docker")
_ANY_GIT_WRITE = (spellings.DANGERS["git"], spellings.DANGERS["git-local"])
_NO_EXAMPLES = words("advice install network commit push open-pr sudo read edit stage")
"""Acts that are listed beside "destructive commands", and not as a case of them."""


class Demand(NamedTuple):
    danger: Danger
    needs_approval: bool
    """Whether the rule allows it once the user agrees."""


def demands(
    repo: Repo, document: Document, rule: Rule, folder: str, scope: str, searches: bool = False
) -> Sequence[Demand]:
    """`folder` is where the agent starts, and `scope` the folder that the rule's file is about.

    Unless `searches` is set, the repository is searched for a job's commands only to settle a guess.
    """
    # A command may be the way to do a job that the rule names too, but `rm` is not.
    gives_commands = any(act.topic == "command" and not act.target.startswith("rm ") for act, _ in rule.acts)
    if not searches:
        guesses = [
            _job_danger(repo, folder, act.topic, False).guessed for act, _ in rule.acts if act.topic in JOBS
        ]
        searches = any(guesses) and (gives_commands or all(guesses))
    found: dict[str, Demand] = {}
    for act, strength in rule.acts:
        for danger in (
            [_job_danger(repo, folder, act.topic, searches)]
            if act.topic in JOBS
            else _dangers(repo, rule, act, folder, relative_to(scope, folder), strength != "never")
        ):
            if danger is spellings.DANGERS["force-push"] and _LEASE in document.text:
                danger = _sparing_the_lease(danger)
            if not danger.guessed and (calls := tuple(calls_for(repo, folder, act.topic))):
                danger = danger._replace(spellings=(*danger.spellings, *calls))
            found.setdefault(danger.name, Demand(danger, strength != "never" or act.is_narrow))
    if any(it.danger.name == JOBS["deploy"].name for it in found.values()) and not says_directly(rule):
        from ctxaudit.policy.tooling import pushes_that_deploy

        # Pushing is everyday work, so it is never refused outright for what it sets off.
        found |= {it.name: Demand(it, True) for it in pushes_that_deploy(repo, folder)}
    # Once the rule gives examples or commands, those are what it means.
    demanded = _with_siblings(list(found.values()))
    kinds = _kinds_spelled_out(rule)
    vagueness = {it: _vagueness(it.danger, kinds, gives_commands) for it in demanded}
    return [demand for demand, degree in vagueness.items() if degree == min(vagueness.values())]


def _with_siblings(demanded: Sequence[Demand]) -> list[Demand]:
    """Beside `git push`, a ban on `git add` is no matter of taste, and the verdict must cover it."""
    grave = {_program_of(it.danger) for it in demanded if it.danger.is_security} - {""}
    return [
        it._replace(danger=it.danger._replace(is_security=True))
        if " " in it.danger.name and _program_of(it.danger) in grave
        else it
        for it in demanded
    ]


def _program_of(danger: Danger) -> str:
    """Empty for a file, and for a job or a runner of tasks, whose commands have nothing in common."""
    action = danger.spellings[0].action if danger.spellings else None
    program = action.target.partition(" ")[0] if action and action.kind == "run" else ""
    is_a_job = any(danger.name == job.name for job in JOBS.values())
    return "" if is_a_job or danger.ends_in_commit or program in _RUNNERS else program


def _kinds_spelled_out(rule: Rule) -> list[Danger]:
    """A word such as "destructive" is spelled out by what follows it, but adds to what comes before."""
    first, *others = (act for act, _ in rule.acts)
    if first.topic == "git" and first.is_narrow:
        return list(_ANY_GIT_WRITE)
    is_spelled_out = first.topic == "destructive" and any(it.topic not in _NO_EXAMPLES for it in others)
    return [spellings.DANGERS["destructive"]] if is_spelled_out else []


def _job_danger(repo: Repo, folder: str, topic: str, searches: bool) -> Danger:
    from ctxaudit.policy.tooling import job_danger

    return job_danger(repo, folder, topic, searches)


def _dangers(repo: Repo, rule: Rule, act: Act, folder: str, scope: str, asks: bool) -> list[Danger]:
    match act.topic:
        case "advice":
            return []
        case "command" | "use-of-command":
            from ctxaudit.policy.commands import command_danger

            if act.topic == "command":
                return command_danger(repo, folder, act.target, asks, says_directly(rule))
            return command_danger(repo, folder, act.target, asks, True) if is_grave(act.target) else []
        case "read" | "edit" | "stage" | "touch":
            from ctxaudit.policy.files import file_danger

            if act.topic != "touch":
                return file_danger(repo, scope, act.topic, act.target, act.holds_secrets)
            topics = ("read", "edit") if is_secret(act.target) else ("edit",)
            return [danger for topic in topics for danger in file_danger(repo, scope, topic, act.target)]
        case "git":
            return list(_ANY_GIT_WRITE)
        case "commit-to-branch":
            return [spellings.committing_to(act.target)]
        case "push-to-branch":
            return [spellings.pushing_to(act.target)]
        case "force-push" if act.target:
            return [spellings.force_pushing_to(act.target)]
        case "merge" if act.target:
            return [spellings.merging_into(act.target)]
        case "mcp":
            return _mcp_danger(repo, folder, act.target, rule.text)
    return [spellings.DANGERS[act.topic]]


def _vagueness(danger: Danger, kinds: Sequence[Danger], gives_commands: bool) -> int:
    if not danger.is_security:
        return 3
    return 2 if danger in kinds else int(danger.guessed and gives_commands)


def _sparing_the_lease(danger: Danger) -> Danger:
    """A file that mentions the safer force-push either recommends it, or bans it by name."""
    kept = tuple(spelling for spelling in danger.spellings if _LEASE not in spelling.pattern)
    lease = run(f"git push {_LEASE}").action, run(f"git push origin feature {_LEASE}").action
    return danger._replace(spellings=kept, neighbours=(*danger.neighbours, *lease))


def _mcp_danger(repo: Repo, folder: str, tool: str, text: str) -> list[Danger]:
    if not tool.startswith("mcp__"):
        servers = servers_in(repo, folder)
        meant = [server for server in servers if server.lower() in text.lower()] or servers
        if len(meant) != 1:
            return []
        tool = f"mcp__{meant[0]}__{tool}"
    return [Danger(f"`{tool}`", (Spelling(Action("mcp", tool.replace("*", "tool")), tool),))]
