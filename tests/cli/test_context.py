import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.support import write_files

FILES = {
    "CLAUDE.md": "# Title\n\n@.env\n\n## Money\n\nWhole cents.\n\n## Bell \x07\n\nGrams.\n",
    ".env": "KEY=hush\n",
    "AGENTS.md": "Shared.\n",
    "pkg/CLAUDE.md": "Nested.\n",
    ".claude/skills/tag/SKILL.md": "---\ndescription: Tags.\n---\n",
}


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "repo", FILES)


@pytest.fixture
def api(tmp_path, monkeypatch):
    """A count_tokens that charges a token a word, and seven for the message."""
    texts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["content-length"])))
            texts.append(request["messages"][0]["content"])
            body = json.dumps({"input_tokens": 7 + len(texts[-1].split())}).encode()
            is_known = self.path == "/v1/messages/count_tokens" and request["model"] != "nonesuch"
            self.send_response(200 if is_known else 404)
            self.send_header("content-type", "application/json")
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in list(os.environ):
            if name not in ("PATH", "PYTEST_CURRENT_TEST"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up")
        yield texts
        server.shutdown()


def claude_view(cli, *words):
    (view,) = json.loads(cli("context", *words, "--agent", "claude-code", "--format", "json").out)["agents"]
    return view


def test_json(cli, root):
    view = claude_view(cli, root)
    assert [file["path"] for file in view["loaded"]] == ["CLAUDE.md", ".env"]
    assert [section["line"] for section in view["loaded"][0]["sections"]] == [1, 5, 9]
    assert [file["path"] for file in view["on_demand"]] == ["pkg/CLAUDE.md"]
    assert [skill["name"] for skill in view["skills"]] == ["tag"]
    assert view["tokens"] == sum(file["tokens"] for file in view["loaded"]) + view["listing_tokens"]


def test_text(cli, root):
    out = cli("context", root).out
    for words in ("Claude Code: about", "Money", "█", "sized, not read", "hidden by CLAUDE.md", "<U+0007>"):
        assert words in out
    assert "hush" not in out
    assert "\x1b" not in out


def test_start_folder(cli, root):
    assert claude_view(cli, root / "pkg" / "..", "--cwd", "pkg")["loaded"][-1]["path"] == "pkg/CLAUDE.md"
    for folder in ("gone", "..", "CLAUDE.md"):
        result = cli("context", root, "--cwd", folder)
        assert (result.code, "not a folder" in result.err) == (2, True)


def test_guards_takes_the_same_start_folders(cli, root):
    write_files(root, {"pkg/.claude/settings.json": '{"permissions": {"deny": ["Bash"]}}'})
    write_files(root, {"link": {"symlink": "pkg"}})
    for folder in ("pkg", root / "pkg", "link"):
        assert cli("guards", root, "--cwd", folder, "--run", "ls").out.startswith("deny"), folder


def test_no_agent(cli, tmp_path):
    assert cli("context", tmp_path).out.startswith("No agent")


def test_exact(cli, root, api):
    view = claude_view(cli, root, "--exact")
    assert not view["estimated"]
    assert (view["loaded"][0]["tokens"], view["listing_tokens"]) == (len(FILES["CLAUDE.md"].split()), 3)
    assert not any("hush" in text for text in api)


def test_exact_failures_are_messages(cli, root, api, monkeypatch):
    assert "Claude Code only" in cli("context", root, "--exact", "--agent", "codex").err
    assert "404" in cli("context", root, "--exact", "--model", "nonesuch").err
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    result = cli("context", root, "--exact")
    assert (result.code, "ANTHROPIC_API_KEY" in result.err) == (2, True)
