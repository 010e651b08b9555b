"""File precedence, presets, groups and exclusions, as each real tool or its source has them."""

import pytest

from ctxaudit.toolchain.linters.topics import SUFFIXES
from tests.linters.test_tools import NO_ANY, biome, hook, outcome, project
from tests.support import findings_of


def golangci(text):
    return {".golangci.yml": text}


def depguard(files):
    rule = f"{{files: ['{files}'], deny: [{{pkg: io/ioutil}}]}}"
    return golangci(f"linters: {{enable: [depguard], settings: {{depguard: {{rules: {{a: {rule}}}}}}}}}")


def crate(manifest="", root=""):
    return {"Cargo.toml": manifest, "src/lib.rs": root}


def rubocop(text):
    return {".rubocop.yml": text}


def ktlint(text):
    return {"build.gradle.kts": "ktlint()", ".editorconfig": f"[*.kt]\n{text}"}


def module(name, **properties):
    own = "".join(f"<property name='{key}' value='{value}'/>" for key, value in properties.items())
    return checkstyle(f"<module name='{name}'>{own}</module>")


def revive(options):
    linters = f"{{default: none, enable: [revive], settings: {{revive: {options}}}}}"
    return {".golangci.yml": f"version: '2'\nlinters: {linters}"}


def checkstyle(text):
    return {"checkstyle.xml": f"<module name='Checker'>{text}</module>".replace("'", '"')}


def dart(analyzer):
    return {"analysis_options.yaml": f"linter: {{rules: [avoid_print]}}\nanalyzer: {analyzer}"}


def depends(name, version):
    return {"package.json": f'{{"dependencies": {{"{name}": "{version}"}}}}'}


