"""How a command that changes instructions hands over its changes: as a patch, or written with --write."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from ctxaudit.base.errors import CtxauditError
from ctxaudit.output import json
from ctxaudit.output.terminal import visible, visible_patch
from ctxaudit.repo import Repo, edits


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", type=Path, help="a folder, or one context file")
    parser.add_argument("--write", action="store_true", help="change the files instead of printing a patch")
    parser.add_argument("--format", choices=("patch", "json"), default="patch", help="default: patch")


def deliver(
    arguments: argparse.Namespace, repo: Repo, changes: edits.Changes, summary: str, record: dict[str, Any]
) -> None:
    """Each line of `summary` starts with `#`, so that `git apply` passes over it."""
    patch = edits.patch(repo, changes)
    closing = _how_to_stage(repo, changes)
    if arguments.write:
        _require_saved(repo, changes)
        edits.write(repo, changes)
    if arguments.format == "json":
        sys.stdout.write(json.dump({**record, "patch": patch.decode(), "written": arguments.write}))
    elif not patch:
        sys.stderr.write(summary)
    elif arguments.write:
        sys.stdout.write(summary + closing)
    elif sys.stdout.isatty():
        sys.stdout.write(summary + "\n" + visible_patch(patch))
    else:
        sys.stdout.buffer.write(summary.encode() + b"\n" + patch)


def _require_saved(repo: Repo, changes: edits.Changes) -> None:
    if unsaved := [path for path in changes if repo.exists(path) and not edits.git_can_restore(repo, path)]:
        raise CtxauditError(
            f"git could not restore {', '.join(unsaved)} as it is now, so nothing was written. "
            "Commit or stage it first, or apply the patch yourself."
        )


def _how_to_stage(repo: Repo, changes: edits.Changes) -> str:
    """`git commit -a` would leave new files out."""
    place = [] if Path.cwd().resolve() == repo.root else ["-C", str(repo.root)]
    command = shlex.join(["git", *place, "add", *(f"./{it}" if it[0] == "-" else it for it in changes)])
    advice = "To stage it:" if all(map(repo.exists, changes)) else "Some of the files are new, so add them:"
    return visible(f"#\n# Written. {advice}\n{command}\n")
