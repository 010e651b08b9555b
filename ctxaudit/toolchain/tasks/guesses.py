"""The commands that anyone would guess from a project's manifest."""

from collections.abc import Iterator, Mapping

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, table
from ctxaudit.repo.paths import basename, is_within, join
from ctxaudit.toolchain.tasks.ecosystems import Project
from ctxaudit.toolchain.tasks.runners import node
from ctxaudit.toolchain.tasks.subjects import Subject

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


@fact
def usual_commands(repo: Repo, project: Project) -> Mapping[Subject, str]:
    """What works in the project's folder with no task defined."""
    return dict(_commands(repo, project))


def _commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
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
    if project.ecosystem == "ruby" and repo.first_file(project.folder, ".rubocop.yml"):
        yield "lint", "bundle exec rubocop"
    if project.ecosystem == "go" and repo.first_file(project.folder, ".golangci.yml", ".golangci.yaml"):
        yield "lint", "golangci-lint run"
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
            has_wrapper = project.ecosystem == "maven" and repo.first_file(project.folder, "mvnw")
            yield subject, command.replace("mvn ", "./mvnw ") if has_wrapper else command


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
        for name in repo.names_with(".py")
        if "test" in name and any(is_within(path, folder) for path in repo.by_name[name])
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
