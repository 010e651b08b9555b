"""Pylint."""

import re
from collections.abc import Iterator
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, load_ini, load_toml, table
from ctxaudit.repo.paths import basename, join, parent, relative_to
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Meaning, Options, Setting, enforced
from ctxaudit.toolchain.linters.runs import add_flags, options_in_use, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

# Each message has every name that `disable` knows it by, its checker's too. All are on by default.
_MESSAGES: dict[str, tuple[Meaning, ...]] = {
    "bare-except exceptions W0702": (T.BARE_EXCEPT,),
    "broad-exception-caught broad-except exceptions W0718 W0703": (T.BROAD_EXCEPT,),
    "dangerous-default-value basic W0102": (T.MUTABLE_DEFAULTS,),
    "eval-used basic W0123": (T.EVAL,),
    "import-outside-toplevel imports C0415": (T.INLINE_IMPORTS,),
    "logging-fstring-interpolation logging W1203": (T.LOGGED_F_STRINGS,),
    "missing-function-docstring missing-docstring basic C0116 C0111": (T.DOCSTRINGS,),
    "raise-missing-from exceptions W0707": (T.RAISE_FROM,),
    "trailing-whitespace format C0303": (T.TRAILING_SPACE,),
    "unused-import variables W0611": (T.UNUSED_IMPORTS,),
    "unused-variable variables W0612": (T.UNUSED_VARIABLES,),
    "wildcard-import imports W0401": (T.WILDCARD_IMPORTS,),
    "wrong-import-order imports C0411": (T.IMPORT_ORDER,),
}
_PARTIAL_MESSAGES: dict[str, tuple[Meaning, ...]] = {
    "consider-using-f-string refactoring C0209": (T.INTERPOLATION,),
    "import-outside-toplevel imports C0415": (T.IMPORTS_FIRST,),
}
_OWN_FILES = ("pylintrc", "pylintrc.toml", ".pylintrc", ".pylintrc.toml")
_SHARED_FILES = ("pyproject.toml", "setup.cfg", "tox.ini")
_INLINE_COMMENT = re.compile(r"(?<!\S)[#;].*")
_SHORT = {"-E": "errors-only", "-d": "disable", "-e": "enable"}
_NAMING = {
    T.FUNCTION_NAMES: ("function", "snake_case"),
    T.VARIABLE_NAMES: ("variable", "snake_case"),
    T.CLASS_NAMES: ("class", "PascalCase"),
    T.CONSTANT_NAMES: ("const", "UPPER_CASE"),
}
_CASES = {"snake_case": "snake", "camelCase": "camel", "PascalCase": "pascal", "UPPER_CASE": "upper"}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    found = runs(repo, path, "pylint")
    options = options_in_use("Pylint", _section(repo, path), found)
    flags = [run.flags(_SHORT) for run in found]
    if options is None or any({"errors-only", "rcfile"} & each.keys() for each in flags):
        return
    if passes_over(repo, path, "pylint") or _is_ignored(options, path):
        return
    add_flags(options, found, "max-line-length")
    configured = {name: option.value for name, option in options.given.items()}
    switches = [switch for values in (configured, *flags) for switch in _switches(values)]
    for names in filter(lambda names: _is_on(switches, names), _MESSAGES | _PARTIAL_MESSAGES):
        origin = options.home._replace(note=f"{names.split()[0]} is on")
        yield from enforced(_MESSAGES.get(names, ()), "Pylint", origin)
        yield from enforced(_PARTIAL_MESSAGES.get(names, ()), "Pylint", origin, "partly")
    if _is_on(switches, "line-too-long format C0301"):
        yield from options.number(T.LINE_LENGTH, "max-line-length", 100)
        yield from options.always({T.STYLE_GUIDE: "pep8"}, "partly")
    if _is_on(switches, "invalid-name basic C0103"):
        for topic, (kind, default) in _NAMING.items():
            if f"{kind}-rgx" not in options.given:
                yield from options.choice(topic, f"{kind}-naming-style", default, _CASES)


def _is_ignored(options: Options, path: str) -> bool:
    names, by_name, by_path = (
        list(files.listed(options.get(key).value)) for key in ("ignore", "ignore-patterns", "ignore-paths")
    )
    return (
        any(name in names for name in path.split("/"))
        or files.may_exclude((f"^(?:{each})" for each in by_name), basename(path))
        or files.may_exclude(by_path, relative_to(path, parent(options.home.path)))
    )


def _section(repo: Repo, path: str) -> files.Table | None:
    configs = (join(folder, name) for folder in files.upwards(path) for name in (*_OWN_FILES, *_SHARED_FILES))
    return next(filter(None, (_section_in(repo, config) for config in configs if repo.is_file(config))), None)


@fact
def _section_in(repo: Repo, config: str) -> files.Table | None:
    """Pylint reads an option from any of its sections."""
    is_own = basename(config) in _OWN_FILES
    if not is_own and "pylint" not in (repo.text(config) or ""):
        return None
    if config.endswith(".toml"):
        values = dig(load_toml(repo, config), "tool", "pylint")
        merged = {name: value for inner in table(values).values() for name, value in table(inner).items()}
        return files.Table(config, "tool.pylint", values | merged) if isinstance(values, dict) else None
    sections = table(load_ini(repo, config))
    names = [name for name in sections if is_own or name.partition(".")[0] == "pylint"]
    merged = {
        key: _INLINE_COMMENT.sub("", value).strip() for name in names for key, value in sections[name].items()
    }
    return files.Table(config, "" if is_own else names[0], merged) if is_own or names else None


def _switches(values: dict[str, Any]) -> list[tuple[bool, set[str]]]:
    """Each `enable` and `disable`, in the order in which they apply: as written, but `all` first."""
    found = [
        (name == "enable", {word.lower() for word in files.listed(value)})
        for name, value in values.items()
        if name in ("enable", "disable")
    ]
    return sorted(found, key=lambda switch: "all" not in switch[1])


def _is_on(switches: list[tuple[bool, set[str]]], names: str) -> bool:
    own = names.lower().split()
    known_by = (*own, own[-1][0], "all")
    return next((is_on for is_on, listed in reversed(switches) if not listed.isdisjoint(known_by)), True)
