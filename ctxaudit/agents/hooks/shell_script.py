"""Follows a shell script statement by statement."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from getopt import GetoptError
from typing import TypeVar

from ctxaudit.agents.hooks import shell_syntax as syntax
from ctxaudit.agents.hooks.shell_conditions import Condition, matches
from ctxaudit.agents.hooks.shell_expansion import Expander
from ctxaudit.agents.hooks.world import (
    HOLE,
    Break,
    Continue,
    Exit,
    Input,
    Lost,
    Return,
    Status,
    Streams,
    World,
    bounded,
)

Dispatch = Callable[["Shell", list[str]], Status]
"""Carries out a command that is not one of the script's functions."""
_Part = TypeVar("_Part")
_DECLARATIONS = frozenset(("local", "declare", "typeset", "export", "readonly"))


class Shell:
    def __init__(self, world: World, variables: dict[str, list[str]], streams: Streams, dispatch: Dispatch):
        self.world = world
        self.variables = variables
        self.streams = streams
        self.options: set[str] = set()
        """Letters of `set`, `pipefail`, names of `shopt`, and `posix` for /bin/sh."""
        self.path: str | None = None
        self._dispatch = dispatch
        self._functions: dict[str, tuple[syntax.Script, str | None]] = {}
        self._shadowed: list[dict[str, list[str] | None]] = []
        self._testing = False
        self.status: Status = 0
        self.expander = Expander(world, variables, self.options, self._output_of)

    @property
    def folder(self) -> str:
        return self.expander.value("PWD")

    def fork(self, streams: Streams | None = None) -> "Shell":
        child = Shell(self.world, dict(self.variables), streams or self.streams, self._dispatch)
        child.options |= self.options
        child.path, child._functions, child._testing = self.path, dict(self._functions), self._testing
        return child

    def new_process(self) -> "Shell":
        """Unlike a subshell, it has none of the options and functions."""
        return Shell(self.world, dict(self.variables), self.streams, self._dispatch)

    def finish(self, script: syntax.Script) -> Status:
        return self.as_process(lambda: self.run(script))

    def as_process(self, follow: Callable[[], Status]) -> Status:
        """Whatever a process does, the one that started it sees only its output and status."""
        try:
            return follow()
        except Exit as end:
            return end.status
        except (Lost, GetoptError, Break, Continue, Return):
            self.streams.input.take()
            self.streams.out.append(HOLE)
            return None

    def run(self, script: syntax.Script) -> Status:
        for index, pipeline in enumerate(script):
            if pipeline.joint != ";" and self._succeeded() != (pipeline.joint == "&&"):
                continue
            is_tested = pipeline.negated or (index + 1 < len(script) and script[index + 1].joint != ";")
            self._set_status(
                self._tested(self._pipeline, pipeline.stages)
                if is_tested
                else self._pipeline(pipeline.stages)
            )
            if pipeline.negated:
                self._set_status(int(self._succeeded()))
            must_succeed = "e" in self.options and not is_tested and not self._testing
            if must_succeed and not _is_compound(pipeline) and not self._succeeded():
                raise Exit(self.status)
        return self.status if script else 0

    def _set_status(self, status: Status) -> None:
        self.status = status
        self.variables["?"] = [HOLE if status is None else str(status)]

    def _succeeded(self) -> bool:
        if self.status is None and self.world.guess():
            self._set_status(0)
        return self.status == 0

    def _tested(self, follow: Callable[[_Part], Status], part: _Part) -> Status:
        """`set -e` spares a command whose status is being tested."""
        before, self._testing = self._testing, True
        try:
            return follow(part)
        finally:
            self._testing = before

    def _holds(self, condition: syntax.Script) -> bool:
        self._set_status(self._tested(self.run, condition))
        return self._succeeded()

    def _pipeline(self, stages: Sequence[syntax.Stage]) -> Status:
        if len(stages) == 1:
            return self._stage(stages[0])
        statuses, pipe = [], self.streams.input
        for stage in stages:
            out = self.streams.out if stage is stages[-1] else []
            child = self.fork(Streams(pipe, out, self.streams.err))
            statuses.append(child.as_process(partial(child._stage, stage)))
            pipe = Input(bounded("".join(out)))
        failures = [status for status in statuses if status != 0 and "pipefail" in self.options]
        return (failures or statuses)[-1]

    def _output_of(self, script: str) -> str:
        child = self.fork(self.streams._replace(out=[]))
        child.path = None
        child.options.discard("e")
        # `$(<file)` is short for `$(cat <file)`.
        self._set_status(child.finish(syntax.parse("cat " * script.lstrip().startswith("<") + script)))
        return bounded("".join(child.streams.out))

    def _stage(self, stage: syntax.Stage) -> Status:
        self.world.reach(self.path, stage.line)
        before = self.streams
        for redirect in stage.redirects:
            self.streams = _redirected(self.streams, redirect.operator, self.expander.text(redirect.target))
        try:
            return self._construct(stage.construct)
        finally:
            self.streams = before

    def _construct(self, construct: syntax.Construct) -> Status:
        match construct:
            case syntax.Simple():
                return self._simple(construct)
            case syntax.Test(words):
                # /bin/sh is bash on macOS, but on Debian it has no `[[`.
                if "posix" in self.options and self.world.guess():
                    return 127
                return int(not Condition(self.expander, list(words)).holds())
            case syntax.Arithmetic(expression):
                value = self.expander.calculate(expression)
                return None if value == HOLE else int(value == "0")
            case syntax.Group(body, is_subshell):
                return self.fork().finish(body) if is_subshell else self.run(body)
            case syntax.If(branches):
                return self.run(next((body for condition, body in branches if self._holds(condition)), ()))
            case syntax.Case():
                return self._case(construct)
            case syntax.For(name, values, body):
                return self._loop(self._turns(name, self.expander.fields(values)), body)
            case syntax.While(condition, body):
                return self._loop(iter(lambda: self._holds(condition), False), body)
            case syntax.Function(name, body):
                self._functions[name] = body, self.path
                return 0
        raise Lost

    def _case(self, case: syntax.Case) -> Status:
        subject = self.expander.text(case.subject)
        for patterns, body in case.branches:
            if any(self.world.settle(matches(self.expander, pattern, subject)) for pattern in patterns):
                return self.run(body)
        return 0

    def _turns(self, name: str, values: list[str]) -> Iterator[None]:
        for value in values:
            self.variables[name] = [value]
            yield

    def _loop(self, turns: Iterable[object], body: syntax.Script) -> Status:
        status: Status = 0
        with suppress(Break):
            for _ in turns:
                status = 0
                with suppress(Continue):
                    status = self.run(body)
        return status

    def _simple(self, command: syntax.Simple) -> Status:
        words = self.expander.fields(command.words)
        if not words:
            substitutes = any(p.kind == "command" for a in command.assignments for v in a.values for p in v)
            self._assign(command.assignments)
            return self.status if substitutes else 0
        names = [assignment.name for assignment in command.assignments]
        if words[0] in _DECLARATIONS:
            unassigned = [name for name in words[1:] if re.fullmatch(r"\w+", name)]
            if self._shadowed and words[0] not in ("export", "readonly"):
                self._shadowed[-1] = self._snapshot([*names, *unassigned]) | self._shadowed[-1]
                self.variables.update({name: [] for name in unassigned})
            self._assign(command.assignments)
            return 0
        before = self._snapshot(names)
        self._assign(command.assignments)
        status = self._call(words) if words[0] in self._functions else self._dispatch(self, words)
        self._restore(before)
        return status

    def _assign(self, assignments: Iterable[syntax.Assignment]) -> None:
        for assignment in assignments:
            name = assignment.name
            if assignment.is_array:
                kept = self.variables.get(name, []) if assignment.appends else []
                self.world.step(len(kept))
                self.variables[name] = kept + self.expander.fields(assignment.values)
            else:
                start = self.expander.value(name) if assignment.appends else ""
                self.variables[name] = [bounded(start + self.expander.text(assignment.values[0]))]

    def _call(self, words: list[str]) -> Status:
        caller = self.path
        body, self.path = self._functions[words[0]]
        self._shadowed.append(self._snapshot(["@"]))
        self.variables["@"] = words[1:]
        try:
            return self.run(body)
        except Return as end:
            return end.status
        finally:
            self._restore(self._shadowed.pop())
            self.path = caller

    def _snapshot(self, names: Iterable[str]) -> dict[str, list[str] | None]:
        return {name: self.variables.get(name) for name in names}

    def _restore(self, snapshot: dict[str, list[str] | None]) -> None:
        for name, values in snapshot.items():
            self.variables.pop(name, None)
            if values is not None:
                self.variables[name] = values


def _is_compound(pipeline: syntax.Pipeline) -> bool:
    """`set -e` passes over the status of such a block, having seen each command in it."""
    match pipeline.stages:
        case [syntax.Stage(syntax.Simple() | syntax.Test() | syntax.Arithmetic())]:
            return False
        case [syntax.Stage(syntax.Group(is_subshell=True))]:
            return False
    return len(pipeline.stages) == 1


def _redirected(streams: Streams, operator: str, target: str) -> Streams:
    if operator == "<<<":
        return streams._replace(input=Input(target + "\n"))
    if operator.endswith("<"):
        given = {"/dev/stdin": streams.input, "/dev/null": Input()}
        return streams._replace(input=given.get(target, Input(HOLE)))
    known = {"1": streams.out, "2": streams.err, "/dev/stdout": streams.out, "/dev/stderr": streams.err}
    sink = known.get(target, [])
    if operator.startswith("&"):
        return streams._replace(out=sink, err=sink)
    return streams._replace(err=sink) if operator.startswith("2") else streams._replace(out=sink)
