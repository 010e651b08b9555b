"""Logistic models, each a file of weights that a benchmarks/corpus/fit_*.py script writes."""

from collections.abc import Mapping
from functools import cache
from math import tanh
from pathlib import Path

BIAS = "(bias)"
FOR, AGAINST = "for: ", "against: "
"""The fit lets a sign that starts so count only that way."""


class Model:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def total(self, features: Mapping[str, float]) -> float:
        weight_of = self.weights.get
        return sum([weight_of(name, 0) * value for name, value in features.items()])

    def chance(self, total: float) -> float:
        return (1 + tanh((self.weights[BIAS] + total) / 2)) / 2


@cache
def load(path: Path) -> Model:
    """Each line holds a weight, a tab and a feature."""
    cells = path.read_text("utf-8").replace("\n", "\t").split("\t")
    return Model(dict(zip(cells[1::2], map(float, cells[:-1:2]), strict=True)))
