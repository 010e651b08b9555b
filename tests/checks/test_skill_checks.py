import pytest

from ctxaudit.prose.triggers import says_when
from tests.support import findings_of

CLAUDE, SHARED = ".claude/skills/a/SKILL.md", ".agents/skills/a/SKILL.md"
NO_NAME = "---\ndescription: Use when testing.\n---\n"


def skill(description):
    return f"---\nname: a\ndescription: {description}\n---\nBody\n"


@pytest.mark.parametrize(
    ("files", "severity", "words"),
    [
        ({CLAUDE: "# Title\n"}, "note", "no front matter"),
        ({SHARED: "# Title\n"}, "error", "Codex drops"),
        ({"skills/a/SKILL.md": "# Title\n"}, "error", "Once it is installed"),
        ({"skills/a/SKILL.md": "# Title\n", ".claude-plugin/plugin.json": "{}"}, "note", "no front matter"),
        ({"templates/skills/a/SKILL.md": skill('"open')}, "note", "not valid YAML"),
        ({CLAUDE: "\n" + skill("Fine.")}, "error", "line 1"),
        ({CLAUDE: NO_NAME, "AGENTS.md": "text\n"}, "note", "no `name`"),
        ({CLAUDE: NO_NAME, "opencode.json": "{}"}, "error", "OpenCode drops"),
        ({CLAUDE: "# Title\n", ".agents/skills": {"symlink": "../.claude/skills"}}, "error", "Codex drops"),
        ({CLAUDE: skill("Fine."), SHARED: {"symlink": f"../../../{CLAUDE}"}}, "error", "is a link"),
        ({CLAUDE: skill("Use when: testing.")}, "note", "not strict YAML"),
        ({CLAUDE: skill("Fixes issue #12 and its like. Use when asked.")}, "error", "lose the end"),
        ({CLAUDE: skill("Fine.\ndisable_model_invocation: true")}, "note", "no agent documents"),
    ],
)
def test_header(tmp_path, files, severity, words):
    (finding,) = findings_of("skill-header", tmp_path, files)
    assert finding.severity == severity
    assert words in finding.message


@pytest.mark.parametrize(
    "description", ["Writes C# code.", "Fine. # a comment", '"Fixes issue #12 at once."']
)
def test_a_hash_that_loses_nothing(tmp_path, description):
    assert not findings_of("skill-header", tmp_path, {CLAUDE: skill(description)})


@pytest.mark.parametrize(
    "description",
    [
        "Triggers: refund, chargeback.",
        "Run before every release.",
        "Use for schema changes.",
        "Guidelines for writing migrations.",
        'Handles "undo my order".',
        "Rembourse lorsqu'un colis revient.",
        "返品の場合に返金する。",
        "Используйте для возвратов.",
        "Επιστροφές χρημάτων.",
    ],
)
def test_says_when(description):
    assert says_when(description)


@pytest.mark.parametrize("description", ["Refund helpers.", "Best practices for Go.", "退款工具。"])
def test_says_only_what(description):
    assert not says_when(description)


def test_codex_skill_that_only_a_person_starts(tmp_path):
    files = {SHARED: skill("Refund helpers.")}
    assert findings_of("skill-description", tmp_path, files)
    files[".agents/skills/a/agents/openai.yaml"] = "policy:\n  allow_implicit_invocation: false\n"
    assert not findings_of("skill-description", tmp_path, files)


@pytest.mark.parametrize(
    ("name", "line", "replacement"),
    [
        ("name: Late Parcels\n", 2, ("Late Parcels", "parcels")),
        ('name: "refunds"\n', 2, ("refunds", "parcels")),
        ("", 2, ("description:", "name: parcels\ndescription:")),
        ("name:\n", 3, None),
        ("name: me\n", 2, None),
    ],
)
def test_a_wrong_name_carries_its_repair(tmp_path, name, line, replacement):
    files = {".claude/skills/parcels/SKILL.md": f"---\n{name}description: Use when late.\n---\nAsk.\n"}
    (finding,) = findings_of("skill-header", tmp_path, files)
    assert (finding.line, finding.replacement) == (line, replacement)


@pytest.mark.parametrize("folder", ["skills/codex", "skills/claude-code", "skill"])
def test_a_skill_is_not_named_after_a_folder_that_says_nothing_of_it(tmp_path, folder):
    text = "---\nname: refunds\ndescription: Issues refunds. Use when goods come back.\n---\n\nAsk first.\n"
    [finding] = findings_of("skill-header", tmp_path, {f"{folder}/SKILL.md": text})
    assert finding.fix.startswith("Keep the name") and not finding.replacement
