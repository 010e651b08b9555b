"""The geometry of the pictures, in percent of their width and height."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ctxaudit.review.history import Point
from ctxaudit.review.startup import SHARES, Startup

_STEP = 500


@dataclass(frozen=True)
class Chart:
    lines: Sequence[tuple[str, str]]
    """The agents that share a line, and its SVG path."""
    top: int
    budget_y: float | None
    first: date
    last: date


@dataclass(frozen=True)
class Bars:
    rows: Sequence[tuple[str, int, Sequence[tuple[str, float]]]]
    """Each bar's name and tokens, and each of its shares with its width."""
    shares: Sequence[str]
    """Those in any bar, in order."""
    budget_x: float | None


def startup_bars(startup: Startup, budget: int) -> Bars:
    sides = {"Now": startup.before} | ({"Pruned": startup.after} if startup.after != startup.before else {})
    longest = max(startup.tokens_before, startup.tokens_after)
    shows_budget = budget <= 2 * longest
    full = max(longest, budget) if shows_budget else longest
    rows = [
        (name, sum(side.values()), [(share, 100 * tokens / full) for share, tokens in side.items()])
        for name, side in sides.items()
    ]
    shares = [share for share in SHARES if any(share in side for side in sides.values())]
    return Bars(rows, shares, 100 * budget / full if shows_budget else None)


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
