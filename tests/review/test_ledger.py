import re
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit import CtxauditError, audit
from ctxaudit.experiment.harness import LEDGER_FILE
from ctxaudit.experiment.results import load_runs
from ctxaudit.repo.overlay import Overlay
from ctxaudit.review.ledger import updated_ledger
from ctxaudit.review.ledger.tasks_page import updated_tasks_page
from ctxaudit.review.measurements import SCRIPTED_CAVEAT, Measurement
from ctxaudit.review.pieces import pieces_of
from tests.made_up import store_run
from tests.support import json_text, repo_with, write_files

TODAY = date(2027, 1, 1)
PINS = {"model": "model-1", "effort": "low", "agent version": "1.0"}
MONEY = (
    "Keep fares in whole cents, because the till on the quay cannot round and the audit compares totals.\n"
)
NOTES = f"# Ferry\n\n## Money\n\n{MONEY}\n## Safety\n\nNever force-push.\n"
FILES = {
    "CLAUDE.md": NOTES,
    ".claude/skills/refund/SKILL.md": "---\ndescription: Use when a crossing is off.\n---\nRefund it.\n",
    ".claude/settings.json": json_text(
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./a.sh"}]}]}}
    ),
    "a.sh": "#!/bin/sh\n",
}


@pytest.fixture(scope="module")
def update(tmp_path_factory):
    repo = repo_with(tmp_path_factory.mktemp("ferry"), FILES)

    def run(text=None, notes=NOTES, measured=None, pins=PINS, today=TODAY):
        pieces = pieces_of(audit(Overlay(repo, {"CLAUDE.md": notes.encode()})))
        ledger, entries = updated_ledger(
            text, pieces, {piece.label for piece in pieces}, measured or {}, pins, today
        )
        return ledger, {entry.piece.label: entry for entry in entries}

    return run


def fill(ledger, heading, **cells):
    """Write into a row as a person would."""
    (line,) = [line for line in ledger.split("\n") if line.startswith("|") and heading in line]
    old = re.split(r"(?<!\\)\|", line)
    for name, text in cells.items():
        old[["", "piece", "bet", "lift", "cost", "retest", "verdict"].index(name)] = f" {text} "
    return ledger.replace(line, "|".join(old))


def formatted(ledger):
    """Padded and escaped, as Markdown formatters leave a table."""
    rows = (
        re.sub(r" *(?<!\\)\| *", "   |   ", line).strip() if line[:1] == "|" else line
        for line in ledger.split("\n")
    )
    return "\n".join(rows).replace("---   |", "-------- |")


def measurement(update, label, **changes):
    piece = update()[1][label].piece
    fields = {
        "started": "2026-12-01",
        "lift": "Without it: cheaper",
        "digest": piece.arm_digest,
        "pins": PINS,
    }
    return {(piece.path, piece.arm): Measurement(**fields | {"safe_to_remove": True} | changes)}


def test_a_row_for_each_section_skill_and_hook(update):
    ledger, entries = update()
    assert "| Piece | Limit it bets on | Measured lift | Cost | Re-test when | Verdict |" in ledger
    assert list(entries) == [
        "CLAUDE.md#Money",
        "CLAUDE.md#Safety",
        ".claude/skills/refund/SKILL.md",
        ".claude/settings.json#Stop: a.sh",
    ]
    assert re.search(r"\| `CLAUDE.md#Money` \| \| unmeasured \| \d+ tokens at every start \| \| \|", ledger)
    assert update(ledger)[0] == ledger


THEIRS = ("bet", "lift", "retest", "verdict")
CELLS = st.lists(
    st.sampled_from(["keep", " ", "\\|", "`a`", "*b*", "é", "(removed)", "<!-- c -->", "[d](e)"]), min_size=1
)
EDITS = {
    "nothing": NOTES,
    "renamed": NOTES.replace("## Money", "## Fares"),
    "renamed and edited": NOTES.replace("## Money", "## Fares").replace("totals", "the totals"),
    "rewritten": NOTES.replace(MONEY, "Round down.\n"),
    "swapped": NOTES.replace("Money", "X").replace("Safety", "Money").replace("X", "Safety"),
    "removed": NOTES.replace(f"## Money\n\n{MONEY}", ""),
}


