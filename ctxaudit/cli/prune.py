"""Print a patch that removes overviews, restated lint rules and duplicates, and adds missing commands.

Commands, security rules, imports and warnings always stay. No file changes unless you pass --write.

examples:
  ctxaudit prune                   show the patch and what it saves
  ctxaudit prune AGENTS.md         only this file
  ctxaudit prune | git apply       apply it yourself
  ctxaudit prune --move --write    keep the overviews, under docs/
"""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from ctxaudit.auditor import audit
from ctxaudit.base.errors import CtxauditError
from ctxaudit.config import load_config
from ctxaudit.output import json
from ctxaudit.output.terminal import visible, visible_patch
from ctxaudit.prune import Pruning, prune
from ctxaudit.prune.summary import record, summary
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.opening import open_repository


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", type=Path, help="a folder, or one context file")
    parser.add_argument("--write", action="store_true", help="change the files instead of printing a patch")
    parser.add_argument("--move", action="store_true", help="move overviews under docs/ and leave a pointer")
    parser.add_argument(
        "--ignore", default="", metavar="CHECKS", help="checks to leave out, joined by commas"
    )
    parser.add_argument("--format", choices=("patch", "json"), default="patch", help="default: patch")


def run(arguments: argparse.Namespace) -> int:
    repo, path = open_repository(arguments.path)
    config = load_config(repo)
    config = replace(config, ignore=(*config.ignore, *arguments.ignore.replace(",", " ").split()))
    pruning = prune(audit(repo, config).within([path]), move=arguments.move)
    patch = edits.patch(repo, pruning.changes)
    if arguments.write:
        _write(repo, pruning)
    if arguments.format == "json":
        sys.stdout.write(json.dump({**record(pruning), "patch": patch.decode(), "written": arguments.write}))
    elif not patch:
        sys.stderr.write(summary(pruning))
    elif arguments.write:
        sys.stdout.write(summary(pruning))
        print(f"Wrote {visible(', '.join(pruning.changes))}.", file=sys.stderr)
    elif sys.stdout.isatty():
        sys.stdout.write(summary(pruning) + "\n" + visible_patch(patch))
    else:
        sys.stdout.buffer.write(summary(pruning).encode() + b"\n" + patch)
    return 0


def _write(repo: Repo, pruning: Pruning) -> None:
    if unsaved := [
        path for path in pruning.changes if repo.exists(path) and not edits.git_can_restore(repo, path)
    ]:
        raise CtxauditError(
            f"git could not restore {', '.join(unsaved)} as it is now, so nothing was written. "
            "Commit or stage it first, or apply the patch yourself."
        )
    edits.write(repo, pruning.changes)
