"""The notation of the vocabulary tables.

A wording is a regular expression over lower-case text, with four short forms: a space is any or no
spacing (so "line length" finds `lineLength` and `line-length`), `…` is a few other words, `#` is the
number that the rule sets, and `¤` is the name that it is about. " | " separates wordings.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from ctxaudit.toolchain.linters.topics import Topic, Value

Stance = Literal["for", "against", "either", "any"]
"""What the sentence must do with the wording: back it, reject it, give it a yes or a no, or just hold it."""

_SHORT_FORMS = {
    " ": r"[\s`_-]{0,3}",
    "#": r"(?<![\d.])(?P<number>\d{1,4})(?!\d|\.\d)",
    "¤": r"(?P<name>[\w@][\w@/.:-]{0,60})(?:!?\(\))?",
}
_NOT_MID_WORD = r"(?a:(?!(?<=\w)\w))"
_GAP = r"(?:(?!, ?\d)[^;。]){0,44}?"
_NOT_LITERAL = re.compile(r"\\.[?*]?|\[[^\]]*\]|\{[\d,]*\}|[^()\\](?:[?*]|\{0,\d*\})")
_WORD_BEFORE = re.compile(r"\(\?<=(\w+)\\s\)")
_LITERAL = re.compile(r"[\w=!`\0-\5]+")
_STOOD_IN_FOR = str.maketrans("\0\1\2\3\4\5", " ?.()*")
"""Control characters keep a literal space or an escaped mark from being taken for notation."""
_ESCAPES = {r"\?": "\1", r"\.": "\2", r"\(": "\3", r"\)": "\4", r"\*": "\5"}
_OPENING = re.compile(r"[a-z]+(?![?*{])")
_DIGIT = re.compile(r"\d")
_BRACKET = re.compile(r"[()]")
_GROUP = re.compile(r"\([^()]*\)")


class Wording:
    def __init__(self, source: str, topic: Topic, stance: Stance, value: Value) -> None:
        self.vague = source.startswith("~")
        """Marked `~`: it could be about something other than code, so it needs company."""
        self.source = source.removeprefix("~")
        self.topic, self.stance, self.value = topic, stance, value
        escaped = _WORD_BEFORE.sub("\\1\0", self.source)
        for escape, stand_in in _ESCAPES.items():
            escaped = escaped.replace(escape, stand_in)
        self._literal = _NOT_LITERAL.sub(" ", escaped)
        self._ungrouped = _without_groups(self._literal)
        self.cues = _pieces(self._ungrouped)
        """What any match must contain, longest first. These spare compiling most of the patterns."""

    def is_in(self, text: str) -> bool:
        return self._may_be_in(text) and self.pattern.search(text) is not None

    def _may_be_in(self, text: str) -> bool:
        for cue in self.cues:
            if cue not in text:
                return False
        for choice in self._choices:
            if not any(map(text.__contains__, choice)):
                return False
        return "#" not in self._ungrouped or _DIGIT.search(text) is not None

    @cached_property
    def _choices(self) -> list[list[str]]:
        """For each group that cannot be left out, texts of which a match holds one."""
        return [
            [(_pieces(option) or [""])[0] for option in group.split("|")]
            for group in _required_groups(self._literal)
        ]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        first, *rest = self.source.replace(" … ", "…").split("…")
        source = first + "".join(f"(?P<gap{i}>{_GAP}){piece}" for i, piece in enumerate(rest))
        source = source.translate(str.maketrans(_SHORT_FORMS))
        # A pattern that opens with plain letters is searched for several times faster.
        opening = _OPENING.match(source)
        start = rf"{opening[0]}(?a:(?<!\w{opening[0]}))" if opening else _NOT_MID_WORD
        return re.compile(f"{start}{source[opening.end() if opening else 0 :]}{_NOT_MID_WORD}")


def _required_groups(source: str) -> Iterator[str]:
    """What each outermost group that must match holds, without the groups inside it."""
    depth = start = 0
    for bracket in _BRACKET.finditer(source):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 1 and bracket[0] == "(":
            start = bracket.end()
        elif depth == 0 and source[start] != "?" and not source.startswith(("?", "*"), bracket.end()):
            yield _without_groups(source[start : bracket.start()])


def _without_groups(source: str) -> str:
    groups = 1
    while groups:
        source, groups = _GROUP.subn(" ", source)
    return source


def _pieces(literal: str) -> list[str]:
    pieces = (piece.translate(_STOOD_IN_FOR) for piece in _LITERAL.findall(literal))
    return sorted(pieces, key=len, reverse=True)


def _row(stance: Stance, topic: Topic, wordings: str, value: Value) -> list[Wording]:
    sources = " ".join(wordings.split()).split(" | ")
    return [Wording(source, topic, stance, value) for source in sources]


def wanted(topic: Topic, wordings: str, value: Value = True) -> list[Wording]:
    return _row("for", topic, wordings, value)


def banned(topic: Topic, wordings: str, value: Value = True) -> list[Wording]:
    return _row("against", topic, wordings, value)


def yes_or_no(topic: Topic, wordings: str) -> list[Wording]:
    return _row("either", topic, wordings, True)


def stated(topic: Topic, wordings: str, value: Value = True) -> list[Wording]:
    return _row("any", topic, wordings, value)
