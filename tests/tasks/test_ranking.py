"""The command that is suggested is the everyday one."""

import pytest

from ctxaudit.toolchain.tasks.real import real_command
from tests.support import json_text, repo_with


def ci(*commands, name="ci"):
    steps = "".join(f"      - run: {command}\n" for command in commands)
    return {f".github/workflows/{name}.yml": f"on: push\njobs:\n  check:\n    steps:\n{steps}"}


PYTHON = {
    "pyproject.toml": '[project]\nname = "shop"\n[dependency-groups]\ndev = ["pytest"]\n',
    **{f"tests/unit/test_{n}.py": "" for n in range(8)},
    "tools/tests/test_links.py": "",
}
ASSETS = {
    "package.json": json_text({"scripts": {"test": "jest", "lint": "eslint ."}}),
    "a.js": "",
}
RUBY = {"Gemfile": "", ".rubocop.yml": "", **{f"app/{n}.rb": "" for n in range(8)}}
GRADLE = {"gradlew": "", "src/A.java": ""}
HOOKED = {"pyproject.toml": "[tool.ruff]\nfix = true\n[tool.mypy]\nstrict = true", "uv.lock": "[[package]]"}
GO = {"go.mod": "", "cart/a_test.go": ""}
RUST = {"Cargo.toml": "", "src/lib.rs": "#[test]"}
DOTNET = {"Shop.slnx": "", **{f"{n}.Tests/{n}.Tests.csproj": "<Project Sdk='x'/>" for n in "AB"}}
PHP = {"composer.json": json_text({"require-dev": {"phpunit/phpunit": "*"}}), "phpunit.xml": "", "a.php": ""}
PRESETS = {
    "CMakePresets.json": json_text(
        {
            "buildPresets": [{"name": "quick", "configurePreset": "dev"}],
            "testPresets": [{"name": "all", "configurePreset": "dev"}],
        }
    )
}


def cmake(text):
    return {"CMakeLists.txt": f"project(shop C)\n{text}\n", "a.c": ""}


@pytest.mark.parametrize(
    ("files", "subject", "line"),
    [
        (PYTHON | ASSETS, "test", "pytest"),
        (RUBY | ASSETS, "lint", "bundle exec rubocop"),
        (RUBY | ASSETS, "test", "npm test"),
        (PYTHON | ci("pytest tools/tests"), "test", "pytest"),
        (PYTHON | ci("pytest tests/unit"), "test", "pytest tests/unit"),
        (PYTHON | ci("pytest -m integration"), "test", "pytest"),
        (PYTHON | ci("pytest -m 'not integration'"), "test", "pytest -m 'not integration'"),
        (PYTHON | ci("pytest -n 2", name="e2e"), "test", "pytest"),
        (PYTHON | ci("uv sync", "timeout 600 pytest"), "test", "uv run pytest"),
        (PYTHON | ci("ruff check --exit-zero ."), "lint", None),
        (GRADLE | ci("./gradlew build -x test"), "test", "./gradlew test"),
        (GRADLE | ci("./gradlew build -x test"), "build", "./gradlew build -x test"),
        ({"Makefile": "run-setup:\n\tshop setup --example\n"}, "setup", None),
        ({"pom.xml": "", "mvnw": ""}, "build", "./mvnw package"),
        ({"setup.sh": ""} | ci("bash -n setup.sh"), "setup", None),
        ({"test.sh": ""} | ci("bash test.sh -n 4"), "test", "bash test.sh -n 4"),
        ({"Makefile": "install:\n\tcp shop /usr/bin\n"} | ci("make install"), "setup", None),
        ({"Makefile": "install:\n\tuv sync\n"} | ci("make install"), "setup", "make install"),
        (PYTHON | ci("pytest --collect-only"), "test", "pytest"),
        (PYTHON | {"uv.lock": ""} | ci("./uv sync"), "setup", "uv sync"),
        (PYTHON | {"uv.lock": ""} | ci("poetry run pytest"), "test", "uv run pytest"),
        (PYTHON | ci(".venv/bin/ruff check --fix src"), "lint", "ruff check src"),
        (HOOKED, "lint", "uvx ruff check ."),
        (HOOKED, "typecheck", None),
        ({"pyproject.toml": "[tool.mypy]\nfiles = ['src']"}, "typecheck", "mypy"),
        (ASSETS | {"package-lock.json": ""} | ci("bun run test"), "test", "npm test"),
        (RUST | ci("cargo test --doc"), "test", "cargo test"),
        (RUST | ci("cargo build --target x86_64-unknown-linux-gnu"), "build", "cargo build"),
        (DOTNET | ci("dotnet test A.Tests/A.Tests.csproj"), "test", "dotnet test"),
        (DOTNET | {"Shop.Samples.sln": ""}, "build", "dotnet build Shop.slnx"),
        (DOTNET | {"Old/Old.csproj": "<Project ToolsVersion='4.0'/>"}, "build", None),
        ({"core/Cargo.toml": "", "core/a.rs": ""} | ci("cargo build"), "build", "cd core && cargo build"),
        (ci("xargs shellcheck", "swiftlint version"), "lint", None),
        (GO | ci("GOOS=plan9 go build ./..."), "build", "go build ./..."),
        (GO | ci("go test ."), "test", "go test ./..."),
        (GO | {"scripts/coverage.sh": ""}, "test", "go test ./..."),
        (PHP | ci("phpunit --coverage-clover out.xml"), "test", "phpunit"),
        (PHP | {"e2e/setup.sh": ""} | ci("bash e2e/setup.sh"), "setup", "composer install"),
        (PHP, "test", "vendor/bin/phpunit"),
        (cmake(""), "build", "cmake -B build && cmake --build build"),
        (cmake(""), "test", None),
        (cmake("include($ENV{IDF_PATH}/project.cmake)"), "build", None),
        (cmake("") | ci("python3 run.py linux"), "build", None),
        (
            cmake('option(SHOP_TESTS "Tests" OFF)\nenable_testing()\nadd_test(NAME t COMMAND t)'),
            "test",
            "cmake -B build -DSHOP_TESTS=ON && cmake --build build && ctest --test-dir build",
        ),
        (
            PRESETS | ci("ctest --preset all"),
            "test",
            "cmake --preset dev && cmake --build --preset quick && ctest --preset all",
        ),
        (ci("xcodebuild clean -scheme Shop"), "build", None),
    ],
)
def test_the_line(tmp_path, files, subject, line):
    real = real_command(repo_with(tmp_path, files), subject)
    assert (real and real.line) == line
