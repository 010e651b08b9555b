"""What the pages of the checks cannot show: history, and one check's effect on another."""

import pytest

from ctxaudit import Config, audit
from ctxaudit.checks import CHECK_NAMES
from ctxaudit.checks._groups import GROUPS
from tests.support import commit, findings_of, git

SKILL = "---\ndescription: Use when goods come back.\n---\n\nAsk for the order number first.\n"


def test_a_renamed_skill_is_an_error_with_its_repair(tmp_path):
    commit(tmp_path, {"CLAUDE.md": "Use the `refund` skill.\n", ".claude/skills/refund/SKILL.md": SKILL})
    git(tmp_path, "mv", ".claude/skills/refund", ".claude/skills/returns")
    commit(tmp_path)
    (finding,) = audit(tmp_path, Config(select=("stale-reference",))).findings
    assert (finding.severity, finding.replacement) == ("error", ("refund", "returns"))


def test_a_line_written_after_the_skill_went_may_mean_a_plugin(tmp_path):
    commit(tmp_path, {".claude/skills/refund/SKILL.md": SKILL})
    git(tmp_path, "rm", "-r", ".claude")
    commit(tmp_path, {"CLAUDE.md": "Use the `refund` skill.\n"})
    assert not audit(tmp_path, Config(select=("stale-reference",))).findings


def test_a_scope_follows_its_renamed_folder(tmp_path):
    commit(
        tmp_path, {".claude/rules/a.md": "---\npaths: api/**/*.py\n---\nNo SQL.\n", "api/cart.py": "x = 1\n"}
    )
    git(tmp_path, "mv", "api", "server")
    commit(tmp_path)
    (finding,) = audit(tmp_path, Config(select=("dead-scope",))).findings
    assert (finding.severity, finding.replacement) == ("error", ("api/**/*.py", "server/**/*.py"))


def test_a_scope_in_a_folder_that_a_tool_fills_is_not_dead(tmp_path):
    rule = "---\npaths: {}/**/*\n---\nStay on this branch.\n"
    assert not findings_of("dead-scope", tmp_path, {".claude/rules/a.md": rule.format(".claude/worktrees")})
    assert findings_of("dead-scope", tmp_path, {".claude/rules/a.md": rule.format("tests/fixtures")})


def test_an_open_fence_hides_nothing_from_other_checks(tmp_path):
    text = "```sh\nmake test\n\n## Rules\n\nRead [the guide](docs/gone.md).\n"
    (finding,) = findings_of("stale-path", tmp_path, {"AGENTS.md": text, "docs/here.md": ""})
    assert finding.line == 6


def test_every_check_is_in_one_group_which_selects_it(tmp_path):
    assert sorted(check for checks in GROUPS.values() for check in checks) == list(CHECK_NAMES)
    commit(tmp_path, {"CLAUDE.md": "@gone.md\n\nWork in `/Users/jordan/shop`.\n"})
    assert [f.rule for f in audit(tmp_path, Config(select=("stale",))).findings] == ["machine-path"]
    assert "machine-path" not in [f.rule for f in audit(tmp_path, Config(ignore=("stale",))).findings]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Load this repo's `ledger` skill first.", 1),
        ("Run the project skill `/ledger`.", 1),
        ("Use the skill `ledger` from `.claude/skills`.", 1),
        ("Skills in `.claude/skills/`:\n\n- `refund` for returns\n- `ledger` for books", 1),
        ("Ours are in `.claude/skills/`.\n\n- Use the `refund` skill.\n- Use the `ledger` skill.", 1),
        ("Ours are in `.claude/skills/`.\n\n- Run `/refund` first.\n- Run `/simplify` last.", 0),
        ("Use the `ledger` skill.", 0),
        ('Read the "Tagging" section of `docs/release.md`.', 1),
        ('Read the "Crème brûlée" section of docs/release.md.', 0),
        ('Read the "Tagging" section of the wiki.', 0),
        ('List it in `docs/release.md` under a "Tagging" section.', 0),
        ("See **Short title** below.\n\n## Short title, and more", 0),
    ],
)
def test_what_the_text_names_as_ours(tmp_path, text, count):
    files = {
        "CLAUDE.md": text,
        ".claude/skills/refund/SKILL.md": SKILL,
        "docs/release.md": "# Creme brulee\n",
    }
    assert len(findings_of("stale-reference", tmp_path, files)) == count


def test_a_folder_above_dead_ones_does_not_keep_their_scope_alive(tmp_path):
    files = {".claude/rules/a.md": '---\npaths: "apps/{till,kiosk}/**"\n---\nNo SQL.\n', "apps/web/a.py": ""}
    assert len(findings_of("dead-scope", tmp_path, files)) == 1


@pytest.mark.parametrize(("target", "count"), [("file:///Users/mira/plans", 1), ("/home/mira/plans", 0)])
def test_a_home_folder_in_a_link(tmp_path, target, count):
    assert len(findings_of("machine-path", tmp_path, {"AGENTS.md": f"Read [the plans]({target})."})) == count


@pytest.mark.parametrize(("other", "count"), [("Repairs a red Python build.", 1), ("Mends a Rust build.", 0)])
def test_skills_for_one_occasion_overlap_unless_they_name_different_things(tmp_path, other, count):
    occasions = ("Use when a build or a deploy fails.", "Use when a deploy or a build fails.")
    texts = zip(("Mends a Python build.", other), occasions, strict=True)
    files = {
        f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {' '.join(it)}\n---\nRead the log.\n"
        for n, it in enumerate(texts)
    }
    assert len(findings_of("skill-overlap", tmp_path, files)) == count
