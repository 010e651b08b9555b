"""Say what agents really did with the instructions, from the transcripts of your own past sessions.

It needs no key or network, writes nothing, and prints no prompt, file content or output.

examples:
  ctxaudit usage                              this repository, the last 30 days
  ctxaudit usage --days 90
  ctxaudit usage --format json > ana.json     to share, and for `ctxaudit review --usage`
"""

import argparse
import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import count, listed
from ctxaudit.cli.options import name_what_is_unread, positive
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.output import json, layout
from ctxaudit.output.terminal import warn
from ctxaudit.repo.opening import open_repository
from ctxaudit.usage.advice import advice
from ctxaudit.usage.checkouts import Checkouts
from ctxaudit.usage.instructions import Instructions
from ctxaudit.usage.record import Usage
from ctxaudit.usage.stores import Search, formats, stores_in, usual_stores
from ctxaudit.usage.tally import Advance, tally
from ctxaudit.usage.text import report_lines

_WORTH_A_BAR = 20_000_000
"""Bytes."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", nargs="?", default=".", type=Path, help="the repository (default: .)")
    add("--days", type=_days, default=30, metavar="N", help="how far to look back, or `all` (default: 30)")
    add(
        "--from",
        dest="places",
        type=Path,
        action="append",
        metavar="DIR",
        help="read the transcripts here, in place of the agents' own folders; may be repeated",
    )
    add(
        "--ran-in",
        action="append",
        default=[],
        metavar="DIR",
        help="another path that the repository had in those sessions, as in a container; may be repeated",
    )
    add("--format", choices=("text", "json"), default="text")


def _days(text: str) -> int | None:
    return None if text == "all" else positive(text)


def run(arguments: argparse.Namespace) -> int:
    repo, _ = open_repository(arguments.path)
    name_what_is_unread(Facts(repo, load_config(repo)))
    stores = [it for place in arguments.places or () for it in stores_in(place)] or usual_stores()
    worktree_folders = [form.worktrees for form in formats().values() if form.worktrees]
    checkouts = Checkouts(repo, list(map(os.path.abspath, arguments.ran_in)), worktree_folders)
    search = Search(
        checkouts, max(0, time.time() - min(arguments.days, 10**6) * 86400) if arguments.days else 0
    )
    instructions = Instructions(repo, list(formats()))
    usage = _gathered(search, stores, instructions)
    if unreadable := usage.skipped.files:
        problem = (
            f"{count(unreadable, 'transcript')} could not be read: the format is unknown, or access is denied"
        )
        if not usage.sessions:
            raise CtxauditError(f"{problem}. With no other session, nothing can be said.")
        warn(problem)
    if arguments.format == "json":
        sys.stdout.write(json.dump(usage.model_dump(mode="json")))
    elif usage.sessions:
        layout.show(report_lines(usage, advice(usage, instructions)))
    else:
        layout.show(_nothing_found(stores, arguments.days))
    return 0


def _gathered(search: Search, stores: list[Path], instructions: Instructions) -> Usage:
    try:
        search.through(stores)
        size = sum(it.size for threads in search.sessions.values() for it in threads.values())
        with _progress(size) as advance:
            return tally(search, instructions, advance)
    except Exception as error:
        if isinstance(error, CtxauditError) or os.environ.get("CTXAUDIT_TRACEBACK"):
            raise
        # An error's own words may quote the transcript.
        raise CtxauditError(
            f"{type(error).__name__} while reading the transcripts. This is a fault in ctxaudit; set "
            "CTXAUDIT_TRACEBACK=1 to see where, and read that for private text before you share it."
        ) from None


@contextmanager
def _progress(size: int) -> Iterator[Advance]:
    if size < _WORTH_A_BAR or not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import DownloadColumn, Progress

    columns = (*Progress.get_default_columns(), DownloadColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("Reading transcripts", total=size)
        yield lambda done: bar.advance(task, done)


def _nothing_found(stores: list[Path], days: int | None) -> Iterator[layout.Line]:
    period = f" from the last {count(days, 'day')}" if days else ""
    yield layout.Line("", (f"Not enough yet: no session in this repository{period}.",))
    yield layout.Line("", (f"Looked in {listed(map(str, stores))}.",))
    hint = "`--days` looks further back, `--from` elsewhere. `--ran-in` names a path that the repository had."
    yield layout.Line("→ ", (hint,))
