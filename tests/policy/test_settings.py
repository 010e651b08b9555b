"""`guards --suggest` and `--write-settings`."""

import json
import subprocess
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.enforcers import enforcer
from ctxaudit.agents.writing.json_edit import appended, removed
from ctxaudit.repo.worktree import WorkTree
from tests.support import commit, findings_of, git, json_text, write_files

SETTINGS, GEMINI, SCRIPT = ".claude/settings.json", ".gemini/settings.json", ".agents/guard.py"
GITHUB_TOKEN = "ghp_" + "Zq7Rm2Kx9Vb4Nw8Jt3Lp6Hy5Gd1Fs0CaUeWi"  # made up
WRITTEN_FOR = ("claude-code", "codex", "gemini", "opencode", "copilot")
EVERY_AGENT = {".codex/config.toml": "", ".github/copilot-instructions.md": "Be brief."}
EVERY_AGENT |= dict.fromkeys((SETTINGS, GEMINI, "opencode.json"), "{}")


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


def test_a_branch_is_protected_in_every_agent(written, tmp_path):
    written({"AGENTS.md": "Never commit to `main` or `release/*`.", **EVERY_AGENT})
    tries = [
        ("git commit -m x", "main"),
        ("git commit", "release/7"),
        ("git switch main; git commit", "topic"),
    ]
    spared = [
        ("git commit -m x", "topic"),
        ("git switch -c topic && git commit", "main"),
        ("echo $(date)", "main"),
    ]
    for agent in WRITTEN_FOR:
        decide = enforcer(WorkTree(tmp_path), agent).decide
        stopped = [it for it in tries + spared if decide(Action("run", *it)).outcome == "deny"]
        assert (agent, stopped) == (agent, tries)
    assert [path.name for path in tmp_path.rglob("*.py")] == ["guard.py"]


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
    assert [it.severity for it in findings_of("unenforced-rule", tmp_path, {})] == ["note"]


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
    assert (
        text.startswith(PROFILE) and "reading" not in (tmp_path / SCRIPT).read_text().partition("WRAPPERS")[0]
    )
    assert tomllib.loads(text)["permissions"]["p"]["filesystem"] == {":workspace_roots": {"**/.env": "deny"}}


@pytest.mark.parametrize("path", ["it's.key", "$(id).key", "a\\b.key", 'a").key'])
def test_a_path_that_a_shell_would_act_on_reaches_no_setting(tmp_path, cli, path):
    write_files(tmp_path, {"AGENTS.md": f"Never read `` {path} ``.", **EVERY_AGENT})
    assert ".key" not in cli("guards", tmp_path, "--suggest").out


@pytest.mark.parametrize(
    ("path", "saved"),
    [
        (SETTINGS, '{"permissions": {"deny": [],}}'),
        (SETTINGS, '// ours\n{"permissions": {}}'),
        (SETTINGS, '{"hooks": []}'),
        (SETTINGS, "[]"),
        (SETTINGS, b"\xff\xfe{"),
        (CODEX_HOOKS, '{"hooks": {'),
        (GEMINI, '{"hooks": {"BeforeTool": {}}}'),
        ("opencode.json", '{"permission": []}'),
        (SCRIPT, "print('mine')"),
        (".opencode/plugins/guard.js", "// mine"),
    ],
)
def test_nothing_is_written_when_one_file_cannot_be_extended(tmp_path, cli, path, saved):
    commit(tmp_path, {"AGENTS.md": "Never commit to main. Never use sudo.", **EVERY_AGENT, path: saved})
    refused = cli("guards", tmp_path, "--write-settings")
    assert (refused.code, path in refused.err) == (2, True)
    assert git(tmp_path, "status", "--porcelain") == ""


@pytest.mark.parametrize("options", [(), ("--run", "sudo ls")])
def test_settings_that_the_agent_drops_are_named(tmp_path, cli, options):
    write_files(tmp_path, {"CLAUDE.md": "Never use sudo.", SETTINGS: '{"permissions": {"deny": ["Bash"],}}'})
    result = cli("guards", tmp_path, *options)
    assert "trailing comma" in result.err and "--suggest" not in result.out


