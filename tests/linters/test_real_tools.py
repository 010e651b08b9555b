"""What the audit says a tool enforces, against what the tool does."""

import json
import random
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from ctxaudit.base.lists import words
from ctxaudit.toolchain.linters import eslint, eslint_rules, prettier, ruff
from ctxaudit.toolchain.linters.python_codes import CODES
from ctxaudit.toolchain.linters.topics import Topic
from tests.support import repo_with

MODULES = Path(__file__).parent / "node_modules"


def run(root, *words):
    result = subprocess.run(words, cwd=root, capture_output=True, text=True)
    assert result.returncode in (0, 1) and result.stdout, result.stderr
    return result.stdout


def named_rules(settings):
    return {setting.value for setting in settings if setting.topic is Topic.NAMED_RULE}


def formatted(settings):
    return {setting.topic: setting.value for setting in settings if setting.strength == "formats"}


BREAKS_EVERY_RULE = """\
from glob import *
import os
import sys
import logging
import datetime
import subprocess
from typing import List, Union


class lower_class:
    pass


def idioms(command, spare):
    # print(command)
    list = lambda: open(command).read()
    assert command == None, type(command) == type(list)
    if subprocess.run(command, shell=True):
        return datetime.datetime.now()
    else:
        return None


def UpperFunction(items=[], *, wide: List[int], either: Union[int, str]):
    import json
    Unused = 1\x20
    try:
        print("{}".format(eval(items)), os.path.join("a", "b"), json)
        logging.info(f"{items}")
    except ValueError:
        raise KeyError
    except Exception:
        items = 0
    except:
        pass"""
SELECTORS = words("ALL E E7 E722 ERA F F4 F401 W N N802 ANN ANN2 B BLE D I S SIM T20 PL PLC PT PTH UP G")


def selection(pick, *keys):
    return "".join(
        f"{key} = {json.dumps(pick.sample(sorted(SELECTORS), pick.randint(0, 5)))}\n" for key in keys
    )


@pytest.mark.parametrize("seed", range(25))
def test_ruff_selection(tmp_path, seed):
    pick = random.Random(seed)
    own = pick.sample(["select", "extend-select", "ignore"], 2)
    glob = pick.choice(["*.py", "app/*", "app/**/*.py", "tests/*", "!tests/*", "Code.py", "**/deep/*"])
    files = {
        "base.toml": f"target-version = 'py312'\n[lint]\n{selection(pick, 'select', 'ignore')}",
        "ruff.toml": f"extend = 'base.toml'\n[lint]\n{selection(pick, *own)}"
        f"[lint.per-file-ignores]\n{selection(pick, json.dumps(glob))}",
        "app/__init__.py": '"""App."""\n',
        "app/deep/__init__.py": '"""Deep."""\n',
        "app/deep/Code.py": BREAKS_EVERY_RULE,
    }
    claimed = named_rules(ruff.settings(repo_with(tmp_path, files), "app/deep/Code.py"))
    report = run(tmp_path, sys.executable, "-m", "ruff", "check", "-n", "--output-format=json", "app")
    assert claimed & CODES.keys() == {problem["code"] for problem in json.loads(report)} & CODES.keys()


def test_ruff_defaults(tmp_path):
    lock = f'[[package]]\nname = "ruff"\nversion = "{version("ruff")}"\n'
    config = "target-version = 'py312'"
    repo = repo_with(tmp_path, {"ruff.toml": config, "uv.lock": lock, "code.py": BREAKS_EVERY_RULE})
    report = run(tmp_path, sys.executable, "-m", "ruff", "check", "-n", "--output-format=json")
    reported = {problem["code"] for problem in json.loads(report)}
    assert named_rules(ruff.settings(repo, "code.py")) & CODES.keys() == reported & CODES.keys()


@pytest.mark.parametrize(
    "config",
    [
        "[format]",
        "line-length = 100\nindent-width = 2\n[format]\nquote-style = 'single'",
        "[format]\nindent-style = 'tab'",
    ],
)
def test_ruff_formatter(tmp_path, config):
    repo = repo_with(tmp_path, {"ruff.toml": config, "code.py": "if 1:\n   x = 'a'\n"})
    claimed = formatted(ruff.settings(repo, "code.py"))
    width = claimed[Topic.LINE_LENGTH]
    fits, too_long = (f"y = [{'z' * (length - 6)}]\n" for length in (width, width + 1))
    (tmp_path / "code.py").write_text("if 1:\n   x = 'a'\n" + fits + too_long)
    run(tmp_path, sys.executable, "-m", "ruff", "format", "-n")
    text = (tmp_path / "code.py").read_text()
    indent = "\t" if claimed[Topic.INDENT] == "tab" else " " * claimed[Topic.INDENT]
    assert f"\n{indent}x = " + {"single": "'a'", "double": '"a"'}[claimed[Topic.QUOTES]] in text
    assert fits in text and too_long not in text


