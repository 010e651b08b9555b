import pytest

from tests.support import findings_of, json_text

RULES = "Amounts are whole cents.\nWeights are grams.\n"


def found(root, files):
    return [(finding.path, finding.severity) for finding in findings_of("context-not-loaded", root, files)]


@pytest.mark.parametrize(
    ("claude", "expected"),
    [
        ("Be brief.\n", [("AGENTS.md", "warning")]),
        ("See AGENTS.md.", [("AGENTS.md", "note")]),
        ("AGENTS.md", [("CLAUDE.md", "warning")]),
        (f"# For Claude\n\n{RULES}", []),
        ({"symlink": "AGENTS.md"}, []),
    ],
)
def test_agents_md_beside_claude_md(tmp_path, claude, expected):
    assert found(tmp_path, {"AGENTS.md": RULES, "CLAUDE.md": claude}) == expected


@pytest.mark.parametrize(
    ("root", "severity"), [("# AGENTS.md\n", "warning"), ("Each package has its own AGENTS.md.\n", "note")]
)
def test_nested_agents_md(tmp_path, root, severity):
    files = {
        "CLAUDE.md": "@AGENTS.md\n",
        "AGENTS.md": root,
        "a/AGENTS.md": RULES,
        "template/AGENTS.md": RULES,
    }
    assert found(tmp_path, files) == [("a/AGENTS.md", severity)]


def test_an_ignored_local_file_is_one_persons_affair(tmp_path):
    assert not found(
        tmp_path, {"AGENTS.md": RULES, "CLAUDE.local.md": "Mine.\n", ".gitignore": "*.local.md\n"}
    )


@pytest.mark.parametrize(
    ("path", "proper"),
    [
        ("claude.md", "CLAUDE.md"),
        ("AGENT.md", "AGENTS.md"),
        (".gemini/GEMINI.md", "GEMINI.md"),
        (".claude/rules/a.mdc", ".claude/rules/a.md"),
        ("pkg/.claude/skills/a/skill.md", "pkg/.claude/skills/a/SKILL.md"),
        (".claude/skills/group/a/SKILL.md", ".claude/skills/a/SKILL.md"),
        (".github/instructions/sql.md", ".github/instructions/sql.instructions.md"),
    ],
)
def test_misplaced_file(tmp_path, path, proper):
    (finding,) = findings_of("context-not-loaded", tmp_path / "wrong", {path: RULES})
    assert (finding.path, finding.fix) == (path, f"Move it to {proper}.")
    assert not found(tmp_path / "right", {proper: RULES})


@pytest.mark.parametrize("naming", ["AGENTS.md", ".github/workflows/triage.yml"])
def test_a_file_that_something_names_is_reached(tmp_path, naming):
    assert not found(tmp_path, {".claude/skills/triage.md": RULES, naming: "Read .claude/skills/triage.md\n"})


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"permissions": {"deny": ["Read(*.md)"]}}, [("CLAUDE.md", "error")]),
        ({"claudeMdExcludes": ["**/*.md"]}, []),
    ],
)
def test_blocked_by_settings(tmp_path, settings, expected):
    assert found(tmp_path, {"CLAUDE.md": RULES, ".claude/settings.json": json_text(settings)}) == expected


@pytest.mark.parametrize(("override", "expected"), [(" \n", [("AGENTS.md", "error")]), ("Be brief.\n", [])])
def test_override(tmp_path, override, expected):
    assert found(tmp_path, {"AGENTS.md": RULES, "AGENTS.override.md": override}) == expected


def test_front_matter_that_keeps_a_file_out(tmp_path):
    files = {
        ".claude/agents/judge.md": "---\ndescription: Judges.\n---\n",
        ".claude/agents/notes.md": RULES,
        ".claude/rules/a.md": f"---\npaths: [./src/**]\n---\n{RULES}",
    }
    assert found(tmp_path, files) == [(".claude/agents/judge.md", "error"), (".claude/rules/a.md", "error")]
