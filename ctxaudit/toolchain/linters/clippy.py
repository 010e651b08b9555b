"""The lints of Clippy and of the Rust compiler, as Cargo.toml and the crate's root set them."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import dig, items, load_toml, strings, table
from ctxaudit.repo.paths import join, parent
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Meaning, Origin, Setting, advised, enforced
from ctxaudit.toolchain.linters.runs import runs
from ctxaudit.toolchain.linters.topics import Topic as T

_ON_BY_DEFAULT: dict[str, tuple[Meaning, ...]] = {
    "non_camel_case_types": ((T.CLASS_NAMES, "pascal"), (T.TYPE_NAMES, "pascal")),
    "non_snake_case": ((T.FUNCTION_NAMES, "snake"), (T.VARIABLE_NAMES, "snake")),
    "non_upper_case_globals": ((T.CONSTANT_NAMES, "upper"),),
    "unused_imports": (T.UNUSED_IMPORTS,),
    "unused_variables": (T.UNUSED_VARIABLES,),
}
_LINTS: dict[str, tuple[Meaning, ...]] = _ON_BY_DEFAULT | {
    "missing_docs": (T.DOCSTRINGS,),
    "unsafe_code": (T.UNSAFE,),
    "clippy::expect_used": (T.EXPECT,),
    "clippy::panic": (T.PANIC,),
    "clippy::print_stdout": (T.PRINT,),
    "clippy::unwrap_used": (T.UNWRAP,),
    "clippy::wildcard_imports": (T.WILDCARD_IMPORTS,),
}
_BANS = {f"clippy::disallowed_{kind}": f"disallowed-{kind}" for kind in ("macros", "methods", "types")}
_NAMING = ("non_camel_case_types", "non_snake_case", "non_upper_case_globals")
_STYLE = (*_BANS, "clippy::collapsible_if", "clippy::ptr_arg")
_GROUPS = {
    "bad_style": _NAMING,
    "nonstandard_style": _NAMING,
    "unused": ("unused_imports", "unused_variables"),
    "clippy::all": _STYLE,
    "clippy::pedantic": (
        "clippy::missing_errors_doc",
        "clippy::must_use_candidate",
        "clippy::redundant_closure_for_method_calls",
        "clippy::uninlined_format_args",
        "clippy::wildcard_imports",
    ),
    "clippy::restriction": (
        "clippy::expect_used",
        "clippy::panic",
        "clippy::print_stdout",
        "clippy::unwrap_used",
    ),
    "clippy::style": _STYLE,
}
_ATTRIBUTE = re.compile(
    r"^#!\[(?:cfg_attr\(not\(test\),\s*)?(allow|expect|warn|deny|forbid)\(((?://.*+|[^()=]){0,2000}+)",
    re.MULTILINE,
)
_LEVEL_FLAG = re.compile(r"(?<!\S)__?([ADFW]|allow|deny|forbid|warn)[ =]?((?:clippy::)?[a-z_]+)")
_SILENT = ("allow", "expect")


def settings(repo: Repo, path: str) -> Sequence[Setting]:
    manifest = files.nearest(repo, path, "Cargo.toml")
    if manifest is None:
        return ()
    return [*_crate_settings(repo, manifest), *_asked_by_runs(repo, path, manifest)]


def _asked_by_runs(repo: Repo, path: str, manifest: str) -> Iterator[Setting]:
    """As in `cargo clippy -- -D clippy::unwrap_used`. A run may leave targets out, so each is `partly`."""
    levels = {name: level for name, level, _ in _levels(repo, manifest)}
    for run in runs(repo, path, "cargo clippy"):
        flags = [("warn", "clippy::all"), *_LEVEL_FLAG.findall(" ".join(run.arguments).replace("-", "_"))]
        asked = {each: flag for flag, name in flags for each in (name, *_GROUPS.get(name, ()))}
        for name, flag in asked.items():
            groups = (group for group in _GROUPS if name in _GROUPS[group])
            if flag not in ("A", "allow") and all(
                levels.get(each) not in _SILENT for each in (name, *groups)
            ):
                yield from enforced(_meanings(name), "Clippy", run.origin, "partly")


def _meanings(name: str) -> Sequence[Meaning]:
    return (*_LINTS.get(name, ()), (T.NAMED_RULE, name), (T.NAMED_RULE, name.rpartition(":")[2]))


@fact
def _crate_settings(repo: Repo, manifest: str) -> Sequence[Setting]:
    found: list[Setting] = []
    for name, origin in _lints_on(repo, manifest).items():
        if name in _BANS:
            found += _disallowed(repo, manifest, _BANS[name])
        else:
            found += enforced(_meanings(name), "Clippy" if "::" in name else "rustc", origin)
    return found


def _disallowed(repo: Repo, manifest: str, key: str) -> Iterator[Setting]:
    config = files.nearest(repo, manifest, ".clippy.toml", "clippy.toml") or ""
    for entry in items(load_toml(repo, config), key):
        for name in strings(entry) or strings(entry, "path"):
            origin = Origin(config, (key, name), f"{key} has {name}")
            yield from enforced(((T.BANNED_NAME, name), *advised(entry)), "Clippy", origin)


def _lints_on(repo: Repo, manifest: str) -> dict[str, Origin]:
    levels = list(_levels(repo, manifest))
    has_clippy = any(name.startswith("clippy::") for name, _, _ in levels)
    state = {
        name: ("warn", Origin(manifest, (), f"{name} warns by default"))
        for name in (*_ON_BY_DEFAULT, *(_STYLE if has_clippy else _BANS))
    }
    for name, level, file in levels:
        origin = Origin(file, (name.rpartition(":")[2],), f"{name} is set to {level}")
        state |= dict.fromkeys((name, *_GROUPS.get(name, ())), (level, origin))
    silent = (*_SILENT, "warn") if "warnings" in state and state["warnings"][0] in _SILENT else _SILENT
    return {name: origin for name, (level, origin) in state.items() if level not in silent}


def _levels(repo: Repo, manifest: str) -> Iterator[tuple[str, str, str]]:
    """Each lint's name and level, and the file that sets it, in the order in which they apply."""
    file, lints = manifest, table(load_toml(repo, manifest), "lints")
    if lints.get("workspace"):
        holders = (join(folder, "Cargo.toml") for folder in files.upwards(manifest))
        file = next((holder for holder in holders if "workspace" in table(load_toml(repo, holder))), manifest)
        lints = table(load_toml(repo, file), "workspace", "lints")
    for tool, prefix in (("rust", ""), ("clippy", "clippy::")):
        # Cargo's order: by priority, and among equals by name, backwards.
        for name, value in sorted(sorted(table(lints, tool).items(), reverse=True), key=_priority):
            yield prefix + name.replace("-", "_"), str(dig(value, "level") or value), file
    if root := repo.first_file(parent(manifest), "src/lib.rs", "src/main.rs"):
        for level, names in _ATTRIBUTE.findall(repo.text(root) or ""):
            yield from ((name, level, root) for name in files.listed(re.sub(r"//.*|\breason\b", "", names)))


def _priority(lint: tuple[str, Any]) -> int:
    priority = dig(lint[1], "priority")
    return priority if isinstance(priority, int) else 0
