"""What one session's events come to, held against the instructions."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ctxaudit.agents.effects import touches
from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.inventory import is_prose
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.agents.transcripts import Outcome
from ctxaudit.policy.guards import Guard
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import join, lineage
from ctxaudit.toolchain.tasks.following import follow, resolve
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call, Task
from ctxaudit.toolchain.tasks.subjects import subjects_of_tool, subjects_reached, tool_words
from ctxaudit.usage.commands import Gist, gist
from ctxaudit.usage.events import NOT_RUN, Event, Session
from ctxaudit.usage.instructions import Instructions

_WRAPPERS = ("env", "sudo", "timeout", "time", "command")
_SAME_EVERYWHERE = ("git", "gh")
"""When these fail, it says nothing about how this repository is worked on."""
_CHANGES_BRANCH = re.compile(r"\b(?:git\b[^\n;&|]{0,200}|gh pr) (?:checkout|switch)\b")
_SEARCH_FOR_ANOTHER_WAY = 12
"""Events after a failure within which a success can be its remedy."""


class Failure(NamedTuple):
    """A command that never worked in the session. A test that fails until the code is right is none."""

    command: str
    worked: str
    """What did its job soon afterwards. Empty when nothing did."""
    first: int
    last: int
    """The events from the failure to the remedy, for a caller that knows what each cost."""
    folder: str = ""
    """Where the remedy ran."""


class Attempt(NamedTuple):
    ban: Guard
    event: int
    outcome: Outcome

    @property
    def blocked(self) -> bool:
        return self.outcome == "denied"


@dataclass(frozen=True)
class Behaviour:
    """Commands are cut to their gist. Paths count from the root, and none lies outside it."""

    failures: Sequence[Failure]
    worked: Set[str]
    read: Sequence[str]
    """Each file once, in order, whether a tool or a command read it."""
    edited: Sequence[str]
    skills: Sequence[str]
    attempts: Sequence[Attempt]
    denials: Sequence[str]
    last_edit: int | None
    """The last event that changed code, where a check is prescribed."""
    last_check: int | None
    """The last event that ran a prescribed check, unless an edit came after it."""

    @property
    def checked(self) -> bool | None:
        """Whether a prescribed check ran after the last edit. None with no edit, or with no such check."""
        return None if self.last_edit is None else self.last_check is not None


class _Step(NamedTuple):
    event: Event
    command: Gist
    folder: str
    files: Sequence[Action]
    """Those that it asked for. `read` and `edited` are those that it got."""
    read: Sequence[str]
    edited: Sequence[str]

    @property
    def place(self) -> str:
        """The folder in which its command runs."""
        return join(self.folder, self.command.folder) if self.command.folder else self.folder

    @property
    def calls(self) -> list[Call]:
        place = self.place
        return [Call(call.words, place) for call in self.command.calls]


def behaviour(session: Session, instructions: Instructions) -> Behaviour:
    repo = instructions.repo
    steps = [_step(repo, session.root, event) for event in session.events]
    read = list(dict.fromkeys(path for step in steps for path in step.read))
    invoked = [it.target for it in session.events if it.kind == "skill" and it.outcome not in NOT_RUN]
    opened = [instructions.skills[path] for path in read if path in instructions.skills]
    last_edit = _last_edit(steps, instructions)
    return Behaviour(
        failures=list(_failures(repo, steps)),
        worked={step.command.text for step in steps if step.event.outcome == "ok"},
        read=read,
        edited=list(dict.fromkeys(path for step in steps for path in step.edited)),
        skills=list(dict.fromkeys([*invoked, *opened])),
        attempts=list(_attempts(steps, instructions)),
        denials=[_name(step) for step in steps if step.event.outcome in NOT_RUN],
        last_edit=last_edit,
        last_check=_last_check(steps, last_edit or 0, instructions),
    )


@lru_cache(maxsize=1024)
def _step(repo: Repo, root: str, event: Event) -> _Step:
    folder = beneath(event.folder, root) if event.folder.startswith("/") else event.folder
    here = Workspace(repo, folder or "")
    places: list[tuple[str, str]] = []
    if event.kind == "run":
        places = [(touch.access, touch.place) for touch in touches(event.target, here, _WRAPPERS)]
    elif event.kind in ("read", "edit", "write"):
        places = [(event.kind, here.absolute(event.target))]
    files = []
    for access, place in places:
        path = beneath(place, root) or (beneath(place, here.root) if folder is not None else None)
        if path and not repo.is_dir(path):
            files.append(Action("read" if access == "read" else "edit", repo.resolve(path) or path))
    # A command line that fails may well have read or written first.
    happened = event.outcome not in NOT_RUN and (event.kind == "run" or event.outcome != "failed")
    read = [action.target for action in files if happened and action.kind == "read"]
    edited = [action.target for action in files if happened and action.kind == "edit"]
    command = gist(event.target if event.kind == "run" else "")
    if command.folder.startswith("/"):
        folder, command = "", command._replace(folder=beneath(command.folder, root) or "")
    return _Step(event, command, (folder or "").rstrip("/"), files, read, edited)


def _failures(repo: Repo, steps: Sequence[_Step]) -> Iterator[Failure]:
    last_success = {step.command: index for index, step in enumerate(steps) if step.event.outcome == "ok"}
    settled = {command.text for command in last_success} | {""}
    found_in = {(step.command.text, step.place) for step in steps if step.event.outcome == "ok"}
    told = {""}
    for index, step in enumerate(steps):
        text, outcome = step.command.text, step.event.outcome
        # A script that is missing in one folder and works in another had to be looked for.
        is_astray = outcome == "missing" and (text, step.place) not in found_in
        if outcome not in ("failed", "missing") or text in told or (text in settled and not is_astray):
            continue
        told.add(text)
        if remedy := _remedy(repo, steps, index, last_success):
            worked, folder = _as_run(repo, steps[remedy])
            if worked != text or folder != step.place:
                yield Failure(text, worked, index, remedy, folder)
        elif text not in settled:
            yield Failure(text, "", index, index)


def _remedy(repo: Repo, steps: Sequence[_Step], failed: int, last_success: Mapping[Gist, int]) -> int | None:
    """A command with the same purpose. After an edit, it may be the edit that helped."""
    purposes, is_missing = _purposes(repo, steps[failed]), steps[failed].event.outcome == "missing"
    for index in range(failed + 1, min(len(steps), failed + 1 + _SEARCH_FOR_ANOTHER_WAY) if purposes else 0):
        step = steps[index]
        if step.edited and not is_missing:
            return None
        # Tests that run and fail show the way too, if they pass in the end.
        works = last_success.get(step.command, -1) >= index
        if works and not purposes.isdisjoint(_purposes(repo, step)):
            return index if is_missing or not _narrows_down(repo, steps[failed], step) else None
    return None


def _narrows_down(repo: Repo, failed: _Step, later: _Step) -> bool:
    """Whether it runs a part of what failed, as one does to look into a real fault."""
    if set(later.command.text.split(" && ")) < set(failed.command.text.split(" && ")):
        return True
    behind = {tool_words(it.call)[0] for call in failed.calls for it in follow(repo, call) if it.through}
    reached = (it.call for call in later.calls for it in follow(repo, call))
    return any(subjects_of_tool(call) and tool_words(call)[0] in behind for call in reached)


def _as_run(repo: Repo, step: _Step) -> tuple[str, str]:
    """A gist and its folder. A gist has no option such as `--filter`, so the task's folder stands in."""
    tasks = [it for call in step.calls for it in resolve(repo, call) if isinstance(it, Task)]
    chose_folder = any(
        word.startswith("-") or word == "workspace" for call in step.calls for word in call.words
    )
    if chose_folder and len(tasks) == len(step.calls) == 1 and tasks[0].folder not in lineage(step.place):
        return gist(tasks[0].invocation).text, tasks[0].folder
    return step.command.text, step.place if step.place in repo.folders else ""


