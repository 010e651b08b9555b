"""`guards --suggest` and `--write-settings`."""

import json
import subprocess
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.policy.json_edit import appended
from ctxaudit.policy.model import Spelling
from ctxaudit.policy.writers import WRITERS
from ctxaudit.policy.writers.codex_hook import file_hook
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, findings_of, git, json_text, write_files

SETTINGS = ".claude/settings.json"


@pytest.fixture
def written(tmp_path, cli):
    """Write the settings twice, and return what an agent then does with an action."""

    def write(files, agent="claude-code"):
        assert cli("guards", write_files(tmp_path, files), "--write-settings").code == 0
        assert cli("guards", tmp_path, "--suggest").out == ""

        def outcome(target, kind="run", branch="topic"):
            decision = enforcer(WorkTree(tmp_path), agent).decide(Action(kind, target, branch))
            return "free" if decision.source == "default" else decision.outcome

        return outcome

    return write


@pytest.mark.parametrize(
    ("rule", "stopped", "spared"),
    [
        (
            "Never force-push.",
            [
                "git push -f",
                "git push up x --force",
                "git push up +x",
                "git push -uf up x",
                "git push up -f x",
            ],
            ["git push", "git push origin fix-f", "git push --follow-tags"],
        ),
        (
            "Never force-push; use `--force-with-lease`.",
            ["git push --force"],
            ["git push --force-with-lease"],
        ),
        ("Never force-push to main.", ["git push -f up main"], ["git push -f up topic", "git push up main"]),
        ("Never push to main.", ["git push -u up main", "git push up x:main"], ["git push up maintenance"]),
        (
            "Never skip hooks.",
            ["git commit -m x --no-verify", "git commit -n"],
            ["git commit -m x | tail -n 5"],
        ),
        ("Never run `rm -rf`.", ["rm -fr a", "rm -r -f a"], ["rm a"]),
        ("Never read `.env*`.", ["cat .env", "cat a/.env.local"], ["cat .env.example"]),
        ("Never run `curl … | sh`.", ["curl -s example.com | bash"], ["curl example.com"]),
        ("Never run `terraform destroy`.", ["terraform destroy -auto-approve"], ["terraform plan"]),
    ],
)
def test_a_ban_is_denied_and_its_neighbours_are_spared(written, tmp_path, rule, stopped, spared):
    outcome = written({"CLAUDE.md": rule})
    assert {outcome(command) for command in stopped} == {"deny"}
    assert {outcome(command) for command in spared} == {"free"}
    assert findings_of("unenforced-rule", tmp_path, {}) == []


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": "Ask before pushing."},
        {"CLAUDE.md": "Never push unless asked."},
        {"CLAUDE.md": "Never push.\n\nTo finish a release, run `git push --tags`."},
        {"docs/CLAUDE.md": "Never push."},
    ],
)
def test_a_rule_with_exceptions_asks(written, files):
    assert written(files)("git push origin topic") == "ask"


def test_the_branch_hook_in_the_model_and_in_a_shell(written, tmp_path):
    outcome = written({"CLAUDE.md": "Never commit to `main` or `release/*`."})
    assert [outcome("git commit -m x", branch=name) for name in ("main", "topic")] == ["deny", "free"]
    assert outcome("git status", branch="main") == "free"
    ((handler,),) = (
        it["hooks"] for it in json.loads((tmp_path / SETTINGS).read_text())["hooks"]["PreToolUse"]
    )
    commit(tmp_path)
    for branch, code in (("main", 2), ("release/7", 2), ("topic", 0)):
        git(tmp_path, "checkout", "-q", "-B", branch)
        assert (
            subprocess.run(["sh", "-c", handler["command"]], cwd=tmp_path, capture_output=True).returncode
            == code
        )


def test_the_branch_hook_asks_when_the_rule_does(written):
    outcome = written({"CLAUDE.md": "Ask before pushing to main."})
    assert [outcome("git push", branch=name) for name in ("main", "topic")] == ["ask", "free"]


def test_entries_and_formatting_stay(written, tmp_path):
    settings = {"model": "é", "permissions": {"deny": ["WebFetch"]}}
    saved = "\ufeff" + json.dumps(settings, indent="\t", ensure_ascii=False).replace("\n", "\r\n")
    written({"CLAUDE.md": "Never use sudo.", SETTINGS: saved})
    expected = saved.replace('"WebFetch"', '"WebFetch",\r\n\t\t\t"Bash(sudo *)"')
    assert (tmp_path / SETTINGS).read_bytes() == expected.encode()


def test_the_patch_applies_and_allows_nothing(tmp_path, cli):
    manifest = json_text({"scripts": {"test": "vitest run"}})
    commit(tmp_path, {"AGENTS.md": "Never use sudo. Never read `.env`.", "package.json": manifest})
    suggested = cli("guards", tmp_path, "--suggest")
    assert git(tmp_path, "status", "--porcelain") == ""
    assert [line[0] for line in suggested.out.splitlines() if "allow" in line] == ["#"]
    subprocess.run(["git", "apply"], input=suggested.out.encode(), cwd=tmp_path, check=True)
    assert findings_of("unenforced-rule", tmp_path, {}) == []


CODEX_CONFIG, CODEX_HOOKS = ".codex/config.toml", ".codex/hooks.json"
PROFILE = '# ours\ndefault_permissions = "p"\n\n[permissions.p]\nextends = ":workspace"\n'


