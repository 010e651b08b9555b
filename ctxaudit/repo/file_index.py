"""A repository's paths by name, folder and extension. Views that hold the same files share one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import chain
from operator import methodcaller

from ctxaudit.base.memo import fact, lazy
from ctxaudit.repo.paths import parent


class FileIndex:
    def __init__(self, files: Iterable[str], submodules: Set[str]) -> None:
        holders, by_name = set(submodules), defaultdict(list)
        for path in files:
            folder, _, name = path.rpartition("/")
            holders.add(folder)
            by_name[name].append(path)
        self.by_name: Mapping[str, Sequence[str]] = dict(by_name)
        folders = {""}
        for folder in holders:
            while folder not in folders:
                folders.add(folder)
                folder = parent(folder)
        self.folders = frozenset(folders)

    @lazy
    def folders_by_name(self) -> Mapping[str, Sequence[str]]:
        return _by_last_part(self.folders, "/")

    @fact
    def with_suffix(self, *suffixes: str) -> Sequence[str]:
        return self.sorted_paths(self.names_with(*suffixes))

    def sorted_paths(self, names: Iterable[str]) -> list[str]:
        return sorted(chain.from_iterable(map(self.by_name.__getitem__, names)))

    def names_with(self, *suffixes: str) -> Iterator[str]:
        endings = {suffix.rpartition(".")[2] for suffix in suffixes}
        names = chain.from_iterable(self._names_by_ending.get(ending, ()) for ending in endings)
        return filter(methodcaller("endswith", suffixes), names)

    @lazy
    def ending_counts(self) -> Mapping[str, int]:
        return {
            ending: sum(map(len, map(self.by_name.__getitem__, names)))
            for ending, names in self._names_by_ending.items()
        }

    @lazy
    def _names_by_ending(self) -> Mapping[str, Sequence[str]]:
        return _by_last_part(self.by_name, ".")


def _by_last_part(texts: Iterable[str], separator: str) -> Mapping[str, Sequence[str]]:
    index = defaultdict(list)
    for text in texts:
        index[text.rpartition(separator)[2]].append(text)
    return dict(index)
