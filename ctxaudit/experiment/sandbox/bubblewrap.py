"""The Linux sandbox: an empty root into which only the system, the toolchains and the cell are mounted."""

import os
import shutil
import socket
import stat
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ctxaudit.experiment.sandbox.base import PYTHON, Cell, Door, Sandbox

_SYSTEM = ("/usr", "/etc", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/sys/devices/system")
_INSIDE, _DOWNLOADS = Cell(Path("/trial")), Path("/downloads")
# Opens the relay's port in the sandbox's own network, hands the socket out, and becomes the agent.
_OPEN_DOOR = """
import os, signal, socket, sys
channel, port = map(int, sys.argv[1:3])
with socket.socket(fileno=channel) as out, socket.create_server(("127.0.0.1", port)) as door:
    socket.send_fds(out, [b"."], [door.fileno()])
for name in (signal.SIGPIPE, signal.SIGXFSZ):
    signal.signal(name, signal.SIG_DFL)
os.execvp("env", ["env", *sys.argv[3:]])
"""


class Bubblewrap(Sandbox):
    name = "bubblewrap"
    relocates = True

    def inside(self, cell: Cell) -> Cell:
        return replace(_INSIDE, downloads=cell.downloads and _DOWNLOADS)

    @contextmanager
    def _confined(
        self, cell: Cell, words: Sequence[str], network: bool, door: Door | None
    ) -> Iterator[tuple[Sequence[str], Sequence[int]]]:
        command = [shutil.which("bwrap") or "bwrap", "--unshare-all", *(["--share-net"] if network else [])]
        command += ["--die-with-parent", "--new-session", "--cap-drop", "ALL", *self._mounts]
        for part, seen in zip(cell.parts, _INSIDE.parts, strict=True):
            command += ["--bind", str(part), str(seen)]
        if cell.downloads:
            command += ["--bind", str(cell.downloads), str(_DOWNLOADS)]
        command += ["--remount-ro", "/", "--chdir", str(_INSIDE.workspace), "--"]
        if door is None or network:
            # `env` gives a missing program the usual exit code, 127.
            yield [*command, "env", *words], ()
            return
        ours, theirs = socket.socketpair()
        receiver = threading.Thread(target=_receive, args=(ours, door), daemon=True)
        receiver.start()
        with theirs:
            yield (
                [*command, *PYTHON, _OPEN_DOOR, str(theirs.fileno()), str(door.port), *words],
                [theirs.fileno()],
            )
        receiver.join()

    @cached_property
    def _mounts(self) -> list[str]:
        system = [Path(place) for place in _SYSTEM if os.path.exists(place)]
        shown = {*system, *self.readable, Path("/etc/resolv.conf").resolve()}
        shown |= {place.resolve() for place in shown}
        masked = {*self.hidden, Path.home().resolve(), *_private_files(Path("/etc"))}
        words = ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        visible: dict[Path, bool] = {}
        # Outermost first, and only where that changes what is seen.
        for place in sorted(filter(os.path.exists, shown | masked)):
            wanted = place in shown and place not in self.hidden
            if wanted == next((visible[above] for above in place.parents if above in visible), False):
                continue
            visible[place] = wanted
            if wanted:
                words += ["--ro-bind", str(place), str(place)]
            else:
                words += ["--tmpfs", str(place)] if place.is_dir() else ["--ro-bind", os.devnull, str(place)]
        return words


def _receive(channel: socket.socket, door: Door) -> None:
    with channel:
        for descriptor in socket.recv_fds(channel, 1, 1)[1]:
            door.serve(socket.socket(fileno=descriptor))


def _private_files(top: Path) -> Iterator[Path]:
    """What other users may not read, such as host keys. It matters when the user is root."""
    for folder, folders, files in os.walk(top):
        for path in (Path(folder, name) for name in (*folders, *files)):
            if os.access(path, os.R_OK) and not path.lstat().st_mode & stat.S_IROTH:
                yield path
