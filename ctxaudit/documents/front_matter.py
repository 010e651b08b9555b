"""The YAML header of a skill or rule."""

import re
from functools import cached_property
from typing import Any

from ctxaudit.repo.data import MalformedData, parse_yaml, table

_OPENING = re.compile(r"---[ \t]*\n")
_CLOSING = re.compile(r"^---[ \t]*$\n?", re.MULTILINE)


class FrontMatter:
    def __init__(self, source: str) -> None:
        self.source = source
        """The text between the two rules. It starts on line 2."""
        self.end_line = source.count("\n") + 2

    @cached_property
    def _parsed(self) -> Any:
        try:
            return parse_yaml(self.source)
        except MalformedData as error:
            return MalformedData(str(error), error.line + 1)

    @property
    def error(self) -> MalformedData | None:
        """Why strict YAML refuses it. Some agents are more lenient."""
        return self._parsed if isinstance(self._parsed, MalformedData) else None

    @cached_property
    def fields(self) -> dict[str, Any]:
        return table(self._parsed)

    def line_of(self, key: str) -> int:
        found = re.search(rf"^{re.escape(key)}\s*:", self.source, re.MULTILINE)
        return self.source.count("\n", 0, found.start()) + 2 if found else 1


def split_front_matter(text: str) -> tuple[FrontMatter | None, int]:
    """The header, when the first line opens one and a later line closes it, and where the body starts."""
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        return None, 0
    return FrontMatter(text[opening.end() : closing.start()]), closing.end()
