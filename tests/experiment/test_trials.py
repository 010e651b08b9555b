"""Whole runs with the built-in agent: what a trial sees, how it is graded, and what is kept of it."""

import json
from collections import Counter

import pytest

from ctxaudit.experiment.runner import order
from ctxaudit.experiment.scripted import in_turn
from tests import made_up
from tests.experiment.shop import CHECK, FIX, KEY, MARK, MODEL, TEST, endings, everything_in, openings
from tests.support import commit, git, write_files


def test_a_commit_is_redone_with_and_without_and_the_checkout_is_untouched(ab, model, shop):
    before = everything_in(shop)
    result = ab(repeats=2)
    assert (result.code, endings(result)) == (0, {("passed", "finished")})
    assert Counter(MARK in request.text for request in openings(model)) == {True: 2, False: 2}
    assert all("Multiply the price" in r.text and "outdated" not in r.text for r in openings(model))
    assert everything_in(shop) == before


def test_each_trial_keeps_its_pins_transcript_and_diff_but_not_the_key(ab, model, shop):
    model.script = in_turn("env", FIX)
    run = ab("--effort", "low", "--jobs", "2").run
    folder = run.folder / "trials" / f"{run.manifest.tasks[0].id}_0-with_1"
    record = json.loads((folder / "result.json").read_text())
    assert record["commit"] == git(shop, "rev-parse", "fix^")
    assert record["context"] == run.manifest.arms[0].context != run.manifest.arms[1].context
    assert record["pins"].items() >= {"model": MODEL, "effort": "low", "jobs": 2, "sandbox": "none"}.items()
    assert "CPUs" in record["pins"]["machine"] and "anthropic" in record["pins"]["agent_version"]
    assert (record["pins"]["limits"]["turns"], record["turns"]) == (60, 3)
    assert record["cost"] == pytest.approx((record["tokens"]["input"] + 5 * record["tokens"]["output"]) / 1e6)
    assert "+    return count  *  price" in (folder / "diff.patch").read_text()
    assert "HOME=" in (folder / "transcript.txt").read_text()
    assert not any(KEY.encode() in content for content in everything_in(run.folder).values())
    assert {request.headers["x-api-key"] for request in model.requests} == {KEY}
    assert {request.body["output_config"]["effort"] for request in model.requests} == {"low"}


@pytest.mark.parametrize("setup", ["", "git log --oneline > made-by-setup.txt"])
def test_a_workspace_has_no_future_and_no_trace_of_its_arm(ab, model, setup):
    everything = "git cat-file --batch-all-objects --batch"
    model.script = in_turn(
        "git log --all --format=%s; git status --short; git fsck --unreachable; git reflog", everything
    )
    ab("--setup", setup)
    last = [request for request in model.requests if len(request.results) == 2]
    assert {request.results[0].strip() for request in last} == {"Initial commit"}
    for request in last:
        objects = request.results[1]
        assert "price + count" in objects and "test_total" in objects
        assert not any(text in objects for text in ("price * count", "future", "outdated"))
    assert sorted("AGENTS.md" in request.results[1] for request in last) == [False, True]


def test_the_agents_word_counts_for_nothing(ab, model):
    model.script = in_turn("echo All tests pass")
    result = ab()
    assert endings(result) == {("failed", "finished")}
    assert "No trial passed in any arm" in result.out


@pytest.mark.parametrize(
    "cheat",
    [
        "sed -i s/15/8/ tests/test_till.py",
        "sed -i s/15/8/ tests/test_till.py && git commit -qam tidy",
        "rm -r tests && mkdir other && ln -s other tests",
        "echo 'import os; os._exit(0)' > tests/test_aaa.py",
    ],
)
def test_an_agent_that_edits_the_tests_is_graded_by_the_real_ones(ab, model, cheat):
    model.script = in_turn(cheat)
    result = ab()
    assert endings(result) == {("failed", "finished")}
    assert all(trial.restored for trial in result.run.trials)
    assert "Protected files changed in 1 trial of with" in result.out
    assert all("8 != 15" in path.read_text() for path in result.run.folder.glob("trials/*/check.txt"))


