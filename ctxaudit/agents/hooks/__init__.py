"""Hooks are read, never run: a shell script's text is followed for one imagined tool call."""

from collections.abc import Callable, Iterable, Mapping

from ctxaudit.agents.enforcement import Decision, Fault, strictest
from ctxaudit.agents.hooks.protocol import Dialect, ToolCall
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.agents.places import Workspace


def consult(
    hooks: Iterable[Hook],
    call: ToolCall,
    dialect: Dialect | Callable[[Hook], Dialect],
    workspace: Workspace,
    variables: Mapping[str, str] | None = None,
) -> Decision | None:
    """The strictest answer among hooks that fire for the call. None when they all let it pass."""
    if not (firing := list(hooks)):
        return None
    from ctxaudit.agents.hooks.reading import HookReader

    answer = None
    for hook in firing:
        reader = HookReader(dialect(hook) if callable(dialect) else dialect, workspace, variables or {})
        answer = strictest(answer, reader.decide(hook, call))
        if answer and answer.outcome == "deny" and not answer.lapses_after_cd:
            break
    return answer


def fault_in(
    hook: Hook, dialect: Dialect, workspace: Workspace, variables: Mapping[str, str] | None = None
) -> Fault | None:
    """The first thing that keeps a hook from working once it has fired."""
    from ctxaudit.agents.hooks.faults import Inspection
    from ctxaudit.agents.hooks.reading import HookReader

    return Inspection(hook, HookReader(dialect, workspace, variables or {})).first_fault()
