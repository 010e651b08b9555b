"""The command that the repository really uses for a subject, and whether an agent would guess it."""

import re
import shlex
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within
from ctxaudit.toolchain.tasks.candidates import Candidate, candidates
from ctxaudit.toolchain.tasks.code_shares import holds_much_code
from ctxaudit.toolchain.tasks.ecosystems import projects
from ctxaudit.toolchain.tasks.following import follow, resolve
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call, Task
from ctxaudit.toolchain.tasks.pasting import self_contained
from ctxaudit.toolchain.tasks.ranking import best_first
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.subjects import (
    Subject,
    installs_the_project,
    subject_of_name,
    subjects_of_tool,
)
from ctxaudit.toolchain.tasks.watching import never_exits

_USUAL_NAMES: dict[Subject, frozenset[str]] = {
    "setup": words("setup install"),
    "build": words("build"),
    "test": words("test"),
    "lint": words("lint"),
    "typecheck": words("typecheck type-check"),
}
_LABELS = {"setup": "Set up", "typecheck": "Type-check"}
_USUAL_RUNNERS = words("npm pnpm yarn bun make just composer deno rake mix")
# An agent looks for these behind a task, and does not run them itself.
_BEHIND_TASKS = words(
    "jest vitest mocha ava playwright cypress webpack rollup tsup tsdown esbuild node dialyzer"
)
_TELLING_OPTIONS = words("""
    --config --config-file --project --directory --manifest-path --prefix -tags --tags --features --ds
    --settings --rootdir --exclude --standard
""")
_EXPORT = re.compile(r"^\s{0,20}export \w+=", re.MULTILINE)
_MAX_FOLDERS = 3


class RealCommand(NamedTuple):
    subject: Subject
    parts: tuple[Candidate, ...]
    """One for each folder in which it runs."""
    obstacle: str | None
    """Why the ecosystem's usual guess fails or checks something else. None when the guess works."""

    @property
    def line(self) -> str:
        """A shell line to run from the root."""
        lines = [_from_root(part) for part in self.parts]
        if len(lines) == 1:
            return lines[0]
        return " && ".join(f"({line})" if line.startswith("cd ") else line for line in lines)

    @property
    def needs(self) -> list[str]:
        """Services and secret variables, which the line cannot supply."""
        return list(dict.fromkeys(need for part in self.parts for need in part.needs))

    @property
    def list_item(self) -> str:
        """The Markdown line that gives it."""
        needs = f" (needs {', '.join(self.needs)})" if self.needs else ""
        return f"- {_LABELS.get(self.subject, self.subject.capitalize())}: `{self.line}`{needs}"


@fact
def real_command(repo: Repo, subject: Subject) -> RealCommand | None:
    """None when the repository shows no such command."""
    ranked = best_first(repo, candidates(repo, subject))
    ranked = [found._replace(pasted=self_contained(repo, found.call, found.text)) for found in ranked]
    if not ranked:
        return None
    best_in_folder: dict[str, Candidate] = {}
    for found in ranked:
        best_in_folder.setdefault(found.call.folder, found)
    below = [found for folder, found in best_in_folder.items() if folder]
    if "" not in best_in_folder:
        parts = [found for found in below if holds_much_code(repo, found.call.folder)] or below
        return RealCommand(subject, tuple(parts[:_MAX_FOLDERS]), f"it runs in {_folders(parts)}")
    chosen, obstacle = _best_at_root(repo, [found for found in ranked if not found.call.folder])
    if parts := _further_installs(repo, chosen, below):
        return RealCommand(subject, (chosen, *parts[:_MAX_FOLDERS]), f"it also runs in {_folders(parts)}")
    return RealCommand(subject, (chosen,), obstacle)


def _best_at_root(repo: Repo, ranked: list[Candidate]) -> tuple[Candidate, str | None]:
    # The best source has the last word: if CI needs a service, a plain task of the usual name fails too.
    rivals = [found for found in ranked if found.source == ranked[0].source]
    usual = [found for found in ranked if _is_usual_task(repo, found) and not _lacks(ranked[0])]
    guessable = usual or [found for found in rivals if not _obstacle(repo, found)]
    chosen = (guessable or ranked)[0]
    if chosen.subject != "setup" and never_exits(repo, chosen.call):
        return chosen, f"`{chosen.text}` watches for changes and never exits"
    return chosen, None if guessable else _obstacle(repo, chosen)


