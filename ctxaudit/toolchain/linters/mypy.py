"""mypy."""

from collections.abc import Iterator
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_ini, table
from ctxaudit.repo.patterns import wildcard
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Option, Options, Setting, enforced
from ctxaudit.toolchain.linters.runs import add_flags, options_in_use, runs
from ctxaudit.toolchain.linters.topics import Topic as T


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    section = files.nearest_section(
        repo, path, "mypy", "mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"
    )
    found = runs(repo, path, "mypy")
    if (options := options_in_use("mypy", section, found)) is None:
        return
    add_flags(options, found, "strict", "disallow-untyped-defs")
    if section:
        for values in _overrides(repo, section, path):
            options.add(section.path, {name.replace("_", "-"): value for name, value in values.items()})
    given = [
        options.get("disable-error-code").value,
        *(run.flags().get("disable-error-code") for run in found),
    ]
    silenced = {code for value in given for code in files.listed(value)}
    if _is_on(options.get("ignore-errors")):
        return
    strict = options.get("strict")
    if _is_on(strict):
        yield Setting(T.STRICT_TYPES, True, "mypy", strict.origin)
    typed = options.given.get("disallow-untyped-defs", strict)
    if _is_on(typed) and "no-untyped-def" not in silenced:
        yield from enforced((T.TYPE_HINTS, T.RETURN_TYPES), "mypy", typed.origin)
    yield from _switches(options)


def _switches(options: Options) -> Iterator[Setting]:
    for name, option in options.given.items():
        if option.value in (True, "True", "true"):
            yield Setting(T.NAMED_RULE, name.replace("-", "_"), "mypy", option.origin)
            if name == "disallow-any-explicit":
                yield Setting(T.ANY, True, "mypy", option.origin)


def _is_on(option: Option) -> bool:
    """On a command line, the word after a switch is a path."""
    return bool(option.value) and str(option.value).lower() not in ("false", "no", "off", "0")


def _overrides(repo: Repo, section: files.Section, path: str) -> Iterator[dict[str, Any]]:
    """The per-module sections that name the file, wherever its package's root may be."""
    parts = path.removesuffix(".py").split("/")
    modules = [".".join(parts[start:]) for start in range(len(parts))]
    candidates = [(dig(values, "module"), values) for values in files.items(section.values.get("overrides"))]
    if not section.path.endswith(".toml"):
        sections = table(load_ini(repo, section.path)).items()
        candidates = [(name[5:], values) for name, values in sections if name.startswith("mypy-")]
    for names, values in candidates:
        if any(wildcard(name, module) for name in files.listed(names) for module in modules):
            yield table(values)
