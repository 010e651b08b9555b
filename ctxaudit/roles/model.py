"""Logistic models, each a file of weights that benchmarks/corpus/fit_roles.py writes."""

from collections.abc import Mapping
from functools import cache
from math import tanh
from pathlib import Path
from typing import Literal

ModelName = Literal["essential", "generic", "glance", "overview", "diary", "task", "procedure"]
"""`glance` tells overviews too, but from few features, and spares most sections a full reading."""
WEIGHTS = Path(__file__).parent / "weights"
BIAS = "(bias)"


class Model:
    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights = weights

    def total(self, features: Mapping[str, float]) -> float:
        weight_of = self.weights.get
        return sum([weight_of(name, 0) * value for name, value in features.items()])

    def chance(self, total: float) -> float:
        return (1 + tanh((self.weights[BIAS] + total) / 2)) / 2


@cache
def fitted(name: ModelName) -> Model:
    rows = (line.split("\t") for line in (WEIGHTS / f"{name}.tsv").read_text("utf-8").splitlines())
    return Model({feature: float(weight) for weight, feature in rows})
