"""All the remedies together, as changes to the settings files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.errors import CtxauditError
from ctxaudit.policy.guards import Guard, guards
from ctxaudit.policy.remedies import remedy
from ctxaudit.policy.verdicts import FAILING
from ctxaudit.policy.writers import WRITERS, Entry
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.overlay import Overlay
from ctxaudit.toolchain.tasks.real import real_command

# New settings bring their agent into the judging of shared files, so one round may call for another.
_MAX_ROUNDS = 4


@dataclass(frozen=True, slots=True)
class Suggestion:
    changes: edits.Changes
    before: Sequence[Guard]
    after: Sequence[Guard]
    """The same rules, judged as if the changes were committed."""
    remarks: Sequence[str]
    """Why a file was left as it is, and what is for the user to decide."""


def suggest(repo: Repo, files: Sequence[ContextFile], agents: Sequence[str], cwd: str) -> Suggestion:
    changes: dict[str, bytes] = {}
    remarks: list[str] = []
    view = repo
    before = after = list(guards(repo, files, agents, cwd))
    for _ in range(_MAX_ROUNDS):
        if not (new := _changes(view, after, remarks)):
            break
        changes |= new
        view = Overlay(repo, changes)
        after = list(guards(view, files, agents, cwd))
    remarks += [*_cautions(repo, changes), *_offers(repo, cwd, after)]
    return Suggestion(changes, before, after, list(dict.fromkeys(remarks)))


def _changes(repo: Repo, judged: Sequence[Guard], remarks: list[str]) -> edits.Changes:
    wanted: dict[tuple[str, str], list[Entry]] = {}
    for guard in judged:
        for judgement in guard.judgements:
            if judgement.verdict in FAILING and (entries := remedy(repo, guard, judgement.agent)):
                wanted.setdefault((judgement.agent, guard.folder), []).extend(entries)
    found: dict[str, bytes] = {}
    for (agent, folder), entries in wanted.items():
        try:
            written = WRITERS[agent].changes(repo, folder, entries)
            found |= {edits.destination(repo, path): content for path, content in written.items()}
            remarks += WRITERS[agent].remarks(repo, folder, entries)
        except CtxauditError as error:
            remarks.append(str(error))
    return found


def _cautions(repo: Repo, changes: edits.Changes) -> Iterator[str]:
    for path in sorted(changes):
        if path not in repo.files and is_ignored(repo, path):
            yield f"Git ignores {path}. It protects only this clone until .gitignore lets it in."


def _offers(repo: Repo, cwd: str, judged: Sequence[Guard]) -> Iterator[str]:
    """Nothing that loosens is written, so the allow rule for the test command is only mentioned."""
    is_for_claude = any(it.agent == "claude-code" for guard in judged for it in guard.judgements)
    check = real_command(repo, "test") if is_for_claude and not cwd else None
    if check and "&&" not in check.line:
        decision = enforcer(repo, "claude-code", cwd).decide(Action("run", check.line))
        if (decision.outcome, decision.source) == ("ask", "default"):
            rule = json.dumps(f"Bash({check.line})")
            yield f"To let Claude Code run the tests unprompted, add {rule} to permissions.allow yourself."
