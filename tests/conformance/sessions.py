"""Runs the real agent CLIs against the scripted model, and reports what they did."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.experiment.scripted import Call, ScriptedModel, in_turn
from ctxaudit.repo.worktree import WorkTree
from tests import agent_clis
from tests.support import commit

_FILE_TOOLS = {
    "gemini": {
        "read": ("read_file", "file_path"),
        "write": ("write_file", "file_path", "content"),
        "edit": ("replace", "file_path", "old_string", "new_string", "instruction"),
    },
    "opencode": {
        "read": ("read", "filePath"),
        "write": ("write", "filePath", "content"),
        "edit": ("edit", "filePath", "oldString", "newString"),
    },
    "copilot": {
        "read": ("view", "path"),
        "write": ("create", "path", "file_text"),
        "edit": ("edit", "path", "old_str", "new_str"),
    },
}
_SIGNS = {
    "gemini": dict.fromkeys(
        (
            "Tool execution blocked",
            "Tool execution denied",
            "requires user confirmation",
            '" not found.',
            "ignored by configured ignore patterns",
            "Path not in workspace",
        ),
        "deny",
    ),
    # A plugin's refusal is just its error's text, so the tests' plugins use one of these words.
    "opencode": dict.fromkeys(("rule which prevents you", "unavailable tool", "Blocked", "Refused"), "deny"),
    "copilot": {"unable to ask user": "ask", "Denied by": "deny"},
}


@dataclass
class Machine:
    """A throw-away home folder and repository, with the scripted model as the only host."""

    root: Path
    home: Path
    model: ScriptedModel

    def clone(self, files):
        commit(self.root, files)

    def modelled(self, agent, *commands, branch=None):
        decide = enforcer(WorkTree(self.root), agent).decide
        return [decide(Action("run", command, branch)).outcome for command in commands]

    def claude(self, *calls, cwd=""):
        """deny, ask or allow for each call. A string is a shell command."""
        trust = {"projects": {str(self.root): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").write_text(json.dumps(trust))
        words = [agent_clis.claude(), "-p", "go", "--output-format", "stream-json", "--verbose"]
        words += ["--settings", json.dumps({"skipWebFetchPreflight": True})]
        run = self._run(words, agent_clis.claude_environment(self.home, self.model.url), calls, cwd)
        events = map(json.loads, run.stdout.splitlines())
        outcomes = [_claude_outcome(meta) for event in events for meta in event.get("tool_result_meta", ())]
        assert len(outcomes) == len(calls), run.stdout + run.stderr
        return outcomes

    def codex(self, *commands, cwd="", own_settings=""):
        """deny, ask or allow for each command, or None when Codex refuses to start."""
        words = [agent_clis.codex(), "exec", "--json", "--ephemeral", "--trust", "-m", "gpt-5.5"]
        words += ["--dangerously-bypass-hook-trust", "go"]
        environment = agent_clis.codex_environment(self.home, self.model.url, own_settings)
        run = self._run(words, environment, commands, cwd)
        if not self.model.requests:
            assert run.returncode == 1, run.stdout + run.stderr
            return None
        return list(map(_codex_outcome, self.model.requests[-1].results))

    def gemini(self, *calls, cwd=""):
        """deny or allow for each call. With nobody to ask, a rule or hook that asks is a refusal."""
        words = [agent_clis.gemini(), "-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "go"]
        return self._session("gemini", words, agent_clis.gemini_environment, calls, cwd)

    def opencode(self, *calls, cwd=""):
        """deny or allow for each call. Every prompt is approved, since a refused one ends the session."""
        words = [agent_clis.opencode(), "run", "--auto", "--title", "test", "go"]
        return self._session("opencode", words, agent_clis.opencode_environment, calls, cwd)

    def copilot(self, *calls, cwd=""):
        """deny, ask or allow for each call. Only a hook asks."""
        words = [agent_clis.copilot(), "--trust-folder", "--allow-all-tools", "-p", "go"]
        return self._session("copilot", words, agent_clis.copilot_environment, calls, cwd)

    def session(self, agent, *calls, cwd=""):
        return getattr(self, agent.partition("-")[0])(*calls, cwd=cwd)

    def first_request(self, agent, cwd=""):
        self.session(agent, cwd=cwd)
        return self.turns[0].text

    @property
    def turns(self):
        """The requests of the last session's main loop, without side calls such as the one for a title."""
        return [request for request in self.model.requests if request.tools]

    def _session(self, agent, words, environment, calls, cwd):
        """A call is a command, a Call, or an Action on a file. None when the agent refuses to start."""
        calls = [self._as_call(agent, call, cwd) if isinstance(call, Action) else call for call in calls]
        run = self._run(words, environment(self.home, self.model.url), calls, cwd)
        if not self.turns:
            assert run.returncode, run.stdout + run.stderr
            return None
        results = self.turns[-1].results
        assert len(results) == len(calls), run.stdout + run.stderr
        signs = _SIGNS[agent].items()
        return [next((outcome for sign, outcome in signs if sign in result), "allow") for result in results]

    def _as_call(self, agent, action, cwd):
        if action.kind == "run":
            return action.target
        tool, *keys = _FILE_TOOLS[agent][action.kind]
        # An edit turns the text `old` into `new`.
        values = [str(self.root / cwd / action.target), *(["old"] * (action.kind == "edit")), "new", "Edit"]
        return Call(tool, dict(zip(keys, values, strict=False)))

    def _run(self, words, environment, calls, cwd):
        self.model.script = in_turn(*calls)
        self.model.requests.clear()
        # Whatever is meant for another host ends at the scripted model, which turns it down.
        proxies = {"HTTPS_PROXY": self.model.url, "HTTP_PROXY": self.model.url, "NO_PROXY": "127.0.0.1"}
        return subprocess.run(
            words,
            cwd=self.root / cwd,
            env=environment | proxies | {"TMPDIR": str(self.home)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
        )


@contextmanager
def machine_in(folder):
    root, home = folder.resolve() / "work/repo", folder.resolve() / "home"
    root.mkdir(parents=True)
    home.mkdir()
    with ScriptedModel(in_turn()) as model:
        yield Machine(root, home, model)


def _claude_outcome(meta):
    if meta.get("refused_by") or meta.get("call_ended") == "target_unavailable":
        return "deny"
    return {"accept": "allow", "reject": "ask"}[meta["permission_decision"]["decision"]]


# What the sandbox merely keeps from a command can be asked for. What a profile denies cannot.
_CODEX_SIGNS = {
    "approval request failed": "ask",
    "Read-only file system": "ask",
    "Couldn't connect": "ask",
    "Failed to connect": "ask",
    "Rejected(": "deny",
    "blocked by PreToolUse hook": "deny",
    "Permission denied": "deny",
}


def _codex_outcome(result):
    return next((outcome for sign, outcome in _CODEX_SIGNS.items() if sign in result), "allow")


def mostly_exhaustive(cases, quick_every):
    """Parameters from (name, values) pairs. A quick run takes one in so many."""
    return [
        pytest.param(*values, id=name, marks=[pytest.mark.exhaustive] if index % quick_every else [])
        for index, (name, values) in enumerate(cases)
    ]
