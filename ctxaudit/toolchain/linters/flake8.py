"""Flake8, with the plugins that the repository installs."""

import re
from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo, patterns
from ctxaudit.repo.paths import basename, join, lineage, parent, relative_to
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import Options, Setting, enforced
from ctxaudit.toolchain.linters.python_codes import CODES, PARTIAL_CODES
from ctxaudit.toolchain.linters.runs import Run, add_flags, options_in_use, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_BUILT_IN = (
    "E111",
    "E501",
    "E701",
    "E711",
    "E721",
    "E722",
    "E731",
    "F401",
    "F403",
    "F541",
    "F841",
    "W291",
    "W292",
)
_PLUGINS = {
    "flake8-annotations": ("ANN001", "ANN201"),
    "flake8-bugbear": ("B006",),
    "flake8-docstrings": ("D103",),
    "flake8-isort": ("I001",),
    "flake8-print": ("T201",),
    "pep8-naming": ("N801", "N802", "N806"),
}
_MANIFESTS = (
    ".pre-commit-config.yaml",
    "pyproject.toml",
    "requirements-dev.txt",
    "requirements.txt",
    "setup.cfg",
    "tox.ini",
)
_FLAGS = ("max-line-length", "max-complexity", "ignore", "extend-ignore", "select", "extend-select")
_PER_FILE = re.compile(r"(?<!\S)([^\s:]++)\s*+:")
# Ruff's tables, and the comments in them, name the plugins too.
_NOT_A_REQUIREMENT = re.compile(r"#.*|^\[.*", re.MULTILINE)


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    section = files.nearest_table(repo, path, "flake8", "setup.cfg", "tox.ini", ".flake8")
    found = [run for run in runs(repo, path, "flake8") if "exit-zero" not in run.flags()]
    options = options_in_use("Flake8", section, found)
    if (
        options is None
        or passes_over(repo, path, "flake8")
        or any(_reads_another(run, section) for run in found)
    ):
        return
    # Only a plugin makes Flake8 read this table, so its defaults may or may not hold.
    if section is None and files.nearest_table(repo, path, "flake8", "pyproject.toml"):
        return
    folder = parent(section.path) if section else ""
    relative = relative_to(path, folder)
    excluded = _words(options, "exclude", "extend-exclude")
    if any(_names(glob, place) for glob in excluded for place in lineage(relative) if place):
        return
    # A run that selects a few codes is an extra one, when there is a configuration to run as well.
    add_flags(options, [run for run in found if not (section and "select" in run.flags())], *_FLAGS)
    ignored = _words(options, "ignore", "extend-ignore") + _ignored_in(options, relative)
    selected = _words(options, "select", "extend-select")

    def is_on(code: str) -> bool:
        is_unopposed = not _longest(ignored, code) and "select" not in options.given
        return is_unopposed or _longest(selected, code) > _longest(ignored, code)

    for code in (*_BUILT_IN, *_plugin_codes(repo, parent(options.home.path))):
        if is_on(code):
            origin = options.home._replace(note=f"{code} is on")
            yield from enforced((*CODES.get(code, ()), (T.NAMED_RULE, code)), "Flake8", origin)
            yield from enforced(PARTIAL_CODES.get(code, ()), "Flake8", origin, "partly")
    if is_on("C901"):
        yield from options.number(T.COMPLEXITY, "max-complexity", None)
    if is_on("E501"):
        yield from options.number(T.LINE_LENGTH, "max-line-length", 79)
    if is_on("E111"):
        yield from options.number(T.INDENT, "indent-size", 4, "partly")


def _reads_another(run: Run, section: files.Table | None) -> bool:
    named = run.flags().get("config")
    return bool(named) and not (section and basename(str(named)) == basename(section.path))


def _words(options: Options, *names: str) -> list[str]:
    return [word for name in names for word in files.listed(options.get(name).value)]


def _names(glob: str, path: str) -> bool:
    """A glob is for the last name or for the whole path, and its `*` crosses folders."""
    glob = glob.rstrip("/")
    return patterns.wildcard(glob.removeprefix("./"), path if "/" in glob else basename(path))


def _ignored_in(options: Options, path: str) -> list[str]:
    """The codes of the longest pattern in `per-file-ignores` that names the file."""
    _, *parts = _PER_FILE.split(re.sub("#.*", "", options.get("per-file-ignores", "").value))
    entries = [
        (glob, codes)
        for globs, codes in zip(parts[::2], parts[1::2], strict=True)
        for glob in globs.split(",")
        if _names(glob, path)
    ]
    return list(files.listed(max(entries, key=lambda entry: len(entry[0]), default=("", ""))[1]))


def _longest(prefixes: list[str], code: str) -> int:
    return max(map(len, filter(code.startswith, prefixes)), default=0)


@fact
def _plugin_codes(repo: Repo, folder: str) -> list[str]:
    text = _NOT_A_REQUIREMENT.sub("", "\n".join(repo.text(join(folder, name)) or "" for name in _MANIFESTS))
    return [code for plugin, codes in _PLUGINS.items() if plugin in text for code in codes]