SORTED, UNUSED, CHECKED = "Keep imports sorted", "No unused imports", "Always check errors"
INDEX_KEYS, CONTEXT_FIRST = "Never use the array index as a key", "`context.Context` is the first parameter"
BAN = {"clippy.toml": "disallowed-methods = ['std::env::var']"}
GROUPED = {"rustfmt.toml": "group_imports = 'StdExternalCrate'"}
FLOATING = '"rules": {"typescript/no-floating-promises": "error"}'
HEADER = "Include the license header"
VISIBILITY = "Use explicit visibility modifiers"
CASES = {
    "python": [
        (UNUSED, {".flake8": "[flake8]", "setup.cfg": "[flake8]\nignore = F401"}, ""),
        (UNUSED, {".flake8": "[flake8]\nper-file-ignores = src/*: E501, F401"}, ""),
        (UNUSED, {".flake8": "[flake8]\nper-file-ignores = __init__.py:F401"}, "cut"),
        (UNUSED, hook("flake8") | project("[tool.flake8]\nignore = ['F401']"), ""),
        (UNUSED, hook("flake8", "--config=tools/lint.ini"), ""),
        ("snake_case for functions", {".flake8": "[flake8]"} | project("# pep8-naming"), ""),
        ("Keep cyclomatic complexity under 10", {".flake8": "[flake8]\nmax-complexity = 10"}, "cut"),
        ("Keep cyclomatic complexity under 10", {".flake8": "[flake8]\nmax-complexity = 10\nselect = E"}, ""),
        (UNUSED, {".pylintrc": "[MAIN]\ndisable = variables"}, ""),
        (UNUSED, {".pylintrc": "[MAIN]\nenable = W0611\ndisable = w0611"}, ""),
        (UNUSED, {".pylintrc": "[MAIN]\nenable = W\ndisable = all"}, "cut"),
        (UNUSED, {"setup.cfg": "[pylint.main]\ndisable = W0611"} | hook("pylint"), ""),
        ("Line length: 90", {".pylintrc": "[FORMAT]\nmax-line-length = 90 ; wide"}, "cut"),
        (SORTED, {"setup.cfg": "[tool:isort]\nprofile = black"}, "cut"),
    ],
    "typescript": [
        (NO_ANY, biome(files={"includes": ["src"]}), ""),
        (NO_ANY, biome(files={"includes": ["!dist"]}), ""),
        (NO_ANY, biome(files={"includes": ["!dist"]}, extends=["ultracite"]), "cut"),
        (INDEX_KEYS, biome() | depends("react", "^19.0.0"), "cut"),
        (INDEX_KEYS, biome(linter={"domains": {"react": "none"}}) | depends("react", "^19.0.0"), ""),
        ("Never use `@ts-ignore`", biome() | depends("@biomejs/biome", "2.1.4"), ""),
        ("Never use `@ts-ignore`", biome() | depends("@biomejs/biome", "2.2.0"), "cut"),
        ("Indent with 4 spaces", biome(formatter={"indentStyle": "space", "indentSize": 4}), "cut"),
        (
            "Line length: 80",
            biome(formatter={"useEditorconfig": True}) | {".editorconfig": "[*]\nmax_line_length = 100"},
            "",
        ),
        (
            "Line length: 120",
            biome(
                javascript={"formatter": {"lineWidth": 100}},
                overrides=[{"includes": ["src/**"], "formatter": {"lineWidth": 120}}],
            ),
            "cut",
        ),
        (SORTED, biome(assist={"actions": {"source": {"recommended": False}}}), ""),
        (INDEX_KEYS, {".oxlintrc.json": '{"rules": {"react/no-array-index-key": "error"}}'}, ""),
        ("No floating promises", {".oxlintrc.json": f"{{{FLOATING}}}"}, ""),
        (
            "No floating promises",
            {".oxlintrc.json": f'{{{FLOATING}, "options": {{"typeAware": true}}}}'},
            "cut",
        ),
        (
            "No unused variables",
            {
                ".oxlintrc.json": '{"extends": ["./a.json"]}',
                "a.json": '{"categories": {"correctness": "off"}}',
            },
            "",
        ),
    ],
    "go": [
        ("No dot imports", revive("{}"), "cut"),
        ("No dot imports", revive("{severity: error}"), ""),
        ("No dot imports", revive("{rules: [{name: dot-imports, exclude: [TEST]}]}"), "part"),
        ("Error strings are lowercase", revive("{}"), ""),
        ("Never import `io/ioutil`", depguard("!$test"), "cut"),
        ("Never import `io/ioutil`", depguard("$test"), ""),
        (CHECKED, golangci("version: '2'") | {".golangci.toml": "linters.default = 'none'"}, ""),
        (CHECKED, golangci("linters: {presets: [style]}"), ""),
        (CHECKED, golangci("linters: {presets: [bugs]}"), "part"),
        (CHECKED, golangci("linters: {fast: true}"), ""),
        (CHECKED, golangci("issues: {exclude-dirs: [src]}"), ""),
        (CHECKED, golangci("linters: {exclusions: {rules: [{path: src/, linters: [errcheck]}]}}"), ""),
        (CHECKED, golangci("linters: {exclusions: {rules: [{path: _test, linters: [errcheck]}]}}"), "part"),
        (CHECKED, golangci("linters: {exclusions: {rules: [{text: Close, linters: [errcheck]}]}}"), "part"),
        ("Line length: 120", golangci("linters: {default: fast}"), "cut"),
        (
            "Line length: 120",
            golangci("{version: '2', linters: {enable: [lll]}, linters-settings: {lll: {line-length: 90}}}"),
            "cut",
        ),
        (CONTEXT_FIRST, golangci("linters: {default: all}"), "cut"),
        (
            CONTEXT_FIRST,
            golangci(
                "linters: {enable: [revive], settings: {revive: {enable-all-rules: true, rules: [{}]}}}"
            ),
            "cut",
        ),
    ],
    "rust": [
        (UNUSED, crate("[lints.rust]\nunused = 'allow'"), ""),
        (
            UNUSED,
            crate("[lints.rust]\nunused_imports = 'warn'\nunused = {level = 'allow', priority = -1}"),
            "cut",
        ),
        (UNUSED, crate(root="#![allow(warnings)]"), ""),
        (UNUSED, crate(root='#![expect(unused_imports, reason = "generated (for now)")]'), ""),
        ("snake_case for functions", crate(root="#![allow(nonstandard_style)]"), ""),
        ("No wildcard imports", crate("[lints.clippy]\npedantic = 'warn'"), "cut"),
        ("Never use `std::env::var`", crate("[lints.clippy]\ndisallowed_methods = 'allow'") | BAN, ""),
        ("Never use `std::env::var`", crate() | BAN | {".clippy.toml": ""}, ""),
        ("Line length: 120", {"rustfmt.toml": "max_width = 90", ".rustfmt.toml": "max_width = 120"}, "cut"),
        (SORTED, GROUPED, ""),
        (SORTED, GROUPED | {"Makefile": "fmt:\n\tcargo +nightly fmt"}, "cut"),
    ],
    "ruby": [
        ("Document all public functions", {".rubocop.yml": ""}, ""),
        ("Use single quotes", rubocop("# The defaults."), "cut"),
        ("Use single quotes", rubocop("AllCops: {Exclude: ['src/**/*']}"), ""),
        ("Use single quotes", rubocop("Style/StringLiterals: {Include: ['lib/**/*']}"), ""),
        ("Use single quotes", rubocop("AllCops: {DisabledByDefault: true}"), ""),
        (
            "Line length: 90",
            rubocop("AllCops: {DisabledByDefault: true}\nLayout/LineLength: {Max: 90}"),
            "cut",
        ),
        ("Line length: 140", rubocop("Metrics/LineLength: {Max: 140}"), "cut"),
        ("Indent with tabs", rubocop("Layout/IndentationStyle: {EnforcedStyle: tabs}"), "cut"),
    ],
    "c": [
        (
            "4-space indent",
            {".clang-format": "Language: C\nIndentWidth: 4\n---\nIndentWidth: 2\nLanguage: Cpp"},
            "cut",
        ),
        ("4-space indent", {".clang-format": "Language: JavaScript"}, ""),
        ("4-space indent", {".clang-format": "IndentWidth: 2", ".clang-format-ignore": "src/*"}, ""),
        (
            "Indent with tabs",
            {
                ".clang-format": "UseTab: Always",
                "src/.clang-format": "BasedOnStyle: InheritParentConfig\nIndentWidth: 4",
            },
            "part",
        ),
    ],
    "kotlin": [
        ("No wildcard imports", ktlint("ktlint = disabled"), ""),
        ("No wildcard imports", ktlint("ktlint_code_style = android_studio"), "part"),
        ("No wildcard imports", ktlint("ij_kotlin_packages_to_use_import_on_demand = io.ktor.**"), "part"),
        ("Line length: 140", ktlint("ktlint_code_style = ktlint_official"), "part"),
        ("End files with a newline", ktlint(""), "cut"),
        ("End files with a newline", ktlint("insert_final_newline = false"), ""),
    ],
    "java": [
        (
            "Line length: 95",
            checkstyle("<module name='LineLengthCheck'><property value='95' name='max'/></module>"),
            "cut",
        ),
        (
            "Line length: 80",
            checkstyle("<module name='LineLength'><property name='fileExtensions' value='xml'/></module>"),
            "",
        ),
        (
            "No star imports",
            checkstyle("<property name='severity' value='ignore'/><module name='AvoidStarImport'/>"),
            "",
        ),
        (
            "No star imports",
            {"checkstyle.xml": "<!DOCTYPE m [<!ENTITY a 'AvoidStarImport'>]><module name='&a;'/>"},
            "",
        ),
        (SORTED, checkstyle("<module name='CustomImportOrder'/>"), ""),
        (HEADER, module("Header", headerFile="a.txt"), "cut"),
        (HEADER, module("Header"), ""),
        (HEADER, module("RegexpHeader", fileExtensions="java"), ""),
        ("No empty catch blocks", module("EmptyCatchBlock"), "cut"),
        ("No empty catch blocks", module("EmptyCatchBlock", exceptionVariableName="expected"), "part"),
    ],
    "php": [
        (VISIBILITY, {".php-cs-fixer.php": "'modifier_keywords' => true"}, "cut"),
        (VISIBILITY, {".php-cs-fixer.php": "'visibility_required' => true"}, "cut"),
        (VISIBILITY, {".php-cs-fixer.php": "'@PSR12' => true"}, "cut"),
        (VISIBILITY, {".php-cs-fixer.php": "'@PSR12' => true, 'modifier_keywords' => false"}, ""),
        (VISIBILITY, {".php-cs-fixer.php": "'@PSR12' => true, 'visibility_required' => false"}, ""),
        (UNUSED, {"pint.json": '{"preset": "psr12"}'}, "cut"),
        (UNUSED, {"pint.json": '{"exclude": ["src"]}'}, ""),
        (UNUSED, {"pint.json": '{"extend": "a.json"}', "a.json": '{"preset": "empty"}'}, ""),
        (UNUSED, {".php-cs-fixer.php": "'@Symfony' => true, 'no_unused_imports' => false"}, ""),
        (UNUSED, {".php-cs-fixer.php": "// '@Symfony' => true,"}, ""),
        ("Always use curly braces", {".php-cs-fixer.php": "->setRules(['@PER-CS2.0' => true])"}, "cut"),
        (SORTED, {".php-cs-fixer.php": "'ordered_imports' => ['sort_algorithm' => 'none'],"}, ""),
        (
            "Always use `declare(strict_types=1);`",
            {"pint.json": '{"rules": {"declare_strict_types": {"strategy": "remove"}}}'},
            "",
        ),
    ],
    "swift": [
        (HEADER, {".swiftlint.yml": "opt_in_rules: [file_header]"}, ""),
        (
            HEADER,
            {".swiftlint.yml": "only_rules: [file_header]\nfile_header: {required_string: MIT}"},
            "part",
        ),
        ("4-space indent", {".swiftformat": "--indent 4\n[Tests]\n--filter Tests/**\n--indent 2"}, "cut"),
        ("4-space indent", {".swiftformat": "--indent 2\n--disable wrap, \\\n  indent"}, ""),
        ("4-space indent", {".swiftformat": "--indent 2\n--rules braces"}, ""),
        ("Indent with tabs", {".swiftformat": "--indent tab"}, "cut"),
        ("Line length: 140", {".swiftlint.yml": "line_length: [140, 200]"}, "part"),
        ("No trailing whitespace", {".swiftlint.yml": "included: [src]"}, "cut"),
        ("No trailing whitespace", {".swiftlint.yml": "included: [Sources]"}, ""),
        ("No trailing whitespace", {".swiftlint.yml": "parent_config: base.yml"}, ""),
    ],
    "dart": [
        ("No `print()`", dart("{errors: {avoid_print: ignore}}"), ""),
        ("No `print()`", dart("{exclude: ['src/**']}"), ""),
        ("No `print()`", dart("{exclude: ['**/*.g.dart']}") | {"src/code.g.dart": ""}, "cut"),
    ],
}


