"""Cursor, and the parts of the other agents that no observed case covers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer, setting_faults
from ctxaudit.agents.json_file import line_at
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.agents.writing.files import with_items
from ctxaudit.repo.overlay import Overlay
from tests.agents.hook_samples import hook_settings
from tests.support import commit, json_text, repo_with

CLAUDE = ".claude/settings.json"
CLOSED_SANDBOX = {"enabled": True, "allowUnsandboxedCommands": False, "failIfUnavailable": True}
CURSOR_GUARD = 'jq -r .command | grep -q publish && echo \'{"permission": "deny"}\''
CURSOR_ASKS = """echo '{"permission": "ask"}'"""
CASES = [
    (
        "cursor",
        {".cursor/cli.json": {"permissions": {"deny": ["Shell(rm)", "Shell(git:push*)", "Read(.env*)"]}}},
        {"run ls; rm a": "deny rule", "run git push -f": "deny rule", "run cat .env": "ask default"},
    ),
    ("cursor", {".cursorignore": "*.pem\n"}, {"read a/b.pem": "deny rule", "read a.txt": "allow default"}),
    (
        "cursor",
        {".cursor/hooks.json": {"hooks": {"beforeShellExecution": [{"command": CURSOR_GUARD}]}}},
        {"run npm publish": "deny hook", "run npm test": "ask default"},
    ),
    (
        "cursor",
        {".cursor/hooks.json": {"hooks": {"preToolUse": [{"command": CURSOR_ASKS}]}}},
        {"edit schema.sql": "allow default"},
    ),
    (
        "copilot",
        {".github/copilot/settings.json": {"deniedUrls": ["*.a.test"]}},
        {"fetch https://x.a.test": "unknown rule", "fetch https://b.test": "ask default"},
    ),
    (
        "claude-code",
        {
            CLAUDE: {
                "permissions": {"deny": ["mcp__db"], "ask": ["mcp__mail__send*"]},
                "disabledMcpjsonServers": ["x"],
            }
        },
        {
            "mcp mcp__db__drop": "deny rule",
            "mcp mcp__mail__send_now": "ask rule",
            "mcp mcp__x__y": "deny rule",
        },
    ),
    (
        "claude-code",
        {CLAUDE: {"sandbox": CLOSED_SANDBOX | {"network": {"allowedDomains": ["*.a.test"]}}}},
        {"run curl https://b.test": "ask sandbox", "run curl https://x.a.test": "ask default"},
    ),
    (
        "claude-code",
        {CLAUDE: {"sandbox": CLOSED_SANDBOX | {"excludedCommands": ["git"]}}},
        {"run git push": "ask default", "run npm publish": "ask sandbox"},
    ),
    (
        "claude-code",
        {CLAUDE: {"sandbox": CLOSED_SANDBOX | {"failIfUnavailable": False}}},
        {"run npm publish": "unknown sandbox", "run ls": "allow default"},
    ),
    (
        "claude-code",
        {CLAUDE: hook_settings("! grep -q publish", onFailure="block")},
        {"run npm publish": "deny hook", "run ls": "allow default"},
    ),
    (
        "cursor",
        {".cursor/sandbox.json": {"type": "workspace_readwrite"}},
        {"run npm publish": "unknown sandbox", "run make": "ask default"},
    ),
    ("claude-code", {CLAUDE: {"sandbox": {"enabled": True}}}, {"run npm publish": "ask default"}),
]


@pytest.mark.parametrize(("agent", "files", "expected"), CASES)
def test_decisions(agent, files, expected, tmp_path):
    texts = {name: text if isinstance(text, str) else json_text(text) for name, text in files.items()}
    model = enforcer(repo_with(tmp_path, texts), agent)
    decisions = {action: model.decide(Action(*action.split(" ", 1))) for action in expected}
    assert {action: f"{it.outcome} {it.source}" for action, it in decisions.items()} == expected
    assert set(model.settings_files) == set(files)


@pytest.mark.parametrize(("ignore", "outcome"), [("", "deny"), (".claude/settings.local.json\n", "allow")])
def test_local_settings_count_only_when_they_are_shared(ignore, outcome, tmp_path):
    local = json_text({"permissions": {"deny": ["Read(.env)"]}})
    commit(tmp_path, {".claude/settings.local.json": local, ".gitignore": ignore})
    assert enforcer(repo_with(tmp_path, {}), "claude-code").decide(Action("read", ".env")).outcome == outcome


@pytest.fixture(scope="module")
def empty(tmp_path_factory):
    return repo_with(tmp_path_factory.mktemp("empty"), {})


KEYS = st.sampled_from(
    """permissions permission deny allow hooks PreToolUse BeforeTool preToolUse matcher command type
    sandbox tools exclude env bash policyPaths * if agent build timeout instructions mcp version""".split()
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | KEYS | st.sampled_from(["Bash(", "Read()", "", "é\n"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)
JSON_FILES = (
    CLAUDE,
    ".github/hooks/a.json",
    ".github/copilot/settings.json",
    ".mcp.json",
    ".codex/hooks.json",
    ".gemini/settings.json",
    "opencode.json",
    ".cursor/cli.json",
)


@given(st.dictionaries(KEYS, VALUES, max_size=3) | VALUES)
def test_any_value_may_have_the_wrong_type(empty, value):
    repo = Overlay(empty, dict.fromkeys(JSON_FILES, json_text(value).encode()))
    outcomes = {enforcer(repo, agent).decide(Action("run", "ls")).outcome for agent in AGENT_NAMES}
    assert outcomes <= {"deny", "ask", "allow", "unknown"}
    assert all(fault.message and fault.fix for fault in setting_faults(repo))


@given(st.dictionaries(KEYS, VALUES, max_size=3), st.lists(VALUES, max_size=3))
def test_a_value_is_found_on_its_line(empty, before, items):
    text = json_text(before | {"list": [*items, "needle"]})
    line = line_at(Overlay(empty, {"a.json": text.encode()}), "a.json", "list", len(items))
    assert "needle" in text.split("\n")[line - 1]


def test_a_comment_with_a_wide_space_does_not_keep_settings_from_being_extended(empty):
    repo = Overlay(empty, {"a.json": '{\n  // one\u3000two\n  "a": [1]\n}'.encode()})
    assert with_items(repo, "a.json", {("a",): [2]}, has_comments=True).endswith('two\n  "a": [1, 2]\n}')
