"""The files that the audit says mypy, Pyright, TypeScript and Black cover, against those that they do."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from ctxaudit.toolchain.linters import black, mypy, pyright, tsconfig
from ctxaudit.toolchain.linters.topics import Topic
from tests.support import repo_with

pytestmark = pytest.mark.external
MODULES = Path(__file__).parent / "node_modules"
STEMS = ("app/cart", "app/core/money", "app/core/old/tax", "app/made_pb2", "tools/seed", "build/out", "top")
PYTHON = [f"{stem}.py" for stem in STEMS]
TYPESCRIPT = [f"{stem}.ts" for stem in STEMS]


def claimed(repo, tool, paths, topic):
    return {path for path in paths if any(each.topic is topic for each in tool.settings(repo, path))}


def output(root, *words):
    result = subprocess.run(words, cwd=root, capture_output=True, text=True)
    return result.stdout + result.stderr


def makefile(program, arguments):
    return {"Makefile": f"check:\n\t{program} {arguments}\n"}


MYPY_OVERRIDES = """
strict = true
[[tool.mypy.overrides]]
module = "app.core.old.tax"
disallow_untyped_defs = true
[[tool.mypy.overrides]]
module = ["app.core.*", "top"]
allow_untyped_defs = true
[[tool.mypy.overrides]]
module = "*.made_pb2"
ignore_errors = true
"""
MYPY_SETUPS = [
    ("pyproject.toml", "strict = true\nfiles = ['app/core', 'top.py']", ""),
    ("pyproject.toml", "strict = true\nfiles = ['app/core']\nexclude = ['_pb2\\.py$', '^build/']", "."),
    ("pyproject.toml", "allow_untyped_defs = true\nstrict = true", "."),
    ("pyproject.toml", "disallow_untyped_defs = false", "--strict app"),
    ("pyproject.toml", "strict = true", "--allow-untyped-defs ."),
    ("pyproject.toml", MYPY_OVERRIDES, "."),
    ("mypy.ini", "allow_untyped_defs = False\npackages = app.core\nmodules = top", ""),
    ("mypy.ini", "strict = True\nexclude = (?x)(\n  ^tools/  # scripts\n  | /old/\n  )", "."),
    ("setup.cfg", "strict = True\n[mypy-app.*]\ndisable_error_code = no-untyped-def", ". --exclude top"),
]


@pytest.mark.parametrize(("name", "config", "arguments"), MYPY_SETUPS)
def test_mypy(tmp_path, name, config, arguments):
    code = dict.fromkeys(PYTHON, "def total(items):\n    return items\n")
    packages = {f"{folder}/__init__.py": "" for folder in ("app", "app/core", "app/core/old")}
    header = "[tool.mypy]" if name.endswith(".toml") else "[mypy]"
    repo = repo_with(tmp_path, code | packages | makefile("mypy", arguments) | {name: f"{header}\n{config}"})
    cache = f"--cache-dir={tmp_path.parent / 'mypy-cache'}"
    report = output(tmp_path, sys.executable, "-m", "mypy", cache, *arguments.split())
    assert " source file" in report
    reported = set(re.findall(r"^(\S+):1: .*no-untyped-def", report, re.MULTILINE))
    assert claimed(repo, mypy, PYTHON, Topic.TYPE_HINTS) == reported


STRICT = {"typeCheckingMode": "strict"}
PYRIGHT_SETUPS = [
    (STRICT | {"include": ["app", "*.py"], "exclude": ["**/old"], "ignore": ["app/*_pb2.py"]}, ""),
    (STRICT | {"include": ["app"], "exclude": ["tools"]}, "app/core top.py"),
    ({"strict": ["app/core"], "reportUnusedImport": False}, ""),
    (
        {
            "extends": "app/base.json",
            "executionEnvironments": [{"root": "app/core/old", "reportUnusedImport": "none"}, {"root": "."}],
        },
        "",
    ),
]


@pytest.mark.parametrize(("config", "arguments"), PYRIGHT_SETUPS)
def test_pyright(tmp_path, config, arguments):
    configs = {"pyrightconfig.json": config, "app/base.json": STRICT | {"include": ["core"]}}
    files = {name: json.dumps(values) for name, values in configs.items()} | makefile("pyright", arguments)
    repo = repo_with(tmp_path, dict.fromkeys(PYTHON, "import os\n") | files)
    report = output(tmp_path, "node", MODULES / "pyright/index.js", *arguments.split())
    reported = set(re.findall(rf"{re.escape(str(tmp_path))}/(\S+):1:.*reportUnusedImport", report))
    assert reported
    assert claimed(repo, pyright, PYTHON, Topic.UNUSED_IMPORTS) == reported


ON = {"compilerOptions": {"strict": True}}
TYPESCRIPT_SETUPS = [
    ("typescript", {}),
    ("typescript", ON | {"include": ["app/*", "./tools/"], "exclude": ["**/*_pb2.ts"]}),
    ("typescript-7", {}),
    ("typescript-7", {"compilerOptions": {"strict": False}}),
    ("typescript-7", {"compilerOptions": {"strict": True, "noImplicitAny": False}}),
    ("typescript-7", {"compilerOptions": {"strict": True, "noCheck": True}}),
    ("typescript-7", ON | {"include": ["app/**/*.ts"], "exclude": ["app/core/old"], "files": ["top.ts"]}),
    ("typescript-7", ON | {"files": ["top.ts"]}),
    ("typescript-7", {"extends": "./app/base.json"}),
    ("typescript-7", {"extends": "./app/base.json", "include": ["."], "exclude": ["build"]}),
]


@pytest.mark.parametrize(("package", "config"), TYPESCRIPT_SETUPS)
def test_typescript(tmp_path, package, config):
    version = json.loads((MODULES / package / "package.json").read_text())["version"]
    configs = {
        "tsconfig.json": config,
        "app/base.json": ON | {"include": ["core", "${configDir}/tools"], "exclude": ["core/old"]},
        "package.json": {"devDependencies": {"typescript": f"^{version}"}},
    }
    code = dict.fromkeys(TYPESCRIPT, "export function total(items) { return items }\n")
    repo = repo_with(tmp_path, code | {name: json.dumps(values) for name, values in configs.items()})
    report = output(tmp_path, "node", MODULES / package / "bin/tsc", "--noEmit", "--lib", "es5")
    assert set(re.findall(r"TS\d+", report)) <= {"TS7006"}
    reported = set(re.findall(r"^(\S+)\(1,", report, re.MULTILINE))
    assert claimed(repo, tsconfig, TYPESCRIPT, Topic.IMPLICIT_ANY) == reported


BLACK_SETUPS = [
    ("", "."),
    ("line-length = 60\nextend-exclude = '''\n/(\n  old  # kept as it was\n  | tools\n)/\n'''", "."),
    ("exclude = '_pb2'\ninclude = '^/(app|build)/.*\\.py$'", "-l 70 ."),
    ("force-exclude = 'money'", "-SCl72 app top.py"),
    ("skip-string-normalization = true", "--line-length=64 --exclude '/core/' ."),
]


@pytest.mark.parametrize(("config", "arguments"), BLACK_SETUPS)
def test_black(tmp_path, config, arguments):
    # Of these calls, the longest that stays on one line shows the line length.
    code = "name = 'pear'\n" + "".join(f"f( {'a' * (width - 3)})\n" for width in range(50, 100))
    files = {"pyproject.toml": f"[tool.black]\n{config}"} | makefile("black", arguments)
    repo = repo_with(tmp_path, dict.fromkeys(PYTHON, code) | files)
    program = Path(__file__).parents[2] / ".tools-python/bin/black"
    assert "reformatted" in output(tmp_path, program, "--no-cache", "--workers=1", *shlex.split(arguments))
    for path in PYTHON:
        text = (tmp_path / path).read_text()
        done = {Topic.QUOTES: "double"} if '"' in text else {}
        if text != code:
            done[Topic.LINE_LENGTH] = max(map(len, re.findall(r"f\(a+\)", text)))
        said = {each.topic: each.value for each in black.settings(repo, path)}
        assert {topic: said[topic] for topic in said.keys() & {Topic.QUOTES, Topic.LINE_LENGTH}} == done
