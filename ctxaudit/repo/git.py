"""Git, limited to commands that run no program named by the repository."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

from ctxaudit.base.errors import CtxauditError

# `status`, `diff`, `archive` and `log -p` run filters whatever the flags, so they are not here.
_INERT_COMMANDS = {
    "ls-files": (),
    "ls-tree": (),
    "cat-file": (),
    "rev-parse": (),
    "rev-list": (),
    "merge-base": (),
    "diff-tree": ("--name-status", "--no-textconv", "--no-ext-diff"),
    "log": ("--raw", "--no-textconv", "--no-ext-diff", "--no-show-signature"),
    "blame": ("--no-textconv",),
}
_SETTINGS = (
    "core.fsmonitor=",
    f"core.hooksPath={os.devnull}",
    "log.showSignature=false",
    "core.quotePath=false",
    # Older versions of git ignore GIT_NO_LAZY_FETCH.
    "protocol.allow=never",
)
_ENVIRONMENT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
# A git hook inherits these, and they would point us at the repository that the hook runs in.
_INHERITED_LOCATIONS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
SECONDS_LIMIT = 300
FILE_MODE, EXECUTABLE_MODE, LINK_MODE, SUBMODULE_MODE = "100644", "100755", "120000", "160000"


class TreeEntry(NamedTuple):
    mode: str
    id: str
    """Of its git object."""


class GitError(CtxauditError):
    """Git is missing, or refused."""


def git(root: Path, command: str, *arguments: str, stdin: bytes = b"") -> bytes:
    """Run one inert git command in the checkout whose top folder is `root`."""
    with start_git(root, command, *arguments) as process:
        try:
            output, complaint = process.communicate(stdin, timeout=SECONDS_LIMIT)
        except subprocess.TimeoutExpired as error:
            process.kill()
            raise GitError(f"git {command} gave no answer in {SECONDS_LIMIT} seconds") from error
    if process.returncode:
        raise GitError(f"git {command}: {decode(complaint).strip() or f'exit {process.returncode}'}")
    return output


def start_git(root: Path, command: str, *arguments: str, quiet: bool = False) -> "subprocess.Popen[bytes]":
    settings = [word for setting in _SETTINGS for word in ("-c", setting)]
    words = ["git", "-C", str(root), f"--work-tree={root}", "--no-pager", *settings]
    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED_LOCATIONS}
    if command == "diff-tree":
        # It would read the index though it compares only commits, and that takes half of its time.
        environment["GIT_INDEX_FILE"] = ""
    try:
        return subprocess.Popen(
            [*words, command, *_INERT_COMMANDS[command], *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
            env=environment | _ENVIRONMENT,
        )
    except OSError as error:
        raise GitError(f"git could not be run: {error}") from error


def is_shallow(root: Path) -> bool:
    return git(root, "rev-parse", "--is-shallow-repository").startswith(b"true")


def decode(output: bytes) -> str:
    return output.decode("utf-8", "surrogateescape")


def checkout_root(folder: Path) -> Path | None:
    """The top folder of the checkout that holds `folder`."""
    for candidate in (folder, *folder.parents):
        marker = candidate / ".git"
        if os.path.isfile(marker) or os.path.isfile(marker / "HEAD"):
            return candidate
    return None
