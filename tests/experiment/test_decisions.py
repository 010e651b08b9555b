"""The bottom line: cost per passing trial, and what to do."""

import json
import re

import pytest

from ctxaudit.experiment.harness import SHARED_RUNS
from ctxaudit.experiment.results import load_run
from tests import made_up

SECTION = made_up.section_arm()
WOBBLE = (1.0, 1.1, 0.9, 1.05, 0.95)


def stored(root, arm, cost, passes, base_passes=3, tasks=20, repeats=3, kept=None):
    """The baseline costs a dollar. `passes` are of each task's repeats."""
    run = made_up.manifest([arm], tasks=tasks, repeats=repeats)

    def outcome(task, name, repeat):
        most, usual = (base_passes, 1) if name == "with" else (passes, cost)
        return repeat <= most, usual * WOBBLE[(repeat + task * len(name)) % 5]

    return load_run(made_up.write_run(root / SHARED_RUNS / "a", run, made_up.trials(run, outcome)[:kept]))


@pytest.mark.parametrize(
    ("arm", "design", "verdict", "sentence"),
    [
        (
            "pruned",
            {"cost": 0.5, "passes": 0},
            "keep",
            "Keep it: with the context pruned, 0 of 60 trials pass, against 60 of 60.",
        ),
        (
            "pruned",
            {"cost": 0.5, "passes": 0, "base_passes": 5, "tasks": 4, "repeats": 5},
            "keep",
            "Keep it: with the context pruned, on these 4 tasks, 0 of 20 trials pass, against 20 of 20.",
        ),
        ("pruned", {"cost": 1, "passes": 2, "tasks": 2}, "unknown", "4 of 6 trials pass, against 6 of 6; if"),
        (
            "without",
            {"cost": 1.5, "passes": 3},
            "keep",
            "Keep it: without the context, a trial costs 50% more",
        ),
        (
            "pruned",
            {"cost": 0.7, "passes": 3},
            "cut",
            "Cut it: with the context pruned, a trial costs 30% less",
        ),
        (SECTION, {"cost": 1, "passes": 3}, "cut", "Cut it: without `AGENTS.md#Style`, 60 of 60 trials pass"),
        (
            made_up.section_arm(guard=True),
            {"cost": 0.7, "passes": 3},
            "keep",
            "Keep it: `Style` holds a security rule",
        ),
        ("patch:a.patch", {"cost": 1, "passes": 3}, "keep", "Keep it: with `a.patch` applied, no gain shows"),
        ("effort:high", {"cost": 1.2, "passes": 3, "base_passes": 1}, "cut", "Change it: at high effort"),
        (
            "pruned",
            {"cost": 0.5, "passes": 3, "tasks": 10},
            "unknown",
            "about 20 tasks × 3 repeats would settle it, for about $90.00.",
        ),
        ("pruned", {"cost": 0.5, "passes": 0, "base_passes": 0}, "unknown", "no trial passed in either arm"),
        (
            "pruned",
            {"cost": 0.5, "passes": 3, "kept": 119},
            "unknown",
            "the same command resumes it, for about $0.75.",
        ),
    ],
)
def test_a_run_ends_in_one_sentence(tmp_path, arm, design, verdict, sentence):
    (decision,) = stored(tmp_path, arm, **design).decisions
    assert decision.verdict == verdict and sentence in decision.sentence


def test_security_rules_are_never_cut_with_the_rest(tmp_path):
    arm = SECTION.model_copy(update={"name": "without", "piece": None, "guard": True})
    assert (
        stored(tmp_path, arm, 0.7, 3).decisions[0].sentence.startswith("Cut it, all but its security rules")
    )


def test_the_size_that_would_settle_it_does(tmp_path):
    needs = (
        stored(tmp_path / "a", "pruned", 0.5, 10, 10, tasks=1, repeats=10).comparisons[0].to_settle.repeats
    )
    verdicts = [
        stored(tmp_path / str(n), "pruned", 0.5, n, n, 1, n).decisions[0].verdict for n in (needs - 1, needs)
    ]
    assert verdicts == ["unknown", "cut"]


@pytest.mark.parametrize("style", ["text", "markdown", "html"])
def test_a_report_leads_with_the_cost_of_a_pass_and_not_of_a_trial(cli, tmp_path, style):
    stored(tmp_path, "without", cost=0.5, passes=2, base_passes=10, tasks=1, repeats=10)
    out = cli("ab", "report", "--repo", tmp_path, "--format", style).out
    places = [
        out.index(text) for text in ("Cost per passing trial", "$2.50", "×2.50 (", "Keep it", "50% lower")
    ]
    assert places == sorted(places)


def test_an_arm_that_never_passes_has_only_a_lower_bound(cli, tmp_path):
    stored(tmp_path, "without", cost=0.5, passes=0, base_passes=10, tasks=1, repeats=10)
    assert re.search(
        r"without +\$1.80 or more +×1.\d\d or more +0/10", cli("ab", "report", "--repo", tmp_path).out
    )
    text = cli("ab", "report", "--repo", tmp_path, "--format", "json").out
    (run,) = json.loads(text, parse_constant=pytest.fail)["runs"]
    assert run["arms"][1]["cost_per_pass"] == {
        "value": None,
        "low": pytest.approx(1.8, abs=0.01),
        "high": None,
    }
    page = cli("ab", "report", "--repo", tmp_path, "--format", "html").out
    places = [float(place) for place in re.findall(r"(?:left|right): (\S+?)%", page)]
    assert len(places) == 11 and all(0 <= place <= 100 for place in places)


def test_the_size_that_would_show_a_loss_does(tmp_path):
    needs = stored(tmp_path / "a", "pruned", 1, 2, 6, 1, 6).comparisons[0].to_settle.repeats
    assert stored(tmp_path / "b", "pruned", 1, round(needs / 3), needs, 1, needs).decisions[0].is_harm


def test_the_tables_fit_80_columns_whatever_the_arms_are_named(cli, tmp_path):
    stored(tmp_path, made_up.section_arm("section:AGENTS.md#How we work with money and dates"), 0.005, 2)
    rows = [line for line in cli("ab", "report", "--repo", tmp_path).out.split("\n") if "/60" in line]
    assert len(rows) == 4 and max(map(len, rows)) <= 80
