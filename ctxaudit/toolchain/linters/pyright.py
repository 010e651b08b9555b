"""Pyright and basedpyright."""

from collections.abc import Iterator

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, strings, table
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Setting, enforced
from ctxaudit.toolchain.linters.runs import options_in_use
from ctxaudit.toolchain.linters.topics import Topic as T

_STRICT_MODES = ("strict", "recommended", "all")
_STRICT_REPORTS = {
    "reportMissingParameterType": T.TYPE_HINTS,
    "reportUnusedImport": T.UNUSED_IMPORTS,
    "reportUnusedVariable": T.UNUSED_VARIABLES,
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    section = _section(repo, path)
    options = options_in_use("Pyright", section, ())
    if not (section and options) or files.matches(strings(section.values, "exclude"), path, section.path):
        return
    mode = options.get("typeCheckingMode")
    is_strict = mode.value in _STRICT_MODES
    if is_strict:
        yield Setting(T.STRICT_TYPES, True, "Pyright", mode.origin)
    for name, topic in _STRICT_REPORTS.items():
        level, origin = options.given.get(name, (is_strict, mode.origin))
        if level in (True, "error", "warning"):
            # Even strict mode infers return types.
            yield from enforced((topic,), "Pyright", origin, "partly" if topic is T.TYPE_HINTS else "checks")


def _section(repo: Repo, path: str) -> files.Section | None:
    if own := files.nearest(repo, path, "pyrightconfig.json"):
        return files.Section(own, "", table(load_json(repo, own)))
    shared = (
        files.nearest_section(repo, path, tool, "pyproject.toml") for tool in ("pyright", "basedpyright")
    )
    return next(filter(None, shared), None)
