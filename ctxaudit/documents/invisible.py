"""Characters that a model reads and a reviewer does not see, apart from their uses in ordinary writing."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ctxaudit.base.scanning import beyond_ascii

_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ZERO_WIDTH = "\u200b-\u200d\u2060-\u2064\ufeff\u180e\u3164"
_CANDIDATES = (
    # A subdivision flag is a black flag, a short region code in tags, and a closing tag.
    "\U0001f3f4[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,7}\U000e007f"
    f"|(?P<tags>[{_TAGS}]+)"
    "|(?P<reordering>[\u202b\u202e\u2067])"
    # One or two of these come with emoji, joined scripts and pasted text. It takes a run to spell anything.
    f"|(?P<run>[{_ZERO_WIDTH}{_SELECTORS}]{{8,}})"
    # The terminal code for concealed text.
    "|(?P<conceal>\x1b\\[(?:\\d{1,3};){0,8}8m)"
)
Trick = Literal["tags", "reordering", "run", "conceal"]


class Hidden(NamedTuple):
    trick: Trick
    characters: str

    @property
    def spelled(self) -> str:
        """What tag characters say."""
        return "".join(chr(ord(char) - 0xE0000) for char in self.characters) if self.trick == "tags" else ""


def hidden_in(text: str) -> Iterator[tuple[int, Hidden]]:
    """The first trick on each line, with the line's number."""
    if "\x1b" not in text and (text.isascii() or not re.search(_CANDIDATES, beyond_ascii(text))):
        return
    for number, line in enumerate(text.split("\n"), 1):
        if (not line.isascii() or "\x1b" in line) and (hidden := next(_tricks(line), None)):
            yield number, hidden


def _tricks(line: str) -> Iterator[Hidden]:
    for found in re.finditer(_CANDIDATES, line):
        match found.lastgroup:
            case "tags" | "run" | "conceal" as trick:
                yield Hidden(trick, found[0])
            case "reordering" if not _is_beside_right_to_left_text(line, found):
                yield Hidden("reordering", found[0])


def _is_beside_right_to_left_text(line: str, mark: re.Match[str]) -> bool:
    nearby = line[max(0, mark.start() - 200) : mark.end() + 200]
    return any(unicodedata.bidirectional(char) in ("R", "AL") for char in nearby)
