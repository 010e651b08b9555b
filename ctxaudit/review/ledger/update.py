"""Bring the ledger up to date, and say which pieces are due a re-test."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from ctxaudit.base.errors import CtxauditError
from ctxaudit.experiment.folders import short_hash
from ctxaudit.experiment.harness import LEDGER_FILE
from ctxaudit.experiment.spec import CHANGE_KINDS
from ctxaudit.output.markup import cell, prose
from ctxaudit.review.ledger.dates import due_date
from ctxaudit.review.ledger.memory import Basis, Memory, closing_comment, split_memories
from ctxaudit.review.ledger.pairing import pair_labels
from ctxaudit.review.ledger.table import (
    BET,
    CODE_SPAN,
    COST,
    LIFT,
    PIECE,
    RETEST,
    VERDICT,
    Row,
    Sheet,
    essence,
)
from ctxaudit.review.measurements import SCRIPTED_CAVEAT, Measurement
from ctxaudit.review.pieces import HOOK_COST, Piece, fit_for_a_cell

UNMEASURED = "unmeasured"
_OPENING = """\
# Scaffold ledger

Each piece is a bet that the model needs it. `ctxaudit review --write` keeps the lift and the cost up to
date; the other cells, and any rows or columns that you add, are yours. Write re-test dates as YYYY-MM-DD.
To clear a suspect piece, re-test it, or change its verdict or its date. To follow another piece, add a row
with its file and heading as code, in the form of those below.
"""
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_STATUS = re.compile(r" ?\((?:suspect: [^)]*|removed)\)")
_OWN_COST = re.compile(
    r"[\d,]+ tokens? (at every start|on demand)( \([\d,]+ with subsections\)|, [\d,]+ on use)?"
)
_SIGHTING = re.compile(r" \(seen by (\d{4}-\d\d-\d\d): [\w ,;]+\)$")


class Sighting(NamedTuple):
    """What past sessions did with a piece. It follows the cost, and stays until a later one replaces it."""

    day: date
    counts: str


@dataclass(frozen=True)
class Entry:
    piece: Piece
    has_row: bool = False
    bet: str = ""
    lift: str = UNMEASURED
    retest: str = ""
    verdict: str = ""
    suspicions: tuple[str, ...] = ()
    needs_run: bool = False
    """False when it is not suspect, or when all that it needs is a date in the ledger."""
    removable: bool = False
    """A model's run of this very text showed that it can go. Never so for a guard."""


def updated_ledger(
    text: str | None,
    pieces: Sequence[Piece],
    wanted: Collection[str],
    measured: Mapping[tuple[str, str], Measurement],
    pins: Mapping[str, str],
    today: date,
    unread: Collection[str] = (),
    sightings: Mapping[str, Sighting] | None = None,
) -> tuple[str, list[Entry]]:
    """A row is added for each piece that is `wanted` or was measured. A row stays as long as its piece.

    While a file is unread, a missing piece may be in it or behind its imports, and keeps its row.
    """
    _refuse_conflict(text or "")
    body, memories = split_memories(LEDGER_FILE, text or _OPENING)
    labels = {piece.label for piece in pieces}
    sheet = Sheet(LEDGER_FILE, body, memories or labels)
    rows = _by_label(sheet.rows)
    pairs = pair_labels(pieces, {k: memory for k, memory in memories.items() if k in labels or not unread})
    owned = {label: rows.pop(earlier) for label, earlier in pairs.items() if earlier in rows}
    entries, kept = [], {}
    for piece in pieces:
        # Someone who renames a heading may rename its row too.
        row = owned.get(piece.label) or rows.pop(piece.label, None)
        memory = memories.get(pairs.get(piece.label, "")) if row else None
        measurement = measured.get((piece.path, piece.arm or ""))
        if not (row or measurement or piece.label in wanted):
            entries.append(Entry(piece))
            continue
        row = row or sheet.add()
        if measurement and measurement.lift.startswith(SCRIPTED_CAVEAT) and _rests_on_a_model(row, memory):
            measurement = None
        kept[piece.label] = _refresh(row, piece, memory, measurement, pins)
        _refresh_cost(row, piece, (sightings or {}).get(piece.label))
        entries.append(entry := _entry(row, piece, kept[piece.label], measurement, today))
        _name(row, piece.label, f"suspect: {', '.join(entry.suspicions)}" if entry.suspicions else "")
    for label, measurement in ((fit_for_a_cell(arm), m) for (path, arm), m in measured.items() if not path):
        row = rows.pop(label, None) or sheet.add()
        kept[label] = _record_change(row, label, memories.get(label), measurement)
    for label, row in rows.items():
        # The run behind a change's row may be on a colleague's machine.
        is_beyond_doubt = not unread and label.partition(":")[0] not in CHANGE_KINDS
        if label in memories and label not in kept and not is_beyond_doubt:
            kept[label] = memories[label]
        elif label in memories and _holds_something(row, memories[label]):
            gone = label
            while gone in kept or (gone != label and gone in rows):
                gone += " (earlier)"
            kept[gone] = memories[label].model_copy(update={"label": gone})
            _name(row, gone, "removed")
        elif label in memories:
            sheet.remove(row)
    return sheet.text() + closing_comment(kept.values()), entries


def _refuse_conflict(text: str) -> None:
    if marker := _CONFLICT.search(text):
        line = text.count("\n", 0, marker.start()) + 1
        raise CtxauditError(
            f"{LEDGER_FILE}:{line}: resolve this merge conflict. In the closing comment, keep either side."
        )


