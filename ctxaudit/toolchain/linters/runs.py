"""Where the repository runs a tool, on which files and with which arguments: tasks, CI and Git hooks."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent
from ctxaudit.toolchain.linters import git_hooks
from ctxaudit.toolchain.linters.files import Table, matches
from ctxaudit.toolchain.linters.model import Option, Options, Origin
from ctxaudit.toolchain.tasks.arguments import parse
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.following import calls_in, tasks_in
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.runners import RUNNERS, pre_commit

_TASK_FILES = frozenset(name for runner in RUNNERS for name in runner.FILES)
_SHARED_CONFIGS = ("pyproject.toml", "setup.cfg", "tox.ini")
_SCRIPT_FOLDERS = ("scripts", ".husky", ".githooks")
_NOT_RUNNING = words("install add echo printf which type command")
_VALUED = words("""
    --config --config-file --configuration --rcfile --settings-path --project --ignore-path --exclude
    --extend-exclude --force-exclude --include --select --extend-select --ignore --extend-ignore --disable
    --enable --disable-error-code --line-length --max-line-length --max-complexity
""")
_SHORT_FLAGS = re.compile(r"-([A-Za-z]+?)=?([A-Z]?\d.*)?")


class Run(NamedTuple):
    path: str
    """The file that holds the command."""
    program: str
    arguments: tuple[str, ...]
    folder: str
    hook: git_hooks.GitHook | None = None

    @property
    def origin(self) -> Origin:
        keys = dict.fromkeys((*self.program.split()[:1], self.program))
        return Origin(self.path, tuple(keys), f"runs {self.program}")

    def flags(self, short: Mapping[str, str] | None = None) -> dict[str, Any]:
        """Each option by its long name. One with no value is True, and repeats are joined by commas."""
        spelled = [long for word in self.arguments for long in _spelled_out(word, short or {})]
        found: dict[str, Any] = {}
        for flag, value in parse(spelled, _VALUED).options:
            earlier = found.get(name := flag.removeprefix("--"))
            found[name] = f"{earlier},{value}" if isinstance(earlier, str) else value or True
        return found


def _spelled_out(word: str, short: Mapping[str, str]) -> list[str]:
    """From `-Sl100` to two long options and a value."""
    if not (joined := _SHORT_FLAGS.fullmatch(word)):
        return [word]
    return [*(f"--{short.get(f'-{letter}', letter)}" for letter in joined[1]), *filter(None, [joined[2]])]


def runs(repo: Repo, path: str, program: str) -> list[Run]:
    """The runs of a program, such as "ruff format", that cover a file. Hooks come last."""
    return [run for run in _runs_above(repo, parent(path), program) if _covers(repo, run, path)]


@fact
def is_mentioned(repo: Repo, folder: str, word: str) -> bool:
    """In or above a folder: in a file's name, a configuration that tools share, or a script."""
    return word in _mentions(repo, folder) or (folder != "" and is_mentioned(repo, parent(folder), word))


@fact
def _mentions(repo: Repo, folder: str) -> str:
    names = repo.children(folder)
    shared = (repo.text(join(folder, name)) or "" for name in _SHARED_CONFIGS if name in names)
    return " ".join((*names, *shared, *(script.text for script in _scripts(repo, folder))))


def passes_over(repo: Repo, path: str, program: str) -> bool:
    """Whether the program is run, but only on other files."""
    found = _runs_above(repo, parent(path), program)
    return bool(found) and not any(_covers(repo, run, path) for run in found)


def names_files(repo: Repo, run: Run) -> bool:
    """Whether it is handed its files, so that a configuration's own list is not used."""
    return bool(run.hook or "." in run.arguments or _targets(repo, run))


def options_in_use(tool: str, table: Table | None, found: Sequence[Run]) -> Options | None:
    """A tool's own table with hyphens in its keys, or its defaults if it is only run. None if neither."""
    if table is None:
        return Options(tool, found[-1].origin) if found else None
    options = Options(tool, Origin(table.path, (table.name,), f"configures {tool}"))
    options.add(table.path, table.values, table.name)
    options.given = {name.replace("_", "-"): option for name, option in options.given.items()}
    return options


def flags_of(run: Run, short: Mapping[str, str] | None = None) -> dict[str, Option]:
    found = {}
    for name, value in run.flags(short).items():
        note = f"runs {run.program} with --{name}" + ("" if value is True else f" {value}")
        found[name] = Option(value, Origin(run.path, (*run.origin.keys, f"--{name}"), note))
    return found


def add_flags(
    options: Options, found: Sequence[Run], *names: str, short: Mapping[str, str] | None = None
) -> None:
    """Lay the named command-line options over the configuration."""
    for run in found:
        options.given |= {name: flag for name, flag in flags_of(run, short).items() if name in names}


def _covers(repo: Repo, run: Run, path: str) -> bool:
    targets = _targets(repo, run)
    return (not targets or matches(targets, path, "")) and (run.hook is None or run.hook.selects(path))


@fact
def _targets(repo: Repo, run: Run) -> Sequence[str]:
    """The files, folders and globs that it is given. None of them if one is a variable or the root."""
    operands = parse(run.arguments, _VALUED).operands
    # A package is named with dots, and may lie under src/.
    places = [
        join(run.folder, place)
        for word in operands
        for place in (word, word.replace(".", "/").strip("/") or ".", f"src/{word.replace('.', '/')}")
    ]
    is_open = "" in places or any("$" in word or "{{" in word for word in operands)
    return [] if is_open else [place for place in places if "*" in place or repo.exists(place)]


@fact
def _runs_above(repo: Repo, folder: str, program: str) -> Sequence[Run]:
    found = [run for above in lineage(folder) for run in _runs_from(repo, above, program)]
    return sorted((run for run in found if is_within(folder, run.folder)), key=lambda run: bool(run.hook))


@fact
def _runs_from(repo: Repo, folder: str, program: str) -> Sequence[Run]:
    name, *subcommand = program.split()
    found = []
    for path, start, script, hook in _scripts(repo, folder):
        for call in (launched(call) for call, _ in calls_in(script, start)) if name in script else ():
            # It may still stand behind other words: `python -m`, `docker exec app`, `$(BIN)/black`.
            names = [basename(word) for word in call.words]
            at = names.index(name) + 1 if name in names else 0
            end = at + len(subcommand)
            if at and names[at:end] == subcommand and _NOT_RUNNING.isdisjoint(names[:at]):
                found.append(Run(path, program, call.words[end:], call.folder, hook))
    return found


class _Script(NamedTuple):
    path: str
    folder: str
    text: str
    hook: git_hooks.GitHook | None = None


@fact
def _scripts(repo: Repo, folder: str) -> Sequence[_Script]:
    has_tasks = not _TASK_FILES.isdisjoint(repo.children(folder))
    tasks = tasks_in(repo, folder) if has_tasks else []
    return [
        *(_Script(t.path, t.folder, t.body) for t in tasks if basename(t.path) not in pre_commit.FILES),
        *(_Script(step.path, step.folder, step.script) for step in (() if folder else ci_steps(repo))),
        *_script_files(repo, folder),
        *(_Script(hook.path, folder, hook.command, hook) for hook in git_hooks.hooks_in(repo, folder)),
    ]


def _script_files(repo: Repo, folder: str) -> Iterator[_Script]:
    for holder in (join(folder, name) for name in _SCRIPT_FOLDERS if name in repo.children(folder)):
        for name in repo.children(holder):
            if name.partition(".")[2] in ("", "sh"):
                yield _Script(f"{holder}/{name}", folder, repo.text(f"{holder}/{name}") or "")
