"""Pyright and basedpyright."""

from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import items, load_json, load_toml, strings, table
from ctxaudit.repo.paths import is_within, join, parent
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Options, Origin, Setting, enforced
from ctxaudit.toolchain.linters.runs import names_files, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_PROGRAMS = ("pyright", "basedpyright")
_STRICT_MODES = ("strict", "recommended", "all")
_REPORTED = (True, "error", "warning")
_STRICT_REPORTS = {
    "reportMissingParameterType": T.TYPE_HINTS,
    "reportUnusedImport": T.UNUSED_IMPORTS,
    "reportUnusedVariable": T.UNUSED_VARIABLES,
}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    configs = (
        join(at, name) for at in files.upwards(path) for name in ("pyrightconfig.json", "pyproject.toml")
    )
    config = next((each for each in configs if _values(repo, each) is not None), None)
    if config is None or any(passes_over(repo, path, program) for program in _PROGRAMS):
        return
    options = _options(repo, config, path)
    is_given = any(names_files(repo, run) for program in _PROGRAMS for run in runs(repo, path, program))
    is_included = is_given or not options.get("include").value or _lists(options, "include", path)
    if not is_included or _lists(options, "exclude", path) or _lists(options, "ignore", path):
        return
    levels = {name: each for name, each in options.given.items() if name.startswith("report")}
    mode = options.get("typeCheckingMode")
    is_strict = mode.value in _STRICT_MODES
    if _lists(options, "strict", path):
        # For a path in this list, no level can be lowered.
        is_strict, mode = True, options.get("strict")
        levels = {name: level for name, level in levels.items() if level.value in _REPORTED}
    if is_strict:
        is_whole = all(level.value in _REPORTED for level in levels.values())
        yield Setting(T.STRICT_TYPES, True, "Pyright", mode.origin, "checks" if is_whole else "partly")
    for name, topic in _STRICT_REPORTS.items():
        level, origin = levels.get(name, (is_strict, mode.origin))
        if level in _REPORTED:
            # Even strict mode infers return types.
            yield from enforced((topic,), "Pyright", origin, "partly" if topic is T.TYPE_HINTS else "checks")


@fact
def _values(repo: Repo, file: str) -> dict[str, object] | None:
    if not file.endswith(".toml"):
        return table(load_json(repo, file)) if repo.is_file(file) else None
    tools = table(load_toml(repo, file), "tool")
    return next((table(tools, name) for name in _PROGRAMS if name in tools), None)


def _options(repo: Repo, config: str, path: str) -> Options:
    """With those of its bases, and of the first execution environment that holds the file."""
    options = Options("Pyright", Origin(config, (), ""))
    for file in files.inherited_by_path(config, lambda file: strings(_values(repo, file), "extends")):
        options.add(file, _values(repo, file) or {})
    environments, origin = options.get("executionEnvironments")
    for values in map(table, items(environments)):
        if is_within(path, join(parent(origin.path), "".join(strings(values, "root")))):
            options.add(origin.path, values, "executionEnvironments")
            break
    return options


def _lists(options: Options, name: str, path: str) -> bool:
    globs, origin = options.get(name)
    return files.matches((join(parent(origin.path), glob) or "**" for glob in strings(globs)), path, "")
