"""Measure what `ctxaudit prune --write` does to the text that an agent loads at every start.

  commits      prune the parent of each commit in which maintainers slimmed their own files
  essentials   prune each labelled repository, and count the `essential` words that still load

"Saved" is the fall in start-up tokens, pointers and skill descriptions included. "Lost" counts words
that stand neither in their own file nor in one that `prune` wrote, and lie in no cut that it listed.
"""

from __future__ import annotations

import argparse
import json
import re
import shlex
import statistics
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from repositories import CORPUS, HELD_OUT, TUNING, Record, add_options, checkout, sheets

WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\w+")
LINK_TARGET = re.compile(r"\]\([^)]*\)")
IMPORT = re.compile(r"(^|\s)@\S*[./]")
FENCE = re.compile(r"^\s*(```|~~~).*")
LONGEST_FRAME = 5
"""Headings and lead-ins of up to this many words may go with the text under them."""


class Line(NamedTuple):
    path: str
    number: int
    text: str
    is_import: bool
    verdict: str = ""


class Outcome(NamedTuple):
    tokens: int
    saved: float
    lost: int
    deleted: int
    before: list[Line]
    staying: set[str]


def plain(line: str) -> str:
    """A line's words. Link targets and list numbers may change when text moves."""
    return " ".join(WORD.findall(LINK_TARGET.sub("", FENCE.sub("", line).lstrip(" \t0123456789")).lower()))


def words(lines: Iterable[Line]) -> int:
    return sum(len(line.text.split()) for line in lines)


def git(tree: Path, *arguments: str) -> str:
    return subprocess.run(
        ["git", *arguments], cwd=tree, capture_output=True, text=True, errors="replace"
    ).stdout


def ask(command: str, tree: Path, *arguments: str) -> Record:
    run = subprocess.run(
        [*shlex.split(command), *arguments, "--format", "json"], cwd=tree, capture_output=True, text=True
    )
    if run.returncode:
        raise SystemExit(f"{tree.name}: {arguments[0]} exits {run.returncode}: {run.stderr.strip()[-150:]}")
    return json.loads(run.stdout)


def read(tree: Path, paths: Iterable[str]) -> list[Line]:
    files = {path.resolve() for name in paths if (path := tree / name).is_file()}
    return [
        Line(file.relative_to(tree.resolve()).as_posix(), number, text, bool(IMPORT.search(line)))
        for file in sorted(files)
        for number, line in enumerate(file.read_text(errors="replace").split("\n"), 1)
        if (text := plain(line))
    ]


def start_up(command: str, tree: Path, agent: str) -> tuple[int, list[Line]]:
    (view,) = ask(command, tree, "context", "--agent", agent)["agents"]
    return view["tokens"], read(tree, (file["path"] for file in view["loaded"]))


def prune(command: str, tree: Path, agent: str) -> Outcome:
    """Prunes a tree that this tool checked out, and puts it back."""
    tokens, before = start_up(command, tree, agent)
    try:
        cuts = ask(command, tree, "prune", "--write")["cuts"]
        tokens_after, staying = start_up(command, tree, agent)
        written = git(tree, "ls-files", "-z", "--modified", "--others", "--exclude-standard").split("\0")
        somewhere = {line.text for line in staying + read(tree, {*written, *(line.path for line in before)})}
    finally:
        git(tree, "clean", "-fdq")
        git(tree, "checkout-index", "-afu")
    listed = {
        (cut["path"], n) for cut in cuts for first, last in cut["lines"] for n in range(first, last + 1)
    }
    gone = [line for line in before if line.text not in somewhere and not line.is_import]
    lost = words(line for line in gone if line[:2] not in listed and words([line]) > LONGEST_FRAME)
    return Outcome(
        tokens, 1 - tokens_after / tokens, lost, words(gone), before, {line.text for line in staying}
    )


