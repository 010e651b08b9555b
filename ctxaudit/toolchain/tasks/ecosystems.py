"""Each ecosystem's manifests, and the commands that anyone would guess from them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxaudit.memo import fact
from ctxaudit.prose.wordlists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, table
from ctxaudit.repo.ignore import is_foreign
from ctxaudit.repo.paths import basename, is_within, join, parent, slice_within
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.subjects import Subject, name_words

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
_GUESSES: dict[str, dict[Subject, str]] = {
    "rust": {"build": "cargo build", "test": "cargo test"},
    "go": {"build": "go build ./...", "test": "go test ./..."},
    "gradle": {"build": "./gradlew assemble", "test": "./gradlew test"},
    "maven": {"build": "mvn package", "test": "mvn test"},
    "ruby": {"setup": "bundle install"},
    "php": {"setup": "composer install"},
    "elixir": {"setup": "mix deps.get", "test": "mix test"},
    "swift": {"build": "swift build", "test": "swift test"},
}
_PYTHON_MANAGERS = {"uv.lock": ("uv sync", "uv run "), "poetry.lock": ("poetry install", "poetry run ")}
_TEST_SUFFIXES = {"go": "_test.go", "swift": "Tests.swift", "elixir": "_test.exs", "maven": "Test.java"}
_SIDE_FOLDERS = words("""
    doc docs documentation website site example examples demo demos sample template templates test tests e2e
    benchmark benchmarks bench scripts tools archive legacy old playground skills infra
""")
_MAX_DEPTH = 2
# Projects in any language keep helpers in these: their file suffixes, and their programs.
_TOOLING = (
    (words("js jsx mjs ts tsx vue svelte astro"), words("npm npx pnpm yarn bun bunx node deno")),
    (words("py"), words("pip pip3 uv uvx poetry python python3 pytest ruff mypy")),
    (words("rb"), words("bundle")),
)
_SOURCE_SUFFIXES = words("js jsx mjs ts tsx vue svelte astro py rs go java kt rb php ex swift dart c cpp cs")
_MINOR_SHARE = 0.1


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
    paths = [path for path in repo.named(*_MANIFESTS) if path.count("/") <= _MAX_DEPTH]
    for path in sorted(paths, key=lambda path: path.count("/")):
        project = Project(_MANIFESTS[basename(path)], path)
        if not is_side_folder(project.folder) and not any(_includes(repo, outer, project) for outer in found):
            found.append(project)
    return found


def _includes(repo: Repo, outer: Project, inner: Project) -> bool:
    if outer.ecosystem != inner.ecosystem or not is_within(inner.manifest, outer.folder):
        return False
    # A package.json installs for those below it only as a workspace.
    stands_alone = outer.ecosystem == "node" and not node.is_workspace(repo, outer.folder)
    return not (stands_alone and holds_much_code(repo, inner.folder))


def holds_much_code(repo: Repo, folder: str) -> bool:
    paths = _source_files(repo)
    return len(paths[slice_within(paths, folder)]) >= max(len(paths) * _MINOR_SHARE, 1)


@fact
def _source_files(repo: Repo) -> Sequence[str]:
    suffixes = tuple(f".{suffix}" for suffix in _SOURCE_SUFFIXES)
    return sorted([path for path in repo.files if path.endswith(suffixes)])


def is_side_folder(folder: str) -> bool:
    """Whether the folder holds something other than the product: its docs, examples or tooling."""
    is_hidden = any(part.startswith((".", "_")) for part in folder.split("/"))
    return is_hidden or is_foreign(f"{folder}/") or not _SIDE_FOLDERS.isdisjoint(name_words(folder))


@fact
def minor_programs(repo: Repo) -> frozenset[str]:
    """The programs of those ecosystems that hold only a sliver of the code, such as a Go project's npm."""
    counts = Counter(repo.ending_counts)
    total = sum(counts[suffix] for suffix in _SOURCE_SUFFIXES)
    minor = [
        programs for suffixes, programs in _TOOLING if sum(counts[s] for s in suffixes) < total * _MINOR_SHARE
    ]
    return frozenset().union(*minor)


def usual_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    """What works in the project's folder with no task defined."""
    if project.ecosystem == "node" and node.dependencies(repo, project.folder):
        yield "setup", f"{node.package_manager(repo, project.folder)} install"
    if project.ecosystem == "python":
        yield from _python_commands(repo, project)
    if project.ecosystem == "dart":
        tool = "flutter" if "sdk: flutter" in (repo.text(project.manifest) or "") else "dart"
        yield "setup", f"{tool} pub get"
        if repo.is_dir(join(project.folder, "test")):
            yield "test", f"{tool} test"
    if project.ecosystem == "ruby" and repo.first_file(project.folder, ".rspec"):
        yield "test", "bundle exec rspec"
    if project.ecosystem == "ruby" and repo.is_file(join(project.folder, "test/test_helper.rb")):
        yield (
            "test",
            "bin/rails test" if repo.first_file(project.folder, "bin/rails") else "bundle exec rake test",
        )
    if project.ecosystem == "rust" and _is_built_by_maturin(repo, project.folder):
        return  # The crate is the inside of a Python package.
    if project.ecosystem == "rust" and repo.first_file(project.folder, "Makefile.toml"):
        return  # Its commands are cargo-make's, whose tasks may be built in or lie in other files.
    for subject, command in _GUESSES.get(project.ecosystem, {}).items():
        suffix = _TEST_SUFFIXES.get(project.ecosystem) if subject == "test" else None
        if not suffix or any(is_within(path, project.folder) for path in repo.with_suffix(suffix)):
            yield subject, command


def _is_built_by_maturin(repo: Repo, folder: str) -> bool:
    settings = load_toml(repo, join(folder, "pyproject.toml"))
    return table(settings, "build-system").get("build-backend") == "maturin"


def _python_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    folder = project.folder
    settings = load_toml(repo, project.manifest) if project.manifest.endswith(".toml") else None
    extra = next(
        (name for name in ("dev", "test") if name in table(settings, "project", "optional-dependencies")), ""
    )
    install, run = _PYTHON_MANAGERS.get(basename(repo.first_file(folder, *_PYTHON_MANAGERS) or ""), ("", ""))
    if install:
        yield "setup", f"{install} --extra {extra}" if extra and install == "uv sync" else install
    elif table(settings, "project") or repo.first_file(folder, "setup.py"):
        yield "setup", f'pip install -e ".[{extra}]"' if extra else "pip install -e ."
    elif repo.first_file(folder, "requirements.txt"):
        yield "setup", "pip install -r requirements.txt"
    if _is_built_by_maturin(repo, folder):
        yield "build", f"{run}maturin develop"
    requirements = [
        name for name in repo.children(folder) if name.startswith(("requirements", "pyproject", "pytest"))
    ]
    uses_pytest = any("pytest" in (repo.text(join(folder, name)) or "") for name in requirements)
    modules = {
        name
        for name, paths in repo.by_name.items()
        if name.endswith(".py") and any(is_within(path, folder) for path in paths)
    }
    has_tests = any(name.startswith("test_") or name.endswith("_test.py") for name in modules)
    if has_tests and (uses_pytest or "conftest.py" in modules):
        yield "test", f"{run}pytest"
    elif (has_tests or "tests.py" in modules) and repo.first_file(folder, "manage.py"):
        yield "test", f"{run}python manage.py test"
    if table(settings, "tool", "ruff") or repo.first_file(folder, "ruff.toml", ".ruff.toml"):
        yield "lint", f"{run}ruff check ."
    if table(settings, "tool", "mypy"):
        yield "typecheck", f"{run}mypy ."
