"""Tasks from history: commits that change source and tests, whose tests fail before and pass after."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.lists import words
from ctxaudit.experiment import vetting
from ctxaudit.experiment.source import Source, protects
from ctxaudit.experiment.spec import TEST_PATTERNS, Task
from ctxaudit.experiment.workspaces import TaskError, Workshop
from ctxaudit.repo import Repo
from ctxaudit.repo.git import decode
from ctxaudit.repo.paths import basename, parent
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.real import real_command

TESTS = "{tests}"
_COMMITS_READ = 1000
_MOST_SOURCE_FILES = 8
_CODE = words("""
    .py .pyi .js .jsx .mjs .cjs .ts .tsx .vue .svelte .go .rs .rb .java .kt .scala .swift .cs .php
    .c .h .cc .cpp .hpp .ex .exs .dart .lua .sh
""")
_TEST_FILES = words("test_* tests.py *_test.* *_spec.* *.test.* *.spec.* **/__tests__/* **/test/**/*.[jt]s")
_RUNNERS_OF_FILES = frozenset({"pytest", "unittest", "jest", "vitest", "mocha", "rspec"})
_PIP = re.compile(r"(?:^|&& )(?:python3? -m )?pip3? install ")
_OWN_PYTHON = "python3 -m venv .venv"


@dataclass(frozen=True, slots=True)
class Commands:
    setup: str
    check: str
    """`{tests}` stands for the test files that a commit changes."""


@dataclass(frozen=True, slots=True)
class Verdict:
    task: Task
    problem: str
    """Empty for a task that is kept."""


def usual_commands(repo: Repo, setup: str | None, check: str | None) -> Commands:
    """The repository's own, for whichever is not given."""
    check = _usual_check(repo) if check is None else check
    if setup is None:
        setup = command.line if (command := real_command(repo, "setup")) else ""
        if _PIP.search(setup):
            # An installed copy would not see the agent's edits, and pytest is seldom a dependency.
            setup = f"{_OWN_PYTHON} && {setup.replace('install .', 'install -e .')}"
            setup += " && pip install pytest" if "pytest" in check else ""
    return Commands(setup, check)


def _usual_check(repo: Repo) -> str:
    if (command := real_command(repo, "test")) is None:
        raise CtxauditError("no test command shows in this repository. Give one with --check.")
    call = command.parts[0].call
    if len(command.parts) > 1 or call.folder:
        return command.line
    if _RUNNERS_OF_FILES.intersection(call.words) and "discover" not in call.words:
        return f"{command.line} {TESTS}"
    if call.words[:2] == ("go", "test"):
        return command.line.replace("./...", TESTS)
    behind = [reached.call.words for reached in follow(repo, call) if reached.through]
    if call.words[0] in ("npm", "pnpm", "yarn") and behind and _RUNNERS_OF_FILES.intersection(behind[-1]):
        return f"{command.line} -- {TESTS}" if call.words[0] == "npm" else f"{command.line} {TESTS}"
    return command.line


def candidates(source: Source, commands: Commands) -> Iterator[Task]:
    """The latest first."""
    if not source.head_files:
        raise CtxauditError(f"{source.repo.root} has no git history to take tasks from")
    is_test, is_test_file = protects(TEST_PATTERNS), protects(tuple(_TEST_FILES))
    options = ("--min-parents=1", "--no-merges", "--no-renames", "--name-only", "--diff-filter=AM", "-z")
    log = source.store.git("log", f"-{_COMMITS_READ}", "--format=%x01%H", *options, "HEAD")
    for entry in decode(log).split("\x01")[1:]:
        commit, *paths = (part.removeprefix("\n") for part in entry.split("\0"))
        code = [path for path in paths if posixpath.splitext(path)[1] in _CODE]
        tests = [
            path for path in code if is_test(path) and (TESTS not in commands.check or is_test_file(path))
        ]
        if tests and 0 < sum(not is_test(path) for path in code) <= _MOST_SOURCE_FILES:
            fields = source.task_from_commit(commit)
            fields |= {"setup": commands.setup, "check": commands.check.replace(TESTS, _arguments(tests))}
            if fields["prompt"]:
                yield Task.checked(fields, commit)


def _arguments(tests: Sequence[str]) -> str:
    """Go tests a package, not a file."""
    places = (f"./{parent(path)}" if basename(path).endswith(".go") else path for path in tests)
    return shlex.join(f"./{place}" if place.startswith("-") else place for place in dict.fromkeys(places))


def judge(task: Task, source: Source, workshop: Workshop) -> Verdict:
    ready = source.ready_task(task, ())
    try:
        vetting.require_failing(workshop, ready, vetting.NO_CONTEXT)
        vetting.require_fair(workshop, ready, ())
    except TaskError as error:
        return Verdict(task, str(error))
    finally:
        workshop.forget(ready.record)
    return Verdict(task, "")
