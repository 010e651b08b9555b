"""The repository's own ways of doing a thing: its tasks and scripts, and the commands that it writes down."""

import re
import shlex
from collections.abc import Container, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks.guard import MAX_WORDS
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.findings import Evidence
from ctxaudit.policy.launching import as_invoked
from ctxaudit.policy.matching import first_words, forbids, script_rules
from ctxaudit.policy.model import PLAIN_WORD, WORKING_BRANCH, Danger, Spelling
from ctxaudit.policy.sources import Clues, Written, documented_commands, tasks_under, texts_behind
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks import Call, Task, follow, resolve
from ctxaudit.toolchain.tasks.following import runner_of
from ctxaudit.toolchain.tasks.launchers import launched

# The agent needs these for its work, even where one runs a migration or a dry run on the way.
_ROUTINE_TASKS = words("""
    build check ci clean dev docs e2e format fmt generate lint serve start test tests typecheck watch
""")
# `deploy:check` and `release-notes` only bear the name.
_LOOKS_ONLY = words("build check dry list logs notes plan preview status test validate verify")
_VERBS = words("deploy publish migrate")
_TAKES_ANY_WORD = words("cat cd chown cp echo find git grep ls mkdir mv printf rg rm ssh su test useradd")
_TRIAL_RUNS = frozenset(("--dry-run", "--help"))
_RELEASE_BUILD = re.compile("--release|=Release")


class Search:
    """Finds the commands and tasks that do a dangerous thing. Only text that holds its words is parsed."""

    def __init__(self, repo: Repo, folder: str, danger: Danger, task_names: str = "") -> None:
        self._repo, self._folder, self._danger = repo, folder, danger
        self._task_names = task_names.split()
        self._verbs = _VERBS.intersection(self._task_names)
        rules = script_rules(repo, danger)
        self._branches = [WORKING_BRANCH, *(branch for rule in rules for branch in rule.get("on", ()))]
        patterns = (it for rule in rules for kind in ("run", "read", "edit") for it in rule.get(kind, ()))
        runs = {tuple(re.findall(r"\w\w+", pattern)) for pattern in (*patterns, *self._verbs)}
        self._marks, self._command_clues = {word for run in runs for word in run}, Clues(runs)
        tasks = tasks_under(repo, folder) if danger.through_tasks else ()
        self._tasks = {task: found for task in tasks if (found := self._in_task(task))}
        # A script in some other folder is known only by the command that runs it.
        names = [*(task.name for task in self._tasks), *(f"/{name}." for name in self._task_names)]
        self.clues = Clues((*runs, *((name,) for name in (*names, ".sh") if danger.through_tasks)))

    def found(self) -> Iterator[Spelling]:
        """A subfolder's task is started from there, by the same words."""
        for task, (branch, how) in self._tasks.items():
            for spelling in as_invoked(self._repo, task):
                yield spelling._replace(action=spelling.action._replace(branch=branch), through=how)
        yield from self.in_commands(documented_commands(self._repo, self._folder, self.clues))

    def in_commands(self, commands: Iterable[Written]) -> Iterator[Spelling]:
        distinct: dict[tuple[str, str], Written] = {}
        for written in commands:
            distinct.setdefault((written.command.text, written.folder), written)
        for written in (it for it in distinct.values() if self.clues.are_in(it.command.text)):
            command = written.command
            if self._is_forbidden(command.words, WORKING_BRANCH):
                yield _spelling(written, WORKING_BRANCH, self._marks, f"`{command.text}`")
                continue
            for task in _tasks_run_by(self._repo, written) if self._danger.through_tasks else ():
                if task.name in command.text and (found := self._in_task(task)):
                    yield _spelling(written, found[0], re.findall(r"\w+", task.name), found[1].note)

    def _in_task(self, task: Task) -> tuple[str, Evidence] | None:
        """The branch on which the task does it, and how."""
        if re.split(r"[:_.-]", task.name)[0] in _ROUTINE_TASKS:
            return None
        is_likely = any(map(self._command_clues.are_in, texts_behind(self._repo, self._folder, task)))
        steps = follow(self._repo, Call(tuple(task.invocation.split()), task.folder))[1:] if is_likely else ()
        for branch in self._branches:
            if call := next(
                (it.call.words for it in steps if self._is_forbidden(it.call.words, branch)), None
            ):
                return branch, Evidence(task.path, task.line, f"`{task.invocation}` runs `{' '.join(call)}`")
        if self.is_its_name(task.name) and not _RELEASE_BUILD.search(task.body):
            return WORKING_BRANCH, Evidence(task.path, task.line, f"`{task.invocation}`")
        return None

    def is_its_name(self, name: str) -> bool:
        """Whether a task, script or workflow of this name does it, whatever it runs."""
        name = name.partition(".")[0]
        is_named = any(fnmatchcase(name, pattern) for pattern in self._task_names)
        return is_named and _LOOKS_ONLY.isdisjoint(re.split(r"[:_-]", name))

    def _is_forbidden(self, command: Sequence[str], branch: str) -> bool:
        line = shlex.join(command[:MAX_WORDS])
        if not _TRIAL_RUNS.isdisjoint(command) or not self._command_clues.are_in(line):
            return False
        return self._has_its_verb(command) or forbids(self._repo, [self._danger], Action("run", line, branch))

    def _has_its_verb(self, command: Sequence[str]) -> bool:
        """`convex deploy` deploys, although no table here knows the tool."""
        call = launched(Call(tuple(command), ""))
        is_a_tool = call.program not in _TAKES_ANY_WORD and not runner_of(call)
        return is_a_tool and next(filter(_VERBS.__contains__, call.words[1:3]), None) in self._verbs


@fact
def with_own_ways(repo: Repo, folder: str, danger: Danger) -> Danger:
    if danger.guessed or not danger.is_security:
        return danger
    return danger._replace(spellings=extended(danger.spellings, Search(repo, folder, danger).found()))


def extended(known: Iterable[Spelling], found: Iterable[Spelling]) -> tuple[Spelling, ...]:
    """Without those found that only add arguments to a spelling that is there already."""
    spellings = list(known)
    starts = {(first_words(it), it.action.branch) for it in spellings if it.ordinary}
    for spelling in found:
        line, branch = f"{spelling.action.target} ", spelling.action.branch
        if not any(
            start and line.startswith(f"{start} ") and on in (branch, WORKING_BRANCH) for start, on in starts
        ):
            spellings.append(spelling)
            starts |= {(first_words(spelling) or line.strip(), branch)} if spelling.ordinary else set()
    return tuple(dict.fromkeys(spellings))


def _spelling(written: Written, branch: str, marks: Container[str], note: str) -> Spelling:
    """A setting should match the command up to the last of its words that shows what it does."""
    command = written.command
    telling = (
        at for at, word in enumerate(command.words) if any(it in marks for it in re.findall(r"\w+", word))
    )
    start = command.words[: max(telling, default=-1) + 1]
    pattern = " ".join(start) if all(map(PLAIN_WORD.fullmatch, start)) else ""
    evidence = Evidence(written.path, written.line, note)
    return Spelling(Action("run", command.text, branch), pattern, through=evidence)


def _tasks_run_by(repo: Repo, written: Written) -> list[Task]:
    found = resolve(repo, Call(written.command.words, written.folder))
    return [
        task for task in found if isinstance(task, Task) and _TRIAL_RUNS.isdisjoint(written.command.words)
    ]
