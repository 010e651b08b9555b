"""Which file each moving section goes to: a few documents by topic, a folder's own file, or a skill."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from posixpath import splitext
from typing import Literal, NamedTuple
from unicodedata import normalize

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import ContextFile
from ctxaudit.agents.loading import Context, load
from ctxaudit.agents.registry import READERS
from ctxaudit.base.errors import CtxauditError
from ctxaudit.documents import Document, Section
from ctxaudit.documents.drawings import folder_tree
from ctxaudit.documents.tokens import estimate
from ctxaudit.facts import Facts
from ctxaudit.moves.choice import judged_contexts
from ctxaudit.moves.folders import folder_of
from ctxaudit.moves.homes import can_hold, documents_folder, link
from ctxaudit.moves.ownership import has_one_subject, why_not_ours
from ctxaudit.moves.selection import Branch, Selection, is_a_step, is_opening, main_section
from ctxaudit.moves.stakes import OCCASIONS
from ctxaudit.prose.limits import limits_in
from ctxaudit.prose.signposts import OTHER_TOPIC, short_title, topic_of
from ctxaudit.prose.themes import themes_of_heading
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.roles import TextRole, roles_in

_TOPIC_OF_ROLE = {
    "diary": "history",
    "procedure": "how-to",
    "generic": "conventions",
}
WIDE_TOPICS = (OTHER_TOPIC, "how-to")
_VAGUE_TOPICS = ("how-to", "conventions", "setup", "architecture")
_OWN_DOCUMENT = 600
"""A section of this many tokens that fits no topic gets a document under its own name."""
_LEAST_DOCUMENT, _LEAST_FOR_AN_OCCASION = 250, 180
_MOST_DOCUMENTS, _TOKENS_FOR_ONE_MORE = 5, 3000
_NAME_WORDS = 4
_INSTRUCTION_NAMES = (SHARED_FILE, *(name for reader in READERS for name in reader.instruction_files))


class Part(NamedTuple):
    selection: Selection
    branch: Branch
    role: TextRole
    folder: str | None

    @property
    def document(self) -> Document:
        return self.selection.document


@dataclass(eq=False)
class Destination:
    path: str
    kind: Literal["document", "folder", "skill"]
    topic: str | None
    """None when it is named after its one section, or after a folder."""
    parts: list[Part] = field(default_factory=list)
    importers: Sequence[str] = ()
    """Files in the same folder that must import it, for the agents that would not load it otherwise."""


class _Group(NamedTuple):
    folder: str
    name: str
    topic: str | None


def destinations(facts: Facts, selections: Iterable[Selection], to_skills: bool) -> list[Destination]:
    special: dict[str, Destination] = {}
    groups: dict[_Group, list[Part]] = {}
    moving = [part for selection in selections for part in _parts(facts, selection)]
    sizes = Counter[Section]()
    for part in moving:
        sizes[main_section(part.document, part.branch.top)] += part.branch.tokens
    for part in moving:
        found = _folder_file(facts, part, special) or (_skill(facts, part) if to_skills else None)
        if found:
            special.setdefault(found.path, found).parts.append(part)
        else:
            groups.setdefault(_group(facts, part, sizes), []).append(part)
    named: dict[str, Destination] = {}
    for group, parts in _merged(groups).items():
        tops = [(part.branch.top, main_section(part.document, part.branch.top)) for part in parts]
        titles = {(main if _own_name(main.title) else top).title for top, main in tops}
        if group.topic in WIDE_TOPICS and len(titles) == 1 and (name := _own_name(titles.pop())):
            group = _Group(group.folder, name, None)
        path = _free_path(facts, group, parts[0].document)
        named.setdefault(path, Destination(path, "document", group.topic)).parts += parts
    for destination in named.values():
        destination.parts.sort(key=lambda part: (part.document.path, part.branch.top.line))
    return [*named.values(), *special.values()]


def title_of(document: Document) -> str:
    """Its first heading, or else its file's name."""
    first = next((section for section in document.sections[:2] if section.level), None)
    return first.title if first else splitext(basename(document.path))[0]


