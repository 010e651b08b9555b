"""The setup and the check that `ab init` proposes: the repository's own, fitted to a fresh workspace."""

import re
import shlex
import shutil
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.lists import words
from ctxaudit.documents import shell
from ctxaudit.experiment.tasks.grading import appended, runner_behind
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.following import calls_in, follow
from ctxaudit.toolchain.tasks.pip import PIP_INSTALL, whole_install
from ctxaudit.toolchain.tasks.real import real_command
from ctxaudit.toolchain.tasks.subjects import tool_words

TESTS = "{tests}"
_NODE_RUNNERS = ("jest", "vitest", "mocha")
_RUNNERS_OF_FILES = frozenset({"pytest", "unittest", "rspec", *_NODE_RUNNERS})
_OPTIONS_WITH_A_FOLDER = words("--basetemp --cov --dir --ignore --project --root --rootDir --rootdir -s -t")
_IN_PARALLEL = re.compile(r" (?:-n|--numprocesses)[ =]?(?:auto|logical|\d+)\b")
# Package managers that a setup can fetch into its own home folder, whose bin is on every trial's PATH.
_FROM_PYPI, _FROM_NPM = ("uv", "poetry", "pdm", "hatch"), ("pnpm", "yarn", "bun")


class Commands(NamedTuple):
    setup: str
    check: str
    """`{tests}` stands for the test files that a commit changes."""


def usual_commands(repo: Repo, setup: str | None, check: str | None) -> Commands:
    """The repository's own, for whichever is not given."""
    own = command.line if (command := real_command(repo, "setup")) else ""
    if check is None:
        check = _usual_check(repo, setup if setup is not None else "" if PIP_INSTALL.search(own) else own)
    if setup is None:
        setup = _in_an_environment(repo, own, "pytest" in check) if PIP_INSTALL.search(own) else own
    return Commands(" && ".join([*_package_managers(repo, setup), setup]), check)


def _in_an_environment(repo: Repo, own: str, needs_pytest: bool) -> str:
    if (at_root := PIP_INSTALL.match(own)) and (whole := whole_install(repo, at_root[0])):
        own = whole.replace("uv pip", "pip") + own[at_root.end() :]
    # The pip that comes with a Python may be older than `--group`.
    upgrade = "pip install --upgrade pip && " * ("--group" in own)
    return (
        f"python3 -m venv .venv && {upgrade}{own}{' && pip install pytest' * (needs_pytest and 'pip' in own)}"
    )


def _package_managers(repo: Repo, setup: str) -> Iterator[str]:
    """Commands that install those which the setup uses and this machine lacks."""
    used = (step.call.program for call, _ in calls_in(setup, "") for step in follow(repo, call))
    pinned = str(dig(load_json(repo, "package.json"), "packageManager")).partition("+")[0]
    for program in (program for program in dict.fromkeys(used) if not shutil.which(program)):
        if re.search(rf"install [^&;]*\b{re.escape(program)}\b", setup):
            continue
        if program in _FROM_PYPI:
            yield f"python3 -m venv ~/.local && ~/.local/bin/pip install {program}"
        elif program in _FROM_NPM:
            package = pinned if re.fullmatch(rf"{program}@[\d.]+", pinned) else program
            yield f"npm install --global --prefix ~/.local {package}"


def _usual_check(repo: Repo, setup: str) -> str:
    if (command := real_command(repo, "test")) is None:
        raise CtxauditError("no test command shows in this repository. Give one with --check.")
    line, call = command.line, command.parts[0].call
    if len(command.parts) > 1 or call.folder:
        return line
    if call.words[:2] == ("go", "test"):
        return line.replace("./...", TESTS)
    runner = runner_behind(repo, line)
    needs_a_launcher = call.program in (*_FROM_PYPI, *_FROM_NPM) and not shutil.which(call.program)
    takes_files = _RUNNERS_OF_FILES.intersection(runner[:1]) and "discover" not in runner
    if takes_files and (not needs_a_launcher or call.program in setup.split()):
        return f"{_without_folders(repo, line)} {appended(line, TESTS)}"
    # A recipe passes no files on, so its runner is called directly.
    pytest = f"{'poetry run ' * ('poetry' in setup.split())}python3 -m pytest {TESTS}"
    for tool, *rest in (tool_words(step.call) for step in reversed(follow(repo, call))):
        if tool == "pytest":
            return pytest
        if tool in _NODE_RUNNERS and "$" not in "".join(rest):
            return f"{_without_folders(repo, shlex.join(['npx', tool, *rest]))} {TESTS}"
    # Behind tox, nox or pixi, whose environments need the network.
    is_python = repo.first_file("", "pyproject.toml", "setup.py") and not repo.is_file("package.json")
    return pytest if is_python and "conftest.py" in repo.by_name else line


def _without_folders(repo: Repo, line: str) -> str:
    """`pytest tests/` would run them all, whichever files follow it."""
    given = shell.commands(line)[-1].words
    runner = next((place for place, word in enumerate(given) if word in _RUNNERS_OF_FILES), len(given))
    for before, word in pairwise(given[runner:]):
        if word and before not in _OPTIONS_WITH_A_FOLDER and repo.is_dir(join("", word)):
            line = re.sub(rf"(.*) {re.escape(word)}(?!\S)", r"\1", line)
    # A few files are done before the workers would have started.
    return _IN_PARALLEL.sub("", line) if "pytest" in given else line
