"""Which files Gemini CLI reads, and how it reads a skill's header."""

import re
from collections.abc import Iterator

from ctxaudit.agents.definition import NamedFile
from ctxaudit.agents.gemini.settings import SETTINGS
from ctxaudit.agents.headers import Header, strict_header
from ctxaudit.agents.projects import holders, named_under
from ctxaudit.documents import Document
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, strings
from ctxaudit.repo.paths import join

_LOOSE_FIELD = re.compile(r"^[ \t]*(name|description):(.*(?:\n[ \t]+(?!description:)\S.*)*)", re.MULTILINE)


def named_files(repo: Repo) -> Iterator[NamedFile]:
    for owner in holders(repo, SETTINGS):
        for path, scope in named_under(repo, owner, file_names(repo, owner)):
            yield path, "instructions", scope


def file_names(repo: Repo, cwd: str) -> list[str]:
    """The names that it looks for. It reads settings in the start folder only."""
    return [*strings(load_json(repo, join(cwd, SETTINGS)), "context", "fileName"), "GEMINI.md"]


def loose_header(parsed: Document) -> Header:
    """Where YAML fails, it picks out the two fields that it needs."""
    header = strict_header(parsed)
    if parsed.front_matter and not header.text("description"):
        return Header(dict(_LOOSE_FIELD.findall(parsed.front_matter.source)))
    return header
