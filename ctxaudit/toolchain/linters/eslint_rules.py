"""What ESLint's rules enforce. Oxlint has the same rules."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ctxaudit.repo.data import dig, items, strings, table
from ctxaudit.toolchain.linters.model import Meaning, Option, Setting, advised, as_number, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T
from ctxaudit.toolchain.linters.topics import Value

_ALIASES = {
    "ts": "@typescript-eslint",
    "typescript": "@typescript-eslint",
    "style": "@stylistic",
    "import-x": "import",
}
MAYBE = "maybe"
"""The level of a rule that was on before a configuration that cannot be read."""
_SCRIPT_PLUGINS = frozenset(
    (
        "",
        "@typescript-eslint",
        "@stylistic",
        "@stylistic/js",
        "@stylistic/ts",
        "@next/next",
        "eslint",
        "import",
        "nextjs",
    )
) | {"header", "perfectionist", "react", "react-hooks", "simple-import-sort", "unicorn", "unused-imports"}
"""Other plugins use the same rule names for templates, JSON or YAML."""

_PLAIN: dict[str, tuple[Meaning, ...]] = {
    "camelcase": ((T.VARIABLE_NAMES, "camel"), (T.FUNCTION_NAMES, "camel")),
    "consistent-type-imports": (T.TYPE_IMPORTS,),
    "eol-last": (T.FINAL_NEWLINE,),
    "eqeqeq": (T.STRICT_EQUALITY,),
    "exhaustive-deps": (T.HOOK_DEPENDENCIES,),
    "explicit-function-return-type": (T.RETURN_TYPES,),
    "explicit-module-boundary-types": (T.RETURN_TYPES, T.EXPORT_TYPES),
    "first": (T.IMPORTS_FIRST,),
    "header": (T.LICENSE_HEADER,),
    "imports": (T.IMPORT_ORDER,),
    "no-array-for-each": (T.FOR_EACH,),
    "no-array-index-key": (T.INDEX_KEYS,),
    "no-barrel-file": (T.BARREL_FILES,),
    "no-console": (T.CONSOLE,),
    "no-cycle": (T.IMPORT_CYCLES,),
    "no-debugger": (T.DEBUGGER,),
    "no-default-export": (T.DEFAULT_EXPORTS,),
    "no-else-return": (T.ELSE_AFTER_RETURN,),
    "no-eval": (T.EVAL,),
    "no-explicit-any": (T.ANY,),
    "no-fallthrough": (T.FALLTHROUGH,),
    "no-floating-promises": (T.FLOATING_PROMISES,),
    "no-img-element": (T.IMG_ELEMENT,),
    "no-magic-numbers": (T.MAGIC_NUMBERS,),
    "no-namespace": (T.NAMESPACES,),
    "no-nested-ternary": (T.NESTED_TERNARIES,),
    "no-non-null-assertion": (T.NON_NULL,),
    "no-param-reassign": (T.PARAMETER_REASSIGNMENT,),
    "no-require-imports": (T.REQUIRE,),
    "no-throw-literal": (T.THROWN_ERRORS,),
    "no-trailing-spaces": (T.TRAILING_SPACE,),
    "no-unused-imports": (T.UNUSED_IMPORTS,),
    "no-unused-vars": (T.UNUSED_VARIABLES, T.UNUSED_IMPORTS),
    "no-var": (T.VAR,),
    "only-throw-error": (T.THROWN_ERRORS,),
    "order": (T.IMPORT_ORDER,),
    "prefer-arrow-callback": (T.ARROW_CALLBACKS,),
    "prefer-const": (T.CONST,),
    "prefer-for-of": (T.FOR_OF,),
    "prefer-node-protocol": (T.NODE_PROTOCOL,),
    "prefer-nullish-coalescing": (T.NULLISH,),
    "prefer-optional-chain": (T.OPTIONAL_CHAINS,),
    "prefer-template": (T.INTERPOLATION,),
    "rules-of-hooks": (T.HOOK_RULES,),
    "sort-imports": (T.IMPORT_ORDER,),
    "switch-exhaustiveness-check": (T.EXHAUSTIVE_SWITCHES,),
}
_COMMAS = {"always": True, "always-multiline": True, "never": False}
# The topic, the default of the first option, and what each value of that option means.
_CHOICES: dict[str, tuple[T, str, Mapping[str, Value]]] = {
    "array-type": (T.IDIOM, "array", {"array": "array-brackets"}),
    "arrow-parens": (T.ARROW_PARENS, "always", {"always": "always", "as-needed": "avoid"}),
    "comma-dangle": (T.TRAILING_COMMAS, "never", _COMMAS),
    "consistent-indexed-object-style": (T.IDIOM, "record", {"record": "records"}),
    "consistent-type-assertions": (T.CASTS, "as", {"never": True}),
    "consistent-type-definitions": (T.OBJECT_TYPES, "interface", {"interface": "interface", "type": "type"}),
    "curly": (T.BRACES, "all", {"all": True}),
    "filename-case": (
        T.FILE_NAMES,
        "kebabCase",
        {"kebabCase": "kebab", "camelCase": "camel", "snakeCase": "snake"},
    ),
    "jsx-quotes": (T.JSX_QUOTES, "prefer-double", {"prefer-double": "double", "prefer-single": "single"}),
    "linebreak-style": (T.LINE_ENDINGS, "unix", {"unix": "lf"}),
    "quotes": (T.QUOTES, "double", {"single": "single", "double": "double"}),
    "semi": (T.SEMICOLONS, "always", {"always": True, "never": False}),
}
_LIMITS = {
    "complexity": (T.COMPLEXITY, 20),
    "indent": (T.INDENT, 4),
    "max-depth": (T.NESTING, 4),
    "max-len": (T.LINE_LENGTH, 80),
    "max-lines": (T.FILE_LENGTH, 300),
    "max-lines-per-function": (T.FUNCTION_LENGTH, 50),
    "max-params": (T.PARAMETERS, 3),
}
_NAMESAKES = ("import/no-namespace", "react/no-namespace")
"""These share a name with another plugin's rule, and ban something else."""
_MAIN_KEYS = ("max", "code", "case", "assertionStyle", "objects", "default")
"""Where the first option is an object, the key that holds its main value."""
_SELECTORS = {
    "function": (T.FUNCTION_NAMES,),
    "variable": (T.VARIABLE_NAMES,),
    "variableLike": (T.VARIABLE_NAMES, T.FUNCTION_NAMES),
    "default": (T.VARIABLE_NAMES, T.FUNCTION_NAMES),
    "class": (T.CLASS_NAMES,),
    "interface": (T.TYPE_NAMES,),
    "typeLike": (T.CLASS_NAMES, T.TYPE_NAMES),
}
_FORMATS = {
    "camelCase": "camel",
    "strictCamelCase": "camel",
    "PascalCase": "pascal",
    "StrictPascalCase": "pascal",
}
_RESTRICTED_NODES = {"TSEnumDeclaration": T.ENUMS, "ExportDefaultDeclaration": T.DEFAULT_EXPORTS}
_NAMED_NODE = re.compile(
    r"""\w+\[(?:callee\.|name\.)?(?:object\.)?name=["']?(\w+)["']?\]"""
    r"""(?:\[(?:callee\.)?property\.name=["']?(\w+)["']?\])?"""
)
_RESTRICTIONS = ("no-restricted-globals", "no-restricted-imports", "no-restricted-properties")
_SPECIAL = (
    "ban-ts-comment",
    "no-restricted-exports",
    "no-empty",
    "naming-convention",
    "no-restricted-syntax",
    *_RESTRICTIONS,
)
READ_WITH_OPTIONS = frozenset((*_CHOICES, *_LIMITS, *_SPECIAL))
KNOWN = READ_WITH_OPTIONS | _PLAIN.keys()


