import json
import shutil
from pathlib import Path

import pytest

from ctxaudit.experiment.harness import SHARED_RUNS
from ctxaudit.experiment.results import load_run, load_runs
from ctxaudit.experiment.spec import parse_experiment
from tests import made_up

FORMAT_1 = Path(__file__).parent / "format_1"
WOBBLE = (1.0, 1.1, 0.9, 1.05, 0.95)


@pytest.fixture
def root(tmp_path):
    (folder := tmp_path / "repo").mkdir()
    return folder


def saved(root, costs, passes=None, name="a", **design):
    """Each arm has its own cost, and passes in that many repeats."""
    run = made_up.manifest(**{"arms": [arm for arm in costs if arm != "with"]} | design)

    def outcome(task, arm, repeat):
        return repeat <= (passes or {}).get(arm, 7), costs[arm] * WOBBLE[(repeat + task * len(arm)) % 5]

    return made_up.write_run(root / SHARED_RUNS / name, run, made_up.trials(run, outcome))


def test_text_says_what_more_it_would_take(cli, root):
    saved(root, {"with": 1, "without": 0.8}, {"without": 5})
    lines = [" ".join(line.split()) for line in cli("ab", "report", "--repo", root).out.split("\n")]
    start = lines.index("without, against with")
    assert lines[start + 1] == "trial cost ×0.80 (0.75 to 0.86) 20% lower (corrected p < 0.001)"
    assert lines[start + 2].startswith(
        "pass rate -20 points (-53 to +20) no detectable change at 10 trials; about 1"
    )
    assert lines[start + 2].endswith("repeats would detect 20 points")
    assert "with 7/10 70% (40 to 89) 99% 29%" in lines


def test_json_has_every_number(cli, root):
    saved(root, {"with": 1, "without": 0.8}, {"with": 9, "without": 3})
    (run,) = json.loads(cli("ab", "report", "--repo", root, "--format", "json").out)["runs"]
    change = run["comparisons"][0]["pass_rate"]
    assert (change["low"], change["high"], change["p"]) == pytest.approx(
        (-0.809018, -0.170523, 0.019767), abs=1e-6
    )
    assert (run["scripted"], run["complete"], run["spent"]) == (False, True, pytest.approx(18))


@pytest.mark.parametrize("style", ["text", "markdown"])
def test_scripted_numbers_are_marked(cli, root, style):
    saved(root, {"with": 1, "without": 0.8}, scripted=True)
    assert "say nothing about any model" in cli("ab", "report", "--repo", root, "--format", style).out[:200]


def test_a_headings_text_stays_text(cli, root):
    name = "section:AGENTS.md#<img src=x> | @team \x1b[31m"
    saved(root, {"with": 1, name: 0.8}, arms=[made_up.section_arm(name)])
    markdown = cli("ab", "report", "--repo", root, "--format", "markdown").out
    outside_code = "".join(markdown.split("`")[::2]).replace("\\<", "")
    assert "<img" not in outside_code and "@team" not in outside_code and "\\|" in markdown
    assert "<img" not in cli("ab", "report", "--repo", root, "--format", "html").out
    assert "\x1b" not in markdown + cli("ab", "report", "--repo", root).out


def test_a_change_no_larger_than_the_noise_floor_is_no_result(cli, root):
    run = load_run(saved(root, {"with": 1, "without": 0.8, "repeat": 1.3}))
    assert run.comparisons[0].cost.verdict == "noise"
    assert "equal arms differ: distrust this run" in cli("ab", "report", "--repo", root).out


def test_many_arms_raise_the_bar(root):
    alone = load_run(saved(root, {"with": 1, "x": 0.91})).comparisons[0].cost
    among = (
        load_run(saved(root, {"with": 1, "x": 0.91} | dict.fromkeys("abcdefg", 1), name="b"))
        .comparisons[0]
        .cost
    )
    assert (alone.verdict, among.verdict, among.p) == ("lower", "unconfirmed", alone.p)


@pytest.mark.parametrize(
    ("tasks", "guard", "safe"), [(20, False, True), (19, False, False), (20, True, False)]
)
def test_safe_to_remove(root, tasks, guard, safe):
    arm = made_up.section_arm(guard=guard)
    run = load_run(saved(root, {"with": 1, arm.name: 0.9}, arms=[arm], tasks=tasks, repeats=3))
    assert run.comparisons[0].safe_to_remove is safe


def test_two_runs_are_not_pooled_and_the_levers_are_named(cli, root):
    first = saved(root, {"with": 1, "without": 0.8})
    saved(root, {"with": 1, "without": 0.8}, name="b", model="claude-opus-5", jobs=4)
    out = cli("ab", "report", first, "b", "--repo", root).out
    assert out.count("20 of 20 trials") == 2 and "2 levers differ" in out
    assert "model (claude-haiku-4-5-20251001 → claude-opus-5)" in out and "jobs (1 → 4)" in out
    assert len(cli("ab", "--repo", root, "report", "--list").out.splitlines()) == 2


def test_a_result_copied_in_from_other_pins_is_left_out(root):
    folder = saved(root, {"with": 1, "without": 0.8})
    shutil.copytree(
        saved(root, {"with": 9, "without": 9}, name="b", jobs=4) / "trials/0", folder / "trials/copied"
    )
    run = load_run(folder)
    assert (len(run.trials), run.set_aside, run.summaries[0].cost) == (20, 1, pytest.approx(1))


@pytest.mark.parametrize("kept", [0, 1, 3, 11])
def test_a_run_that_has_barely_started_has_a_report(cli, root, kept):
    run = made_up.manifest(tasks=2, repeats=5)
    made_up.write_run(root / SHARED_RUNS / "a", run, made_up.trials(run, lambda *_: (True, 1))[:kept])
    result = cli("ab", "report", "--repo", root)
    assert (
        result.code == 1
        and f"Not run yet: {20 - kept} trials" in result.out
        and "too few trials" in result.out
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "is not JSON"),
        ("[]", "format: 1"),
        ('{"format": 2}', "Upgrade ctxaudit"),
        ('{"format": 1}', "required"),
    ],
)
def test_one_broken_run_does_not_hide_the_others(root, text, message):
    saved(root, {"with": 1, "without": 0.8})
    (saved(root, {"with": 1, "without": 0.8}, name="b") / "run.json").write_text(text)
    runs, problems = load_runs(root)
    assert len(runs) == 1 and message in problems[0]


def test_results_are_not_read_through_a_link(root, tmp_path):
    (root / "harness").symlink_to(saved(tmp_path / "elsewhere", {"with": 1, "without": 1}).parents[1])
    assert load_runs(root) == ([], [])


def test_files_of_format_1_still_open():
    """These were written by the first release. Never regenerate them."""
    run = load_run((FORMAT_1 / "run").resolve())
    assert (run.is_complete, run.set_aside, run.manifest.pins.scripted) == (True, 0, True)
    assert [summary.passes for summary in run.summaries] == [1, 1]
    assert run.comparisons[0].arm.piece.name == "Background"
    experiment = parse_experiment((FORMAT_1 / "experiment.yaml").read_text(), "experiment.yaml")
    assert (experiment.max_cost, experiment.limits.check_seconds, experiment.tasks[0].network) == (
        25,
        120,
        True,
    )
