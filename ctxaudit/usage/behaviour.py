"""What one session's events come to, held against the instructions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ctxaudit.agents.effects import touches
from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.places import Workspace, beneath
from ctxaudit.policy.guards import Guard
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.subjects import subjects_reached, tool_words
from ctxaudit.usage.commands import Gist, gist
from ctxaudit.usage.events import Event, Session
from ctxaudit.usage.instructions import Instructions

_WRAPPERS = ("env", "sudo", "timeout", "time", "command")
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


class Attempt(NamedTuple):
    ban: Guard
    blocked: bool


@dataclass(frozen=True)
class Behaviour:
    """Commands are cut to their gist. Paths count from the root, and none lies outside it."""

    failures: Sequence[Failure]
    read: Sequence[str]
    """Each file once, in order, whether a tool or a command read it."""
    edited: Sequence[str]
    skills: Sequence[str]
    pointers: Sequence[str]
    attempts: Sequence[Attempt]
    denials: Sequence[str]
    checked: bool | None
    """Whether a prescribed check ran after the last edit. None with no edit, or with no such check."""


class _Step(NamedTuple):
    event: Event
    command: Gist
    files: Sequence[Action]

    def paths(self, kind: str) -> list[str]:
        """A command line that fails may well have read or written first."""
        event = self.event
        happened = event.outcome != "denied" and (event.kind == "run" or event.outcome != "failed")
        return [action.target for action in self.files if action.kind == kind and happened]


def behaviour(session: Session, instructions: Instructions) -> Behaviour:
    repo = instructions.repo
    steps = [_step(repo, session.root, event) for event in session.events]
    read = list(dict.fromkeys(path for step in steps for path in step.paths("read")))
    invoked = [
        event.target for event in session.events if event.kind == "skill" and event.outcome != "denied"
    ]
    opened = [instructions.skills[path] for path in read if path in instructions.skills]
    return Behaviour(
        failures=list(_failures(repo, steps)),
        read=read,
        edited=list(dict.fromkeys(path for step in steps for path in step.paths("edit"))),
        skills=list(dict.fromkeys([*invoked, *opened])),
        pointers=[path for path in read if path in instructions.pointers],
        attempts=[attempt for step in steps for attempt in _attempts(step, instructions)],
        denials=[_name(step) for step in steps if step.event.outcome == "denied"],
        checked=_checked(steps, instructions),
    )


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
    return _Step(event, gist(event.target if event.kind == "run" else ""), files)


def _failures(repo: Repo, steps: Sequence[_Step]) -> Iterator[Failure]:
    settled = {step.command.text for step in steps if step.event.outcome == "ok"} | {""}
    for index, step in enumerate(steps):
        if step.event.outcome in ("failed", "missing") and step.command.text not in settled:
            settled.add(step.command.text)
            remedy = _remedy(repo, steps, index)
            worked = steps[remedy].command.text if remedy else ""
            yield Failure(step.command.text, worked, index, remedy or index)


def _remedy(repo: Repo, steps: Sequence[_Step], failed: int) -> int | None:
    """A command with the same purpose. After an edit, it may be the edit that helped."""
    purposes, is_missing = _purposes(repo, steps[failed].command), steps[failed].event.outcome == "missing"
    for index in range(failed + 1, min(len(steps), failed + 1 + _SEARCH_FOR_ANOTHER_WAY)):
        step = steps[index]
        if step.paths("edit") and not is_missing:
            return None
        # Tests that run and fail show the way too, if they pass in the end.
        works = any(later.command == step.command and later.event.outcome == "ok" for later in steps[index:])
        if works and not purposes.isdisjoint(_purposes(repo, step.command)):
            return index
    return None


def _purposes(repo: Repo, command: Gist) -> set[str]:
    """Subjects such as "test". For a command that has none, its tool and the script that it runs."""
    subjects: set[str] = {subject for call in command.calls for subject in subjects_reached(repo, call)}
    tools = (tool_words(launched(call)) for call in command.calls)
    return subjects or {" ".join([tool.rstrip("0123456789."), *rest[:1]]) for tool, *rest in tools}


def _attempts(step: _Step, instructions: Instructions) -> list[Attempt]:
    event = step.event
    whole = [Action(event.kind, event.target)] if event.kind in ("run", "fetch", "mcp") else []
    bans = {id(ban): ban for action in (*whole, *step.files) for ban in instructions.bans_on(action)}
    return [Attempt(ban, event.outcome == "denied") for ban in bans.values()]


def _name(step: _Step) -> str:
    event = step.event
    if event.kind == "run":
        return gist(event.target, everything=True).text
    target = event.target if event.kind in ("skill", "mcp") else "".join(a.target for a in step.files)
    return f"{event.kind} {target}".strip()


def _checked(steps: Sequence[_Step], instructions: Instructions) -> bool | None:
    edits = [index for index, step in enumerate(steps) if step.paths("edit")]
    if not edits or not instructions.checks:
        return None
    ran = (step for step in steps[edits[-1] :] if step.event.outcome not in ("denied", "missing"))
    return any(instructions.is_prescribed_check(call) for step in ran for call in step.command.calls)