def _by_label(rows: Sequence[Row]) -> dict[str, Row]:
    """Of the twin rows that a merge leaves, the first that someone wrote in counts."""
    found: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: not row.has_text_beyond(PIECE, LIFT, COST)):
        if label := CODE_SPAN.search(row[PIECE]):
            found.setdefault(label[1], row)
    return found


def _refresh(
    row: Row, piece: Piece, memory: Memory | None, measurement: Measurement | None, pins: Mapping[str, str]
) -> Memory:
    """Fill in the tool's cells, and work out what the piece now rests on."""
    now = Basis(digest=piece.digest, pins=dict(pins))
    memory = memory or Memory(label=piece.label, basis=now, seen=now)
    judgement = _hash(f"{row[VERDICT]}|{row[RETEST]}")
    # A changed cell answers what the ledger showed then, and not what has happened since.
    basis = memory.basis if judgement == memory.judgement else memory.seen
    lift, started = row[LIFT] or UNMEASURED, memory.measured
    if measurement and measurement.started > memory.measured:
        tested = piece.digest if measurement.digest == piece.arm_digest else measurement.digest
        basis = Basis(digest=tested, pins=dict(measurement.pins))
    # A run that was resumed has the same start and more trials.
    if measurement and measurement.started >= memory.measured:
        lift, started = measurement.lift, measurement.started
    is_own_lift = _is_own_lift(row, memory) or bool(
        measurement and _hash(row[LIFT]) == _hash(measurement.lift)
    )
    if is_own_lift:
        row[LIFT] = lift
    return Memory(
        label=piece.label,
        # A pin that is known for the first time is no change.
        basis=Basis(digest=basis.digest, pins={**pins, **basis.pins}),
        seen=Basis(digest=piece.digest, pins={**memory.seen.pins, **pins}),
        sketch=" ".join(piece.sketch),
        judgement=judgement,
        lift=_hash(lift) if is_own_lift and lift != UNMEASURED else "",
        measured=started,
    )


def _refresh_cost(row: Row, piece: Piece, sighting: Sighting | None) -> None:
    if not _is_own_cost(row):
        return
    earlier = _SIGHTING.search(row[COST])
    note = earlier[0] if earlier else ""
    if sighting and not (earlier and earlier[1] > str(sighting.day)):
        note = f" (seen by {sighting.day}: {sighting.counts})" if sighting.counts else ""
    row[COST] = piece.cost + note


def _record_change(row: Row, label: str, memory: Memory | None, measurement: Measurement) -> Memory:
    """The row of another version of the context that was tried. It is no piece, and is never suspect."""
    memory = memory or Memory(label=label, basis=Basis(digest=""), seen=Basis(digest=""))
    _name(row, label, "")
    if row[LIFT] and _rests_on_a_model(row, memory):
        is_news = not measurement.lift.startswith(SCRIPTED_CAVEAT) and measurement.started >= memory.measured
    else:
        is_news = True
    if not (is_news and _is_own_lift(row, memory)):
        return memory
    row[LIFT] = measurement.lift
    return memory.model_copy(update={"lift": _hash(measurement.lift), "measured": measurement.started})


def _rests_on_a_model(row: Row, memory: Memory | None) -> bool:
    """The run itself may be on a colleague's machine."""
    return bool(memory and memory.lift and not row[LIFT].startswith(SCRIPTED_CAVEAT))


def _is_own_lift(row: Row, memory: Memory) -> bool:
    return row[LIFT] in ("", UNMEASURED) or _hash(row[LIFT]) == memory.lift


def _is_own_cost(row: Row) -> bool:
    cost = _SIGHTING.sub("", row[COST])
    return cost in ("", HOOK_COST) or bool(_OWN_COST.fullmatch(cost))


def _entry(row: Row, piece: Piece, memory: Memory, measurement: Measurement | None, today: date) -> Entry:
    reasons_to_run, chores = list(_drift(memory)), []
    try:
        due = due_date(row[RETEST])
    except ValueError:
        due, chores = None, ["its date is not written as YYYY-MM-DD"]
    if due and due <= today:
        if memory.measured >= str(due):
            chores.append("re-tested and in need of its next date")
        else:
            reasons_to_run.append(f"due since {due}")
    is_safe = bool(measurement and measurement.safe_to_remove and measurement.digest == piece.arm_digest)
    return Entry(
        piece,
        True,
        *(row[BET], row[LIFT], row[RETEST], row[VERDICT]),
        suspicions=(*reasons_to_run, *chores),
        needs_run=bool(reasons_to_run),
        removable=is_safe and not reasons_to_run and not piece.is_guard,
    )


def _drift(memory: Memory) -> Iterator[str]:
    if memory.basis.digest != memory.seen.digest:
        yield "its text changed"
    for name, value in memory.basis.pins.items():
        if memory.seen.pins.get(name, value) != value:
            yield f"{name} changed"


def _name(row: Row, label: str, status: str) -> None:
    """Set the label and the status, and keep whatever a person wrote around them."""
    text = CODE_SPAN.sub(lambda _: f"`{label}`", row[PIECE] or "`new`", count=1)
    before, _, after = text.partition(f"`{label}`")
    suffix = f" ({cell(prose(status))})" if status else ""
    row[PIECE] = f"{before}`{label}`{_STATUS.sub('', after)}{suffix}"


def _holds_something(row: Row, memory: Memory) -> bool:
    """Whether a person or an experiment put anything in the row."""
    remark = _STATUS.sub("", CODE_SPAN.sub("", row[PIECE], count=1)).strip()
    own_cells = _is_own_lift(row, memory) and _is_own_cost(row)
    return bool(remark or memory.measured or not own_cells or row.has_text_beyond(PIECE, LIFT, COST))


def _hash(text: str) -> str:
    return short_hash(essence(text))[:6]
