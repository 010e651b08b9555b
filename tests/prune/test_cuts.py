from dataclasses import replace

import pytest

from ctxaudit import Config, Evidence, Finding, audit
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import Chooser
from ctxaudit.prune import prune
from ctxaudit.prune.cuts import Proposal, cuts_in
from tests.prune.support import NAMES, OPENING, QUIET, RELEASES, RULES, Pruned
from tests.support import repo_with

STYLE = "Indent by two"
LINE = "Write a failing test before you change the code."


def with_cut(tmp_path, text):
    """The file after a check has proposed, rightly or not, each line with `STYLE` or a `!`."""
    lines = [n for n, line in enumerate(text.split("\n"), 1) if STYLE in line or line.endswith("!")]
    report = audit(repo_with(tmp_path, {"AGENTS.md": text, "notes.md": "Notes\n"}), QUIET)
    finding = Finding(
        rule="linter-duplicate", severity="warning", path="AGENTS.md", line=lines[0], end_line=lines[-1],
        message="", fix="", evidence=(Evidence("AGENTS.md", 1, ""),), identity="",
        cuts=tuple((n, n) for n in lines),
    )  # fmt: skip
    return prune(replace(report, findings=(finding,))).changes.get("AGENTS.md", text.encode()).decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"# Shop\n\n## Style\n\n- {STYLE}\n\n{RULES}", f"# Shop\n\n{RULES}"),
        (f"## Style\n\n- {STYLE}\n\n{RULES}", RULES),
        (f"{RULES}\n## Style\n\n- {STYLE}\n\n\n", RULES),
        (f"# Shop\n\n- {STYLE}\n", "# Shop\n"),
        (f"# Shop\n\n---\n\n## Style\n\n- {STYLE}\n\n---\n\n{RULES}", f"# Shop\n\n---\n\n{RULES}"),
        (f"{RULES}\n## Guide\n\n### Style\n\n- {STYLE}\n", RULES),
        (f"{RULES}\nStyle\n-----\n\nThe rules are:\n\n- {STYLE}\n", RULES),
        (f"Be brief.\n\n| Rule |\n|---|\n| {STYLE} |\n", "Be brief.\n"),
        (f"- Be brief.\n- {STYLE}\n- Be kind.\n", "- Be brief.\n- Be kind.\n"),
        (f"- [Style](#style)\n\n## Style\n\n- {STYLE}\n\n{RULES}", RULES),
    ],
    ids=["middle", "start", "end", "title", "rules", "parent", "lead-in", "header", "item", "contents"],
)
def test_what_is_left_is_a_whole_document(tmp_path, before, after):
    assert with_cut(tmp_path, before) == after


@pytest.mark.parametrize(
    "text",
    [
        "- Format with `ruff format .` !\n",
        "- Never commit the `.env` file!\n",
        "- Warning: tabs stall the build!\n",
        "- See @notes.md now!\n",
        f"- {STYLE}\n  - but not in YAML\n",
        f"- {STYLE}\n  and name things well\n",
        f"- {STYLE}\n- The only exception is Makefiles.\n",
        f"{STYLE}.\n\nThis also applies to YAML.\n",
        f"Run `make all` first. Then:\n\n- {STYLE}\n",
        f"Pick a width from this table. It is not optional.\n\n| Rule |\n|---|\n| {STYLE} |\n",
        f"1. Be brief.\n2. {STYLE}\n3. Be kind.\n",
        f"## Style\n\n- {STYLE}\n\n## Review\n\nHold code to [the style](#style).\n",
        f"## House style\n\n- {STYLE}\n\n## Review\n\nHold code to the House style section.\n",
        f"<!-- ctxaudit: ignore linter-duplicate -->\n- {STYLE}\n",
    ],
)
def test_nothing_goes_that_is_needed_or_leaned_on(tmp_path, text):
    assert with_cut(tmp_path, text) == text


def test_a_repeat_goes(tmp_path):
    text = f"## Rules\n\n- {LINE}\n\n## Tips\n\n- {LINE}\n- Be kind.\n"
    assert Pruned(tmp_path, text)["AGENTS.md"] == f"## Rules\n\n- {LINE}\n\n## Tips\n\n- Be kind.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"## Rules\n\n- {LINE}\n\n## Backend\n\n- {LINE}\n- Be kind.\n",
        f"## Claude\n\n- {LINE}\n\n## Codex\n\n- {LINE}\n",
        f"**Web**\n\n{LINE}\n\nBe brief today.\n\n**Jobs**\n\nBe kind today.\n\n{LINE}\n",
        f'<important if="a">\n\n- {LINE}\n\n</important>\n\n<important if="b">\n\n- {LINE}\n\n</important>\n',
        "- Always name the main field `userId` here.\n- Always name the main field `UserId` here.\n",
    ],
    ids=["heading", "agent", "label", "tag", "case"],
)
def test_a_twin_under_another_scope_stays(tmp_path, text):
    assert not Pruned(tmp_path, text).plan.changes


def test_a_repeat_stays_when_its_original_moves(tmp_path):
    note = "The board is the page that lists the stages of a release.\n"
    files = {
        "AGENTS.md": f"{OPENING}\n{RELEASES}\n{note}",
        "src/AGENTS.md": f"## Releasing\n\n{note}\nBe kind.\n",
    }
    pruned = Pruned(tmp_path, files)
    assert (note in pruned["AGENTS.md"], note in pruned["src/AGENTS.md"]) == (False, True)


BARE = "## Project structure\n\n```\nsrc/\n" + "".join(f"├── {name}/\n" for name in NAMES) + "```\n"


