"""The models that tell roles, which benchmarks/corpus/fit_roles.py fits."""

from functools import cache
from pathlib import Path
from typing import Literal

from ctxaudit.base.linear import Model, load

ModelName = Literal["essential", "generic", "glance", "overview", "diary", "task-skim", "task", "procedure"]
"""`glance` and `task-skim` stand before `overview` and `task`, and spare most sections a full reading."""
WEIGHTS = Path(__file__).parent / "weights"


@cache
def fitted(name: ModelName) -> Model:
    return load(WEIGHTS / f"{name}.tsv")
