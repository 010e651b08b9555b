"""Each tool's configuration, judged through the two checks."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ctxaudit import Config, audit
from ctxaudit.base.lists import words
from ctxaudit.toolchain.linters import settings_for
from ctxaudit.toolchain.linters.topics import SUFFIXES
from tests.support import repo_with

CHECKS = Config(select=("linter-duplicate", "linter-conflict"))


def outcome(root, rule, files):
    """What is found in one rule: "cut", "part", "conflict" or nothing."""
    findings = audit(repo_with(root, {"AGENTS.md": f"## Style\n\n- {rule}\n", **files}), CHECKS).findings
    assert all(finding.evidence and finding.evidence[0].path in files for finding in findings)
    return " ".join("conflict" if f.severity == "error" else "cut" if f.cuts else "part" for f in findings)


def hook(name, *arguments, **keys):
    hooks = [{"id": name, "args": arguments, **keys}]
    return {".pre-commit-config.yaml": json.dumps({"repos": [{"repo": "local", "hooks": hooks}]})}


def project(text):
    return {"pyproject.toml": text}


def flat(text):
    return {"eslint.config.js": f"import ts from 'typescript-eslint';\n{text}"}


def biome(**values):
    return {"biome.json": json.dumps(values)}


def node_next(**options):
    compiler = {"compilerOptions": {"module": "nodenext", **options}}
    return {"package.json": '{"type": "module"}', "tsconfig.json": json.dumps(compiler)}


NO_ANY = "Never use `any`"
CASES = {
    "python": [
        ("Use f-strings", project("[tool.ruff.lint]\nselect = ['UP']"), "part"),
        ("Imports go at the top of the file", project("[tool.ruff.lint]\nselect = ['PLC']"), "part"),
        ("Black, line length 88, flake8", hook("black"), "part"),
        ("Black, line length 88, flake8", hook("black") | {".flake8": ""}, "cut"),
        ("Lines are at most 100 characters", project("[tool.black]\nline-length = 120"), "conflict"),
        ("No commented-out code", project("[tool.ruff.lint]\nselect = ['ERA']"), "cut"),
        ("No commented-out code", project("[tool.ruff.lint]\nselect = ['E']"), ""),
        ("Line length: 100", project("[tool.ruff]\nline-length = 100") | hook("ruff-format"), "cut"),
        ("Line length: 100", project("[tool.ruff]\nline-length = 100"), "part"),
        ("Line length: 80", project("[tool.ruff]\nline-length = 100\nlint.select = ['E']"), ""),
        ("Line length: 120", project("[tool.ruff]\nline-length = 100\nlint.select = ['E']"), "conflict"),
        ("Use single quotes", project("[tool.ruff]"), ""),
        ("Use single quotes", project("[tool.ruff]") | {"Makefile": "fmt:\n\truff format ."}, "conflict"),
        ("No bare except", project("[tool.ruff]") | hook("ruff", "--ignore=E722"), ""),
        ("No bare except", project("[tool.ruff]") | hook("ruff", "--ignore=E722", files="^docs/"), ""),
        ("No imports inside functions", project("[tool.ruff.lint]\nselect = ['E402']"), ""),
        ("No bare except", project("[tool.ruff]\nexclude = ['src']"), ""),
        ("Line length: 100", hook("black", "-l", 100), "cut"),
        ("Line length: 100", hook("black"), ""),
        ("Use single quotes", project("[tool.black]\nskip-string-normalization = true"), ""),
        ("Use single quotes", {"Makefile": "setup:\n\tpip install black flake8"}, ""),
        ("Use single quotes", project("[project]\ndependencies = ['black >= 24']"), ""),
        (
            "Line length: 100",
            project("[tool.black]\nline-length = 88") | hook("flake8", "--max-line-length=100"),
            "cut",
        ),
        ("Use `X | None`", hook("pyupgrade", "--py311-plus"), "cut"),
        ("Use `X | None`", hook("pyupgrade", "--py39-plus"), ""),
        ("Keep imports sorted", {"setup.cfg": "[isort]\nprofile = black"}, "cut"),
        ("No unused imports", {".flake8": "[flake8]\nextend-ignore = E203,\n  F401"}, ""),
        ("snake_case for functions", {".flake8": "[flake8]", "requirements.txt": "pep8-naming"}, "cut"),
        ("snake_case for functions", {".flake8": "[flake8]"}, ""),
        ("Public functions need docstrings", {".pylintrc": "[MAIN]\njobs = 2"}, "cut"),
        ("Public functions need docstrings", {".pylintrc": "[MESSAGES CONTROL]\ndisable = C"}, ""),
        ("Use type hints", {"mypy.ini": "[mypy]\nstrict = True"}, "cut"),
        ("Use type hints", {"mypy.ini": "[mypy]\nstrict = True\n[mypy-src.*]\nignore_errors = True"}, ""),
        ("Use type hints", project("[tool.mypy]\nstrict = true\ndisallow_untyped_defs = false"), ""),
        ("Use type hints", {"pyrightconfig.json": '{"typeCheckingMode": "strict"}'}, "part"),
        ("Indent with tabs", {".editorconfig": "[*]\nindent_style = space\nindent_size = 4"}, ""),
        ("Indent with 4 spaces", {".editorconfig": "[*.py]\nindent_size = 4"}, "part"),
    ],
    "typescript": [
        ("Write `.js` extensions in imports", node_next(), "cut"),
        ("Write `.js` extensions in imports", node_next(allowImportingTsExtensions=True), "part"),
        ("Write `.ts` extensions in imports", node_next(allowImportingTsExtensions=True), "part"),
        ("Explicit file extensions in imports", node_next(allowImportingTsExtensions=True), "cut"),
        ("ES5 trailing commas", {".prettierrc": "trailingComma: es5"}, "cut"),
        ("ES5 trailing commas", {".prettierrc": "trailingComma: all"}, "part"),
        ("Trailing commas everywhere", {".prettierrc": "trailingComma: es5"}, "part"),
        ("Strict TypeScript with explicit types", node_next(strict=True), "part"),
        ("Explicit types and strict TypeScript", node_next(strict=True), "part"),
        ("No unused imports", node_next(noUnusedLocals=True), "cut"),
        ("No unnecessary React imports", node_next(noUnusedLocals=True), "part"),
        ("`;`", {".prettierrc": "semi: true"}, ""),
        ("Blade: indent by 2 spaces", {".prettierrc": "tabWidth: 2"}, ""),
        ("Single quotes, tabs for indentation", {".prettierrc": "singleQuote: true"}, "conflict part"),
        ("Use single quotes", {".prettierrc": "{}", ".prettierignore": "src"}, ""),
        ("Use single quotes", {"prettier.config.js": "export default { ...require('house') }"}, ""),
        (
            "Use single quotes",
            {".prettierrc.js": "const c = {};\nc.singleQuote = true;\nmodule.exports = c"},
            "",
        ),
        ("Use single quotes", {".prettierrc.js": "export { default } from './.prettierrc.js'"}, ""),
        ("Use single quotes", {".prettierrc": "{}", "Makefile": "f:\n\tprettier --single-quote -w ."}, ""),
        ("Use single quotes", {"package.json": '{"scripts": {"f": "prettier -w **/*.md"}}'}, ""),
        ("The linter used to require single quotes", {".prettierrc": "{}"}, ""),
        ("Lines may be 120 characters long", {".prettierrc": "printWidth: 100"}, ""),
        ("Avoid tabs, single quotes", {".prettierrc": "{}"}, "part"),
        ("Use single quotes unless that needs escapes", {".prettierrc": "{}"}, ""),
        ("In shader sources, use single quotes", {".prettierrc": "{}"}, ""),
        ("Use single quotes, for attribute values", {".prettierrc": "{}"}, ""),
        ("Use single quotes", {".prettierrc": "{}", ".editorconfig": "[*]\nquote_type = single"}, ""),
        ("Line length: 100", {".oxfmtrc.json": "{}"}, "cut"),
        ("No semicolons", {"deno.json": '{"fmt": {"semiColons": false}}'}, "cut"),
        ("No semicolons", {"deno.json": '{"fmt": {"semiColons": false, "exclude": ["src/"]}}'}, ""),
        ("Indent with tabs", biome(), "cut"),
        ("Indent TypeScript and YAML with tabs", biome(), "part"),
        ("Indent with 2 spaces", biome() | {".editorconfig": "[*]\nindent_style = space"}, ""),
        ("Indent with 2 spaces", biome(extends=["house/biome"]), ""),
        ("Indent with 2 spaces", biome(formatter={"enabled": False}), ""),
        (NO_ANY, biome(), "cut"),
        ("No `await` in loops", flat("export default {rules: {'no-await-in-loop': 2}}"), "part"),
        ("No extraneous classes", flat("export default {rules: {'no-extraneous-class': 2}}"), "part"),
        ("Use `await` in loops", flat("export default {rules: {'no-await-in-loop': 2}}"), ""),
        ("Use kebab file names", flat("export default {rules: {'house/file-name': 2}}"), ""),
        ("No barrel files", biome(extends=["ultracite/biome/core"]), "cut"),
        ("No barrel files", biome(), ""),
        (NO_ANY, biome(linter={"rules": {"suspicious": {"noExplicitAny": "off"}}}), ""),
        (NO_ANY, biome(overrides=[{"includes": ["src/**"], "linter": {"enabled": False}}]), ""),
        (NO_ANY, flat("export default ts.configs.recommended"), "cut"),
        (NO_ANY, flat("import house from 'house'; export default [ts.configs.recommended, house]"), "part"),
        (NO_ANY, flat("import house from 'house'; export default [house, ts.configs.recommended]"), "cut"),
        (NO_ANY, {".eslintrc.json": '{"extends": ["next/core-web-vitals", "next/typescript"]}'}, "cut"),
        (NO_ANY, {".eslintrc.json": '{"extends": "next/core-web-vitals"}'}, ""),
        (NO_ANY, {".eslintrc.json": '{"extends": "./.eslintrc.json"}'}, ""),
        (
            NO_ANY,
            {
                "tools/lint/index.js": "import t from 'typescript-eslint'; export const a = t.configs.strict",
                "tools/lint/package.json": '{"name": "@house/lint", "exports": {".": "./index.js"}}',
                "eslint.config.js": "import { a as base } from '@house/lint'; export default [...base]",
            },
            "cut",
        ),
        (
            "Never import `moment`",
            flat("export default {rules: {'no-restricted-imports': [2, 'moment']}}"),
            "cut",
        ),
        ("Keep files under 300 lines", flat("export default {rules: {'max-lines': [2, {max: 400}]}}"), ""),
        ("No unused variables", {".oxlintrc.json": "{}"}, "cut"),
        ("No unused variables", {".oxlintrc.json": '{"rules": {"typescript/no-unused-vars": "off"}}'}, ""),
        (
            "TypeScript strict mode",
            {
                "app.json": '{"include": ["src"], "compilerOptions": {"strict": true}}',
                "tsconfig.json": '{"files": [], "references": [{"path": "./app.json"}]}',
            },
            "cut",
        ),
        (
            "`noUnusedLocals` is enabled",
            {"tsconfig.json": '{"compilerOptions": {"noUnusedLocals": true}}'},
            "cut",
        ),
    ],
    "go": [
        ("Always handle errors", {".golangci.yml": "version: '2'"}, "part"),
        (
            "Always handle errors",
            {".golangci.yml": "version: '2'\nlinters: {settings: {errcheck: {check-blank: true}}}"},
            "cut",
        ),
        (
            "Never use `fmt.Print`",
            {".golangci.yml": "linters: {enable: [forbidigo], settings: {forbidigo: {forbid: [fmt.Print]}}}"},
            "cut",
        ),
        ("Indent with tabs", {"Makefile": "fmt:\n\tgofmt -w ."}, "cut"),
        ("No unused imports", {"go.mod": "module shop"}, "cut"),
        ("Always check errors", {".golangci.yml": "linters: {disable: [errcheck]}"}, ""),
    ],
    "rust": [
        ("`#![forbid(unsafe_code)]`", {"Cargo.toml": "[lints.rust]\nunsafe_code = 'warn'"}, "part"),
        ("`#![forbid(unsafe_code)]`", {"Cargo.toml": ""}, ""),
        (
            "Never use `std::env::var`",
            {"Cargo.toml": "", "clippy.toml": "disallowed-methods = ['std::env::var']"},
            "cut",
        ),
        ("Line length: 100", {"rustfmt.toml": "max_width = 120"}, "conflict"),
        ("No `unwrap()`", {"Cargo.toml": "[lints.clippy]\nunwrap_used = 'deny'"}, "cut"),
        ("No `unwrap()`", {"Cargo.toml": "[workspace.lints.clippy]\nunwrap_used = 'deny'"}, ""),
        ("No unsafe code", {"Cargo.toml": "", "src/lib.rs": "#![forbid(unsafe_code)]"}, "cut"),
    ],
    "ruby": [
        (
            "No trailing whitespace",
            {".rubocop.yml": "inherit_gem: {rubocop-rails-omakase: rubocop.yml}"},
            "part",
        ),
        ("Use single quotes", {".rubocop.yml": "AllCops: {NewCops: enable}"}, "cut"),
        ("Use double quotes", {".rubocop.yml": "inherit_gem: {house: base.yml}"}, ""),
    ],
    "c": [("80-column limit, 2-space indent", {".clang-format": "---\nBasedOnStyle: Google\n..."}, "cut")],
    "kotlin": [
        ("Use explicit visibility modifiers", {"build.gradle.kts": "kotlin {\n  explicitApi()\n}"}, "cut"),
        ("No wildcard imports", {"build.gradle.kts": "spotless { kotlin { ktlint() } }"}, "cut"),
    ],
    "swift": [
        ("4-space indent", {".swiftformat": "--indent 4"}, "cut"),
        (
            "2-space indent",
            {".swiftlint.yml": "only_rules: [indentation_width]\nindentation_width: {indentation_width: 2}"},
            "part",
        ),
        ("No force unwraps", {".swiftlint.yml": "opt_in_rules: [force_unwrapping]"}, "cut"),
    ],
    "java": [
        ("No star imports", {"checkstyle.xml": '<module name="AvoidStarImport"/>'}, "cut"),
        ("No star imports", {"checkstyle.xml": '<!-- <module name="AvoidStarImport"/> -->'}, ""),
    ],
    "php": [
        ("Always use curly braces", {"pint.json": "{}"}, "cut"),
        (
            "Always use `declare(strict_types=1);`",
            {"pint.json": '{"rules": {"declare_strict_types": true}}'},
            "cut",
        ),
        ("Always use `declare(strict_types=1);`", {".php-cs-fixer.php": "'@Symfony' => true,"}, ""),
        ("No unused imports", {".php-cs-fixer.php": "'@Symfony' => true,"}, "cut"),
        ("Use type hints", {"phpstan.neon": "parameters:\n\tlevel: 6"}, "part"),
        ("Use type hints", {"phpstan.neon": "parameters:\n\tlevel: 5"}, ""),
        ("Use constructor property promotion", {"rector.php": "->withPhpSets()"}, "cut"),
    ],
    "csharp": [
        ("Use nullable reference types", {"Shop.csproj": "<Nullable>enable</Nullable>"}, "cut"),
        (
            "Use nullable reference types",
            {
                "Directory.Build.props": "<Nullable>enable</Nullable>",
                "a.csproj": "<Nullable>disable</Nullable>",
            },
            "",
        ),
    ],
    "lua": [
        ("2-space indent", {"stylua.toml": 'indent_type = "Spaces"\nindent_width = 2'}, "cut"),
        ("2-space indent", {"stylua.toml": "indent_width = 2"}, "conflict"),
        ("Line length: 120", {"stylua.toml": "", ".styluaignore": "src/"}, ""),
    ],
    "dart": [
        ("No `print()`", {"analysis_options.yaml": "include: package:flutter_lints/flutter.yaml"}, "cut")
    ],
}


@pytest.mark.parametrize(
    ("language", "rule", "files", "expected"),
    [(language, *case) for language in CASES for case in CASES[language]],
)
def test_tool(tmp_path, language, rule, files, expected):
    assert outcome(tmp_path, rule, files | {f"src/code{SUFFIXES[language][0]}": ""}) == expected


MIXED = {"web/.prettierrc": "{}", "web/a.ts": "", "api/a.py": ""}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("Indent with 4 spaces", ""),
        ("Indent with 2 spaces", "part"),
        ("Python: indent with 2 spaces", ""),
        ("TypeScript: indent with 4 spaces", "conflict"),
        ("Indent with 2 spaces in `web/`", "part"),
    ],
)
def test_two_languages(tmp_path, rule, expected):
    assert outcome(tmp_path, rule, MIXED) == expected


@pytest.mark.parametrize(
    ("name", "config"),
    [
        ("Makefile", "lint:\n\tuv run black --check src"),
        ("scripts/lint.sh", "cd src && python -m black ."),
        (".github/workflows/ci.yml", "on: push\njobs: {a: {steps: [{run: 'black src'}]}}"),
        ("lefthook.yml", "pre-commit: {commands: {a: {glob: 'src/*.py', run: 'black {staged_files}'}}}"),
        ("package.json", '{"lint-staged": {"src/**/*.py": "black"}}'),
    ],
)
@pytest.mark.parametrize(("source", "expected"), [("src/shop/a.py", "cut"), ("lib/a.py", "")])
def test_a_run_counts_for_the_files_that_it_is_given(tmp_path, name, config, source, expected):
    assert outcome(tmp_path, "Use double quotes", {name: config, source: "", "src/a.txt": ""}) == expected


@pytest.mark.parametrize(
    ("left_out", "expected"), [("made_pb2.py", "cut"), ("src/m17.py", "part"), ("tests/test_a.py", "part")]
)
def test_a_rule_is_cut_only_if_every_written_file_is_covered(tmp_path, left_out, expected):
    files = {f"src/m{number}.py": "" for number in range(40)} | {left_out: ""}
    config = project(f"[tool.mypy]\nstrict = true\nexclude = '{left_out}'")
    assert outcome(tmp_path, "Use type hints", files | config) == expected


STYLELINT = {".stylelintrc.json": "{}"}


@pytest.mark.parametrize(
    ("rule", "files", "expected"),
    [
        ("Take colours from the theme (enforced by Stylelint)", STYLELINT, "part"),
        ("Most conventions are enforced by Stylelint, so never restate them", STYLELINT, ""),
        ("Take colours from the theme. The linter will reject raw values", STYLELINT, "part"),
        ("Take colours from the theme (enforced by Stylelint)", {".eslintrc.json": "{}"}, ""),
        ("Take colours from the theme; Stylelint does not enforce this", STYLELINT, ""),
        ("Formatting is enforced by Stylelint", STYLELINT, ""),
        ("Never push to main (blocked by pre-commit)", hook("no-commit-to-branch"), ""),
        ("American spelling, enforced by `misspell`", {"Makefile": "lint:\n\tmisspell ."}, "part"),
        ("American spelling, enforced by `misspell`", {}, ""),
        ("Never set state in an effect (enforced by `hooks/no-set-state`)", {".eslintrc.json": "{}"}, "part"),
        ("Never use `any` (enforced by ESLint)", flat("export default {rules: {'no-var': 2}}"), ""),
    ],
)
def test_a_line_that_says_which_tool_enforces_it(tmp_path, rule, files, expected):
    assert outcome(tmp_path, rule, files | {"src/a.ts": ""}) == expected


def test_a_package_that_agrees_rules_out_a_conflict(tmp_path):
    files = {".prettierrc": "{}", "old/.prettierrc": "semi: false", "old/a.ts": ""}
    assert outcome(tmp_path, "No semicolons", files | {f"src/{n}.ts": "" for n in range(30)}) == ""


def test_the_part_to_drop_leaves_out_what_no_tool_checks(tmp_path):
    files = {"AGENTS.md": "- Never use `any` or decorators\n", "a.ts": "", **biome()}
    (finding,) = audit(repo_with(tmp_path, files), CHECKS).findings
    assert finding.fix.startswith('Drop "Never use `any`",')


def test_a_repository_with_no_code_yet(tmp_path):
    assert outcome(tmp_path, "No semicolons", {".prettierrc": "{}"}) == "conflict"


@pytest.mark.parametrize(
    ("path", "header", "count"),
    [
        ("web/AGENTS.md", "", 1),
        ("api/AGENTS.md", "", 0),
        (".claude/rules/a.md", "---\npaths: ['**/*.ts']\n---\n", 1),
        (".cursor/rules/a.mdc", "---\nglobs: *.py\n---\n", 0),
        (".claude/rules/python.md", "", 0),
        (".claude/skills/a/SKILL.md", "Copy `app/main.ts` to `app/lib/`.\n\n", 0),
        (".claude/skills/a/SKILL.md", "Keep `web/a.ts` like `api/a.py`.\n\n", 1),
    ],
)
def test_reach(tmp_path, path, header, count):
    repo = repo_with(tmp_path, MIXED | {path: f"{header}- Use double quotes\n"})
    assert len(audit(repo, CHECKS).findings) == count


def test_a_partly_redundant_line_names_the_part_to_drop(tmp_path):
    files = {
        "AGENTS.md": "- Double quotes, small modules\n",
        "a.ts": "",
        ".prettierrc": "\nsingleQuote: false",
    }
    (finding,) = audit(repo_with(tmp_path, files), CHECKS).findings
    assert finding.fix.startswith('Drop "Double quotes"') and not finding.cuts
    assert (finding.evidence[0].path, finding.evidence[0].line) == (".prettierrc", 2)


KEYS = sorted(
    words("""
    extends overrides rules files options linter formatter javascript compilerOptions references
    path plugins categories linters settings enable repos hooks id args Enabled inherit_from include
    includes indent max-len quotes naming-convention no-restricted-imports semi useTabs preset style
    level eslintConfig prettier assist actions domains exclusions presets issues AllCops Include analyzer
    BasedOnStyle Language extend included line_length Checks CheckOptions key value active MaxLineLength
    maxLineLength language