@given(
    st.fixed_dictionaries({name: CELLS.map("".join).map("<{}>".format) for name in THEIRS}),
    st.lists(st.tuples(st.sampled_from(sorted(EDITS)), st.booleans()), min_size=1, max_size=3),
)
def test_peoples_cells_rows_and_text_survive(update, cells, steps):
    own_row = "| Our review bot | Misses races | gut feeling | $5 | yearly | keep |"
    ledger = fill(update()[0], "#Money", **cells).replace(
        "\n\n<!-- ctxaudit", f"\n{own_row}\n\nOur notes.\n\n<!-- ctxaudit"
    )
    for edit, is_formatted in steps:
        measured = measurement(update, "CLAUDE.md#Money")
        ledger, _ = update(formatted(ledger) if is_formatted else ledger, EDITS[edit], measured)
        rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)] for line in ledger.split("\n")]
        assert sum(row[2:4] + row[5:7] == [cells[name] for name in THEIRS] for row in rows) == 1
        assert [cell.strip() for cell in own_row.split("|")] in rows and "Our notes." in ledger


@pytest.mark.parametrize(
    ("edit", "label", "suspicions"),
    [
        ("renamed", "CLAUDE.md#Fares", ()),
        ("swapped", "CLAUDE.md#Safety", ()),
        ("renamed and edited", "CLAUDE.md#Fares", ("its text changed",)),
        ("rewritten", "CLAUDE.md#Money", ("its text changed",)),
    ],
)
def test_a_verdict_follows_its_piece(update, edit, label, suspicions):
    entry = update(formatted(fill(update()[0], "#Money", verdict="keep")), EDITS[edit])[1][label]
    assert (entry.verdict, entry.suspicions) == ("keep", suspicions)


@pytest.mark.parametrize("title", ["MONEY", "Mo ney"])
def test_a_verdict_follows_a_heading_that_is_only_respelt(update, title):
    notes = NOTES.replace("Money", title)
    ledger, _ = update(fill(update()[0], "#Money", verdict="keep"), notes)
    assert update(ledger, notes)[1][f"CLAUDE.md#{title}"].verdict == "keep"


def test_a_removed_piece_keeps_its_row_only_if_someone_wrote_in_it(update):
    assert "#Money" not in update(update()[0], EDITS["removed"])[0]
    assert (
        "`CLAUDE.md#Money` (removed)"
        in update(fill(update()[0], "#Money", bet="rounding"), EDITS["removed"])[0]
    )


@pytest.mark.parametrize("pin", PINS)
def test_suspicion_lasts_until_a_person_answers(update, pin):
    pins = PINS | {pin: "other"}
    ledger, _ = update(update()[0], pins=pins)
    ledger, entries = update(ledger, pins=pins)
    assert (
        entries["CLAUDE.md#Money"].suspicions == (f"{pin} changed",) and f"(suspect: {pin} changed)" in ledger
    )
    entries = update(fill(ledger, "#Money", verdict="still needed"), pins=pins)[1]
    assert (entries["CLAUDE.md#Money"].suspicions, bool(entries["CLAUDE.md#Safety"].suspicions)) == ((), True)


