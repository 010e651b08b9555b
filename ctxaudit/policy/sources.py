"""Where a repository shows how things are done in it: its tasks, and the commands in its documents."""

import re
from bisect import bisect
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
from ctxaudit.repo.ignore import is_foreign, is_template
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.tasks import Call, Task, resolve, tasks_in

_SCRIPT_FOLDERS = ("", "scripts", "script", "bin")
_TASK_FILES = ("package.json", "Makefile", "justfile")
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
        self._by_last_word: dict[str, set[tuple[str, ...]]] = {}
        for words in filter(None, runs):
            self._by_last_word.setdefault(words[-1], set()).add(words[:-1])

    def lines_in(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each such line starts and ends."""
        for last, openings in self._by_last_word.items():
            end = 0
            while (found := text.find(last, end)) >= 0:
                start, end = text.rfind("\n", 0, found) + 1, text.find("\n", found) % (len(text) + 1)
                line = text[start:end]
                if any(all(map(line.__contains__, words)) for words in openings):
                    yield start, end

    @fact
    def are_in(self, text: str) -> bool:
        return any(self.lines_in(text.replace("\\\n", " ")))


def documented_commands(repo: Repo, folder: str, clues: Clues) -> Iterator[Written]:
    """Those in the lines and code blocks that hold a clue. Parsing whole documents would take far longer."""
    for path, scope in _documents(repo, folder).items():
        text = repo.text(path) or ""
        for start, end in sorted({_fence_around(repo, path, line) for line in clues.lines_in(text)}):
            for mention in _mentions_in(repo, text[start:end]):
                place, line = (
                    join(scope, "/".join(mention.entered)),
                    text.count("\n", 0, start) + mention.line,
                )
                yield Written(mention.command, place, path, line)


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
    """The context files for this folder and those below it, and the documents that they name, with scopes."""
    found = {
        it.path: it.scope for it in context_files(repo) if is_within(it.scope, folder) and is_ours(it.path)
    }
    for path, scope in list(found.items()):
        leads = (_DOCUMENT_NAME.search(part[-120:]) for part in (repo.text(path) or "").split(".md")[:-1])
        for name in {f"{lead[0]}.md" for lead in leads if lead}:
            named = (join(start, name.lstrip("/")) for start in (parent(path), scope))
            found |= {it: scope for it in named if it in repo.files and it not in found}
    return dict(sorted(found.items()))


@fact
def tasks_under(repo: Repo, folder: str) -> Sequence[Task]:
    """The tasks of a folder and of its subprojects, and its shell scripts."""
    holders = (parent(path) for path in repo.named(*_TASK_FILES) if is_within(path, folder) and is_ours(path))
    scripts = (
        Call((f"./{join(holder, name)}",), folder)
        for holder in _SCRIPT_FOLDERS
        for name in repo.children(join(folder, holder))
        if name.endswith(".sh") and join(folder, join(holder, name)) in repo.files
    )
    found = [task for it in dict.fromkeys((folder, *holders)) for task in tasks_in(repo, it)]
    found += (task for call in scripts for task in resolve(repo, call) if isinstance(task, Task))
    return [task for task in found if all(map(PLAIN_WORD.fullmatch, task.invocation.split()))]


@fact
def texts_behind(repo: Repo, folder: str, task: Task) -> Sequence[str]:
    """A task's body, and that of each task and script that it may lead to. Cheaper than following it."""
    texts, seen = [task.body], {task.name}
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


def is_ours(path: str) -> bool:
    return not is_foreign(path) and not is_template(path)


@fact
def _bodies(repo: Repo, folder: str) -> Mapping[str, Sequence[str]]:
    found: dict[str, list[str]] = {}
    for task in tasks_under(repo, folder):
        found.setdefault(task.name, []).append(task.body)
    return found
