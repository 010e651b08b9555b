"""Print a short first AGENTS.md: the purpose, the real commands, and pointers to existing documents.

No file is created unless you pass --write, and none is ever overwritten.

examples:
  ctxaudit init            show it
  ctxaudit init --write    create it, with an import for each agent that needs one
"""

import argparse
import sys
from pathlib import Path

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import listed
from ctxaudit.cli.options import name_what_is_unread
from ctxaudit.cli.skill import warn_of_ignored
from ctxaudit.config import load_config
from ctxaudit.facts import Facts
from ctxaudit.output.terminal import visible, warn
from ctxaudit.repo import edits
from ctxaudit.repo.opening import open_repository
from ctxaudit.repo.paths import join
from ctxaudit.repo.worktree import WorkTree
from ctxaudit.starter import first_commands, first_files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", default=".", type=Path, help="the project's folder (default: .)")
    parser.add_argument("--write", action="store_true", help="create the files instead of printing")


def run(arguments: argparse.Namespace) -> int:
    repo, folder = open_repository(arguments.path)
    if not repo.is_dir(folder):
        raise CtxauditError(f"{arguments.path} is not a folder")
    facts = Facts(repo, load_config(repo))
    name_what_is_unread(facts)
    # A package of a monorepo gets a file of its own, with its own commands.
    project = WorkTree(repo.root / folder) if folder else repo
    files = first_files(project, facts.config)
    taken = [path for path in files if path in project.children("")]
    new = {path: text.encode() for path, text in files.items() if path not in taken}
    if not arguments.write:
        sys.stdout.write(visible(files[SHARED_FILE]))
        if SHARED_FILE in new:
            warn(f"--write creates {listed(new)}.")
    elif SHARED_FILE in taken:
        raise CtxauditError(f"{SHARED_FILE} exists, and is left as it is. `ctxaudit .` audits it.")
    else:
        edits.write(project, new)
        print(f"Created {listed(new)}. Add only what you see an agent get wrong.")
    if not first_commands(project):
        warn("No task, CI job or manifest shows a command, so the file has none. Add how to build and test.")
    warn_of_ignored(repo, (join(folder, path) for path in new))
    for path in (path for path in taken if path != SHARED_FILE):
        warn(f"{path} is left as it is. Add `{files[path].strip()}` to it, or its agent misses the new file.")
    return 0
