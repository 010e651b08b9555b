"""A review as one HTML file that makes no requests and holds no script."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from ctxaudit.base.credentials import mask
from ctxaudit.experiment import reporting
from ctxaudit.experiment import wording as ab
from ctxaudit.experiment.reporting.plots import interval_plots
from ctxaudit.findings import Finding
from ctxaudit.output.html import render
from ctxaudit.output.wording import place
from ctxaudit.prune import Move
from ctxaudit.review.assemble import Passage, Review
from ctxaudit.review.ledger import Entry
from ctxaudit.review.pieces import Piece
from ctxaudit.review.render import parts, plots


class _Row(NamedTuple):
    title: str
    entry: Entry
    findings: Sequence[Finding]
    source: str
    age: str
    moves_to: str


def review_page(review: Review) -> str:
    shown = {passage_finding for passage in review.passages for passage_finding in passage.findings}
    return _render(
        "review.html",
        review=review,
        bars=plots.startup_bars(review.startups[0], review.budget) if review.startups else None,
        files=sorted(_files(review), key=lambda file: -sum(row.entry.piece.tokens for row in file[1])),
        heaviest=max((passage.entry.piece.tokens for passage in review.passages), default=0) or 1,
        elsewhere=[finding for finding in review.findings if finding not in shown],
        chart=plots.history_chart(review.history.points, review.budget, review.day),
        runs=[(run, interval_plots(run)) for run in review.runs[-parts.LATEST_RUNS :][::-1]],
    )


def _files(review: Review) -> Iterator[tuple[str, list[_Row]]]:
    for path, passages in groupby(review.passages, lambda passage: passage.entry.piece.path):
        lines = mask(review.facts.repo.read_text(path)).split("\n")
        yield path, [_row(review, passage, lines) for passage in passages]


def _row(review: Review, passage: Passage, lines: Sequence[str]) -> _Row:
    piece = passage.entry.piece
    return _Row(
        piece.label.removeprefix(f"{piece.path}#") if piece.label != piece.path else "(before any heading)",
        passage.entry,
        passage.findings,
        "\n".join(lines[passage.line - 1 : piece.end_line]).strip("\n"),
        parts.age(review.age(piece)),
        next((move.to for move in review.pruning.moves if _takes(move, piece)), ""),
    )


def _takes(move: Move, piece: Piece) -> bool:
    if move.to == piece.path:
        return piece.at_start
    return move.path == piece.path and any(first <= piece.line <= last for first, last in move.lines)


def parts_page(found: Iterable[parts.Part]) -> str:
    return _render("ranking.html", found=found)


def _render(template: str, **values: Any) -> str:
    return render(
        [__package__, reporting.__name__], template, parts=parts, place=place, ab=ab, mask=mask, **values
    )
