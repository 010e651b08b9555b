"""Prettier."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_json, strings, table
from ctxaudit.repo.paths import basename, join, parent
from ctxaudit.toolchain.linters import editorconfig, files, packages
from ctxaudit.toolchain.linters.javascript import SPREAD, load_config
from ctxaudit.toolchain.linters.model import TIDY_LINES, Option, Options, Origin, Setting
from ctxaudit.toolchain.linters.runs import Run, runs
from ctxaudit.toolchain.linters.topics import PRINTED
from ctxaudit.toolchain.linters.topics import Topic as T

_SCRIPT_ENDINGS = ("js", "ts", "mjs", "mts", "cjs", "cts")
_CONFIGS = (
    ".prettierrc",
    *(f".prettierrc.{ending}" for ending in ("json", "yaml", "yml", "json5", *_SCRIPT_ENDINGS, "toml")),
    *(f"prettier.config.{ending}" for ending in _SCRIPT_ENDINGS),
)
_STYLE_FLAGS = frozenset(
    (
        "no-config",
        "no-editorconfig",
        "no-semi",
        "print-width",
        "single-quote",
        "tab-width",
        "trailing-comma",
        "use-tabs",
    )
)
_SORTING_PLUGINS = ("sort-imports", "organize-imports")
_QUOTES = {True: "single", False: "double"}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = next(filter(None, (_config_in(repo, folder) for folder in files.upwards(path))), None)
    found = runs(repo, path, "prettier")
    named = (join(run.folder, str(run.flags().get("config"))) for run in found if _may_cover_scripts(run))
    config = config or next(filter(repo.is_file, named), None)
    if any(_STYLE_FLAGS & run.flags().keys() or ("config" in run.flags() and not config) for run in found):
        return
    found = [run for run in found if _may_cover_scripts(run)]
    if not (config or found) or files.is_listed(repo, path, ".prettierignore"):
        return
    home = Origin(config, ("prettier",) * config.endswith("package.json"), "") if config else found[-1].origin
    options = Options("Prettier", home)
    values, written_in = _values(repo, config) if config else ({}, "")
    if configure(repo, path, options, values, written_in):
        yield from layout(options, 80)
        plugins, origin = options.get("plugins")
        if any(name in plugin for plugin in strings(plugins) for name in _SORTING_PLUGINS):
            yield Setting(
                T.IMPORT_ORDER, True, "Prettier", origin._replace(note="a plugin sorts imports"), "formats"
            )


def configure(repo: Repo, path: str, options: Options, values: Any, written_in: str) -> bool:
    """Lay EditorConfig, the values and their overrides on `options`. False when some cannot be known."""
    if not isinstance(values, dict) or any(str(key).startswith(SPREAD) for key in values):
        return False
    options.given |= _from_editorconfig(editorconfig.properties(repo, path))
    options.add(getattr(values, "path", written_in), table(values))
    for override in items(values.get("overrides")):
        if not isinstance(override, dict):
            return False
        if _is_overridden(override, path, options.home.path):
            options.add(written_in, table(override, "options"), "overrides", *strings(override, "files")[:1])
    return True


def layout(options: Options, width: int) -> Iterator[Setting]:
    """What Prettier's options mean. Other formatters share them."""
    yield from options.number(T.LINE_LENGTH, "printWidth", width, "formats")
    if isinstance(options.get("useTabs", False).value, bool):
        yield from options.indent("useTabs", True, "tabWidth", 2, "formats")
    yield from options.choice(T.QUOTES, "singleQuote", False, _QUOTES, "formats")
    yield from options.choice(T.JSX_QUOTES, "jsxSingleQuote", False, _QUOTES, "formats")
    yield from options.choice(T.SEMICOLONS, "semi", True, {True: True, False: False}, "formats")
    commas = {"all": True, "es5": True, "none": False}
    yield from options.choice(T.TRAILING_COMMAS, "trailingComma", "all", commas, "formats")
    parens = {"always": "always", "avoid": "avoid"}
    yield from options.choice(T.ARROW_PARENS, "arrowParens", "always", parens, "formats")
    yield from options.choice(T.LINE_ENDINGS, "endOfLine", "lf", {"lf": "lf"}, "formats")
    yield from options.choice(T.IDIOM, "bracketSpacing", True, {True: "bracket-spacing"}, "formats")
    yield from habits(options, "quoteProps", "as-needed")
    yield from options.always({T.STYLE_GUIDE: options.tool.lower()}, "partly")
    yield from options.always(TIDY_LINES, "formats")


def habits(options: Options, key_quotes: str, as_needed: str) -> Iterator[Setting]:
    """Each has its exceptions, such as the empty lines in a template, so a rule on it is never pruned."""
    yield from options.choice(T.IDIOM, key_quotes, as_needed, {as_needed: "bare-keys"}, "partly")
    yield from options.choice(T.IDIOM, "bracketSpacing", True, {False: "tight-braces"}, "partly")
    for name in PRINTED:
        yield from options.always({T.IDIOM: name}, "partly")


@fact
def _config_in(repo: Repo, folder: str) -> str | None:
    manifest = join(folder, "package.json")
    if '"prettier"' in (repo.text(manifest) or "") and dig(load_json(repo, manifest), "prettier"):
        return manifest
    return files.first_in(repo, folder, _CONFIGS)


def _values(repo: Repo, config: str) -> tuple[Any, str]:
    """The options, and the file that holds them. A string names a shared configuration."""
    values = load_config(repo, config) if (repo.text(config) or "").strip() else {}
    if config.endswith("package.json"):
        values = dig(values, "prettier")
    if isinstance(values, str) and (shared := packages.resolve(repo, config, values)):
        return load_config(repo, shared), shared
    return values, config


def _is_overridden(override: dict[str, Any], path: str, config: str) -> bool:
    """A pattern with no slash is matched against the file's name, and then so are the exclusions."""
    by_name = join(parent(config), basename(path))
    return any(
        files.matches([glob], seen_as := path if "/" in glob else by_name, config)
        and not files.matches(strings(override, "excludeFiles"), seen_as, config)
        for glob in strings(override, "files")
    )


def _may_cover_scripts(run: Run) -> bool:
    """Without a configuration, Prettier is often there for Markdown and YAML alone."""
    targets = [word for word in run.arguments if not word.startswith("-")]
    return bool(run.hook and run.hook.globs) or any(
        word in (".", "src") or "ts" in word or "js" in word.replace("json", "") for word in targets
    )


def _from_editorconfig(properties: Options) -> dict[str, Option]:
    given = {name: option for name, option in properties.given.items() if option.value != "unset"}
    style, size = given.get("indent_style"), given.get("indent_size")
    found = {}
    if style or (size and size.value == "tab"):
        chosen = style or given["indent_size"]
        found["useTabs"] = Option(chosen.value == "tab", chosen.origin)
    spaces = size if style and style.value == "space" and size and size.value != "tab" else None
    if width := spaces or given.get("tab_width") or size:
        found["tabWidth"] = width
    if quotes := given.get("quote_type"):
        # Only some releases read it.
        found["singleQuote"] = Option(None, quotes.origin)
    renamed = {"max_line_length": "printWidth", "end_of_line": "endOfLine"}
    return found | {new: given[old] for old, new in renamed.items() if old in given}
