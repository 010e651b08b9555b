"""The commands that anyone would guess from a project's manifest."""

import shlex
from collections.abc import Iterator, Mapping

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, load_toml, table
from ctxaudit.repo.paths import basename, is_within, join
from ctxaudit.toolchain.tasks import cmake
from ctxaudit.toolchain.tasks.ci import ci_steps
from ctxaudit.toolchain.tasks.ecosystems import DOTNET_PROJECTS, SOLUTIONS, Project, projects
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
_PHP_RUNNERS = (("pestphp/pest", "vendor/bin/pest"), ("phpunit/phpunit", "vendor/bin/phpunit"))
_MOST_READ = 5
_TEST_SUFFIXES = {"go": "_test.go", "swift": "Tests.swift", "elixir": "_test.exs", "maven": "Test.java"}


@fact
def usual_commands(repo: Repo, project: Project) -> Mapping[Subject, str]:
    """What works in the project's folder with no task defined."""
    return dict(_commands(repo, project))


def _commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    if project.ecosystem in _OWN_WAYS:
        yield from _OWN_WAYS[project.ecosystem](repo, project)
    if project.ecosystem == "node" and node.dependencies(repo, project.folder):
        yield "setup", f"{node.package_manager(repo, project.folder)} install"
    if project.ecosystem == "go" and repo.first_file(project.folder, ".golangci.yml", ".golangci.yaml"):
        yield "lint", "golangci-lint run"
    if project.ecosystem == "rust" and _is_built_by_maturin(repo, project.folder):
        return  # The crate is the inside of a Python package.
    if project.ecosystem == "rust" and repo.first_file(project.folder, "Makefile.toml"):
        return  # Its commands are cargo-make's, whose tasks may be built in or lie in other files.
    for subject, command in _GUESSES.get(project.ecosystem, {}).items():
        suffix = _TEST_SUFFIXES.get(project.ecosystem) if subject == "test" else None
        if not suffix or any(is_within(path, project.folder) for path in repo.with_suffix(suffix)):
            has_wrapper = project.ecosystem == "maven" and repo.first_file(project.folder, "mvnw")
            yield subject, command.replace("mvn ", "./mvnw ") if has_wrapper else command


def _dotnet_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    """`dotnet` builds only projects that name an SDK, and must be told which file of several."""
    members = [path for path in repo.with_suffix(*DOTNET_PROJECTS) if is_within(path, project.folder)]
    if not members or not all("Sdk" in (repo.text(path) or "") for path in members[:_MOST_READ]):
        return
    rivals = [name for name in repo.children(project.folder) if name.endswith((*SOLUTIONS, *DOTNET_PROJECTS))]
    solutions = (name for name in rivals if name.endswith(SOLUTIONS))
    # A longer name marks a variant: Shop.Samples.sln.
    operand = f" {shlex.quote(min(solutions, key=len, default=''))}" if rivals[1:] else ""
    yield "build", f"dotnet build{operand}"
    if any("test" in basename(path).lower() for path in members):
        yield "test", f"dotnet test{operand}"


def _cmake_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    """Beside another manifest, in a subfolder, or where CI does without it, some other tool drives it."""
    is_alone = [each for each in projects(repo) if not each.folder] == [project]
    scripts = [step.script for step in ci_steps(repo)] if is_alone else []
    if not is_alone or not cmake.is_plain_project(repo, "") or (scripts and "cmake" not in "".join(scripts)):
        return
    if repo.submodules:
        yield "setup", "git submodule update --init --recursive"
    yield "build", "cmake -B build"
    if cmake.has_tests(repo, ""):
        yield "test", "ctest"


def _dart_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    tool = "flutter" if "sdk: flutter" in (repo.text(project.manifest) or "") else "dart"
    yield "setup", f"{tool} pub get"
    if repo.is_dir(join(project.folder, "test")):
        yield "test", f"{tool} test"


def _ruby_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    if repo.first_file(project.folder, ".rspec"):
        yield "test", "bundle exec rspec"
    if repo.first_file(project.folder, ".rubocop.yml"):
        yield "lint", "bundle exec rubocop"
    if repo.is_file(join(project.folder, "test/test_helper.rb")):
        is_rails = repo.first_file(project.folder, "bin/rails")
        yield "test", "bin/rails test" if is_rails else "bundle exec rake test"


def _php_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    needs = table(load_json(repo, project.manifest), "require-dev")
    runner = next((command for name, command in _PHP_RUNNERS if name in needs), None)
    if runner and repo.first_file(project.folder, "phpunit.xml", "phpunit.xml.dist"):
        yield "test", runner


def _is_built_by_maturin(repo: Repo, folder: str) -> bool:
    settings = load_toml(repo, join(folder, "pyproject.toml"))
    return table(settings, "build-system").get("build-backend") == "maturin"


def _python_commands(repo: Repo, project: Project) -> Iterator[tuple[Subject, str]]:
    folder = project.folder
    settings = load_toml(repo, project.manifest) if project.manifest.endswith(".toml") else None
    extra = next(
        (name for name in ("dev", "test") if name in table(settings, "project", "optional-dependencies")), ""
    )
    lock = repo.first_file(folder, *_PYTHON_MANAGERS)
    install, run = _PYTHON_MANAGERS.get(basename(lock or ""), ("", ""))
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
    # A tool that only a Git hook installs is not in the project's environment.
    locked = repo.text(lock) or "" if lock else ""
    lacking = {
        tool for tool in ("ruff", "mypy") if "[[package]]" in locked and f'name = "{tool}"' not in locked
    }
    if table(settings, "tool", "ruff") or repo.first_file(folder, "ruff.toml", ".ruff.toml"):
        if "ruff" not in lacking:
            yield "lint", f"{run}ruff check ."
        elif run == "uv run ":
            yield "lint", "uvx ruff check ."
    if (mypy := table(settings, "tool", "mypy")) and "mypy" not in lacking:
        yield "typecheck", f"{run}mypy" + " ." * mypy.keys().isdisjoint(("files", "packages", "modules"))


_OWN_WAYS = {
    "cmake": _cmake_commands,
    "dart": _dart_commands,
    "dotnet": _dotnet_commands,
    "php": _php_commands,
    "python": _python_commands,
    "ruby": _ruby_commands,
}
