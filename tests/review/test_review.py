import gc
import json
import os
import shutil
import subprocess
from datetime import date
from pathlib import Path

import pytest

from ctxaudit.agents.loading import load
from ctxaudit.base.memo import without_collection
from ctxaudit.experiment.harness import EXPERIMENT_FILE
from ctxaudit.repo.revision import Revision
from ctxaudit.repo.trees import Places
from ctxaudit.review.fleet import review_path
from tests.made_up import store_run
from tests.support import commit, git, write_files

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def shop(tmp_path):
    commit(shutil.copytree(SAMPLES / "bloated", tmp_path / "shop"))
    return tmp_path / "shop"


def record(cli, *words):
    return json.loads(cli("review", *words, "--format", "json").out)


def test_it_opens_with_three_actions_and_writes_nothing(cli, shop):
    actions = record(cli, shop)["actions"]
    assert len(actions) == 3 and [action["title"].split()[0] for action in actions[:2]] == [
        "Enforce",
        "Prune",
    ]
    for form in ("text", "markdown", "html"):
        out = cli("review", shop, "--format", form).out
        assert out.index("Enforce 3 security rules") < out.index("Five layers")
    assert git(shop, "status", "--porcelain") == ""


def test_writing_twice_changes_nothing_and_keeps_line_ends(cli, shop):
    assert "wrote harness/scaffold-ledger.md" in cli("review", shop, "--write").err
    ledger = shop / "harness/scaffold-ledger.md"
    ledger.write_bytes(b"\xef\xbb\xbf" + ledger.read_bytes().replace(b"\n", b"\r\n"))
    assert cli("review", shop, "--write").err == ""
    write_files(shop, {"CLAUDE.md": (shop / "CLAUDE.md").read_text().replace("grams", "ounces")})
    cli("review", shop, "--write")
    saved = ledger.read_bytes()
    assert saved.startswith(b"\xef\xbb\xbf") and saved.count(b"\n") == saved.count(b"\r\n")
    assert "`CLAUDE.md#Style` (suspect: its text changed)" in saved.decode()


def test_an_unreadable_ledger_is_not_replaced(cli, shop):
    write_files(shop, {"harness/scaffold-ledger.md": b"caf\xe9"})
    assert cli("review", shop, "--write").code == 2
    assert (shop / "harness/scaffold-ledger.md").read_bytes() == b"caf\xe9"


@pytest.mark.parametrize(
    ("costs", "lift"),
    [((1, 0.8, 1), "Without it: cost ×0.80"), ((1, 0.8, 0.7), "No result: within the noise floor")],
)
def test_runs_reach_the_ledger_and_the_page_of_tasks(cli, shop, costs, lift):
    store_run(shop, "Tech stack", costs)
    write_files(shop, {"harness/ablation-tasks.md": "Why we chose these.\n"})
    cli("review", shop, "--write")
    assert f"Scripted, no model. {lift}" in (shop / "harness/scaffold-ledger.md").read_text()
    page = (shop / "harness/ablation-tasks.md").read_text()
    assert all(text in page for text in ("Why we chose these.", "`make test`", "turns 60", "its own repeat"))


def test_history_counts_imports_and_dates_sections(cli, tmp_path):
    steps = {
        "2026-01-05": {"CLAUDE.md": "## Old\n\nKeep cents.\n\n@notes.md\n", "notes.md": "Short.\n"},
        "2026-02-05": {"notes.md": "Much longer now. " * 50},
        "2026-03-05": {"src/a.py": ""},
        "2026-04-05": {"CLAUDE.md": "## Old\n\nKeep cents.\n\nAnd grams.\n\n## New\n\nCount by departure.\n"},
    }
    for day, files in steps.items():
        commit(tmp_path / "full", files, f"Change of {day}", GIT_COMMITTER_DATE=f"{day}T12:00:00Z")
    review = record(cli, tmp_path / "full")
    assert [point["date"] for point in review["history"]["points"]] == [
        "2026-01-05",
        "2026-02-05",
        "2026-04-05",
    ]
    assert review["history"]["largest_rises"][0]["subject"] == "Change of 2026-02-05"
    assert [(p["since"], p["edited"]) for p in review["pieces"]] == [
        ("2026-01-05", "2026-04-05"),
        ("2026-04-05",) * 2,
    ]

    git(tmp_path, "clone", "-q", "--depth=1", (tmp_path / "full").as_uri(), "shallow")
    shallow = record(cli, tmp_path / "shallow")
    assert (shallow["history"]["largest_rises"], shallow["pieces"][0]["since"]) == ([], None)


def test_a_section_of_nothing_but_a_no_break_space(cli, tmp_path):
    commit(tmp_path, {"CLAUDE.md": "\u00a0\n\n## Money\n\nKeep cents.\n"})
    assert record(cli, tmp_path)["pieces"][-1]["since"]


def test_layers_name_what_is_there_and_the_weakest(cli, tmp_path):
    notes = "Set up with `npm ci`.\n\nDone when `npm test` passes. Keep PROGRESS.md up to date.\n"
    files = {
        "AGENTS.md": notes,
        "package.json": '{"scripts": {"test": "jest"}}',
        "PROGRESS.md": "",
        "specs/a.md": "",
    }
    commit(tmp_path / "repo", {**files, "package-lock.json": "{}"})
    review = record(cli, tmp_path / "repo")
    lacking = [item["name"] for layer in review["layers"] for item in layer["items"] if not item["present"]]
    assert (lacking, review["weakest_layer"]) == (["a stop hook", "CI"], "Verification")


