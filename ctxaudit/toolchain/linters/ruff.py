"""Ruff's linter and formatter."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from string import digits
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, strings, table
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.linters import files
from ctxaudit.toolchain.linters.model import TIDY_LINES, Options, Origin, Setting, advised, enforced
from ctxaudit.toolchain.linters.python_codes import CODES, PARTIAL_CODES
from ctxaudit.toolchain.linters.runs import Run, add_flags, passes_over, runs
from ctxaudit.toolchain.linters.topics import Topic as T

_DEFAULT_CODES = ("E722", "F401", "F541", "F841")
_DEFAULT_UNTIL_0_16, _DEFAULT_SINCE_0_16 = (
    ("E701", "E711", "E721", "E731", "F403"),
    ("B006", "BLE001", "I001", "S110", "SIM115", "T100", "UP006", "UP007", "UP032"),
)
_LOCKED_VERSION = re.compile(r'name = "ruff"\nversion = "(\d{1,3})\.(\d{1,3})')
_KNOWN_CODES = (
    *CODES,
    *PARTIAL_CODES,
    "C901",
    "COM812",
    "D419",
    "I002",
    "PLR0913",
    "Q000",
    "TID251",
    "TID252",
)
_TABLES = (
    "format",
    "flake8-quotes",
    "flake8-tidy-imports",
    "isort",
    "mccabe",
    "pycodestyle",
    "pydocstyle",
    "pylint",
)
_QUOTES = {"single": "single", "double": "double"}


def settings(repo: Repo, path: str) -> Iterator[Setting]:
    config = next(filter(None, (_config_in(repo, folder) for folder in files.upwards(path))), None)
    checking, formatting = runs(repo, path, "ruff check"), runs(repo, path, "ruff format")
    if config is None and not (checking or formatting):
        return
    chain = files.inherited_by_path(config, lambda file: _bases(repo, file)) if config else []
    if any(not repo.is_file(file) or _is_excluded(repo, file, path) for file in chain):
        return
    if any("config" in run.flags() for run in (*checking, *formatting)) and config is None:
        return
    home = (
        Origin(config, ("tool.ruff",), "configures Ruff") if config else (formatting or checking)[-1].origin
    )
    options = Options("Ruff", home)
    for file in chain:
        values = _values(repo, file)
        keys = ("tool.ruff",) if file.endswith("pyproject.toml") else ()
        for layer in (values, *(table(values, name) for name in _TABLES)):
            options.add(file, layer, *keys)
    add_flags(options, [*checking, *formatting], "line-length")
    if formatting or ("format" in options.given and not passes_over(repo, path, "ruff format")):
        yield from _formatter(options)
    if checking or (config and not passes_over(repo, path, "ruff check")):
        yield from _linter(options, _selected(repo, chain, checking, path, home))
    yield from options.number(T.LINE_LENGTH, "line-length", None, "partly")


@fact
def _config_in(repo: Repo, folder: str) -> str | None:
    own = files.first_in(repo, folder, (".ruff.toml", "ruff.toml"))
    shared = join(folder, "pyproject.toml")
    return own or (shared if "ruff" in table(load_toml(repo, shared), "tool") else None)


@fact
def _values(repo: Repo, file: str) -> dict[str, Any]:
    """Lint options may also stand at the top level."""
    values = table(load_toml(repo, file), *(("tool", "ruff") if file.endswith("pyproject.toml") else ()))
    return table(values, "lint") | values | {k: v for k, v in table(values, "lint").items() if k != "exclude"}


def _bases(repo: Repo, file: str) -> list[str]:
    return strings(_values(repo, file), "extend")


def _is_excluded(repo: Repo, file: str, path: str) -> bool:
    values = _values(repo, file)
    globs = [
        *strings(values, "exclude"),
        *strings(values, "extend-exclude"),
        *strings(values, "format", "exclude"),
        *strings(values, "lint", "exclude"),
    ]
    included = strings(values, "include")
    is_left_out = included and not files.matches(
        [*included, *strings(values, "extend-include")], path, file, by_name=True
    )
    return bool(is_left_out) or files.matches(globs, path, file, by_name=True)


def _formatter(options: Options) -> Iterator[Setting]:
    yield from options.number(T.LINE_LENGTH, "line-length", 88, "formats")
    yield from options.indent("indent-style", "tab", "indent-width", 4, "formats")
    yield from options.choice(T.QUOTES, "quote-style", "double", _QUOTES, "formats")
    yield from options.choice(T.LINE_ENDINGS, "line-ending", "auto", {"lf": "lf"}, "formats")
    yield from options.always(TIDY_LINES, "formats")
    yield from options.always({T.STYLE_GUIDE: "black", T.IDIOM: "blank-lines"}, "partly")
    yield from options.always({T.STYLE_GUIDE: "pep8", T.TRAILING_COMMAS: True}, "partly")


def _linter(options: Options, selected: dict[str, Origin]) -> Iterator[Setting]:
    for code, origin in selected.items():
        yield from enforced((*CODES.get(code, ()), (T.NAMED_RULE, code)), "Ruff", origin)
        yield from enforced(PARTIAL_CODES.get(code, ()), "Ruff", origin, "partly")
        yield from _with_options(options, code, origin)


def _with_options(options: Options, code: str, origin: Origin) -> Iterator[Setting]:
    match code:
        case "E501":
            name = "max-line-length" if "max-line-length" in options.given else "line-length"
            yield from options.number(T.LINE_LENGTH, name, 88)
        case "Q000":
            yield from options.choice(T.QUOTES, "inline-quotes", "double", _QUOTES)
        case "COM812":
            yield Setting(T.TRAILING_COMMAS, True, "Ruff", origin)
        case "C901":
            yield from options.number(T.COMPLEXITY, "max-complexity", 10)
        case "PLR0913":
            yield from options.number(T.PARAMETERS, "max-args", 5)
        case "D103" | "D419":
            styles = {"google": "google", "numpy": "numpy"}
            yield from options.choice(T.DOCSTRING_STYLE, "convention", None, styles)
        case "TID252":
            yield from options.choice(T.RELATIVE_IMPORTS, "ban-relative-imports", "parents", {"all": True})
            yield Setting(T.IDIOM, "no-parent-imports", "Ruff", origin, "partly")
        case "TID251":
            banned, origin = options.get("banned-api")
            yield from enforced(((T.BANNED_NAME, name) for name in table(banned)), "Ruff", origin)
            yield from enforced(advised(banned), "Ruff", origin)
        case "I002":
            required, origin = options.get("required-imports")
            if "from __future__ import annotations" in strings(required):
                yield Setting(T.FUTURE_ANNOTATIONS, True, "Ruff", origin)


def _selected(
    repo: Repo, chain: list[str], checking: Sequence[Run], path: str, home: Origin
) -> dict[str, Origin]:
    defaults = _default_codes(repo, files.nearest(repo, path, "uv.lock", "poetry.lock"))
    selected = {code: home._replace(note=f"{code} is on by default") for code in defaults}
    carried: list[str] = []
    for file in chain:
        values = _values(repo, file)
        ignored = [*strings(values, "ignore"), *strings(values, "extend-ignore")]
        selected = _after(selected, values | {"ignore": [*strings(values, "ignore"), *carried]}, file)
        # A base that selects nothing hands its ignores to the file that extends it.
        carried = ignored if values.get("select") == [] and not values.get("extend-select") else []
    for run in checking:
        # One run's `--select` does not undo another's.
        flags = run.flags()
        if "exit-zero" not in flags:
            added = [flags.pop("select", ""), flags.get("extend-select", "")]
            selected = _after(selected, flags | {"extend-select": added}, run.path)
    for file in chain:
        for name in ("per-file-ignores", "extend-per-file-ignores"):
            for glob, ignored in table(_values(repo, file), name).items():
                if files.matches([glob.lstrip("!")], path, file, by_name=True) != glob.startswith("!"):
                    selected = _after(selected, {"ignore": ignored}, file)
    return selected


@fact
def _default_codes(repo: Repo, lock_file: str | None) -> tuple[str, ...]:
    """With no lock file to name the release, only those that every release has."""
    locked = _LOCKED_VERSION.search(repo.text(lock_file) or "") if lock_file else None
    if locked is None:
        return _DEFAULT_CODES
    is_recent = (int(locked[1]), int(locked[2])) >= (0, 16)
    return _DEFAULT_CODES + (_DEFAULT_SINCE_0_16 if is_recent else _DEFAULT_UNTIL_0_16)


def _after(selected: dict[str, Origin], values: dict[str, Any], file: str) -> dict[str, Origin]:
    """Apply one layer. The more specific selector wins, and `ignore` wins a tie."""
    result = {} if "select" in values else dict(selected)
    steps = [
        (selector, key)
        for key in ("select", "extend-select", "ignore", "extend-ignore")
        for selector in files.listed(values.get(key))
    ]
    for selector, key in sorted(steps, key=lambda step: _specificity(step[0])):
        for code in _codes_under(selector):
            if key.endswith("ignore"):
                result.pop(code, None)
            else:
                note = f"{key} has {selector}" + ("" if selector == code else f", which includes {code}")
                result[code] = Origin(file, (key, selector), note)
    return result


def _specificity(selector: str) -> int:
    return 0 if selector == "ALL" else len(selector)


@lru_cache(maxsize=1024)
def _codes_under(selector: str) -> list[str]:
    return [code for code in _KNOWN_CODES if _covers(selector, code)]


def _covers(selector: str, code: str) -> bool:
    """`E` covers E501 but not ERA001."""
    if not code.startswith(selector):
        return selector == "ALL"
    return selector == "PL" or selector.rstrip(digits) == code.rstrip(digits)