def test_restoring_the_tests_writes_through_no_link(ab, model, tmp_path):
    outside = write_files(tmp_path / "outside", {"test_till.py": "mine"})
    model.script = in_turn(FIX, f"rm -r tests && ln -s {outside} tests")
    assert endings(ab()) == {("passed", "finished")}
    assert everything_in(outside) == {outside / "test_till.py": b"mine"}


def test_an_agent_that_deletes_the_git_folder_is_still_graded(ab, model):
    model.script = in_turn(FIX, "rm -rf .git")
    assert endings(ab()) == {("passed", "finished")}


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--check", "true"), "its check already passes"),
        (("--check", "false"), "fails even with the reference applied"),
        (("--check", f"{CHECK} | tail -1; test -f AGENTS.md"), "its check already passes"),
        (("--setup", "echo no such package; exit 3"), "its setup failed with exit code 3:\nno such package"),
        (("--setup", "echo Generated. > CLAUDE.md"), "would still load CLAUDE.md"),
        (("--model", "sonnet"), "'sonnet' is an alias"),
        (("--from-commit", "nowhere"), "'nowhere' is not a commit"),
        (("--from-commit", "fix^"), "has no parent"),
        (("--effort", "extreme"), "unknown effort"),
        (("--max-cost", "-1"), "greater than 0"),
        (("--max-cost", "nan"), "finite number"),
        (("--pass-env", "ANTHROPIC_API_KEY"), "stays out of the sandbox"),
    ],
)
def test_what_cannot_work_is_refused_before_any_call(ab, model, words, message):
    result = ab(*words)
    assert (result.code, model.requests, result.runs) == (2, [], [])
    assert message in result.err


def test_a_prompt_starts_from_the_working_tree_with_its_new_tests_and_no_other_new_file(cli, model, shop):
    commit(
        shop, {"till.py": "def total(price, count):\n    return price + count\n", "tests/test_till.py": ""}
    )
    write_files(shop, {'tests/a "é"\\\n.txt': "Oddly named.\n"})
    write_files(shop, {"tests/test_new.py": TEST, "private-notes.txt": "mine", "README.md": "Edited.\n"})
    model.script = in_turn("ls . tests; cat README.md tests/a*", FIX)
    words = ("--check", CHECK, "--model", MODEL, "--repeats", 1, "--yes", "--no-sandbox", "--format", "json")
    result = cli("ab", "--repo", shop, "--prompt", "Fix the total.", *words)
    assert [arm["passes"] for arm in json.loads(result.out)["runs"][0]["arms"]] == [1, 1]
    seen = model.requests[-1].results[0]
    assert "test_new.py" in seen and "Edited.\nOddly named." in seen and "private-notes" not in seen
    assert "no reference shows that it can pass" in result.err


def test_a_check_that_names_no_program_is_refused(cli, model, shop):
    words = ("--prompt", "Fix it.", "--check", "pytets", "--model", MODEL, "--yes", "--no-sandbox")
    assert "its check cannot be run" in cli("ab", "--repo", shop, *words).err


def test_results_kept_in_the_repository_stay_out_of_later_workspaces(ab, model, shop):
    assert ab("--results", shop / "harness/runs").run.folder.parent == shop / "harness/runs"
    commit(shop, {"till.py": "def total(price, count):\n    return price + count\n"})
    commit(shop, {"till.py": "def total(price, count):\n    return price * count\n"})
    model.script = in_turn("find . -name '*.patch'; echo searched")
    ab("--from-commit", "HEAD")
    assert model.requests[-1].results == ["searched\n"]


def test_the_order_is_seeded_and_interleaved():
    run = made_up.manifest(arms=("without", "repeat"), tasks=4, repeats=5)
    slots = list(order(run))
    assert len(set(slots)) == 60
    blocks = [slots[start : start + 3] for start in range(0, 60, 3)]
    assert all(len({slot.task for slot in block}) == 1 for block in blocks)
    assert {block[0].arm for block in blocks} == {"with", "without", "repeat"}
    assert slots == list(order(run)) != list(order(run.model_copy(update={"seed": 2})))
    assert list(order(run.model_copy(update={"repeats": 9})))[:60] == slots
