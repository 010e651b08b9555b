"""The repository's own ways of doing a thing: its tasks and scripts, and the commands that it writes down."""

import re
import shlex
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from textwrap import dedent
from typing import NamedTuple

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks.guard import MAX_WORDS
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact, lazy
from ctxaudit.findings import Evidence
from ctxaudit.policy.launching import as_invoked, as_launched
from ctxaudit.policy.matching import first_words, forbids, script_pattern, script_rules
from ctxaudit.policy.model import WORKING_BRANCH, Danger, Spelling, is_plain
from ctxaudit.policy.sources import (
    Clues,
    Written,
    documented_commands,
    excerpts,
    is_script,
    steps_of,
    tasks_run_by,
    tasks_under,
    texts_behind,
)
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename
from ctxaudit.toolchain.tasks import Call, Task, tasks_in
from ctxaudit.toolchain.tasks.following import calls_in, runner_of
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.scripts import script_path

# What these migrate, drop or commit is made for the occasion.
_TESTS = words("e2e test tests")
# The agent needs these for its work, so no setting is written against one that does the thing on the way.
_EVERYDAY_TASKS = words("build check ci clean dev docs format fmt generate lint serve start typecheck watch")
_GRAVE_PURPOSES = words("db deploy drop migrate publish push release reset")
# `deploy:check` and `release-notes` only bear the name.
_LOOKS_ONLY = words("build check dry list logs notes plan preview status test validate verify")
_VERBS = words("deploy publish migrate")
_TAKES_ANY_WORD = words("cat cd chown cp echo find git grep ls mkdir mv printf rg rm ssh su test useradd")
_TRIAL_RUNS = frozenset(("--dry-run", "--help", "--no-git-tag-version"))
_RELEASE_BUILD = re.compile("--release|=Release")
# A command with a branch, a tag or an address in it is left to the guard script's wider pattern.
_ONE_OCCASION = re.compile(r"git (?:merge|tag) .* |gh api ")
# Outside any substitution, and with its output neither silenced, saved nor consumed.
_PRINTING = re.compile(
    r"(?:^|&&|;)[ \t@]*((?:cat|head|tail|less|more|bat|sort|grep)(?:(?!xargs|while| -\w*[qc])[^>;&\n`)])*)"
    r"(?=$|;|&&)",
    re.MULTILINE,
)
_SETS_UP = words("cp mv rm sed tee touch")
_EXAMPLES = 2
_SWITCHES = (("git", "checkout"), ("git", "switch"))


class _Effect(NamedTuple):
    """How a task does the thing."""

    branch: str
    command: str
    evidence: Evidence


