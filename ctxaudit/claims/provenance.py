"""Whose text a context file or one of its blocks is, and whether it speaks of this repository."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from ctxaudit.agents.definition import Role
from ctxaudit.agents.headers import header_of
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile, is_prose
from ctxaudit.agents.pointed_to import is_moved_document
from ctxaudit.agents.registry import AGENTS
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, document
from ctxaudit.findings import Evidence, Finding, LineRange
from ctxaudit.prose.notices import block_marker, says_generated
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.repo import Repo
from ctxaudit.repo.data import items, load_json, load_toml, table
from ctxaudit.repo.file_names import is_a_changelog, is_file_name, is_in_every_project
from ctxaudit.repo.history import former_paths
from ctxaudit.repo.ignore import is_foreign, is_template
from ctxaudit.repo.paths import basename, is_hidden, is_within, join, lineage, parent
from ctxaudit.toolchain.tasks.following import tasks_in

OWN_ROLES: tuple[Role, ...] = (*STANDING_ROLES, "document")
"""Text in these is about the project. A skill or command often teaches a technology in general."""
_LOCK_FILES = ("skills-lock.json", ".agents/.skill-lock.json")
_LOCAL_SOURCES = (".", "path:")
_NOTICE_LINES = 8
_PATH = re.compile(r"(?<![\w./@~$}>-])(?:\./)?(\w[\w.-]*+(?:/[\w.-]++)+)", re.ASCII)
_TASK = re.compile(r"\b(?:run|make|just|task|pnpm|yarn|bun|poe|-[es]) ([a-z][\w:-]*+)")
_USUAL_TASK_WORDS = words("""
    all build check ci clean commit coverage dev docs e2e fix fmt format install lint pre preview setup start
    test tests type typecheck types unit watch
""")


class Provenance(NamedTuple):
    kind: Literal["ours", "template", "vendored", "generated"]
    """A template is written for other projects. Vendored and generated text is overwritten at each update."""
    evidence: Evidence | None = None
    source: str | None = None
    """The file or folder from which generated text is made, when its notice names one that is here."""


_OURS = Provenance("ours")


def provenance(repo: Repo, file: ContextFile, line: int | None = None) -> Provenance:
    """Of the whole file, or of the text at one line of it."""
    whole = _of_file(repo, file)
    if line is None or whole.kind != "ours" or not (parsed := document(repo, file.path)):
        return whole
    for start, end in generated_blocks(parsed):
        if start <= line <= end:
            opening = Evidence(file.path, start, "opens a block that a tool writes")
            return Provenance("generated", opening, _source(repo, file, parsed.source(start, start)))
    return whole


@fact
def generated_blocks(parsed: Document) -> Sequence[LineRange]:
    """The blocks that a tool writes into a file that people keep, with their markers."""
    opened: dict[str, int] = {}
    blocks = []
    for number, line in enumerate(parsed.lines, 1) if "<" in parsed.text else ():
        if "<" in line and (marker := block_marker(line)):
            if marker.opens:
                opened[marker.name] = number
            elif marker.name in opened:
                blocks.append((opened.pop(marker.name), number))
    return blocks


@fact
def describes_this_repository(repo: Repo, file: ContextFile) -> bool:
    """Skills, commands and rules are often written for any project. One for this names what only it has."""
    kind = _of_file(repo, file).kind
    if kind == "template" or not (parsed := document(repo, file.path)):
        return False
    is_standing = file.role in ("instructions", "import", "document") and kind != "vendored"
    has_code_beside_it = not file.scope or not all(map(is_prose, repo.children(file.scope)))
    return (is_standing and has_code_beside_it) or _names_what_is_peculiar(repo, file, parsed)


def about_this_repository(
    repo: Repo, documents: Iterable[tuple[ContextFile, Document]]
) -> list[tuple[ContextFile, Document]]:
    """Those that describe it as it is now."""
    current = (pair for pair in documents if not is_a_changelog(pair[0].path))
    return [pair for pair in current if describes_this_repository(repo, pair[0])]


def in_force(
    repo: Repo, documents: Iterable[tuple[ContextFile, Document]]
) -> list[tuple[ContextFile, Document]]:
    """Also the rules that were written for any project, since agents follow them in this one."""
    pairs = list(documents)
    general = [it for it in pairs if it[0].role == "rule" and _of_file(repo, it[0]).kind != "template"]
    return list(dict.fromkeys((*about_this_repository(repo, pairs), *general)))


def softened(repo: Repo, file: ContextFile, finding: Finding) -> Finding:
    """The finding as at most a warning where an edit would be overwritten, with where to mend it."""
    origin = provenance(repo, file, finding.line)
    if origin.kind not in ("vendored", "generated") or not origin.evidence:
        return finding
    place = f"in {origin.source}" if origin.source else "at the text's source"
    return replace(
        finding,
        severity="warning" if finding.severity == "error" else finding.severity,
        fix=f"{finding.fix} Do so {place}, or its next update undoes the change.",
        evidence=(*finding.evidence, origin.evidence),
        replacement=None,
    )


@fact
def _of_file(repo: Repo, file: ContextFile) -> Provenance:
    if is_template(file.path):
        return Provenance("template", Evidence(parent(file.path), None, "is a template for other projects"))
    if not (parsed := document(repo, file.path)):
        return _OURS
    if installer := _installer(repo, file, parsed):
        return Provenance("vendored", installer)
    if file.role == "skill" and not is_hidden(file.path) and not _is_linked_in(repo, file):
        return Provenance("template", Evidence(file.path, None, "is a skill published for other projects"))
    top = parsed.lines[: parsed.body_line + _NOTICE_LINES - 1]
    for number, line in enumerate(top, 1):
        if says_generated(line):
            if any(start <= number <= end for start, end in generated_blocks(parsed)):
                continue
            source = _source(repo, file, parsed.source(number, number + 3))
            return Provenance("generated", Evidence(file.path, number, "says that a tool writes it"), source)
    return _OURS


def _is_linked_in(repo: Repo, file: ContextFile) -> bool:
    """Whether an agent's own folder of skills leads to this one."""
    name = f"{basename(parent(file.path))}/SKILL.md"
    return any(
        repo.resolve(f"{folder}/{name}") == file.path
        for agent in AGENTS.values()
        for folder in agent.skills.folders
    )


