"""A review as JSON."""

from dataclasses import asdict
from typing import Any

from ctxaudit.base.credentials import mask
from ctxaudit.experiment.reporting.json import run_record
from ctxaudit.output.json import finding_record
from ctxaudit.review.actions import Action
from ctxaudit.review.assemble import Review
from ctxaudit.review.history import Age, Point
from ctxaudit.review.ledger import Entry
from ctxaudit.review.retests import Retests


def review_record(review: Review) -> dict[str, Any]:
    return {
        "repository": review.name,
        "date": str(review.day),
        "actions": [_action(action) for action in review.actions],
        "later_actions": [_action(action) for action in review.later],
        "startup": [asdict(startup) for startup in review.startups],
        "removable_tokens": review.removable_tokens,
        "unenforced_rules": review.unenforced_rules,
        "findings": [finding_record(finding) for finding in review.findings],
        "pieces": [_entry(entry, review.age(entry.piece), review.retests) for entry in review.entries],
        "guards": [asdict(guard) for guard in review.guards],
        "layers": [asdict(layer) for layer in review.layers],
        "weakest_layer": review.weakest.name if review.weakest else None,
        "history": {
            "whole": review.history.is_whole,
            "points": [_point(point) for point in review.history.points],
            "largest_rises": [
                {**_point(point), "added": added} for point, added in review.history.largest_rises()
            ],
        },
        "runs": [run_record(run) for run in review.runs],
        "usage": review.past_use.usage.model_dump(mode="json") if review.past_use else None,
        "problems": review.problems,
    }


def _action(action: Action) -> dict[str, Any]:
    return asdict(action) | {"harm": action.harm.name.lower()}


def _point(point: Point) -> dict[str, Any]:
    return {"commit": point.commit, "date": str(point.day), "subject": point.subject, "tokens": point.tokens}


def _entry(entry: Entry, age: Age | None, retests: Retests) -> dict[str, Any]:
    piece = entry.piece
    return {
        **{name: getattr(piece, name) for name in ("label", "kind", "path", "line", "tokens")},
        "at_start": piece.at_start,
        "in_ledger": entry.has_row,
        "guard": piece.is_guard,
        "bet": mask(entry.bet),
        "lift": mask(entry.lift),
        "retest_when": mask(entry.retest),
        "verdict": mask(entry.verdict),
        "suspect": entry.suspicions,
        "retest_command": retests.command([piece]) or None,
        "safe_to_remove": entry.removable,
        "since": str(age.first) if age else None,
        "edited": str(age.last) if age else None,
    }
