"""tox environments. Their names are built from factors, so only a factor that appears nowhere is absent."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ctxaudit.base.memo import fact
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MalformedData, dig, line_of, load_toml, parse_ini, strings, table
from ctxaudit.repo.paths import parent
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.model import Absent, Call, Task

PROGRAMS = ("tox",)
FILES = ("tox.ini", "tox.toml", "pyproject.toml")

_DEFAULT = "py"
_VERSION = re.compile(r"[\d.]+t?$")
_BEFORE_BRACE = re.compile(r"\b(\w{1,40})\{")
# Generated, these can run to many thousands of lines, and they say nothing of what an environment runs.
_LONG_LISTS = re.compile(r"\n(?:env_?list|deps) *=.*(?:\n+[ \t#].*)*+")
_ALWAYS_VALID = ("", "py", "pypy", "cpython", "python", "graalpy", "jython", "ALL", ".pkg")


@fact
def tasks(repo: Repo, folder: str) -> Mapping[str, Task]:
    path = repo.first_file(folder, *FILES)
    return (
        {
            name: Task(name, f"tox -e {name}", folder, path, line_of(repo, path, "testenv", name), body)
            for name, body in _environments(repo, path)
            if is_literal(name)
        }
        if path
        else {}
    )


def resolve(repo: Repo, call: Call) -> Iterator[Task | Absent]:
    arguments = parse(call.words[1:], ("-e",))
    path = nearest_file(repo, call.folder, FILES)
    if not path or arguments.has("-c", "--conf") or not (defined := tasks(repo, parent(path))):
        return
    text = repo.text(path) or ""
    for name in arguments.value("-e").split(","):
        factors = [_VERSION.sub("", factor) for factor in name[:200].split("-")]
        if name in defined:
            yield defined[name]
        elif is_literal(name) and not all(_is_known(factor, text) for factor in factors):
            yield Absent("environment", name, path, defined)
        elif _DEFAULT in defined and factors[0] in _ALWAYS_VALID:
            yield defined[_DEFAULT]


def _is_known(factor: str, text: str) -> bool:
    """Braces build factors from parts: `dj{main,old}` has `djmain`."""
    return factor in _ALWAYS_VALID or factor in text or factor.startswith(tuple(_BEFORE_BRACE.findall(text)))


def _environments(repo: Repo, path: str) -> Iterator[tuple[str, str]]:
    if path.endswith(".ini"):
        for section, settings in _ini_sections(repo.text(path) or "").items():
            if section.partition(":")[0] == "testenv":
                yield section.partition(":")[2] or _DEFAULT, "".join(strings(settings, "commands"))
        return
    data = load_toml(repo, path)
    settings = table(data, "tool", "tox") if path.endswith("pyproject.toml") else table(data)
    for name, spec in {_DEFAULT: settings.get("env_run_base"), **table(settings, "env")}.items():
        if spec:
            yield name, _script(dig(spec, "commands"))


def _ini_sections(text: str) -> Mapping[str, Mapping[str, str]]:
    try:
        return parse_ini(_LONG_LISTS.sub("", text))
    except MalformedData:
        return {}


def _script(commands: Any) -> str:
    return "\n".join(" ".join(strings(words)) for words in commands) if isinstance(commands, list) else ""
