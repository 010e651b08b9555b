"""Writing the experiment file with `ab init`, reading it, and the sample."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.experiment.schema import FormatError
from ctxaudit.experiment.spec import Task, load_experiment, parse_experiment
from ctxaudit.experiment.tasks.commands import usual_commands
from ctxaudit.experiment.tasks.starter import starter_text
from ctxaudit.repo.worktree import WorkTree
from tests.experiment.shop import MODEL, TEST, everything_in
from tests.support import commit, git, json_text, repo_with

SAMPLE = Path(__file__).parents[2] / "samples/ab-task"
TASK = "{id: a, prompt: p, check: c}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "must be a mapping that holds `format: 1`"),
        ("format: 2\nnew: key", "format 2 is newer"),
        ("format: 1\ntasks: [", "e.yaml:"),
        (f"format: 1\nrepeat: 3\ntasks: [{TASK}]", "repeat: unknown key"),
        (f"format: 1\narms: [witout]\ntasks: [{TASK}]", "Did you mean 'without'?"),
        (f"format: 1\narms: [skill]\ntasks: [{TASK}]", "as skill:NAME"),
        (f"format: 1\narms: [with]\ntasks: [{TASK}]", "at least one arm"),
        (f"format: 1\nagent: command\ntasks: [{TASK}]", "go together"),
        (f"format: 1\ntasks: [{TASK}, {TASK}]", "the same id"),
        ("format: 1\ntasks: [{id: a, prompt: p}]", "tasks.0.check: Field required"),
        ("format: 1\ntasks: [{id: ../a, prompt: p, check: c}]", "tasks.0.id"),
        ("format: 1\ntasks: [{id: a, prompt: p, check: c, commit: 0123456}]", "Put it in quotes"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(FormatError, match=re.escape(message)):
        parse_experiment(text, "e.yaml")


@given(
    st.text(st.characters(exclude_characters="\0", exclude_categories=["Cs"]), min_size=1),
    st.sampled_from(["12345678", "1e234567", "no"]),
)
def test_any_commit_message_and_id_survive_the_file(prompt, name):
    task = Task(id=name, commit=name, prompt=prompt, check="true")
    assert parse_experiment(starter_text([task], "builtin", ""), "e.yaml").tasks == (task,)


@pytest.mark.parametrize(
    ("files", "setup", "check"),
    [
        (
            {"pyproject.toml": "[project]\nname='a'\n[tool.pytest.ini_options]\n", "tests/test_a.py": ""},
            "python3 -m venv .venv && pip install -e . && pip install pytest",
            "pytest {tests}",
        ),
        (
            {
                "package.json": json_text(
                    {"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "3"}}
                ),
                "package-lock.json": "{}",
            },
            "npm ",
            "npm test -- {tests}",
        ),
        ({"go.mod": "module a\n", "a_test.go": ""}, "", "go test {tests}"),
        ({"Makefile": "test:\n\t./run-all\n"}, "", "make test"),
    ],
)
def test_the_repositorys_own_commands_are_narrowed_to_a_commits_tests(tmp_path, files, setup, check):
    commands = usual_commands(repo_with(tmp_path / "repo", files), None, None)
    assert commands.setup.startswith(setup) and commands.check == check


def test_init_keeps_the_commits_whose_tests_fail_before_and_pass_after(cli, shop, model):
    till = (shop / "till.py").read_text()
    commit(shop, {"till.py": f"{till}# Tidy.\n", "tests/test_till.py": f"{TEST}# Tidy.\n"}, "Tidy")
    commit(shop, {"till.py": till, "tests/test_broken.py": TEST.replace("15", "16")}, "Break")
    commit(shop, {"tests/test_more.py": TEST}, "Only a test")
    message = "Add tax\n\nIt is a fifth.\n\nSigned-off-by: test <test@example.com>"
    commit(shop, {"tax.py": "RATE = 20\n", "tests/test_tax.py": f"import tax\n{TEST}"}, message)
    words = (
        "ab",
        "init",
        "--repo",
        shop,
        "--check",
        "python3 -m unittest {tests}",
        "--model",
        MODEL,
        "--no-sandbox",
    )
    result = cli(*words)
    assert "its check already passes" in result.err and "fails even with the reference" in result.err
    assert "Only a test" not in result.err
    tax, fix = load_experiment(WorkTree(shop)).tasks
    assert (tax.prompt, tax.check) == ("Add tax", "python3 -m unittest tests/test_tax.py")
    assert (fix.commit, fix.reference) == (git(shop, "rev-parse", "fix^"), git(shop, "rev-parse", "fix"))
    assert git(shop, "status", "--short", "-uall") == f"?? {EXPERIMENT_FILE}"
    assert "is already there" in cli(*words).err

    run = cli(
        "ab", "--repo", shop, "--repeats", 1, "--arm", "without", "--yes", "--no-sandbox", "--format", "json"
    )
    assert [(arm["passes"], arm["trials"]) for arm in json.loads(run.out)["runs"][0]["arms"]] == [(1, 2)] * 2
    assert "1 task" in cli("ab", "--repo", shop, "--task", fix.id, "--dry-run", "--no-sandbox").err


def test_init_says_why_it_found_nothing(cli, shop):
    result = cli(
        "ab", "init", "--repo", shop, "--setup", "echo No compiler; false", "--check", "true", "--no-sandbox"
    )
    assert result.code == 2 and "No compiler" in result.err and not (shop / "harness").exists()


@pytest.mark.parametrize(
    "words",
    [("--no-sandbox", "--repeats", 1), pytest.param((), marks=pytest.mark.external)],
    ids=["once", "whole"],
)
def test_the_sample_runs_with_no_key_and_is_marked_as_scripted(cli, words):
    before = everything_in(SAMPLE)
    result = cli("ab", "--repo", SAMPLE, *words)
    assert result.code == 0 and result.out.startswith("Scripted: ") and result.err.startswith("Scripted ")
    assert all("(scripted)" in line for line in result.err.split("\n") if " trials, $" in line)
    assert re.search(r"^with +(\d+)/\1 ", result.out, re.MULTILINE)
    assert everything_in(SAMPLE) == before


PYPROJECT = "[project]\nname='a'\n[tool.pytest.ini_options]\n"
VITEST = {"scripts": {"test": "vitest run"}, "devDependencies": {"vitest": "3"}}


def workflow(*lines):
    jobs = {"test": {"steps": [{"run": line} for line in lines]}}
    return {".github/workflows/ci.yml": json_text({"on": "push", "jobs": jobs}).replace('"run"', "run")}


@pytest.mark.parametrize(
    ("files", "in_setup", "check"),
    [
        (
            {"pyproject.toml": f"{PYPROJECT}[project.optional-dependencies]\ntesting=['x']\n"},
            'pip install -e ".[testing]"',
            "pytest {tests}",
        ),
        (
            {"pyproject.toml": f"{PYPROJECT}[dependency-groups]\ndev=['x']\n"},
            "pip install --upgrade pip && pip install -e . --group dev",
            "pytest {tests}",
        ),
        (
            {"pyproject.toml": PYPROJECT, "requirements/test.txt": "", "requirements/dev.txt": ""}
            | workflow("uv pip install --system '.[docs,fast]'", "pytest -n auto tests/ -m 'not slow'"),
            "python3 -m venv .venv && pip install -e . -r requirements/test.txt -r requirements/dev.txt &&",
            "pytest -m 'not slow' {tests}",
        ),
        (
            {"pyproject.toml": PYPROJECT, "conftest.py": "", "dev_requirements.txt": ""}
            | workflow("pip install .", "nox -s tests"),
            "pip install -e . -r dev_requirements.txt",
            "pytest {tests}",
        ),
        (
            {"pyproject.toml": PYPROJECT, "conftest.py": "", "Makefile": "test:\n\tpixi run all\n"},
            "pip install pytest",
            "python3 -m pytest {tests}",
        ),
        (
            {"pyproject.toml": PYPROJECT, "Makefile": "test:\n\tpytest tests/\n"},
            "",
            "python3 -m pytest {tests}",
        ),
        (
            {
                "package.json": json_text(VITEST | {"packageManager": "pnpm@9.1.0+sha512.ab"}),
                "pnpm-lock.yaml": "",
            },
            "npm install --global --prefix ~/.local pnpm@9.1.0 && pnpm install",
            "pnpm test {tests}",
        ),
    ],
)
def test_the_commands_fit_a_machine_that_has_nothing_installed(tmp_path, monkeypatch, files, in_setup, check):
    monkeypatch.setattr("ctxaudit.experiment.tasks.commands.shutil", SimpleNamespace(which=lambda name: None))
    code = {"tests/test_a.py" if "pyproject.toml" in files else "a.test.js": ""}
    commands = usual_commands(repo_with(tmp_path / "repo", files | code), None, None)
    assert in_setup in commands.setup and commands.check == check
