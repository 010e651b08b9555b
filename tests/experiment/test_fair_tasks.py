"""What an agent is told, what it is not told, and what it is graded by."""

import json
import re
from types import SimpleNamespace

import pytest

from ctxaudit.experiment.records import Grading
from ctxaudit.experiment.sandbox import Finished
from ctxaudit.experiment.scripted import in_turn
from ctxaudit.experiment.spec import load_experiment
from ctxaudit.experiment.tasks.grading import listing_for, passing_tests, shortfall
from ctxaudit.experiment.tasks.solution import PLAIN_PROMPT
from ctxaudit.repo.worktree import WorkTree
from tests.experiment.shop import AGENTS, CHECK, FIX, MODEL, TEST, endings, openings
from tests.support import commit, git, json_text, repo_with

TAX = """\
def _fifth_of(cents):
    return cents // 5


def with_tax(cents):
    return cents + _fifth_of(cents)
"""
TAX_TEST = """\
import unittest

import till


class TaxTest(unittest.TestCase):
    def test_tax(self):
        self.assertEqual(till.with_tax(10), 12)
"""
ADD_TAX = "printf 'def with_tax(cents):\\n    return cents * 6 // 5\\n' >> till.py"
NOTE = "Tax is a fifth, and is rounded down before it is added."


def add_tax(shop, message="Add tax (#12)", **files):
    till = (shop / "till.py").read_text()
    return commit(shop, {"till.py": till + TAX, "tests/test_tax.py": TAX_TEST, **files}, message)


def test_the_prompt_names_the_tests_and_keeps_the_implementation_out(ab, model, shop):
    add_tax(shop, "Add tax (#12)\n\nDivide by five in `_fifth_of`.")
    ab("--from-commit", "HEAD")
    for request in openings(model):
        assert request.body["messages"][0]["content"].endswith(
            "Add tax\n\nThese tests in tests/test_tax.py fail now, and must pass:\n"
            "- test_tax.TaxTest.test_tax\n\n"
            "Other tests must keep passing. Do not change the tests."
        )
        assert "fifth" not in request.text and "unittest" not in request.text


@pytest.mark.parametrize(
    ("subject", "prompt"),
    [
        ("Add _fifth_of", PLAIN_PROMPT),
        ("Add with_tax", "Add with_tax"),
        ("test(tax): cover it", PLAIN_PROMPT),
        ("Improve testing around tax", PLAIN_PROMPT),
        ("Bump to 2.0", PLAIN_PROMPT),
    ],
)
def test_a_subject_may_name_only_what_the_tests_name_too(ab, shop, subject, prompt):
    add_tax(shop, subject)
    assert prompt in ab("--from-commit", "HEAD", "--dry-run").err


@pytest.mark.parametrize(
    ("with_it", "later", "reason"),
    [
        (
            {},
            {"AGENTS.md": f"{AGENTS}\nUse _fifth_of for tax.\n"},
            "AGENTS.md names `_fifth_of`, which the solution adds",
        ),
        ({"AGENTS.md": f"{AGENTS}\n{NOTE}\n"}, {}, "AGENTS.md:19 was written with the solution"),
        (
            {"AGENTS.md": f"{AGENTS}\n{NOTE}\n"},
            {"AGENTS.md": f"{AGENTS}\nVAT, and is *rounded down*\nbefore it is added to a bill.\n"},
            "AGENTS.md:19 was written with the solution",
        ),
        ({"fees/__init__.py": "A = 1\n"}, {"AGENTS.md": f"{AGENTS}\nSee fees/.\n"}, "names `fees/`"),
        ({"a.py": "def vat(): ...\n"}, {"AGENTS.md": f"{AGENTS}\n```\nvat(3)\n```\n"}, "names `vat`"),
        ({"rates.py": "A = 1\n"}, {"AGENTS.md": f"{AGENTS}\nSee rates.py.\n"}, "names `rates.py`"),
        (
            {},
            {"AGENTS.md": f"{AGENTS}\nSee [tax](tax.md).\n", "tax.md": "Call `with_tax`.\n"},
            "tax.md names `with_tax`",
        ),
    ],
)
def test_a_task_that_the_context_gives_away_is_refused(ab, model, shop, with_it, later, reason):
    task = add_tax(shop, **with_it)
    commit(shop, later)
    result = ab("--from-commit", task)
    assert (result.code, model.requests) == (2, []) and reason in result.err
    assert "GIVEN AWAY" in ab("--from-commit", task, "--allow-leaks", "--dry-run").err


