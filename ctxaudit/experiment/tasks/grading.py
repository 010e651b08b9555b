"""Grading by single tests: making a check list them, reading the list, and judging a trial by it."""

import json
import re
from collections.abc import Iterator

from ctxaudit.base.lists import words
from ctxaudit.documents import shell
from ctxaudit.experiment.records import Grading, Task
from ctxaudit.experiment.sandbox import Finished
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import table
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.subjects import tool_words

LISTING_VARIABLES = {"PYTEST_ADDOPTS": "-rfEp --continue-on-collection-errors --maxfail=0"}
"""These reach pytest behind any script, though its own command line outranks them."""
_LISTING_OPTIONS = {
    "pytest": "-rfEp --maxfail=0",
    "unittest": "-v",
    "vitest": "--reporter=tap-flat",
    "jest": "--json",
    "mocha": "--reporter=tap",
    "go test": "-v",
    "cargo test": "--no-fail-fast",
}
_PASS_ARGUMENTS_ON = words("npm pnpm yarn")
_TEST_FILES = words("test_* tests.py *_test.* *_spec.* *.test.* *.spec.* **/__tests__/* **/test/**/*.[jt]s")
_DATA_FILES = words("!*.snap !*.json !*.txt !*.md !*.y*ml !fixtures/ !testdata/")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_RESULT_LINES = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^(?P<passed>PASSED) (?P<name>\S+::.+)$",  # pytest
        r"^\w+ \((?P<name>[\w.]+)\)(?:\n.*?)?? \.\.\. (?P<passed>ok)$",  # unittest
        r"^ *(?:(?P<passed>ok)|not ok) \d+ (?:- )?(?P<name>.+?)(?: # time=.*)?$",  # TAP
        r"^ *(?:(?P<passed>✔)|✖) (?P<name>.+) \([\d.]+ms\)$",  # node --test
        r"^\((?:(?P<passed>pass)|fail)\) (?P<name>.+?)(?: \[[\d.]+m?s\])?$",  # bun
        r"^ *--- (?:(?P<passed>PASS)|FAIL): (?P<name>\S+)",  # go
        r"^test (?P<name>\S+) \.\.\. (?:(?P<passed>ok)|FAILED)$",  # cargo
    )
]
_SKIPPED = re.compile(r" # (?:SKIP|TODO)", re.IGNORECASE)
_NAMES_SHOWN = 20


def is_test_file(path: str) -> bool:
    """As opposed to a helper or a fixture."""
    return bool(patterns.gitignore(*_TEST_FILES, *_DATA_FILES)(path))


def runner_behind(repo: Repo, line: str) -> tuple[str, ...]:
    """The words of the program that gets whatever is added to the end of this line. Empty if unknown."""
    commands = shell.commands(line)
    if not commands or not commands[-1].words or not line.rstrip().endswith(commands[-1].text):
        return ()
    call = Call(commands[-1].words, "")
    return tool_words(follow(repo, call)[-1 if call.program in _PASS_ARGUMENTS_ON else 0].call)


def appended(line: str, arguments: str) -> str:
    """What to add to the line so that these arguments reach the runner."""
    last = shell.commands(line)[-1].words
    return f"-- {arguments}" if last[0] == "npm" and "--" not in last else arguments


def listing_for(repo: Repo, check: str) -> str:
    runner = runner_behind(repo, check)
    names = (" ".join(runner[:size]) for size in (1, 2))
    option = next((_LISTING_OPTIONS[name] for name in names if name in _LISTING_OPTIONS), "")
    return appended(check, option) if option and option not in runner and "--" not in runner else ""


def passing_tests(check: Finished) -> set[str]:
    """Of two tests with one name, both must pass."""
    text = _COLOUR.sub("", check.text).replace("\r\n", "\n")
    lines = (found for pattern in _RESULT_LINES for found in pattern.finditer(text))
    results = [(found["name"], bool(found["passed"])) for found in lines if not _SKIPPED.search(found[0])]
    results += _jest_results(text)
    return {name for name, passed in results if passed} - {name for name, passed in results if not passed}


def complaints(check: Finished) -> str:
    """The end of its output, less the tests that passed."""
    lines = (line for line in check.output.split(b"\n") if not passing_tests(Finished(0, line)))
    return Finished(check.code, b"\n".join(lines)).tail()


def _jest_results(text: str) -> Iterator[tuple[str, bool]]:
    start = text.rfind('{"numFailedTestSuites"')
    try:
        report = json.JSONDecoder().raw_decode(text, start)[0] if start >= 0 else {}
        for file in table(report).get("testResults", ()):
            for test in file["assertionResults"]:
                if test["status"] in ("passed", "failed"):
                    yield str(test["fullName"]), test["status"] == "passed"
    except (ValueError, LookupError, TypeError):
        return


def shortfall(grading: Grading, check: Finished) -> str:
    """Why this is no pass. Empty for a pass."""
    if check.code is None:
        return "The check ran out of time."
    wanted = {*grading.must_pass, *grading.keep_passing}
    if lacking := sorted(wanted - passing_tests(check)) if wanted else []:
        return f"These tests did not pass:\n{_bullets(lacking)}"
    return f"The check ended with exit code {check.code}." if check.code and grading.exit_code_counts else ""


def full_prompt(task: Task) -> str:
    """It names the tests, but not the command that runs them: that is for the context to tell."""
    grading = task.grading
    if not (grading.must_pass or grading.files):
        return task.prompt
    parts = [task.prompt.rstrip()]
    # Where the names show their files, the others would only mislead: they may not even run here.
    has_paths = any(file in name for file in grading.files for name in grading.must_pass)
    files = f" in {', '.join(grading.files[:_NAMES_SHOWN])}" if grading.files and not has_paths else ""
    if grading.must_pass:
        parts.append(f"These tests{files} fail now, and must pass:\n{_bullets(grading.must_pass)}")
    else:
        parts.append(f"The tests{files} must pass.")
    return "\n\n".join([*parts, "Other tests must keep passing. Do not change the tests."])


def _bullets(names: list[str] | tuple[str, ...]) -> str:
    more = [f"and {len(names) - _NAMES_SHOWN} more"] if names[_NAMES_SHOWN:] else []
    return "\n".join(f"- {name}" for name in (*names[:_NAMES_SHOWN], *more))