def replay_commit(command: str, case: Record, tree: Path) -> tuple[Outcome, list[Line]]:
    outcome = prune(command, tree, case["agent"])
    saving = f"{outcome.tokens:6} tokens, saved {outcome.saved:4.0%}"
    print(f"{case['repo']:42} {saving}; maintainers {case['saved']:4.0%}")
    return outcome, []


def replay_sheet(command: str, sheet: Record, tree: Path) -> tuple[Outcome, list[Line]]:
    loaded = {line.path for line in start_up(command, tree, "claude-code")[1]}
    outcome = prune(command, tree, "claude-code" if loaded & set(sheet["files"]) else "codex")
    labels = [label for label in sheet["labels"] if label["rule"] == "essential"]
    places = {
        (label["path"], n): label["verdict"]
        for label in labels
        for n in range(label["lines"][0], label["lines"][1] + 1)
    }
    essential = [line._replace(verdict=places[line[:2]]) for line in outcome.before if line[:2] in places]
    gone = " ".join(f"{line.path}:{line.number}" for line in essential if line.text not in outcome.staying)
    saving = f"{outcome.tokens:6} tokens, saved {outcome.saved:4.0%}"
    print(f"{sheet['repo']:42} {saving}; essential lines gone: {gone or '-'}")
    return outcome, essential


def share_staying(rows: list[tuple[Outcome, list[Line]]], *verdicts: str) -> float:
    found = [(line, outcome) for outcome, lines in rows for line in lines if line.verdict in verdicts]
    staying = (line for line, outcome in found if line.text in outcome.staying)
    return words(staying) / words(line for line, _ in found)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kind", choices=("commits", "essentials"))
    parser.add_argument(
        "--command", default=shlex.join([sys.executable, "-m", "ctxaudit"]), help="how to start the auditor"
    )
    parser.add_argument("--held-out", action="store_true", help="the sheets that nothing was tuned on")
    add_options(parser, "ctxaudit-pruning")
    parser.add_argument("--saved", type=float, default=0.0, help="exit 1 below this median")
    parser.add_argument("--essential", type=float, default=0.0, help="exit 1 below this share")
    args = parser.parse_args()

    if args.kind == "commits":
        cases = [
            {**case, "commit": case["parent"]} for case in json.loads((CORPUS / "slimming.json").read_bytes())
        ]
    else:
        cases = [
            sheet for sheet in sheets(HELD_OUT if args.held_out else TUNING) if "essential" in sheet["rules"]
        ]
    replay = replay_commit if args.kind == "commits" else replay_sheet

    def run(case: Record) -> tuple[Outcome, list[Line]] | None:
        (folder := args.trees / case["commit"]).mkdir(parents=True, exist_ok=True)
        tree = checkout(case, args.source, folder)
        return replay(args.command, case, tree) if tree else None

    with ThreadPoolExecutor(2) as pool:
        rows = [row for row in pool.map(run, cases) if row]
    if not len(rows) >= 0.9 * len(cases) > 0:
        print(f"only {len(rows)}/{len(cases)} could be checked out")
        return 1

    saved = statistics.median(outcome.saved for outcome, _ in rows)
    lost = sum(outcome.lost for outcome, _ in rows)
    deleted = sum(outcome.deleted for outcome, _ in rows) / sum(words(outcome.before) for outcome, _ in rows)
    if args.kind == "commits":
        kept, beside = 1.0, f"maintainers {statistics.median(case['saved'] for case in cases):.0%}"
    else:
        kept = share_staying(rows, "yes", "maybe")
        beside = f"{kept:.0%} of essential words stay ({share_staying(rows, 'yes'):.0%} of the sure ones)"
    losses = f"{deleted:.0%} of words deleted, {lost} lost"
    print(f"{len(rows)} {args.kind}: median saved {saved:.0%}, {beside}; {losses}")
    return 0 if saved >= args.saved and kept >= args.essential and not lost else 1


if __name__ == "__main__":
    sys.exit(main())