def test_names_and_words_that_were_there_before_give_nothing_away(ab, shop):
    commit(shop, {"README.md": "We work in `cents`.\n"})
    task = add_tax(shop, **{"AGENTS.md": AGENTS.replace("written for", "written\nfor")})
    commit(shop, {"AGENTS.md": f"{AGENTS}\n`total` in till.py returns `cents`, with tax or without.\n"})
    assert ab("--from-commit", task, "--dry-run").code == 0


def test_init_and_a_run_each_leave_out_what_is_given_away_and_say_why(cli, model, shop):
    add_tax(shop)
    init = ("ab", "init", "--repo", shop, "--check", CHECK, "--model", MODEL, "--no-sandbox")
    assert "safe to remove takes 20" in cli(*init).out
    tax, fix = load_experiment(WorkTree(shop)).tasks
    (shop / "AGENTS.md").write_text(f"{AGENTS}\nUse `with_tax`.\n")
    result = cli("ab", "--repo", shop, "--repeats", 1, "--yes", "--no-sandbox", "--format", "json")
    (run,) = json.loads(result.out)["runs"]
    assert [task["id"] for task in run["manifest"]["tasks"]] == [fix.id]
    assert all(
        f"Left out: the task '{tax.id}', since AGENTS.md names" in text for text in (result.err, result.out)
    )
    (shop / "harness/experiment.yaml").unlink()
    assert "the context gives it away: AGENTS.md names `with_tax`" in cli(*init).err
    assert load_experiment(WorkTree(shop)).tasks == (fix,)


@pytest.mark.parametrize("check", [CHECK, "python3 -m pytest -p no:cacheprovider -x"])
@pytest.mark.parametrize(
    ("work", "outcome"),
    [([ADD_TAX], "passed"), ([ADD_TAX, "sed -i 's/price . count/0/' till.py"], "failed"), ([], "failed")],
)
def test_one_broken_file_costs_no_task_and_what_passed_must_keep_passing(
    ab, model, shop, check, work, outcome
):
    commit(shop, {"tests/test_broken.py": "import no_such_module\n"})
    add_tax(shop)
    model.script = in_turn(*work)
    result = ab("--from-commit", "HEAD", "--check", check, "--jobs", 2)
    assert endings(result) == {(outcome, "finished")}
    assert all(("These tests fail now" in r.text) == ("pytest" in check) for r in openings(model))
    assert "1 failing test must pass, and 1 must keep passing; what fails with the reference" in result.err


def test_a_test_that_passes_only_at_times_decides_nothing(ab, shop):
    flaky = "class Flaky(unittest.TestCase):\n    def test_it(self):\n        open('ran', 'x').close()\n"
    add_tax(shop, **{"tests/test_flaky.py": f"import unittest\n{flaky}"})
    (task,) = ab("--from-commit", "HEAD").run.manifest.tasks
    assert (task.grading.must_pass, task.grading.keep_passing) == (
        ("test_tax.TaxTest.test_tax",),
        ("test_till.TillTest.test_total",),
    )


def test_exit_0_is_no_pass_when_the_tests_never_ran(ab, model):
    model.script = in_turn("echo 'import os; os._exit(0)' > till.py")
    assert endings(ab()) == {("failed", "finished")}


def test_a_check_that_lists_no_tests_is_graded_by_its_exit_code(ab, model):
    result = ab("--check", f"({CHECK}) 2>/dev/null")
    assert endings(result) == {("passed", "finished")}
    assert all("The tests in tests/test_till.py must pass." in request.text for request in openings(model))