def test_bare_file_names_are_deleted_unless_they_are_to_move(tmp_path):
    text = f"{OPENING}\n{BARE}\n{RULES}"
    assert Pruned(tmp_path, text)["AGENTS.md"] == f"{OPENING}\n{RULES}"
    assert not Pruned(tmp_path, text, move=True).plan.cuts
    assert not Pruned(tmp_path, text, replace(QUIET, ignore=("overview-section",))).plan.changes


@pytest.mark.parametrize(
    "edit", [("api/", "api/  (read-only)"), ("api/", "planned/"), ("```\n", "```\n\nIn cents.\n")]
)
def test_a_listing_that_says_more_is_not_deleted(tmp_path, edit):
    head, _, tail = BARE.rpartition(edit[0])
    assert not Pruned(tmp_path, f"{OPENING}\n{head}{edit[1]}{tail}\n{RULES}").plan.cuts


TEXT = RULES + "".join(f"- Always keep the queue of part {n} short.\n" for n in range(9))


@pytest.mark.parametrize(
    ("files", "changes"),
    [
        (
            {"AGENTS.md": f"# Agents\n\n{TEXT}", "CLAUDE.md": f"# Claude\n\n{TEXT}"},
            {"CLAUDE.md": b"@AGENTS.md\n"},
        ),
        ({"CLAUDE.md": TEXT, ".claude/rules/money.md": TEXT}, {".claude/rules/money.md": None}),
        ({"AGENTS.md": TEXT, "CLAUDE.md": f"{TEXT}- Be brief.\n"}, {}),
        (dict.fromkeys(("AGENTS.md", "CLAUDE.md"), f"{TEXT}- Always mirror edits to CLAUDE.md.\n"), {}),
    ],
    ids=["import", "deletion", "differs", "on purpose"],
)
def test_a_file_that_is_wholly_a_copy(tmp_path, files, changes):
    assert Pruned(tmp_path, files).plan.changes == changes


def test_stale_references_are_left_at_their_saved_lines(tmp_path):
    files = {"AGENTS.md": f"{RELEASES}\n## Work\n\nAlways run `make tidy`.\n", "Makefile": "all:\n\ttrue\n"}
    pruned = Pruned(tmp_path, files, Config())
    assert [(finding.rule, finding.line) for finding in pruned.plan.left] == [("stale-command", 21)]
    assert "make tidy" in pruned["AGENTS.md"]


@pytest.mark.parametrize("commands", ["", "## Commands\n\n- Start: `make serve`\n\n"])
def test_a_missing_command_is_added_once(tmp_path, commands):
    files = {
        "AGENTS.md": commands + RULES.rstrip(),
        "web/package.json": '{"scripts": {"test": "vitest run"}}',
        ".github/workflows/ci.yml": "on: push\njobs:\n  t:\n    steps:\n      - run: cd web && npm test\n",
    }
    pruned = Pruned(tmp_path, files, Config())
    text = pruned["AGENTS.md"]
    assert text.count("## Commands") == text.count("npm test") == 1
    assert "npm test" in text.partition("## Commands")[2].partition("## Conventions")[0]
    assert not pruned.again().changes


def test_a_twin_that_differs_is_not_gutted(tmp_path):
    files = {"AGENTS.md": TEXT, ".github/copilot-instructions.md": f"{TEXT}- Be brief.\n"}
    assert not Pruned(tmp_path, files).plan.changes


def test_general_advice_goes_only_where_a_section_is_made_of_it(tmp_path):
    advice = "- Write clean, readable code.\n"
    text = (
        f"{OPENING}\n{RELEASES}\n{RULES}{advice}\n## Quality\n\n- Use meaningful names.\n- Keep it simple.\n"
    )
    after = Pruned(tmp_path, text, Config(select=("generic-advice",)))["AGENTS.md"]
    assert (advice in after, "## Quality" in after) == (True, False)


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("Keep it clean with cargo clippy.", True),
        ("Call make tidy to keep the code clean.", True),
        ("Keep it simple, and check it with ./check", True),
        ("Make sure that the code is clean.", False),
    ],
)
def test_a_command_without_backticks_is_never_cut_as_general_advice(tmp_path, line, stays):
    repo = repo_with(tmp_path, {"AGENTS.md": f"## Quality\n\n- Use meaningful names.\n- {line}\n"})
    scales = Chooser(Facts(repo, Config())).scales("AGENTS.md")
    (cut,) = cuts_in(repo, scales, [Proposal({3, 4}, "generic-advice", "it fits any repository")])
    assert cut.lines[-1][-1] == (3 if stays else 4)


def test_a_missing_command_is_added_to_both_of_two_equal_files(tmp_path):
    files = {"AGENTS.md": RULES, "CLAUDE.md": RULES, "web/package.json": '{"scripts": {"test": "vitest"}}'}
    pruned = Pruned(tmp_path, files, Config(select=("missing-command",)))
    assert "cd web && npm test" in pruned["AGENTS.md"]
    assert pruned["CLAUDE.md"] == pruned["AGENTS.md"]


def test_a_shipped_copy_in_a_subfolder_is_left_whole(tmp_path):
    text = f"{OPENING}\n{RULES}"
    pruned = Pruned(tmp_path, {"AGENTS.md": text, "src/help/AGENTS.md": text})
    assert not pruned.plan.changes
    assert [finding.path for finding in pruned.plan.left] == ["src/help/AGENTS.md"]


def test_a_subfolders_own_file_loses_what_the_root_says(tmp_path):
    own = "# Mail\n\nSends the receipts.\n"
    pruned = Pruned(tmp_path, {"AGENTS.md": f"{OPENING}\n{RULES}", "src/mail/AGENTS.md": f"{own}\n{RULES}"})
    assert pruned["src/mail/AGENTS.md"] == own
