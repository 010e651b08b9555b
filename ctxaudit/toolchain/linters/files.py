"""Finding a tool's configuration for a source file, and matching the file against its patterns."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, load_ini, load_toml, strings, table
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent, relative_to

_REGEX_LAYOUT = re.compile(r"(?<!\\)(?:\s|#.*)")
_LONGEST_CHAIN = 12


class Table(NamedTuple):
    """A tool's options as one file writes them, under the name of their table if they have one."""

    path: str
    name: str
    values: dict[str, Any]


@lru_cache(maxsize=256)
def upwards(path: str) -> Sequence[str]:
    """The folders that hold a file, nearest first."""
    return lineage(parent(path))[::-1]


def nearest(repo: Repo, path: str, *names: str) -> str | None:
    return next(every_above(repo, path, *names), None)


def every_above(repo: Repo, path: str, *names: str) -> Iterator[str]:
    """The first of these in each folder that holds the file, nearest first."""
    names = _in_the_tree(repo, names)
    return filter(None, (first_in(repo, folder, names) for folder in (upwards(path) if names else ())))


@fact
def _in_the_tree(repo: Repo, names: tuple[str, ...]) -> tuple[str, ...]:
    """Most tools are not in use, and this tells so without a look into any folder."""
    return tuple(name for name in names if basename(name) in repo.by_name)


@fact
def first_in(repo: Repo, folder: str, names: tuple[str, ...]) -> str | None:
    present = _in_the_tree(repo, names)
    return repo.first_file(folder, *(it for it in present if it.partition("/")[0] in repo.children(folder)))


def nearest_table(repo: Repo, path: str, tool: str, *names: str) -> Table | None:
    """A Python tool's table in the nearest TOML or INI file that has one, with hyphens in its keys."""
    for folder in upwards(path):
        for name in _in_the_tree(repo, names):
            if found := _section(repo, join(folder, name), tool):
                return found
    return None


@fact
def _section(repo: Repo, path: str, tool: str) -> Table | None:
    if tool not in (repo.text(path) or ""):
        return None
    is_toml = path.endswith(".toml")
    values = dig(load_toml(repo, path), "tool", tool) if is_toml else dig(load_ini(repo, path), tool)
    if not isinstance(values, dict):
        return None
    return Table(path, f"tool.{tool}" if is_toml else tool, table(values))


def inherited(path: str, bases_of: Callable[[str], Iterable[str]]) -> list[str]:
    """A file and all that it extends, in the order in which they apply."""
    found: list[str] = []
    pending = [path]
    while pending and len(found) < _LONGEST_CHAIN:
        if (current := pending.pop()) not in found:
            found.append(current)
            pending += bases_of(current)
    return found[::-1]


def inherited_by_path(path: str, names_in: Callable[[str], Iterable[str]]) -> list[str]:
    """Like `inherited`, where a file names its bases by paths from its own folder."""
    return inherited(path, lambda file: (join(parent(file), name) for name in names_in(file)))


def matches(globs: Iterable[str], path: str, config: str, *, by_name: bool = False) -> bool:
    """Whether globs in `config` cover the file or a folder above it. A later `!` glob takes it back."""
    if not is_within(path, parent(config)):
        return False
    match = _matcher(tuple(globs), by_name)
    return match(relative_to(path, parent(config)))


@lru_cache(maxsize=1024)
def _matcher(globs: tuple[str, ...], by_name: bool) -> patterns.Matcher:
    """With `by_name`, a glob with no slash matches at any depth."""
    groups = []
    for is_negated, group in groupby(globs, lambda glob: glob.startswith("!")):
        plain = (glob.lstrip("!").removeprefix("./").strip("/") for glob in group)
        choices = ",".join(f"**/{glob}" if by_name and "/" not in glob else glob for glob in plain)
        groups.append((is_negated, patterns.glob(f"{{{choices}}}{{,/**}}")))
    return lambda path: next((not is_negated for is_negated, match in reversed(groups) if match(path)), False)


def is_listed(repo: Repo, path: str, ignore_file: str) -> bool:
    """Whether a file such as .prettierignore, in any folder above, names the path."""
    for folder in upwards(path) if ignore_file in repo.by_name else ():
        text = repo.text(join(folder, ignore_file))
        if text and patterns.gitignore(*text.split("\n"))(relative_to(path, folder)):
            return True
    return False


def listed(value: object) -> Iterator[str]:
    """The words of a list, or of a string as INI files and command lines write one."""
    for item in strings(value):
        yield from re.sub("#.*", "", item).replace(",", " ").split()


def finds(pattern: str, text: str) -> bool | None:
    """A search with one of Python's regular expressions, verbose or not. None if RE2 cannot run it."""
    match = _search(pattern.strip())
    return match and match(text)


@lru_cache(maxsize=256)
def _search(pattern: str) -> patterns.Matcher | None:
    is_verbose = pattern.startswith("(?x)") or "\n" in pattern
    return patterns.regex(_REGEX_LAYOUT.sub("", pattern.removeprefix("(?x)")) if is_verbose else pattern)


def may_exclude(expressions: Iterable[str], path: str) -> bool:
    """Whether one of the regular expressions finds the path or a folder above it, or cannot be run."""
    places = [path, *(f"{folder}/" for folder in lineage(parent(path))[1:])]
    return any(finds(each, place) is not False for each in expressions if each.strip() for place in places)