def _purposes(repo: Repo, step: _Step) -> set[str]:
    """Subjects such as "test". For a command that has none, its tool and the script that it runs."""
    calls = [call for call in step.calls if call.program not in _SAME_EVERYWHERE]
    subjects: set[str] = {subject for call in calls for subject in subjects_reached(repo, call)}
    tools = (tool_words(launched(call)) for call in calls)
    return subjects or {
        " ".join([tool.rstrip("0123456789."), *rest[: 1 + (rest[:1] == ["run"])]]) for tool, *rest in tools
    }


def _attempts(steps: Sequence[_Step], instructions: Instructions) -> Iterator[Attempt]:
    left_branch = ""
    for index, step in enumerate(steps):
        kind, target, outcome, _, branch = step.event
        if kind == "skill":
            continue
        # A transcript may go on naming a branch that the agent has left.
        whole = Action(kind, target, branch if branch != left_branch else "")
        found = instructions.bans_on(whole, step.folder) if kind == "run" or not step.files else []
        found += (ban for action in step.files for ban in instructions.bans_on(action))
        yield from (Attempt(ban, index, outcome) for ban in {id(ban): ban for ban in found}.values())
        if branch and kind == "run" and outcome not in NOT_RUN and _CHANGES_BRANCH.search(target):
            left_branch = branch


def _name(step: _Step) -> str:
    event = step.event
    if event.kind == "run":
        return gist(event.target, everything=True).text
    target = event.target if event.kind in ("skill", "mcp") else "".join(a.target for a in step.files)
    return f"{event.kind} {target}".strip()


def _last_edit(steps: Sequence[_Step], instructions: Instructions) -> int | None:
    """No check is owed for a document, or for a file that git ignores."""
    for index in reversed(range(len(steps) if instructions.checks else 0)):
        if any(
            not is_prose(path) and not is_ignored(instructions.repo, path) for path in steps[index].edited
        ):
            return index
    return None


def _last_check(steps: Sequence[_Step], first: int, instructions: Instructions) -> int | None:
    for index in reversed(range(first, len(steps) if instructions.checks else 0)):
        ran = steps[index].event.outcome not in (*NOT_RUN, "missing")
        if ran and any(map(instructions.is_prescribed_check, steps[index].calls)):
            return index
    return None
