"""The projects in a repository, by each ecosystem's manifests."""

from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, parent
from ctxaudit.toolchain.tasks.code_shares import holds_much_code
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.subjects import name_words

_MANIFESTS = {
    "package.json": "node",
    "pyproject.toml": "python",
    "requirements.txt": "python",
    "setup.py": "python",
    "Cargo.toml": "rust",
    "go.mod": "go",
    "gradlew": "gradle",
    "pom.xml": "maven",
    "Gemfile": "ruby",
    "composer.json": "php",
    "mix.exs": "elixir",
    "Package.swift": "swift",
    "pubspec.yaml": "dart",
    "CMakeLists.txt": "cmake",
    "deno.json": "deno",
}
SOLUTIONS = (".sln", ".slnx")
DOTNET_PROJECTS = (".csproj", ".fsproj")
_SIDE_FOLDERS = words("""
    doc docs documentation website site example examples demo demos sample template templates test tests e2e
    benchmark benchmarks bench scripts tools archive legacy old playground skills infra
""")
_MAX_DEPTH = 2


class Project(NamedTuple):
    ecosystem: str
    manifest: str

    @property
    def folder(self) -> str:
        return parent(self.manifest)


@fact
def projects(repo: Repo) -> Sequence[Project]:
    """The outermost project of each ecosystem in each part of the tree, the root's first."""
    found: list[Project] = []
    named = repo.named(*_MANIFESTS) + list(repo.with_suffix(*SOLUTIONS))
    paths = [path for path in named if path.count("/") <= _MAX_DEPTH]
    for path in sorted(paths, key=lambda path: path.count("/")):
        project = Project(_MANIFESTS.get(basename(path), "dotnet"), path)
        if not is_side_folder(project.folder) and not any(_includes(repo, outer, project) for outer in found):
            found.append(project)
    return found


def _includes(repo: Repo, outer: Project, inner: Project) -> bool:
    if outer.ecosystem != inner.ecosystem or not is_within(inner.manifest, outer.folder):
        return False
    # A package.json installs for those below it only as a workspace.
    stands_alone = outer.ecosystem == "node" and not node.is_workspace(repo, outer.folder)
    return not (stands_alone and holds_much_code(repo, inner.folder))


def is_side_folder(folder: str) -> bool:
    """Whether the folder holds something other than the product: its docs, examples or tooling."""
    is_hidden = any(part.startswith((".", "_", "{{")) for part in folder.split("/"))
    return is_hidden or is_foreign(f"{folder}/") or not _SIDE_FOLDERS.isdisjoint(name_words(folder))
