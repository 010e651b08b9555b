"""Wordings of style rules, each put alone into a repository with one language's usual linters.

In wordings.txt, `=` names the repository for the lines below it, `+` stands before a wording that must be
reported, and `-` before one that must not. One that opens with `*` is an item under a heading on style.
"""

import json
from pathlib import Path

import pytest

from tests.linters.test_tools import outcome
from tests.support import findings_of, write_files
from tests.test_wordings import GENERAL

ESLINT_RULES = {
    **dict.fromkeys(("curly", "eqeqeq", "no-console", "no-nested-ternary", "prefer-template"), "error"),
    **dict.fromkeys(("import/order", "import/no-default-export", "unicorn/filename-case"), "error"),
    **dict.fromkeys(("no-duplicate-imports", "import/no-relative-parent-imports"), "error"),
    **dict.fromkeys(("react/self-closing-comp", "react/jsx-no-target-blank"), "error"),
    "@next/next/no-html-link-for-pages": "error",
    "@typescript-eslint/consistent-type-imports": "error",
    "@typescript-eslint/explicit-function-return-type": "error",
    "max-lines": ["error", 300],
    "max-params": ["error", 3],
    "no-restricted-imports": ["error", {"paths": ["lodash", "moment"]}],
}
ESLINT = f"""
import js from "@eslint/js";
import ts from "typescript-eslint";
import hooks from "eslint-plugin-react-hooks";
export default ts.config(
  js.configs.recommended,
  ts.configs.strictTypeChecked,
  ts.configs.stylisticTypeChecked,
  hooks.configs.recommended,
  {{ rules: {json.dumps(ESLINT_RULES)} }},
);
"""
PYPROJECT = """
[tool.ruff]
line-length = 100
format.quote-style = "double"
lint.select = ["A", "B", "BLE", "C4", "D", "DTZ", "E", "ERA", "F", "G", "I", "N", "PL", "PTH", "RET", "S"]
lint.extend-select = ["FBT", "ICN", "SIM", "T20", "TID", "UP", "W"]
lint.pydocstyle.convention = "google"
[tool.mypy]
strict = true
"""
GOLANGCI = """
version: "2"
linters: {enable: [revive, errorlint, godot, lll, noctx, nakedret]}
formatters: {enable: [gofumpt, goimports]}
"""
CARGO = """
[lints]
rust = {unsafe_code = "forbid", missing_docs = "warn"}
clippy = {pedantic = "warn", unwrap_used = "deny", dbg_macro = "deny"}
"""
REPOSITORIES = {
    "prettier": GENERAL["files"],
    "eslint": GENERAL["files"] | {"eslint.config.mjs": ESLINT},
    "python": {"pyproject.toml": PYPROJECT, "app/a.py": ""},
    "go": {"go.mod": "module a\n", ".golangci.yml": GOLANGCI, "a.go": ""},
    "rust": {"Cargo.toml": CARGO, "rustfmt.toml": "max_width = 100\n", "src/lib.rs": ""},
}


def wordings():
    for line in Path(__file__).with_name("wordings.txt").read_text("utf-8").splitlines():
        if line[0] == "=":
            name = line[2:]
        else:
            yield name, line[0] == "+", line[2:].replace("\\n", "\n")


@pytest.fixture(scope="module")
def roots(tmp_path_factory):
    return {name: write_files(tmp_path_factory.mktemp(name), files) for name, files in REPOSITORIES.items()}


@pytest.mark.parametrize(("name", "is_reported", "text"), list(wordings()))
def test_wording(roots, name, is_reported, text):
    heading = "Code style" if text[0] == "*" else "Notes"
    findings = findings_of("linter-duplicate", roots[name], {"CLAUDE.md": f"## {heading}\n\n{text}\n"})
    assert bool(findings) == is_reported


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("No nested ternaries", "cut"),
        ("Ternaries should not be nested", "part"),
        ("No nested ternaries. Hooks must not be called in a loop", "part"),
        ("Use `T[]` rather than `Array<T>`", "part"),
    ],
)
def test_a_rule_told_by_its_cues_is_never_pruned(tmp_path, rule, expected):
    assert outcome(tmp_path, rule, REPOSITORIES["eslint"]) == expected


@pytest.mark.parametrize(
    ("rule", "quoted"),
    [
        ("`snake_case` for methods, variables and crates", '"`snake_case` for methods, variables"'),
        ("`PascalCase` for traits and enum variants", '"`PascalCase` for traits and enum variants"'),
        ("No `dbg!`, and 4-space indents", '"No `dbg!`" and "4-space indents"'),
    ],
)
def test_each_demand_is_quoted_once_and_whole(roots, rule, quoted):
    [finding] = findings_of("linter-duplicate", roots["rust"], {"CLAUDE.md": f"## Style\n\n- {rule}\n"})
    assert finding.message.split(maxsplit=finding.message.split().index("already") + 2)[-1] == quoted


def test_a_title_in_bold_is_not_pruned_from_its_list(roots):
    text = "## Style\n\n**Single quotes**\n\n- Keep apostrophes in names.\n"
    findings = findings_of("linter-duplicate", roots["prettier"], {"CLAUDE.md": text})
    assert not any(each.cuts for each in findings)
