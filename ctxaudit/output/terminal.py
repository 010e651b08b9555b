"""What every command's text output shares."""

from __future__ import annotations

import os
import re
import sys
from typing import TYPE_CHECKING

from ctxaudit.base.credentials import mask

if TYPE_CHECKING:
    from rich.console import Console

# Controls, and the characters that reorder or hide text. Joiners stay: emoji and Persian need them.
_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff\U000e0000-\U000e01ef]"
)
PIPE_WIDTH = 120


def visible(text: str) -> str:
    """Repository text with credentials masked, and everything that could drive a terminal spelled out."""
    return _UNSAFE.sub(lambda found: f"<U+{ord(found[0]):04X}>", mask(text))


def visible_patch(patch: bytes) -> str:
    """To read, not to apply."""
    return visible(patch.decode().replace("\r\n", "\n"))


def warn(message: str) -> None:
    print(f"ctxaudit: {visible(message)}", file=sys.stderr)


def console() -> Console:
    """A console that treats strings as text, never as markup. Pass repository text through `visible`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() or "COLUMNS" in os.environ else PIPE_WIDTH
    return Console(markup=False, emoji=False, highlight=False, width=width)
