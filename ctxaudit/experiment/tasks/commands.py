"""The setup and the check that `ab init` proposes: the repository's own, fitted to a fresh workspace."""

import re
import shlex
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.base.errors import CtxauditError
from ctxaudit.documents import shell
from ctxaudit.experiment.tasks.grading import appended, runner_behind
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_json, load_toml, table
from ctxaudit.toolchain.tasks.following import calls_in, follow
from ctxaudit.toolchain.tasks.real import real_command
from ctxaudit.toolchain.tasks.subjects import tool_words

TESTS = "{tests}"
_NODE_RUNNERS = ("jest", "vitest", "mocha")
_RUNNERS_OF_FILES = frozenset({"pytest", "unittest", "rspec", *_NODE_RUNNERS})
_PIP = re.compile(r"(?:^|&& )(?:python3? -m )?pip3? install ")
_BARE_PROJECT = re.compile(r"install (?:-e )?\.(?=$| &&)")
_TEST_EXTRAS = ("test", "tests", "testing", "dev")
# Package managers that a setup can fetch into its own home folder, whose bin is on every trial's PATH.
_FROM_PYPI, _FROM_NPM = ("uv", "poetry", "pdm", "hatch"), ("pnpm", "yarn", "bun")


class Commands(NamedTuple):
    setup: str
    check: str
    """`{tests}` stands for the test files that a commit changes."""


def usual_commands(repo: Repo, setup: str | None, check: str | None) -> Commands:
    """The repository's own, for whichever is not given."""
    if setup is None:
        setup = command.line if (command := real_command(repo, "setup")) else ""
        check = _usual_check(repo, setup) if check is None else check
        if _PIP.search(setup):
            setup = _in_an_environment(repo, setup) + " && pip install pytest" * ("pytest" in check)
        setup = " && ".join([*_package_managers(repo, setup), setup])
    return Commands(setup, _usual_check(repo, setup) if check is None else check)


def _in_an_environment(repo: Repo, setup: str) -> str:
    """Editable, since an installed copy would not see the agent's edits, and with what the tests need."""
    project = load_toml(repo, "pyproject.toml")
    extras, groups = table(project, "project", "optional-dependencies"), table(project, "dependency-groups")
    wishes = (
        f"'.[{name}]'" if name in extras else f". --group {name}"
        for name in _TEST_EXTRAS
        if name in extras | groups
    )
    setup = _BARE_PROJECT.sub(f"install -e {next(wishes, '.')}", setup).replace("install .", "install -e .")
    # The pip that comes with a Python may be older than `--group`.
    return f"python3 -m venv .venv && {'pip install --upgrade pip && ' * ('--group' in setup)}{setup}"


def _package_managers(repo: Repo, setup: str) -> Iterator[str]:
    """Commands that install those which the setup uses and this machine lacks."""
    used = (step.call.program for call, _ in calls_in(setup, "") for step in follow(repo, call))
    pinned = str(dig(load_json(repo, "package.json"), "packageManager")).partition("+")[0]
    for program in (program for program in dict.fromkeys(used) if not shutil.which(program)):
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
    for tool, *rest in (tool_words(step.call) for step in reversed(follow(repo, call))):
        if tool == "pytest":
            return f"python3 -m pytest {TESTS}"
        if tool in _NODE_RUNNERS and "$" not in "".join(rest):
            return f"{_without_folders(repo, shlex.join(['npx', tool, *rest]))} {TESTS}"
    return line


def _without_folders(repo: Repo, line: str) -> str:
    """`pytest tests/` would run them all, whichever files follow it."""
    *before, last = shell.commands(line)[-1].words
    is_operand = (
        len(before) > 0 and not before[-1].startswith("--") and before[-1] not in ("run", *_FROM_NPM, "npm")
    )
    return line.removesuffix(last).rstrip() if is_operand and repo.is_dir(last.rstrip("/")) else line
