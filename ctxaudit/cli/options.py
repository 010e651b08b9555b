"""Arguments that several commands share."""

import argparse
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.facts import Facts
from ctxaudit.output.terminal import warn
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join

NO_GIT = "this is read as a plain folder, with no history, because git refuses it:"


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def name_what_is_unread(facts: Facts) -> None:
    """Every command says this, since its answer holds only for the rest."""
    from ctxaudit.checks import run_check

    if facts.repo.git_refusal:
        warn(f"{NO_GIT} {facts.repo.git_refusal}")
    for finding in run_check("unreadable-file", facts):
        warn(f"{finding.path}: {finding.message}. {finding.fix}")


def start_folder(repo: Repo, base: str, wanted: str) -> str:
    """Where `--cwd`, counted from the folder `base`, has the agent start."""
    given = Path(wanted)
    if given.is_absolute() and given.resolve().is_relative_to(repo.root):
        base, given = "", given.resolve().relative_to(repo.root)
    folder = repo.resolve(join(base, given.as_posix()))
    if folder is None or not repo.is_dir(folder):
        raise CtxauditError(f"--cwd {wanted} is not a folder in the repository")
    return folder
