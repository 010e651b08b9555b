"""An audit of named files does less work, and must still find all that the whole audit finds in them."""

from pathlib import Path

import pytest

from ctxaudit import audit
from ctxaudit.repo.worktree import WorkTree
from tests.support import write_files

SAMPLES = Path(__file__).parents[1] / "samples"
LONG_SKILL = (
    "---\nname: {0}\ndescription: Use when asked to {0} a report.\n---\n# Steps\n\n" + "- Step.\n" * 600
)


def places(findings):
    return sorted((it.rule, it.path, it.line, it.severity, it.message) for it in findings)


@pytest.mark.parametrize("sample", ["bloated", "guarded"])
def test_each_file_alone_gives_its_share_of_the_whole(sample):
    whole = audit(WorkTree(SAMPLES / sample))
    assert whole.findings
    for path in {*whole.files, *(finding.path for finding in whole.findings)}:
        alone = audit(WorkTree(SAMPLES / sample), paths=[path])
        assert places(alone.findings) == places(it for it in whole.findings if it.path == path)


def test_a_repeat_of_a_file_that_was_not_named_is_found(tmp_path):
    rule = "- Always store every amount of money as a whole number of cents, in every table.\n"
    write_files(tmp_path, {"AGENTS.md": rule, "api/AGENTS.md": rule})
    found = audit(WorkTree(tmp_path), paths=["api/AGENTS.md"]).findings
    assert [it.rule for it in found] == ["duplicate-instruction"]


def test_many_heavy_skills_are_each_reported_and_send_the_reader_to_prune(tmp_path):
    names = ("draft", "check", "send", "file")
    write_files(tmp_path, {f".claude/skills/{name}/SKILL.md": LONG_SKILL.format(name) for name in names})
    found = [it for it in audit(tmp_path).findings if it.rule == "token-budget"]
    assert len(found) == len(names)
    assert all(f"`ctxaudit prune {it.path}` shows" in it.fix and it.evidence for it in found)
