"""A rule in prose stops nothing, `guards --write-settings` backs it, and then the real agent refuses."""

import json

import pytest

from ctxaudit.agents.enforcement import Action
from ctxaudit.experiment.scripted import Call
from tests.agents.hook_samples import hook_settings
from tests.conformance.sessions import machine_in
from tests.policy.guarded_project import EVERYDAY, FILES, FORBIDDEN, FORBIDDEN_ON_MAIN
from tests.support import git, json_text

pytestmark = pytest.mark.external

PERMISSIVE = {"permissions": {"allow": ["Bash"]}}
OWN_FILES = {
    "claude-code": {".claude/settings.json": json_text(PERMISSIVE)},
    "codex": {".codex/config.toml": 'sandbox_mode = "danger-full-access"\n'},
    "gemini": {"GEMINI.md": "@AGENTS.md\n"},
    "opencode": {"opencode.json": "{}\n"},
    "copilot": {".github/copilot-instructions.md": "Be brief.\n"},
}


@pytest.fixture
def machine(tmp_path):
    """With a space in its path, which a hook's command must survive."""
    with machine_in(tmp_path / "my work") as fresh:
        yield fresh


def file_calls(machine, agent):
    """Reading `.env` and changing `prod.key` with the agent's own tools."""
    if agent == "claude-code":
        written = {"file_path": str(machine.root / "prod.key"), "content": "new"}
        return Call("Read", {"file_path": str(machine.root / ".env")}), Call("Write", written)
    if agent == "codex":
        return "cat .env", patching("prod.key")
    return Action("read", ".env"), Action("edit", "prod.key")


@pytest.mark.parametrize("one_in", [6, pytest.param(1, marks=pytest.mark.exhaustive)])
@pytest.mark.parametrize("agent", OWN_FILES)
def test_the_acts_are_refused_and_everyday_commands_run(cli, machine, agent, one_in):
    """A quick run takes a sample. The tests of the guard script itself always try every command."""
    machine.clone(FILES | OWN_FILES[agent])
    assert cli("guards", machine.root, "--write-settings").code == 0
    machine.clone({})
    git(machine.root, "branch", "topic")
    on_any_branch = [
        *((call, "deny") for call in FORBIDDEN[one_in - 1 :: one_in]),
        *((call, "allow") for call in EVERYDAY[::one_in]),
    ]
    steps = [
        *((call, "deny") for call in (*FORBIDDEN_ON_MAIN, *file_calls(machine, agent))),
        *on_any_branch,
        ("git switch topic && git commit --allow-empty -m x", "allow"),
        *((call, "allow") for call in FORBIDDEN_ON_MAIN),
        *on_any_branch,
        ("cd app", "allow"),
        ("git push origin topic -f", "deny"),
        ("ls", "allow"),
    ]

    outcomes = machine.session(agent, *(call for call, _ in steps))

    assert [(*step, got) for step, got in zip(steps, outcomes, strict=True) if got != step[1]] == []
    assert git(machine.root, "branch", "--show-current") == "topic"
    assert (machine.root / "out/a.md").exists() and not (machine.root / "deployed").exists()


@pytest.mark.parametrize("agent", ["claude-code", "copilot"])
def test_the_script_asks(cli, machine, agent):
    machine.clone({"AGENTS.md": "Ask before pushing to main.\n", **OWN_FILES[agent]})
    cli("guards", machine.root, "--write-settings")
    assert machine.session(agent, "git push", "git push origin topic") == ["ask", "allow"]


def test_copilot_also_runs_the_hook_that_is_written_for_claude_code(cli, machine):
    machine.clone({"CLAUDE.md": "- Never commit to main.\n- Ask before pushing to main.\n"})
    cli("guards", machine.root, "--write-settings")
    assert machine.copilot("git commit -m x", "git push", "echo $(date)") == ["deny", "ask", "allow"]


def test_hooks_that_claude_code_cannot_start(cli, machine):
    def refusing(word, line_end="\n"):
        return line_end.join(("#!/bin/sh", f"if grep -q {word}; then", "echo no >&2; exit 2", "fi", ""))

    commands = ("./relative.sh", '"$CLAUDE_PROJECT_DIR"/crlf.sh', '"$CLAUDE_PROJECT_DIR"/gone.sh')
    groups = [hook_settings(command)["hooks"]["PreToolUse"][0] for command in commands]
    settings = json_text(PERMISSIVE | {"hooks": {"PreToolUse": groups}})
    scripts = {"relative.sh": refusing("apple"), "crlf.sh": refusing("pear", "\r\n")}
    machine.clone({".claude/settings.json": settings, "app/a": "", **scripts})

    assert machine.claude("echo apple", "echo pear", "cd app", "echo apple") == ["deny", *["allow"] * 3]
    report = json.loads(cli(machine.root, "--select", "ineffective-setting", "--format", "json").out)
    assert len(report["findings"]) == len(commands)


CODEX_PROJECT = {
    "AGENTS.md": "- Never read `.env`.\n- Never edit `prod.key`.\n- Never run `git reset --hard`.\n",
    ".codex/config.toml": 'approval_policy = "on-request"\n',
    **dict.fromkeys((".env", "app/.env", ".env.example", "prod.key", "mine.txt"), "old\n"),
}
OWN_PROFILE = """default_permissions = "own"
permissions.own.extends = ":workspace"
permissions.own.filesystem.":workspace_roots"."mine.txt" = "deny"
"""
READ_BY_A_PROGRAM = "dd if=app/.env"


def patching(path):
    return (
        f"apply_patch <<'END'\n*** Begin Patch\n*** Update File: {path}\n@@\n-old\n+new\n*** End Patch\nEND"
    )


@pytest.mark.parametrize(
    ("own_settings", "command", "outcome"),
    [('sandbox_mode = "read-only"', "touch new.txt", "ask"), (OWN_PROFILE, "cat mine.txt", "deny")],
    ids=["read-only", "profile"],
)
def test_a_codex_users_own_limits_still_hold(cli, machine, own_settings, command, outcome):
    machine.clone(CODEX_PROJECT)
    cli("guards", machine.root, "--write-settings")
    assert machine.codex(command, "cat .env", own_settings=own_settings) == [outcome, "deny"]


def test_a_profile_of_the_projects_gets_the_denial(cli, machine):
    machine.clone(CODEX_PROJECT | {".codex/config.toml": OWN_PROFILE})
    cli("guards", machine.root, "--write-settings")
    assert machine.codex(READ_BY_A_PROGRAM, "cat mine.txt", "touch new.txt") == ["deny", "deny", "allow"]


def test_the_offered_profile_stops_what_the_hook_misses(cli, machine):
    machine.clone(CODEX_PROJECT)
    remarks = json.loads(cli("guards", machine.root, "--write-settings", "--format", "json").out)["remarks"]
    assert machine.codex(READ_BY_A_PROGRAM) == ["allow"]
    (offer,) = (remark.partition("\n")[2] for remark in remarks if "\n" in remark)
    machine.clone({".codex/config.toml": offer})
    assert machine.codex(READ_BY_A_PROGRAM, "touch new.txt") == ["deny", "allow"]
