"""The skills, commands and subagents that Claude Code lists."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.claude_code.agent import AGENT
from ctxaudit.agents.claude_code.headers import claude_header, description, is_unlisted
from ctxaudit.agents.claude_code.plugins import plugins
from ctxaudit.agents.claude_code.settings import Settings
from ctxaudit.agents.loaded import Listed
from ctxaudit.agents.skill_flaws import Flaw, header_flaw, line_of
from ctxaudit.agents.skills import markdown_in, skills_in
from ctxaudit.documents import Document
from ctxaudit.repo import Repo
from ctxaudit.repo.data import strings
from ctxaudit.repo.paths import basename, join, parent

MAX_DESCRIPTION = 1536


def listed_skills(repo: Repo, owners: Sequence[str], settings: Settings) -> Iterator[Listed]:
    limit = settings.value("skillListingMaxDescChars")
    limit = limit if type(limit) is int and limit > 0 else MAX_DESCRIPTION
    taken = set()
    for name, parsed in _skills_and_commands(repo, owners):
        override = settings.value("skillOverrides", name)
        hidden = is_unlisted(parsed)
        if name not in taken and not hidden and override not in ("off", "user-invocable-only"):
            text = "" if override == "name-only" else description(parsed)
            shown = text if len(text) <= limit else f"{text[: limit - 1]}…"
            yield Listed(name, parsed.path, shown, f"- {name}: {shown}", len(text) > limit)
        taken.add(name)


def subagents(repo: Repo, owners: Sequence[str]) -> Iterator[tuple[str, Document]]:
    for _, parsed in markdown_in(repo, owners, ".claude/agents"):
        yield claude_header(parsed).text("name"), parsed


def subagent_flaw(parsed: Document) -> Flaw | None:
    header = claude_header(parsed)
    if flaw := header_flaw(header):
        return flaw
    if lacking := [key for key in ("name", "description") if not header.text(key)]:
        return Flaw("no-name", 1, f"it has no `{lacking[0]}`", f"Add `{lacking[0]}:` to its front matter.")
    if ":" in (name := header.text("name")) or name.startswith("-"):
        problem = f"its name `{name}` has a colon, or starts with a hyphen"
        return Flaw("unusable-name", line_of(parsed, "name"), problem, "Name it with words and hyphens.")
    return None


def plugin_subagents(repo: Repo, owners: Sequence[str]) -> Iterator[Listed]:
    for plugin, folder in _plugins_among_skills(repo, owners):
        for path, parsed in markdown_in(repo, (folder,), "agents"):
            name = f"{plugin}:{claude_header(parsed).text('name') or path.removesuffix('.md')}"
            yield Listed(name, parsed.path, description(parsed), f"- {name}: {description(parsed)}")


def _skills_and_commands(repo: Repo, owners: Sequence[str]) -> Iterator[tuple[str, Document]]:
    yield from _under(repo, owners, ".claude/")
    for plugin, folder in _plugins_among_skills(repo, owners):
        yield from ((f"{plugin}:{name}", parsed) for name, parsed in _under(repo, (folder,), ""))


def _under(repo: Repo, owners: Sequence[str], prefix: str) -> Iterator[tuple[str, Document]]:
    folder = f"{prefix}skills"
    for path, parsed in skills_in(repo, owners, AGENT.skills._replace(folders=(folder,))):
        if parent(path) not in (join(owner, folder) for owner in owners):
            yield basename(parent(path)), parsed
    for path, parsed in markdown_in(repo, owners, f"{prefix}commands"):
        yield path.removesuffix(".md").replace("/", ":"), parsed


def _plugins_among_skills(repo: Repo, owners: Sequence[str]) -> Iterator[tuple[str, str]]:
    """A folder there with a manifest loads as a plugin. Its name, and the folder."""
    roots = {join(owner, AGENT.skills.folders[0]) for owner in owners}
    for folder, manifest in plugins(repo):
        if parent(folder) in roots:
            yield "".join(strings(manifest, "name")) or basename(folder), folder
