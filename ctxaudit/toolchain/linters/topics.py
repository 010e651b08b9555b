"""The topics that prose and linters both speak of, and the languages that they apply to."""

from enum import Enum, auto

Value = bool | int | str
"""True for a plain rule; otherwise what was chosen, such as "single" or 100."""


class Topic(Enum):
    # Layout
    LINE_LENGTH = auto()
    INDENT = auto()
    """A number of spaces, "space" or "tab". A text may also rule one number out: "not 4"."""
    QUOTES = auto()
    JSX_QUOTES = auto()
    SEMICOLONS = auto()
    TRAILING_COMMAS = auto()
    ARROW_PARENS = auto()
    LINE_ENDINGS = auto()
    FINAL_NEWLINE = auto()
    TRAILING_SPACE = auto()
    BRACES = auto()
    STYLE_GUIDE = auto()
    LICENSE_HEADER = auto()
    # Names, whose value is a case such as "snake"
    FUNCTION_NAMES = auto()
    VARIABLE_NAMES = auto()
    CLASS_NAMES = auto()
    TYPE_NAMES = auto()
    CONSTANT_NAMES = auto()
    FIELD_NAMES = auto()
    FILE_NAMES = auto()
    # Size
    FILE_LENGTH = auto()
    FUNCTION_LENGTH = auto()
    COMPLEXITY = auto()
    PARAMETERS = auto()
    NESTING = auto()
    # Imports
    IMPORT_ORDER = auto()
    UNUSED_IMPORTS = auto()
    WILDCARD_IMPORTS = auto()
    IMPORTS_FIRST = auto()
    INLINE_IMPORTS = auto()
    RELATIVE_IMPORTS = auto()
    IMPORT_CYCLES = auto()
    TYPE_IMPORTS = auto()
    IMPORT_EXTENSIONS = auto()
    JSON_IMPORTS = auto()
    NODE_PROTOCOL = auto()
    REQUIRE = auto()
    DEFAULT_EXPORTS = auto()
    BARREL_FILES = auto()
    FUTURE_ANNOTATIONS = auto()
    # Types
    STRICT_TYPES = auto()
    DECLARED_STRICTNESS = auto()
    EXPLICIT_API = auto()
    NULL_CHECKS = auto()
    NULLABLE_REFERENCES = auto()
    TYPE_HINTS = auto()
    RETURN_TYPES = auto()
    ANY = auto()
    IMPLICIT_ANY = auto()
    TS_IGNORE = auto()
    TS_NOCHECK = auto()
    NON_NULL = auto()
    CASTS = auto()
    ENUMS = auto()
    EXPORT_TYPES = auto()
    OBJECT_TYPES = auto()
    UNION_SYNTAX = auto()
    BUILTIN_GENERICS = auto()
    # Errors
    BARE_EXCEPT = auto()
    BROAD_EXCEPT = auto()
    EMPTY_CATCH = auto()
    RAISE_FROM = auto()
    FLOATING_PROMISES = auto()
    UNCHECKED_ERRORS = auto()
    BLANK_ERRORS = auto()
    UNCHECKED_ASSERTIONS = auto()
    ERROR_WRAPPING = auto()
    UNWRAP = auto()
    EXPECT = auto()
    PANIC = auto()
    UNSAFE = auto()
    # Idiom
    UNUSED_VARIABLES = auto()
    DOCSTRINGS = auto()
    DOCSTRING_STYLE = auto()
    PRINT = auto()
    CONSOLE = auto()
    DEBUGGER = auto()
    EVAL = auto()
    VAR = auto()
    CONST = auto()
    STRICT_EQUALITY = auto()
    INTERPOLATION = auto()
    LOGGED_F_STRINGS = auto()
    PATHLIB = auto()
    MUTABLE_DEFAULTS = auto()
    ARROW_CALLBACKS = auto()
    OPTIONAL_CHAINS = auto()
    NULLISH = auto()
    FOR_EACH = auto()
    NESTED_TERNARIES = auto()
    MAGIC_NUMBERS = auto()
    HOOK_DEPENDENCIES = auto()
    HOOK_RULES = auto()
    IMG_ELEMENT = auto()
    INDEX_KEYS = auto()
    PARAMETER_REASSIGNMENT = auto()
    FROZEN_STRINGS = auto()
    PROPERTY_PROMOTION = auto()
    NONE_COMPARISON = auto()
    TYPE_COMPARISON = auto()
    ASSIGNED_LAMBDAS = auto()
    COMMENTED_CODE = auto()
    NAIVE_DATETIMES = auto()
    SHADOWED_BUILTINS = auto()
    ASSERT = auto()
    SHELL_TRUE = auto()
    MANAGED_FILES = auto()
    ELSE_AFTER_RETURN = auto()
    UNUSED_PARAMETERS = auto()
    FOR_OF = auto()
    NAMESPACES = auto()
    EXHAUSTIVE_SWITCHES = auto()
    FALLTHROUGH = auto()
    THROWN_ERRORS = auto()
    COMMENT_PERIODS = auto()
    CONTEXT_FIRST = auto()
    IDIOM = auto()
    """A habit with no topic of its own. Its value is a name that style.toml and the tools share."""
    # Whose value is a name
    BANNED_NAME = auto()
    """A module or a global."""
    ADVISED_NAME = auto()
    """What the message of a ban says to use instead."""
    NAMED_RULE = auto()
    """A rule or option, by the tool's own name for it."""
    PARAPHRASED_RULE = auto()
    """The words of a clause that may spell out such a name."""
    CREDITED_TOOL = auto()
    """The tool that a line says enforces it."""


