"""mypy."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ctxaudit.base.lists import words
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_ini, strings, table
from ctxaudit.repo.paths import basename, parent, relative_to
from ctxaudit.repo.patterns import wildcard
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Option, Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.runs import Run, flags_of, names_files, options_in_use, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_CONFIGS = ("mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg")
_STRICT = words("""
    disallow-any-generics disallow-subclassing-any disallow-untyped-calls disallow-untyped-defs
    disallow-incomplete-defs check-untyped-defs disallow-untyped-decorators warn-redundant-casts
    warn-unused-ignores warn-return-any strict-equality extra-checks
""")
_TRUE = ("true", "yes", "on", "1")


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config, found = files.nearest_table(repo, path, "mypy", *_CONFIGS), runs(repo, path, "mypy")
    options = options_in_use("mypy", config, found)
    if options is None or passes_over(repo, path, "mypy") or not _covers(repo, config, found, path):
        return
    layers = [options.given, *map(flags_of, found), *(_overrides(repo, config, path) if config else ())]
    on = _switched_on(layers)
    silenced = {code for layer in layers for code in _words(layer, "disable-error-code")}
    if "ignore-errors" in on:
        return
    if "strict" in on:
        is_whole = on.keys() >= _STRICT and not silenced
        yield Setting(T.STRICT_TYPES, True, "mypy", on["strict"].origin, "checks" if is_whole else "partly")
    if "disallow-untyped-defs" in on and "no-untyped-def" not in silenced:
        yield from enforced((T.TYPE_HINTS, T.RETURN_TYPES), "mypy", on["disallow-untyped-defs"].origin)
    if "disallow-any-explicit" in on and "explicit-any" not in silenced:
        yield Setting(T.ANY, True, "mypy", on["disallow-any-explicit"].origin)
    yield from (Setting(T.NAMED_RULE, name.replace("-", "_"), "mypy", on[name].origin) for name in on)


def _covers(repo: Repo, config: files.Table | None, found: Sequence[Run], path: str) -> bool:
    """mypy also checks the modules that these files import. That is not counted."""
    values, home = (config.values, config.path) if config else ({}, "")
    flags = [run.flags() for run in found]
    if any(basename(str(each.get("config-file", home))) != basename(home) for each in flags):
        return False
    excluded = (expression for each in (values, *flags) for expression in strings(each, "exclude"))
    if files.may_exclude(excluded, relative_to(path, parent(home))):
        return False
    globs = [glob.removeprefix("$MYPY_CONFIG_FILE_DIR/") for glob in files.listed(values.get("files"))]
    names = [
        *(f"{name}.*" for name in files.listed(values.get("packages"))),
        *files.listed(values.get("modules")),
    ]
    if not (globs or names) or "." in globs or any(names_files(repo, run) for run in found):
        return True
    return files.matches(globs, path, home) or any(_is_named(path, name) for name in names)


def _switched_on(layers: Sequence[Mapping[str, Option]]) -> dict[str, Option]:
    """In each layer `strict` comes first. `allow-x` and `no-x` are the opposites of `disallow-x` and `x`."""
    on: dict[str, Option] = {}
    for layer in layers:
        if "strict" in layer and _is_true(layer["strict"]):
            on |= dict.fromkeys(("strict", *sorted(_STRICT)), layer["strict"])
        for written, option in layer.items():
            opposite = f"dis{written}" if written.startswith("allow") else written.removeprefix("no-")
            if written != "strict":
                on.pop(opposite, None)
                if _is_true(option) == (opposite == written):
                    on[opposite] = option
                elif _is_true(option):
                    on[written] = option
    return on


def _is_true(option: Option) -> bool:
    return isinstance(option.value, bool | int | str) and str(option.value).lower() in _TRUE


def _words(layer: Mapping[str, Option], name: str) -> Iterator[str]:
    return files.listed(layer[name].value if name in layer else None)


def _overrides(repo: Repo, config: files.Table, path: str) -> Iterator[Mapping[str, Option]]:
    """The per-module sections that name the file, the most particular last."""
    sections: list[tuple[Any, Any]]
    if config.path.endswith(".toml"):
        sections = [(dig(values, "module"), values) for values in items(config.values.get("overrides"))]
    else:
        named = table(load_ini(repo, config.path)).items()
        sections = [(name[5:], values) for name, values in named if name.startswith("mypy-")]
    found = [
        (name, each) for names, each in sections for name in files.listed(names) if _is_named(path, name)
    ]
    for _, values in sorted(found, key=lambda pair: _precedence(pair[0])):
        options = Options("mypy", Origin(config.path, (), ""))
        options.add(config.path, {name.replace("_", "-"): value for name, value in table(values).items()})
        options.given.pop("strict", None)  # No per-module option.
        yield options.given


def _precedence(name: str) -> tuple[int, int]:
    """`a.*`, then `a.b.*`, then `a.*.c` in the order of the file, then `a.b.c`."""
    return (1, 0) if "*" in name[:-1] else (0, len(name)) if name.endswith("*") else (2, 0)


def _is_named(path: str, pattern: str) -> bool:
    """Whether the pattern names the file's module, wherever its package's root may be."""
    parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    modules = [".".join(parts[start:]) for start in range(len(parts))]
    return any(wildcard(each, module) for each in (pattern, pattern.replace(".*", "")) for module in modules)