@pytest.mark.parametrize(
    ("language", "rule", "files", "expected"),
    [(language, *case) for language in CASES for case in CASES[language]],
)
def test_detail(tmp_path, language, rule, files, expected):
    assert outcome(tmp_path, rule, files | {f"src/code{SUFFIXES[language][0]}": ""}) == expected


@pytest.mark.parametrize(
    ("base", "expected"), [("@tsconfig/bun", "cut"), ("@electron-toolkit/tsconfig/tsconfig.web.json", "part")]
)
def test_a_strict_base_may_allow_implicit_any(tmp_path, base, expected):
    files = {"tsconfig.json": f'{{"extends": "{base}"}}', "src/code.ts": ""}
    assert outcome(tmp_path, "Use TypeScript strict mode", files) == expected


STARS = "<module name='AvoidStarImport'/>"


@pytest.mark.parametrize(
    ("rule", "files", "expected"),
    [
        ("No star imports", module("AvoidStarImport", allowStaticMemberImports="true"), "part"),
        ("No star imports", module("AvoidStarImport", allowStaticMemberImports="false"), "cut"),
        ("No star imports", module("AvoidStarImport", excludes="java.util"), "part"),
        ("Always use braces", module("NeedBraces", allowSingleLineStatement="true"), "part"),
        ("Always use braces", module("NeedBraces", tokens="LITERAL_IF"), "part"),
        ("Keep methods under 50 lines", module("MethodLength", max="50", countEmpty="false"), "part"),
        ("No star imports", checkstyle(f"{STARS}<module name='SuppressionFilter'/>"), "part"),
        ("No star imports", checkstyle(STARS) | {"pom.xml": "checkstyle", "src/test/T.java": ""}, "part"),
        ("No star imports", checkstyle(STARS) | {"build.gradle": "checkstyle", "src/test/T.java": ""}, "cut"),
    ],
)
def test_what_checkstyle_exempts_is_not_pruned(tmp_path, rule, files, expected):
    assert outcome(tmp_path, rule, files | {"src/main/A.java": ""}) == expected


