"""Styled lines: plain and unwrapped in a pipe, coloured and wrapped under their own start on a terminal."""

import re
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from ctxaudit.output.terminal import console, visible

if TYPE_CHECKING:
    from rich.console import Console

Piece = str | tuple[str, str]
"""Text, or text and its style."""


class Command(str):
    """Text to paste into a shell, which every format shows whole and as it stands."""


class Line(NamedTuple):
    margin: Piece = ""
    pieces: tuple[Piece, ...] = ()
    overflow: Literal["wrap", "crop", "keep"] = "wrap"
    """`keep` is for text to paste, which a line break of ours would spoil."""


def plain(lines: Iterable[Line]) -> str:
    return "".join(
        "".join(_text(piece) for piece in (line.margin, *line.pieces)).rstrip() + "\n" for line in lines
    )


def as_comments(lines: Iterable[Line]) -> str:
    """For the top of a patch, where `git apply` passes over them. On a terminal they are wrapped."""
    texts = [plain([line]).rstrip() for line in lines]
    if sys.stdout.isatty():
        texts = [part for text in texts for part in _hanging(text, max(console().width - 2, 40))]
    return "".join(f"# {text}".rstrip() + "\n" for text in texts)


def _hanging(text: str, width: int) -> list[str]:
    """Later lines start further in than the first, and clear of any figure that opens it."""
    from textwrap import wrap

    rest = re.sub(r"^ *(?:[-+][\d,]+  )?", "", text)
    indent = " " * (len(text) - len(rest) + 2)
    return wrap(text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False) or [""]


def show(lines: Iterable[Line]) -> None:
    if sys.stdout.isatty():
        draw(console(), lines)
    else:
        sys.stdout.write(plain(lines))


def draw(screen: "Console", lines: Iterable[Line]) -> None:
    from rich.text import Text

    def styled(*pieces: Piece) -> Text:
        return Text.assemble(
            *((_text(piece), "" if isinstance(piece, str) else piece[1]) for piece in pieces)
        )

    with screen:
        for line in lines:
            margin, body = styled(line.margin), styled(*line.pieces)
            room = max(screen.width - margin.cell_len, 20)
            if line.overflow == "crop":
                body.truncate(room, overflow="ellipsis")
            for part in body.wrap(screen, room) if line.overflow == "wrap" else [body]:
                part.rstrip()
                screen.print(margin + part, soft_wrap=True)
                margin = Text(" " * margin.cell_len)


def _text(piece: Piece) -> str:
    # A line break inside a name or message could pass for a line of the report.
    return visible(piece if isinstance(piece, str) else piece[0]).replace("\n", " ").expandtabs(4)
