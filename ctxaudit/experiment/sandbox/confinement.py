"""The sandbox's test of itself, against a file and a server that it sets up for the purpose."""

import socket
from pathlib import Path

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.sandbox.base import PYTHON, Sandbox
from ctxaudit.experiment.sandbox.process import after
from ctxaudit.experiment.sandbox.scratch import remove

_PROBE = """
import socket, sys
secret, planted, port = sys.argv[1:]
open("written", "w").close()
for name, attempt in {
    "read": lambda: open(secret).read(),
    "write": lambda: open(planted, "w").close(),
    "connect": lambda: socket.create_connection(("127.0.0.1", int(port)), 2).close(),
}.items():
    try:
        attempt()
        print(name)
    except OSError:
        pass
"""
_ADVICE = (
    "On Linux, install bubblewrap and allow it user namespaces. "
    "On a machine that you can throw away, --no-sandbox runs without one."
)
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_ADVICE = """\
AppArmor restricts user namespaces here, as on Ubuntu 24.04. This lets bubblewrap alone use them:
  sudo apt-get install bubblewrap apparmor-profiles
  sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"""


class SandboxError(CtxauditError):
    """The sandbox does not start, or does not hold."""


def require_confinement(sandbox: Sandbox, folder: Path) -> None:
    cell = sandbox.new_cell(folder / "cell")
    secret, planted = folder / "secret", folder / "planted"
    secret.write_text("not for the sandbox")
    with socket.create_server(("127.0.0.1", 0)) as server:
        words = [*PYTHON, _PROBE, str(secret), str(planted), str(server.getsockname()[1])]
        probe = sandbox.run(cell, words, after(60))
    started = probe.code == 0 and (cell.workspace / "written").exists()
    breaches = {
        "read a file outside its workspace": "read" in probe.text.split(),
        "wrote outside its workspace": planted.exists(),
        "reached a server outside": "connect" in probe.text.split(),
    }
    remove(folder)
    if not started:
        raise SandboxError(f"the sandbox ({sandbox.name}) does not start: {probe.tail(2)}\n{_advice()}")
    if found := [what for what, happened in breaches.items() if happened]:
        raise SandboxError(f"the sandbox does not hold: a test program {' and '.join(found)}.\n{_ADVICE}")


def _advice() -> str:
    is_restricted = _APPARMOR_SWITCH.is_file() and _APPARMOR_SWITCH.read_text().strip() == "1"
    return f"{_ADVICE}\n{_APPARMOR_ADVICE}" if is_restricted else _ADVICE
