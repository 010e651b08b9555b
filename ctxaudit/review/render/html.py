"""A review as one HTML file that makes no requests and holds no script."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ctxaudit.experiment import reporting
from ctxaudit.experiment import wording as ab
from ctxaudit.experiment.reporting.plots import interval_plots
from ctxaudit.output.html import render
from ctxaudit.output.wording import place
from ctxaudit.review.assemble import Review
from ctxaudit.review.render import parts, plots


def review_page(review: Review) -> str:
    shown = {passage_finding for passage in review.passages for passage_finding in passage.findings}
    return _render(
        "review.html",
        review=review,
        files=[(path, list(group)) for path, group in groupby(review.passages, lambda p: p.entry.piece.path)],
        heaviest=max((passage.entry.piece.tokens for passage in review.passages), default=0) or 1,
        elsewhere=[finding for finding in review.findings if finding not in shown],
        chart=plots.history_chart(review.history.points, review.budget, review.day),
        runs=[(run, interval_plots(run)) for run in review.runs[-parts.LATEST_RUNS :][::-1]],
    )


def parts_page(found: Iterable[parts.Part]) -> str:
    return _render("ranking.html", found=found)


def _render(template: str, **values: Any) -> str:
    return render([__package__, reporting.__name__], template, parts=parts, place=place, ab=ab, **values)
