"""Which pieces have a row in the ledger, and what becomes of it."""

import json
import re

import pytest

from ctxaudit.experiment.harness import LEDGER_FILE
from ctxaudit.repo import writing
from ctxaudit.review.pieces import MOST_SECTIONS
from tests.made_up import store_run
from tests.support import commit, json_text, write_files

MONEY = (
    "## Money\n\nKeep fares in whole cents, because the till on the quay cannot round and audits add up.\n"
)
STEPS = "".join(f"{n}. Tell depot {n} of the new version, and wait for its answer.\n" for n in range(1, 60))
RELEASING = f"## Releasing\n\nTo publish a release:\n\n{STEPS}"
HOOK = json_text({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make test"}]}]}})


def skill(body):
    return f"---\ndescription: Use when a crossing is off.\n---\n{body}\n"


@pytest.fixture
def rows(cli, tmp_path):
    def write(files=None):
        write_files(tmp_path, files or {})
        assert cli("review", tmp_path, "--write").code == 0
        return dict(re.findall(r"(?m)^\| `(.*?)`(.*)", (tmp_path / LEDGER_FILE).read_text()))

    return write


def edit(root, pattern, replacement):
    ledger = root / LEDGER_FILE
    ledger.write_text(re.sub(pattern, replacement, ledger.read_text()))


def keep_all(root):
    edit(root, r"(?m)^(\| `.*)\| \|$", r"\1| keep |")


def test_it_starts_with_sections_at_start_heavy_skills_and_hooks(rows):
    files = {
        "CLAUDE.md": "@AGENTS.md\n",
        "AGENTS.md": f"# Ferry\n\n## Rules\n\n#{MONEY}",
        "web/AGENTS.md": "## Pages\n\nOne form to a page.\n",
        ".claude/skills/light/SKILL.md": skill("Refund it."),
        ".claude/skills/heavy/SKILL.md": skill(STEPS * 8),
        ".claude/settings.json": HOOK,
    }
    wanted = ["AGENTS.md#Money", ".claude/skills/heavy/SKILL.md", ".claude/settings.json#Stop: make test"]
    assert list(rows(files)) == wanted


def test_a_light_section_of_a_long_file_has_a_row_once_it_is_asked_for_or_measured(rows, tmp_path):
    notes = "".join(f"## Quay {n}\n\n{f'Moor at {n}. ' * (n + 1)}\n\n" for n in range(MOST_SECTIONS + 3))
    first = rows({"CLAUDE.md": notes})
    assert list(first) == [f"CLAUDE.md#Quay {n + 3}" for n in range(MOST_SECTIONS)]
    edit(tmp_path, r"\n\n<!--", "\n| `CLAUDE.md#Quay 0` | Drifts | | | 2020-01 | |\n\n<!--")
    store_run(tmp_path, "Quay 1", (1, 1, 1))
    later = rows()
    assert later.keys() - first.keys() == {"CLAUDE.md#Quay 0", "CLAUDE.md#Quay 1"}
    assert all(text in later["CLAUDE.md#Quay 0"] for text in ("due since 2020", "Drifts", "at every start"))


def test_a_row_stays_when_its_piece_no_longer_loads_at_start_until_someone_deletes_it(rows, tmp_path):
    rows({"CLAUDE.md": MONEY})
    assert "on demand" in rows({"CLAUDE.md": "", "web/CLAUDE.md": MONEY})["web/CLAUDE.md#Money"]
    edit(tmp_path, r"\| `web.*\n", "")
    assert rows() == {}


def test_an_edited_section_keeps_its_row_though_a_copy_has_the_old_words(rows, tmp_path):
    rows({"CLAUDE.md": MONEY, "web/CLAUDE.md": MONEY})
    keep_all(tmp_path)
    ((label, row),) = rows({"CLAUDE.md": MONEY.replace("add up", "add them up")}).items()
    assert label == "CLAUDE.md#Money" and "its text changed" in row and "keep" in row


@pytest.mark.parametrize(
    "files",
    [
        {"CLAUDE.md": f"{MONEY}\n{RELEASING}"},
        {"CLAUDE.md": f"{MONEY}\n@notes/release.md\n", "notes/release.md": RELEASING},
        {
            "CLAUDE.md": f"{MONEY}\n{RELEASING}\n@notes/more.md\n",
            "notes/more.md": RELEASING.replace("depot", "pier"),
        },
    ],
    ids=["a section", "an import", "an import in a section"],
)
def test_rows_follow_what_prune_moves(cli, rows, tmp_path, files):
    commit(tmp_path, files)
    moving = sum(label.endswith("#Releasing") for label in rows())
    keep_all(tmp_path)
    cli("prune", tmp_path, "--write")
    after = rows()
    assert sum("on demand" in row and "keep" in row for row in after.values()) == moving
    assert not any("removed" in row for row in after.values())


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("CLAUDE.md", b"Don\x92t.\n"),
        ("docs/agents/releasing.md", b"Don\x92t.\n"),
        (".claude/settings.json", HOOK[:-5]),
        (".claude/settings.json", HOOK.encode("utf-16")),
    ],
)
def test_an_unreadable_file_changes_no_row(cli, rows, tmp_path, path, content):
    rows({"CLAUDE.md": f"{MONEY}\n{RELEASING}", "web/CLAUDE.md": MONEY, ".claude/settings.json": HOOK})
    keep_all(tmp_path)
    notes = f"{MONEY}\nTo release, read [this](docs/agents/releasing.md).\n"
    before = rows({"CLAUDE.md": notes, "docs/agents/releasing.md": RELEASING})
    assert len(before) == 3 and rows({path: content}) == before
    problems = json.loads(cli("review", tmp_path, "--format", "json").out)["problems"]
    assert [problem.split()[0] for problem in problems] == [path]


def test_an_edit_that_is_saved_meanwhile_is_not_overwritten(cli, rows, tmp_path, monkeypatch):
    rows({"CLAUDE.md": MONEY})
    write_files(tmp_path, {"CLAUDE.md": f"{MONEY}Round down.\n"})
    monkeypatch.setattr(writing.os, "fsync", lambda _: keep_all(tmp_path))
    result = cli("review", tmp_path, "--write")
    assert result.code == 2 and "changed meanwhile" in result.err
    assert "| keep |" in (tmp_path / LEDGER_FILE).read_text()
