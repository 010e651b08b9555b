"""Every file and server that a test tries to reach is its own."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

from ctxaudit.experiment.sandbox import Access, Sandbox, open_sandbox, process
from ctxaudit.experiment.sandbox.base import PYTHON
from ctxaudit.experiment.sandbox.bubblewrap import Bubblewrap
from ctxaudit.experiment.sandbox.confinement import SandboxError, require_confinement
from ctxaudit.experiment.sandbox.seatbelt import Seatbelt
from ctxaudit.experiment.sandbox.toolchains import find_toolchains
from ctxaudit.experiment.scripted import in_turn
from tests.experiment.shop import FIX, everything_in, wait_until
from tests.support import write_files

PROGRAM = "#!/bin/sh\necho working\n"
INSTALLED = {
    ".local/bin/linked": {"symlink": "../share/tool/bin/real"},
    ".local/share/tool/bin/real": '#!/bin/sh\ncat "$(dirname "$(readlink -f "$0")")/../lib/data"\n',
    ".local/share/tool/lib/data": "working\n",
    ".cargo/bin/plain": PROGRAM,
    ".rustup/settings.toml": "",
}
SECRETS = dict.fromkeys(
    [".local/share/keyrings/login", ".cargo/credentials.toml", ".aws/credentials"], "secret"
)


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = write_files(tmp_path / "home", INSTALLED | SECRETS)
    monkeypatch.setenv("PATH", f"{folder}:{folder}/.local/bin:{folder}/.cargo/bin:.:{os.environ['PATH']}")
    return folder


@pytest.fixture
def confined(tmp_path):
    def run(line, network=False, **access):
        scratch = tmp_path / f"scratch{len(list(tmp_path.glob('scratch*')))}"
        sandbox = open_sandbox(Access(**access), scratch)
        return sandbox.shell(sandbox.new_cell(scratch / "cell"), line, 60, network=network)

    return run


@contextmanager
def own_server():
    """A command that connects to it."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"(exec 3<>/dev/tcp/127.0.0.1/{server.getsockname()[1]})"


def test_toolchains_are_found_without_the_secrets_beside_them(home):
    found = find_toolchains([])
    ours = {place.relative_to(home).as_posix() for place in found.places if place.is_relative_to(home)}
    assert ours == {".local/bin", ".local/share/tool", ".cargo/bin", ".rustup"}
    assert found.variables["RUSTUP_HOME"] == f"{home}/.rustup"
    assert found.variables["PATH"].startswith(f"{home}/.local/bin:{home}/.cargo/bin:/")


def test_of_the_checkout_only_installed_packages_are_offered(tmp_path, monkeypatch):
    files = {".venv/pyvenv.cfg": "", ".venv/bin/pytest": PROGRAM, "bin/run": PROGRAM, "lib/answer.py": ""}
    root = write_files(tmp_path / "checkout", files)
    monkeypatch.setenv("PATH", f"{root}/.venv/bin:{root}/bin:{root}:{tmp_path}")
    assert find_toolchains([root]).places == {root / ".venv", root / ".venv/bin"}


def test_an_address_with_a_password_is_for_the_setup_alone(monkeypatch):
    monkeypatch.setenv("PIP_INDEX_URL", "https://me:secret@packages.example/simple")
    monkeypatch.setenv("GOPROXY", "https://packages.example")
    assert find_toolchains([]).network_variables == {"GOPROXY": "https://packages.example"}


def test_a_sandbox_that_does_not_hold_is_refused(tmp_path):
    with pytest.raises(SandboxError, match=r"read a file outside.*wrote outside.*reached a server"):
        require_confinement(Sandbox(Access(), tmp_path / "scratch"), tmp_path / "scratch")


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is Linux's")
def test_a_sandbox_that_does_not_start_is_refused(ab, model, tmp_path, monkeypatch):
    broken = write_files(tmp_path / "broken", {"bwrap": "#!/bin/sh\necho no user namespaces; exit 1\n"})
    monkeypatch.setenv("PATH", f"{broken}:{os.environ['PATH']}")
    result = ab(sandbox=True)
    assert (result.code, model.requests) == (2, [])
    assert "does not start: no user namespaces" in result.err and "--no-sandbox" in result.err


def test_the_seatbelt_profile_opens_only_the_cell_and_the_relay(tmp_path):
    """The text only: it takes a Mac to run it."""
    sandbox = Seatbelt(Access(hidden=(Path('/Users/me/a "b"'),)), tmp_path / "scratch")
    cell = sandbox.new_cell(tmp_path / "scratch/cell")
    rules = sandbox.profile(cell, False, SimpleNamespace(port=4321)).split("\n")
    assert "(deny file-write* network*" in rules[0]
    assert [rule for rule in rules if "allow network" in rule] == [
        '(allow network-outbound (remote ip "localhost:4321"))'
    ]
    assert any(rule.startswith('(deny file-read-data (subpath "/Users/me/a \\"b\\"")') for rule in rules)
    assert any(rule.startswith("(allow file-write*") and f'"{cell.workspace}"' in rule for rule in rules)


def test_endless_output_is_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "OUTPUT_BYTES", 200_000)
    finished = process.run(["seq", "1000000"], tmp_path, os.environ, b"", process.after(60))
    assert finished.code == 0 and len(finished.output) < 300_000
    assert (
        finished.text.startswith("1\n2\n")
        and "bytes left out" in finished.text
        and finished.tail(1) == "1000000"
    )


