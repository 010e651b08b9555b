"""How style rules are read, with no tools involved."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit.claims.style import demands
from ctxaudit.documents import Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_with
from ctxaudit.toolchain.linters import habits
from ctxaudit.toolchain.linters.topics import Topic


def rules_in(text):
    document = Document("AGENTS.md", text)
    return [rule for block in document.blocks for rule in demands.rules_in(document, block, may_cite=True)]


def demands_in(text):
    document = Document("AGENTS.md", text)
    blocks = blocks_with(document, rules("style"))
    stated = (
        demand for block in blocks for rule in demands.rules_in(document, block) for demand in rule.demands
    )
    found = [demand for demand in stated if demand.topic not in demands.CITATIONS]
    return {each.topic.name if each.value is True else each.meaning for each in found}


def rows(table):
    return [tuple(part.strip() for part in line.split("=>")) for line in table.strip().split("\n")]


WORDED = """
Every file needs a copyright header => LICENSE_HEADER
End files with a newline => FINAL_NEWLINE
Avoid using any => ANY
Quotes: single; semicolons: no => QUOTES=single SEMICOLONS=False
Don't catch bare exceptions => BARE_EXCEPT
Never catch `Exception` => BROAD_EXCEPT
No single-line if statements => BRACES
Write `.ts` extensions in relative imports => IMPORT_EXTENSIONS
Use the logger instead of print => PRINT
Public functions must be documented => DOCSTRINGS
No commented-out code => COMMENTED_CODE
Use timezone-aware datetimes => NAIVE_DATETIMES
Prefer `for...of` over index loops => FOR_OF
Max nesting depth 3 => NESTING=3
Never pass `shell=True` => SHELL_TRUE
Line length: 100 => LINE_LENGTH=100
No global variables: do not use global variables => IDIOM=no-globals
Use PascalCase for classes and camelCase for class properties => CLASS_NAMES=pascal
Use snake_case for function arguments and PascalCase for classes => CLASS_NAMES=pascal
Use UPPER_CASE for enum members and PascalCase for types => TYPE_NAMES=pascal
Use snake_case for class methods => FUNCTION_NAMES=snake
Semicolons: leave them out => SEMICOLONS=False
**Commas**: trailing => TRAILING_COMMAS
Max line length is 120 characters => LINE_LENGTH=120
100-character line limit => LINE_LENGTH=100
Keep lines under 88 chars => LINE_LENGTH=88
No line longer than 79 columns => LINE_LENGTH=79
Wrap at 100 => LINE_LENGTH=100
Max 120 chars/line => LINE_LENGTH=120
Black (88 cols), isort => LINE_LENGTH=88
Ruff with `line-length = 110` => LINE_LENGTH=110
Lines should not exceed 100 characters => LINE_LENGTH=100
120 character lines => LINE_LENGTH=120
2-space indent, single quotes, no semicolons => INDENT=2 QUOTES=single SEMICOLONS=False
No semicolons, double quotes, trailing commas => SEMICOLONS=False QUOTES=double TRAILING_COMMAS
Four-space indentation => INDENT=4
Indentation: 4 spaces (no tabs) => INDENT=4 INDENT=space
Use tabs, not spaces => INDENT=tab
Tabs for indentation => INDENT=tab
Prettier: `singleQuote: true`, `semi: false`, `tabWidth: 2` => QUOTES=single SEMICOLONS=False INDENT=2
Semicolons: no => SEMICOLONS=False
Semicolons are required => SEMICOLONS
Never omit semicolons => SEMICOLONS
Semicolons must not be omitted => SEMICOLONS
Semicolons should not be used => SEMICOLONS=False
Prefer double quotes over single quotes => QUOTES=double
Quotes: single => QUOTES=single
Single quotes for strings, double quotes for JSX => QUOTES=single JSX_QUOTES=double
Avoid `any` => ANY
No any types => ANY
Avoid any; prefer unknown => ANY
Prefer `unknown` over `any` => ANY
`any` is forbidden => ANY
Never use the `any` type in production code => ANY
Don’t use `as any` or `@ts-ignore` => ANY TS_IGNORE
Strict TypeScript, no any => STRICT_TYPES ANY
Avoid using any type => ANY
No implicit any => IMPLICIT_ANY
TypeScript strict mode is enabled => STRICT_TYPES
Use TypeScript with strict mode => STRICT_TYPES
TypeScript (strict) for everything => STRICT_TYPES
All code must pass mypy in strict mode => STRICT_TYPES
Type hints required for all code => TYPE_HINTS
Never write a function without type hints => TYPE_HINTS
Add type annotations to all public functions => TYPE_HINTS
Type all function parameters and return values => TYPE_HINTS
Explicit return types on exported functions => RETURN_TYPES
Use `X | None` instead of `Optional[X]` => UNION_SYNTAX
Use `list[str]`, not `List[str]` => BUILTIN_GENERICS
Use built-in types (`list`, `dict`) instead of `List`, `Dict` => BUILTIN_GENERICS
Imports: stdlib, third-party, local => IMPORT_ORDER
Keep imports sorted => IMPORT_ORDER
Import order: external, then internal => IMPORT_ORDER
Remove unused imports and variables => UNUSED_IMPORTS UNUSED_VARIABLES
No unused variables or imports => UNUSED_IMPORTS UNUSED_VARIABLES
Prefix unused parameters with `_` => UNUSED_VARIABLES
Unused variables must be prefixed with an underscore => UNUSED_VARIABLES
No wildcard imports => WILDCARD_IMPORTS
Use `import type` for types => TYPE_IMPORTS
Prefer `const`, never `var` => CONST VAR
Use `const` and `let`, not `var` => CONST VAR
Always use `===` => STRICT_EQUALITY
No `console.log` in committed code => CONSOLE
Use the logger instead of `print()` => PRINT
Use f-strings for formatting => INTERPOLATION
No f-strings in logging calls => LOGGED_F_STRINGS
Prefer `pathlib` over `os.path` => PATHLIB
Never use bare `except:` => BARE_EXCEPT
Public functions need docstrings => DOCSTRINGS
Google-style docstrings => DOCSTRING_STYLE=google
PEP8 compliant => STYLE_GUIDE=pep8
snake_case for functions and variables => FUNCTION_NAMES=snake VARIABLE_NAMES=snake
Classes: PascalCase, constants: UPPER_SNAKE_CASE => CLASS_NAMES=pascal CONSTANT_NAMES=upper
Keep functions under 50 lines => FUNCTION_LENGTH=50
No `.unwrap()` or `.expect()` in library code => UNWRAP EXPECT
Always handle errors => UNCHECKED_ERRORS
使用 4 个空格缩进，行宽 100 => INDENT=4 LINE_LENGTH=100
使用单引号，不加分号 => QUOTES=single SEMICOLONS=False
禁止使用 any 类型 => ANY
所有函数必须有类型注解 => TYPE_HINTS
セミコロンなし、シングルクォート => SEMICOLONS=False QUOTES=single
any型は使用禁止 => ANY
`any` を使わない => ANY
1行は最大120文字 => LINE_LENGTH=120
들여쓰기는 2칸, 세미콜론 사용 => INDENT=2 SEMICOLONS
any 타입 사용 금지 => ANY
함수/변수: snake_case, 클래스: PascalCase => FUNCTION_NAMES=snake VARIABLE_NAMES=snake CLASS_NAMES=pascal
Comillas simples, sin punto y coma => QUOTES=single SEMICOLONS=False
No usar `any` => ANY
Indentação de 2 espaços e aspas duplas => INDENT=2 QUOTES=double
Pas de points-virgules => SEMICOLONS=False
Lignes de 100 caractères maximum => LINE_LENGTH=100
Keine Semikolons, Zeilenlänge 120 => SEMICOLONS=False LINE_LENGTH=120
"""
NOT_RULES = """
Copyright notice
Prefer `for...of` where order matters
Separate CSV fields with semicolons
Keep commit subject lines under 72 characters
Wrap comments at 78 columns
The importer reads type hints from each plugin to build the settings form at start-up
Avoid any type of global state
Do not make any changes to the schema
`any` is fine in tests
Line length 100 is not enforced
Semicolons are optional
Use `any` for untyped vendor payloads
Run `ruff check --fix .` to sort imports
`make tidy` removes unused imports
Database columns are snake_case
The settings page has three tabs
Should we use semicolons?
Do not use type hints
Never reorder an enum
Do not remove the `console.log` calls
=== house rules ===
"""


@pytest.mark.parametrize(("line", "expected"), rows(WORDED))
def test_wording(line, expected):
    assert demands_in(f"## Code style\n\n- {line}\n") == set(expected.split())


@pytest.mark.parametrize("line", NOT_RULES.strip().split("\n"))
def test_not_a_rule(line):
    assert demands_in(f"## Code style\n\n- {line}\n") == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never:\n\n- Use `any`\n", {"ANY"}),
        ("Socket timeouts arrive as toast notifications, not panics.", set()),
        ("Functions return errors, not panics.", {"PANIC"}),
        ("## Don't\n\n- Use semicolons\n", {"SEMICOLONS=False"}),
        ("## Commit messages\n\n### Body\n\n- Wrap lines at 72 characters\n", set()),
        ("## Reviewers\n\n- **python-reviewer**: PEP 8, type hints, Pythonic idioms\n", set()),
        ("## Step 2 (completed)\n\n- Turn on strict null checks\n", set()),
        (
            "## Before a task is completed\n\n- Remove unused imports, no default exports\n",
            {"UNUSED_IMPORTS", "DEFAULT_EXPORTS"},
        ),
        ("## Changes\n\n- Follow the import order: vendor, then ours\n", {"IMPORT_ORDER"}),
        ("## Widgets\n\n- Tabs\n- Buttons\n", set()),
        ("## Tech stack\n\n- TypeScript strict mode\n", set()),
        ("| Setting | Value |\n|---|---|\n| Line length | 100 |\n", {"LINE_LENGTH=100"}),
        ("- Use single\n  quotes\n", {"QUOTES=single"}),
        ("```\nno semicolons\n```\n", set()),
    ],
)
def test_surroundings(text, expected):
    assert demands_in(text) == expected


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("- Python: 4-space indent; TypeScript: 2-space indent", [("python",), ("typescript",)]),
        ("- 4-space indent in Python, 2-space indent in YAML", [("python",), ("other",)]),
        ("## Go\n\n- Indent with tabs", [("go",)]),
        ("# CLAUDE.md\n\n- Indent with tabs", [()]),
        ("# Flutter generator\n\n- Indent with tabs", [()]),
    ],
)
def test_languages(text, languages):
    assert [demand.languages for rule in rules_in(text) for demand in rule.demands] == languages


@pytest.mark.parametrize(
    ("text", "is_bare"),
    [
        ("- **Quotes**: always use single quotes (enforced by Prettier)", True),
        ("- Never use `any`; use `unknown` and narrow", True),
        ("- Never use `any`, because the client is generated from our types", False),
        ("- Use single quotes. Keep modules small.", False),
        ("- Use single quotes; run `npm run format`", False),
        ("- Use TypeScript for new files (strict mode)", False),
        ("- Use single quotes\n  - even in snapshots", False),
        ("- Use single quotes, see [why](docs/why.md)", False),
        ("- No semicolons, no classes", False),
        ("- No semicolons. Use enums.", False),
        ("- Single quotes. Use TypeScript.", False),
        ("- No semicolons and no new files", False),
    ],
)
def test_bare_rules(text, is_bare):
    assert rules_in(f"## Style\n\n{text}\n")[0].says_no_more == is_bare


@pytest.mark.parametrize(
    ("text", "is_for_tests"),
    [
        ("In test files, never use console.log.", True),
        ("No console.log in tests", True),
        ("No console.log except in tests", False),
        ("No console.log (fine in tests)", False),
    ],
)
def test_a_rule_for_tests_is_judged_on_them(text, is_for_tests):
    (rule,) = rules_in(f"## Style\n\n- {text}\n")
    assert ("__tests__" in rule.demands[0].folders) == is_for_tests


def test_a_record_of_past_work_paraphrases_no_rule():
    assert rules_in("## Linting (completed)\n\n- No useless catch clauses\n") == []
    assert rules_in("## Linting\n\n- No useless catch clauses\n")


PIECES = [
    *"-:;,()`|\n#İ",
    " ",
    "no ",
    "use ",
    "semicolons",
    "`any`",
    "2 spaces",
    "snake_case ",
    "classes",
    "分号",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_demands_lie_within_their_rule(text):
    for rule in rules_in(text):
        assert all(rule.line <= demand.line <= rule.end_line for demand in rule.demands)


def test_every_habit_that_a_tool_enforces_has_a_wording():
    rows = (*rules("style").rules, *rules("style-cues").rules)
    worded = {row.data.get(stance) for row in rows for stance in ("wanted", "banned")}
    meanings = (
        meaning for each in habits.MEANINGS.values() for meaning in each if isinstance(meaning, tuple)
    )
    assert {value for topic, value in meanings if topic is Topic.IDIOM} <= worded
