"""Follows one hook for one tool call, and says what the agent would make of its answer."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ctxaudit.agents.enforcement import Decision, Outcome
from ctxaudit.agents.hooks import relevance, shell_syntax
from ctxaudit.agents.hooks.programs import dispatch
from ctxaudit.agents.hooks.protocol import Answer, Dialect, ToolCall
from ctxaudit.agents.hooks.registration import Hook
from ctxaudit.agents.hooks.shell_script import Shell
from ctxaudit.agents.hooks.world import HOLE, MAX_TEXT, Ending, Input, Streams, Trace, World, explore
from ctxaudit.agents.places import HOME, Workspace
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings

# With no branch given, a hook counts only if it stops the action on both of these.
_BRANCHES = ("feature/topic", "main")
_SYSTEM_VARIABLES = "PATH USER SHELL TMPDIR OSTYPE RANDOM PPID BASH_VERSION $ ! 0".split()
_MAX_STEPS = 20_000
_MAX_ENDLESS = 5
_DEFAULT_TIMEOUT = 600
EDITED = "the guard script's code was edited, so it is not read"
_VERBS = {"deny": "blocks it", "ask": "asks first", "allow": "approves it", "unknown": "may stop it"}


class HookReader(NamedTuple):
    dialect: Dialect
    workspace: Workspace
    variables: Mapping[str, str]
    """What the settings add to a hook's environment."""

    def decide(self, hook: Hook, call: ToolCall) -> Decision | None:
        trace, decision = self._new_trace(), None
        for branch in [call.action.branch] if call.action.branch else _BRANCHES:
            outcome, places = self._outcome(hook, call, branch, trace)
            if outcome is None or (outcome == "unknown" and not self._may_concern(hook, call, trace)):
                return None
            note = f"{hook.event} hook {_VERBS[outcome]}" + (f": {EDITED}" if trace.has_edited_guard else "")
            evidence = tuple(replace(it, note=note) for it in places)
            found = Decision(
                outcome, "hook", evidence, self.dialect.follows_cd and bool(trace.relative_script)
            )
            decision = decision if decision and outcome == "deny" else found
            if not trace.asks_branch:
                break
        return decision

    def trace(self, hook: Hook, call: ToolCall) -> Trace:
        self._outcome(hook, call, _BRANCHES[0], trace := self._new_trace())
        return trace

    def _new_trace(self) -> Trace:
        """Once several readings have run out of steps, the rest get few, which bounds the cost."""
        is_wary = len(_endless(self.workspace.repo)) >= _MAX_ENDLESS
        return Trace(_MAX_STEPS // 50 if is_wary else _MAX_STEPS)

    def _environment(self) -> dict[str, list[str]]:
        start = self.workspace.start
        values = dict.fromkeys(_SYSTEM_VARIABLES, HOLE) | {"HOME": HOME, **self.variables}
        values |= dict.fromkeys(self.dialect.project_variables, start)
        return {"@": [], "?": ["0"]} | {name: [value] for name, value in values.items()}

    def _shell(self, hook: Hook, call: ToolCall, branch: str, trace: Trace, guesses: list[bool]) -> Shell:
        timeout = hook.handler.get("timeout")
        seconds = timeout if isinstance(timeout, int | float) else _DEFAULT_TIMEOUT
        world = World(self.workspace, call.action.target, branch, seconds, trace, guesses, hook.place)
        shell = Shell(world, self._environment(), Streams(Input(call.payload + "\n"), [], []), dispatch)
        shell.variables["PWD"] = [self.workspace.absolute("".join(strings(hook.handler, "cwd")))]
        shell.options.update(["posix"] * self.dialect.is_posix)
        return shell

    def _outcome(
        self, hook: Hook, call: ToolCall, branch: str, trace: Trace
    ) -> tuple[Outcome | None, Sequence[Evidence]]:
        """The outcome on which all paths through the hook agree, and the lines that show it."""

        def follow(guesses: list[bool]) -> Ending:
            shell = self._shell(hook, call, branch, trace, guesses)
            try:
                status = shell.finish(shell_syntax.parse(hook.command or ""))
            except TimeoutError:
                return Ending(1, "", "", hook.place)
            trace.reads_input |= shell.streams.input.text != call.payload + "\n"
            return Ending(status, "".join(shell.streams.out), "".join(shell.streams.err), shell.world.place)

        if hook.command is None or len(hook.command) > MAX_TEXT:
            return "unknown", [hook.place]
        outcomes, place = set(), hook.place
        for ending in explore(follow):
            outcomes.add(self._verdict(ending) if ending else "unknown")
            if trace.steps_left < 0:
                _endless(self.workspace.repo).append(hook)
            if "unknown" in outcomes or (len(outcomes) > 1 and outcomes & {"deny", "ask"}):
                return "unknown", [hook.place]
            place = ending.place if ending else place
        places = [hook.place] if place.path == hook.path else [hook.place, place]
        return outcomes.pop() if len(outcomes) == 1 else None, places

    def _verdict(self, ending: Ending) -> Outcome | None:
        if ending.status is None:
            return "unknown"
        try:
            reply = json.loads(ending.out)
        except (ValueError, RecursionError):
            reply = None
        outcome = self.dialect.verdict(Answer(ending.status, reply, ending.err.strip(), ending.out.strip()))
        hides_reply = HOLE in ending.out and reply is None and ending.out.lstrip()[0] in "{" + HOLE
        return "unknown" if outcome is None and (hides_reply or _hides_decision(ending.out)) else outcome

    def _may_concern(self, hook: Hook, call: ToolCall, trace: Trace) -> bool:
        if hook.command is None:
            prompt = hook.handler.get("prompt")
            return not isinstance(prompt, str) or relevance.mentions(prompt, call.action)
        code = relevance.code_of(self.workspace.repo, hook.command, trace.scripts)
        fails_closed = relevance.EXIT_1.search(code) and self.dialect.verdict(Answer(1, None, "no")) == "deny"
        can_refuse = bool(fails_closed) or relevance.can_refuse(code)
        return trace.delegates or (can_refuse and relevance.mentions(code, call.action))


@fact
def _endless(repo: Repo) -> list[Hook]:
    return []


def _hides_decision(output: str) -> bool:
    return f'ecision":"{HOLE}' in output.replace(" ", "")