""")
)
DATA = st.recursive(
    st.sampled_from([None, True, 2, 0.5, "", "error", "**", "{[", "./x", *KEYS[:4]]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=8),
    max_leaves=30,
)
CONFIGS = sorted(
    words("""
    .prettierrc .oxfmtrc.json biome.json .eslintrc.json .oxlintrc.json tsconfig.json package.json
    pint.json pyrightconfig.json .golangci.yml .rubocop.yml .clang-format .swift-format
    .swiftlint.yml analysis_options.yaml .pre-commit-config.yaml .clang-tidy detekt.yml .credo.exs phpcs.xml
""")
)


@given(DATA)
def test_values_of_any_type_give_well_formed_settings(tmp_path_factory, data):
    repo = repo_with(tmp_path_factory.mktemp("repo"), dict.fromkeys(CONFIGS, json.dumps(data)))
    for language, suffixes in SUFFIXES.items():
        for setting in settings_for(repo, f"src/a{suffixes[0]}", language):
            assert isinstance(setting.value, int | str) and setting.origin.evidence(repo).path in CONFIGS


SCRIPT = sorted(
    words("""
    [ ] { } ( ) , ... a . ; `x${a}` 'semi' : rules require('./eslint.config.js') => new /**/
""")
)


@given(st.lists(st.sampled_from(SCRIPT), max_size=12).map(" ".join))
def test_a_script_with_no_rules_enforces_none(tmp_path_factory, text):
    files = {"eslint.config.js": f"const a = [a, ...a, {{ ...a }}];\nexport default {text}"}
    assert not settings_for(repo_with(tmp_path_factory.mktemp("repo"), files), "a.ts", "typescript")


@pytest.mark.parametrize(("plugin", "expected"), [("@typescript-eslint", "cut"), ("import", "")])
def test_a_rule_of_the_same_name_in_another_plugin_backs_nothing(tmp_path, plugin, expected):
    config = flat(f"export default [{{files: ['**/*.ts'], rules: {{'{plugin}/no-namespace': 'error'}}}}];")
    assert outcome(tmp_path, "No TypeScript namespaces", config | {"src/a.ts": ""}) == expected


SINGLE = {".prettierrc": '{"singleQuote": true}', "web/tide.ts": ""}


@pytest.mark.parametrize(
    ("text", "files", "count"),
    [
        ("# Dart tools for the editor: agent guide\n\n## Style\n\n- Single quotes", SINGLE, 1),
        ("# Dart style guide\n\n- Use single quotes for strings", SINGLE, 0),
        ("## Style\n\n- React: single quotes", SINGLE | {"react/emoji.go": ""}, 1),
        (
            "## Style\n\n- Match the behavior of TypeScript's strict mode",
            {"tsconfig.json": '{"compilerOptions": {"strict": true}}', "a.ts": ""},
            0,
        ),
    ],
)
def test_a_name_nearby_limits_a_rule_only_when_it_is_about_the_rule(tmp_path, text, files, count):
    assert len(audit(repo_with(tmp_path, {"AGENTS.md": text, **files}), CHECKS).findings) == count


NO_LAYOUT = "@vue/eslint-config-prettier/skip-formatting"
VITE = "import { defineConfig } from 'vite-plus'; export default defineConfig(%s)"


@pytest.mark.parametrize(
    ("rule", "files", "expected"),
    [
        ("No semicolons", {"vite.config.ts": VITE % "{fmt: {semi: false}}"}, "cut"),
        ("No semicolons", {"vite.config.ts": VITE % "{}"}, ""),
        (NO_ANY, flat("import nuxt from './.nuxt/eslint.config.mjs'; export default nuxt()"), "cut"),
        (NO_ANY, flat(f"import off from '{NO_LAYOUT}'; export default [ts.configs.recommended, off]"), "cut"),
        ("No `console.log`", {"vite.config.ts": VITE % "{lint: {rules: {'no-console': 'error'}}}"}, "cut"),
        (
            "No semicolons",
            {"Makefile": "fmt:\n\tprettier --config a/p.json .", "a/p.json": '{"semi": false}'},
            "cut",
        ),
    ],
)
def test_options_outside_the_usual_file(tmp_path, rule, files, expected):
    assert outcome(tmp_path, rule, files | {"src/code.ts": ""}) == expected


def test_a_rule_late_in_an_item_is_reported_on_its_own_line(tmp_path):
    text = "## Style\n\n- Let the editor tidy up on save.\n  Use single quotes.\n"
    (finding,) = audit(repo_with(tmp_path, {"AGENTS.md": text, **SINGLE}), CHECKS).findings
    assert (finding.line, finding.cuts) == (4, ())


EXPLANATION = """## Code quality

- The stubs of our array library use a newer alias syntax that mypy rejects on old interpreters, which is why
  the target sits two releases above the floor, and why a separate matrix of jobs exercises the oldest
  interpreter."""


@pytest.mark.parametrize("text", [EXPLANATION, "## Key files\n\n- `.editorconfig` (file-scoped namespaces)"])
def test_a_description_is_no_rule(tmp_path, text):
    files = {"mypy.ini": "[mypy]", ".editorconfig": "[*]\ncsharp_style_namespace_declarations = file_scoped"}
    assert not audit(
        repo_with(tmp_path, {"AGENTS.md": text, "a.py": "", "a.cs": "", **files}), CHECKS
    ).findings


def test_clang_format_takes_values_in_quotes(tmp_path):
    files = {".clang-format": "DisableFormat: 'false'\nIndentWidth: '4'", "src/a.cpp": ""}
    assert outcome(tmp_path, "Indent with 4 spaces", files) == "cut"