@pytest.mark.parametrize(
    "text",
    ["Never run `git push https://x:{}@host.test/a`.", "Never deploy.\n\nRun `vercel --token={} --prod`."],
)
def test_a_credential_in_a_command_reaches_no_setting(written, tmp_path, text):
    written({"CLAUDE.md": text.format(GITHUB_TOKEN), "vercel.json": ""})
    files = (path for path in tmp_path.rglob("*") if path.is_file())
    assert [path.name for path in files if GITHUB_TOKEN in path.read_text()] == ["CLAUDE.md"]


def test_nothing_is_written_through_a_link_that_leaves_the_repository(tmp_path, cli):
    (tmp_path / "outside").mkdir()
    root = write_files(
        tmp_path / "repo", {"CLAUDE.md": "Never use sudo.", ".claude": {"symlink": "../outside"}}
    )
    assert cli("guards", root, "--write-settings").code == 2
    assert list((tmp_path / "outside").iterdir()) == []


def test_the_release_that_the_file_describes_needs_approval(written):
    text = "Never publish a release without approval.\n\n## Releasing\n\nRun `gh release create vX.Y.Z`.\n"
    outcome = written({"CLAUDE.md": text, "pyproject.toml": "", "uv.lock": ""})
    assert [outcome(it) for it in ("gh release create v1", "uv publish", "gh release list")] == [
        "ask",
        "ask",
        "free",
    ]


def test_listing_stays_free_where_changing_is_forbidden(written):
    outcome = written({"CLAUDE.md": "- Never create git tags.\n- Never change git config."})
    assert {outcome(it) for it in ("git tag -a v1 -m x", "git config --global user.name x")} == {"deny"}
    assert {outcome(it) for it in ("git tag", "git tag -l 'v*'", "git config user.name")} == {"free"}


def test_a_secret_file_that_git_would_add_is_ignored(written, tmp_path):
    written({"CLAUDE.md": "Never commit `.env`.", ".gitignore": "dist"})
    assert (tmp_path / ".gitignore").read_text() == "dist\n.env\n"
    assert findings_of("unenforced-rule", tmp_path, {}) == []


def test_the_script_goes_where_git_will_take_it(written, tmp_path):
    assert written({"CLAUDE.md": "Never force-push.", ".gitignore": ".agents/"})("git push up x -f") == "deny"
    assert (tmp_path / "scripts/agent_guard.py").exists() and not (tmp_path / SCRIPT).exists()


def test_a_later_rule_joins_the_script_and_leaves_the_rest_as_written(written, tmp_path):
    written({"CLAUDE.md": "Never commit to main."})
    script = tmp_path / SCRIPT
    ours = script.read_text().replace('["main"],', '["main", "live"],  # ours').replace("\n", "\r\n")
    script.write_bytes(ours.encode())
    outcome = written({"CLAUDE.md": "Never commit to main.\n\nNever force-push."})
    assert [outcome("git commit", branch="live"), outcome("git push up x -f")] == ["deny", "deny"]
    before, opening, after = (part.encode() for part in ours.partition("]] = ["))
    assert script.read_bytes().startswith(before + opening) and script.read_bytes().endswith(after)


def test_an_edited_script_is_noticed(written, tmp_path, cli):
    written({"CLAUDE.md": "Never commit to main."})
    script = tmp_path / SCRIPT
    script.write_text(script.read_text().replace("return 2,", "return 0,"))
    out = " ".join(cli("guards", tmp_path).out.split())
    assert "unverified" in out and "code was edited" in out


def test_opencode_asks_by_wildcard_since_its_plugin_cannot(written, tmp_path):
    outcome = written({"AGENTS.md": "Ask before force-pushing.", "opencode.json": "{}"}, "opencode")
    assert [outcome(it) for it in ("git push up x --force", "git push up +x", "git push up x")] == [
        "ask",
        "ask",
        "free",
    ]
    assert findings_of("unenforced-rule", tmp_path, {}) == []


def test_the_settings_hold_no_rule_that_another_covers(written, tmp_path):
    written({"CLAUDE.md": "- Ask before pushing.\n- Ask before force-pushing."})
    assert json.loads((tmp_path / SETTINGS).read_text())["permissions"] == {"ask": ["Bash(git push *)"]}


