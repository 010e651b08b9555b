"""One settings file as an agent takes it: whole, or not at all."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ctxaudit.agents.json_file import KeyPath, line_at, parse_strict, without_comments
from ctxaudit.agents.shapes import Misfit, first_misfit
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MalformedData, load_json
from ctxaudit.repo.ignore import is_ignored
from ctxaudit.repo.paths import escapes, join


class SettingsFile(NamedTuple):
    path: str
    data: dict[str, Any]
    """Empty when the agent rejects the file."""
    rejected: Evidence | None = None
    """The fault for which it does. The note completes a sentence."""


def read_settings(
    repo: Repo,
    path: str,
    parse: Callable[[Repo, str], Any],
    shape: Any = dict,
    further: Callable[[Any], Misfit | None] = lambda data: None,
) -> SettingsFile:
    """`parse` is one of the readers below. `further` checks what a shape cannot say."""
    if repo.text(path) is None:
        return rejection(path, 1, "it cannot be read as UTF-8 text")
    try:
        data = parse(repo, path)
    except MalformedData as error:
        return rejection(path, error.line, str(error))
    if misfit := first_misfit(data, shape) or further(data):
        return rejection(path, line_in(repo, path, misfit.keys), str(misfit))
    return SettingsFile(path, data)


def rejection(path: str, line: int, reason: str) -> SettingsFile:
    return SettingsFile(path, {}, Evidence(path, line, reason))


def may_be_elsewhere(repo: Repo, folder: str, name: str) -> bool:
    """Whether a path in a setting may exist for the user, though no clone has it."""
    path = join(folder, name)
    return name.startswith("~") or escapes(path) or is_ignored(repo, path)


def line_in(repo: Repo, path: str, keys: KeyPath) -> int:
    """The line of the value under these keys, in JSON, TOML or front matter."""
    if path.endswith((".json", ".jsonc")):
        return line_at(repo, path, *keys)
    text, position = repo.text(path) or "", 0
    for key in (key for key in keys if isinstance(key, str)):
        as_a_key = re.compile(rf"""(?<![\w-]){re.escape(key)}(?=["']?[ \t]*[:=\].])""")
        position = found.end() if (found := as_a_key.search(text, position)) else position
    return text.count("\n", 0, position) + 1


def as_json(repo: Repo, path: str, comments: bool = False, byte_order_mark: bool = False) -> Any:
    """Strict JSON, apart from what the arguments allow."""
    text = repo.read_text(path)
    if not byte_order_mark and repo.read_bytes(path).startswith(b"\xef\xbb\xbf"):
        raise MalformedData("it starts with a byte order mark")
    try:
        return parse_strict(without_comments(text) if comments else text) if text.strip() else {}
    except MalformedData as error:
        raise MalformedData(f"it is not valid JSON ({error})", error.line) from error


def as_loose_json(repo: Repo, path: str) -> Any:
    """With comments and trailing commas."""
    data = load_json(repo, path)
    return as_json(repo, path, comments=True, byte_order_mark=True) if data is None else data


def as_toml(repo: Repo, path: str) -> Any:
    import tomli

    try:
        return tomli.loads(repo.read_text(path))
    except (ValueError, RecursionError) as error:
        raise MalformedData("it is not valid TOML", getattr(error, "lineno", 1)) from error
