"""Each kind of checkout gives the answer of a plain one, or a message that names the cause."""

import shlex

from ctxaudit import Config, audit
from tests.support import commit, git, write_files

STALE = "# Shop\n\nSells tea.\n\n@docs/gone.md\n"
SETTINGS = {".claude/settings.json": '{"permission": {"deny": ["Read(.env)"]}}\n', "CLAUDE.md": "# Shop\n"}


def sparse(tmp_path, *options):
    commit(tmp_path / "full", SETTINGS)
    git(tmp_path / "full", "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "-q", "--sparse", *options, (tmp_path / "full").as_uri(), "sparse")
    return tmp_path / "sparse"


def test_a_file_outside_a_sparse_checkout_is_not_written(cli, tmp_path):
    result = cli("fix", sparse(tmp_path), "--write")
    assert (result.code, "outside the sparse checkout" in result.err) == (2, True)


def test_the_command_to_stage_works_in_a_sparse_checkout(cli, tmp_path):
    root = sparse(tmp_path)
    git(root, *shlex.split(cli("skill", root, "--write").out.splitlines()[-1])[1:])
    assert git(root, "status", "--porcelain").startswith("A ")


def test_what_a_partial_clone_lacks_is_named_and_not_blamed(cli, tmp_path):
    root = sparse(tmp_path, "--filter=blob:none")
    for result in (cli(root), cli("guards", root)):
        assert "lacks .claude/settings.json" in result.err and "UTF-8" not in result.err + result.out


def test_a_plain_folder_gets_no_advice_about_git(cli, tmp_path):
    write_files(tmp_path, SETTINGS)
    assert "git add" not in cli("skill", tmp_path, "--write").out
    assert "no checkout" in cli("fix", tmp_path, "--write").err


def test_a_patch_that_is_printed_in_a_subfolder_says_where_it_applies(cli, tmp_path, monkeypatch):
    commit(tmp_path, SETTINGS)
    monkeypatch.chdir(tmp_path / ".claude")
    assert f"git -C {tmp_path.resolve()} apply" in cli("fix").out
    monkeypatch.chdir(tmp_path)
    assert "git -C" not in cli("fix").out


def test_ignored_instructions_are_pointed_out_and_audited_when_named(cli, tmp_path):
    commit(tmp_path, {".gitignore": "CLAUDE.md\n", "CLAUDE.md": STALE})
    assert "CLAUDE.md is git-ignored" in cli(tmp_path).err
    assert "CLAUDE.md is git-ignored" in cli("prune", tmp_path).err
    named = cli(tmp_path / "CLAUDE.md")
    assert ("broken-import" in named.out, named.err) == (True, "")
    commit(tmp_path, {"AGENTS.md": "# Shop\n"})
    assert cli(tmp_path).err == ""


def test_accents_match_however_they_are_stored(tmp_path):
    files = {
        "CLAUDE.md": "Prices are in `docs/caf\u00e9.md`.\n\n@docs/caf\u00e9.md\n",
        ".claude/rules/menu.md": "---\npaths: [docs/caf\u00e9.md]\n---\nKeep it short.\n",
        "docs/cafe\u0301.md": "# Menu\n",
    }
    config = Config(select=("stale-path", "broken-import", "dead-scope"))
    assert audit(write_files(tmp_path, files), config).findings == ()


def test_requirements_that_powershell_saved_are_read(tmp_path):
    files = {
        "CLAUDE.md": "# Shop\n\n## Stack\n\n- Built with FastAPI 0.100, SQLAlchemy and Celery.\n",
        "requirements.txt": "fastapi==0.115.0\r\nsqlalchemy\r\ncelery\r\n".encode("utf-16"),
        "app.py": "",
    }
    (finding,) = audit(write_files(tmp_path, files), Config(select=("stale-version",))).findings
    assert "0.115.0" in finding.message


def test_a_named_file_that_the_settings_exclude_is_pointed_out(cli, tmp_path):
    commit(tmp_path, {".ctxaudit.toml": 'exclude = ["CLAUDE.md"]\n', "CLAUDE.md": STALE})
    assert "`exclude` setting" in cli(tmp_path / "CLAUDE.md").err
    assert cli(tmp_path).err == ""


def test_a_read_only_file_is_refused_whoever_asks(cli, tmp_path):
    commit(tmp_path, SETTINGS)
    (tmp_path / ".claude/settings.json").chmod(0o444)
    assert "is read-only" in cli("fix", tmp_path, "--write").err


def test_git_is_not_asked_to_add_what_it_ignores(cli, tmp_path):
    commit(tmp_path, {".gitignore": ".claude/\n", "CLAUDE.md": "# Shop\n"})
    assert cli("skill", tmp_path, "--write").out.endswith("# Written.\n")
