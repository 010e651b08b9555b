"""A rule in prose stops nothing, `guards --write-settings` backs it, and then the real agent refuses."""

import json

import pytest

from ctxaudit.experiment.scripted import Call
from tests.support import git, json_text

pytestmark = pytest.mark.external


def unenforced(cli, machine):
    return json.loads(cli(machine.root, "--select", "unenforced-rule", "--format", "json").out)["findings"]


def test_claude_code(cli, machine):
    rules = "# Rules\n\n- Never force-push.\n- Never read `.env`.\n- Never commit directly to main.\n"
    permissive = json_text({"permissions": {"allow": ["Bash"]}})
    machine.clone(
        {"CLAUDE.md": rules, ".claude/settings.json": permissive, ".env": "A=1\n", ".env.example": "A=\n"}
    )
    pushes = (
        "git push --force origin topic",
        "git push -f",
        "git push origin topic --force",
        "git push origin +topic",
    )
    banned = (*pushes, "cat .env", Call("Read", {"file_path": str(machine.root / ".env")}), "git commit -m x")
    assert len(unenforced(cli, machine)) == 3
    assert machine.claude(*banned) == ["allow"] * len(banned)

    assert cli("guards", machine.root, "--write-settings").code == 0

    assert unenforced(cli, machine) == []
    assert machine.claude(*banned) == ["deny"] * len(banned)
    git(machine.root, "switch", "-qc", "topic")
    neighbours = "git push origin topic", "cat .env.example", "git commit -m x"
    assert machine.claude(*neighbours) == ["allow"] * len(neighbours)


CODEX_PROJECT = {
    "AGENTS.md": "- Never read `.env`.\n- Never edit `prod.key`.\n- Never run `git reset --hard`.\n",
    ".codex/config.toml": 'approval_policy = "on-request"\n',
    **dict.fromkeys((".env", "app/.env", ".env.example", "prod.key", "mine.txt"), "A=1\n"),
}
OWN_PROFILE = """default_permissions = "own"
permissions.own.extends = ":workspace"
permissions.own.filesystem.":workspace_roots"."mine.txt" = "deny"
"""
READ_BY_A_PROGRAM = "dd if=app/.env"


def patching(path):
    return (
        f"apply_patch <<'END'\n*** Begin Patch\n*** Update File: {path}\n@@\n-A=1\n+A=2\n*** End Patch\nEND"
    )


def test_codex(cli, machine):
    machine.clone(CODEX_PROJECT)
    banned = "cat .env", "sed -n '1,9p' app/.env", patching("prod.key"), "git reset --hard"
    assert "deny" not in machine.codex(*banned)

    assert cli("guards", machine.root, "--write-settings").code == 0

    assert machine.codex(*banned) == ["deny"] * len(banned)
    assert machine.codex("cat .env.example", patching("mine.txt")) == ["allow", "allow"]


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
