"""Print a patch that turns a long context file into a short one with pointers.

Procedures, reference and overviews move, word for word, to a few documents. Only what is proven redundant is
deleted. Security rules and everyday commands stay. No file changes unless you pass --write.

examples:
  ctxaudit prune                   show the patch and what it saves
  ctxaudit prune AGENTS.md         only this file
  ctxaudit prune --target 50%      halve what each agent loads at start
  ctxaudit prune --keep Releases   leave that section where it is
  ctxaudit prune --interactive --write
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace

from ctxaudit.agents.inventory import STANDING_ROLES
from ctxaudit.auditor import audit, selected_checks
from ctxaudit.auditor.report import Report
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.memo import without_collection
from ctxaudit.cli import patching
from ctxaudit.cli.options import name_what_is_unread, positive
from ctxaudit.config import load_config, require_known
from ctxaudit.experiment.harm import measured_harm
from ctxaudit.facts import Facts
from ctxaudit.moves.holds import sections_named
from ctxaudit.output.terminal import visible
from ctxaudit.prune import Hold, Move, Pruning, Target, prune
from ctxaudit.prune.plan import RULES
from ctxaudit.prune.summary import described, record, summary
from ctxaudit.repo import Repo
from ctxaudit.repo.opening import open_repository


def configure(parser: argparse.ArgumentParser) -> None:
    patching.add_options(parser)
    add = parser.add_argument
    add("--target", type=_target, metavar="TOKENS", help="start-up tokens to aim for, such as 3000 or 50%%")
    add(
        "--keep",
        action="append",
        default=[],
        metavar="SECTION",
        help="a heading to leave in place; repeatable",
    )
    add("--interactive", action="store_true", help="ask about each move")
    add("--to", choices=("docs", "skills"), default="docs", help="where procedures go; default: docs")
    add("--move", action="store_true", help="move every overview, however short, and delete none")
    add("--ignore", default="", metavar="CHECKS", help="checks to leave out, joined by commas")
    add("--ignore-runs", action="store_true", help="also take text that an `ab` run showed to be needed")


@without_collection()
def run(arguments: argparse.Namespace) -> int:
    repo, path = open_repository(arguments.path)
    report = _audit(repo, path, arguments)
    name_what_is_unread(report.facts)
    _require_sections(report, arguments.keep)
    needed = [] if arguments.ignore_runs else measured_harm(repo)

    def plan(refused: Sequence[Hold]) -> Pruning:
        to_skills, held = arguments.to == "skills", [*needed, *refused]
        return prune(report, move=arguments.move, target=arguments.target, to_skills=to_skills, held=held)

    pruning = _agreed(plan) if arguments.interactive else plan(())
    patching.deliver(arguments, repo, pruning.changes, summary(pruning, arguments.write), record(pruning))
    return 0


def _target(text: str) -> Target:
    amount = positive(text.removesuffix("%").replace(",", ""))
    if text.endswith("%") and amount > 100:
        raise argparse.ArgumentTypeError(f"'{text}' is more than the whole")
    return Target(amount, text.endswith("%"))


def _audit(repo: Repo, path: str, arguments: argparse.Namespace) -> Report:
    """With only the checks that pruning looks at."""
    config = load_config(repo)
    ignored = (*config.ignore, *arguments.ignore.replace(",", " ").split())
    config = replace(config, ignore=ignored, keep=(*config.keep, *arguments.keep))
    wanted = tuple(check for check in selected_checks(config) if check in RULES)
    config = replace(config, select=wanted or config.select)
    if path:
        return audit(repo, config, [path])
    # Skills are many, and the checks decide nothing about their moves.
    files = Facts(repo, config).files
    report = audit(repo, config, [it.path for it in files if it.role in (*STANDING_ROLES, "document")])
    return replace(report, files=tuple(it.path for it in files))


def _require_sections(report: Report, names: Sequence[str]) -> None:
    documents = [parsed for _, parsed in report.facts.documents()]
    for name in names:
        if not any(True for parsed in documents for _ in sections_named(parsed, [name])):
            require_known("section", name, {it.title: None for parsed in documents for it in parsed.sections})


def _agreed(plan: Callable[[Sequence[Hold]], Pruning]) -> Pruning:
    """Turning one move down can bring others in, to meet the budget. Those are asked about too."""
    accepted: set[tuple[str, int]] = set()
    held: list[Hold] = []
    while True:
        pruning, known = plan(held), len(held)
        for move in pruning.moves:
            lines = {(move.path, n) for first, last in move.lines for n in range(first, last + 1)}
            if lines <= accepted or _accepts(move):
                accepted |= lines
            else:
                held += move.held("you turned the move down")
        if len(held) == known:
            return pruning


def _accepts(move: Move) -> bool:
    question = visible(f"{move.path}, {described(move)} ({move.tokens:,} tokens)").replace("\n", " ")
    while True:
        print(f"{question}\nMove it? [Y/n] ", end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            raise CtxauditError("--interactive got no answer, so nothing was changed")
        if answer.strip().lower() in ("", "y", "yes", "n", "no"):
            return not answer.strip().lower().startswith("n")
