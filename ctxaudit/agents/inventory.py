"""Which of a repository's files are written for agents."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.definition import SHARED_FILE, Agent, Reader, Role
from ctxaudit.agents.imports import Import, ImportSyntax
from ctxaudit.agents.pointed_to import moved_documents
from ctxaudit.agents.projects import holders, named_under
from ctxaudit.agents.registry import AGENT_FOLDERS, AGENTS, READERS, written_for
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.documents import document
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, join, parent

STANDING_ROLES: tuple[Role, ...] = ("instructions", "import", "rule")
"""These hold for all work in their reach. A skill, command or subagent holds for one workflow."""

# The longest comes last, so that .claude/CLAUDE.md is about the folder that holds .claude.
_INSTRUCTION_FILES = sorted(
    (SHARED_FILE, *(name for it in READERS for name in it.instruction_files)), key=len
)
_SYNTAXES = tuple(dict.fromkeys(agent.imports for agent in AGENTS.values() if agent.imports))
_PROSE_SUFFIXES = (".md", ".mdc", ".markdown", ".mdx")


class ContextFile(NamedTuple):
    path: str
    """The file behind any links, or the link itself when it leads nowhere."""
    role: Role
    scope: str
    """The folder whose work it is about: "pkg" for pkg/AGENTS.md or pkg/.claude/rules/a.md."""


@fact
def context_files(repo: Repo) -> Sequence[ContextFile]:
    """Each real file once, in path order. Git-ignored files, secrets and imported code are left out."""
    found: dict[str, ContextFile] = {}
    named = sorted(context_names(repo), key=lambda file: (file.role != "instructions", len(file.scope)))
    for file in named:
        real = repo.resolve(file.path) or file.path
        if real == file.path:
            found.setdefault(real, file)
        elif real in repo.files and not holds_secrets(real):
            found.setdefault(real, file._replace(path=real))
    for file in named:
        for path in _imported_by(repo, file):
            if path in repo.files and is_prose(path):
                found.setdefault(path, ContextFile(path, "import", file.scope))
    for file in sorted(found.values(), key=lambda file: len(file.scope)):
        source = document(repo, file.path) if file.role in STANDING_ROLES else None
        for path in filter(is_prose, moved_documents(repo, [source] if source else [])):
            if repo.resolve(path) == path:
                found.setdefault(path, ContextFile(path, "document", file.scope))
    return [found[path] for path in sorted(found)]


@fact
def context_names(repo: Repo) -> Sequence[ContextFile]:
    """Context files under every name by which an agent comes upon them: links are not followed."""
    found = {file.path: file for file in _instruction_files(repo)}
    for path in repo.named("SKILL.md"):
        found[path] = ContextFile(path, "skill", f"/{parent(path)}".partition("/.")[0][1:])
    for reader in READERS:
        for file in files_for(repo, reader):
            found.setdefault(file.path, file)
    return [found[path] for path in sorted(found)]


@fact
def files_for(repo: Repo, reader: Reader) -> Sequence[ContextFile]:
    """The committed files in its folders, and those that its settings and manifests name."""
    named = map(ContextFile._make, reader.named_files(repo) if reader.named_files else ())
    kept = (file for file in named if repo.resolve(file.path) in repo.files and not holds_secrets(file.path))
    return list(dict.fromkeys((*_in_folders(repo, reader), *kept)))


@fact
def brought_in(repo: Repo) -> frozenset[str]:
    """What the project's own files import, link to or name. It reaches the model wherever it lies."""
    found: set[str] = set()
    skills = [file.path for file in context_names(repo) if file.role == "skill"]
    for file in context_names(repo):
        if not is_foreign(file.path if file.role == "skill" else f"{file.scope}/"):
            found.update((repo.resolve(file.path) or file.path, *_imported_by(repo, file)))
    for link in skill_links(repo):
        if not is_foreign(link) and (folder := repo.resolve(link)):
            found.update(path for path in skills if is_within(path, folder))
    return frozenset(found)


@fact
def read_with_skills(repo: Repo) -> frozenset[str]:
    """The documents in a skill's folder, which the model reads once the skill sends it there."""
    folders = (parent(file.path) for file in context_files(repo) if file.role == "skill")
    return frozenset(path for folder in folders if folder for path in repo.walk(folder) if is_prose(path))


def imports_in(repo: Repo, path: str) -> list[Import]:
    """What any agent would take for an import in this file."""
    return list({(it.line, it.written): it for one in _SYNTAXES for it in one.find(repo, path)}.values())


def agent_folders(repo: Repo) -> Iterator[str]:
    """Each folder such as .claude, or link in its place, at any depth."""
    return (join(owner, name) for name in sorted(AGENT_FOLDERS) for owner in holders(repo, name))


def skill_links(repo: Repo) -> Iterator[str]:
    """The committed links that stand for a skill, or for a whole folder of them."""
    for folder in agent_folders(repo):
        root = f"{folder}/skills"
        links = [f"{root}/{name}" for name, kind in repo.children(root).items() if kind == "link"]
        yield from (path for path in (root, *links) if path in repo.files and repo.is_link(path))


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE_SUFFIXES) or basename(path) in _INSTRUCTION_FILES


def _instruction_files(repo: Repo) -> Iterator[ContextFile]:
    # Git does not list a pipe or an empty folder, yet an agent tries to read one.
    odd = [(name, "") for name in _INSTRUCTION_FILES if repo.children("").get(name) in ("special", "dir")]
    for path, folder in (*named_under(repo, "", _INSTRUCTION_FILES), *odd):
        # .github/AGENTS.md is about the workflows.
        is_tucked_away = basename(folder) in AGENT_FOLDERS and basename(folder) != ".github"
        if not _only_shares_the_name(repo, path):
            yield ContextFile(path, "instructions", parent(folder) if is_tucked_away else folder)


def _only_shares_the_name(repo: Repo, path: str) -> bool:
    """A folder of rules, or a skill's whole text compiled for agents that have no skills."""
    if basename(path) == SHARED_FILE:
        return "/skills/" in f"/{path}" and join(parent(path), "SKILL.md") in repo.files
    return basename(path).startswith(".") and repo.is_dir(path)


def _in_folders(repo: Repo, reader: Reader) -> Iterator[ContextFile]:
    for place, role in reader.folders.items():
        top, _, inner = place.partition("/")
        for owner in holders(repo, top):
            folder = join(owner, top)
            names = (
                [name for name in repo.children(folder) if patterns.wildcard(inner, name)] if inner else [""]
            )
            for path in (path for name in names for path in repo.walk(join(folder, name))):
                if _is_read(reader, path, role) and (repo.resolve(path) or path) in repo.files:
                    yield ContextFile(path, role, owner)


def _is_read(reader: Reader, path: str, role: Role) -> bool:
    if basename(path).lower() == "readme.md":
        return role == "rule" and reader.loads_readme
    return is_prose(path) or path.endswith(reader.suffixes)


@fact
def _imported_by(repo: Repo, file: ContextFile) -> Sequence[str]:
    """In the syntax of the agent that the file is for. Where that has none, in the most used one."""
    real = repo.resolve(file.path)
    if real is None or file.role not in ("instructions", "rule"):
        return ()
    reader = written_for(file.path)
    syntax: ImportSyntax | None = reader.imports if isinstance(reader, Agent) else None
    if file.role == "rule" and not (syntax and syntax.in_rules):
        return ()
    return [path for _, path in (syntax or _SYNTAXES[0]).follow(repo, real)]