def test_many_repositories_are_ranked_and_a_broken_one_stops_nothing(cli, shop, tmp_path):
    broken = write_files(tmp_path / "broken", {".ctxaudit.toml": "nonsense"})
    targets = [broken, SAMPLES / "lean", SAMPLES / "guarded", shop, tmp_path / "missing"]
    ranked = record(cli, *targets)["repositories"]
    assert [Path(row["target"]).name for row in ranked] == ["shop", "guarded", "lean", "broken", "missing"]
    assert ".ctxaudit.toml" in ranked[3]["error"]
    for form in ("text", "markdown", "html"):
        result = cli("review", *targets, "--format", form)
        assert (result.code, "Not reviewed" in result.out) == (2, True)


def test_a_partial_clone_gives_no_false_history(cli, tmp_path):
    commit(tmp_path / "full", {"CLAUDE.md": "Keep cents. " * 50})
    commit(tmp_path / "full", {"CLAUDE.md": "Keep cents. " * 51})
    git(tmp_path / "full", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--filter=blob:none", (tmp_path / "full").as_uri(), "partial")
    history = record(cli, tmp_path / "partial")["history"]
    assert (history["whole"], history["largest_rises"]) == (False, [])


def test_retest_commands_can_be_pasted_and_hold_no_credential(cli, tmp_path):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    notes = f"## Use `make`\n\nIt is quick.\n\n## Key {token}\n\nIt is ours.\n"
    commit(tmp_path, {"CLAUDE.md": notes})
    cli("review", tmp_path, "--write")
    write_files(tmp_path, {"CLAUDE.md": notes.replace("It is", "This one is")})
    assert "run `ctxaudit ab init` first" in cli("review", tmp_path).out
    write_files(tmp_path, {EXPERIMENT_FILE: "format: 1\nmodel: m\ntasks: [{id: a, prompt: p, check: c}]\n"})
    pages = {
        form: cli("review", tmp_path, "--format", form).out for form in ("text", "markdown", "json", "html")
    }
    assert not any(token in page for page in pages.values())
    command = "ctxaudit ab --arm 'section:CLAUDE.md#Use `make`' --arm repeat --again"
    assert f"how  {command}\n" in pages["text"] and f"`` {command} ``" in pages["markdown"]


def test_without_instructions_the_first_action_is_to_write_them(cli, tmp_path):
    actions = record(cli, write_files(tmp_path, {"a.py": ""}))["actions"]
    assert (actions[0]["title"], len(actions)) == ("Add instructions at the root", 3)


def test_each_point_of_the_history_is_what_that_commit_loads(cli, tmp_path):
    skill = "---\ndescription: Use when {}.\n---\nRefund it.\n"
    steps = [
        {
            "AGENTS.md": "Keep cents.\n",
            "CLAUDE.md": "@AGENTS.md\n@old/notes.md\n",
            "old/notes.md": "Be brief.\n",
        },
        {"old/notes.md": "Be brief, and say why.\n"},
        {"skills/refund/SKILL.md": skill.format("asked"), "CLAUDE.md": "@AGENTS.md\n"},
        {"opencode.json": '{"instructions": ["rules/*.md"]}', "rules/a.md": "Round down.\n"},
        {"skills/refund/SKILL.md": skill.format("a crossing is called off")},
        {".claude/rules/deep/money.md": "Count twice.\n"},
    ]
    (tmp_path / ".claude").mkdir()
    (tmp_path / ".claude/skills").symlink_to("../skills")
    names = [commit(tmp_path, files) for files in steps]
    points = record(cli, tmp_path)["history"]["points"]
    assert [point["commit"] for point in points] == names
    for point in points:
        past = Revision(tmp_path, point["commit"])
        contexts = [load(past, agent, "") for agent in ("claude-code", "codex", "opencode")]
        assert point["tokens"] == {context.title: context.tokens for context in contexts}


def test_a_longer_history_starts_no_more_of_git(cli, tmp_path, monkeypatch):
    started, start = [], subprocess.Popen.__init__
    counts = []
    for commits in (2, 8):
        for number in range(commits):
            commit(tmp_path, {"CLAUDE.md": "Keep cents. " * (commits + number)})
        with monkeypatch.context() as patch:
            patch.setattr(subprocess.Popen, "__init__", lambda *a, **k: started.append(a) or start(*a, **k))
            assert len(record(cli, tmp_path)["history"]["points"]) >= commits
        counts.append(len(started) - sum(counts))
    assert counts[0] == counts[1] > 0


def test_a_checkout_that_git_refuses_is_not_said_to_have_no_history(cli, tmp_path, monkeypatch):
    commit(tmp_path, {"CLAUDE.md": "Keep cents.\n"})
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    out = cli("review", tmp_path).out
    assert "dubious ownership" in out and "No commit holds" not in out and "not a git checkout" not in out


def test_a_report_can_go_into_a_pipe(cli, shop, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with open(pipe, "r+b", buffering=0) as end:
        cli("review", shop, "--output", pipe)
        assert pipe.is_fifo() and end.read(9) == b"Review of"


def test_the_views_that_a_review_drops_are_freed(tmp_path):
    for number in range(1, 6):
        commit(tmp_path, {"CLAUDE.md": "# Shop\n\n" + "- Round prices to cents.\n" * number})
    gc.collect()
    with without_collection():
        assert len(review_path(tmp_path, date(2027, 1, 1), write=False).history.points) == 5
        assert not [it for it in gc.get_objects() if isinstance(it, Places) and it.root == tmp_path]
    gc.unfreeze()
