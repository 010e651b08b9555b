"""What a project's manifest calls it, and says that it is for."""

import re

from ctxaudit.base.credentials import mask
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, load_toml, load_yaml, strings

_MANIFESTS = (
    (load_toml, "pyproject.toml", ("project",)),
    (load_toml, "pyproject.toml", ("tool", "poetry")),
    (load_toml, "Cargo.toml", ("package",)),
    (load_toml, "Cargo.toml", ("workspace", "package")),
    (load_json, "composer.json", ()),
    (load_yaml, "pubspec.yaml", ()),
    (load_json, "package.json", ()),
)
_LONGEST = 300
_NO_NAMES = ("root", "monorepo", "workspace", "app", "ci", "laravel")
# What `uv init`, `flutter create` and `laravel new` leave there.
_UNFILLED = ("Add your description here", "A new Flutter project", "The skeleton application for the Laravel")


def name_and_purpose(repo: Repo) -> tuple[str, str]:
    """The purpose is empty where no manifest gives one."""
    names, purposes = (
        [
            text
            for load, path, keys in _MANIFESTS
            for text in strings(load(repo, path), *keys, field)
            if text.strip()
        ]
        for field in ("name", "description")
    )
    purpose = next(
        (text for text in purposes if len(text) <= _LONGEST and not text.startswith(_UNFILLED)), ""
    )
    own_names = (name.rpartition("/")[2] for name in names)
    name = next((name for name in own_names if name not in _NO_NAMES), repo.root.name)
    return _inert(name), _inert(purpose.strip().rstrip(".") + ".") if purpose else ""


def _inert(text: str) -> str:
    """One line, in which no word is an import and no tag opens."""
    line = " ".join(
        "".join(char if char.isprintable() else " " for char in mask(text)).lstrip("#>~ ").split()
    )
    return re.sub(r"(?<!\S)@\S*\w|<[^>]*>?", r"`\g<0>`", line)
