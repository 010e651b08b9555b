"""A review as one HTML file that makes no requests and holds no script."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ctxaudit.experiment import wording as ab
from ctxaudit.output.terminal import visible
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
        runs=[(run, plots.interval_plots(run)) for run in review.runs[-parts.LATEST_RUNS :][::-1]],
    )


def parts_page(found: Iterable[parts.Part]) -> str:
    return _render("ranking.html", found=found)


def _render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: visible(value) if _is_text(value) else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"inline": _inline, "number": "{:,}".format}
    environment.globals |= {"parts": parts, "place": place, "ab": ab}
    return environment.get_template(template).render(**values)


def _is_text(value: object) -> bool:
    return isinstance(value, str) and not isinstance(value, Markup)


def _inline(text: str) -> Markup:
    """Escaped text, with what stands between backticks as code."""
    if isinstance(text, parts.Command):
        return Markup("<code>{}</code>").format(visible(text))
    text = visible(text)
    pieces = text.split("`") if text.count("`") % 2 == 0 else [text]
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if index % 2 else piece for index, piece in enumerate(pieces)
    )
