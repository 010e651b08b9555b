"""What the repository declares, as seen from one line of a context file."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ctxaudit.agents.inventory import ContextFile
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.stack.declarations import Declaration
from ctxaudit.toolchain.stack.manifests import declared_in, manifests

_PATH = re.compile(r"(`?)([\w.-]+(?:/[\w.-]+)*)")


@fact
def by_package(repo: Repo) -> Mapping[str, Sequence[Declaration]]:
    found = defaultdict(list)
    for path in manifests(repo):
        for declaration in () if is_foreign(path) else declared_in(repo, path):
            found[declaration.package].append(declaration)
    return dict(found)


@fact
def folder_meant(repo: Repo, file: ContextFile, block: Block) -> str:
    """The one package that the block or its heading names by its path, or else the file's own folder."""
    for text in (block.text, block.section.title) if block.kind != "code" else ():
        marked = (name for tick, name in _PATH.findall(text) if tick or "/" in name)
        if len(named := {join(file.scope, name) for name in marked} & package_folders(repo)) == 1:
            return named.pop()
    return file.scope


def in_reach(declarations: Sequence[Declaration], folder: str) -> list[Declaration]:
    """Those in the folder and beneath it, and of each kind the nearest above it that it lacks."""
    found = [each for each in declarations if is_within(each.path, folder) or each.kind == "runs"]
    for kind in {"requires", "pins"} - {each.kind for each in found if parent(each.path) == folder}:
        above = [each for each in declarations if each.kind == kind and is_within(folder, parent(each.path))]
        nearest = max((parent(each.path) for each in above), key=len, default=None)
        found += [each for each in above if parent(each.path) == nearest]
    return found


@fact
def package_folders(repo: Repo) -> set[str]:
    return set(map(parent, manifests(repo))) - {""}
