"""The ledger's tables, edited in place: a line whose cells do not change keeps its every byte."""

import re
from collections.abc import Container
from dataclasses import dataclass

from ctxaudit.base.errors import CtxauditError
from ctxaudit.base.messages import listed
from ctxaudit.documents import Block, Document

COLUMNS = PIECE, BET, LIFT, COST, RETEST, VERDICT = (
    *("Piece", "Limit it bets on", "Measured lift", "Cost", "Re-test when", "Verdict"),
)
CODE_SPAN = re.compile(r"`([^`]+)`")
_HEAD = f"| {' | '.join(COLUMNS)} |\n|{'---|' * len(COLUMNS)}"


@dataclass(eq=False)
class Row:
    columns: list[str]
    cells: list[str]
    line: int | None = None
    """Its index in the file, or None when it is new."""
    is_changed: bool = False

    def __getitem__(self, column: str) -> str:
        index = self.columns.index(essence(column))
        return self.cells[index].strip() if index < len(self.cells) else ""

    def __setitem__(self, column: str, text: str) -> None:
        old = self[column]
        # A formatter leaves code alone, and a piece is found again by the exact label in it.
        if essence(old) != essence(text) or CODE_SPAN.findall(old) != CODE_SPAN.findall(text):
            self.cells += [" "] * (len(self.columns) - len(self.cells))
            self.cells[self.columns.index(essence(column))] = f" {text} "
            self.is_changed = True

    def has_text_beyond(self, *columns: str) -> bool:
        skipped = [self.columns.index(essence(column)) for column in columns]
        return any(cell.strip() for index, cell in enumerate(self.cells) if index not in skipped)


class Sheet:
    """Every table that has the ledger's columns, in any order and among any others."""

    def __init__(self, path: str, text: str, labels: Container[str]) -> None:
        """`labels` are those that are known to have a row."""
        self._labels = labels
        self._lines: list[str | None] = []
        self.rows: list[Row] = []
        self._added: list[Row] = []
        self._columns: list[str] = []
        self._last_line = 0
        if not self._read(path, text):
            self._read(path, f"{text.rstrip()}\n\n{_HEAD}\n")
        if not self._columns:
            raise CtxauditError(f"{path} ends inside an open code block or comment. Close it.")

    def add(self) -> Row:
        self._added.append(Row(self._columns, [" "] * len(self._columns)))
        return self._added[-1]

    def remove(self, row: Row) -> None:
        assert row.line is not None
        self._lines[row.line] = None

    def text(self) -> str:
        lines = list(self._lines)
        for row in self.rows:
            if row.is_changed and row.line is not None and lines[row.line] is not None:
                lines[row.line] = _line(row)
        lines[self._last_line + 1 : self._last_line + 1] = map(_line, self._added)
        return "".join(f"{line}\n" for line in lines if line is not None)

    def _read(self, path: str, text: str) -> bool:
        parsed = Document(path, text)
        self._lines = list(parsed.lines)
        columns: list[str] = []
        foreign = []
        for block in parsed.blocks:
            if block.kind != "row":
                _refuse_stray_row(path, block, parsed.lines[block.line - 1])
            elif block.parent is None:
                columns = _ledger_columns(path, block.line, block.cells)
                if columns and not self._columns:
                    self._columns, self._last_line = columns, block.line
            elif columns:
                self.rows.append(_row(path, columns, parsed.lines[block.line - 1], block.line))
                if columns is self._columns:
                    self._last_line = block.line - 1
            elif len(block.cells) > len(COLUMNS) // 2:
                foreign.append(block)
        self._refuse_renamed_columns(path, foreign)
        return bool(self._columns)

    def _refuse_renamed_columns(self, path: str, foreign: list[Block]) -> None:
        """A table that has a piece's only row is the ledger's, whatever its columns are now called."""
        present = {label for row in self.rows for label in CODE_SPAN.findall(row[PIECE])}
        for block in foreign:
            if block.parent and any(it.text in self._labels and it.text not in present for it in block.spans):
                _ledger_columns(path, block.parent.line, block.parent.cells, most_missing=len(COLUMNS))


def essence(text: str) -> str:
    """What is left of a cell after any Markdown formatter."""
    return re.sub(r"[\s\\*_]", "", text).casefold()


def _ledger_columns(path: str, line: int, header: tuple[str, ...], most_missing: int = 2) -> list[str]:
    columns = [essence(cell) for cell in header]
    missing = [name for name in COLUMNS if essence(name) not in columns]
    if 0 < len(missing) <= most_missing:
        names = listed((f"'{name}'" for name in missing), "or")
        raise CtxauditError(f"{path}:{line}: the table has no column {names}. Restore the heading.")
    return [] if missing else columns


def _row(path: str, columns: list[str], text: str, line: int) -> Row:
    cells = _cells(text)
    if any(cell.strip() for cell in cells[len(columns) :]):
        raise CtxauditError(f"{path}:{line}: this row has too many cells. In a cell, write a bar as `\\|`.")
    return Row(columns, cells, line - 1)


def _refuse_stray_row(path: str, block: Block, text: str) -> None:
    """Its piece would get a second, empty row, and its verdict and date would count no more."""
    if block.kind == "paragraph" and text.startswith("|") and len(_cells(text)) >= len(COLUMNS):
        raise CtxauditError(
            f"{path}:{block.line}: this row is in no table. Remove what parts it from the one above."
        )


def _cells(line: str) -> list[str]:
    inner = re.sub(r"^\||(?<!\\)\|$", "", line.strip())
    return re.split(r"(?<!\\)\|", inner)


def _line(row: Row) -> str:
    return f"|{'|'.join(row.cells)}|"
