"""A quick look at which bans an action could break. Matching one properly takes a hundred times as long."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.agents.enforcement import Action
from ctxaudit.policy.guards import Guard
from ctxaudit.policy.matching import script_rules
from ctxaudit.repo import Repo

_NOT_LITERAL = re.compile(r"\[[^\]]*\]|[*?/~\s]")
_OPTION = re.compile(r"\s(?:[-+<>]|\| ?)\S*")
_QUOTES = dict.fromkeys(map(ord, "\"'\\"))
_LISTS = {"run": ("run", "read", "edit"), "read": ("read",), "edit": ("edit",), "write": ("edit",)}


class Sieve:
    """A pattern fits only a text that holds each of its literal pieces."""

    def __init__(self, repo: Repo, bans: Sequence[Guard]) -> None:
        self._bans = bans
        self._needs = {
            kind: [set(_needs(repo, ban, lists)) for ban in bans] for kind, lists in _LISTS.items()
        }
        self._about_files = [bool(set(_needs(repo, ban, ("read", "edit")))) for ban in bans]
        longest = {max(it, key=len, default="") for needs in self._needs["run"] for it in needs}
        self._any = re.compile("|".join(map(re.escape, sorted({"*", *longest}))))

    def suspects(self, action: Action, folder: str) -> Sequence[Guard]:
        if action.kind not in self._needs:
            return self._bans
        text = f"{folder}/{action.target}".translate(_QUOTES)
        if not self._any.search(text):
            return ()
        return [
            ban
            for ban, needs, about_files in zip(
                self._bans, self._needs[action.kind], self._about_files, strict=True
            )
            if (about_files and "*" in text) or any(all(piece in text for piece in it) for it in needs)
        ]


def _needs(repo: Repo, ban: Guard, lists: Sequence[str]) -> Iterator[tuple[str, ...]]:
    rules = (rule for danger in ban.dangers for rule in script_rules(repo, danger))
    for pattern in (pattern for rule in rules for name in lists for pattern in rule.get(name, ())):
        yield tuple(it for it in _NOT_LITERAL.split(_OPTION.sub("", pattern)) if it.strip("."))
