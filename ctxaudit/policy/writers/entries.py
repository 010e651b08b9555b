"""What the writers have in common."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol

from ctxaudit.base.errors import Unreadable
from ctxaudit.policy.json_edit import appended
from ctxaudit.policy.model import Spelling
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig
from ctxaudit.repo.edits import Changes


class Entry(NamedTuple):
    """One addition to an agent's settings. Each forbids something; none allows."""

    kind: Literal["rule", "hook", "path"]
    text: str
    detail: str = ""
    """A hook's branch, or what may not be done to a path."""
    asks: bool = False


class Writer(Protocol):
    def candidates(self, spelling: Spelling, /) -> Iterator[Sequence[Entry]]:
        """Sets of entries that might stop the spelling, the broadest first."""

    def changes(self, repo: Repo, folder: str, entries: Sequence[Entry], /) -> Changes:
        """The settings files with these entries added. Raises Unreadable for one that cannot be extended."""

    def remarks(self, repo: Repo, folder: str, entries: Sequence[Entry], /) -> Iterator[str]:
        """What the user should know about these entries."""

    def to_paste(self, folder: str, entries: Sequence[Entry], /) -> list[str]:
        """The entries as lines for a person, each file's name first."""


def saved_text(repo: Repo, path: str) -> str:
    """As saved, with its line ends and any BOM. Empty for a file that is not there."""
    try:
        return repo.read_bytes(path).decode() if repo.exists(path) else ""
    except UnicodeDecodeError as error:
        raise Unreadable(path, "is not UTF-8", "Save it as UTF-8.") from error


def extended_json(repo: Repo, path: str, additions: Mapping[tuple[str, str], Sequence[Any]]) -> str:
    """The file's text, with each list under these keys holding these values."""
    saved = saved_text(repo, path)
    text = saved if saved.lstrip("\ufeff").strip() else "{}\n"
    try:
        if not isinstance(present := json.loads(text.lstrip("\ufeff")), dict):
            raise ValueError("it is not an object")
        for keys, values in additions.items():
            existing = dig(present, *keys)
            if new := [value for value in values if not isinstance(existing, list) or value not in existing]:
                text = appended(text, keys, new)
    except (ValueError, RecursionError) as error:
        raise Unreadable(path, f"cannot be extended: {error}", "Mend it first.") from error
    return text
