"""The source files that an instruction covers."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import filterfalse
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import join, parent, relative_to, slice_within
from ctxaudit.toolchain.linters.topics import SUFFIXES

_ASIDE_FOLDERS = words("test tests __tests__ e2e spec docs examples scripts migrations dist")
_NOT_WRITTEN = "config|d|min|g|freezed|pb|pb2|gen|generated"
_NOT_SOURCE = re.compile(rf"(?:^|/)\.[^/]*$|[._](?:{_NOT_WRITTEN})\.\w+$")
_ASIDE_NAME = re.compile(rf"^\.|[._](?:test|spec|{_NOT_WRITTEN})\.\w+$")
_PACKAGE_HOLDERS = ("packages", "apps", "crates")
_MOST_MATCHED = 2000


class Reach(NamedTuple):
    """What a context file is for: a folder, narrowed by any globs in its header."""

    folder: str
    globs: tuple[str, ...] = ()


@fact
def main_sources(repo: Repo, reach: Reach) -> Mapping[str, Sequence[str]]:
    """By language, in path order. Tests and tooling count only where there is no other code."""
    found = {language: _within(_main_files(repo, language), reach, _MOST_MATCHED) for language in SUFFIXES}
    return {language: paths for language, paths in found.items() if paths} or all_sources(repo, reach)


@fact
def all_sources(repo: Repo, reach: Reach, languages: tuple[str, ...] = ()) -> Mapping[str, Sequence[str]]:
    """With tests and scripts, but without other projects' code, generated code and tools' configuration."""
    found = {}
    for language in (each for each in SUFFIXES if each in languages or not languages):
        paths = _within(repo.with_suffix(*SUFFIXES[language]), reach, len(repo.files))
        if written := [path for path in paths if not (_NOT_SOURCE.search(path) or is_foreign(path))]:
            found[language] = written
    return found


def folders_named(repo: Repo, reach: Reach, places: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each of these names, paths or globs with each folder that it may stand for."""
    for place in places:
        fixed = parent(place.partition("*")[0]) if "*" in place else place
        folders = (join(holder, fixed) for holder in (reach.folder, "", *_PACKAGE_HOLDERS))
        yield from ((place, folder) for folder in folders if folder and folder in repo.folders)


def spread(paths: Sequence[str], count: int) -> Sequence[str]:
    """At most `count` of the paths, evenly spaced."""
    if len(paths) <= count:
        return paths
    return [paths[(2 * index + 1) * len(paths) // (2 * count)] for index in range(count)]


def _within(paths: Sequence[str], reach: Reach, most: int) -> Sequence[str]:
    paths = paths[slice_within(paths, reach.folder)]
    if not reach.globs:
        return paths
    globs = (glob if "/" in glob else f"**/{glob}" for glob in reach.globs)
    match = patterns.glob("{" + ",".join(globs) + "}")
    return [path for path in spread(paths, most) if match(relative_to(path, reach.folder))]


@fact
def _main_files(repo: Repo, language: str) -> Sequence[str]:
    """Whole names and whole folders are left out, since there are far fewer of those than files."""
    paths = repo.sorted_paths(filterfalse(_ASIDE_NAME.search, repo.names_with(*SUFFIXES[language])))
    for folder in _folders_aside(repo) if paths else ():
        del paths[slice_within(paths, folder)]
    return paths


@fact
def _folders_aside(repo: Repo) -> Sequence[str]:
    return [
        folder
        for name, folders in repo.folders_by_name.items()
        if name.startswith(".") or name in _ASIDE_FOLDERS or is_foreign(f"{name}/")
        for folder in folders
    ]