@pytest.mark.parametrize("title", ["till development guide", "Notes"])
def test_a_line_that_repeats_the_configuration_beside_it_is_no_conflict(tmp_path, title):
    files = {
        "AGENTS.md": f"# {title}\n\n## Code style\n\n- No trailing commas\n",
        ".prettierrc": '{"trailingComma": "none"}',
        "packages/till/.prettierrc": "{}",
        "packages/till/src/a.ts": "",
    }
    assert not findings_of("linter-conflict", tmp_path, files)
    [finding] = findings_of("linter-duplicate", tmp_path, files)
    assert (finding.evidence[0].path, finding.cuts) == (".prettierrc", ())


@pytest.mark.parametrize("config", [".prettierrc", "biome.json"])
@pytest.mark.parametrize("rule", ["Opening brace on the same line", "Write `f(a, b)`, not `f(a,b)`"])
def test_what_a_formatter_does_with_no_option_is_reported_and_never_pruned(tmp_path, config, rule):
    files = {"AGENTS.md": f"## Style\n\n- {rule}\n", config: "{}", "src/a.ts": ""}
    assert [finding.cuts for finding in findings_of("linter-duplicate", tmp_path, files)] == [()]


def test_a_formatter_for_the_docs_has_no_say_in_a_language_that_it_does_not_know(tmp_path):
    files = {"AGENTS.md": "## Style\n\n- Brace on the same line\n", ".prettierrc": "{}", "lib/Till.pm": ""}
    assert not findings_of("linter-duplicate", tmp_path, files)
