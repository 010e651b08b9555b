"""What is proved about a task before any money is spent on it."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.agents.loading import load
from ctxaudit.experiment.context import Snapshot
from ctxaudit.experiment.records import Grading
from ctxaudit.experiment.sandbox import Sandbox
from ctxaudit.experiment.source import ReadyTask
from ctxaudit.experiment.tasks.grading import complaints, passing_tests
from ctxaudit.experiment.tasks.orders import Order, unrunnable
from ctxaudit.experiment.workspaces import TaskError, Workshop, Workspace
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.worktree import WorkTree

NO_CONTEXT = Snapshot({}, {})


class BrokenCheck(TaskError):
    """The reference does not pass it."""


class Proof(NamedTuple):
    complaint: str
    """The last line of the check, as it fails at the start."""
    grading: Grading
    caveats: Sequence[str]


def prove(
    workshop: Workshop, task: ReadyTask, context: Snapshot, agents: Sequence[str], orders: Sequence[Order]
) -> Proof:
    """The check fails with the context and passes with the reference, and without a context these agents
    load nothing. Raises TaskError."""
    with workshop.workspace(task.record, context) as workspace:
        before = workspace.check(task.listing)
        # Twice, here and with the reference, so that a test that passes only at times decides nothing.
        again = workspace.check(task.listing) if before.code and task.solved else before
        if 0 in (before.code, again.code):
            raise TaskError("its check already passes, so it cannot tell good work from none")
        if before.never_started and not task.solved:
            raise TaskError(f"its check cannot be run:\n{before.tail()}")
    with workshop.workspace(task.record, NO_CONTEXT) as workspace:
        if left := _loaded(workspace, agents):
            raise TaskError(f"with the context removed, the agent would still load {', '.join(left[:5])}")
        passed = passing_tests(before), passing_tests(again)
        grading = _grading(workspace, task, task.solved, passed) if task.solved else task.record.grading
        caveats = list(unrunnable(orders, workspace.run, may_try=workshop.sandbox.name != Sandbox.name))
    return Proof("it ran out of time" if before.code is None else before.tail(1), grading, caveats)


def _grading(
    workspace: Workspace, task: ReadyTask, solved: str, passed: tuple[set[str], set[str]]
) -> Grading:
    workspace.become(solved)
    after = workspace.check(task.listing)
    again = workspace.check(task.listing) if passing_tests(after).difference(*passed) else after
    passing, is_clean = passing_tests(after) & passing_tests(again), after.code == again.code == 0
    if after.code is None or not (is_clean or passing.difference(*passed)):
        how = "runs out of time" if after.code is None else "fails"
        raise BrokenCheck(f"its check {how} even with the reference applied:\n{complaints(after)}")
    return Grading(
        must_pass=tuple(sorted(passing.difference(*passed))),
        keep_passing=tuple(sorted(passing.intersection(*passed))),
        exit_code_counts=is_clean,
        listing=task.listing,
        files=task.record.grading.files,
    )


def _loaded(workspace: Workspace, agents: Sequence[str]) -> list[str]:
    """In the workspace as the setup left it, since a setup can write context files too."""
    if not agents:
        return []
    repo = WorkTree(workspace.cell.workspace)
    contexts = [load(repo, agent, "") for agent in agents]
    paths = {file.path for context in contexts for file in context.loaded}
    paths |= {listed.path for context in contexts for listed in (*context.skills, *context.subagents)}
    paths |= {file.path for context in contexts for file in context.on_demand if not is_foreign(file.path)}
    # Settings are the same in every arm, and the drivers blank the instructions that those can hold.
    return sorted(paths.difference(*(context.definition.settings for context in contexts)))
