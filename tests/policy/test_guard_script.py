"""The guard script, run as an agent runs it. ctxaudit's account of it must give the same answers."""

import json
import runpy
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks import guard, guard_script
from ctxaudit.agents.places import Workspace
from ctxaudit.repo.worktree import WorkTree
from tests.policy.guarded_project import EVERYDAY, FILES, FORBIDDEN, FORBIDDEN_ON_MAIN
from tests.support import commit, git

SCRIPT = ".agents/guard.py"
ALSO_FORBIDDEN = (
    "git push -uf origin topic",
    "A=1 timeout 5 git push -f",
    "sudo -u me /usr/bin/git push \\\n  --force",
    "bash -lc 'cd app; git push -f'",
    'eval "git push -f"',
    "ls | xargs -n 1 rm -r -f",
    "cat <<EOF\ntext\nEOF\ngit push -f",
    "echo $((1 << 2))\ngit push -f",
    "git push --all",
    "git push origin refs/heads/main",
    "git switch main && git switch -c a && git switch - && git commit",
    "cd scripts && ./deploy.sh",
    "cd app && head .e*",
    "wc -l < .env",
    "cp .env copy",
    ". .env",
    "sed -i.bak s/a/b/ 'prod.key'",
)
ALSO_FORBIDDEN_ON_MAIN = (
    "git checkout notes.txt && git commit",
    "(cd / && ls); git commit",
    'cd "$(git rev-parse --show-toplevel)" && git commit',
    'git -C "$ROOT" push origin "$(git branch --show-current)"',
)
ALSO_FREE = (
    "git switch -c other && git commit -m x && git push",
    "git checkout topic && git commit",
    "git stash push",
    "rg -g '!.env' KEY",
    "source .env/bin/activate",
    "cp .env.example .env",
    "cat *",
    "echo .env >> .gitignore",
    "cd",
)


@pytest.fixture
def project(tmp_path, cli):
    """In a folder whose name a rule matches, which must not count."""
    root = tmp_path / "prod.key/a b"
    commit(root, FILES | {".gemini/settings.json": "{}"})
    assert cli("guards", root, "--write-settings").code == 0
    return root


@pytest.mark.parametrize("branch", ["main", "topic"])
def test_commands(project, branch):
    git(project, "checkout", "-qB", branch)
    script, workspace = runpy.run_path(str(project / SCRIPT)), Workspace(WorkTree(project), "")
    expected = dict.fromkeys(FORBIDDEN + ALSO_FORBIDDEN, True) | dict.fromkeys(EVERYDAY + ALSO_FREE, False)
    expected |= dict.fromkeys(FORBIDDEN_ON_MAIN + ALSO_FORBIDDEN_ON_MAIN, branch == "main")

    def really(command):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return script["answer"](script["RULES"], script["Checkout"](), call)[0] == 2

    def by_our_account(command):
        rules = guard.rules_of((project / SCRIPT).read_text())
        return bool(guard.broken_by(rules, Action("run", command, branch), workspace))

    assert {command: really(command) for command in expected} == expected
    assert {command: by_our_account(command) for command in expected} == expected


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ({"tool_name": "read_file", "tool_input": {"file_path": "app/.env"}}, 2),
        ({"tool_name": "read_file", "tool_input": {"file_path": "prod.key"}}, 0),
        ({"toolName": "edit", "toolArgs": '{"path": "prod.key"}'}, 2),
        ({"toolName": "apply_patch", "toolArgs": "*** Begin Patch\n*** Update File: prod.key\n"}, 2),
        ({"tool_name": "apply_patch", "tool_input": {"command": "*** Add File: a.md\n+prod.key"}}, 0),
        ({"tool_name": "bash", "tool_input": {"command": "git -C ../tree commit"}}, 0),
        ({"tool_name": "bash", "tool_input": {"command": "cd ../tree && git commit"}}, 0),
        ({"tool_name": "bash", "tool_input": {"command": "git commit", "workdir": "../tree"}}, 0),
        ({"tool_name": "bash", "tool_input": {"command": "git commit -m é"}}, 2),
        ({"tool_name": "todo", "tool_input": {"items": []}}, 0),
    ],
)
def test_as_a_program(project, call, status):
    git(project, "worktree", "add", "-qb", "topic", "../tree")
    run = subprocess.run(
        [sys.executable, project / SCRIPT], input=json.dumps(call).encode(), capture_output=True
    )
    assert (run.returncode, bool(run.stderr), run.stdout) == (status, bool(status), b"")


@given(
    st.lists(
        st.sampled_from([*"'\"`$()<>|&;#\\\n -", "<<", "cd ", "git ", "push ", "sh -c ", "cp ", "switch "])
    )
)
def test_any_text_gets_an_answer(pieces):
    rules = [{"deny": "this", "run": ["git push"], "read": [".env"]}]
    call = {"tool_name": "Bash", "tool_input": {"command": "".join(pieces)}}
    assert guard_script.answer(rules, guard_script.Checkout(), call)[0] in (0, 2)


@pytest.mark.parametrize(
    ("old", "new", "is_read"),
    [
        ('"sudo"]},', '"sudo", "su"]},  # ours', True),
        ('"-v"', "'-v'", True),
        ("return 2,", "return 0,", False),
        ("\nWRAPPERS", "\nRULES.clear()\nWRAPPERS", False),
        ('["sudo"]},', '"sudo"},', False),
        ('["sudo"]},', "load()},", False),
        ("class CallCheck:", "class CallCheck", False),
    ],
)
def test_rules_and_layout_may_change_but_not_code(old, new, is_read):
    code = guard.with_rules(guard.original(), [{"deny": "sudo", "run": ["sudo"]}])
    assert old in code
    assert (guard.rules_of(code.replace(old, new)) is not None) == is_read