def _installer(repo: Repo, file: ContextFile, parsed: Document) -> Evidence | None:
    if is_foreign(file.path):
        return Evidence(parent(file.path), None, "holds other projects' files")
    # A tool that keeps a hidden folder puts its own guide there, the same for every project.
    if file.role == "instructions" and file.scope.startswith(".") and not is_within(file.scope, ".github"):
        return Evidence(file.scope, None, "is a tool's own folder")
    if file.role != "skill" or not is_hidden(file.path):
        return None
    if record := _installed_skills(repo, file.scope).get(basename(parent(file.path))):
        return Evidence(record, None, "installs this skill from elsewhere")
    fields = header_of(parsed).fields
    is_signed = "license" in fields and ("author" in fields or "author" in table(fields, "metadata"))
    if is_signed and not _names_what_is_peculiar(repo, file, parsed):
        return Evidence(file.path, 1, "has an author and a licence of its own")
    return None


@fact
def _installed_skills(repo: Repo, folder: str) -> dict[str, str]:
    """Each name, with the file that records where the skill came from."""
    locks = [join(folder, name) for name in _LOCK_FILES]
    entries = [(path, *item) for path in locks for item in table(load_json(repo, path), "skills").items()]
    manifest = join(folder, "agents.toml")
    listed = items(load_toml(repo, manifest), "skills")
    entries += [(manifest, str(table(entry).get("name")), entry) for entry in listed]
    return {
        name: path
        for path, name, entry in entries
        if not str(table(entry).get("source")).startswith(_LOCAL_SOURCES)
    }


def _source(repo: Repo, file: ContextFile, notice: str) -> str | None:
    """Documents come before the script that puts them together."""
    names = (name.rstrip("./") for name in re.findall(r"[\w.-]*[./][\w./-]*", notice[:1000]))
    places = (join(folder, name) for name in names if name for folder in (parent(file.path), ""))
    found = [place for place in places if place != file.path and place and repo.exists(place)]
    return min(found, key=lambda place: not (place.endswith(".md") or repo.is_dir(place)), default=None)


@fact
def _names_what_is_peculiar(repo: Repo, file: ContextFile, parsed: Document) -> bool:
    """Whether paths and tasks that few other projects have outweigh the files that were never here."""
    home, bases = parent(file.path), lineage(file.scope)
    real, absent = 0, []
    slashed = " ".join({word for word in parsed.text.split() if "/" in word})
    for path in {path.rstrip(".") for path in _PATH.findall(slashed)}:
        places = (join(base, path) for base in bases)
        place = next(filter(repo.tracks, places), None)
        if place is None:
            if is_file_name(path) and basename(path) not in repo.by_name and not is_placeholder(path):
                absent.append(path)
        elif not (
            (home and is_within(place, home)) or is_in_every_project(place) or is_moved_document(place)
        ):
            real += place in repo.files or path.count("/") > 1
    named = set(_TASK.findall(parsed.text))
    unusual = {name for name in named if not _USUAL_TASK_WORDS.issuperset(re.split("[:_-]", name))}
    if unusual:
        real += len(unusual.intersection(task.name for base in bases for task in tasks_in(repo, base)))
    if real >= max(1, len(absent)):
        return True
    held = sum(join(file.scope, path) in former_paths(repo).get(basename(path), ()) for path in absent)
    return real + held >= max(1, len(absent) - held)