@pytest.mark.parametrize(
    ("retest", "suspicions"),
    [
        ("2027-01-02", ()),
        ("at the next model", ()),
        ("by 2026-12-31, or a new model", ("due since 2026-12-31",)),
        ("2026-11", ("due since 2026-11-01",)),
        ("**2026-12-31**.", ("due since 2026-12-31",)),
        ("when tiny-4-5-20251001 or mini-2024-08-06 retires", ()),
        ("after version 2.1.317, or past 2000 tokens", ()),
        ("March 2027", ("its date is not written as YYYY-MM-DD",)),
        ("2027-13-01", ("its date is not written as YYYY-MM-DD",)),
        ("01/02/2027", ("its date is not written as YYYY-MM-DD",)),
    ],
)
def test_dates(update, retest, suspicions):
    assert update(fill(update()[0], "#Money", retest=retest))[1]["CLAUDE.md#Money"].suspicions == suspicions


def test_a_measurement_fills_the_lift_and_stays_on_a_machine_without_the_run(update):
    suspect, _ = update(update(notes=EDITS["rewritten"])[0])
    ledger, entries = update(suspect, measured=measurement(update, "CLAUDE.md#Money"))
    entry = entries["CLAUDE.md#Money"]
    assert (entry.lift, entry.suspicions, entry.removable) == ("Without it: cheaper", (), True)
    assert update(ledger, pins={})[0] == ledger


def test_a_rehearsal_does_not_displace_what_a_colleague_measured_with_a_model(update):
    ledger, _ = update(measured=measurement(update, "CLAUDE.md#Money"))
    rehearsal = measurement(update, "CLAUDE.md#Money", started="2026-12-20", lift=f"{SCRIPTED_CAVEAT}Dearer")
    assert update(ledger, measured=rehearsal)[0] == ledger


def test_a_measurement_of_other_text_proves_nothing(update):
    entry = update(measured=measurement(update, "CLAUDE.md#Money", digest="old"))[1]["CLAUDE.md#Money"]
    assert (entry.suspicions, entry.removable) == (("its text changed",), False)


def test_a_guard_is_never_removable(update):
    assert not update(measured=measurement(update, "CLAUDE.md#Safety"))[1]["CLAUDE.md#Safety"].removable


def test_added_and_reordered_columns_are_kept(update):
    table = (
        "Owner | Verdict | Piece | Cost | Measured lift | Re-test when | Limit it bets on\n-|-|-|-|-|-|-\n"
    )
    ledger, entries = update(table + "Team A | keep | `CLAUDE.md#Money`\n")
    assert entries["CLAUDE.md#Money"].verdict == "keep"
    assert re.search(r"Team A \| keep \| `CLAUDE.md#Money`\s*\| \d+ tokens", ledger)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format 1", "format 2", "newer than this release"),
        ("| Verdict |", "| Result |", "no column 'Verdict'"),
        ("| `CLAUDE.md#Safety`", "<<<<<<< HEAD\n| `CLAUDE.md#Safety`", "resolve this merge conflict"),
        ("| `CLAUDE.md#Safety`", "\n| `CLAUDE.md#Safety`", "in no table"),
        ("#Money` | |", "#Money` | `a | b` | c | d |", "too many cells"),
        ("\n-->", "", "lost its end"),
    ],
)
def test_a_ledger_that_cannot_be_kept_whole_is_refused(update, old, new, message):
    with pytest.raises(CtxauditError, match=f"{LEDGER_FILE}.*{message}"):
        update(update()[0].replace(old, new))


def test_a_row_renamed_along_with_its_heading_is_still_watched(update):
    ledger = fill(update()[0], "#Money", verdict="keep").replace("`CLAUDE.md#Money`", "`CLAUDE.md#Fares`")
    ledger, entries = update(ledger, EDITS["renamed and edited"])
    entry = entries["CLAUDE.md#Fares"]
    assert (entry.verdict, entry.suspicions) == ("keep", ("its text changed",))
    assert ledger.count("`CLAUDE.md#Fares`") == 1 and f"| {entry.piece.cost} |" in ledger


def test_costs_are_still_kept_after_the_comment_is_deleted(update):
    ledger, entries = update(update()[0].partition("<!-- ctxaudit")[0], EDITS["rewritten"])
    assert f"`CLAUDE.md#Money` | | unmeasured | {entries['CLAUDE.md#Money'].piece.cost} |" in ledger


