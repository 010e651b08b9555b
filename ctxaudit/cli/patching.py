"""How a command that changes instructions hands over its changes: as a patch, or written with --write."""

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from ctxaudit.base.errors import CtxauditError
from ctxaudit.output import json
from ctxaudit.output.layout import Line, as_comments
from ctxaudit.output.terminal import visible, visible_patch
from ctxaudit.repo import Repo, edits
from ctxaudit.repo.ignore import is_ignored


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
    if patch and not arguments.write:
        summary += _where_to_apply(repo)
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
        advice = "Commit or stage it first, or" if repo.is_git else "This is no checkout, so"
        raise CtxauditError(
            f"git could not restore {', '.join(unsaved)} as it is now, so nothing was written. "
            f"{advice} apply the patch yourself."
        )


def _where_to_apply(repo: Repo) -> str:
    """In a subfolder, git passes over the files outside it without a word, and moved text would be lost."""
    if not repo.is_git or Path.cwd().resolve() == repo.root:
        return ""
    return as_comments(Line("", (text,)) for text in ("", f"Apply this at the root: {_git(repo, 'apply')}"))


def _git(repo: Repo, *words: str) -> str:
    return shlex.join(["git", *([] if Path.cwd().resolve() == repo.root else ["-C", str(repo.root)]), *words])


def _how_to_stage(repo: Repo, changes: edits.Changes) -> str:
    """`git commit -a` would leave new files out."""
    shared = [path for path in changes if path in repo.files or not is_ignored(repo, path)]
    if not repo.is_git or not shared:
        return "#\n# Written.\n"
    paths = (f"./{it}" if it[0] == "-" else it for it in shared)
    command = _git(repo, "add", *["--sparse"] * bool(repo.not_checked_out), *paths)
    advice = "To stage it:" if all(map(repo.exists, changes)) else "Some of the files are new, so add them:"
    return visible(f"#\n# Written. {advice}\n{command}\n")
