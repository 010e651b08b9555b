"""What a lint rule enforces, told by its name alone, whichever tool has it.

A rule's options are not read here, so each counts only in part: it is reported, and never pruned.
"""

from collections.abc import Iterator, Mapping

from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T

_RULES: dict[Meaning, str] = {
    # Layout
    T.BRACES: """
        curly_braces_in_flow_control_structures readability-braces-around-statements
        MandatoryBracesIfStatements Generic.ControlStructures.InlineControlStructure RCS1001 RCS1007""",
    T.FINAL_NEWLINE: """
        end-of-file-fixer trailing_newline linebreakAtEndOfFile TrailingBlankLine NewLineAtEndOfFile
        PSR2.Files.EndFileNewline Layout/TrailingEmptyLines""",
    T.TRAILING_SPACE: """
        trailing-whitespace trailingSpace TrailingWhiteSpace TrailingWhitespace
        Squiz.WhiteSpace.SuperfluousWhitespace""",
    T.TRAILING_COMMAS: "trailingCommas add-trailing-comma trailing_comma_in_multiline",
    T.LICENSE_HEADER: """
        goheader AbsentOrWrongFileLicense header_comment IDE0073 add-license-header addlicense
        insert-license""",
    (T.LINE_ENDINGS, "lf"): "Generic.Files.LineEndings",
    (T.INDENT, "space"): "Generic.WhiteSpace.DisallowTabIndent forbid-tabs remove-tabs",
    (T.QUOTES, "single"): "double-quote-string-fixer",
    (T.QUOTES, "double"): "prefer_double_quotes",
    (T.SEMICOLONS, False): "DoNotUseSemicolons Semicolons semicolons trailing_semicolon",
    (T.STYLE_GUIDE, "psr12"): "PSR12",
    (T.STYLE_GUIDE, "wordpress"): "WordPress WordPress-Core WordPress-Extra",
    (T.STYLE_GUIDE, "rust names"): "non_snake_case",
    (T.STYLE_GUIDE, "pep8"): "pycodestyle autopep8",
    (T.STYLE_GUIDE, "idiomatic go"): "revive",
    idiom("modifier-order"): "ModifierOrder modifierOrder modifier_order",
    # Names
    (T.FUNCTION_NAMES, "camel"): "AlwaysUseLowerCamelCase FunctionNaming PSR1.Methods.CamelCapsMethodName",
    (T.FUNCTION_NAMES, "snake"): "FunctionNames",
    (T.VARIABLE_NAMES, "camel"): "AlwaysUseLowerCamelCase identifier_name VariableNaming",
    (T.VARIABLE_NAMES, "snake"): "VariableNames",
    (T.CLASS_NAMES, "pascal"): """
        TypeNamesShouldBeCapitalized type_name ClassNaming ModuleNames Squiz.Classes.ValidClassName
        ClassAndModuleCamelCase""",
    (T.TYPE_NAMES, "pascal"): "TypeNamesShouldBeCapitalized type_name ClassNaming",
    (T.CONSTANT_NAMES, "upper"): "Generic.NamingConventions.UpperCaseConstantName Naming/ConstantName",
    (T.CONSTANT_NAMES, "camel"): "constant_identifier_names",
    (T.FILE_NAMES, "snake"): "Naming/FileName",
    idiom("error-names"): "errname",
    idiom("predicate-names"): "PredicateFunctionNames PredicatePrefix",
    idiom("no-accessor-prefixes"): "AccessorMethodName",
    idiom("initialisms"): "var-naming",
    idiom("receiver-names"): "receiver-naming",
    # Imports
    T.IMPORT_ORDER: """
        OrderedImports sortImports sortedImports AliasOrder reorder-python-imports llvm-include-order
        SlevomatCodingStandard.Namespaces.AlphabeticallySortedUses""",
    T.UNUSED_IMPORTS: """
        UnusedImports pycln autoflake SlevomatCodingStandard.Namespaces.UnusedUses""",
    T.WILDCARD_IMPORTS: "WildcardImport",
    T.IMPORT_CYCLES: "noImportCycles misc-header-include-cycle",
    T.RELATIVE_IMPORTS: "no-relative-import-paths absolufy-imports",
    idiom("relative-imports"): "prefer_relative_imports",
    idiom("import-aliases"): "importas",
    idiom("usual-aliases"): "ICN001",
    idiom("no-namespace-imports"): "import/no-namespace noNamespaceImport",
    idiom("no-using-namespace"): "google-build-using-namespace",
    idiom("type-checking-imports"): "TC001 TC002",
    idiom("no-duplicate-imports"): "no-duplicate-imports import/no-duplicates",
    idiom("no-parent-imports"): "no-relative-parent-imports no-relative-import-paths",
    idiom("type-exports"): "consistent-type-exports",
    idiom("abstract-collections"): "UP035",
    # Types
    idiom("no-wrapper-types"): "no-unsafe-function-type no-wrapper-object-types ban-types",
    idiom("no-empty-types"): "no-empty-object-type no-empty-interface",
    idiom("inferred-types"): "no-inferrable-types noInferrableTypes",
    T.DECLARED_STRICTNESS: """
        Generic.PHP.RequireStrictTypes SlevomatCodingStandard.TypeHints.DeclareStrictTypes""",
    T.TYPE_HINTS: "SlevomatCodingStandard.TypeHints.ParameterTypeHint",
    T.RETURN_TYPES: "useExplicitType SlevomatCodingStandard.TypeHints.ReturnTypeHint",
    T.EXPLICIT_API: "Squiz.Scope.MethodScope explicit_acl",
    T.NON_NULL: "NeverForceUnwrap UnsafeCallOnNullableType",
    T.CASTS: "as_conversions",
    idiom("no-const-enums"): "no-const-enum",
    idiom("any-alias"): "modernize use-any",
    idiom("typespecs"): "Specs",
    idiom("explained-type-errors"): "ban-ts-comment",
    idiom("coded-type-ignores"): "PGH003",
    # Errors
    T.EMPTY_CATCH: "empty_catches EmptyCatchBlock SuppressedException bugprone-empty-catch",
    T.BROAD_EXCEPT: "TooGenericExceptionCaught IllegalCatch CA1031 avoid_catches_without_on_clauses",
    T.THROWN_ERRORS: "useThrowOnlyError",
    T.FLOATING_PROMISES: "unawaited_futures",
    idiom("no-force-try"): "force_try NeverUseForceTry",
    idiom("safety-comments"): "undocumented_unsafe_blocks",
    idiom("errors-last"): "error-return",
    idiom("logged-exceptions"): "TRY400",
    # Comments
    T.DOCSTRINGS: """
        require-jsdoc pydocstyle interrogate AllPublicDeclarationsHaveDocumentation UndocumentedPublicFunction
        MissingJavadocMethod MissingJavadocType DocumentationMethod""",
    idiom("module-docs"): "ModuleDoc",
    idiom("error-docs"): "missing_errors_doc",
    idiom("no-todo"): "godox todo TagTODO ForbiddenComment TodoComment no-warning-comments FIX002",
    idiom("explained-suppressions"): """
        allow_attributes_without_reason eslint-comments/require-description
        @eslint-community/eslint-comments/require-description""",
    idiom("expect-over-allow"): "allow_attributes",
    # Idiom
    T.MAGIC_NUMBERS: """
        no_magic_numbers MagicNumber readability-magic-numbers cppcoreguidelines-avoid-magic-numbers""",
    T.UNUSED_PARAMETERS: """
        unparam unused-parameter misc-unused-parameters unusedArguments UnusedMethodArgument""",
    T.UNUSED_VARIABLES: "UselessAssignment",
    T.INTERPOLATION: "prefer_interpolation_to_compose_strings StringConcatenation flynt",
    T.NESTED_TERNARIES: "NestedTernaryOperator readability-avoid-nested-conditional-operator",
    T.ELSE_AFTER_RETURN: "readability-else-after-return",
    T.EXHAUSTIVE_SWITCHES: "exhaustive exhaustive_cases useExhaustiveSwitchCases",
    T.SHADOWED_BUILTINS: "predeclared",
    T.FOR_EACH: "ReplaceForEachWithForLoop preferForLoop",
    idiom("no-debug-calls"): "dbg_macro Dbg IoInspect IExPry Lint/Debugger debug-statements T100",
    idiom("no-globals"): "gochecknoglobals GlobalVars cppcoreguidelines-avoid-non-const-global-variables",
    idiom("no-self"): "RedundantSelf redundantSelf unnecessary_this",
    idiom("guard-clauses"): "GuardClause UseEarlyExits",
    idiom("one-type-per-file"): "OneTopLevelClass",
    idiom("cognitive-complexity"): """
        gocognit cognitive-complexity cognitive_complexity noExcessiveCognitiveComplexity
        readability-function-cognitive-complexity""",
    idiom("no-await-in-loops"): "no-await-in-loop noAwaitInLoops",
    idiom("no-top-level-await"): "no-top-level-await",
    idiom("no-process-env"): "no-process-env noProcessEnv",
    idiom("no-inner-html"): "no-danger no-v-html",
    idiom("no-literal-text"): "no-literal-string jsx-no-literals noJsxLiterals @intlify/vue-i18n/no-raw-text",
    idiom("object-shorthand"): "object-shorthand",
    idiom("destructuring"): "prefer-destructuring",
    idiom("awaiting-async"): "require-await useAwait",
    idiom("await-over-then"): "prefer-await-to-then",
    idiom("no-focused-tests"): "no-focused-tests no-focused-test noFocusedTests no-only-tests",
    idiom("no-shadowing"): "no-shadow noShadow",
    idiom("no-inline-styles"): "no-inline-styles",
    idiom("self-closing"): "self-closing-comp useSelfClosingElements",
    idiom("next-links"): "no-html-link-for-pages",
    idiom("safe-blank-targets"): "jsx-no-target-blank noBlankTarget",
    idiom("comprehensions"): "C417",
    idiom("no-empty-f-strings"): "F541",
    idiom("strict-zip"): "B905",
    idiom("keyword-booleans"): "FBT001",
    idiom("no-private-access"): "SLF001",
    idiom("request-contexts"): "noctx",
    idiom("typed-context-keys"): "context-keys-type",
    idiom("named-strings"): "goconst no-duplicate-string",
    idiom("borrowed-slices"): "ptr_arg",
    idiom("must-use"): "must_use_candidate",
    idiom("alt-text"): "alt-text",
    idiom("list-keys"): "jsx-key require-v-for-key",
    idiom("inline-format-arguments"): "uninlined_format_args",
    idiom("collapsed-ifs"): "collapsible_if",
    idiom("method-references"): "redundant_closure_for_method_calls",
    idiom("no-stored-context"): "containedctx",
    idiom("no-init"): "gochecknoinits",
    idiom("no-naked-returns"): "nakedret",
    idiom("no-named-returns"): "nonamedreturns",
    idiom("no-loop-copies"): "copyloopvar modernize",
    idiom("integer-ranges"): "intrange modernize",
    idiom("closed-bodies"): "bodyclose",
    idiom("parallel-tests"): "paralleltest",
    idiom("test-helpers"): "thelper",
    idiom("test-context"): "usetesting",
    idiom("nameof"): "RCS1015",
    idiom("nullptr"): "modernize-use-nullptr",
    idiom("override"): "modernize-use-override annotate_overrides MissingOverride",
    idiom("no-c-casts"): """
        google-readability-casting cppcoreguidelines-pro-type-cstyle-cast modernize-avoid-c-style-cast""",
    idiom("smart-pointers"): "cppcoreguidelines-owning-memory modernize-make-unique",
    idiom("using-aliases"): "modernize-use-using",
    idiom("const-constructors"): "prefer_const_constructors",
    idiom("final-locals"): "prefer_final_locals FinalLocalVariable",
    idiom("short-arrays"): "Generic.Arrays.DisallowLongArraySyntax",
}
MEANINGS: dict[str, list[Meaning]] = {}
for _meaning, _names in _RULES.items():
    for _name in _names.split():
        MEANINGS.setdefault(_name, []).append(_meaning)


def named(tool: str, rules: Mapping[str, Origin]) -> Iterator[Setting]:
    """The settings of a tool of which only the rules that are on are known."""
    return (Setting(T.NAMED_RULE, name, tool, origin, "partly") for name, origin in rules.items())


def implied_by(rule: Setting) -> Iterator[Setting]:
    return enforced(MEANINGS.get(str(rule.value), ()), rule.tool, rule.origin, "partly")
