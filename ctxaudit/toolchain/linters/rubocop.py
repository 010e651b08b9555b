"""RuboCop. An inherited gem decides the defaults, so with one only what the file itself says counts."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_yaml, strings, table
from ctxaudit.toolchain.linters import files, habits
from ctxaudit.toolchain.linters.model import Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.topics import Topic as T

_LIMITS = {
    "Layout/LineLength": (T.LINE_LENGTH, "Max", 120),
    "Layout/IndentationWidth": (T.INDENT, "Width", 2),
    "Metrics/CyclomaticComplexity": (T.COMPLEXITY, "Max", 7),
    "Metrics/MethodLength": (T.FUNCTION_LENGTH, "Max", 10),
}
_CASES = {"snake_case": "snake", "camelCase": "camel"}
_STYLES: dict[str, tuple[T, str, dict[str, str | bool]]] = {
    "Style/StringLiterals": (
        T.QUOTES,
        "single_quotes",
        {"single_quotes": "single", "double_quotes": "double"},
    ),
    "Style/FrozenStringLiteralComment": (T.FROZEN_STRINGS, "always", {"always": True, "always_true": True}),
    "Layout/IndentationStyle": (T.INDENT, "spaces", {"tabs": "tab"}),
    "Naming/MethodName": (T.FUNCTION_NAMES, "snake_case", {**_CASES}),
    "Naming/VariableName": (T.VARIABLE_NAMES, "snake_case", {**_CASES}),
}
# Those that are on by default, and that habits.py knows.
_PLAIN = words("""
    Layout/TrailingEmptyLines Layout/TrailingWhitespace Lint/Debugger Lint/SuppressedException
    Lint/UnusedMethodArgument Lint/UselessAssignment Naming/AccessorMethodName Naming/ClassAndModuleCamelCase
    Naming/ConstantName Naming/FileName Naming/PredicatePrefix Style/GlobalVars Style/GuardClause
    Style/NestedTernaryOperator Style/RedundantSelf Style/StringConcatenation
""")
_COPS = (*_LIMITS, *_STYLES, *sorted(_PLAIN))
_BY_LAST_NAME = {cop.partition("/")[2]: cop for cop in _COPS}
_RENAMED = {"Naming/PredicateName": "Naming/PredicatePrefix"}
_OMAKASE: dict[str, Any] = {
    "Layout/TrailingEmptyLines": {"Enabled": True},
    "Layout/TrailingWhitespace": {"Enabled": True},
    "Style/StringLiterals": {
        "Enabled": True,
        "EnforcedStyle": "double_quotes",
        "Include": ["app/**/*", "config/**/*", "lib/**/*", "test/**/*"],
    },
}
Layers = list[tuple[str, dict[str, Any]]]


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, ".rubocop.yml")
    if config is None:
        return
    layers, has_defaults = _layers(repo, config)
    common = _options(layers, config, "AllCops")
    if files.matches(strings(common.get("Exclude").value), path, config):
        return
    switches = {cop: (dig(own, "Enabled"), file) for file, data in layers for cop, own in data.items()}
    for cop, (is_on, file) in switches.items():
        if is_on is True:
            names = ((T.NAMED_RULE, name) for name in (cop, cop.rpartition("/")[2]))
            yield from enforced(names, "RuboCop", Origin(file, (cop,), f"{cop} is on"))
    uses_tabs = _options(layers, config, "Layout/IndentationStyle").get("EnforcedStyle").value == "tabs"
    for cop in _COPS:
        options = _options(layers, config, cop)
        # With every cop off by default, naming one turns it on.
        is_on_unasked = has_defaults and (cop in switches or not common.get("DisabledByDefault").value)
        counts_tabs = uses_tabs and cop == "Layout/IndentationWidth"
        if options.get("Enabled", is_on_unasked).value is True and _covers(options, path) and not counts_tabs:
            yield from (
                setting for setting in _cop(options, cop) if has_defaults or not setting.origin.is_default
            )


@fact
def _layers(repo: Repo, config: str) -> tuple[Layers, bool]:
    """The files in the order in which they apply, and whether nothing else changes the defaults."""
    chain = files.inherited_by_path(config, lambda file: strings(load_yaml(repo, file), "inherit_from"))
    layers = [(file, _by_current_names(table(load_yaml(repo, file)))) for file in chain]
    has_defaults = all(
        not data.get("inherit_gem") and (data or _is_blank(repo, file)) for file, data in layers
    )
    if dig(load_yaml(repo, config), "inherit_gem", "rubocop-rails-omakase"):
        layers.insert(0, (config, _OMAKASE))
    return layers, has_defaults


def _is_blank(repo: Repo, file: str) -> bool:
    text = repo.text(file)
    return text is not None and all(line.strip()[:1] in ("", "#") for line in text.split("\n"))


def _by_current_names(data: dict[str, Any]) -> dict[str, Any]:
    """RuboCop takes `Metrics/LineLength` and `LineLength` for `Layout/LineLength`."""
    current = {}
    for name, own in data.items():
        department, _, last = name.rpartition("/")
        cop = _BY_LAST_NAME.get(last, name) if department in ("", "Metrics") else name
        current[_RENAMED.get(cop, cop)] = own
    return current


def _options(layers: Layers, config: str, cop: str) -> Options:
    options = Options("RuboCop", Origin(config, (cop,), ""))
    for file, data in layers:
        options.add(file, table(data, cop.partition("/")[0]) | table(data, cop), cop)
    return options


def _covers(options: Options, path: str) -> bool:
    def lists(name: str, default: str | None) -> bool:
        return files.matches(strings(options.get(name, default).value), path, options.home.path)

    return lists("Include", "**") and not lists("Exclude", None)


def _cop(options: Options, cop: str) -> Iterator[Setting]:
    if cop in _PLAIN:
        origin = options.get("Enabled", True).origin
        return habits.named(options.tool, dict.fromkeys((cop, cop.partition("/")[2]), origin))
    if cop in _LIMITS:
        return options.number(*_LIMITS[cop])
    topic, default, meanings = _STYLES[cop]
    return options.choice(topic, "EnforcedStyle", default, meanings)
