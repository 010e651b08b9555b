"""Which of today's rules, pointers and checks stood in the instructions that a past session was given."""

import re
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ctxaudit.documents import document
from ctxaudit.documents.tokens import estimate
from ctxaudit.policy.guards import Guard
from ctxaudit.usage.instructions import Instructions

Place = tuple[str, int]
_WORD = re.compile(r"[^\W_]+")


class Present(NamedTuple):
    bans: frozenset[Place] = frozenset()
    pointers: frozenset[str] = frozenset()
    check: bool = False

    def plus(self, other: "Present") -> "Present":
        return Present(self.bans | other.bans, self.pointers | other.pointers, self.check or other.check)


class Presence:
    """Goes by the words, so that a rule is still found after it has been moved, wrapped or set in bold."""

    def __init__(self, instructions: Instructions) -> None:
        self._instructions = instructions
        # Session after session has the same text.
        self.of = lru_cache(maxsize=128)(self._of)
        self.tokens = lru_cache(maxsize=128)(estimate)

    def _of(self, text: str) -> Present:
        said, plain = _words(text), unquote(text)
        return Present(
            frozenset(place for place, ways in self._bans.items() if any(it in said for it in ways)),
            frozenset(path for path, it in self._instructions.pointers.items() if _names(plain, it.written)),
            any(_words(mention.command.text) in said for mention in self._instructions.checks),
        )

    @cached_property
    def _bans(self) -> dict[Place, tuple[str, str]]:
        """A rule's sentence may be pieced together from a lead-in and an item. Its lines are as written."""
        found = {}
        for ban in self._instructions.bans:
            rule, parsed = ban.rule, document(self._instructions.repo, ban.rule.path)
            lines = " ".join(parsed.lines[rule.line - 1 : rule.end_line]) if parsed else rule.text
            found[place_of(ban)] = _words(rule.text), _words(lines)
        return found


def place_of(ban: Guard) -> Place:
    return ban.rule.path, ban.rule.line


def _names(text: str, name: str) -> bool:
    """`README.md` is not named by `web/README.md`."""
    return name in text and bool(re.search(rf"(?<![\w/.-])(?:\./)?{re.escape(name)}", text))


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(text.lower()))} "
