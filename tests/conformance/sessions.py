"""Runs the real agent CLIs against the scripted model, and reports what they did."""

import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.experiment.scripted import ScriptedModel, in_turn
from ctxaudit.repo.worktree import WorkTree
from tests import agent_clis
from tests.support import commit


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

    def first_request(self, agent, cwd=""):
        {"claude-code": self.claude, "codex": self.codex}[agent](cwd=cwd)
        return self.model.requests[0].text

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
