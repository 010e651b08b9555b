"""Files that look written for an agent, under a name or in a place where it does not look."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ctxaudit.agents.inventory import agent_folders, skill_links
from ctxaudit.agents.registry import AGENT_FOLDERS, AGENTS
from ctxaudit.agents.secrets import safe_text
from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, lineage, parent, relative_to


class Stray(NamedTuple):
    path: str
    agent: str
    why: str
    proper: str
    """The path at which the agent would read it."""


_A_PLACE_FOR_SKILLS = re.compile(r"(?:^|/)\.|skills|plugin", re.IGNORECASE)
_OTHER_PURPOSES = words(
    "readme index license changelog contributing template skill skills rule agents doc guide catalog"
) | {basename(name).lower().removesuffix(".md") for it in AGENTS.values() for name in it.instruction_files}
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
    has_other_purpose = (
        stem in _OTHER_PURPOSES or stem.startswith("_") or basename(path).partition(".")[0].isupper()
    )
    for agent in AGENTS.values():
        for mistake in (it for it in agent.mistakes if not (it.is_any_name and has_other_purpose)):
            if found := re.fullmatch(mistake.wrong, relative_to(path, owner)):
                return Stray(path, agent.name, mistake.why, join(owner, found.expand(mistake.proper)))
    return None


def _candidates(repo: Repo) -> Iterator[tuple[str, str]]:
    """The root's own files and those in agents' folders, each with the project folder that it counts from."""
    yield from (
        ("", name) for name in repo.children("") if name.lower().endswith(".md") and name in repo.files
    )
    for folder in agent_folders(repo):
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


def loose_skills(repo: Repo) -> Iterator[str]:
    """Skills that lie among the code, where no agent looks, with no sign that anything installs them."""
    linked = [repo.resolve(link) or link for link in skill_links(repo)]
    for path in repo.named("SKILL.md"):
        above = parent(parent(path))
        is_in_place = (
            not above or _A_PLACE_FOR_SKILLS.search(path) or any(is_within(path, it) for it in linked)
        )
        if not is_in_place and not any(_speaks_of_skills(repo, folder) for folder in lineage(above)):
            yield path


@fact
def _speaks_of_skills(repo: Repo, folder: str) -> bool:
    """In any text, manifest or script that lies directly in it."""
    paths = (join(folder, name) for name in repo.children(folder))
    return any("skill" in safe_text(repo, path).lower() for path in paths if path in repo.files)
