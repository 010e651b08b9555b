"""Oxlint, whose configuration is ESLint's legacy format with categories added."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, strings, table
from ctxaudit.toolchain.linters import eslint, eslint_rules, files, vite_plus
from ctxaudit.toolchain.linters.javascript import unwrapped
from ctxaudit.toolchain.linters.model import Option, Origin, Setting
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = (".oxlintrc.json", ".oxlintrc.jsonc", "oxlint.config.ts")
_DEFAULT_PLUGINS = ["unicorn", "typescript", "oxc"]
_PLUGINS = words("""
    import jest jsdoc jsx-a11y nextjs node oxc promise react react-perf typescript unicorn vitest vue
""")
_ALIASES = {
    "@next/next": "nextjs",
    "@typescript-eslint": "typescript",
    "import-x": "import",
    "react-hooks": "react",
}
_CATEGORIES = {
    "correctness": """
        no-debugger no-eval no-unused-vars react/exhaustive-deps react/jsx-key nextjs/no-img-element
        jsx-a11y/alt-text""",
    "pedantic": "eqeqeq no-else-return no-fallthrough typescript/ban-ts-comment react/rules-of-hooks",
    "perf": "no-await-in-loop react/no-array-index-key",
    "restriction": """
        no-console no-empty no-var import/no-default-export typescript/explicit-function-return-type
        typescript/no-explicit-any typescript/no-namespace typescript/no-non-null-assertion
        typescript/no-require-imports unicorn/no-array-for-each unicorn/prefer-node-protocol
        node/no-process-env oxc/no-const-enum react/no-danger""",
    "style": """
        curly no-magic-numbers no-nested-ternary prefer-const prefer-template
        typescript/consistent-type-imports typescript/prefer-for-of""",
}
_TYPE_AWARE = words("""
    await-thenable consistent-return consistent-type-exports dot-notation no-array-delete no-base-to-string
    no-confusing-void-expression no-deprecated no-duplicate-type-constituents no-floating-promises
    no-for-in-array no-generated-empty-object-type no-implied-eval no-meaningless-void-operator
    no-misused-promises no-misused-spread no-mixed-enums no-redundant-type-constituents
    no-unnecessary-boolean-literal-compare no-unnecessary-condition no-unnecessary-qualifier
    no-unnecessary-template-expression no-unnecessary-type-arguments no-unnecessary-type-assertion
    no-unnecessary-type-conversion no-unnecessary-type-parameters no-unsafe-argument no-unsafe-assignment
    no-unsafe-call no-unsafe-class-instance-assignment no-unsafe-enum-assignment no-unsafe-enum-comparison
    no-unsafe-member-access no-unsafe-return no-unsafe-type-assertion no-unsafe-unary-minus
    no-useless-default-assignment non-nullable-type-assertion-style only-throw-error prefer-find
    prefer-includes prefer-nullish-coalescing prefer-optional-chain prefer-promise-reject-errors
    prefer-readonly prefer-readonly-parameter-types prefer-reduce-type-parameter prefer-regexp-exec
    prefer-return-this-type prefer-string-starts-ends-with promise-function-async
    related-getter-setter-pairs require-array-sort-compare require-await restrict-plus-operands
    restrict-template-expressions return-await strict-boolean-expressions strict-void-return
    switch-exhaustiveness-check unbound-method use-unknown-in-catch-callback-variable
""")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, *_CONFIGS) or vite_plus.config_with(repo, path, "lint")
    if config is None or files.is_listed(repo, path, ".eslintignore"):
        return
    layers = _layers(repo, config)
    flags = [flag for run in runs(repo, path, "oxlint") for flag in run.flags()]
    plugins = _plugins(layers) + [name for name in sorted(_PLUGINS) if f"{name}-plugin" in flags]
    levels = {name: level for layer in layers for name, level in table(layer, "categories").items()}
    enabled = [
        name for name, level in ({"correctness": "warn"} | levels).items() if eslint_rules.is_on(level)
    ]
    defaults = {
        eslint_rules.canonical(rule): Option(
            "warn", Origin(config, (category,), f"{category} includes {rule}")
        )
        for category in enabled
        for rule in _CATEGORIES.get(category, "").split()
    }
    if rules := eslint.effective_rules(repo, path, [config], defaults, by_name=True):
        has_types = "type-aware" in flags or _asks_for_types(repo, path)
        # A rule that is off under one plugin's name is off under the others' too.
        off = {
            rule.rpartition("/")[2] for rule, option in rules.items() if not eslint_rules.is_on(option.value)
        }
        kept = {
            rule: option
            for rule, option in rules.items()
            if rule.rpartition("/")[2] not in off and _can_run(rule, plugins, has_types)
        }
        yield from eslint_rules.settings_of("Oxlint", kept)
        for name in (*enabled, *plugins):
            yield Setting(T.NAMED_RULE, name, "Oxlint", Origin(config, (name,), f"{name} is on"))


@fact
def _layers(repo: Repo, config: str) -> list[Any]:
    """The configuration, after those that it imports or names by their paths."""

    def bases(file: str) -> Any:
        return dig(vite_plus.load_part(repo, file, "lint"), "extends")

    chain = files.inherited_by_path(config, lambda file: strings(bases(file)))
    layers = (*items(bases(config)), *(vite_plus.load_part(repo, file, "lint") for file in chain))
    return [layer for layer in map(unwrapped, layers) if isinstance(layer, dict)]


def _plugins(layers: list[Any]) -> list[str]:
    """Each layer adds its own, or the default ones if it names none."""
    found: list[str] = []
    for layer in layers:
        found += _DEFAULT_PLUGINS if dig(layer, "plugins") is None else strings(layer, "plugins")
        found += (name for each in items(layer, "overrides") for name in strings(each, "plugins"))
    return [_ALIASES.get(name, name) for name in dict.fromkeys(found)]


def _asks_for_types(repo: Repo, path: str) -> bool:
    """The option may stand in an outer configuration."""
    above = (files.first_in(repo, folder, _CONFIGS) for folder in files.upwards(path))
    return any(dig(layer, "options", "typeAware") for file in above if file for layer in _layers(repo, file))


def _can_run(rule: str, plugins: list[str], has_types: bool) -> bool:
    """A rule is silently passed over while its plugin, or the type checker that it needs, is off."""
    plugin, _, name = rule.rpartition("/")
    plugin = _ALIASES.get(plugin, plugin)
    lacks_types = plugin == "typescript" and name in _TYPE_AWARE and not has_types
    return not lacks_types and (plugin in plugins or plugin not in _PLUGINS)