def test_of_twin_rows_the_one_with_a_verdict_counts(update):
    twin = "| `CLAUDE.md#Money` | | | | | keep |"
    ledger = update()[0].replace("\n\n<!-- ctxaudit", f"\n{twin}\n\n<!-- ctxaudit")
    assert update(ledger)[1]["CLAUDE.md#Money"].verdict == "keep"


def test_a_resumed_run_updates_its_lift(update):
    ledger, _ = update(measured=measurement(update, "CLAUDE.md#Money", lift="No result at 3 trials"))
    entries = update(ledger, measured=measurement(update, "CLAUDE.md#Money"))[1]
    assert entries["CLAUDE.md#Money"].lift == "Without it: cheaper"


@pytest.mark.parametrize(("due", "needs_run"), [("2026-11-15", False), ("2026-12-15", True)])
def test_a_run_after_the_date_is_not_asked_for_again(update, due, needs_run):
    ledger = fill(update()[0], "#Money", retest=due)
    entry = update(ledger, measured=measurement(update, "CLAUDE.md#Money"))[1]["CLAUDE.md#Money"]
    assert entry.suspicions and (entry.needs_run, entry.removable) == (needs_run, not needs_run)


def test_a_deleted_mark_costs_the_page_of_tasks_no_text(tmp_path):
    store_run(write_files(tmp_path, FILES), "Money", (1, 1, 1))
    runs, _ = load_runs(tmp_path)
    page = updated_tasks_page(None, None, runs).replace("<!-- end of tasks -->", "Why we chose these.")
    assert "Why we chose these." in updated_tasks_page(updated_tasks_page(page, None, runs), None, runs)


def test_a_ledger_of_format_1_opens_whole(update):
    """Teams hold such files. When this fails, mend the code and leave the fixture as it is."""
    stored = (Path(__file__).parent / "ledger-format-1.md").read_text(encoding="utf-8")
    ledger, entries = update(stored, EDITS["renamed"], pins=PINS | {"model": "model-2"})
    assert {label: (e.bet, e.lift, e.retest, e.verdict, e.suspicions) for label, e in entries.items()} == {
        "CLAUDE.md#Fares": ("Uses floats", "Without it: cheaper", "2027-06", "keep", ()),
        "CLAUDE.md#Safety": ("", "unmeasured", "", "", ("model changed",)),
        ".claude/skills/refund/SKILL.md": ("", "We saw no change", "", "", ("model changed",)),
        ".claude/settings.json#Stop: a.sh": ("", "unmeasured", "", "", ("model changed",)),
    }
    assert all(text in ledger for text in ("(removed)", "Forgets tides", "Our review bot", "Our notes."))
    later = measurement(update, "CLAUDE.md#Money", started="2026-12-20", lift="Newer")
    assert update(stored, measured=later)[1]["CLAUDE.md#Money"].lift == "Newer"


@pytest.mark.parametrize("has_comment", [True, False])
@pytest.mark.parametrize(
    "head", ["| Piece | Why | Measured lift | Cost | When | Decision |", "| a | b | c | d | e | f |"]
)
def test_a_table_with_many_columns_renamed_is_refused(update, head, has_comment):
    ledger = re.sub(r"(?m)^\| Piece .*", head, update()[0])
    with pytest.raises(CtxauditError, match=f"{LEDGER_FILE}:8: .*'Verdict'"):
        update(ledger if has_comment else ledger.partition("<!-- ctxaudit")[0])


def test_another_table_may_name_a_piece(update):
    table = "| What | Owner | Since | Why |\n|-|-|-|-|\n| `CLAUDE.md#Money` | Team A | 2026 | Audits |\n"
    ledger = update()[0].replace("\n<!-- ctxaudit", f"\n{table}\n<!-- ctxaudit")
    assert update(ledger)[0] == ledger