def _parts(facts: Facts, selection: Selection) -> Iterator[Part]:
    roles = roles_in(facts.repo, selection.document, selection.file.scope)
    for branch in () if selection.imports else selection.branches:
        sizes = Counter[TextRole]()
        for section in branch.sections:
            sizes[roles.of_section(section)] += sum(len(block.text) for block in section.blocks)
        role = max(sizes, key=lambda role: (role != "essential", sizes[role]))
        folder = folder_of(facts.repo, selection.document, selection.file.scope, branch.top)
        # A release is no work on the folder whose version it raises.
        is_an_occasion = _topic(selection.document, branch.top) in OCCASIONS
        is_local = folder and selection.file.role != "skill" and (folder.is_named or not is_an_occasion)
        yield Part(selection, branch, role, folder.path if folder and is_local else None)


def _group(facts: Facts, part: Part, sizes: Counter[Section]) -> _Group:
    """The parts of one main section stay together, unless its heading is as wide as "Common tasks"."""
    file, document = part.selection.file, part.document
    home = join(documents_folder(facts.repo) or "", _slug(file.scope))
    if has_one_subject(file):
        return _Group(home, _slug(basename(file.path).partition(".")[0]) or OTHER_TOPIC, None)
    if part.folder and _slug(part.folder):
        return _Group(home, _slug(part.folder), None)
    main = main_section(document, part.branch.top)
    size = sizes[main]
    name, topic = _own_name(main.title), _topic(document, main)
    if file.role == "skill":
        folder, name = join(parent(file.path), "references"), _slug(short_title(main.title))
        return _Group(folder, name or OTHER_TOPIC, None if name else OTHER_TOPIC)
    is_specific = topic in _VAGUE_TOPICS and len(limits_in(main.title)) > 1 and size >= 2 * _OWN_DOCUMENT
    is_tour = part.role == "overview" and _is_a_tour(document, main)
    least = _OWN_DOCUMENT * (3 if is_tour else 1)
    if name and part.role != "diary" and (is_specific or (not topic and size >= least)):
        return _Group(home, name, None)
    is_vague = not topic or (topic in _VAGUE_TOPICS and (part.role, topic) != ("overview", "architecture"))
    if part.branch.top is not main and any(map(is_a_step, part.branch.top.lineage())):
        topic = topic or OTHER_TOPIC  # The steps of one series stay together, whatever each is about.
    elif is_vague:
        topic = _topic(document, part.branch.top) or topic
    topic = topic or ("architecture" if is_tour else _TOPIC_OF_ROLE.get(part.role, OTHER_TOPIC))
    return _Group(home, topic, topic)


def _is_a_tour(document: Document, section: Section) -> bool:
    """Whether it is about the code as a whole: it comes first, or goes through files and folders."""
    blocks = [block for part in section.walk() for block in part.blocks]
    on_paths = sum(
        len(it.text) for it in blocks if folder_tree(it) or any("/" in span.text for span in it.spans)
    )
    is_summary = not themes_of_heading(document, section).isdisjoint(("summary", "project", "architecture"))
    is_first = section in document.sections[:2] and (is_summary or is_opening(document, section))
    return is_first or 3 * on_paths > sum(len(block.text) for block in blocks)


def _topic(document: Document, section: Section) -> str | None:
    return None if is_opening(document, section) else topic_of(document, section.title)


def _merged(groups: dict[_Group, list[Part]]) -> dict[_Group, list[Part]]:
    """Small groups, and the smallest of too many, join the reference document, or else the overview."""

    def size(group: _Group) -> int:
        by_file = Counter[str]()
        for part in groups[group]:
            by_file[part.document.path] += part.branch.tokens
        return max(by_file.values())

    merged: dict[_Group, list[Part]] = {}
    for folder in dict.fromkeys(group.folder for group in groups):
        here = [
            it for it in groups if it.folder == folder and not has_one_subject(groups[it][0].selection.file)
        ]
        room = _MOST_DOCUMENTS + sum(map(size, here)) // _TOKENS_FOR_ONE_MORE
        ranked = sorted(here, key=size, reverse=True)
        spare = [
            it
            for at, it in enumerate(ranked)
            if at >= room or size(it) < (_LEAST_FOR_AN_OCCASION if it.topic in OCCASIONS else _LEAST_DOCUMENT)
        ]
        other, overview = (_Group(folder, topic, topic) for topic in (OTHER_TOPIC, "architecture"))
        if sum(map(size, {*spare, other}.intersection(here))) < _LEAST_DOCUMENT and overview in here:
            other, spare = overview, [*spare, other]
        is_pointless = len(spare) == 1 and other not in here
        for group in (it for it in groups if it.folder == folder):
            merged.setdefault(other if group in spare and not is_pointless else group, []).extend(
                groups[group]
            )
    return merged


