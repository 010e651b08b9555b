"""The one folder that a section is about."""

from collections import Counter
from collections.abc import Iterable

from ctxaudit.documents import Block
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import is_within, lineage, parent

_LEAST_PATHS, _LEAST_SHARE = 3, 0.75


def folder_concerned(repo: Repo, blocks: Iterable[Block], home: str) -> str | None:
    """The deepest folder that holds most of the paths named, other than the file's own or a tool's."""
    paths = [span.text.rstrip("/") for block in blocks for span in block.spans if "/" in span.text]
    places = [path if path in repo.folders else parent(path) for path in paths]
    places = [place for place in places if place in repo.folders and place[:1] not in ("", ".")]
    shares = Counter(folder for place in places for folder in lineage(place) if not is_within(home, folder))
    needed = max(_LEAST_PATHS, _LEAST_SHARE * len(places))
    return max((folder for folder, share in shares.items() if share >= needed), key=len, default=None)