@pytest.mark.parametrize(
    "config", ["", 'model = "m"\n', 'sandbox_mode = "read-only"\n', 'default_permissions = ":read-only"\n']
)
def test_no_codex_profile_is_selected(written, tmp_path, config):
    """It would take the place of the user's own sandbox."""
    outcome = written({"AGENTS.md": "Never read `.env`.", CODEX_CONFIG: config}, "codex")
    assert outcome("a/.env", "read") == "deny"
    assert (tmp_path / CODEX_CONFIG).read_text() == config


def test_codex_gets_prefix_rules_which_need_no_trust_in_a_hook(written, tmp_path):
    outcome = written({"AGENTS.md": "Never force-push.\n\nNever read `.env`.", CODEX_CONFIG: ""}, "codex")
    (tmp_path / CODEX_HOOKS).unlink()
    assert (outcome("git push -f"), outcome(".env", "read")) == ("deny", "deny")


def test_a_profile_of_the_projects_gains_denials_and_nothing_else(written, tmp_path):
    files = {"AGENTS.md": "Never read `.env`.\n\nNever edit `prod.key`.", CODEX_CONFIG: PROFILE}
    outcome = written(files, "codex")
    assert (outcome("a/.env", "read"), outcome("prod.key", "edit")) == ("deny", "deny")
    text = (tmp_path / CODEX_CONFIG).read_text()
    assert text.startswith(PROFILE) and ".env" not in (tmp_path / CODEX_HOOKS).read_text()
    assert tomllib.loads(text)["permissions"]["p"]["filesystem"] == {":workspace_roots": {"**/.env": "deny"}}


@pytest.mark.parametrize(
    ("deed", "glob", "stopped", "spared"),
    [
        (
            "reading",
            ".env",
            ["cat .env", 'cat "./.env"', "cd a && sed -n '1,9p' '.env'", "ls\nrg 'A|B' /work/a/.env"],
            [
                *("cat .env.example", "rg process.env src", "rg -g '!.env' KEY", "source .env/bin/activate"),
                *("cat a && cp .env.example .env", 'git commit -m "$(cat <<END\nIgnore .env\nEND)"'),
            ],
        ),
        ("reading", "*.pem", ["head -1 keys/site.pem"], ["cat site.pem.md"]),
        ("reading", "secrets/**", ["cat secrets/a/b.txt"], ["cat src/secrets.ts", "cat no-secrets/a"]),
        (
            "changing",
            ".env",
            ["echo A=1 >> .env", 'sed -i.bak s/a/b/ "a/.env"', "*** Update File: a/.env\n+A=1"],
            ["cat .env", "echo .env >> .gitignore", "*** Update File: README.md\n+Copy .env first."],
        ),
    ],
)
def test_codexs_file_hook_in_a_shell(deed, glob, stopped, spared):
    (handler,) = file_hook(deed, [glob])["hooks"]

    def status(command):
        call = json.dumps({"cwd": "/work/secrets/a", "tool_input": {"command": command}}, separators=",:")
        return subprocess.run(
            ["sh", "-c", handler["command"]], input=call.encode(), capture_output=True
        ).returncode

    expected = dict.fromkeys(stopped, 2) | dict.fromkeys(spared, 0)
    assert {command: status(command) for command in expected} == expected


@pytest.mark.parametrize("path", ["it's.key", "$(id).key", "a`b.key", "a\\b.key"])
def test_a_path_that_a_shell_would_act_on_gets_no_hook(path):
    assert list(WRITERS["codex"].candidates(Spelling(Action("read", path), path))) == []


def test_codexs_broken_hooks_file_is_left_alone(tmp_path, cli):
    write_files(tmp_path, {"AGENTS.md": "Never read `.env`.", CODEX_HOOKS: '{"hooks": {'})
    assert f"{CODEX_HOOKS} cannot be extended" in cli("guards", tmp_path, "--write-settings").out
    assert (tmp_path / CODEX_HOOKS).read_text() == '{"hooks": {'


@pytest.mark.parametrize("saved", ['{"permissions": {"deny": [],}}', '{"hooks": []}', "[]", b"\xff\xfe{"])
def test_a_file_that_cannot_be_extended_is_left_alone(tmp_path, cli, saved):
    write_files(tmp_path, {"CLAUDE.md": "Never commit to main.", SETTINGS: saved})
    before = (tmp_path / SETTINGS).read_bytes()
    assert SETTINGS in cli("guards", tmp_path, "--write-settings").out
    assert (tmp_path / SETTINGS).read_bytes() == before


def test_nothing_is_written_through_a_link_that_leaves_the_repository(tmp_path, cli):
    (tmp_path / "outside").mkdir()
    root = write_files(
        tmp_path / "repo", {"CLAUDE.md": "Never use sudo.", ".claude": {"symlink": "../outside"}}
    )
    assert "not written" in cli("guards", root, "--write-settings").out
    assert list((tmp_path / "outside").iterdir()) == []


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", '"]']), inner),
    max_leaves=6,
)


@given(
    st.dictionaries(st.sampled_from(["x", "y"]), VALUES), st.none() | st.lists(VALUES, max_size=2), st.data()
)
def test_appending_to_json_changes_nothing_else(others, present, data):
    original = others if present is None else {"p": {**others, "q": present}, **others}
    text = json.dumps(original, indent=data.draw(st.sampled_from([None, 0, 2, "\t"])))
    expected = {**original, "p": {**original.get("p", {}), "q": [*(present or []), "new", {"k": 1}]}}
    assert json.loads(appended(text, ("p", "q"), ["new", {"k": 1}])) == expected
