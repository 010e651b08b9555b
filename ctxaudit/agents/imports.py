"""`@path` imports, and the walk over them. Each agent's package knows its own syntax."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from ctxaudit.agents.secrets import safe_text
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import join, parent

_OPENING = re.compile(r"@(?![/\s])([A-Za-z0-9-]*)")


class Import(NamedTuple):
    source: str
    """The importing file, behind any links."""
    line: int
    written: str
    """The path as the agent takes it, without the `@`."""
    alone: bool
    """Whether it has its line or list item to itself."""
    in_code: bool = False

    def target(self, repo: Repo) -> str:
        """From the root. It may be missing, or lie outside."""
        root = f"{repo.root.as_posix()}/"
        if self.written.startswith(root):
            return join("", self.written.removeprefix(root))
        return join(parent(self.source), self.written)


class ImportSyntax(NamedTuple):
    find: Callable[[Repo, str], Sequence[Import]]
    hops: int
    is_importable: Callable[[str], bool] = bool
    """Whether it takes in a file of this name."""
    in_rules: bool = False
    near_misses: Callable[[Repo, str], Iterable[Import]] | None = None
    """What would be an import, but for the character before the `@`."""
    garbles_misses: bool = False
    """Whether text that names no file is replaced by an error."""
    is_relied_on: bool = True
    """False when only one of the agent's surfaces imports, so that most authors mean a pointer."""

    def follow(
        self, repo: Repo, start: str, admits: Callable[[str], bool] = bool, seen: set[str] | None = None
    ) -> Iterator[tuple[Import, str]]:
        """Each import that brings in a file not yet `seen`, with that file, in the order of loading."""
        seen = {start} if seen is None else seen
        for found in self.find(repo, start) if self.hops and _may_import(repo, start) else ():
            target = found.target(repo)
            path = repo.resolve(target) if repo.is_file(target) else None
            if path is not None and path not in seen and self.is_importable(path) and admits(path):
                seen.add(path)
                yield found, path
                yield from self._replace(hops=self.hops - 1).follow(repo, path, admits, seen)


@fact
def _may_import(repo: Repo, path: str) -> bool:
    """Spares parsing a file whose every `@` opens the name of a package, and of nothing beside the file."""
    real = repo.resolve(path) or path
    text = safe_text(repo, real)
    names = "/".join(repo.children(parent(real)))
    openings = set(_OPENING.findall(text))
    return f"@{repo.root.as_posix()}/" in text or any(opening in names for opening in openings)