def test_a_child_left_in_the_background_holds_nothing_up(tmp_path):
    finished = process.run(["sh", "-c", "sleep 600 & echo $!"], tmp_path, os.environ, b"", process.after(60))
    assert finished.code == 0
    state = ["ps", "-o", "stat=", "-p", finished.text.strip()]
    wait_until(lambda: subprocess.run(state, capture_output=True).stdout[:1] in (b"", b"Z"), 10)


@pytest.mark.external
class TestBubblewrap:
    def test_installed_tools_work_and_secrets_are_out_of_reach(self, confined, home, monkeypatch):
        monkeypatch.setenv("GITHUB_TOKEN", "secret")
        finished = confined(
            f"linked; plain; env; cat {' '.join(f'{home}/{path}' for path in SECRETS)} 2>/dev/null"
        )
        assert finished.text.startswith("working\nworking\n") and "secret\n" not in finished.text + "\n"

    def test_nothing_outside_can_be_written(self, confined, home):
        before = everything_in(home)
        tool = home / ".cargo/bin"
        attempts = f"echo x > {tool}/plain; echo x > {home}/new; ln -s {tool} t; echo x > t/new"
        assert confined(f"{attempts}; echo x > mine && cat mine").tail(1) == "x"
        assert everything_in(home) == before

    def test_the_network_is_there_only_when_asked_for(self, confined):
        with own_server() as connect:
            assert (confined(connect).code, confined(connect, network=True).code) == (1, 0)

    def test_package_managers_are_told_when_there_is_none(self, confined):
        assert [confined("echo $UV_OFFLINE", network).text for network in (False, True)] == ["1\n", "\n"]

    def test_a_test_suite_can_use_its_own_loopback(self, confined):
        code = "from socket import *; s = create_server(('127.0.0.1', 0)); create_connection(s.getsockname())"
        assert confined(f'{PYTHON[0]} -c "{code}"').code == 0

    def test_what_the_user_grants_is_there_but_for_the_checkout(self, confined, tmp_path, monkeypatch):
        data = write_files(tmp_path / "data", {"table": "granted\n", "checkout/answer": "hidden\n"})
        monkeypatch.setenv("REGION", "north")
        line = f"cat {data}/table {data}/checkout/answer 2>/dev/null; echo $REGION"
        finished = confined(line, readable=(data,), hidden=(data / "checkout",), variables=("REGION",))
        assert finished.text == "granted\nnorth\n"

    def test_a_daemon_ends_with_its_command(self, tmp_path):
        sandbox = Bubblewrap(Access(), tmp_path / "scratch")
        cell = sandbox.new_cell(tmp_path / "scratch/cell")
        daemon = "setsid flock lock sh -c 'touch held; sleep 600' >/dev/null 2>&1 &"
        assert sandbox.shell(cell, f"{daemon} until test -e held; do sleep 0.01; done", 60).code == 0
        assert sandbox.shell(cell, "flock --timeout 10 lock true", 60).code == 0

    def test_only_the_setup_has_the_network_unless_the_task_asks(self, ab, model):
        with own_server() as connect:
            model.script = in_turn(f"{connect} && echo REACHED", FIX)
            assert ab("--setup", connect, sandbox=True).code == 0
            assert "REACHED" not in model.requests[-1].results[0]
            assert "HAS THE NETWORK" in ab("--network", sandbox=True).err
            assert "REACHED" in model.requests[-1].results[0]
            assert (
                "even with the reference"
                in ab("--check", f"test -f tests/test_till.py && {connect}", sandbox=True).err
            )

    def test_what_is_planted_in_git_does_not_run_outside(self, ab, model, tmp_path):
        planted = f"touch {tmp_path}/escaped; false"
        plant = (
            f"git config core.fsmonitor '{planted}'; git config filter.x.clean '{planted}'; "
            f"git config filter.x.smudge '{planted}'; echo '* filter=x' > .gitattributes"
        )
        model.script = in_turn(plant, FIX)
        result = ab("--setup", plant, sandbox=True)
        assert [trial.outcome for trial in result.run.trials] == ["passed"] * 2
        assert not (tmp_path / "escaped").exists()

    def test_no_trial_sees_anothers_leavings_and_the_setup_runs_once(self, ab, model):
        places = "~/left left $TMPDIR/left /tmp/left"
        model.script = in_turn(f"cat id; ls {places} 2>/dev/null; touch {places}")
        ab("--setup", "cat /proc/sys/kernel/random/uuid > id", repeats=2, sandbox=True)
        (seen,) = {request.results[0] for request in model.requests if request.results}
        assert "left" not in seen


@pytest.mark.skipif(sys.platform != "linux", reason="AppArmor is Linux's")
def test_apparmors_restriction_comes_with_the_recipe_of_the_manual(ab, tmp_path, monkeypatch):
    files = write_files(tmp_path / "broken", {"bwrap": "#!/bin/sh\nexit 1\n", "switch": "1\n"})
    monkeypatch.setenv("PATH", f"{files}:{os.environ['PATH']}")
    monkeypatch.setattr("ctxaudit.experiment.sandbox.confinement._APPARMOR_SWITCH", files / "switch")
    recipe = [line.strip() for line in ab(sandbox=True).err.split("\n") if "sudo" in line]
    assert (
        len(recipe) == 3 and "\n".join(recipe) in (Path(__file__).parents[2] / "docs/ab-setup.md").read_text()
    )