PRETTIER_SETUPS = [
    {".prettierrc": "{}"},
    {".prettierrc": "semi: false\nsingleQuote: true\ntabWidth: 4"},
    {".prettierrc.toml": "useTabs = true\ntrailingComma = 'none'"},
    {"package.json": '{"prettier": {"printWidth": 100}}', ".prettierrc": '{"printWidth": 120}'},
    {".prettierrc": '{"semi": false}', "src/.prettierrc.json": '{"singleQuote": true}'},
    {"prettier.config.mjs": "const base = { semi: false };\nexport default { ...base, tabWidth: 8 };"},
    {".prettierrc.cjs": "module.exports = { ...require('./base.json') };", "base.json": '{"useTabs": true}'},
    {".prettierrc": '{"overrides": [{"files": "*.ts", "options": {"semi": false}}]}'},
    {".prettierrc": 'overrides: [{files: "*.ts", excludeFiles: "src/*", options: {semi: false}}]'},
    {".prettierrc": "{}", ".editorconfig": "[*]\nindent_style = tab\nmax_line_length = 120"},
    {".prettierrc": "{}", ".editorconfig": "[*]\nindent_size = 8\n[*.{js,ts}]\nindent_size = 4"},
    {".prettierrc": "{}", ".editorconfig": "[*]\nindent_style = space\nindent_size = 3\ntab_width = 8"},
    {".prettierrc": "{}", ".editorconfig": "[*]\nindent_size = 3\ntab_width = 8"},
    {".prettierrc": '{"tabWidth": 2, "useTabs": false}', ".editorconfig": "[*]\nindent_style = tab"},
]


@pytest.mark.external
@pytest.mark.parametrize("files", PRETTIER_SETUPS)
def test_prettier(tmp_path, files):
    claimed = formatted(prettier.settings(repo_with(tmp_path, files | {"src/a.ts": ""}), "src/a.ts"))
    semicolon = ";" * claimed[Topic.SEMICOLONS]
    width = claimed[Topic.LINE_LENGTH] - len(f"y = []{semicolon}")
    fits, too_long = "z" * width, "z" * (width + 1)
    (tmp_path / "src/a.ts").write_text(f"if (x) {{ f(`a`, 'b') }}\ny = [{fits}]\ny = [{too_long}]\n")
    indent = "\t" if claimed[Topic.INDENT] == "tab" else " " * claimed[Topic.INDENT]
    string = {"single": "'b'", "double": '"b"'}[claimed[Topic.QUOTES]]
    assert run(tmp_path, "node", MODULES / "prettier/bin/prettier.cjs", "src/a.ts") == (
        f"if (x) {{\n{indent}f(`a`, {string}){semicolon}\n}}\ny = [{fits}]{semicolon}\n"
        f"y = [\n{indent}{too_long}{',' * claimed[Topic.TRAILING_COMMAS]}\n]{semicolon}\n"
    )


IMPORTS = """
import js from "@eslint/js";
import prettier from "eslint-config-prettier/flat";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";
"""
FLAT_CONFIGS = [
    "export default ts.config(js.configs.recommended, ...ts.configs.recommended);",
    "export default [...ts.configs.strictTypeChecked, ...ts.configs.stylisticTypeChecked];",
    "export default [...ts.configs.strict, { rules: { '@typescript-eslint/no-explicit-any': 0 } }];",
    "export default [{ rules: { '@typescript-eslint/no-explicit-any': 'off' } }, ...ts.configs.strict];",
    "export default [ts.configs.base, { files: ['**/*.ts'], rules: { semi: 2, eqeqeq: 1 } }, prettier];",
    "export default defineConfig({ files: ['src/**/*.{ts,tsx}'], extends: [ts.configs.recommended] });",
    "export default defineConfig(ts.configs.strict, { files: ['lib/**'], rules: { eqeqeq: 2 } });",
    "export default [{ files: ['**/*.ts'], rules: { ...js.configs.recommended.rules, 'no-debugger': 0 } }];",
    "export default [...ts.configs.recommended, { ignores: ['src/**'], rules: { 'no-console': 2 } }];",
    "export default defineConfig([globalIgnores(['src/']), ts.configs.recommended]);",
    "const make = () => [...ts.configs.recommended, { rules: { curly: 'warn' } }]; export default make();",
]


def rules_on(printed):
    rules = {} if printed.strip() == "undefined" else json.loads(printed)["rules"]
    return known(rule for rule, value in rules.items() if eslint_rules.is_on(value))


def known(rules):
    return {rule.rpartition("/")[2] for rule in rules} & eslint_rules.KNOWN


def assert_eslint_agrees(root, files, *command):
    repo = repo_with(root, files | {"src/a.ts": ""})
    claimed = known(named_rules(eslint.settings(repo, "src/a.ts")))
    (root / "node_modules").symlink_to(MODULES)
    printed = run(root, *command, "node", MODULES / "eslint/bin/eslint.js", "--print-config", "src/a.ts")
    assert claimed == rules_on(printed)


@pytest.mark.external
@pytest.mark.parametrize("config", FLAT_CONFIGS)
def test_flat_eslint(tmp_path, config):
    assert_eslint_agrees(tmp_path, {"eslint.config.mjs": IMPORTS + config})


LEGACY_SETUPS = [
    {".eslintrc.json": '{"extends": ["eslint:recommended", "plugin:@typescript-eslint/strict"]}'},
    {".eslintrc.yml": "root: true\nrules: {semi: 2, no-var: 2}", "src/.eslintrc": '{"extends": "prettier"}'},
    {
        ".eslintrc.cjs": "module.exports = { root: true, extends: './base.json', "
        "overrides: [{ files: '*.ts', rules: { eqeqeq: 'off' } }] };",
        "base.json": '{"rules": {"eqeqeq": 2, "no-console": 1}}',
    },
]


@pytest.mark.external
@pytest.mark.parametrize("files", LEGACY_SETUPS)
def test_legacy_eslint(tmp_path, files):
    assert_eslint_agrees(tmp_path, files, "env", "ESLINT_USE_FLAT_CONFIG=false")
