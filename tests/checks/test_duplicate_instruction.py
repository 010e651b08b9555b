import pytest

from tests.support import findings_of

RULE = "- Always store amounts as whole cents.\n"


def places(tmp_path, files):
    return [
        (f.path, f.line, f.evidence[0].path) for f in findings_of("duplicate-instruction", tmp_path, files)
    ]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"AGENTS.md": f"## Rules\n\n{RULE}\n## Tips\n\n* always store **amounts**\n  as whole cents\n"},
            ("AGENTS.md", 7, "AGENTS.md"),
        ),
        ({"AGENTS.md": RULE, "pkg/AGENTS.md": RULE}, ("pkg/AGENTS.md", 1, "AGENTS.md")),
        ({"AGENTS.md": RULE, "CLAUDE.md": f"{RULE}\n@AGENTS.md\n"}, ("CLAUDE.md", 1, "AGENTS.md")),
        ({"CLAUDE.md": RULE, ".claude/rules/money.md": RULE}, (".claude/rules/money.md", 1, "CLAUDE.md")),
        ({"AGENTS.md": f"## Billing\n\n{RULE}\n## General\n\n{RULE}"}, ("AGENTS.md", 3, "AGENTS.md")),
    ],
    ids=["respelled", "nested", "imported", "rule file", "the narrower goes"],
)
def test_the_copy_that_fewer_need_is_reported(tmp_path, files, expected):
    assert places(tmp_path, files) == [expected]


@pytest.mark.parametrize(
    "files",
    [
        {"a/AGENTS.md": RULE, "b/AGENTS.md": RULE},
        {"AGENTS.md": RULE, "CLAUDE.md": {"symlink": "AGENTS.md"}},
        {"CLAUDE.md": RULE, "pkg/AGENTS.md": RULE},
        {"AGENTS.md": RULE, "templates/app/AGENTS.md": RULE},
        {"AGENTS.md": RULE, ".agents/skills/pay/SKILL.md": RULE},
        {"AGENTS.md": f"## Phase 1\n\n{RULE}\n## Phase 2\n\n{RULE}"},
        {"AGENTS.md": f"In tests:\n\n{RULE}\nIn jobs:\n\n{RULE}"},
        dict.fromkeys(("AGENTS.md", "pkg/AGENTS.md"), "- Run `npm test` before you finish.\n"),
        {"AGENTS.md": "- Always write `a == b` in checks.\n- Always write `a != b` in checks.\n"},
    ],
    ids=["siblings", "link", "other agent", "shipped", "skill", "phases", "lead-ins", "command", "operator"],
)
def test_copies_that_each_do_a_job_are_not_reported(tmp_path, files):
    assert places(tmp_path, files) == []


def test_a_copied_file_is_one_finding(tmp_path):
    text = "".join(f"## Part {n}\n\n- Always keep the queue of part {n} short.\n\n" for n in range(6))
    files = {"AGENTS.md": text, "CLAUDE.md": f"@AGENTS.md\n\n{text}"}
    (finding,) = findings_of("duplicate-instruction", tmp_path, files)
    assert (finding.path, len(finding.cuts)) == ("CLAUDE.md", 6)


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        ("Never force-push.", "Force pushes are forbidden.", True),
        ("Do not read `.env`.", "You must never read `.env`!", True),
        ("Run `make test` before committing.", "Always run `make test` before you commit.", True),
        ("Never force-push.", "Never push to main.", False),
        ("Never read `.env`.", "Never commit `.env`.", False),
        ("Run `make test` before committing.", "Run `make test` after each rebase.", False),
        ("Run `make test` before committing.", "Run `make lint` before committing.", False),
    ],
)
def test_a_repeat_in_other_words_names_the_same_act_or_command(tmp_path, first, second, is_repeat):
    files = {"AGENTS.md": f"## Rules\n\n- {first}\n\n## Reminders\n\n- {second}\n"}
    assert places(tmp_path, files) == [("AGENTS.md", 7, "AGENTS.md")] * is_repeat
