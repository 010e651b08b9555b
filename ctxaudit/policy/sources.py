"""Where a repository shows how things are done in it: its tasks, and the commands in its documents."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from textwrap import dedent
from typing import NamedTuple

from ctxaudit.agents.hooks.guard import MAX_WORDS
from ctxaudit.agents.inventory import context_files
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.documents.shell import Command
from ctxaudit.policy.model import PLAIN_WORD
from ctxaudit.prose.commands import Mention, mentions
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_own
from ctxaudit.repo.paths import basename, is_within, join, parent, relative_to
from ctxaudit.toolchain.tasks import Call, Task, resolve, tasks_in
from ctxaudit.toolchain.tasks.following import calls_in

_SCRIPT_FOLDERS = ("scripts", "script", "bin", "tools", "hack", "ci", "ops", "deploy", "infra")
_CODE_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb")
_STARTS_A_PROGRAM = re.compile(
    r"(?:\b(?:exec\w*|spawn\w*|run\w*|call|check_\w+|system|sh)\(\s*|\$)([\[f]?[\"'`][^\n)]*)"
)
_TEST_PATH = re.compile(r"(?<![a-z])(?:tests?|spec|examples?)(?![a-z])")
_STRING = re.compile(r"([\"'`])(.*?)\1")
_GUIDES = ("README.md", "CONTRIBUTING.md", "RELEASING.md", "RELEASE.md", "DEPLOY.md", "DEPLOYMENT.md")
_TASK_FILES = ("package.json", "Makefile", "justfile")
_MAX_TASKS = 60
_TELLING_LENGTH = 4
_WORD = re.compile(r"[A-Za-z]+")
_DOCUMENT_NAME = re.compile(r"[\w./-]+\Z")
_NAME = re.compile(r"[\w:.-]+")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)`*[^`\n]*$", re.MULTILINE)


class Written(NamedTuple):
    """A command as a document or a workflow gives it."""

    command: Command
    folder: str
    path: str
    line: int | None


class Clues:
    """Runs of words. A line that holds all the words of one run is worth parsing."""

    def __init__(self, runs: Iterable[tuple[str, ...]]) -> None:
        distinct = set(map(frozenset, filter(None, runs)))
        # Each search goes through the whole text, so runs share a long word where they can.
        uses = Counter(word for run in distinct for word in run)
        self._by_anchor: dict[str, list[frozenset[str]]] = {}
        for run in (run for run in distinct if not any(other < run for other in distinct)):
            anchor = max(run, key=lambda word: (len(word) >= _TELLING_LENGTH, uses[word], len(word), word))
            self._by_anchor.setdefault(anchor, []).append(run)

    def lines_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each such line starts and ends."""
        for anchor, runs in self._by_anchor.items():
            end = 0
            while (found := text.find(anchor, end)) >= 0:
                start, end = text.rfind("\n", 0, found) + 1, text.find("\n", found) % (len(text) + 1)
                line = text[start:end]
                if any(all(map(line.__contains__, run)) and _stand_alone(run, line) for run in runs):
                    yield start, end

    @fact
    def are_in(self, text: str) -> bool:
        return any(self.lines_in(text.replace("\\\n", " ")))


def _stand_alone(words: Iterable[str], line: str) -> bool:
    """A short word such as `up` or `db` is also part of many others."""
    short = {word for word in words if len(word) < _TELLING_LENGTH and word.isalpha()}
    return not short or short.issubset(_WORD.findall(line))


def documented_commands(repo: Repo, folder: str, clues: Clues) -> Iterator[Written]:
    for path, scope, line, excerpt in excerpts(repo, folder, clues):
        for mention in _mentions_in(repo, excerpt):
            yield Written(mention.command, join(scope, "/".join(mention.entered)), path, line + mention.line)


def excerpts(repo: Repo, folder: str, clues: Clues) -> Iterator[tuple[str, str, int, str]]:
    """The lines and code blocks that hold a clue, each with its path, scope and count of lines above it.

    Parsing whole documents would take far longer.
    """
    for path, scope in _documents(repo, folder).items():
        text = repo.text(path) or ""
        for start, end in sorted({_fence_around(repo, path, line) for line in clues.lines_in(text)}):
            yield path, scope, text.count("\n", 0, start), text[start:end]


def _fence_around(repo: Repo, path: str, line: tuple[int, int]) -> tuple[int, int]:
    """The fenced block that holds the line, or else the line."""
    fences = _fence_lines(repo, path)
    index = bisect(fences, line)
    return (fences[index - 1][0], fences[index][1]) if index % 2 and index < len(fences) else line


