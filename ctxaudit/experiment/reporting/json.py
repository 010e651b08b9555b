"""The report for other programs."""

from collections.abc import Sequence
from dataclasses import asdict
from math import inf
from typing import Any

from ctxaudit.experiment.comparison import Comparison, Summary
from ctxaudit.experiment.reporting import parts
from ctxaudit.experiment.results import Run
from ctxaudit.experiment.schema import FORMAT


def report_record(runs: Sequence[Run]) -> dict[str, Any]:
    levers = {"differing_levers": parts.between(*runs)[1]} if len(runs) == 2 else {}
    return {"format": FORMAT, "runs": [run_record(run) for run in runs], **levers}


def run_record(run: Run) -> dict[str, Any]:
    return {
        "folder": str(run.folder),
        "scripted": run.manifest.pins.scripted,
        "decisions": [
            {"arm": d.arm.name, "verdict": d.verdict, "sentence": d.sentence, "cost_to_know": d.cost_to_know}
            for d in run.decisions
        ],
        "manifest": run.manifest.model_dump(),
        "graded": run.graded,
        "complete": run.is_complete,
        "spent": run.spent,
        "arms": list(map(_numbers, run.summaries)),
        "comparisons": [
            _numbers(c) | {"safe_to_remove": c.safe_to_remove, "why": list(map(asdict, parts.why(run, c)))}
            for c in run.comparisons
        ],
        "notes": list(parts.notes(run)),
    }


def _numbers(measures: Summary | Comparison) -> dict[str, Any]:
    """JSON has no infinity."""
    found = asdict(measures, dict_factory=lambda items: {k: None if v == inf else v for k, v in items})
    return found | {"arm": measures.arm.name}
