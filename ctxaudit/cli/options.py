"""Arguments that several commands share."""

import argparse
from pathlib import Path

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.inventory import context_names
from ctxaudit.agents.registry import READERS
from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import listed
from ctxaudit.facts import Facts
from ctxaudit.output.terminal import warn
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join
from ctxaudit.repo.worktree import WorkTree

_NO_GIT = "this is read as a plain folder, with no history, because git refuses it:"


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def name_what_is_unread(facts: Facts) -> None:
    """Every command says this, since its answer holds only for the rest."""
    from ctxaudit.checks import run_check

    for finding in run_check("unreadable-file", facts):
        warn(f"{finding.path}: {finding.message}. {finding.fix}")
    name_what_git_withholds(facts)


def name_what_git_withholds(facts: Facts) -> None:
    repo = facts.repo.underlying
    if repo.git_refusal:
        warn(f"{_NO_GIT} {repo.git_refusal}")
    if isinstance(repo, WorkTree) and repo.lacking:
        lacking = listed(sorted(repo.lacking), most=3)
        warn(f"this partial clone lacks {lacking}, so the answer may be wrong. Use a full checkout.")
    # Beside shared instructions, an ignored file is personal or generated, and nobody expects it here.
    if not any(file.role == "instructions" and not file.scope for file in context_names(repo)):
        for path in (SHARED_FILE, *(name for reader in READERS for name in reader.instruction_files)):
            if repo.is_file(path) and repo.resolve(path) not in repo.files:
                warn(f"{path} is git-ignored, and so left out. To audit it, name it: `ctxaudit {path}`.")


def start_folder(repo: Repo, base: str, wanted: str) -> str:
    """Where `--cwd`, counted from the folder `base`, has the agent start."""
    given = Path(wanted)
    if given.is_absolute() and given.resolve().is_relative_to(repo.root):
        base, given = "", given.resolve().relative_to(repo.root)
    folder = repo.resolve(join(base, given.as_posix()))
    if folder is None or not repo.is_dir(folder):
        raise CtxauditError(f"--cwd {wanted} is not a folder in the repository")
    return folder
