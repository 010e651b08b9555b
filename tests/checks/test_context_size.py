import os
import re

import pytest

from ctxaudit import Config, audit
from ctxaudit.config import Budgets
from ctxaudit.prune import prune
from tests.prune.support import OPENING, RATES, RELEASES, RULES
from tests.support import findings_of, repo_with

LINE = "Record who changed an order, and why, before you notify anyone.\n"


def budget_findings(root, files):
    return [(finding.path, finding.severity) for finding in findings_of("token-budget", root, files)]


def test_a_shared_file_is_reported_once(tmp_path):
    files = {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": LINE * 450, "pkg/AGENTS.md": LINE}
    (finding,) = findings_of("token-budget", tmp_path, files)
    assert finding.path == "AGENTS.md"
    assert finding.message.startswith("Claude Code")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"CLAUDE.md": "@a.md\n", "a.md": LINE.strip() * 450}, [("CLAUDE.md", "warning")]),
        ({"pkg/CLAUDE.md": LINE * 450}, [("pkg/CLAUDE.md", "warning")]),
        ({"AGENTS.md": "- Short.\n" * 201}, [("AGENTS.md", "note")]),
        ({"AGENTS.md": "- Short.\n" * 200}, []),
        ({"CLAUDE.md": f"Short.\n\n<!--\n{LINE * 450}-->\n\nShort.\n"}, []),
        ({"CLAUDE.local.md": LINE * 450, "CLAUDE.md": LINE, ".gitignore": "*.local.md\n"}, []),
        ({".claude/rules/a.md": f"---\npaths: [src/**]\n---\n{LINE * 450}"}, []),
    ],
)
def test_what_counts(tmp_path, files, expected):
    assert budget_findings(tmp_path, files) == expected


def test_a_configured_budget_names_the_moves_that_prune_makes(tmp_path):
    repo = repo_with(tmp_path, {"CLAUDE.md": f"{OPENING}\n{RELEASES}\n{RULES}\n{RATES}"})
    report = audit(repo, Config(select=("token-budget",), budgets=Budgets(always_loaded_tokens=400)))
    (finding,) = report.findings
    moves = prune(report).moves
    assert len(moves) == 2
    assert {item.line for item in finding.evidence} == {move.lines[0][0] for move in moves}
    assert f"moves about {sum(move.tokens for move in moves):,} tokens" in finding.fix


def test_crowded_listing(tmp_path):
    files = {f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'word ' * 200}\n---\n" for n in range(30)}
    (finding,) = findings_of("token-budget", tmp_path, files)
    assert finding.message.startswith("30 skills")
    assert not budget_findings(tmp_path, {".claude/settings.json": '{"skillListingBudgetFraction": 0.02}'})


def test_the_listing_counts_towards_the_start_up_budget(tmp_path):
    files = {f".claude/skills/s{n}/SKILL.md": f"---\ndescription: {'word ' * 200}\n---\n" for n in range(20)}
    (finding,) = findings_of("token-budget", tmp_path, {**files, "CLAUDE.md": LINE})
    assert (finding.path, finding.fix.split()[0]) == ("CLAUDE.md", "Shorten")
    assert not budget_findings(tmp_path, {".gitignore": ".claude/skills/\n"})


def test_codex_cuts_one_file_and_drops_the_next(tmp_path):
    assert len(LINE) == 64
    found = findings_of("context-truncated", tmp_path, {"AGENTS.md": LINE * 520, "pkg/AGENTS.md": LINE})
    assert [(it.path, it.line, it.end_line) for it in found] == [
        ("AGENTS.md", 513, 520),
        ("pkg/AGENTS.md", 1, 1),
    ]


def test_claude_cuts_a_description(tmp_path):
    files = {".claude/skills/a/SKILL.md": f"---\nname: a\ndescription: {'x' * 1537}\n---\n"}
    assert [finding.line for finding in findings_of("context-truncated", tmp_path, files)] == [3]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"AGENTS.md": {"symlink": "AGENTS.md"}}, "loops"),
        ({"AGENTS.md": {"symlink": "../outside.md"}}, "outside the repository"),
        ({".claude/skills": {"symlink": "../gone"}}, "does not exist"),
        ({"AGENTS.md": b"caf\xe9\n"}, "not UTF-8"),
        ({"CLAUDE.md": "@a.md\n", "a.md": b"caf\xe9\n"}, "not UTF-8"),
        ({"CLAUDE.md": "x" * (4 * 1024 * 1024 + 1)}, "4 MiB"),
        ({"AGENTS.md/a.txt": ""}, "a folder"),
    ],
)
def test_unreadable(tmp_path, files, words):
    (finding,) = findings_of("unreadable-file", tmp_path, files)
    assert words in finding.message


def test_a_pipe_does_not_hang_the_audit(tmp_path):
    os.mkfifo(tmp_path / "AGENTS.md")
    assert [finding.rule for finding in audit(tmp_path).findings] == ["unreadable-file"]


def test_a_link_to_what_set_up_installs(tmp_path):
    files = {".claude/skills/a": {"symlink": "../../node_modules/a"}, ".gitignore": "node_modules/\n"}
    assert not findings_of("unreadable-file", tmp_path, files)


@pytest.mark.parametrize("name", ["AGENTS.md", "CLAUDE.md"])
def test_what_can_move_is_counted_as_the_file_is(tmp_path, name):
    text = "# Shop\n\n" + "\n".join(RATES.replace("Shipping", f"Carrier {n} shipping") for n in "ABCDE")
    [finding] = findings_of("token-budget", tmp_path, {name: text})
    held, moved = (
        int(re.search(r"about ([\d,]+)", it)[1].replace(",", "")) for it in (finding.message, finding.fix)
    )
    assert 0.9 * held < moved <= held
