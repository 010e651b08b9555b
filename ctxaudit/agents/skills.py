"""Finding SKILL.md files, for agents that differ only in where and how deep they look."""

from collections.abc import Iterator, Sequence

from ctxaudit.agents.definition import Skills
from ctxaudit.agents.secrets import holds_secrets
from ctxaudit.base.memo import fact
from ctxaudit.documents import Document, document
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, relative_to


def skills_in(repo: Repo, owners: Sequence[str], skills: Skills) -> Iterator[tuple[str, Document]]:
    """Each readable skill once, with the path by which it is found, in the skill folders of each owner."""
    seen = set()
    for owner in owners:
        for folder in skills.folders:
            for name in _skill_files(repo, join(owner, folder), skills.depth):
                parsed = readable(repo, name)
                if parsed and parsed.path not in seen:
                    seen.add(parsed.path)
                    yield name, parsed


def markdown_in(repo: Repo, owners: Sequence[str], place: str) -> Iterator[tuple[str, Document]]:
    """Each readable Markdown file beneath this place in each owner, with its path from there."""
    for folder in (join(owner, place) for owner in owners):
        for path in repo.walk(folder):
            if path.endswith(".md") and (parsed := readable(repo, path)):
                yield relative_to(path, folder), parsed


def readable(repo: Repo, name: str) -> Document | None:
    return None if holds_secrets(repo.resolve(name) or name) else document(repo, name)


@fact
def _skill_files(repo: Repo, root: str, depth: int) -> Sequence[str]:
    found, level, entered = [], [root], {repo.resolve(root)}
    for remaining in range(depth, -1, -1):
        deeper = []
        for folder in level:
            for name, kind in repo.children(folder).items():
                path = f"{folder}/{name}"
                if name == "SKILL.md":
                    found.append(path)
                elif remaining and kind != "file" and (real := repo.resolve(path)) not in entered:
                    entered.add(real)
                    deeper.append(path)
        level = deeper
    return found


def tagged_entry(name: str, description: str, path: str) -> str:
    """A skill in the listing format that the specification suggests."""
    return (
        f"<skill>\n<name>{name}</name>\n<description>{description}</description>\n"
        f"<location>{path}</location>\n</skill>"
    )
