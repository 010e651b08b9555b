"""Settings and manifests as plain data. A file that is missing or malformed reads as None."""

import re
from collections.abc import Callable
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo.view import Repo

MAX_YAML_VALUES = 200_000
MAX_NESTING = 100
# Python parses such a number, and then refuses to print it.
_HUGE_NUMBER = r"(?<![\w\"'])0x[0-9a-fA-F_]{3000}"
_IN_A_NAME = re.compile(r"[\w-]")


class MalformedData(ValueError):
    def __init__(self, problem: str, line: int = 1) -> None:
        super().__init__(problem)
        self.line = line


def parse_yaml(text: str) -> Any:
    """Unknown tags are dropped, and `on` stays a string. Raises MalformedData."""
    from ctxaudit.repo.yaml_loader import load

    return load(text)


@fact
def load_yaml(repo: Repo, path: str) -> Any:
    return _load(repo, path, parse_yaml)


@fact
def load_json(repo: Repo, path: str) -> Any:
    """Comments and trailing commas are accepted."""
    return _load(repo, path, _parse_json)


@fact
def load_toml(repo: Repo, path: str) -> Any:
    import tomli

    return _load(repo, path, tomli.loads)


@fact
def load_ini(repo: Repo, path: str) -> Any:
    return _load(repo, path, parse_ini)


def dig(data: Any, *keys: str) -> Any:
    """The value under nested keys, or None as soon as one is missing."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def table(data: Any, *keys: str) -> dict[str, Any]:
    """The mapping under nested keys, or an empty one."""
    value = dig(data, *keys)
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else {}


def items(data: Any, *keys: str) -> list[Any]:
    """The list under nested keys, or an empty one."""
    value = dig(data, *keys)
    return value if isinstance(value, list) else []


def one_or_more(data: Any, *keys: str) -> list[Any]:
    """The list under nested keys, where a lone value stands for a list of one."""
    value = dig(data, *keys)
    return value if isinstance(value, list) else [value]


def strings(data: Any, *keys: str) -> list[str]:
    """The string, or the strings in the list, under nested keys."""
    return [item for item in one_or_more(data, *keys) if isinstance(item, str)]


def line_of(repo: Repo, path: str, *words: str) -> int | None:
    """The line of the last of these keys or values that is found, each looked for after the one before."""
    text = repo.text(path) or ""
    start, position = None, 0
    for word in words:
        if (found := _find_whole(text, word, position)) >= 0:
            start, position = found, found + len(word)
    return None if start is None else text.count("\n", 0, start) + 1


def _find_whole(text: str, word: str, start: int) -> int:
    at = text.find(word, start)
    while at >= 0 and ((at and _IN_A_NAME.match(text, at - 1)) or _IN_A_NAME.match(text, at + len(word))):
        at = text.find(word, at + 1)
    return at


def _load(repo: Repo, path: str, parse: Callable[[str], Any]) -> Any:
    text = repo.text(path)
    try:
        return None if text is None or ("0x" in text and re.search(_HUGE_NUMBER, text)) else parse(text)
    except (ValueError, RecursionError):
        return None


def _parse_json(text: str) -> Any:
    import pyjson5

    try:
        return pyjson5.decode(text, maxdepth=MAX_NESTING)
    except pyjson5.Json5Exception as error:
        raise MalformedData(str(error)) from error


def parse_ini(text: str) -> dict[str, dict[str, str]]:
    """Raises MalformedData."""
    import configparser

    parser = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        parser.read_string(text)
    except configparser.Error as error:
        raise MalformedData(str(error)) from error
    return {name: dict(parser[name]) for name in parser.sections()}