class Search:
    """Finds the commands and tasks that do a dangerous thing. Only text that holds its words is parsed."""

    def __init__(self, repo: Repo, folder: str, danger: Danger, task_names: str = "") -> None:
        self._repo, self._folder, self._known = repo, folder, danger
        self._danger = danger._replace(spellings=(*danger.spellings, *danger.if_shown))
        self._task_names = task_names.split()
        self._verbs = _VERBS.intersection(self._task_names)
        self._by_client: dict[str, list[Spelling]] = {}
        for spelling in (it for it in danger.if_shown if it.pattern.endswith("'")):
            self._by_client.setdefault(spelling.pattern.split()[0], []).append(spelling)

    @lazy
    def _branches(self) -> list[str]:
        rules = script_rules(self._repo, self._danger)
        return [WORKING_BRANCH, *(branch for rule in rules for branch in rule.get("on", ()))]

    @lazy
    def _runs(self) -> set[tuple[str, ...]]:
        patterns = (script_pattern(it) for it in self._danger.spellings if it.pattern)
        runs = {tuple(re.findall(r"\w\w+", pattern)) for pattern in (*patterns, *self._verbs)}
        return runs | {tuple(map(str.lower, run)) for run in runs}  # SQL is written in either case.

    @lazy
    def _command_clues(self) -> Clues:
        return Clues(self._runs)

    @lazy
    def clues(self) -> Clues:
        # A script in some other folder is known only by the command that runs it.
        names = [*(task.name for task, _ in self._effects()), *(f"/{name}." for name in self._task_names)]
        return Clues((*self._runs, *((name,) for name in (*names, ".sh") if self._danger.through_tasks)))

    def by_name(self) -> Iterator[Spelling]:
        """The folder's own tasks whose names say it. Finding these takes no parsing."""
        for task in tasks_in(self._repo, self._folder):
            if is_plain(task.invocation.split()) and (effect := self._by_its_name(task)):
                yield from self._invocations(task, effect)

    def found(self) -> Iterator[Spelling]:
        for task, effect in self._effects():
            yield from self._invocations(task, effect)
            yield from self._without_its_task(task, effect)
        yield from self.in_commands(documented_commands(self._repo, self._folder, self.clues))
        clients = Clues((client,) for client in self._by_client)
        for path, _, line, excerpt in excerpts(self._repo, self._folder, clients) if self._by_client else ():
            for spelling in self._fed_to_a_client(dedent(excerpt).partition("\n")[2].rstrip("`~ ")):
                yield spelling._replace(through=Evidence(path, line + 1, spelling.label))

    def _fed_to_a_client(self, script: str) -> list[Spelling]:
        """What `ssh` or `psql` is given by a here-document or a pipe, which is in no single command."""
        clients = (it for it in self._by_client if it in script) if "<<" in script or "|" in script else ()
        spellings = (it for client in clients for it in self._by_client[client])
        likely = (it for it in spellings if it.pattern.split()[-1].strip("'").lower() in script.lower())
        return [it for it in likely if forbids(self._repo, [Danger("", (it,))], Action("run", script))]

    def _effects(self) -> Iterator[tuple[Task, _Effect]]:
        tasks = tasks_under(self._repo, self._folder) if self._danger.through_tasks else ()
        return ((task, effect) for task in dict.fromkeys(tasks) if (effect := self._in_task(task)))

    def _invocations(self, task: Task, effect: _Effect) -> Iterator[Spelling]:
        return (_by_task(it, task, effect) for it in as_invoked(self._repo, task, self._folder))

    def in_commands(self, commands: Iterable[Written]) -> Iterator[Spelling]:
        distinct: dict[tuple[str, str], Written] = {}
        for written in commands:
            distinct.setdefault((written.command.text, written.folder), written)
        for written in distinct.values():
            if self.clues.are_in(written.command.text) and _TRIAL_RUNS.isdisjoint(written.command.words):
                yield from self._as_written(written) or self._through_tasks(written)

    def is_its_name(self, name: str) -> bool:
        """Whether a task, script or workflow of this name does it, whatever it runs."""
        name = name.partition(".")[0]
        is_named = any(fnmatchcase(name, pattern) for pattern in self._task_names)
        # `build:deploy` does both, while `deploy:build` only builds.
        return is_named and _LOOKS_ONLY.isdisjoint(re.split(r"[:_-]", name.removeprefix("build")))

    def _without_its_task(self, task: Task, effect: _Effect) -> Iterator[Spelling]:
        """A tool that only a task shows can be run directly too."""
        command = launched(Call(tuple(shlex.split(effect.command)), "")).words if effect.command else ()
        if not forbids(self._repo, [self._known], action := Action("run", effect.command, effect.branch)):
            yield from self._wider_than(action)
            start = _shortest_start(command, partial(self._is_forbidden, branch=WORKING_BRANCH))
            for spelling in as_launched(self._repo, task.folder, start) if start else ():
                yield spelling._replace(through=effect.evidence)

    def _as_written(self, written: Written) -> list[Spelling]:
        """The command itself, and the wider spelling of which it is an example."""
        command = written.command
        whole = (*map("=".join, command.variables), *command.words)
        branch = next((it for it in self._branches if self._is_forbidden(whole, it)), None)
        if branch is None:
            return []
        action, evidence = (
            Action("run", command.text, branch),
            Evidence(written.path, written.line, f"`{command.text}`"),
        )
        wider = self._wider_than(action)
        if branch != WORKING_BRANCH and not wider:
            return []  # A plain `git commit` in a document is meant for some other branch.
        does_it = partial(self._is_forbidden, branch=branch)
        start = _shortest_start(command.words, does_it)
        start = "" if _ONE_OCCASION.match(start) else start
        return [*wider, Spelling(action, start, through=evidence)]

    def _wider_than(self, action: Action) -> list[Spelling]:
        likely = (it for it in self._known.if_shown if it.pattern.removeprefix("./")[:2] in action.target)
        wider = (it for it in likely if forbids(self._repo, [Danger("", (it,))], action))
        return [it._replace(ordinary=False) for it in wider]

    def _through_tasks(self, written: Written) -> Iterator[Spelling]:
        command = written.command
        tasks = tasks_run_by(self._repo, Call(command.words, written.folder))
        for task in tasks if self._danger.through_tasks else ():
            if task.name in command.text and (effect := self._in_task(task)):
                start = _shortest_start(command.words, partial(_ends_in, task.name))
                effect = effect._replace(evidence=Evidence(written.path, written.line, effect.evidence.note))
                yield _by_task(Spelling(Action("run", command.text), start), task, effect)

    @fact
    def _in_task(self, task: Task) -> _Effect | None:
        if _is_a_test(task):
            return None
        is_likely = any(map(self._command_clues.are_in, texts_behind(self._repo, self._folder, task)))
        is_likely |= not is_script(task) and any(f"/{name}." in task.body for name in self._task_names)
        steps = self._steps_that_count(task) if is_likely else ()
        for branch in self._branches if steps else ():
            switch = ""
            for step in steps:
                switch = f"{shlex.join(step[:MAX_WORDS])}\n" if step[:2] in _SWITCHES else switch
                if self._is_forbidden(step, branch, switch) or self._is_its_script(step):
                    note = f"`{task.invocation}` runs `{' '.join(step)}`"
                    return _Effect(branch, shlex.join(step), Evidence(task.path, task.line, note))
        texts = texts_behind(self._repo, self._folder, task) if self._by_client else ()
        for spelling in (it for text in texts for it in self._fed_to_a_client(text)):
            note = f"`{task.invocation}` runs {spelling.label}"
            return _Effect(WORKING_BRANCH, spelling.action.target, Evidence(task.path, task.line, note))
        return self._by_its_name(task)

    def _by_its_name(self, task: Task) -> _Effect | None:
        if self.is_its_name(task.name) and not _is_a_test(task) and not _RELEASE_BUILD.search(task.body):
            return _Effect(WORKING_BRANCH, "", Evidence(task.path, task.line, f"`{task.invocation}`"))
        return None

    def _steps_that_count(self, task: Task) -> Sequence[tuple[str, ...]]:
        """A task may load a secret file for itself or make a first one. It may not show or replace it."""
        kind = self._known.spellings[0].action.kind if self._known.spellings else "run"
        if kind == "read":
            texts = texts_behind(self._repo, self._folder, task)
            shown = [it for text in texts for it in _PRINTING.findall(text) if self._command_clues.are_in(it)]
            printing = {call.words for line in shown for call, _ in calls_in(line, "")}
            return [step for step in steps_of(self._repo, task) if step in printing] if printing else ()
        steps = steps_of(self._repo, task)
        return [step for step in steps if step[0] not in _SETS_UP] if kind == "edit" else steps

    def _is_forbidden(self, command: Sequence[str], branch: str, before: str = "") -> bool:
        line = shlex.join(command[:MAX_WORDS])
        if not _TRIAL_RUNS.isdisjoint(command) or not self._command_clues.are_in(line):
            return False
        action = Action("run", before + line, branch)
        return self._has_its_verb(command) or forbids(self._repo, [self._danger], action)

    def _is_its_script(self, command: tuple[str, ...]) -> bool:
        is_likely = any(self.is_its_name(basename(word)) for word in command[:4] if "/" in word)
        path = script_path(launched(Call(command, ""))) if is_likely else None
        return bool(path and self.is_its_name(basename(path)) and _TRIAL_RUNS.isdisjoint(command))

    def _has_its_verb(self, command: Sequence[str]) -> bool:
        """`convex deploy` deploys, although no table here knows the tool."""
        call = launched(Call(tuple(command), ""))
        is_a_tool = call.program not in _TAKES_ANY_WORD and not runner_of(call)
        return is_a_tool and next(filter(_VERBS.__contains__, call.words[1:3]), None) in self._verbs


