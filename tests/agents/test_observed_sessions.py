"""The models of enforcement against what Gemini CLI, OpenCode and Copilot CLI were seen to do."""

import pytest

from ctxaudit.agents.enforcers import enforcer, setting_faults
from tests.agents.observed_sessions import REFUSED_STARTS, SESSIONS
from tests.support import repo_with


@pytest.mark.parametrize("session", SESSIONS.values(), ids=SESSIONS)
def test_the_model_agrees(session, tmp_path):
    model = enforcer(repo_with(tmp_path, session.texts), session.agent, session.cwd)
    decisions = {action: model.decide(action) for action in session.outcomes}
    unprompted = {action for action, it in decisions.items() if (it.outcome, it.source) == ("ask", "default")}
    assert {
        it: "allow" if it in unprompted else decisions[it].outcome for it in decisions
    } == session.outcomes


@pytest.mark.parametrize("session", REFUSED_STARTS.values(), ids=REFUSED_STARTS)
def test_a_refusal_to_start_is_reported(session, tmp_path):
    (fault,) = setting_faults(repo_with(tmp_path, session.texts))
    assert "refuses to start" in fault.message
