"""Text that someone else keeps up. A fault in it is real, but an edit here would be overwritten."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ctxaudit.agents.headers import header_of
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document
from ctxaudit.findings import Evidence, Finding, LineRange
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, load_toml, table
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.tasks.stale import is_about_this_repository

_LOCK_FILES = ("skills-lock.json", ".agents/.skill-lock.json")
_LOCAL_SOURCES = (".", "path:")
# Any other tag may be a person's way of structuring a prompt.
_TOOLS_TAG = re.compile(r"<(/?)(laravel-boost-guidelines|claude-mem-context|skills_system)\b")
_EDGES = {"begin": True, "start": True, "end": False}
_OTHER_MARKERS = frozenset(("ignore", "manual", "custom", "user"))
"""These switch a formatter off, or fence off what people write."""


def softened(repo: Repo, file: ContextFile, document: Document, finding: Finding) -> Finding:
    """The finding as a warning when it lies in an installed skill or a generated block."""
    if sign := _generator(document, finding.line) or _installer(repo, file, document):
        fix = f"{finding.fix} Do so at the text's source, or its next update undoes the change."
        return replace(finding, severity="warning", fix=fix, evidence=(*finding.evidence, sign))
    return finding


@fact
def _installer(repo: Repo, file: ContextFile, document: Document) -> Evidence | None:
    if file.role != "skill" or "/." not in f"/{file.path}":
        return None
    if record := _installed_skills(repo, file.scope).get(basename(parent(file.path))):
        return Evidence(record, None, "installs this skill from elsewhere")
    fields = header_of(document).fields
    is_signed = "license" in fields and ("author" in fields or "author" in table(fields, "metadata"))
    if is_signed and not is_about_this_repository(repo, document, file.scope):
        return Evidence(file.path, 1, "has an author and a licence of its own")
    return None


@fact
def _installed_skills(repo: Repo, folder: str) -> dict[str, str]:
    """Each name, with the file that records where the skill came from."""
    locks = [join(folder, name) for name in _LOCK_FILES]
    entries = [(path, *item) for path in locks for item in table(load_json(repo, path), "skills").items()]
    manifest = join(folder, "agents.toml")
    if isinstance(listed := table(load_toml(repo, manifest)).get("skills"), list):
        entries += [(manifest, str(table(entry).get("name")), entry) for entry in listed]
    return {
        name: path
        for path, name, entry in entries
        if not str(table(entry).get("source")).startswith(_LOCAL_SOURCES)
    }


def _generator(document: Document, line: int) -> Evidence | None:
    start = next((start for start, end in _generated_blocks(document) if start < line < end), None)
    return Evidence(document.path, start, "opens a block that a tool writes") if start else None


@fact
def _generated_blocks(document: Document) -> Sequence[LineRange]:
    opened: dict[str, int] = {}
    blocks = []
    for number, line in enumerate(document.lines, 1):
        if marker := _marker(line.strip().lower()):
            name, opens = marker
            if opens:
                opened[name] = number
            elif name in opened:
                blocks.append((opened.pop(name), number))
    return blocks


def _marker(line: str) -> tuple[str, bool] | None:
    """The name of a block such as `<!-- BEGIN tool -->`, and whether this line opens it."""
    if tag := _TOOLS_TAG.match(line):
        return tag[2], not tag[1]
    words = re.findall("[a-z]+", line) if line.startswith("<!--") else []
    edge = next((word for word in words if word in _EDGES), None)
    if edge is None or not _OTHER_MARKERS.isdisjoint(words):
        return None
    return next((word for word in words if word != edge), ""), _EDGES[edge]
