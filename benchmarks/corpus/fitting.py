"""Logistic regression for the models that ctxaudit/base/linear.py reads."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import optimize, sparse, special

from ctxaudit.base.linear import BIAS, Model

FOLDS = 5
LEAST_WEIGHT = 0.03


class Example(NamedTuple):
    features: Mapping[str, float]
    target: float
    """From 0 for `no` to 1 for `yes`."""
    weight: float
    source: str
    """The repository. An example that was written for the fit has none."""


def regress(
    found: Sequence[Example],
    names: Iterable[str],
    penalty: Callable[[str], float],
    sign: Callable[[str], int] = lambda _: 0,
) -> Model:
    """Fit a weight for each of `names`, with a penalty on its square.

    A feature whose `sign` is 1 can only raise the chance, and one whose sign is -1 can only lower it.
    """
    names = sorted(names)
    column = {name: at for at, name in enumerate(names)}
    cells = [
        (value, row, column[name])
        for row, each in enumerate(found)
        for name, value in each.features.items()
        if name in column
    ]
    values, rows, columns = zip(*cells, strict=True)
    scale = np.array([penalty(name) for name in names]) ** -0.5
    matrix = sparse.csr_array((values, (rows, columns)), shape=(len(found), len(names)))
    matrix = matrix @ sparse.diags_array(scale)
    targets, weights = np.array([each.target for each in found]), np.array([each.weight for each in found])

    def loss(guess: np.ndarray) -> tuple[float, np.ndarray]:
        totals = guess[0] + matrix @ guess[1:]
        errors = weights * (special.expit(totals) - targets)
        size = weights @ (np.logaddexp(0, totals) - targets * totals) + guess[1:] @ guess[1:] / 2
        return size, np.r_[errors.sum(), errors @ matrix + guess[1:]]

    bounds = [(0 if way > 0 else None, 0 if way < 0 else None) for way in (0, *map(sign, names))]
    best = optimize.minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, tol=1e-7).x
    fitted = {
        name: round(w, 2) for name, w in zip(names, best[1:] * scale, strict=True) if abs(w) >= LEAST_WEIGHT
    }
    return Model({BIAS: round(best[0], 2), **fitted})


def fold_of(source: str) -> int | None:
    """Which fit leaves this repository out. Written examples are in every fit."""
    return zlib.crc32(source.encode()) % FOLDS if source else None


def by_fold(found: Sequence[Example], fit: Callable[[Sequence[Example]], Model]) -> list[Model]:
    """For each fold, the model that has not seen it."""
    return [fit([each for each in found if fold_of(each.source) != fold]) for fold in range(FOLDS)]


def save(model: Model, path: Path) -> None:
    rows = sorted(model.weights.items(), key=lambda row: (-row[1], row[0]))
    path.write_text("".join(f"{weight:+.2f}\t{feature}\n" for feature, weight in rows), "utf-8")
