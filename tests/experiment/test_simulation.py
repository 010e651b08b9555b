"""Seeded experiments with a known truth, put through the comparison that the report uses."""

from collections import Counter
from math import exp
from random import Random

import pytest

from ctxaudit.experiment.comparison import compare_arms, summarise
from tests import made_up

DESIGNS = [(1, 10), (3, 3), (10, 3), (20, 3)]


def simulate(tasks, repeats, rounds, gain, ratio):
    """The share of rounds in which each thing happened. Tasks differ in difficulty, in cost and in effect."""
    random, seen = Random(f"{tasks} {repeats} {gain}"), Counter()
    run = made_up.manifest(tasks=tasks, repeats=repeats)
    varies = tasks > 1 and gain > 0
    for _ in range(rounds):
        rates = [0.7 * random.betavariate(0.7, 0.7) if tasks > 1 else 0.35 for _ in range(tasks)]
        gains = [random.uniform(0, 2 * gain) if varies else gain for _ in range(tasks)]
        costs = [random.lognormvariate(0, 1) for _ in range(tasks)]
        ratios = [ratio * exp(random.gauss(0, 0.1 * varies)) for _ in range(tasks)]

        def outcome(task, arm, _repeat, rates=rates, gains=gains, costs=costs, ratios=ratios):
            changed = arm == "without"
            cost = costs[task] * ratios[task] ** changed * random.lognormvariate(0, 0.35)
            return random.random() < rates[task] + gains[task] * changed, cost

        trials = made_up.trials(run, outcome)
        (found,), summary = compare_arms(run, trials), summarise(run.arms[0], trials)
        rate, each, against = summary.pass_rate, summary.cost_per_pass, found.cost_per_pass
        seen["cost covered"] += found.cost.low <= ratio <= found.cost.high
        seen["change covered"] += found.pass_rate.low <= gain <= found.pass_rate.high
        seen["rate covered"] += rate.low <= 0.35 <= rate.high
        usual = costs[0] if tasks == 1 else exp(0.5)
        seen["per pass covered"] += each.low <= usual * exp(0.35**2 / 2) / 0.35 <= each.high
        per_pass = ratio * exp(0.1**2 / 2 * varies) * 0.35 / (0.35 + gain)
        seen["per pass ratio covered"] += not against or against.low <= per_pass <= against.high
        seen["any result"] += (
            found.cost.is_result or found.pass_rate.is_result or found.pass_rate.lower_on_these_tasks
        )
    return {what: times / rounds for what, times in seen.items()}


@pytest.mark.parametrize(
    "rounds", [500, pytest.param(4000, marks=[pytest.mark.external, pytest.mark.exhaustive])]
)
@pytest.mark.parametrize(("tasks", "repeats"), DESIGNS)
class TestSimulated:
    def test_equal_arms_raise_a_false_alarm_at_most_one_time_in_twenty(self, tasks, repeats, rounds):
        assert simulate(tasks, repeats, rounds, gain=0, ratio=1)["any result"] <= 0.05

    def test_intervals_cover_the_truth(self, tasks, repeats, rounds):
        shares = simulate(tasks, repeats, rounds, gain=0.15, ratio=1.2)
        luck = 2.5 * (0.05 * 0.95 / rounds) ** 0.5
        assert min(shares[f"{what} covered"] for what in ("cost", "change", "rate")) >= 0.95 - luck
        assert min(shares["per pass covered"], shares["per pass ratio covered"]) >= 0.95 - luck
        assert shares["cost covered"] <= 0.96 + luck
