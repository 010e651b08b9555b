"""Arguments that several commands share."""

import argparse
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def start_folder(repo: Repo, base: str, wanted: str) -> str:
    """Where `--cwd`, counted from the folder `base`, has the agent start."""
    given = Path(wanted)
    if given.is_absolute() and given.resolve().is_relative_to(repo.root):
        base, given = "", given.resolve().relative_to(repo.root)
    folder = repo.resolve(join(base, given.as_posix()))
    if folder is None or not repo.is_dir(folder):
        raise CtxauditError(f"--cwd {wanted} is not a folder in the repository")
    return folder