def canonical(rule: str) -> str:
    plugin, _, name = rule.rpartition("/")
    return f"{_ALIASES.get(plugin, plugin)}/{name}".removeprefix("eslint/").lstrip("/")


def base_name(rule: str) -> str:
    """The rule without its plugin, or "" when it is not about scripts."""
    plugin, _, name = rule.rpartition("/")
    return name if plugin in _SCRIPT_PLUGINS and rule not in _NAMESAKES else ""


def as_list(value: Any) -> list[Any]:
    """A rule's level, then its options."""
    return value if isinstance(value, list) and value else [value]


def is_on(value: Any) -> bool:
    return as_list(value)[0] in (1, 2, "warn", "error", "deny", MAYBE)


def settings_of(tool: str, rules: Mapping[str, Option]) -> Iterator[Setting]:
    for rule, (value, origin) in rules.items():
        if is_on(value):
            names = ((T.NAMED_RULE, name) for name in (rule, rule.rpartition("/")[2]))
            level, *options = as_list(value)
            meanings = (*names, *_meanings(base_name(rule), options))
            yield from enforced(meanings, tool, origin, "partly" if level == MAYBE else "checks")
            if base_name(rule) == "no-restricted-syntax":
                yield from enforced(_selected(options), tool, origin, "partly")
            # By default, only those after the last one that is used.
            if base_name(rule) == "no-unused-vars" and all(dig(it, "args") != "none" for it in options):
                yield from enforced((T.UNUSED_PARAMETERS,), tool, origin, "partly")


