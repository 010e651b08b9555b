import pytest

from ctxaudit import audit
from tests.support import findings_of, json_text, write_files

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


def only(root, files):
    (finding,) = findings_of("context-not-loaded", root, files)
    return finding


@pytest.mark.parametrize(
    ("files", "importer", "line"),
    [
        ({"CLAUDE.md": "Be brief.\n", "AGENTS.md": RULES}, "CLAUDE.md", "@AGENTS.md"),
        ({".claude/CLAUDE.md": "Be brief.\n", "AGENTS.md": RULES}, ".claude/CLAUDE.md", "@../AGENTS.md"),
        ({"CLAUDE.md": "Be brief.\n", "pkg/AGENTS.md": RULES}, "pkg/CLAUDE.md", "@AGENTS.md"),
    ],
)
def test_the_addition_settles_a_hidden_file(tmp_path, files, importer, line):
    finding = only(tmp_path, files)
    assert (finding.addition_path, finding.addition) == (importer, line)
    assert f"adds about {finding.tokens} tokens" in finding.fix
    assert found(tmp_path, {importer: f"{files.get(importer, '')}\n{line}\n"}) == []


def test_an_import_that_would_pass_the_budget_is_not_offered_as_it_stands(tmp_path):
    files = {
        "CLAUDE.md": "Be brief.\n",
        "AGENTS.md": "@manual.md\n",
        "manual.md": "Round each line.\n" * 2000,
    }
    finding = only(tmp_path, files)
    assert (finding.addition, "run `ctxaudit prune` first" in finding.fix) == (None, True)


def test_a_bare_name_becomes_an_import(tmp_path):
    finding = only(tmp_path, {"GEMINI.md": "docs/a.md\n", "docs/a.md": RULES})
    assert (finding.path, finding.replacement) == ("GEMINI.md", ("docs/a.md", "@docs/a.md"))


@pytest.mark.parametrize(
    ("path", "header", "words"),
    [
        (".claude/agents/a.md", "name: -a\ndescription: Judges.", "starts with a hyphen"),
        (
            ".gemini/agents/a.md",
            "name: a\ndescription: Judges.\nallowed-tools: Read",
            "no field `allowed-tools`",
        ),
        (".gemini/agents/a.md", "name: a\ndescription: Judges.\ntools: Read, Grep", "must be a list"),
        (".github/agents/a.agent.md", "description: Judges: fairly.", "not valid YAML"),
    ],
)
def test_a_subagent_that_its_agent_drops(tmp_path, path, header, words):
    assert words in only(tmp_path, {path: f"---\n{header}\n---\nLook.\n", "GEMINI.md": RULES}).message


@pytest.mark.parametrize(
    "sign", [{"README.md": "Install the skill.\n"}, {".claude/skills/mail": {"symlink": "../../mail/skill"}}]
)
def test_a_skill_among_the_code_may_be_meant_to_lie_there(tmp_path, sign):
    files = {"CLAUDE.md": RULES, "mail/skill/SKILL.md": "---\nname: mail\ndescription: Sends.\n---\nSend.\n"}
    assert found(tmp_path, files) == [("mail/skill/SKILL.md", "warning")]
    assert found(tmp_path, sign) == []


@pytest.mark.parametrize(
    ("path", "proper"),
    [
        (".claude/agent/judge.md", ".claude/agents/judge.md"),
        (".claude/skill/mail/SKILL.md", ".claude/skills/mail/SKILL.md"),
        (".gemini/commands/ship.md", ".gemini/commands/ship.toml"),
        (".claude-plugin/commands/ship.md", "commands"),
    ],
)
def test_a_folder_or_ending_that_is_nearly_right(tmp_path, path, proper):
    assert only(tmp_path, {path: RULES, ".claude-plugin/plugin.json": "{}"}).fix.endswith(f" to {proper}.")


def test_a_twin_that_disagrees_is_not_imported(tmp_path):
    shared = "".join(f"- Ledger {number} is closed on day {number} of the month.\n" for number in range(6))
    own = "".join(f"- Report {number} goes to the auditors each quarter.\n" for number in range(3))
    files = {
        "CLAUDE.md": f"{shared}- Amounts are whole cents.\n",
        "AGENTS.md": f"{shared}{own}- Amounts are euros.\n",
    }
    finding = only(tmp_path, files)
    assert (finding.fix.startswith("The two files disagree"), finding.addition) == (True, None)


def test_a_name_in_a_drawn_tree_is_no_pointer(tmp_path):
    tree = "# Shop\n\n```\nshop/\n├── AGENTS.md\n└── src/\n```\n"
    write_files(tmp_path, {"CLAUDE.md": tree, "AGENTS.md": "Prices are whole cents.\n"})
    assert [it.severity for it in audit(tmp_path).findings if it.rule == "context-not-loaded"] == ["warning"]


@pytest.mark.parametrize(("folder", "count"), [("review", 0), ("helpers", 1)])
def test_a_subagents_own_folder_holds_its_notes(tmp_path, folder, count):
    files = {
        ".claude/agents/review.md": "---\nname: review\ndescription: Reviews code.\n---\nReview.\n",
        f".claude/agents/{folder}/forms.md": "---\nlibrary: forms\n---\nMind the labels.\n",
    }
    assert len(findings_of("context-not-loaded", tmp_path, files)) == count