def _free_path(facts: Facts, group: _Group, source: Document) -> str:
    """A document from an earlier pruning, to which the file points already, is added to."""
    repo = facts.repo
    # Where letter case does not count, agents.md would be loaded as instructions.
    taken = {name.lower() for name in (*repo.children(group.folder), *_INSTRUCTION_NAMES)}
    for name in (group.name, f"{group.name}-guide", *(f"{group.name}-{n}" for n in range(2, 100))):
        path = join(group.folder, f"{name}.md")
        is_plain = repo.text(path) is not None and repo.resolve(path) == path and path in repo.files
        is_loaded = any(it.path == path and it.role != "document" for it in facts.files)
        if is_plain and link(source.path, path) in source.text and not is_loaded:
            return path
        if f"{name}.md" not in taken and can_hold(repo, path):
            return path
    raise CtxauditError(f"git would ignore a new document in {group.folder}/, so no text can move there")


def _folder_file(facts: Facts, part: Part, planned: dict[str, Destination]) -> Destination | None:
    """Where the agents that read the source would load text about one folder."""
    repo, file = facts.repo, part.selection.file
    if not (folder := part.folder) or part.role in ("overview", "diary"):
        return None
    wanted = {context: context.folder_file(folder) for context in _readers(facts, file)}
    names = Counter(filter(None, wanted.values()))
    own = join(folder, basename(file.path))
    path = own if own in names else max(names, key=names.__getitem__, default="")
    judged = {context.agent for context in judged_contexts(facts)}
    others = {name for it, name in wanted.items() if name and it.agent in judged and it.definition.imports}
    others = {name for name in others if name != path and (repo.resolve(name) or name) != path}
    load_there = estimate(repo.text(path) or "") + part.branch.tokens
    load_there += sum(it.branch.tokens for it in planned[path].parts) if path in planned else 0
    is_too_much = load_there > facts.config.budgets.always_loaded_tokens // 2
    if not path or is_too_much or not all(_is_writable(facts, name, folder) for name in (path, *others)):
        return None
    return Destination(path, "folder", None, importers=sorted(others))


def _is_writable(facts: Facts, path: str, folder: str) -> bool:
    repo = facts.repo
    if not can_hold(repo, path) or not facts.audits(path) or repo.is_link(path):
        return False
    return not repo.exists(path) or not why_not_ours(repo, ContextFile(path, "instructions", folder))


def _readers(facts: Facts, file: ContextFile) -> list[Context]:
    contexts = (load(facts.repo, agent, "") for agent in agents_in_use(facts.repo, facts.config))
    return [it for it in contexts if any(loaded.path == file.path for loaded in it.loaded)]


def _skill(facts: Facts, part: Part) -> Destination | None:
    """In the folder that most of the source's readers list. The others have the pointer."""
    judged = {context.agent for context in judged_contexts(facts)}
    homes = [
        it.definition.skills.folders for it in _readers(facts, part.selection.file) if it.agent in judged
    ]
    topic = _topic(part.document, part.branch.top)
    name = _slug(short_title(part.branch.top.title)) or topic
    if part.role != "procedure" or not homes or not name:
        return None
    home = max((folders[0] for folders in homes), key=lambda it: sum(it in folders for folders in homes))
    path = f"{home}/{name}/SKILL.md"
    is_free = can_hold(facts.repo, path) and not facts.repo.exists(parent(path))
    return Destination(path, "skill", None if topic in WIDE_TOPICS else topic) if is_free else None


def _own_name(title: str) -> str:
    """Empty for a heading that names no subject, such as "Important notes"."""
    return _slug(short_title(title)) if limits_in(short_title(title)) else ""


def _slug(text: str) -> str:
    """Empty unless it is written in Latin letters."""
    plain = re.sub("[\u0300-\u036f'’]", "", normalize("NFKD", text.lower().replace("ß", "ss")))
    words = re.findall(r"[^\W_]+", plain)
    if len(words) > _NAME_WORDS:
        words = [word for word in words if len(word) > 3][:_NAME_WORDS] or words[:_NAME_WORDS]
    return "-".join(words) if all(map(str.isascii, words)) else ""
