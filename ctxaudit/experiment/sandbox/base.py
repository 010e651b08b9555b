"""What every sandbox shares. On its own it confines nothing, which is what `--no-sandbox` asks for."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, Protocol

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.folders import setups_home
from ctxaudit.experiment.sandbox import process
from ctxaudit.experiment.sandbox.process import Finished
from ctxaudit.experiment.sandbox.setup_secrets import SetupSecrets
from ctxaudit.experiment.sandbox.toolchains import find_toolchains, inherited

PYTHON = (os.path.realpath(sys.executable), "-I", "-S", "-c")
"""Runs a few lines of our own inside the sandbox."""
_PLAIN = {
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "SHELL": "/bin/bash",
    "GIT_CONFIG_NOSYSTEM": "1",
    "UV_LINK_MODE": "copy",
}
# Package managers then use what the setup fetched. `uv run` would otherwise ask the index again, and fail.
_OFFLINE = {"UV_OFFLINE": "1", "CARGO_NET_OFFLINE": "true", "npm_config_offline": "true", "PIP_RETRIES": "0"}
_RUNTIMES = ("python3", "node", "ruby", "go", "rustc", "java")
_DOWNLOAD_CACHES = {"PIP_CACHE_DIR": "pip", "npm_config_cache": "npm"}
_GIT_IDENTITY = "[user]\nname = developer\nemail = developer@localhost\n"


@dataclass(frozen=True, slots=True)
class Access:
    """What the user grants. None of it can come from the repository."""

    confined: bool = True
    readable: tuple[Path, ...] = ()
    variables: tuple[str, ...] = ()
    hidden: tuple[Path, ...] = ()
    """The checkout and the results: they hold the answers."""
    setup_secrets: tuple[str, ...] = ()
    """Variables that only a setup gets."""


@dataclass(frozen=True, slots=True)
class Cell:
    """The folders that one trial may write to."""

    folder: Path
    downloads: Path | None = None
    """A cache that setups share. No trial has it, since it may hold a later version of the project."""

    @property
    def workspace(self) -> Path:
        return self.folder / "workspace"

    @property
    def home(self) -> Path:
        return self.folder / "home"

    @property
    def tmp(self) -> Path:
        return self.folder / "tmp"

    @property
    def settings(self) -> Path:
        """For the agent's own configuration. It starts empty, whatever the setup did."""
        return self.folder / "settings"

    @property
    def parts(self) -> tuple[Path, ...]:
        return self.workspace, self.home, self.tmp, self.settings

    def copy_to(self, other: "Cell") -> None:
        for folder in (other.tmp, other.settings):
            folder.mkdir(parents=True)
        copy = subprocess.run(["cp", "-a", self.workspace, self.home, other.folder], capture_output=True)
        if copy.returncode:
            raise CtxauditError(f"the workspace could not be copied: {os.fsdecode(copy.stderr)[-300:]}")


class Door(Protocol):
    """The one server that a program without the network can reach, at `port` on loopback."""

    port: int

    def serve(self, listener: socket.socket) -> None: ...


class Stopped(Exception):
    """The run is ending, so what was under way counts for nothing."""


class Sandbox:
    name: ClassVar[str] = "none"
    relocates: ClassVar[bool] = False
    """Every cell has the same path from the inside, so a copy of an installed workspace still works."""

    def __init__(self, access: Access, scratch: Path) -> None:
        self.hidden = (*access.hidden, scratch, setups_home())
        self.closing = threading.Event()
        self._toolchains = find_toolchains(self.hidden)
        self._granted = inherited(access.variables)
        self.setup_secrets = SetupSecrets(self._toolchains.private_addresses, inherited(access.setup_secrets))
        self.readable = {*self._toolchains.places, Path(sys.base_prefix), Path(PYTHON[0]), *access.readable}

    @property
    def is_confined(self) -> bool:
        return self.name != Sandbox.name

    @cached_property
    def fingerprint(self) -> str:
        """All that a setup's result can depend on, besides the project and the network."""
        variables = {**self._toolchains.variables, **self._granted}
        programs = (shutil.which(name, path=variables["PATH"]) for name in _RUNTIMES)
        runtimes = [(real := os.path.realpath(path), os.stat(real).st_mtime) for path in programs if path]
        return repr((self.name, variables, runtimes, sorted(self.readable)))

    def inside(self, cell: Cell) -> Cell:
        """The cell's paths as a program in it sees them."""
        return cell

    def new_cell(self, folder: Path) -> Cell:
        cell = Cell(folder)
        for part in cell.parts:
            part.mkdir(parents=True)
        # Agents start login shells, and /etc/profile would take the user's toolchains off the PATH.
        (cell.home / ".profile").write_bytes(os.fsencode(f"export PATH={shlex.quote(self._path(cell))}\n"))
        (cell.home / ".gitconfig").write_text(_GIT_IDENTITY)
        return cell

    def run(
        self,
        cell: Cell,
        words: Sequence[str],
        stop: Callable[[], bool],
        *,
        variables: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        network: bool = False,
        door: Door | None = None,
    ) -> Finished:
        """Run a program in the cell's workspace until it ends or `stop` says so."""
        environment = {**self._environment(cell, network), **(variables or {})}
        with self._confined(cell, words, network, door) as (command, descriptors):
            finished = process.run(
                command,
                cell.workspace,
                environment,
                stdin,
                lambda: self.closing.is_set() or stop(),
                descriptors,
            )
        if self.closing.is_set():
            raise Stopped
        return finished

    def shell(
        self,
        cell: Cell,
        line: str,
        seconds: float,
        stdin: bytes = b"",
        network: bool = False,
        variables: Mapping[str, str] | None = None,
    ) -> Finished:
        # Without pipefail, `pytest | tail` would always pass.
        words = ["bash", "-o", "pipefail", "-c", line]
        return self.run(
            cell, words, process.after(seconds), stdin=stdin, network=network, variables=variables
        )

    def set_up(self, cell: Cell, line: str, seconds: float) -> Finished:
        """With the network and the user's credentials for it, of which it leaves no trace."""
        secrets, downloads = self.setup_secrets, self.inside(cell).downloads
        caches = {name: str(downloads / folder) for name, folder in _DOWNLOAD_CACHES.items() if downloads}
        finished = self.shell(cell, line, seconds, network=True, variables=caches | secrets.variables)
        secrets.scrub(cell.parts)
        return Finished(finished.code, secrets.masked(finished.output))

    @contextmanager
    def _confined(
        self, cell: Cell, words: Sequence[str], network: bool, door: Door | None
    ) -> Iterator[tuple[Sequence[str], Sequence[int]]]:
        """The command that runs `words` confined, and the descriptors that it inherits."""
        yield words, ()

    def _environment(self, cell: Cell, network: bool) -> dict[str, str]:
        seen = self.inside(cell)
        return {
            **_PLAIN,
            **self._toolchains.variables,
            **(self._toolchains.network_variables if network else _OFFLINE),
            "HOME": str(seen.home),
            "TMPDIR": str(seen.tmp),
            "PATH": self._path(cell),
            # Java takes the home folder from the password file, not from HOME.
            "MAVEN_OPTS": f"-Duser.home={seen.home}",
            "GRADLE_USER_HOME": str(seen.home / ".gradle"),
            **self._granted,
        }

    def _path(self, cell: Cell) -> str:
        """What the setup installs is found as it would be in the user's own shell."""
        seen = self.inside(cell)
        return f"{seen.workspace}/.venv/bin:{seen.home}/.local/bin:{self._toolchains.variables['PATH']}"