def _further_installs(repo: Repo, at_root: Candidate, below: list[Candidate]) -> list[Candidate]:
    """A package manager installs for its own project only. A task may well cover the others."""
    if not installs_the_project(launched(at_root.call)):
        return []
    folders = {
        project.folder
        for project in projects(repo)
        if holds_much_code(repo, project.folder)
        and (project.ecosystem != "node" or node.dependencies(repo, project.folder))
    }
    left = {folder for folder in folders if not any(is_within(word, folder) for word in at_root.call.words)}
    return [found for found in below if found.call.folder in left]


def _folders(parts: list[Candidate]) -> str:
    return " and ".join(f"{part.call.folder}/" for part in parts[:_MAX_FOLDERS])


def _from_root(candidate: Candidate) -> str:
    command = " ".join(
        [*(f"{name}={value}" for name, value in candidate.variables), candidate.pasted or candidate.text]
    )
    folder = candidate.call.folder
    return f"cd {shlex.quote(folder)} && {command}" if folder else command


def _lacks(candidate: Candidate) -> str | None:
    """What CI supplies, and a bare command would lack."""
    names = [*candidate.needs, *(name for name, _ in candidate.variables)]
    return f"it needs {', '.join(names[:3])}" if names else None


def _is_usual_task(repo: Repo, candidate: Candidate) -> bool:
    tasks = [task for task in resolve(repo, candidate.call) if isinstance(task, Task) and not task.folder]
    named_as_usual = any(task.name in _USUAL_NAMES[candidate.subject] for task in tasks)
    return named_as_usual and (candidate.call.program in _USUAL_RUNNERS or candidate.text == "./bin/setup")


def _obstacle(repo: Repo, candidate: Candidate) -> str | None:
    if lacking := _lacks(candidate):
        return lacking
    if _is_usual_task(repo, candidate):
        return None
    tasks = [task for task in resolve(repo, candidate.call) if isinstance(task, Task)]
    if not tasks or subjects_of_tool(launched(candidate.call)):
        return _obstacle_to_tool(repo, candidate.call)
    task = tasks[0]
    tools = [
        step.call
        for step in follow(repo, candidate.call)[1:]
        if candidate.subject in subjects_of_tool(step.call)
    ]
    plain = [
        call
        for call in tools
        if not _obstacle_to_tool(repo, call) and _BEHIND_TASKS.isdisjoint((call.program, *call.words[1:2]))
    ]
    # In a Node project the guess is a script of the usual name, whichever tool it would call.
    is_oddly_named = candidate.call.program in node.PROGRAMS and candidate.subject in (
        "lint",
        subject_of_name(task.name),
    )
    if plain and not is_oddly_named and not _EXPORT.search(task.body):
        return None
    is_script = task.path.endswith(task.name)
    return f"it goes through {task.path}" if is_script else f"it is `{candidate.text}`"


def _obstacle_to_tool(repo: Repo, call: Call) -> str | None:
    if call.folder:
        return f"it runs in {call.folder}/"
    if options := _TELLING_OPTIONS.intersection(word.partition("=")[0] for word in call.words):
        return f"it needs {min(options)}"
    if launched(call).program in ("tsc", "tsgo", "vue-tsc") and not repo.is_file("tsconfig.json"):
        return "the root has no tsconfig.json"
    if launched(call).program in ("nx", "turbo"):
        return f"it goes through {launched(call).program}"
    if launched(call).program == "maturin":
        return "the extension is compiled by maturin"
    has_subprojects_only = projects(repo) and all(project.folder for project in projects(repo))
    needs_manifest = {"setup", "test", "build"}.intersection(subjects_of_tool(launched(call)))
    return "the root has no manifest" if has_subprojects_only and needs_manifest else None
