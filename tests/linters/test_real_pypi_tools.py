"""What the audit says Flake8, Pylint and clang-format enforce, against what they do."""

import json
import re
import subprocess
from pathlib import Path

import pytest
import yaml

from ctxaudit.toolchain.linters import clang_format, flake8, pylint
from ctxaudit.toolchain.linters.topics import Topic
from tests.linters.test_real_tools import BREAKS_EVERY_RULE, named_rules
from tests.support import repo_with

pytestmark = pytest.mark.external
REQUIREMENTS = Path(__file__).parent / "requirements.txt"
PROGRAMS = Path(__file__).parents[2] / ".tools-python/bin"
SOURCE = "app/deep/code.py"
CODE = f"""\
import astroid
import csv
if csv: lower = f"two"
if csv:
   lower = 3
# {"long " * 30}line
{BREAKS_EVERY_RULE}"""


def run(root, program, *words):
    result = subprocess.run([PROGRAMS / program, *words], cwd=root, capture_output=True, text=True)
    assert not result.stderr
    return result.stdout


def values_of(settings, topic):
    return [setting.value for setting in settings if setting.topic is topic]


FLAKE8_SETUPS = [
    {".flake8": ""},
    {".flake8": "select = E, F4, N\nextend-ignore = E7, N80\nextend-select = E722"},
    {".flake8": "ignore = F\nmax-line-length = 90", "tox.ini": "ignore = W\nmax-line-length = 100"},
    {"tox.ini": "ignore = W", "setup.cfg": "ignore = ANN, E501"},
    {".flake8": "per-file-ignores =\n  app/*.py: F401, E501\n  tests/*: D"},
    {".flake8": "per-file-ignores = *.py:F other.py,code.py:E7,W"},
    {".flake8": "exclude = */deep/*.py"},
    {".flake8": "extend-exclude = build, deep"},
]


@pytest.mark.parametrize("configs", FLAKE8_SETUPS)
def test_flake8(tmp_path, configs):
    files = {name: f"[flake8]\n{text}" for name, text in configs.items()}
    repo = repo_with(tmp_path, files | {SOURCE: CODE, "requirements.txt": REQUIREMENTS.read_text()})
    claimed = list(flake8.settings(repo, SOURCE))
    report = run(tmp_path, "flake8")
    known = {*flake8._BUILT_IN, *(code for codes in flake8._PLUGINS.values() for code in codes)}
    assert named_rules(claimed) == set(re.findall(r": ([A-Z]+\d+) ", report)) & known
    assert set(values_of(claimed, Topic.LINE_LENGTH)) == set(map(int, re.findall(r"> (\d+) char", report)))


PYLINT_SETUPS = [
    {"pyproject.toml": "[tool.pylint]"},
    {".pylintrc": "[MAIN]\nenable = eval-used\ndisable = imports, w0123, broad-except ; bare-except"},
    {"setup.cfg": "[pylint.messages]\nenable = W\ndisable = all", "tox.ini": "[pylint]\ndisable = W"},
    {"pylintrc.toml": "[tool.pylint.format]\nmax-line-length = 120", ".pylintrc": "[MAIN]\ndisable = C"},
]


@pytest.mark.parametrize("configs", PYLINT_SETUPS)
def test_pylint(tmp_path, configs):
    claimed = list(pylint.settings(repo_with(tmp_path, configs | {SOURCE: CODE}), SOURCE))
    report = run(tmp_path, "pylint", "--persistent=n", "--output-format=json", SOURCE)
    known = {names.split()[0] for names in pylint._MESSAGES}
    named = {setting.origin.note.removesuffix(" is on") for setting in claimed}
    assert named & known == {problem["symbol"] for problem in json.loads(report)} & known
    assert set(values_of(claimed, Topic.LINE_LENGTH)) == set(
        map(int, re.findall(r"long \(\d+/(\d+)", report))
    )


TWO_LANGUAGES = "Language: C\nIndentWidth: 8\n---\nLanguage: Cpp\nIndentWidth: 3"
CLANG_SETUPS = [
    *(("a.cc", {".clang-format": f"BasedOnStyle: {style}"}) for style in clang_format._WIDTH_AND_INDENT),
    ("a.c", {".clang-format": TWO_LANGUAGES}),
    ("a.h", {".clang-format": TWO_LANGUAGES}),
    ("a.c", {".clang-format": "Language: Cpp\nIndentWidth: 3"}),
    ("a.cc", {".clang-format": "IndentWidth: 3\n---\nLanguage: Cpp\nColumnLimit: 90"}),
    ("a.cc", {".clang-format": "IndentWidth: 3\n---\nLanguage: Cpp\nBasedOnStyle: Microsoft"}),
    (
        "src/a.cc",
        {".clang-format": "BasedOnStyle: GNU", "src/.clang-format": "BasedOnStyle: InheritParentConfig"},
    ),
]


@pytest.mark.parametrize(("source", "configs"), CLANG_SETUPS)
def test_clang_format(tmp_path, source, configs):
    claimed = list(clang_format.settings(repo_with(tmp_path, configs | {source: ""}), source))
    style = yaml.safe_load(run(tmp_path, "clang-format", "--dump-config", source))
    assert values_of(claimed, Topic.INDENT) == [style["IndentWidth"]]
    assert (values_of(claimed, Topic.LINE_LENGTH) or [0]) == [style["ColumnLimit"]]
