"""Additions to settings files that keep what is there, byte for byte."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ctxaudit.agents.json_file import made_strict
from ctxaudit.agents.settings_file import SettingsFile
from ctxaudit.agents.writing import json_edit
from ctxaudit.base.errors import Unreadable
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig

_PASTE_WIDTH = 64


def saved_text(repo: Repo, path: str) -> str:
    """As saved, with its line ends and any BOM. Empty for a file that is not there."""
    try:
        return repo.read_bytes(path).decode() if repo.exists(path) else ""
    except UnicodeDecodeError as error:
        raise Unreadable(path, "is not UTF-8", "Save it as UTF-8.") from error


def require_accepted(*files: SettingsFile) -> None:
    """What is added to a file that the agent rejects would do nothing."""
    for file in files:
        if file.rejected:
            raise Unreadable(file.path, f"is rejected by its agent: {file.rejected.note}", "Mend it first.")


def with_lines(repo: Repo, path: str, lines: Sequence[str]) -> str:
    """The file's text, ending in those of the lines that it lacks."""
    text = saved_text(repo, path)
    newline = "\r\n" if "\r\n" in text else "\n"
    added = "".join(line + newline for line in dict.fromkeys(lines) if line not in text.splitlines())
    return text + (newline if added and text and not text.endswith("\n") else "") + added


def with_items(
    repo: Repo, path: str, additions: Mapping[tuple[str, ...], Sequence[Any]], has_comments: bool = False
) -> str:
    """A JSON file's text, with the list under each run of keys holding these values."""
    if not any(additions.values()):
        return saved_text(repo, path)
    with editing_json(repo, path, has_comments) as (text, present):
        for keys, values in additions.items():
            existing = dig(present, *keys)
            if new := [value for value in values if not isinstance(existing, list) or value not in existing]:
                text = json_edit.appended(text, keys, new)
        return text


@contextmanager
def editing_json(repo: Repo, path: str, has_comments: bool = False) -> Iterator[tuple[str, dict[str, Any]]]:
    """The file's text and what it holds. A ValueError from an edit becomes a refusal that names the file."""
    saved = saved_text(repo, path)
    text = saved if saved.lstrip("\ufeff").strip() else "{}\n"
    try:
        strict = made_strict(text) if has_comments else text
        if not isinstance(present := json.loads(strict.lstrip("\ufeff")), dict):
            raise ValueError("it is not an object")
        yield text, present
    except (ValueError, RecursionError) as error:
        raise Unreadable(path, f"cannot be extended: {error}", "Mend it first.") from error


def hook_group(command: str, matcher: str | None = None) -> dict[str, Any]:
    """One command hook, in the shape that most agents share. With no matcher it runs before every tool."""
    return ({"matcher": matcher} if matcher else {}) | {"hooks": [{"type": "command", "command": command}]}


def wrapped(opening: str, values: Sequence[str], closing: str) -> list[str]:
    """The values between brackets, in lines that break only at their commas."""
    lines = [opening + values[0]]
    for value in values[1:]:
        if len(f"{lines[-1]}, {value},") <= _PASTE_WIDTH:
            lines[-1] += f", {value}"
        else:
            lines[-1:] = [f"{lines[-1]},", f"  {value}"]
    return [*lines[:-1], lines[-1] + closing]
