"""The documents that a repository already has for contributors, each with when to read it."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join

_FOLDERS = ("", ".github", "docs", "doc", "docs/development", "docs/contributing", "docs/dev")
_SUFFIXES = ("md", "rst", "adoc")
_OCCASIONS = {
    "If setting up fails": ("development", "developing", "hacking", "building"),
    "Before changing how the parts fit together": ("architecture", "design"),
    "Before writing tests": ("testing", "tests"),
    "Before opening a pull request": ("contributing",),
    "Before cutting a release": ("releasing", "release", "release-process", "release_process"),
    "Before changing how it is deployed": ("deployment", "deploying", "deploy"),
}


def guides(repo: Repo) -> Iterator[tuple[str, str]]:
    by_stem: dict[str, str] = {}
    for folder in _FOLDERS:
        for name in repo.children(folder):
            stem, _, suffix = name.lower().rpartition(".")
            if suffix in _SUFFIXES and (path := join(folder, name)) in repo.files and repo.is_file(path):
                by_stem.setdefault(stem, path)
    for occasion, stems in _OCCASIONS.items():
        if found := next((by_stem[stem] for stem in stems if stem in by_stem), None):
            yield occasion, found
