"""Files that look written for an agent, under a name or in a place where it does not look."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.inventory import AGENT_FOLDERS, folders_named
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent, relative_to


class Stray(NamedTuple):
    path: str
    agent: str
    why: str
    proper: str
    """The path at which the agent would read it."""


class _Mistake(NamedTuple):
    agent: str
    wrong: str
    """A regular expression for the path, from the project's folder."""
    proper: str
    why: str


_CASE = "letter case counts in a file name on Linux"
_PLACE = "it does not look in this folder"
_FLAT = "a skill must be a folder with a SKILL.md"
_OF_FIXED_NAMES = (
    _Mistake("claude-code", r"(\.claude/)?(?i:claude\.md)", r"\1CLAUDE.md", _CASE),
    _Mistake("claude-code", r"\.claude/CLAUDE\.local\.md", "CLAUDE.local.md", _PLACE),
    _Mistake("claude-code", r"(\.claude/skills/[^/]+)/(?i:skill\.md)", r"\1/SKILL.md", _CASE),
    _Mistake(
        "claude-code", r"(\.claude/skills)/.+/([^/]+/SKILL\.md)", r"\1/\2", "it looks only one folder deep"
    ),
    _Mistake("codex", r"(?i:agents\.md)", "AGENTS.md", _CASE),
    _Mistake("codex", r"AGENT\.md", "AGENTS.md", "the name that it looks for ends in S"),
    _Mistake("codex", r"\.(?:codex|agents)/AGENTS\.md", "AGENTS.md", _PLACE),
    _Mistake("codex", r"(\.(?:agents|codex)/skills/.+)/(?i:skill\.md)", r"\1/SKILL.md", _CASE),
    _Mistake("gemini", r"(?i:gemini\.md)", "GEMINI.md", _CASE),
    _Mistake("gemini", r"\.gemini/GEMINI\.md", "GEMINI.md", _PLACE),
    _Mistake(
        "copilot",
        r"(?:\.github/instructions/|\.github/)?copilot[-_]instructions\.md",
        ".github/copilot-instructions.md",
        "it looks for this file at one path only",
    ),
)
_OF_CHOSEN_NAMES = (
    _Mistake("claude-code", r"(\.claude/rules/.+)\.(?:mdc|MD|markdown)", r"\1.md", "a rule must end in .md"),
    _Mistake("claude-code", r"(\.claude/skills/[^/]+)\.md", r"\1/SKILL.md", _FLAT),
    _Mistake("codex", r"(\.(?:agents|codex)/skills/[^/]+)\.md", r"\1/SKILL.md", _FLAT),
    _Mistake("gemini", r"(\.gemini/skills/[^/]+)\.md", r"\1/SKILL.md", _FLAT),
    _Mistake("cursor", r"(\.cursor/rules/.+)\.md", r"\1.mdc", "a rule must end in .mdc"),
    _Mistake("cursor", r"(\.cursor/skills/[^/]+)\.md", r"\1/SKILL.md", _FLAT),
    _Mistake("copilot", r"(\.github/skills/[^/]+)\.md", r"\1/SKILL.md", _FLAT),
    _Mistake(
        "copilot",
        r"\.github/(?!instructions/)(?:.+/)?([^/]+\.instructions\.md)",
        r".github/instructions/\1",
        _PLACE,
    ),
    _Mistake(
        "copilot",
        r"(\.github/instructions/.+?)(?:[.-]instructions?)?\.md",
        r"\1.instructions.md",
        "the name must end in .instructions.md",
    ),
)
_OTHER_PURPOSES = frozenset(
    {"readme", "index", "license", "changelog", "contributing", "template", "skill", "skills", "rule"}
    | {"agents", "claude", "gemini"}
)
"""Names that say a file is not one of the rules or skills around it."""


def strays(repo: Repo) -> Iterator[Stray]:
    for owner, path in _candidates(repo):
        stray = _stray(owner, path)
        if (
            stray
            and not repo.exists(stray.proper)
            and not repo.is_link(path)
            and (repo.text(path) or "").strip()
        ):
            yield stray


def _stray(owner: str, path: str) -> Stray | None:
    stem = basename(path).rpartition(".")[0].lower()
    has_other_purpose = stem in _OTHER_PURPOSES or stem.startswith("_")
    for mistake in _OF_FIXED_NAMES + (() if has_other_purpose else _OF_CHOSEN_NAMES):
        if found := re.fullmatch(mistake.wrong, relative_to(path, owner)):
            return Stray(path, mistake.agent, mistake.why, join(owner, found.expand(mistake.proper)))
    return None


def _candidates(repo: Repo) -> Iterator[tuple[str, str]]:
    """The root's own files and those in agents' folders, each with the project folder that it counts from."""
    yield from (
        ("", name) for name in repo.children("") if name.lower().endswith(".md") and name in repo.files
    )
    for holder in sorted(AGENT_FOLDERS):
        for folder in folders_named(repo, holder):
            yield from ((parent(folder), path) for path in _markdown_under(repo, folder))


def _markdown_under(repo: Repo, folder: str) -> Iterator[str]:
    """Committed files. What lies inside a proper skill is that skill's own material."""
    pending = [folder]
    for current in pending:
        entries = repo.children(current)
        if "SKILL.md" in entries and basename(current) != "skills":
            entries = {"SKILL.md": "file"}
        for name, kind in entries.items():
            path = f"{current}/{name}"
            if kind == "dir" and path in repo.folders and name not in AGENT_FOLDERS:
                pending.append(path)
            elif name.lower().endswith((".md", ".mdc", ".markdown")) and path in repo.files:
                yield path