@pytest.mark.parametrize(
    "output",
    [
        "PASSED t.py::good\nFAILED t.py::bad - assert 1\nERROR u.py\n",
        "good (t.good)\nIts docstring. ... ok\nbad (t.bad) ... FAIL\nskip (t.skip) ... skipped 'x'\n",
        "ok 1 - t.js > good # time=1.2ms\nnot ok 2 - t.js > bad # time=3ms\nok 3 - t.js > skip # SKIP\n",
        "ok 1 good\nok 2 twin\nnot ok 3 twin\n",
        "\x1b[32m✔ good (0.4ms)\x1b[39m\n✖ bad (1ms)\n",
        "(pass) good [0.1ms]\n(fail) bad\n(skip) skip\n",
        "--- PASS: good (0.00s)\n    --- FAIL: bad (0.00s)\n--- SKIP: skip (0.00s)\n",
        "test t::good ... ok\ntest t::bad ... FAILED\ntest t::skip ... ignored\n",
        'FAIL t.js\n{"numFailedTestSuites":1,"testResults":[{"assertionResults":['
        '{"fullName":"good","status":"passed"},{"fullName":"bad","status":"failed"}]}]}\n',
    ],
)
def test_each_runners_list_is_read(output):
    (name,) = passing_tests(Finished(1, output.encode()))
    assert name.endswith("good")
    assert shortfall(Grading(must_pass=(name,), exit_code_counts=False), Finished(1, output.encode())) == ""


@pytest.mark.parametrize(
    ("check", "listing"),
    [
        ("npm test", "-- --reporter=tap-flat"),
        ("npm test -- a.test.ts", "--reporter=tap-flat"),
        ("npx jest a.test.ts", "--json"),
        ("make build && go test ./...", "-v"),
        ("go test ./... | tail", ""),
        ("make test", ""),
    ],
)
def test_a_check_is_asked_to_list_its_tests(tmp_path, check, listing):
    files = {
        "package.json": json_text({"scripts": {"test": "tsc && vitest run"}}),
        "Makefile": "test:\n\tjest\n",
    }
    assert listing_for(repo_with(tmp_path / "repo", files), check) == listing


@pytest.mark.parametrize("sandbox", [False, pytest.param(True, marks=pytest.mark.external)])
def test_a_command_that_the_sandbox_cannot_run_is_named_before_any_call(ab, model, shop, sandbox):
    orders = f"Run `golangci-lint run`, `./scripts/lint` and `{CHECK}`. Never run `mvn deploy`."
    offline = "#!/bin/sh\necho 'fatal: Could not resolve host: hooks.example'; exit 3\n"
    commit(shop, {"scripts/lint": offline})
    task = add_tax(shop)
    commit(shop, {"AGENTS.md": f"{AGENTS}\n## Checks\n\n{orders}\n"})
    plan = ab("--from-commit", task, "--dry-run", sandbox=sandbox).err
    assert "`golangci-lint`, which the sandbox cannot run: golangci-lint is not installed" in plan
    assert ("`./scripts/lint`, which the sandbox cannot run: it needs the network" in plan) is sandbox
    assert plan.count("cannot run") == 1 + sandbox and not model.requests


def test_the_documents_that_the_context_points_to_go_with_it(ab, model, shop):
    commit(
        shop, {"AGENTS.md": f"{AGENTS}\nSee [the steps](docs/steps.md).\n", "docs/steps.md": "Step one.\n"}
    )
    model.script = in_turn("cat docs/steps.md", FIX)
    result = ab()
    assert sorted("Step one" in r.results[0] for r in model.requests if len(r.results) == 1) == [False, True]
    assert "followed the pointer to `docs/steps.md`: 0 of 1 trials, against 1 of 1" in result.out


def test_init_shows_the_first_failure_of_a_setup_at_once_and_does_not_repeat_it(cli, shop, tmp_path):
    for number in range(5):
        commit(shop, {"till.py": f"# {number}\n", "tests/test_till.py": f"{TEST}# {number}\n"})
    setup = f"echo . >> {tmp_path}/tries; echo No $((1 + 1)) compilers; false"
    result = cli("ab", "init", "--repo", shop, "--setup", setup, "--check", CHECK, "--no-sandbox")
    assert (result.code, result.err.count("No 2 compilers")) == (2, 1)
    assert "fails on today's files too" in result.err and (tmp_path / "tries").read_text() == ".\n.\n"


def test_init_stops_where_history_is_older_than_its_setup(cli, shop):
    for number in range(6):
        commit(shop, {"till.py": f"# {number}\n", "tests/test_till.py": f"{TEST}# {number}\n"})
    commit(shop, {"install.sh": ""})
    add_tax(shop)
    result = cli("ab", "init", "--repo", shop, "--setup", "ls install.sh", "--check", CHECK, "--no-sandbox")
    assert (result.code, result.err.count("its setup failed"), result.err.count("cannot access")) == (0, 3, 1)


