"""The label sheets, and checkouts of their repositories at the labelled commits."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

Record = dict[str, Any]
CORPUS = Path(__file__).parent
TUNING, HELD_OUT = "labels", "held-out"
FIRST_RULES = (
    "overview-section",
    "linter-duplicate",
    "missing-command",
    "unenforced-rule",
    "stale-path",
    "stale-command",
)
"""What a sheet with no `rules` key was labelled for."""


def add_options(parser: argparse.ArgumentParser, trees: str = "ctxaudit-trees") -> None:
    parser.add_argument(
        "--source", default="https://github.com/{owner}/{name}.git", help="where to clone from"
    )
    parser.add_argument("--trees", type=Path, default=Path(tempfile.gettempdir(), trees), help="where to")


def sheets(folder: str = TUNING) -> list[Record]:
    found = (json.loads(path.read_bytes()) for path in sorted((CORPUS / folder).glob("*.json")))
    return [{"rules": FIRST_RULES, **sheet} for sheet in found]


def checkout(sheet: Record, source: str, trees: Path) -> Path | None:
    """The repository with its history, or None when it cannot be cloned. It is kept for the next run."""
    owner, name = sheet["repo"].split("/")
    tree = trees / f"{owner}+{name}"
    if tree.is_dir():
        return tree
    trees.mkdir(parents=True, exist_ok=True)
    draft = Path(tempfile.mkdtemp(dir=trees))
    for step in (
        ["clone", "--shared", "--no-checkout", source.format(owner=owner, name=name), str(draft)],
        ["-C", str(draft), "update-ref", "--no-deref", "HEAD", sheet["commit"]],
        ["-C", str(draft), "read-tree", "HEAD"],
    ):
        if (run := subprocess.run(["git", *step], capture_output=True, text=True)).returncode:
            print(f"{sheet['repo']} is left out: {run.stderr.strip()}", file=sys.stderr)
            shutil.rmtree(draft)
            return None
    # A mirror may lack a few large files. No label depends on them.
    subprocess.run(["git", "-C", str(draft), "checkout-index", "-afu"], capture_output=True)
    return draft.rename(tree)
