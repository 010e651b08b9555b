"""Which of Biome's lint rules are on, and what they enforce."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, strings, table
from ctxaudit.toolchain.linters import packages
from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, advised, enforced, idiom
from ctxaudit.toolchain.linters.topics import Topic as T

# Each rule's group, what recommends it (a version, a domain or Ultracite), and what it enforces.
_RULES: dict[str, tuple[str, str, Meaning]] = {
    "noConstEnum": ("suspicious", "1 2", idiom("no-const-enums")),
    "useAltText": ("a11y", "1 2", idiom("alt-text")),
    "noArrayIndexKey": ("suspicious", "1 react", T.INDEX_KEYS),
    "noBannedTypes": ("complexity", "1 2", idiom("no-wrapper-types")),
    "noBarrelFile": ("performance", "ultracite", T.BARREL_FILES),
    "noCommonJs": ("style", "", T.REQUIRE),
    "noConsole": ("suspicious", "", T.CONSOLE),
    "noConsoleLog": ("suspicious", "", T.CONSOLE),
    "noDangerouslySetInnerHtml": ("security", "1 react", idiom("no-inner-html")),
    "noDebugger": ("suspicious", "1 2", T.DEBUGGER),
    "noDefaultExport": ("style", "", T.DEFAULT_EXPORTS),
    "noDoubleEquals": ("suspicious", "1 2", T.STRICT_EQUALITY),
    "noEmptyBlockStatements": ("suspicious", "ultracite", T.EMPTY_CATCH),
    "noEmptyInterface": ("suspicious", "1 2", idiom("no-empty-types")),
    "noEnum": ("style", "ultracite", T.ENUMS),
    "noExplicitAny": ("suspicious", "1 2", T.ANY),
    "noFloatingPromises": ("nursery", "", T.FLOATING_PROMISES),
    "noFallthroughSwitchClause": ("suspicious", "1 2", T.FALLTHROUGH),
    "noForEach": ("complexity", "1 ultracite", T.FOR_EACH),
    "noGlobalEval": ("security", "1 2", T.EVAL),
    "noImgElement": ("performance", "next", T.IMG_ELEMENT),
    "noMagicNumbers": ("style", "", T.MAGIC_NUMBERS),
    "noNamespace": ("style", "ultracite", T.NAMESPACES),
    "noNestedTernary": ("style", "ultracite", T.NESTED_TERNARIES),
    "noNonNullAssertion": ("style", "1 2", T.NON_NULL),
    "noParameterAssign": ("style", "1 ultracite", T.PARAMETER_REASSIGNMENT),
    "noTsIgnore": ("suspicious", "2.2 ultracite", T.TS_IGNORE),
    "noUnusedFunctionParameters": ("correctness", "2", T.UNUSED_PARAMETERS),
    "noUnusedImports": ("correctness", "2", T.UNUSED_IMPORTS),
    "noUnusedVariables": ("correctness", "2", T.UNUSED_VARIABLES),
    "noUselessElse": ("style", "1 ultracite", T.ELSE_AFTER_RETURN),
    "noVar": ("style", "1 ultracite", T.VAR),
    "useArrowFunction": ("complexity", "1 2", T.ARROW_CALLBACKS),
    "useBlockStatements": ("style", "ultracite", T.BRACES),
    "useConst": ("style", "1 2", T.CONST),
    "useExhaustiveDependencies": ("correctness", "1 react next", T.HOOK_DEPENDENCIES),
    "useExportType": ("style", "1 2", idiom("type-exports")),
    "useForOf": ("style", "ultracite", T.FOR_OF),
    "useHookAtTopLevel": ("correctness", "react next", T.HOOK_RULES),
    "useImportExtensions": ("correctness", "", T.IMPORT_EXTENSIONS),
    "useImportType": ("style", "1 2", T.TYPE_IMPORTS),
    "useJsxKeyInIterable": ("correctness", "1 react", idiom("list-keys")),
    "useNodejsImportProtocol": ("style", "1 2", T.NODE_PROTOCOL),
    "useOptionalChain": ("complexity", "1 2", T.OPTIONAL_CHAINS),
    "useTemplate": ("style", "1 2", T.INTERPOLATION),
}
_NAMING = (
    (T.CLASS_NAMES, "pascal"),
    (T.TYPE_NAMES, "pascal"),
    (T.FUNCTION_NAMES, "camel"),
    (T.VARIABLE_NAMES, "camel"),
)
_BAN_LISTS = ("deniedGlobals", "paths", "types")
# Each domain, and the first release of its package that turns it on.
_DOMAINS = {"react": (16, 0), "next": (14, 0)}
_VERSION = re.compile(r"(?<![\d.])(\d{1,3})\.(\d{1,3})")
_LATEST = (999, 0)
Layers = list[tuple[str, dict[str, Any]]]
Version = tuple[int, int]


def version_in(text: str) -> Version:
    found = _VERSION.search(text)
    return (int(found[1]), int(found[2])) if found else _LATEST


def is_off(switch: Any) -> bool:
    """Whether a rule, an action or a group of them is turned off."""
    return (
        (dig(switch, "level") or switch) == "off"
        or dig(switch, "recommended") is False
        or dig(switch, "preset") == "none"
    )


def recommenders(repo: Repo, path: str, layers: Layers, version: Version, unread: Sequence[str]) -> set[str]:
    """Those that apply, by their names in the table of rules."""
    if not all(name.startswith("ultracite") for name in unread):
        return set()
    found = {"ultracite"} if unread else set()
    if version < (2, 0):
        return found | {"1"}
    return found | {"2", *(["2.2"] if version >= (2, 2) else []), *_domains(repo, path, layers)}


def _domains(repo: Repo, path: str, layers: Layers) -> list[str]:
    chosen = {
        name: level for _, values in layers for name, level in table(values, "linter", "domains").items()
    }
    if chosen:
        # The two share rules, which either can turn off.
        levels = {name: chosen[name] for name in _DOMAINS if name in chosen}
        return [] if "none" in levels.values() else list(levels)
    rules = {name: own for _, values in layers for name, own in table(values, "linter", "rules").items()}
    # Recent releases pass over the dependencies once a group is configured and no preset is named.
    if rules and rules.keys().isdisjoint(("recommended", "preset")):
        return []
    asked = {name: packages.dependency(repo, path, name) for name in _DOMAINS}
    return [name for name, version in asked.items() if version and version_in(version) >= _DOMAINS[name]]


def lint_settings(layers: Layers, home: Origin, applying: set[str]) -> Iterator[Setting]:
    recommended: dict[str, bool] = {}
    written: dict[str, dict[str, tuple[str, Any]]] = {}
    for file, values in layers:
        rules = table(values, "linter", "rules")
        for group, own in (("", rules), *rules.items()):
            if own == "off" or dig(own, "recommended") is not None or dig(own, "preset"):
                recommended[group] = not is_off(own)
            if group:
                earlier = {} if own == "off" else written.get(group, {})
                written[group] = earlier | {name: (file, value) for name, value in table(own).items()}
    explicit = {name: entry for entries in written.values() for name, entry in entries.items()}
    for name, (group, by, _) in _RULES.items():
        is_implied = applying.intersection(by.split()) and recommended.get(group, recommended.get("", True))
        if is_implied and name not in explicit:
            yield from _rule(name, None, home._replace(keys=("linter",), note=f"the preset includes {name}"))
    for name, (file, value) in explicit.items():
        if (dig(value, "level") or value) in ("error", "warn", "info", "on"):
            yield from _rule(name, dig(value, "options"), Origin(file, ("rules", name), f"{name} is on"))


def _rule(name: str, options: Any, origin: Origin) -> Iterator[Setting]:
    banned = ((T.BANNED_NAME, each) for kind in _BAN_LISTS for each in _banned(dig(options, kind)))
    yield from enforced(((T.NAMED_RULE, name), *_RULES.get(name, ())[2:], *banned), "Biome", origin)
    if name.startswith("noRestricted"):
        yield from enforced(advised(options), "Biome", origin)
    if name == "useFilenamingConvention" and len(cases := strings(options, "filenameCases")) == 1:
        case = cases[0].lower().removesuffix("case").rstrip("-_")
        yield Setting(T.FILE_NAMES, case, "Biome", origin, "partly")
    if name == "useConsistentTypeDefinitions":
        yield Setting(T.OBJECT_TYPES, "".join(strings(options, "style")) or "interface", "Biome", origin)
    if name == "useNamingConvention":
        yield from enforced(_NAMING, "Biome", origin, "partly")


def _banned(listed: Any) -> list[str]:
    """The names in a list, or in a mapping to messages."""
    return strings(listed) or [name for name, why in table(listed).items() if not dig(why, "importNames")]