@fact
def with_own_ways(repo: Repo, folder: str, danger: Danger) -> Danger:
    if danger.guessed or not danger.is_security or danger.is_complete:
        return danger
    return danger._replace(spellings=extended(danger.spellings, Search(repo, folder, danger).found()))


def extended(known: Iterable[Spelling], found: Iterable[Spelling]) -> tuple[Spelling, ...]:
    """Of those that only add arguments to another, few are kept: enough to try a setting with no wildcard."""
    spellings = list(known)
    examples = {(first_words(it), it.action.branch): 0 for it in spellings if it.ordinary}
    for spelling in found:
        line, branch = f"{spelling.action.target} ", spelling.action.branch
        starts = (it for it in examples if it[0] and line.startswith(f"{it[0]} "))
        if not (start := next((it for it in starts if it[1] in (branch, WORKING_BRANCH)), None)):
            spellings.append(spelling)
            if spelling.ordinary:
                examples[first_words(spelling) or line.strip(), branch] = 0
        elif examples[start] < _EXAMPLES and all(it.action.target != line[:-1] for it in spellings):
            examples[start] += 1
            spellings.append(spelling._replace(pattern=""))
    return tuple(dict.fromkeys(spellings))


def _by_task(spelling: Spelling, task: Task, effect: _Effect) -> Spelling:
    action = spelling.action._replace(branch=effect.branch, leads_to=effect.command)
    parts = _parts(task)
    if parts[0] in _EVERYDAY_TASKS and _GRAVE_PURPOSES.isdisjoint(parts):
        spelling = spelling._replace(pattern="", is_everyday=True)
    return spelling._replace(action=action, through=effect.evidence)


def _is_a_test(task: Task) -> bool:
    return not _TESTS.isdisjoint(_parts(task))


def _parts(task: Task) -> list[str]:
    return re.split(r"[:_.-]", task.name)


def _ends_in(name: str, command: Sequence[str]) -> bool:
    return command[-1].endswith(name)


def _shortest_start(command: Sequence[str], does_it: Callable[[Sequence[str]], bool]) -> str:
    """A setting should match a command up to the word that shows what it does."""
    start = next((command[:end] for end in range(1, len(command) + 1) if does_it(command[:end])), ())
    return " ".join(start) if is_plain(start) else ""
