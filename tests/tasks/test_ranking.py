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
        (ci("xcodebuild clean -scheme Shop"), "build", None),
    ],
)
def test_the_line(tmp_path, files, subject, line):
    real = real_command(repo_with(tmp_path, files), subject)
    assert (real and real.line) == line
