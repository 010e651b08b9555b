"""The project folders that hold something of an agent's, such as .claude/rules."""

from collections.abc import Iterable, Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, is_within, join, parent, relative_to


def holders(repo: Repo, *places: str) -> list[str]:
    """The folders that have one of these paths in them. Its first name may be a link."""
    found: set[str] = set()
    for place in places:
        top = place.partition("/")[0]
        folders = map(parent, (*repo.folders_by_name.get(top, ()), *repo.by_name.get(top, ())))
        found.update(folder for folder in folders if repo.exists(join(folder, place)))
    return sorted(found)


def named_under(repo: Repo, owner: str, names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each file beneath `owner` whose path ends in one of these names, with the folder before the name."""
    for name in (join("", name) for name in names):
        for path in repo.named(basename(name)):
            if is_within(path, owner) and f"/{relative_to(path, owner)}".endswith(f"/{name}"):
                yield path, path.removesuffix(name).rstrip("/")
