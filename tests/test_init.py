import re

from ctxaudit import audit
from ctxaudit.starter.skill import skill_files
from tests.support import commit, json_text, write_files

SCRIPTS = {"test": "vitest run", "lint": "eslint .", "build": "tsc"}
SHOP = {
    "package.json": json_text({"name": "@acme/shop", "description": "Sells tea", "scripts": SCRIPTS}),
    "pnpm-lock.yaml": "",
    "src/cart.ts": "",
    "CONTRIBUTING.md": "Open a draft first.\n",
}


def test_the_first_file_has_the_real_commands_and_no_finding(cli, tmp_path):
    commit(tmp_path, SHOP)
    assert "ctxaudit init" in cli(tmp_path).out
    text = cli("init", tmp_path).out
    assert not (tmp_path / "AGENTS.md").exists()
    assert text.startswith("# shop\n\nSells tea.\n") and len(text.splitlines()) < 40
    assert all(part in text for part in ("`pnpm test`", "Before you finish", "(CONTRIBUTING.md)"))
    cli("init", tmp_path, "--write")
    assert ((tmp_path / "AGENTS.md").read_text(), audit(tmp_path).findings) == (text, ())


def test_a_pip_setup_installs_what_the_other_commands_need(cli, tmp_path):
    lines = ("uv pip install --system .", "python -m build", "nox --list -t tests", "pytest")
    steps = "".join(f"      - run: {line}\n" for line in lines)
    project = "[project]\nname = 'a'\n[project.optional-dependencies]\ndev = ['ruff']\n"
    workflow = f"on: push\njobs:\n  test:\n    steps:\n{steps}"
    files = {"pyproject.toml": project, "requirements/test.txt": "pytest\n", "tests/test_a.py": ""}
    write_files(tmp_path, {**files, ".github/workflows/ci.yml": workflow})
    assert re.findall(r"^- .*`(.+)`", cli("init", tmp_path).out, re.MULTILINE) == [
        'uv pip install -e ".[dev]" -r requirements/test.txt',
        "pytest",
    ]
    write_files(tmp_path, {"uv.lock": ""})
    assert "- Set up: `uv sync --extra dev`" in cli("init", tmp_path).out


def test_only_an_agent_that_needs_an_import_gets_one(cli, tmp_path):
    write_files(tmp_path, {**SHOP, ".gemini/settings.json": "{}", ".codex/config.toml": ""})
    cli("init", tmp_path, "--write")
    assert sorted(path.name for path in tmp_path.glob("*.md")) == [
        "AGENTS.md",
        "CONTRIBUTING.md",
        "GEMINI.md",
    ]
    assert (tmp_path / "GEMINI.md").read_text() == "@AGENTS.md\n"


def test_nothing_is_overwritten(cli, tmp_path):
    write_files(tmp_path, {**SHOP, "CLAUDE.md": "Ours.\n"})
    assert "@AGENTS.md" in cli("init", tmp_path, "--write").err
    (tmp_path / "AGENTS.md").write_text("Ours.\n")
    assert cli("init", tmp_path, "--write").code == 2
    assert {(tmp_path / name).read_text() for name in ("AGENTS.md", "CLAUDE.md")} == {"Ours.\n"}


def test_a_manifest_cannot_plant_an_import(cli, tmp_path):
    write_files(tmp_path, {"package.json": json_text({"description": "Tea\n@.env <!-- x"})})
    assert "Tea `@.env` `<!-- x.`" in cli("init", tmp_path).out


def test_the_skill_installs_once_and_passes_the_audit(cli, tmp_path):
    commit(tmp_path, {".claude/settings.json": "{}", "opencode.json": "{}"})
    cli("skill", tmp_path, "--write")
    report = audit(tmp_path)
    assert (report.files, report.findings) == ((".claude/skills/tidy-instructions/SKILL.md",), ())
    assert cli("skill", tmp_path, "--write").err == "# It is installed.\n"


def test_the_skill_s_commands_run(cli, tmp_path, monkeypatch):
    (text,) = skill_files(["codex"]).values()
    commands = re.findall(r"`ctxaudit ([^`]+)`", text.decode())
    commit(tmp_path, {**SHOP, "AGENTS.md": "Run `pnpm test` before you finish.\n"})
    monkeypatch.chdir(tmp_path)
    assert len(commands) > 4 and {cli(*words.split()).code for words in commands} == {0}


def test_each_main_language_gets_its_command(cli, tmp_path):
    composer = {"composer.json": json_text({"scripts": {"test": "phpunit"}}), "app/Cart.php": ""}
    write_files(tmp_path, {**SHOP, **composer})
    assert "- Test: `pnpm test && composer test`" in cli("init", tmp_path).out
    write_files(tmp_path, {"Makefile": "test:\n\techo all\n", "package.json": "{}"})
    assert "- Test: `make test`" in cli("init", tmp_path).out


def test_a_small_part_gives_no_command_and_that_is_said(cli, tmp_path):
    widget = {"widget/package.json": json_text({"scripts": SCRIPTS}), "widget/a.js": ""}
    workflow = "on: push\njobs:\n  a:\n    steps:\n      - run: bash test_links.sh\n"
    widget |= {".github/workflows/ci.yml": workflow, "test_links.sh": ""}
    write_files(tmp_path, {**widget, **{f"src/M{n}.hs": "" for n in range(20)}})
    result = cli("init", tmp_path)
    assert "Commands" not in result.out and "the file has none" in result.err


def test_a_target_that_git_ignores_is_named(cli, tmp_path):
    commit(tmp_path, {**SHOP, ".gitignore": ".claude/\nAGENTS.md\n"})
    assert "AGENTS.md is git-ignored, so" in cli("init", tmp_path).err
    assert "SKILL.md is git-ignored" in cli("skill", tmp_path, "--agent", "claude-code", "--write").err
    assert "git-ignored" not in cli("skill", tmp_path, "--agent", "codex", "--write").err
