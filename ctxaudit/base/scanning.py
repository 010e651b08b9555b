"""Quick ways to find the few places in a long text that deserve a closer look."""

import re
from collections.abc import Iterable, Iterator

_ASCII = bytes(range(128))


class Needles:
    """Many fixed strings, looked for in one pass."""

    def __init__(self, needles: Iterable[str], any_case: bool = False) -> None:
        import re2

        self._needles = list(dict.fromkeys(needles))
        self._automaton = re2.Set.SearchSet()
        for needle in self._needles:
            self._automaton.Add("(?i)" * any_case + re.escape(needle))
        self._automaton.Compile()

    def found_in(self, text: str | bytes) -> list[str]:
        """In the order in which they were given."""
        places = self._automaton.Match(text.encode("utf-8", "replace") if isinstance(text, str) else text)
        return [self._needles[place] for place in sorted(places)] if places else []


def beyond_ascii(text: str) -> str:
    """Its characters that are not ASCII."""
    return text.encode("utf-8", "replace").translate(None, _ASCII).decode()


def places_of(needle: str, text: str) -> Iterator[int]:
    """Several times quicker than a regular expression."""
    at = -1
    while (at := text.find(needle, at + 1)) >= 0:
        yield at


def lines_with(needle: str, text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds the needle, with its number."""
    number, start, end = 1, 0, 0
    while (at := text.find(needle, end)) >= 0:
        number += text.count("\n", start, at)
        start, end = text.rfind("\n", 0, at) + 1, text.find("\n", at)
        end = len(text) if end < 0 else end
        yield number, text[start:end]
