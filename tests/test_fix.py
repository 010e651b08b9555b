import json

import pytest

from ctxaudit import audit
from ctxaudit.repair import repairs
from tests.support import commit, git

GUIDE = "# Money\n\nAmounts are whole cents.\n"


def fixed(cli, root):
    result = cli("fix", root, "--write")
    assert result.code == 0, result.err
    commit(root)
    assert json.loads(cli("fix", root, "--format", "json").out)["patch"] == ""
    return result


@pytest.mark.parametrize(("mark", "ending"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_rename_is_repaired_and_no_other_byte_changes(cli, tmp_path, mark, ending):
    text = f"{mark}Use `/refund`, not `/refund-all`.{ending}{ending}Keep cents.{ending}"
    commit(tmp_path, {"CLAUDE.md": text, ".claude/commands/refund.md": GUIDE})
    git(tmp_path, "mv", ".claude/commands/refund.md", ".claude/commands/pay-back.md")
    commit(tmp_path)
    fixed(cli, tmp_path)
    assert (tmp_path / "CLAUDE.md").read_bytes().decode() == text.replace("`/refund`", "`/pay-back`")


def test_a_missing_import_is_added(cli, tmp_path):
    commit(tmp_path, {"CLAUDE.md": "- Plan first.", "AGENTS.md": GUIDE})
    assert "git " in fixed(cli, tmp_path).out
    assert (tmp_path / "CLAUDE.md").read_text() == "- Plan first.\n\n@AGENTS.md\n"


def test_an_import_that_would_bring_a_new_fault_is_not(cli, tmp_path):
    rule = "- Every migration needs a way back, because the tills update at different times of the day.\n"
    commit(tmp_path, {"CLAUDE.md": rule, "AGENTS.md": GUIDE + "\nTimes are in UTC.\n\n" + rule})
    assert "Nothing has exactly one" in cli("fix", tmp_path).err


def test_a_misspelt_setting_is_respelt(cli, tmp_path):
    commit(tmp_path, {".claude/settings.json": '{\n  "permission": {"deny": ["Read(.env)"]}\n}\n'})
    fixed(cli, tmp_path)
    assert json.loads((tmp_path / ".claude/settings.json").read_text()) == {
        "permissions": {"deny": ["Read(.env)"]}
    }


def test_a_look_alike_is_no_repair(cli, tmp_path):
    commit(tmp_path, {"AGENTS.md": "Read [the guide](docs/mony.md).\n", "docs/money.md": GUIDE})
    result = cli("fix", tmp_path)
    assert (result.out, "1 finding" in result.err) == ("", True)


@pytest.mark.parametrize(
    ("path", "caller", "is_renamed"),
    [
        (".claude/skills/refund-desk/SKILL.md", "", True),
        (".claude/skills/refund-desk/SKILL.md", "Run /refunds first.\n", False),
        (".agents/published/SKILL.md", "", False),
    ],
)
def test_a_valid_skill_name_changes_only_where_nothing_leans_on_it(tmp_path, path, caller, is_renamed):
    skill = "---\nname: refunds\ndescription: Use when goods come back.\n---\n\nAsk for the order.\n"
    commit(tmp_path, {path: skill, "CLAUDE.md": f"# Orchard\n{caller}"})
    assert (path in repairs(audit(tmp_path)).changes) == is_renamed


def test_a_file_that_was_set_aside_has_no_new_name(tmp_path):
    commit(tmp_path, {"AGENTS.md": "The entry point is `app/main.py`.\n", "app/main.py": "run()\n"})
    (tmp_path / "app/main.py").rename(tmp_path / "app/main.py.backup")
    commit(tmp_path)
    report = audit(tmp_path)
    assert "stale-path" in {finding.rule for finding in report.findings}
    assert not repairs(report).changes


def renamed(root, text, old, new, content=GUIDE):
    commit(root, {"CLAUDE.md": text, old: content, "docs/index.md": "# Docs\n"})
    git(root, "mv", old, new)
    commit(root)
    return repairs(audit(root)).changes.get("CLAUDE.md", text.encode()).decode()


@pytest.mark.parametrize(
    "text",
    [
        "# Shop\r\n\r\nRead `docs/money.md` first.\nKeep cents.\r\n",
        "Read [money.md](docs/money.md) first.\n",
        "Read [`docs/money.md`](./docs/money.md#cents) first.\n",
        "Read [docs/money.md](docs/money.md) first.\n",
        "# Shop\n\n@docs/money.md\n",
    ],
)
def test_only_the_name_changes_wherever_it_shows(tmp_path, text):
    assert renamed(tmp_path, text, "docs/money.md", "docs/cents.md") == text.replace("money", "cents")


@pytest.mark.parametrize(
    ("text", "new", "content"),
    [
        ("Run `bash docs/check.sh --all` to test.\n", "docs/check $all.sh", "make test\n"),
        ("Edit `docs/check.sh` for each new tax.\n", "docs/che`ck.sh", "make test\n"),
        ("Edit `docs/check.sh` for each new tax.\n", "docs/.gitkeep", ""),
    ],
)
def test_a_new_name_that_would_spoil_the_line_is_no_repair(tmp_path, text, new, content):
    assert renamed(tmp_path, text, "docs/check.sh", new, content) == text
