"""Tools and rules that are resolved only in part. Their duplicates are reported, and never pruned."""

import json

import pytest

from ctxaudit.toolchain.linters.topics import SUFFIXES
from tests.linters.test_tools import outcome
from tests.support import findings_of


def editor(*lines):
    return {".editorconfig": "\n".join(("[*.cs]", *lines))}


def merging(level):
    return {"rustfmt.toml": f"imports_granularity = '{level}'", "rust-toolchain": "nightly"}


def go(text):
    return {".golangci.yml": f"version: '2'\nlinters: {text}"}


def upon_defaults(value):
    return {"build.gradle.kts": f"detekt {{ buildUponDefaultConfig = {value} }}", "detekt.yml": "naming: {}"}


def restricting(selector):
    ban = {"selector": selector, "message": "Use readClock() instead."}
    return {".eslintrc.json": json.dumps({"rules": {"no-restricted-syntax": ["error", ban]}})}


NOW = "CallExpression[callee.object.name='Date'][callee.property.name='now']"
STYLECOP = {"a.csproj": '<PackageReference Include="StyleCop.Analyzers" />'}
DOCUMENTED = "<GenerateDocumentationFile>true</GenerateDocumentationFile>"
FIELDS = editor(
    "dotnet_naming_rule.a.severity = warning",
    "dotnet_naming_rule.a.symbols = b",
    "dotnet_naming_rule.a.style = c",
    "dotnet_naming_symbols.b.applicable_kinds = field",
    "dotnet_naming_style.c.capitalization = camel_case",
)
GOOGLE = {"build.gradle": "spotless { java { googleJavaFormat() } }"}
READABILITY = "dotnet_analyzer_diagnostic.category-StyleCop.CSharp.ReadabilityRules"
EXPLAINED = "{nolintlint: {require-explanation: true}}"
KTLINT = {"build.gradle.kts": "ktlint"}
PASCAL_CONSTANTS = "[*.kt]\nktlint_property_naming_constant_naming = pascal_case"
NAMING = "CheckOptions: {readability-identifier-naming.ClassCase: CamelCase}"
CONSTANTS = """
Checks: readability-*
CheckOptions:
  - {key: readability-identifier-naming.ConstantCase, value: CamelCase}
  - {key: readability-identifier-naming.ConstantPrefix, value: k}
"""
CREDO = {"mix.exs": '[{:credo, "~> 1.7"}]'}
WIDTH = "Credo.Check.Readability.MaxLineLength"
PREDICATES, CHECK = "Predicate functions end with `?`", "Credo.Check.Readability.PredicateFunctionNames"
DETEKT = {"build.gradle.kts": 'plugins { id("io.gitlab.arturbosch.detekt") }'}
PSR = '<ruleset><rule ref="PSR12">%s</rule></ruleset>'
TABS = (
    r'<module name="Checker"><module name="RegexpSingleline"><property name="format" value="^\t* "/></module>'
    "</module>"
)
CONVENTION = "build-logic/src/main/kotlin/style.gradle.kts"
CLIPPY = {"Cargo.toml": "", "Makefile": "lint:\n\tcargo clippy -- -D warnings -D clippy::unwrap_used"}
ALLOWED = "[lints.clippy]\nunwrap_used = 'allow'"
HOOKS = "repos: [{repo: local, hooks: [{id: trailing-whitespace, exclude: %s}]}]"
BANS = {"a.csproj": "BannedApiAnalyzers", "BannedSymbols.txt": "P:System.DateTime.Now; Ask the clock"}
ALLMAN = "csharp_new_line_before_open_brace = "
CASTS = {"analysis_options.yaml": "analyzer: {language: {strict-casts: true}}"}
CASES = [
    ("rust", "Hash maps of the standard library are banned by `clippy.toml`", {"clippy.toml": ""}, True),
    ("go", "No magic numbers", {".github/.golangci.yml": "linters: {enable: [mnd]}"}, True),
    ("dart", "The analysis has strict-casts on", CASTS, True),
    ("dart", "Suppress strict-casts in generated code", CASTS, False),
    ("python", "**Why:** there is no logger, so a bare `except` is never noticed", {"ruff.toml": ""}, False),
    ("python", "Checks import order", {"ruff.toml": "lint.select = ['I']"}, False),
    ("csharp", "Never use `DateTime.Now`", BANS, True),
    ("csharp", "Never use `DateTime.Now`", BANS | {"a.csproj": ""}, False),
    ("csharp", "Allman braces", editor(f"{ALLMAN}types, methods, control_blocks"), True),
    ("csharp", "Allman braces", editor(f"{ALLMAN}types"), False),
    (
        "ruby",
        "Call private methods in no test (enforced by `Shop/NoPrivateCalls`)",
        {".rubocop.yml": ""},
        True,
    ),
    (
        "ruby",
        "Pad the inside of hashes, per `Layout/SpaceInsideHashLiteralBraces`",
        {".rubocop.yml": ""},
        True,
    ),
    ("ruby", "Pad the inside of hashes, per `Layout/SpaceInsideHashLiteralBraces`", {}, False),
    ("php", "Follow PSR-12", {"ecs.php": "->withPreparedSets(psr12: true)"}, True),
    ("php", "[PSR-12](https://example.org/psr)", {"ecs.php": "->withPreparedSets(psr12: true)"}, False),
    ("python", "Don't raise a bare Exception", {"ruff.toml": ""}, False),
    ("python", "Sort imports: `ruff check --fix .`", {"ruff.toml": "lint.select = ['I']"}, False),
    ("c", "CamelCase for classes", {".clang-tidy": f"Checks: readability-*\n{NAMING}"}, True),
    ("c", "CamelCase for classes", {".clang-tidy": f"Checks: bugprone-*\n{NAMING}"}, False),
    ("c", "snake_case for classes", {".clang-tidy": f"Checks: readability-*\n{NAMING}"}, False),
    ("c", "`kRetryLimit` for constants", {".clang-tidy": CONSTANTS}, True),
    ("c", "Prefer `nullptr` over `NULL`", {".clang-tidy": "Checks: '-*,modernize-*'"}, True),
    ("c", "Prefer `nullptr` over `NULL`", {".clang-tidy": "Checks: '*,-modernize-use-nullptr'"}, False),
    ("c", "Follow the Google C++ style guide", {".clang-format": "BasedOnStyle: Google"}, True),
    ("c", "Follow the Google C++ style guide", {".clang-format": "BasedOnStyle: LLVM"}, False),
    ("elixir", PREDICATES, CREDO, True),
    ("elixir", PREDICATES, {".credo.exs": "enabled: []"}, False),
    ("elixir", PREDICATES, {".credo.exs": f"disabled: [{{{CHECK}, []}}], extra: [{{{CHECK}, []}}]"}, False),
    ("php", "Keep imports sorted", {"ecs.php": "psr12: true"}, True),
    ("php", "Keep imports sorted", {"ecs.php": "psr12: true; withSkip([OrderedImportsFixer::class])"}, False),
    ("php", "Indent with 4 spaces", {"ecs.php": "psr12: true; withSpacing(indentation: 'tab')"}, False),
    ("php", "Full type coverage", {"phpstan.neon": "type_coverage:\n  return: 100\n  param: 100"}, True),
    ("php", "Full type coverage", {"phpstan.neon": "type_coverage:\n  return: 100\n  param: 30"}, False),
    ("java", "Every file needs a license header", {"pom.xml": "com.mycila license-maven-plugin"}, True),
    ("java", "Every file needs a license header", {"pom.xml": "com.mycila xmltool"}, False),
    ("rust", "Merge imports from the same crate", merging("Crate"), True),
    ("rust", "Merge imports from the same crate", merging("Module"), False),
    ("rust", "Merge imports from the same module", merging("Module"), True),
    ("java", "Indent with tabs", {"checkstyle.xml": TABS}, True),
    ("java", "Indent with tabs", {"checkstyle.xml": TABS.replace("RegexpSingleline", "Regexp")}, False),
    ("go", "Comment all exported functions", go("{enable: [revive]}"), True),
    ("go", "Comment all exported types", go("{enable: [revive], exclusions: {presets: [comments]}}"), False),
    ("typescript", "Never call `Date.now()`", restricting(NOW), True),
    ("typescript", "Never call `Date.now()`", restricting(f"{NOW} > Literal"), False),
    ("typescript", "Use `readClock()` for the time", restricting(NOW), True),
    ("typescript", "Use `readFile()` for the time", restricting(NOW), False),
    ("elixir", PREDICATES, {"mix.exs": "[]"}, False),
    ("elixir", PREDICATES, {".credo.exs": f"checks: [{{{CHECK}, false}}]"}, False),
    ("elixir", PREDICATES, {".credo.exs": f"enabled: [], disabled: [{{{CHECK}, []}}]"}, False),
    ("elixir", PREDICATES, {"config/.credo.exs": f"enabled: [{{{CHECK}, []}}]"}, True),
    ("elixir", PREDICATES, {".credo.exs": f"extra: [{{{CHECK}, [priority: :low]}}]"}, False),
    ("elixir", "Max line length: 120", {".credo.exs": "strict: true"}, True),
    ("elixir", "Max line length: 120", CREDO, False),
    (
        "elixir",
        "Max line length: 90",
        {".credo.exs": f"[{{{WIDTH}, priority: :high, max_length: 90}}]"},
        True,
    ),
    (
        "elixir",
        "Max line length: 120",
        {".credo.exs": f"strict: true [{{{WIDTH}, max_length: most}}]"},
        False,
    ),
    ("elixir", "Max nesting depth 2", CREDO, True),
    ("elixir", "No trailing whitespace", CREDO, False),
    ("elixir", "No trailing whitespace", {".credo.exs": "strict: true"}, True),
    ("elixir", "No trailing whitespace", CREDO | {"Makefile": "lint:\n\tmix credo --strict\n"}, True),
    ("ruby", PREDICATES, {".rubocop.yml": ""}, True),
    ("ruby", PREDICATES, {".rubocop.yml": "Naming/PredicateName: {Enabled: false}"}, False),
    ("ruby", PREDICATES, {".rubocop.yml": "Naming/PredicatePrefix: {Enabled: false}"}, False),
    (
        "php",
        "Use short array syntax",
        {"pint.json": '{"rules": {"array_syntax": {"syntax": "short"}}}'},
        True,
    ),
    (
        "php",
        "Use short array syntax",
        {"pint.json": '{"rules": {"array_syntax": {"syntax": "long"}}}'},
        False,
    ),
    ("kotlin", "No magic numbers", DETEKT, True),
    ("kotlin", "No magic numbers", upon_defaults("true"), True),
    ("kotlin", "No magic numbers", upon_defaults("false"), False),
    ("kotlin", "No magic numbers", DETEKT | {"detekt.yml": "naming: {active: true}"}, False),
    (
        "kotlin",
        "Max line length: 140",
        {"detekt.yml": "style: {MaxLineLength: {active: true, maxLineLength: 140}}"},
        True,
    ),
    (
        "kotlin",
        "No wildcard imports",
        {"detekt.yml": "style: {active: false, WildcardImport: {active: true}}"},
        False,
    ),
    ("kotlin", "Remove unused imports", {CONVENTION: "spotless { kotlin { ktfmt() } }"}, True),
    ("php", "Follow PSR-12", {"phpcs.xml": PSR % ""}, True),
    ("php", "Line length: 120", {"phpcs.xml": PSR % ""}, True),
    ("php", "Line length: 120", {"phpcs.xml": PSR % '<exclude name="Generic.Files"/>'}, False),
    ("java", "Indent with tabs", {CONVENTION: 'checkstyle("house.xml")', "tool/house.xml": TABS}, True),
    ("java", "Indent with tabs", {"tool/house.xml": TABS}, False),
    ("java", "No wildcard imports", {"pom.xml": "checkstyle <a>google_checks.xml</a>"}, True),
    ("rust", "Never call `.unwrap()`", CLIPPY, True),
    ("rust", "Never call `.unwrap()`", CLIPPY | {"Cargo.toml": ALLOWED}, False),
    ("rust", "Always collapse if statements", CLIPPY, True),
    ("rust", "Always collapse if statements", {"Cargo.toml": ""}, False),
    ("swift", "Keep imports sorted", {".swiftformat": "--indent 4"}, True),
    ("swift", "Keep imports sorted", {".swiftformat": "--disable sortImports"}, False),
    ("swift", "Never force unwrap", {".swift-format": '{"rules": {"NeverForceUnwrap": true}}'}, True),
    ("swift", "Never force unwrap", {".swift-format": "{}"}, False),
    ("go", "Do not add `tc := tc` to subtests", go("{enable: [copyloopvar]}"), True),
    ("go", "Do not add `tc := tc` to subtests", go("{}"), False),
    ("go", "No trailing whitespace", {".pre-commit-config.yaml": HOOKS % "docs/"}, True),
    ("go", "No trailing whitespace", {".pre-commit-config.yaml": HOOKS % "src/"}, False),
    ("go", "Prefer explicit error handling", go("{}"), False),
    ("csharp", "Avoid `this.`", editor("dotnet_style_qualification_for_field = false:error"), True),
    ("csharp", "Avoid `this.`", editor("dotnet_style_qualification_for_field = true:error"), False),
    ("csharp", "Avoid `this.`", editor("dotnet_style_qualification_for_field = false:silent"), False),
    ("csharp", "File-scoped namespaces", editor("csharp_style_namespace_declarations = file_scoped"), True),
    ("csharp", "File-scoped namespaces", editor("csharp_style_namespace_declarations = block_scoped"), False),
    ("csharp", "camelCase for private fields", FIELDS, True),
    ("csharp", "Prefix private fields with `_`", FIELDS, False),
    ("csharp", "No `#region`", STYLECOP, True),
    ("csharp", "No `#region`", STYLECOP | editor("dotnet_diagnostic.SA1124.severity = none # ok"), False),
    ("csharp", "No `#region`", STYLECOP | editor(f"{READABILITY}.severity = none"), False),
    ("csharp", "Document all public APIs", {"a.csproj": DOCUMENTED}, True),
    ("csharp", "Document all public APIs", {"a.csproj": f"{DOCUMENTED}<NoWarn>1591</NoWarn>"}, False),
    ("go", "Error strings are lowercase", go("{}"), True),
    ("go", "Error strings are lowercase", go("{settings: {staticcheck: {checks: [all, -ST*]}}}"), False),
    ("go", "No `init()` functions", go("{enable: [gochecknoinits]}"), True),
    ("go", "No `init()` functions", go("{}"), False),
    ("go", "Use US English spelling", go("{enable: [misspell], settings: {misspell: {locale: US}}}"), True),
    ("go", "Use US English spelling", go("{enable: [misspell]}"), False),
    ("go", "Give `//nolint` a reason", go("{enable: [nolintlint]}"), False),
    ("go", "Give `//nolint` a reason", go(f"{{enable: [nolintlint], settings: {EXPLAINED}}}"), True),
    ("kotlin", "Constants are UPPER_SNAKE_CASE", KTLINT, True),
    ("kotlin", "Constants are UPPER_SNAKE_CASE", KTLINT | {".editorconfig": PASCAL_CONSTANTS}, False),
    ("kotlin", "Constants are UPPER_SNAKE_CASE", {"build.gradle": "id 'org.jmailen.kotlinter'"}, True),
    ("go", "**nestif**: Avoid deeply nested conditions", go("{enable: [nestif]}"), True),
    ("go", "**nestif**: Avoid deeply nested conditions", go("{}"), False),
    ("go", "Turn repeated strings into constants (`goconst`)", go("{enable: [goconst]}"), True),
    ("go", "gosec: suppress false positives with a reason", go("{enable: [gosec]}"), False),
    ("dart", "Page width: 80 characters", {"analysis_options.yaml": ""}, True),
    ("dart", "Make constructors const, or the analyzer will complain", {"analysis_options.yaml": ""}, True),
    ("dart", "Make constructors const, or the analyzer will complain", {}, False),
    ("go", "Handle errors explicitly", {"Makefile": "lint:\n\tgolangci-lint run"}, True),
    ("go", "Follow standard Go formatting", {"Makefile": "fmt:\n\tgofmt -w ."}, True),
    ("go", "Follow standard Go conventions", {"Makefile": "fmt:\n\tgofmt -w ."}, False),
    ("java", "Remove unused imports", GOOGLE, True),
    ("java", "Follow Google Java Style", GOOGLE, True),
    ("java", "Indent with 4 spaces", GOOGLE, False),
    ("java", "Remove unused imports", {"build.gradle": "spotless {\n// removeUnusedImports()\n}"}, False),
    ("java", "Utility classes are final (enforced by Checkstyle)", {"pom.xml": "checkstyle-plugin"}, True),
    ("java", "Utility classes are final (enforced by Checkstyle)", {"pom.xml": ""}, False),
    ("java", "Utility classes are final (enforced by PMD)", {"build.gradle": "", "pom.xml": "pmd"}, True),
    ("java", "Add the license header", {"pom.xml": "apache-rat-plugin", "src/pom.xml": ""}, True),
    ("go", "Return the error last", go("{enable: [revive]}"), True),
    ("go", "Error variables: ErrXxx", go("{enable: [revive]}"), True),
    ("python", "No f-strings without placeholders", {"ruff.toml": ""}, True),
    ("javascript", "No unused parameters", {".eslintrc.yml": "rules: {no-unused-vars: 2}"}, True),
    (
        "javascript",
        "No unused parameters",
        {".eslintrc.yml": "rules: {no-unused-vars: [2, args: none]}"},
        False,
    ),
    ("go", "Replace `interface{}` with `any`", go("{enable: [modernize]}"), True),
    ("ruby", "Never list test gems in the gemspec (RuboCop rule)", {".rubocop.yml": ""}, True),
    ("ruby", "Never list test gems in the gemspec (RuboCop rule)", {}, False),
    ("scala", "Line length: 100", {".scalafmt.conf": "maxColumn = 100"}, True),
    ("scala", "Line length: 100", {".scalafmt.conf": "version = 3"}, False),
    ("elixir", "Line length: 120", {".formatter.exs": "[line_length: 120]"}, True),
    ("ruby", "Prefer guard clauses", {".rubocop.yml": ""}, True),
    ("ruby", "Prefer guard clauses", {".rubocop.yml": "Style/GuardClause: {Enabled: false}"}, False),
    ("swift", "Keep files under 500 lines", {".swiftlint.yml": "opt_in_rules: []"}, True),
    ("swift", "Keep files under 500 lines", {".swiftlint.yml": "file_length: 800"}, False),
    ("rust", "Every file starts with the license header", {".licenserc.yaml": ""}, True),
    ("rust", "Every file starts with the license header", {}, False),
]


@pytest.mark.parametrize(("language", "rule", "files", "is_reported"), CASES)
def test_tool(tmp_path, language, rule, files, is_reported):
    assert outcome(tmp_path, rule, files | {f"src/code{SUFFIXES[language][0]}": ""}) == "part" * is_reported


@pytest.mark.parametrize(("encoding", "count"), [("utf-8", 1), ("utf-16", 0)])
def test_settings_that_cannot_be_read_are_not_taken_for_the_defaults(tmp_path, encoding, count):
    files = {"AGENTS.md": "Use single quotes.\n", "a.js": "", ".prettierrc": "{}".encode(encoding)}
    assert len(findings_of("linter-conflict", tmp_path, files)) == count
