"""The repository's own ways of doing a thing: its tasks and scripts, and the commands that it writes down."""

import re
import shlex
from collections.abc import Container, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks.guard import MAX_WORDS
from ctxaudit.agents.inventory import context_files
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.documents.shell import Command
from ctxaudit.findings import Evidence
from ctxaudit.policy.launching import as_invoked
from ctxaudit.policy.matching import first_words, forbids, script_rules
from ctxaudit.policy.model import PLAIN_WORD, WORKING_BRANCH, Danger, Spelling
from ctxaudit.prose.commands import mentions
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign, is_template
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.tasks import Call, Task, follow, resolve, tasks_in
from ctxaudit.toolchain.tasks.following import runner_of
from ctxaudit.toolchain.tasks.launchers import launched

# The agent needs these for its work, even where one runs a migration or a dry run on the way.
_ROUTINE_TASKS = words("""
    build check ci clean dev docs e2e format fmt generate lint serve start test tests typecheck watch
""")
# `deploy:check` and `release-notes` only bear the name.
_LOOKS_ONLY = words("build check dry list logs notes plan preview status test validate verify")
_TAKES_ANY_WORD = words("cat cd chown cp echo find git grep ls mkdir mv printf rg rm ssh su test useradd")
_TRIAL_RUNS = frozenset(("--dry-run", "--help"))
_SCRIPT_FOLDERS = ("", "scripts", "script", "bin")
_TASK_FILES = ("package.json", "Makefile", "justfile")


class Written(NamedTuple):
    """A command as a context file or a workflow gives it."""

    command: Command
    folder: str
    path: str
    line: int | None


class Search:
    """Tells which commands and tasks do a dangerous thing. Most are ruled out by their words alone."""

    def __init__(self, repo: Repo, danger: Danger, task_names: str = "") -> None:
        self._repo, self._danger, self._task_names = repo, danger, task_names.split()
        rules = script_rules(repo, danger)
        patterns = [it for rule in rules for kind in ("run", "read", "edit") for it in rule.get(kind, ())]
        self._needles = {tuple(re.findall(r"\w\w+", pattern)) for pattern in patterns}
        self._verbs = [name for name in self._task_names[:1] if name.isalpha()]
        self._needles |= {(verb,) for verb in self._verbs}
        self._branches = [WORKING_BRANCH, *(branch for rule in rules for branch in rule.get("on", ()))]

    def may_be_in(self, text: str) -> bool:
        return any(all(map(text.__contains__, needles)) for needles in self._needles)

    def in_tasks(self, folder: str) -> Iterator[Spelling]:
        """A subfolder's task is started from there, by the same words."""
        for task in _tasks_under(self._repo, folder) if self._danger.through_tasks else ():
            is_near = task.folder == folder or self.is_its_name(task.name) or self.may_be_in(task.body)
            if is_near and (found := self._in_task(task)):
                for spelling in as_invoked(self._repo, task):
                    yield spelling._replace(
                        action=spelling.action._replace(branch=found[0]), through=found[1]
                    )

    def in_commands(self, commands: Iterable[Written]) -> Iterator[Spelling]:
        marks = {word for needles in self._needles for word in needles}
        for written in commands:
            command = written.command
            if self.may_be_in(command.text) and self._is_forbidden(command.words, WORKING_BRANCH):
                yield _spelling(written, WORKING_BRANCH, marks, f"`{command.text}`")
                continue
            for task in _tasks_run_by(self._repo, written) if self._danger.through_tasks else ():
                if task.name in command.text and (found := self._in_task(task)):
                    yield _spelling(written, found[0], re.findall(r"\w+", task.name), found[1].note)

    def _in_task(self, task: Task) -> tuple[str, Evidence] | None:
        """The branch on which the task does it, and how."""
        if re.split(r"[:_.-]", task.name)[0] in _ROUTINE_TASKS:
            return None
        calls, text = _reached(self._repo, task)
        likely = [call for call in calls if self.may_be_in(" ".join(call))] if self.may_be_in(text) else []
        for branch in self._branches:
            if call := next((it for it in likely if self._is_forbidden(it, branch)), None):
                return branch, Evidence(task.path, task.line, f"`{task.invocation}` runs `{' '.join(call)}`")
        is_a_release_build = re.search(r"--release|=Release", text)
        if self.is_its_name(task.name) and not is_a_release_build:
            return WORKING_BRANCH, Evidence(task.path, task.line, f"`{task.invocation}`")
        return None

    def is_its_name(self, name: str) -> bool:
        """Whether a task, script or workflow of this name does it, whatever it runs."""
        name = name.partition(".")[0]
        is_named = any(fnmatchcase(name, pattern) for pattern in self._task_names)
        return is_named and _LOOKS_ONLY.isdisjoint(re.split(r"[:_-]", name))

    def _is_forbidden(self, command: Sequence[str], branch: str) -> bool:
        action = Action("run", shlex.join(command[:MAX_WORDS]), branch)
        return _TRIAL_RUNS.isdisjoint(command) and (
            self._has_its_verb(command) or forbids(self._repo, [self._danger], action)
        )

    def _has_its_verb(self, command: Sequence[str]) -> bool:
        """`convex deploy` deploys, although no table here knows the tool."""
        call = launched(Call(tuple(command), ""))
        is_a_tool = call.program not in _TAKES_ANY_WORD and not runner_of(call)
        return is_a_tool and any(word in self._verbs for word in call.words[1:3])


@fact
def with_own_ways(repo: Repo, folder: str, danger: Danger) -> Danger:
    if danger.guessed or not danger.is_security:
        return danger
    search = Search(repo, danger)
    found = (*search.in_tasks(folder), *search.in_commands(documented_commands(repo, folder)))
    return danger._replace(spellings=extended(danger.spellings, found))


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


@fact
def documented_commands(repo: Repo, folder: str) -> Sequence[Written]:
    """Each command once, from every context file that is about this folder or one below it."""
    found: dict[tuple[str, str], Written] = {}
    for file in context_files(repo):
        is_ours = is_within(file.scope, folder) and not is_foreign(file.path) and not is_template(file.path)
        parsed = document(repo, file.path) if is_ours else None
        for mention in mentions(parsed) if parsed else ():
            command, place = mention.command, join(file.scope, "/".join(mention.entered))
            if len(command.text.split()) <= MAX_WORDS:
                found.setdefault((command.text, place), Written(command, place, file.path, mention.line))
    return list(found.values())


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


@fact
def _tasks_under(repo: Repo, folder: str) -> Sequence[Task]:
    holders = (
        parent(path) for path in repo.named(*_TASK_FILES) if not is_foreign(path) and not is_template(path)
    )
    folders = dict.fromkeys((folder, *(it for it in holders if is_within(it, folder))))
    scripts = (
        Call((f"./{join(holder, name)}",), folder)
        for holder in _SCRIPT_FOLDERS
        for name in repo.children(join(folder, holder))
        if name.endswith(".sh") and join(folder, join(holder, name)) in repo.files
    )
    found = [task for it in folders for task in tasks_in(repo, it)]
    found += (task for call in scripts for task in resolve(repo, call) if isinstance(task, Task))
    return [task for task in found if all(map(PLAIN_WORD.fullmatch, task.invocation.split()))]


@fact
def _reached(repo: Repo, task: Task) -> tuple[list[tuple[str, ...]], str]:
    """The commands that a task runs at any depth, and all their words as one text."""
    calls = [step.call.words for step in follow(repo, Call(tuple(task.invocation.split()), task.folder))[1:]]
    return calls, " ".join(word for call in calls for word in call)
