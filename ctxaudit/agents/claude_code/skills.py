"""The skills, commands and subagents that Claude Code lists."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.claude_code.agent import AGENT
from ctxaudit.agents.claude_code.headers import claude_header, is_unlisted
from ctxaudit.agents.claude_code.settings import Settings
from ctxaudit.agents.loaded import Listed
from ctxaudit.agents.skills import readable, skills_in
from ctxaudit.documents import Document
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent, relative_to

MAX_DESCRIPTION = 1536
_MAX_FIRST_LINE = 100


def description(parsed: Document) -> str:
    """All that the author gave the model to choose by, or else the first line of the body."""
    fields = claude_header(parsed)
    text = fields.text("description") or _first_line(parsed.body)
    return f"{text} - {when}" if (when := fields.text("when_to_use")) else text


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


def listed_subagents(repo: Repo, owners: Sequence[str]) -> Iterator[Listed]:
    for _, parsed in _markdown_in(repo, owners, ".claude/agents"):
        name, text = claude_header(parsed).text("name"), claude_header(parsed).text("description")
        if name and text:
            yield Listed(name, parsed.path, text, f"- {name}: {text}")


def _skills_and_commands(repo: Repo, owners: Sequence[str]) -> Iterator[tuple[str, Document]]:
    for path, parsed in skills_in(repo, owners, AGENT.skills):
        if not parent(path).endswith(AGENT.skills.folders):
            yield basename(parent(path)), parsed
    for path, parsed in _markdown_in(repo, owners, ".claude/commands"):
        yield path.removesuffix(".md").replace("/", ":"), parsed


def _markdown_in(repo: Repo, owners: Sequence[str], place: str) -> Iterator[tuple[str, Document]]:
    for folder in (join(owner, place) for owner in owners):
        for path in repo.walk(folder):
            if path.endswith(".md") and (parsed := readable(repo, path)):
                yield relative_to(path, folder), parsed


def _first_line(body: str) -> str:
    line = body.lstrip().partition("\n")[0].lstrip("#").strip() or "Skill"
    return line if len(line) <= _MAX_FIRST_LINE else f"{line[: _MAX_FIRST_LINE - 3]}..."