CITATIONS = frozenset(
    (Topic.BANNED_NAME, Topic.ADVISED_NAME, Topic.NAMED_RULE, Topic.PARAPHRASED_RULE, Topic.CREDITED_TOOL)
)
"""These mean nothing until a tool is found to know the name."""
ANY_LINTER = "linter"
"""The credited tool of a line that names none."""
NAMES = frozenset(topic for topic in Topic if topic.name.endswith("_NAMES"))
CHOICES = frozenset((Topic.LINE_LENGTH, Topic.INDENT, Topic.QUOTES, Topic.SEMICOLONS, Topic.TRAILING_COMMAS))
"""Where another value is a contradiction."""
LAYOUT = CHOICES | {Topic.ARROW_PARENS, Topic.LINE_ENDINGS, Topic.FINAL_NEWLINE, Topic.TRAILING_SPACE}
PRINTED = (
    *("same-line-braces", "one-blank-line", "unpadded-blocks", "one-statement-per-line", "no-alignment"),
    *("operator-spacing", "comma-spacing", "keyword-spacing", "colon-spacing", "block-spacing"),
    *("tight-brackets", "tight-calls"),
)
"""The idioms in which Prettier and its kin print all code, whatever their options."""
CEILINGS = frozenset(
    (Topic.FILE_LENGTH, Topic.FUNCTION_LENGTH, Topic.COMPLEXITY, Topic.PARAMETERS, Topic.NESTING)
)
"""Where a lower limit enforces a higher one."""

SCRIPTS = ("typescript", "javascript")
SUFFIXES = {
    "python": (".py",),
    "typescript": (".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
    "go": (".go",),
    "rust": (".rs",),
    "ruby": (".rb",),
    "c": (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"),
    "kotlin": (".kt",),
    "swift": (".swift",),
    "java": (".java",),
    "csharp": (".cs",),
    "php": (".php",),
    "dart": (".dart",),
    "elixir": (".ex", ".exs"),
    "lua": (".lua",),
    "scala": (".scala",),
}

_PARTICULAR = {
    ("typescript",): """
        TYPE_IMPORTS NULL_CHECKS IMPLICIT_ANY TS_IGNORE TS_NOCHECK ENUMS
        EXPORT_TYPES OBJECT_TYPES NAMESPACES""",
    SCRIPTS: """
        JSX_QUOTES ARROW_PARENS IMPORT_EXTENSIONS JSON_IMPORTS NODE_PROTOCOL REQUIRE DEFAULT_EXPORTS CONSOLE
        DEBUGGER VAR CONST BARREL_FILES ARROW_CALLBACKS OPTIONAL_CHAINS NULLISH HOOK_DEPENDENCIES
        HOOK_RULES IMG_ELEMENT INDEX_KEYS PARAMETER_REASSIGNMENT FOR_OF THROWN_ERRORS""",
    ("php", *SCRIPTS): "STRICT_EQUALITY",
    ("php",): "DECLARED_STRICTNESS PROPERTY_PROMOTION",
    ("csharp",): "NULLABLE_REFERENCES",
    ("kotlin", "csharp", "php", "swift"): "EXPLICIT_API",
    ("python",): """
        FUTURE_ANNOTATIONS UNION_SYNTAX BUILTIN_GENERICS BARE_EXCEPT RAISE_FROM DOCSTRING_STYLE
        LOGGED_F_STRINGS PATHLIB MUTABLE_DEFAULTS NONE_COMPARISON TYPE_COMPARISON ASSIGNED_LAMBDAS
        NAIVE_DATETIMES ASSERT SHELL_TRUE MANAGED_FILES""",
    ("python", "go"): "SHADOWED_BUILTINS",
    ("python", "typescript"): "ANY",
    ("python", *SCRIPTS): "STRICT_TYPES",
    ("python", "typescript", "php", "dart"): "TYPE_HINTS RETURN_TYPES",
    ("python", "ruby", "dart", "php", "lua", *SCRIPTS): "QUOTES",
    ("typescript", "swift", "kotlin"): "NON_NULL",
    ("typescript", "swift", "rust"): "CASTS",
    ("python", "java", "kotlin", "csharp", "dart"): "BROAD_EXCEPT",
    ("swift", "elixir", *SCRIPTS): "SEMICOLONS",
    ("swift", *SCRIPTS): "FOR_EACH",
    ("typescript", "dart"): "FLOATING_PROMISES",
    (
        "go",
    ): "UNCHECKED_ERRORS BLANK_ERRORS UNCHECKED_ASSERTIONS ERROR_WRAPPING COMMENT_PERIODS CONTEXT_FIRST",
    ("rust",): "UNWRAP EXPECT PANIC UNSAFE",
    ("ruby",): "FROZEN_STRINGS",
}
LANGUAGES = {Topic[name]: languages for languages, names in _PARTICULAR.items() for name in names.split()}
"""For each topic that makes sense in some languages only."""
