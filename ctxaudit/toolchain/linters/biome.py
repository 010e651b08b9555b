"""Biome's formatter, linter and import sorter."""

from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.data import dig, items, load_json, strings, table
from ctxaudit.repo.paths import parent, relative_to
from ctxaudit.toolchain.linters import editorconfig, files, packages, prettier
from ctxaudit.toolchain.linters.biome_rules import (
    Layers,
    Version,
    is_off,
    lint_settings,
    recommenders,
    version_in,
)
from ctxaudit.toolchain.linters.model import TIDY_LINES, Option, Options, Origin, Setting
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = ("biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc")
_FROM_EDITORCONFIG = {
    "indent_style": "indentStyle",
    "indent_size": "indentWidth",
    "max_line_length": "lineWidth",
}
_RENAMED = {"indentSize": "indentWidth", "trailingComma": "trailingCommas"}
_QUOTES = {"single": "single", "double": "double"}
_IMPORT_SORTING = (("actions",), ("actions", "source"), ("actions", "source", "organizeImports"))


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = files.nearest(repo, path, *_CONFIGS)
    if config is None:
        return
    chain = files.inherited(config, lambda file: _bases(repo, file))
    bases: Layers = [(file, table(load_json(repo, file))) for file in chain]
    unread = [file for file in chain if not isinstance(load_json(repo, file), dict)]
    # A base from outside is taken to include everything.
    scopes = [{"includes": ["**"]} if file in unread else table(values, "files") for file, values in bases]
    if not _covers(scopes, path, config):
        return
    overrides = [
        (file, each)
        for file, values in bases
        for each in map(table, items(values.get("overrides")))
        if each.keys() & {"includes", "include", "ignore"} and _covers([each], path, config)
    ]
    layers, home, version = bases + overrides, Origin(config, (), ""), _version(repo, config)
    if _is_enabled(layers, "formatter", path, config):
        options = _formatter_options(bases, overrides, home)
        _add_editorconfig(repo, path, options, version)
        yield from (setting for setting in _layout(options) if not (unread and setting.origin.is_default))
    if _is_enabled(layers, "linter", path, config):
        yield from lint_settings(layers, home, recommenders(repo, path, layers, version, unread))
    if not unread and _sorts_imports(layers, path, config):
        origin = home._replace(keys=("organizeImports",), note="organizeImports is on")
        yield Setting(T.IMPORT_ORDER, True, "Biome", origin, "formats")


def _bases(repo: Repo, file: str) -> list[str]:
    """A base that is not in the repository stays in the chain under its own name, and reads as nothing."""
    found = []
    for name in strings(load_json(repo, file), "extends"):
        root = files.nearest(repo, parent(file), *_CONFIGS) if name == "//" else None
        found.append(
            root or packages.resolve(repo, file, name) or packages.resolve(repo, file, f"./{name}") or name
        )
    return found


def _version(repo: Repo, config: str) -> Version:
    schema = "".join(strings(load_json(repo, config), "$schema"))
    return version_in(f"{packages.dependency(repo, config, '@biomejs/biome')} {schema}")


def _covers(scopes: Sequence[dict[str, Any]], path: str, config: str) -> bool:
    """Whether the file lists of these tables, joined, take in the file."""
    ignored, old, globs = (
        [glob for scope in scopes for glob in strings(scope, key)]
        for key in ("ignore", "include", "includes")
    )
    if files.matches(ignored, path, config, by_name=True):
        return False
    if not any("includes" in scope for scope in scopes):
        return not old or files.matches(old, path, config, by_name=True)
    # In version 2 a folder's name leaves its files out, but does not take them in.
    taken = ",".join(glob.removeprefix("./") for glob in globs if not glob.startswith("!"))
    is_named = patterns.glob(f"{{{taken}}}")(relative_to(path, parent(config)))
    return is_named and files.matches(globs, path, config)


def _is_enabled(layers: Layers, tool: str, path: str, config: str) -> bool:
    tables = [table(values, *keys, tool) for _, values in layers for keys in ((), ("javascript",))]
    switches = [values["enabled"] for values in tables if "enabled" in values]
    return switches[-1:] != [False] and _covers(tables, path, config)


def _formatter_options(bases: Layers, overrides: Layers, home: Origin) -> Options:
    """The language's options beat the general ones, but an override's general ones beat both."""
    options = Options("Biome", home)
    for layers in (bases, *([each] for each in overrides)):
        for keys in (("formatter",), ("javascript", "formatter")):
            for file, values in layers:
                options.add(file, table(values, *keys), *keys)
    options.given = {_RENAMED.get(name, name): option for name, option in options.given.items()}
    return options


def _add_editorconfig(repo: Repo, path: str, options: Options, version: Version) -> None:
    is_asked = options.get("useEditorconfig").value
    given = editorconfig.properties(repo, path).given if is_asked is not False else {}
    for old, new in _FROM_EDITORCONFIG.items():
        if (shared := given.get(old)) and new not in options.given:
            is_beside = parent(shared.origin.path) == parent(options.home.path)
            is_read = is_asked and is_beside and (new != "lineWidth" or version < (2, 0))
            # Anything else is left unknown: an editor still follows the file.
            options.given[new] = shared if is_read else Option(None, shared.origin)


def _layout(options: Options) -> Iterator[Setting]:
    yield from options.number(T.LINE_LENGTH, "lineWidth", 80, "formats")
    yield from options.choice(T.INDENT, "indentStyle", "tab", {"tab": "tab"}, "formats")
    if options.get("indentStyle").value == "space":
        yield from options.number(T.INDENT, "indentWidth", 2, "formats")
    yield from options.choice(T.QUOTES, "quoteStyle", "double", _QUOTES, "formats")
    yield from options.choice(T.JSX_QUOTES, "jsxQuoteStyle", "double", _QUOTES, "formats")
    yield from options.choice(
        T.SEMICOLONS, "semicolons", "always", {"always": True, "asNeeded": False}, "formats"
    )
    yield from options.choice(
        T.TRAILING_COMMAS, "trailingCommas", "all", {"all": True, "es5": True, "none": False}, "formats"
    )
    parens = {"always": "always", "asNeeded": "avoid"}
    yield from options.choice(T.ARROW_PARENS, "arrowParentheses", "always", parens, "formats")
    yield from options.choice(T.LINE_ENDINGS, "lineEnding", "lf", {"lf": "lf"}, "formats")
    yield from options.choice(T.IDIOM, "bracketSpacing", True, {True: "bracket-spacing"}, "partly")
    yield from prettier.habits(options, "quoteProperties", "asNeeded")
    yield from options.always({T.STYLE_GUIDE: "biome"}, "partly")
    yield from options.always(TIDY_LINES, "formats")


def _sorts_imports(layers: Layers, path: str, config: str) -> bool:
    switches = [dig(values, "assist", *keys) for _, values in layers for keys in _IMPORT_SORTING]
    return not any(map(is_off, switches)) and all(
        _is_enabled(layers, tool, path, config) for tool in ("organizeImports", "assist")
    )
