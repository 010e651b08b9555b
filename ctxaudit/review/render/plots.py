"""The geometry of the history's chart, in percent of its width and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ctxaudit.review.history import Point

_STEP = 500


@dataclass(frozen=True)
class Chart:
    lines: Sequence[tuple[str, str]]
    """The agents that share a line, and its SVG path."""
    top: int
    budget_y: float | None
    first: date
    last: date


def history_chart(points: Sequence[Point], budget: int, today: date) -> Chart | None:
    if len(points) < 2:
        return None
    first, last = min(point.day for point in points), max(today, *(point.day for point in points))
    highest = max(tokens for point in points for tokens in point.tokens.values())
    # A budget far above would flatten the lines.
    shows_budget = budget <= 2 * highest
    top = ((max(highest, budget) if shows_budget else highest) // _STEP + 1) * _STEP
    days = max((last - first).days, 1)
    agents_by_path: dict[str, list[str]] = {}
    for agent in points[0].tokens:
        steps = (
            f"H{100 * (p.day - first).days / days:.2f} V{100 - 100 * p.tokens[agent] / top:.2f}"
            for p in points
        )
        start = f"M0 {100 - 100 * points[0].tokens[agent] / top:.2f}"
        agents_by_path.setdefault(f"{start} {' '.join(steps)} H100", []).append(agent)
    lines = [(", ".join(agents), path) for path, agents in agents_by_path.items()]
    return Chart(lines, top, 100 - 100 * budget / top if shows_budget else None, first, last)
