"""From a run to the ledger, to "Do next" and to `prune`, and from the review back to a run."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

from ctxaudit.experiment.harness import EXPERIMENT_FILE, LEDGER_FILE, SHARED_RUNS
from ctxaudit.experiment.scripted import in_turn
from tests import made_up
from tests.experiment.shop import AGENTS, CHECK, FIX, MARK, MODEL, SKILL, openings
from tests.support import commit, git, write_files

STEPS = "".join(
    f"{n}. Tell depot {n} of the new version, and wait for its answer by post.\n" for n in range(1, 40)
)
RELEASING = f"## Releasing\n\nTo publish a release:\n\n{STEPS}"
NEEDED = "Tell depot 7"
TASK = {"id": "fix", "commit": "fix^", "reference": "fix", "prompt": "Fix it.", "check": CHECK}
STORED = Path(__file__).parent / "format_1/pruned"


@pytest.fixture
def long_shop(shop):
    commit(shop, {"AGENTS.md": f"# Shop\n\n{MARK}.\n\n{RELEASING}"})
    return shop


@pytest.fixture
def review(cli, shop):
    return lambda *words: json.loads(cli("review", shop, "--format", "json", *words).out)


def with_experiment(shop, **fields):
    write_files(shop, {EXPERIMENT_FILE: json.dumps({"format": 1, "repeats": 1, "tasks": [TASK], **fields})})


def passing_only_with(text):
    return lambda request: in_turn(*[FIX] * (text in request.text))(request)


def titles(review):
    return [action["title"] for action in review["actions"]]


def test_the_pruned_arm_carries_the_moved_text_of_this_pruning_and_of_the_last(ab, cli, model, long_shop):
    model.script = in_turn("grep -rl 'Tell depot' docs; grep -rl 'Tell branch' docs")
    ab("--arm", "pruned")
    assert sorted(r.results[0].count("docs/agents/") for r in model.requests if r.results) == [0, 1]
    cli("prune", long_shop, "--write")
    commit(long_shop, {"till.py": "def total(price, count):\n    return price + count\n"})
    fix = commit(long_shop, {"till.py": "def total(price, count):\n    return price * count\n"})
    notes = (long_shop / "AGENTS.md").read_text()
    commit(long_shop, {"AGENTS.md": f"{notes}\n{RELEASING.replace('depot', 'branch')}"})
    ab("--arm", "pruned", "--arm", "without", "--from-commit", fix)
    assert sorted(r.results[0].count("docs/agents/") for r in model.requests[-6:] if r.results) == [0, 1, 2]


def test_a_pruning_that_did_harm_is_held_back_until_its_text_changes(ab, cli, model, long_shop, review):
    assert any(title.startswith("Prune") for title in titles(review()))
    model.script = passing_only_with(NEEDED)
    ab("--arm", "pruned", "--jobs", 2, repeats=5)
    after = review("--write")
    assert (titles(after)[0], after["removable_tokens"]) == ("Do not prune", 0)
    assert not any(title.startswith("Prune") for title in titles(after))
    assert "0 of 5 trials pass, against 5 of 5" in after["actions"][0]["detail"]
    ledger = (long_shop / LEDGER_FILE).read_text()
    assert "| `pruned` | | Did harm: cost ×" in ledger and "pass rate -100 points" in ledger
    held = cli("prune", long_shop)
    assert "Held back AGENTS.md:5-47" in held.out + held.err and "0 of 5 trials pass" in held.out + held.err
    assert f"-7. {NEEDED}" not in held.out and f"-7. {NEEDED}" in cli("prune", long_shop, "--ignore-runs").out
    assert ab("--arm", "pruned", repeats=6).run.graded == 12

    write_files(long_shop, {"AGENTS.md": f"# Till\n\nRound up.\n\n{RELEASING}"})
    assert f"-7. {NEEDED}" not in cli("prune", long_shop).out
    write_files(long_shop, {"AGENTS.md": f"# Till\n\nRound up.\n\n{RELEASING.replace('post', 'telephone')}"})
    assert f"-7. {NEEDED}" in cli("prune", long_shop).out


def test_harm_on_only_two_tasks_is_held_back_too(cli, model, long_shop, review):
    with_experiment(long_shop, model=MODEL, repeats=3, tasks=[TASK, TASK | {"id": "again"}])
    model.script = passing_only_with(NEEDED)
    assert "Keep it" in cli("ab", "--repo", long_shop, "--arm", "pruned", "--yes", "--no-sandbox").out
    assert titles(review())[0] == "Do not prune" and f"-7. {NEEDED}" not in cli("prune", long_shop).out


def test_a_rehearsal_holds_nothing_back(cli, long_shop, review):
    with_experiment(long_shop, model=MODEL, repeats=5, script=[{"when": NEEDED, "run": [FIX]}])
    cli("ab", "--repo", long_shop, "--arm", "pruned", "--no-sandbox", "--jobs", 2)
    assert any(title.startswith("Prune") for title in titles(review("--write")))
    assert "| Scripted, no model. Did harm" in (long_shop / LEDGER_FILE).read_text()


def test_a_patch_and_a_revision_reach_the_ledger_and_stay_there_without_their_run(ab, model, shop, review):
    write_files(shop, {"AGENTS.md": AGENTS.replace(MARK, "Be brief")})
    git(shop, "diff", "--output=brief.patch")
    git(shop, "checkout", "AGENTS.md")
    model.script = passing_only_with(MARK)
    result = ab("--arm", "patch:brief.patch", "--arm", "revision:fix", "--jobs", 2, repeats=5)
    assert result.out.count("Keep it") == 2
    assert titles(review("--write"))[:2] == ["Do not apply brief.patch", "Do not take the context of fix"]
    ledger = (shop / LEDGER_FILE).read_text()
    assert "| `patch:brief.patch` | | Did harm" in ledger and "| `revision:fix` | | Did harm" in ledger
    shutil.rmtree(result.run.folder)
    review("--write")
    assert (shop / LEDGER_FILE).read_text() == ledger


@pytest.mark.parametrize(("tasks", "title"), [(20, "Prune"), (10, "Settle whether to prune")])
def test_a_pruning_that_did_no_harm_is_advised_with_its_evidence(ab, long_shop, review, tasks, title):
    real = ab("--arm", "pruned").run.manifest
    run = made_up.manifest(tasks=tasks, repeats=3).model_copy(update={"arms": real.arms, "started": "2099"})
    shutil.rmtree(ab("--arm", "pruned").run.folder)
    made_up.write_run(long_shop / SHARED_RUNS / "a", run, made_up.trials(run, lambda *_: (True, 1)))
    (action,) = [action for action in review()["actions"] if "rune" in action["title"]]
    assert action["title"] == title and "with the context pruned" in action["detail"]


def test_a_rows_verdict_follows_its_section_into_a_document(cli, long_shop, review):
    review("--write")
    ledger = long_shop / LEDGER_FILE
    ledger.write_text(ledger.read_text().replace("#Releasing` | |", "#Releasing` | Forgets a depot |"))
    cli("prune", long_shop, "--write")
    (piece,) = [piece for piece in review()["pieces"] if piece["bet"]]
    assert piece["path"].startswith("docs/agents/") and not piece["suspect"]


@pytest.mark.parametrize(
    "words",
    [("--model", "claude-sonnet-4-6"), ("--effort", "low"), ("--command", f'sh -c "{FIX}"')],
    ids=lambda words: words[0],
)
def test_an_option_for_one_run_makes_nothing_suspect_but_a_change_to_the_file_does(
    cli, model, shop, review, words
):
    with_experiment(shop, model=MODEL)
    run = ("ab", "--repo", shop, "--yes", "--no-sandbox", "--arm")
    cli(*run, "section:AGENTS.md#History")
    review("--write")
    cli(*run, "section:AGENTS.md#Money", *words)
    pieces = {piece["label"]: piece for piece in review("--write")["pieces"]}
    assert not any(piece["suspect"] for piece in pieces.values())
    assert (
        ", with " in pieces["AGENTS.md#Money"]["lift"]
        and ", with " not in pieces["AGENTS.md#History"]["lift"]
    )
    with_experiment(shop, model="claude-opus-5")
    assert {tuple(piece["suspect"]) for piece in review()["pieces"] if piece["in_ledger"]} == {
        ("model changed",)
    }


def test_each_suggested_retest_runs(cli, model, long_shop, review, monkeypatch):
    monkeypatch.chdir(long_shop)
    cli("prune", "--write")
    others = {".claude/skills/refund/SKILL.md": SKILL, ".cursor/skills/till/SKILL.md": SKILL}
    commit(
        long_shop,
        {**others, "GEMINI.md": "## Gemini\n\nBe brief.\n", "web/CLAUDE.md": "## It's `web`\n\nA.\n"},
    )
    assert {piece["retest_command"] for piece in review()["pieces"]} == {None}
    with_experiment(long_shop)
    assert {piece["retest_command"] for piece in review()["pieces"]} == {None}
    cli("ab", "--model", MODEL, "--yes", "--no-sandbox", "--results", SHARED_RUNS)
    commands = {piece["label"]: piece["retest_command"] for piece in review()["pieces"]}
    assert commands["GEMINI.md#Gemini"] is commands[".cursor/skills/till/SKILL.md"] is None
    suggested = list(filter(None, commands.values()))
    assert len(suggested) >= 4
    for command in suggested:
        calls = len(openings(model))
        result = cli(*shlex.split(command)[1:], "--yes", "--no-sandbox")
        assert (result.code, len(openings(model)) - calls) == (0, 3), result.err
    assert len(list((long_shop / SHARED_RUNS).iterdir())) == 1 + len(suggested)


def test_a_harmful_pruning_that_the_first_release_stored_opens_whole_and_counts(ab, cli, long_shop, review):
    """Never regenerate it. Only the hash of its baseline is changed here, to be that of this repository."""
    todays = ab().run.manifest.arms[0].context
    stored = json.loads((STORED / "run.json").read_text())["arms"][0]["context"]
    for path in shutil.copytree(STORED, long_shop / SHARED_RUNS / "old").rglob("*.json"):
        path.write_text(path.read_text().replace(stored, todays))
    for style in ("text", "markdown", "html", "json"):
        result = cli("ab", "report", "old", "--repo", long_shop, "--format", style)
        assert result.code == 0 and "0 of 5 trials pass, against 5 of 5" in result.out
    assert titles(review())[0] == "Do not prune" and NEEDED not in cli("prune", long_shop).out