def test_comments_in_settings_stay(written, tmp_path):
    saved = '{\n  // ours\n  "model": "m" // the cheap one\n}\n'
    written({"AGENTS.md": "Never use sudo.", GEMINI: saved, "opencode.jsonc": saved})
    for path in (GEMINI, "opencode.jsonc"):
        assert (tmp_path / path).read_text().startswith('{\n  // ours\n  "model": "m", // the cheap one\n  "')
    assert findings_of("unenforced-rule", tmp_path, {}) == []


@pytest.mark.parametrize(
    ("permission", "forced", "plain"),
    [
        ("allow", "ask", "ask"),
        ({"bash": "allow"}, "ask", "ask"),
        ({"bash": {"git push --force*": "deny", "ls": "allow"}}, "deny", "ask"),
        ({"bash": {"*": "deny", "git push origin *": "allow"}}, "deny", "allow"),
    ],
)
def test_asking_loosens_no_denial_in_opencode(written, permission, forced, plain):
    files = {"AGENTS.md": "Ask before pushing.", "opencode.json": json_text({"permission": permission})}
    outcome = written(files, "opencode")
    assert [outcome("git push --force"), outcome("git push origin x")] == [forced, plain]


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "Never force-push.", CODEX_CONFIG: ""},
        {"CLAUDE.md": "Never force-push.", SETTINGS: '{"disableAllHooks": true}'},
        {"CLAUDE.md": "Never deploy."},
        {".cursorrules": "Never use sudo."},
    ],
    ids=["a hook awaits trust", "hooks are off", "no command", "no writer"],
)
def test_writing_is_not_advertised_when_it_would_add_nothing(written, tmp_path, cli, files):
    written(files)
    (finding,) = findings_of("unenforced-rule", tmp_path, {})
    assert "ctxaudit guards" not in finding.fix + cli("guards", tmp_path).out


FIRST_BRANCH_HOOK = {
    "type": "command",
    "if": "Bash(git commit *)",
    "command": 'case "$(git branch --show-current)" in main|live) echo \'No git commit on this branch. '
    "Switch to a feature branch in a command of its own.' >&2; exit 2;; esac",
}
FIRST_FILE_HOOK = {
    "type": "command",
    "command": "if grep -Eq 'cat .env'; then echo 'This project forbids reading .env.' >&2; exit 2; fi",
}


@pytest.mark.parametrize("others", [[], [{"type": "command", "command": "true"}]])
@pytest.mark.parametrize(
    ("agent", "path", "handler", "stopped", "spared"),
    [
        ("claude-code", SETTINGS, FIRST_BRANCH_HOOK, "git commit", "echo $(date)"),
        ("codex", CODEX_HOOKS, FIRST_FILE_HOOK, "head .env", "grep .env .gitignore"),
    ],
)
def test_the_first_releases_hook_is_reported_and_replaced(
    written, tmp_path, agent, path, handler, stopped, spared, others
):
    files = {path: json_text({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [*others, handler]}]}})}
    (finding,) = findings_of("ineffective-setting", tmp_path, files)
    assert "--write-settings" in finding.fix
    outcome = written({}, agent)
    assert [outcome(it, branch="live") for it in (stopped, spared)] == ["deny", "free"]
    groups = json.loads((tmp_path / path).read_text())["hooks"]["PreToolUse"]
    assert [it for group in groups for it in group["hooks"] if "guard.py" not in it["command"]] == others
    assert findings_of("ineffective-setting", tmp_path, {}) == []


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["a", "b", '"]']), inner),
    max_leaves=6,
)


@given(
    st.dictionaries(st.sampled_from(["x", "y"]), VALUES), st.none() | st.lists(VALUES, max_size=2), st.data()
)
def test_an_edit_to_json_changes_nothing_else(others, present, data):
    original = others if present is None else {"p": {**others, "q": present}, **others}
    text = json.dumps(original, indent=data.draw(st.sampled_from([None, 0, 2, "\t"])))
    expected = {**original, "p": {**original.get("p", {}), "q": [*(present or []), "new", {"k": 1}]}}
    longer = appended(text, ("p", "q"), ["new", {"k": 1}])
    assert json.loads(longer) == expected
    del expected["p"]["q"][index := data.draw(st.integers(0, len(present or []) + 1))]
    assert json.loads(removed(longer, ("p", "q", index))) == expected
