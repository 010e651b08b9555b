"""Which of a repository's files are written for agents."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ctxaudit.agents.claude_code import imports as claude_imports
from ctxaudit.agents.configured import configured_files
from ctxaudit.agents.gemini import imports as gemini_imports
from ctxaudit.agents.imports import follow
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent

Role = Literal["instructions", "import", "rule", "skill", "command", "subagent"]
STANDING_ROLES: tuple[Role, ...] = ("instructions", "import", "rule")
"""These hold for all work in their reach. A skill, command or subagent holds for one workflow."""

_INSTRUCTION_NAMES = (
    "AGENTS.md",
    "AGENTS.override.md",
    "CLAUDE.md",
    "CLAUDE.local.md",
    "GEMINI.md",
    "copilot-instructions.md",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
)
_FOLDER_ROLES: dict[str, Role] = {
    ".claude/rules": "rule",
    ".cursor/rules": "rule",
    ".github/instructions": "rule",
    ".windsurf/rules": "rule",
    ".clinerules": "rule",
    ".claude/commands": "command",
    ".claude/agents": "subagent",
}
AGENT_FOLDERS = frozenset({".agents", ".claude", ".codex", ".cursor", ".gemini", ".github", ".opencode"})
_TEMPLATE_FOLDERS = frozenset({"template", "templates", "_template", "_templates", "scaffold", "boilerplate"})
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
    return [found[path] for path in sorted(found)]


@fact
def context_names(repo: Repo) -> Sequence[ContextFile]:
    """Context files under every name by which an agent comes upon them: links are not followed."""
    found = {file.path: file for file in _in_agent_folders(repo)}
    for path in repo.named("SKILL.md"):
        found[path] = ContextFile(path, "skill", f"/{parent(path)}".partition("/.")[0][1:])
    # Git does not list a pipe or an empty folder, yet an agent tries to read one.
    odd = [name for name in _INSTRUCTION_NAMES if repo.children("").get(name) in ("special", "dir")]
    for path in (*repo.named(*_INSTRUCTION_NAMES), *odd):
        if not _only_shares_the_name(repo, path):
            found[path] = ContextFile(path, "instructions", _scope_of_instructions(path))
    for path, scope in configured_files(repo):
        found.setdefault(path, ContextFile(path, "instructions", scope))
    return [found[path] for path in sorted(found)]


def folders_named(repo: Repo, name: str) -> list[str]:
    """The folders of this name, and any links in the place of an agent's folder."""
    return sorted((*repo.folders_by_name.get(name, ()), *(repo.named(name) if name in AGENT_FOLDERS else ())))


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE_SUFFIXES) or basename(path) in _INSTRUCTION_NAMES


def is_template(path: str) -> bool:
    """Whether the file is there to be copied into other projects, where its surroundings will differ."""
    folder = f"/{parent(path).lower()}/"
    # Inside an agent's folder, `pr-template` is a skill's name.
    is_named_so = "-template/" in f"{folder.partition('/.')[0]}/"
    return "{{" in path or is_named_so or not _TEMPLATE_FOLDERS.isdisjoint(folder.split("/"))


def _in_agent_folders(repo: Repo) -> Iterator[ContextFile]:
    for place, role in _FOLDER_ROLES.items():
        holder, _, inner = place.partition("/")
        for folder in folders_named(repo, holder):
            for path in repo.walk(join(folder, inner)):
                # Claude Code loads a README among its rules. Elsewhere one is for people.
                for_people = basename(path).lower() == "readme.md" and place != ".claude/rules"
                if is_prose(path) and not for_people and (repo.resolve(path) or path) in repo.files:
                    yield ContextFile(path, role, parent(folder))


def _only_shares_the_name(repo: Repo, path: str) -> bool:
    """A folder of Cline's rules, or a skill's whole text compiled for agents that have no skills."""
    if basename(path) == "AGENTS.md":
        return "/skills/" in f"/{path}" and join(parent(path), "SKILL.md") in repo.files
    return basename(path) == ".clinerules" and repo.is_dir(path)


def _scope_of_instructions(path: str) -> str:
    folder = parent(path)
    about_workflows = basename(folder) == ".github" and basename(path) != "copilot-instructions.md"
    return parent(folder) if basename(folder) in AGENT_FOLDERS and not about_workflows else folder


def _imported_by(repo: Repo, file: ContextFile) -> list[str]:
    real = repo.resolve(file.path)
    if real is None or file.role not in ("instructions", "rule"):
        return []
    if basename(file.path) == "GEMINI.md":
        found = follow(repo, real, gemini_imports.imports_in, gemini_imports.HOPS, bool, {real})
    elif file.role == "instructions" or ".claude/rules/" in file.path:
        admits = claude_imports.is_importable
        found = follow(repo, real, claude_imports.imports_in, claude_imports.HOPS, admits, {real})
    else:
        return []
    return [path for _, path in found]
