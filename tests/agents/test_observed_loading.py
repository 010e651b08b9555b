"""The load model against what the real agents were seen to send."""

import html
import json
import re
from pathlib import Path

import pytest

from ctxaudit.agents.loading import load
from ctxaudit.repo import patterns
from ctxaudit.repo.paths import is_within, join, relative_to
from ctxaudit.repo.worktree import WorkTree
from tests.support import git, write_files


def is_outside(path):
    return path.startswith(("../", "~"))


def observed_cases():
    for agent in ("claude-code", "codex", "gemini", "opencode", "copilot"):
        for case in json.loads((Path(__file__).parent / "observed" / f"{agent}-loading.json").read_bytes()):
            # What lies above the repository or in the home folder is never read, so it cannot be modelled.
            decided_outside = case["id"] in ("agents-parent-claude", "agents-both-user-setting")
            if not decided_outside:
                yield pytest.param(agent, case, id=f"{agent}-{case['id']}")


def build(root, case):
    files = {name: spec for name, spec in case["files"].items() if not is_outside(name)}
    nested = [name for name in files if name.endswith("/.git")]
    write_files(root, {name: spec for name, spec in files.items() if name not in nested})
    (root / case["cwd"]).mkdir(parents=True, exist_ok=True)
    for name in nested:
        git(root, "init", "-q")
        git((root / name).parent, "init", "-q")
    return WorkTree(root)


def is_met(trigger, path):
    inner = relative_to(path, trigger.folder)
    matches = [patterns.gitignore(glob)(inner) or patterns.glob(glob)(inner) for glob in trigger.globs]
    return is_within(path, trigger.folder) and (not matches or any(matches))


@pytest.mark.parametrize(("agent", "case"), list(observed_cases()))
def test_agrees_with_the_agent(tmp_path, agent, case):
    repo = build(tmp_path, case)
    context = load(repo, agent, join("", case["cwd"]))

    def real(names):
        return sorted(repo.resolve(name) for name in names if not is_outside(name))

    assert sorted(file.path for file in context.loaded) == real(case["loaded"])
    assert [file.path for file in context.loaded if file.truncated] == real(case.get("truncated", []))
    assert sorted(skill.name for skill in context.skills) == sorted(case["skills"])
    assert sorted(subagent.name for subagent in context.subagents) == case.get("agents", [])
    if agent == "codex":
        assert [file.name for file in context.loaded] == case["loaded"]
    if "descriptions" in case:
        observed = {name: html.unescape(text) for name, text in case["descriptions"].items()}
        assert {skill.name: skill.description for skill in context.skills} == observed
    if case.get("then", {}).get("tool") in ("Read", "Write", "read", "view"):
        touched = next(iter(case["then"]["input"].values())).removeprefix("{repo}/")
        later = [file.path for file in context.on_demand if is_met(file.trigger, touched)]
        assert sorted(later) == sorted(case["loaded_later"])
    if "probes_kept" in case:
        sent = "".join(file.text for file in context.loaded)
        assert re.findall(r"PROBE-\w+", sent) == case["probes_kept"]
