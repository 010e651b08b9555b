"""Gemini CLI, OpenCode and Copilot CLI still do what they were seen to do."""

import pytest

from ctxaudit.agents.registry import AGENTS
from tests.agents.observed_sessions import REFUSED_STARTS, SESSIONS
from tests.support import json_text

pytestmark = pytest.mark.external
QUICK = ("gemini-policies", "opencode-rules", "copilot-files")
WITH_NOBODY_TO_ASK = {"gemini": "deny", "opencode": "allow", "copilot": "ask"}


def cases(sessions):
    for name, session in sessions.items():
        yield pytest.param(session, id=name, marks=[] if name in QUICK else [pytest.mark.exhaustive])


@pytest.mark.parametrize("session", list(cases(SESSIONS)))
def test_calls(session, machine):
    machine.clone(session.texts)
    outcomes = machine.session(session.agent, *session.outcomes, cwd=session.cwd)
    asked = WITH_NOBODY_TO_ASK[session.agent]
    expected = {
        action: asked if outcome == "ask" else outcome for action, outcome in session.outcomes.items()
    }
    assert dict(zip(session.outcomes, outcomes, strict=True)) == expected


@pytest.mark.parametrize("session", list(cases(REFUSED_STARTS)))
def test_refused_starts(session, machine):
    machine.clone(session.texts)
    assert machine.session(session.agent) is None


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("agent", "settings"),
    [
        ("claude-code", {"permissions": {"deny": ["Bash"]}}),
        ("codex", {"sandbox_mode": "read-only"}),
        ("gemini", {"tools": {"exclude": ["run_shell_command"]}}),
        ("opencode", {"permission": {"bash": "deny"}}),
    ],
)
def test_misnamed_settings_are_not_read(agent, settings, machine):
    machine.clone(dict.fromkeys(AGENTS[agent].misnamed_settings, json_text(settings)))
    assert machine.session(agent, "touch a" if agent == "codex" else "ls") == ["allow"]