def in_doubt(rules: Mapping[str, Option]) -> dict[str, Option]:
    """What is left of them after an unknown shared configuration. Those mostly set or turn off layout."""
    return {
        rule: Option([MAYBE, *as_list(value)[1:]], origin)
        for rule, (value, origin) in rules.items()
        if is_on(value) and base_name(rule) not in READ_WITH_OPTIONS and not rule.startswith("@stylistic")
    }


def _meanings(name: str, options: list[Any]) -> Iterator[Meaning]:
    yield from _PLAIN.get(name, ())
    if name.startswith(("no-restricted-", "forbid-")):
        yield from advised(options)
    first = options[0] if options else None
    main = next((first[key] for key in _MAIN_KEYS if key in first), ...) if isinstance(first, dict) else first
    if name in _CHOICES:
        topic, default, values = _CHOICES[name]
        if isinstance(main := default if main is None else main, str) and main in values:
            yield topic, values[main]
    elif name in _LIMITS:
        topic, limit = _LIMITS[name]
        if count := "tab" if main == "tab" else limit if main is None else as_number(main):
            yield topic, count
    elif name == "ban-ts-comment":
        topics = {"ts-ignore": T.TS_IGNORE, "ts-nocheck": T.TS_NOCHECK}
        yield from (topic for key, topic in topics.items() if table(first).get(key, True) is True)
    elif name == "no-empty" and not dig(first, "allowEmptyCatch"):
        yield T.EMPTY_CATCH
    elif dig(first, "restrictDefaultExports", "direct"):
        yield T.DEFAULT_EXPORTS
    elif name == "naming-convention":
        yield from _naming(options)
    elif name == "no-restricted-syntax":
        yield from (topic for node, topic in _RESTRICTED_NODES.items() if node in _selectors(options))
    elif name in _RESTRICTIONS:
        groups = [strings(each) or strings(each, "group") for each in items(first, "patterns")]
        if any(glob.startswith("../") and not glob.strip("./*") for group in groups for glob in group):
            yield idiom("no-parent-imports")
        entries = [*options, *items(first, "paths")]
        yield from ((T.BANNED_NAME, banned) for entry in entries for banned in _banned_names(entry))


def _selectors(options: list[Any]) -> list[str]:
    return [selector for entry in options for selector in strings(entry) or strings(entry, "selector")]


def _selected(options: list[Any]) -> Iterator[Meaning]:
    """What a selector bans by name alone, such as `Date.now`. One with a further condition bans less."""
    for selector in _selectors(options):
        if found := _NAMED_NODE.fullmatch(selector):
            yield (
                T.CONSOLE
                if found[1] == "console"
                else (T.BANNED_NAME, ".".join(filter(None, found.groups())))
            )


def _banned_names(entry: Any) -> list[str]:
    if owner := strings(entry, "object"):
        return [f"{owner[0]}.{name}" for name in strings(entry, "property")]
    return strings(entry, "importNames") or strings(entry) or strings(entry, "name")


def _naming(options: list[Any]) -> Iterator[Meaning]:
    for option in options:
        cases = [_FORMATS[name] for name in strings(option, "format") if name in _FORMATS]
        if cases and not (dig(option, "modifiers") or dig(option, "filter")):
            for selector in strings(option, "selector"):
                yield from ((topic, cases[0]) for topic in _SELECTORS.get(selector, ()))
