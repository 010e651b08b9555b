"""The one real path that a missing path most likely became."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.layout.lookup import in_other_case, namesakes, package_for

# Every project has several, so one of these elsewhere is no sign of a move.
_COMMON_STEMS = words("index main mod lib __init__ readme skill agents claude types utils settings config")
_TEMPLATE_MARKS = ("example", "sample", "template")


def successor(repo: Repo, path: str) -> str | None:
    """A respelling, the package that a module became, or else the only file of that name."""
    if plain := in_other_case(repo, path) or package_for(repo, path):
        return plain
    folder, name = parent(path), basename(path)
    respelled = _by_gist(repo, folder).get(_gist(name), ())
    moved = [real for real in namesakes(repo, path) if basename(real) == name]
    if len(moved) > 1 or "." not in name or name.lower().partition(".")[0] in _COMMON_STEMS:
        moved = [real for real in moved if folder and basename(parent(real)) == basename(folder)]
    candidates = list(filter(repo.tracks, respelled)) or moved
    candidates = _renamed_templates(repo, name) or candidates
    return candidates[0] if len(candidates) == 1 else None


def has_a_twin(repo: Repo, path: str) -> bool:
    """Whether a file has this tail but for its extension, as `.lint.yaml` has that of `.lint.yml`."""
    tail = f"/{path.rpartition('.')[0]}"
    alike = (real for real in namesakes(repo, path) if f"/{real.rpartition('.')[0]}".endswith(tail))
    return basename(tail).lower() not in _COMMON_STEMS and any(real in repo.files for real in alike)


def _renamed_templates(repo: Repo, name: str) -> list[str]:
    stem, _, mark = name.rpartition(".")
    return repo.named(*(f"{stem}.{other}" for other in _TEMPLATE_MARKS)) if mark in _TEMPLATE_MARKS else []


@fact
def _by_gist(repo: Repo, folder: str) -> Mapping[str, Sequence[str]]:
    index = defaultdict(list)
    for name in repo.children(folder):
        index[_gist(name)].append(join(folder, name))
    return index


def _gist(name: str) -> str:
    """Without extension, capitals, separators and plural."""
    stem = name.rpartition(".")[0] or name
    return "".join(filter(str.isalnum, stem.lower())).removesuffix("s")
