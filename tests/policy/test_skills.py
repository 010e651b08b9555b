"""Which rules in a skill are judged as the repository's own."""

import pytest

from tests.support import findings_of


@pytest.mark.parametrize(
    ("folder", "text", "is_reported"),
    [
        (".claude/skills/git-commit", "Never force-push.", True),
        (".agents/skills/create-pr", "Never merge unless the user asks.", True),
        (".claude/skills/git-commit", "Do not push.", False),
        (".claude/skills/triage", "Never force-push.", False),
        ("skills/git-commit", "Never force-push.", False),
    ],
)
def test_only_lasting_rules_of_a_skill_for_git(tmp_path, folder, text, is_reported):
    files = {f"{folder}/SKILL.md": f"---\nname: a\ndescription: Ships.\n---\n{text}\n"}
    assert bool(findings_of("unenforced-rule", tmp_path, files)) == is_reported
