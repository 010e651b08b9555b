"""The Gradle and Maven files that may set up a plugin for a source file."""

import re
from collections.abc import Iterator, Sequence

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, slice_within
from ctxaudit.toolchain.linters.files import upwards

_BUILD_FILES = ("build.gradle.kts", "build.gradle", "pom.xml")
_PLUGIN_FOLDERS = ("buildSrc", "build-logic", "build-plugin", "gradle")
_COMMENT = re.compile(r"^[ \t]*+//.*|<!--(?s:.*?)(?:-->|\Z)", re.MULTILINE)
_MOST_PLUGINS = 200


def mentioning(repo: Repo, path: str, plugin: str) -> Iterator[tuple[str, str]]:
    """Each with its text, less comments: those above the file, nearest first, then convention plugins."""
    above = (join(at, name) for at in upwards(path) for name in _BUILD_FILES if name in repo.children(at))
    for file in (*above, *_convention_plugins(repo)):
        if plugin in (text := _text(repo, file)).lower():
            yield file, text


@fact
def _text(repo: Repo, file: str) -> str:
    return _COMMENT.sub("", repo.text(file) or "")


@fact
def _convention_plugins(repo: Repo) -> Sequence[str]:
    scripts = repo.with_suffix(".gradle", ".kts", ".kt", ".groovy")
    return [path for folder in _PLUGIN_FOLDERS for path in scripts[slice_within(scripts, folder)]][
        :_MOST_PLUGINS
    ]
