"""Gateways, proxies and indexes. Each is a mock on loopback."""

import base64
import select
import socket
import socketserver
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from ctxaudit.experiment.sandbox.setup_secrets import SetupSecrets
from ctxaudit.experiment.scripted import in_turn
from tests.experiment.shop import FIX, KEY, endings, everything_in

PASSWORD = "made-up%2Fpassword-0123"
TOKEN = "made-up-registry-token-0123"
SAMPLE = Path(__file__).parents[2] / "samples/ab-task"
in_both_sandboxes = pytest.mark.parametrize(
    "sandbox", [False, pytest.param(True, marks=pytest.mark.external)]
)


@contextmanager
def serving(server):
    server.seen, server.daemon_threads = [], True
    with server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


class Index(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append(self.headers.get("authorization"))
        self.send_response(200)
        self.end_headers()

    def log_message(self, *_):
        pass


class Socks(socketserver.BaseRequestHandler):
    """SOCKS 5 with a password. Whatever is asked for, it connects to `server.target`."""

    def handle(self):
        self.request.recv(16)
        self.request.sendall(b"\x05\x02")
        self.server.seen.append(self.request.recv(512))
        self.request.sendall(b"\x01\x00")
        self.request.recv(512)
        self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
        with socket.create_connection(self.server.target) as far:
            other = {self.request: far, far: self.request}
            while data := (ready := select.select(other, [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


def test_an_auth_token_is_sent_as_a_bearer_and_stays_out_of_the_sandbox(ab, model, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", KEY)
    model.script = in_turn("env", FIX)
    result = ab()
    assert endings(result) == {("passed", "finished")}
    assert {(r.headers["authorization"], r.headers.get("x-api-key")) for r in model.requests} == {
        (f"Bearer {KEY}", None)
    }
    assert not any(KEY.encode() in content for content in everything_in(result.run.folder).values())
    assert "stays out of the sandbox" in ab("--pass-env", "ANTHROPIC_AUTH_TOKEN").err


def test_the_model_is_reached_through_socks(ab, cli, model, monkeypatch):
    with serving(socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks)) as proxy:
        proxy.target = model.server_address
        monkeypatch.setenv("ALL_PROXY", f"socks5://me:{TOKEN}@127.0.0.1:{proxy.server_address[1]}")
        result = ab()
        assert endings(result) == {("passed", "finished")}
        assert len(proxy.seen) == 4 and TOKEN.encode() in proxy.seen[0]
        assert cli("ab", "--repo", SAMPLE, "--no-sandbox", "--repeats", 1).code == 0 and len(proxy.seen) == 4


def test_a_proxy_that_cannot_be_used_is_named_without_its_password(ab, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks4://me:{TOKEN}@127.0.0.1:9")
    result = ab()
    assert result.code == 2 and "ALL_PROXY" in result.err and TOKEN not in result.err


@in_both_sandboxes
def test_a_setup_uses_credentials_that_no_agent_sees_and_nothing_stores(
    ab, model, monkeypatch, tmp_path, sandbox
):
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), Index)) as index:
        monkeypatch.setenv(
            "PIP_INDEX_URL", f"http://me:{PASSWORD}@127.0.0.1:{index.server_address[1]}/simple"
        )
        monkeypatch.setenv("NPM_TOKEN", TOKEN)
        fetch = "import httpx2, sys; print(httpx2.get(sys.argv[1]).request.headers.raw)"
        setup = f"python3 -c '{fetch}' $PIP_INDEX_URL > ~/log; env | tee lock.txt > $TMPDIR/left"
        setup += "; chmod a-w lock.txt"
        model.script = in_turn("env; cat ~/log lock.txt $TMPDIR/left", FIX)
        words = ("--setup-secret", "NPM_TOKEN", "--network", "--allow-read", Path(pytest.__file__).parents[1])
        result = ab("--setup", setup, *words, sandbox=sandbox)
        failed = ab("--setup", "env; false", *words, sandbox=sandbox)
    basic = base64.b64encode(b"me:made-up/password-0123").decode()
    assert endings(result) == {("passed", "finished")} and set(index.seen) == {f"Basic {basic}"}
    assert "PIP_INDEX_URL=http://***" in model.requests[-1].text and "NPM_TOKEN=***" in failed.err
    stored = b"".join(everything_in(tmp_path / "home").values()).decode(errors="replace")
    everywhere = "".join([stored, result.out, result.err, failed.err, *(r.text for r in model.requests)])
    assert not any(secret in everywhere for secret in (PASSWORD, TOKEN, basic))


def test_a_secret_too_short_to_strike_out_is_refused(ab, monkeypatch):
    monkeypatch.setenv("USER_NAME", "test")
    assert "use --pass-env" in ab("--setup-secret", "USER_NAME").err


def test_a_short_credential_is_struck_out_only_where_it_is_one():
    secrets = SetupSecrets({"HTTPS_PROXY": "http://a:b@proxy", "UV_INDEX": "https://git@index"}, {})
    text = b"http://a:b@proxy, Basic YTpi, sha512-xYTpix, git@host, a:b"
    assert secrets.masked(text) == b"http://***@proxy, **********, sha512-xYTpix, git@host, a:b"
