"""A quick look at which bans an action could break. Matching one properly takes a hundred times as long."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks.guard import ImaginedCheckout
from ctxaudit.agents.places import Workspace
from ctxaudit.policy.guards import Guard
from ctxaudit.policy.matching import script_rules
from ctxaudit.repo import Repo

_NOT_LITERAL = re.compile(r"\[[^\]]*\]|[*?/~\s]")
_OPTION = re.compile(r"\s(?:[-+<>]|\| ?)\S*")
_WORD_END = re.compile(r"[\s;&|()<>]+")
_ALL_BRANCHES = ("--all", "--mirror")


class _Need(NamedTuple):
    """A pattern fits only a text that holds each of its literal pieces."""

    longest: str
    pieces: tuple[str, ...]
    ban: int
    kind: str


class BanIndex:
    def __init__(self, repo: Repo, bans: Sequence[Guard]) -> None:
        self._repo, self._bans = repo, bans
        self._needs: dict[str, list[_Need]] = {}
        """By their longest piece."""
        for need in {need for number, ban in enumerate(bans) for need in _needs(repo, ban, number)}:
            self._needs.setdefault(need.longest, []).append(need)
        self._about_files = {it.ban for needs in self._needs.values() for it in needs if it.kind != "run"}

    def suspects(self, action: Action, folder: str) -> Sequence[Guard]:
        if action.kind in ("fetch", "mcp"):
            return self._bans
        text = action.target.replace('"', "").replace("'", "").replace("\\", "")
        found: set[int] = set()
        if "*" in text and self._about_files:
            # After a change of folder, it takes the full match to say what a wildcard stands for.
            found |= self._about_files if "cd " in text or "pushd " in text else set()
            text = " ".join((text, *self._expanded(text, folder)))
        text = f"{folder}/{text} {action.branch}"
        kinds = (
            ("run", "read", "edit")
            if action.kind == "run"
            else ("read" if action.kind == "read" else "edit",)
        )
        for longest in filter(text.__contains__, self._needs):
            needs = self._needs[longest]
            found.update(
                it.ban for it in needs if it.kind in kinds and all(map(text.__contains__, it.pieces))
            )
        return [self._bans[number] for number in sorted(found)]

    def _expanded(self, text: str, folder: str) -> Iterator[str]:
        workspace = Workspace(self._repo, folder)
        for word in _WORD_END.split(text):
            if "*" in word and not word.startswith("-"):
                yield from ImaginedCheckout(workspace, "").files(workspace.absolute(word))


def _needs(repo: Repo, ban: Guard, number: int) -> Iterator[_Need]:
    for rule in (rule for danger in ban.dangers for rule in script_rules(repo, danger)):
        branches = (*rule["on"], *_ALL_BRANCHES) if "on" in rule else ("",)
        for kind in ("run", "read", "edit"):
            for pattern in rule.get(kind, ()):
                for branch in branches:
                    parts = _NOT_LITERAL.split(f"{_OPTION.sub('', pattern)} {branch}")
                    pieces = tuple(it for it in parts if it.strip("."))
                    yield _Need(max(pieces, key=len, default=""), pieces, number, kind)
