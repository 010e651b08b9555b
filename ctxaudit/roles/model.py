"""The models that tell roles, which benchmarks/corpus/fit_roles.py fits."""

from functools import cache
from pathlib import Path
from typing import Literal

from ctxaudit.base.linear import Model, load

ModelName = Literal[
    "essential", "generic", "glance", "overview-skim", "overview", "diary", "task-skim", "task", "procedure"
]
"""`glance` tells overviews too, from headings and shapes alone."""
SKIMS: dict[ModelName, tuple[ModelName, float]] = {
    "overview": ("overview-skim", 0.1),
    "task": ("task-skim", 0.2),
}
"""A cheaper model, and the chance by it under which a section is spared a full reading."""
WEIGHTS = Path(__file__).parent / "weights"


@cache
def fitted(name: ModelName) -> Model:
    return load(WEIGHTS / f"{name}.tsv")