def test_init_gives_up_on_a_check_that_never_passes(cli, shop):
    for number in range(12):
        commit(shop, {"till.py": f"# {number}\n", "tests/test_till.py": f"{TEST}# {number}\n"})
    result = cli("ab", "init", "--repo", shop, "--check", "pytets {tests}", "--no-sandbox")
    assert (result.code, result.err.count("  its check fails")) == (
        2,
        10,
    ) and "pytets: command not found" in result.err


def test_init_takes_the_commands_that_each_commit_had(cli, shop):
    commit(shop, {"Makefile": f"test:\n\t{CHECK}\n"})
    add_tax(shop)
    commit(shop, {"Makefile": f"check:\n\t{CHECK}\n"})
    result = cli("ab", "init", "--repo", shop, "--tasks", 1, "--no-sandbox")
    assert "Check: make check\nCheck before that: make test\n" in result.err
    assert load_experiment(WorkTree(shop)).tasks[0].check == "make test"


def test_init_stops_before_its_setups_fill_the_disk(cli, shop, monkeypatch):
    add_tax(shop)
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=2_000_000))
    setup = "head -c 1000000 /dev/urandom > big"
    result = cli("ab", "init", "--repo", shop, "--setup", setup, "--check", CHECK, "--no-sandbox")
    assert (result.code, result.err.count("  its setup takes")) == (2, 1)


@pytest.mark.external
@pytest.mark.parametrize(
    ("order", "named"),
    [
        ("Always run `pre-commit` before you finish.", "pre-commit"),
        ("Run pre-commit before you finish.", "pre-commit"),
        ("Run `pre-commit run --files <changed files>` before you finish.", "pre-commit"),
        ("Always run `./scripts/generate` after an edit.", "./scripts/generate"),
        ("Do not run pre-commit.", None),
    ],
)
def test_an_installed_program_that_needs_the_network_is_named(ab, shop, order, named):
    offline = "#!/bin/sh\necho 'fatal: Could not resolve host: hooks.example'; exit 3\n"
    commit(shop, {"scripts/generate": offline, ".pre-commit-config.yaml": "repos: []\n"})
    task = add_tax(shop)
    commit(shop, {"AGENTS.md": f"{AGENTS}\n## Checks\n\n{order}\n"})
    setup = "install -D scripts/generate ~/.local/bin/pre-commit"
    plan = ab("--from-commit", task, "--setup", setup, "--dry-run", sandbox=True).err
    assert re.findall(
        r"names `([^\s`]+)[^`]*`, which the sandbox cannot run: it needs the network", plan
    ) == [named] * bool(named)


def test_init_goes_as_far_back_as_the_clone_has_the_files(cli, shop):
    add_tax(shop)
    old = git(shop, "rev-parse", "fix^:till.py").strip()
    (shop / ".git/objects" / old[:2] / old[2:]).unlink()
    result = cli("ab", "init", "--repo", shop, "--check", CHECK, "--no-sandbox")
    assert "with 1 task" in result.out and "use a full clone" in result.err


def test_what_the_checkouts_git_configuration_names_never_runs(ab, shop, tmp_path):
    for key in ("core.fsmonitor", "uploadpack.packObjectsHook", "core.alternateRefsCommand", "diff.external"):
        git(shop, "config", key, f"touch {tmp_path}/ran")
    assert ab("--dry-run").code == 0 and not (tmp_path / "ran").exists()


def test_a_command_that_only_some_setups_lack_is_named_for_those(cli, shop, model):
    commit(shop, {"AGENTS.md": f"{AGENTS}\n## Checks\n\nAlways run `golangci-lint run`.\n"})
    task = {"commit": "fix^", "reference": "fix", "prompt": "Fix it.", "check": CHECK}
    tasks = [
        task | {"id": "a", "setup": "install -d ~/.local/bin; install /dev/null ~/.local/bin/golangci-lint"}
    ]
    file = {"format": 1, "model": MODEL, "tasks": [*tasks, task | {"id": "b"}]}
    commit(shop, {"harness/experiment.yaml": json.dumps(file)})
    plan = cli("ab", "--repo", shop, "--dry-run", "--no-sandbox").err
    assert "In 1 of 2 tasks: The context names `golangci-lint`" in plan
