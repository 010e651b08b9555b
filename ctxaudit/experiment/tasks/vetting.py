"""What is proved about a task before any money is spent on it."""

from collections.abc import Sequence
from contextlib import suppress

from ctxaudit.agents.loading import load
from ctxaudit.experiment.context import Snapshot
from ctxaudit.experiment.records import Grading
from ctxaudit.experiment.schema import Model
from ctxaudit.experiment.source import ReadyTask
from ctxaudit.experiment.tasks.grading import complaints, passing_tests
from ctxaudit.experiment.tasks.orders import Order, unrunnable
from ctxaudit.experiment.workspaces import TaskError, Workshop, Workspace
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.worktree import WorkTree

NO_CONTEXT = Snapshot({}, {})


class BrokenCheck(TaskError):
    """The reference does not pass it."""


class Proof(Model):
    complaint: str
    """The last line of the check, as it fails at the start."""
    grading: Grading
    caveats: tuple[str, ...]
    loaded: tuple[str, ...]
    """What the agent would load with the context removed."""

    def require_no_context_left(self) -> None:
        if self.loaded:
            raise TaskError(
                f"with the context removed, the agent would still load {', '.join(self.loaded[:5])}"
            )


def prove(
    workshop: Workshop, task: ReadyTask, context: Snapshot, agents: Sequence[str], orders: Sequence[Order]
) -> Proof:
    """The check fails with the context and passes with the reference. Raises TaskError.

    That takes four runs of the check, so the proof is kept for as long as the task's setup is.
    """
    record = task.record
    basis = (
        record.model_dump(exclude={"id", "prompt"}),
        task.solved,
        task.listing,
        workshop.limits.check_seconds,
    )
    note = workshop.note(
        record, repr((basis, context.files, context.documents, tuple(agents), tuple(orders)))
    )
    with suppress(OSError, ValueError):
        return Proof.model_validate_json(note.read_bytes())
    try:
        proof = _proved(workshop, task, context, agents, orders)
    except TaskError:
        # A setup that was kept may have gone stale.
        workshop.forget(record)
        raise
    with suppress(OSError, ValueError):
        note.write_text(proof.model_dump_json(), "utf-8")
    return proof


def _proved(
    workshop: Workshop, task: ReadyTask, context: Snapshot, agents: Sequence[str], orders: Sequence[Order]
) -> Proof:
    with workshop.workspace(task.record, context) as workspace:
        before = workspace.check(task.listing)
        # Twice, here and with the reference, so that a test that passes only at times decides nothing.
        again = workspace.check(task.listing) if before.code and task.solved else before
        if 0 in (before.code, again.code):
            raise TaskError("its check already passes, so it cannot tell good work from none")
        if before.never_started and not task.solved:
            raise TaskError(f"its check cannot be run:\n{before.tail()}")
    with workshop.workspace(task.record, NO_CONTEXT) as workspace:
        loaded, passed = _loaded(workspace, agents), (passing_tests(before), passing_tests(again))
        return Proof(
            complaint="it ran out of time" if before.code is None else before.tail(1),
            grading=_grading(workspace, task, task.solved, passed) if task.solved else task.record.grading,
            caveats=tuple(
                unrunnable(orders, workspace.run, workshop.sandbox.is_confined, task.record.network)
            ),
            loaded=tuple(loaded),
        )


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
    repo = WorkTree(workspace.cell.workspace)
    contexts = [load(repo, agent, "") for agent in agents]
    paths = {file.path for context in contexts for file in context.loaded}
    paths |= {listed.path for context in contexts for listed in (*context.skills, *context.subagents)}
    paths |= {file.path for context in contexts for file in context.on_demand if not is_foreign(file.path)}
    # Settings are the same in every arm, and the drivers blank the instructions that those can hold.
    return sorted(paths.difference(*(context.definition.settings for context in contexts)))
