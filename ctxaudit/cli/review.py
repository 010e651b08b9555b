"""Review a harness: what to do next, each section's cost and age, guards, due re-tests and experiments.

With several paths, rank the repositories instead. Nothing is written unless you pass --write or --output.
"""

import argparse
import sys
from dataclasses import asdict
from datetime import date
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.memo import without_collection
from ctxaudit.cli.options import positive
from ctxaudit.output import layout
from ctxaudit.output.json import dump
from ctxaudit.output.terminal import visible
from ctxaudit.repo.writing import write_output
from ctxaudit.review import Review
from ctxaudit.review.fleet import Standing, rank, review_path
from ctxaudit.review.render import parts, text

_EXAMPLES = """\
examples:
  ctxaudit review --write
  ctxaudit review --format html --output review.html
  ctxaudit review ../shop ../billing ../site"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="repositories (default: .)")
    add(
        "--write", action="store_true", help="update harness/scaffold-ledger.md and harness/ablation-tasks.md"
    )
    add("--format", choices=("text", "markdown", "json", "html"), default="text", help="default: text")
    add("--output", type=Path, metavar="FILE", help="write the report here instead of printing it")
    add(
        "--usage",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="FILE",
        help="what `ctxaudit usage --format json` printed, for one person or several",
    )
    add("--jobs", type=positive, help="repositories at a time (default: one for each core)")
    parser.epilog = _EXAMPLES


def run(arguments: argparse.Namespace) -> int:
    paths, today = arguments.paths or [Path()], date.today()
    if len(paths) > 1:
        if arguments.usage:
            raise CtxauditError("--usage is about one repository, so name only that one")
        standings = rank(paths, today, arguments.write, arguments.jobs)
        _deliver(_ranking_page(standings, arguments.format), arguments.output)
        return 2 if any(standing.error for standing in standings) else 0
    with without_collection():
        review = review_path(paths[0], today, arguments.write, arguments.usage)
        _deliver(_review_page(review, arguments.format), arguments.output)
    written = [f"wrote {path}" for path in review.records if arguments.write]
    for message in (*review.problems, *written):
        print(f"ctxaudit: {visible(message)}", file=sys.stderr)
    return 0


def _review_page(review: Review, form: str) -> str | list[layout.Line]:
    if form == "text":
        return list(text.review_lines(review))
    from ctxaudit.review.render import html, json, markdown

    if form == "json":
        return dump(json.review_record(review))
    return html.review_page(review) if form == "html" else markdown.review_page(review)


def _ranking_page(standings: list[Standing], form: str) -> str | list[layout.Line]:
    found = list(parts.ranking(standings))
    if form == "text":
        return [*text.table_lines(found[0]), *text.part_lines(found[1:])]
    from ctxaudit.review.render import html, markdown

    if form == "json":
        return dump({"repositories": [asdict(standing) for standing in standings]})
    return html.parts_page(found) if form == "html" else markdown.parts_page(found)


def _deliver(page: str | list[layout.Line], output: Path | None) -> None:
    if output:
        write_output(output, (page if isinstance(page, str) else layout.plain(page)).encode())
    elif isinstance(page, str):
        sys.stdout.buffer.write(page.encode())
    else:
        layout.show(page)