@fact
def _fence_lines(repo: Repo, path: str) -> list[tuple[int, int]]:
    return [found.span() for found in _FENCE.finditer(repo.text(path) or "")]


@fact
def _mentions_in(repo: Repo, excerpt: str) -> list[Mention]:
    found = mentions(Document("", dedent(excerpt))) if "`" in excerpt or "~~~" in excerpt else ()
    return [mention for mention in found if len(mention.command.text.split()) <= MAX_WORDS]


@fact
def _documents(repo: Repo, folder: str) -> Mapping[str, str]:
    """The context files for this folder and those below it, the documents that they name, and the guides."""
    found = {
        it.path: it.scope for it in context_files(repo) if is_within(it.scope, folder) and is_own(it.path)
    }
    for path, scope in list(found.items()):
        leads = (_DOCUMENT_NAME.search(part[-120:]) for part in (repo.text(path) or "").split(".md")[:-1])
        for name in {f"{lead[0]}.md" for lead in leads if lead}:
            named = (join(start, name.lstrip("/")) for start in (parent(path), scope))
            found |= {it: scope for it in named if it in repo.files and it not in found}
    guides = (path for name in _GUIDES if (path := join(folder, name)) in repo.files and path not in found)
    return dict(sorted(found.items())) | dict.fromkeys(guides, folder)


@fact
def tasks_under(repo: Repo, folder: str) -> Sequence[Task]:
    """The tasks of a folder and of its subprojects, and the scripts below it."""
    holders = (parent(path) for path in repo.named(*_TASK_FILES) if is_within(path, folder) and is_own(path))
    found = [task for it in dict.fromkeys((folder, *holders)) for task in tasks_in(repo, it)]
    for path in _scripts(repo):
        if is_within(path, folder):
            found += tasks_run_by(repo, Call((f"./{relative_to(path, folder)}",), folder))
    return [task for task in found if all(map(PLAIN_WORD.fullmatch, task.invocation.split()))]


def _scripts(repo: Repo) -> list[str]:
    """Shell scripts anywhere, and other programs in the folders for scripts."""
    homes = (*_SCRIPT_FOLDERS, *repo.folders_by_name.get("scripts", ()))
    inside = (path for home in homes for path in repo.walk(home))
    programs = (it for it in inside if it.endswith(_CODE_SUFFIXES) or "." not in basename(it))
    paths = dict.fromkeys((*repo.with_suffix(".sh"), *programs))
    return [it for it in paths if it in repo.files and is_own(it) and not _TEST_PATH.search(it)]


def is_script(task: Task) -> bool:
    return " " not in task.invocation


def tasks_run_by(repo: Repo, call: Call) -> list[Task]:
    return [task for task in resolve(repo, call) if isinstance(task, Task)]


@fact
def body_of(repo: Repo, task: Task) -> str:
    """For a script in a programming language, the commands that it spells out and starts."""
    if not is_script(task) or not task.path.endswith(_CODE_SUFFIXES):
        return task.body
    calls = _STARTS_A_PROGRAM.findall(repo.text(task.path) or "")
    return "\n".join(" ".join(text for _, text in _STRING.findall(call[:300])) for call in calls)


@fact
def steps_of(repo: Repo, task: Task) -> Sequence[tuple[str, ...]]:
    """The commands that a task runs at any depth, in order."""
    steps: list[tuple[str, ...]] = []
    seen = {task}

    def enter(current: Task) -> None:
        for call, _ in calls_in(body_of(repo, current), current.folder):
            steps.append(call.words)
            for inner in tasks_run_by(repo, call):
                if inner not in seen and len(seen) < _MAX_TASKS:
                    seen.add(inner)
                    enter(inner)

    enter(task)
    return steps


@fact
def texts_behind(repo: Repo, folder: str, task: Task) -> Sequence[str]:
    """A task's body, and that of each task and script that it may lead to. Cheaper than following it."""
    texts, seen = [body_of(repo, task)], {task.name}
    for text in texts:
        for name in _names_in(repo, folder, text) - seen:
            seen.add(name)
            scripts = [repo.text(path) or "" for path in repo.named(name)] if name.endswith(".sh") else []
            texts += scripts or _bodies(repo, folder).get(name, ())
    return texts


@fact
def _names_in(repo: Repo, folder: str, text: str) -> set[str]:
    tasks = _bodies(repo, folder)
    return {name for name in set(_NAME.findall(text)) if name in tasks or name.endswith(".sh")}


@fact
def _bodies(repo: Repo, folder: str) -> Mapping[str, Sequence[str]]:
    found: dict[str, list[str]] = {}
    for task in tasks_under(repo, folder):
        found.setdefault(task.name, []).append(body_of(repo, task))
    return found
