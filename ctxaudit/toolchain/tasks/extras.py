"""What a Python project installs only on request: its extras and dependency groups."""

import re
from typing import Any

from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_toml, strings, table
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.arguments import is_literal, nearest_file, parse
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Absent, Call
from ctxaudit.toolchain.tasks.subjects import subjects_of_tool, tool_words

_PACKAGE = re.compile(r"[\w.-]*")
_OWN_EXTRAS = re.compile(r"\./?\[([\w,. -]+)\]")
_OTHER_PROJECT = ("--project", "--directory", "--package", "--all-packages")


def undefined_extra(repo: Repo, call: Call) -> Absent | None:
    """The extra that `pip install -e '.[test]'` or `uv sync --extra test` asks for in vain."""
    tool, *rest = tool_words(call)
    path = join(call.folder, "pyproject.toml")
    project = table(load_toml(repo, path), "project") if tool in ("pip", "pip3", "uv") else {}
    if not project or "optional-dependencies" in strings(project, "dynamic"):
        return None
    arguments = parse(rest, ("--extra",))
    named = [name for found in map(_OWN_EXTRAS.fullmatch, rest) if found for name in found[1].split(",")]
    named += arguments.values("--extra") if rest[:1] == ["sync"] else []
    defined = table(project, "optional-dependencies")
    known = set(map(_normal, defined))
    absent = next((name.strip() for name in named if _normal(name) not in known), "")
    if not is_literal(absent) or arguments.has(*_OTHER_PROJECT):
        return None
    return Absent("extra", absent, path, tuple(defined), selected=True)


def extra_needed_by(repo: Repo, call: Call) -> str | None:
    """The extra without which a plain `uv run` lacks the tool."""
    if call.words[:2] != ("uv", "run") or "".join(call.words[2:3]).startswith("-"):
        return None
    inner, path = launched(call), nearest_file(repo, call.folder, ("pyproject.toml",))
    if not path or not subjects_of_tool(inner):
        return None
    tool, settings = tool_words(inner)[0], load_toml(repo, path)
    # A plugin brings its tool, and a group may ask for the project's own extras.
    own_extras = "".join(strings(settings, "project", "name")) + "["
    if any(tool in each or each.startswith(own_extras) for each in _requirements(settings)):
        return None
    optional = table(settings, "project", "optional-dependencies")
    return next((name for name in optional if tool in map(_package_of, strings(optional, name))), None)


def is_locked_by_uv(repo: Repo, call: Call) -> bool:
    """Whether the tool is one of the packages in the nearest uv.lock."""
    lock = nearest_file(repo, call.folder, ("uv.lock",))
    return lock is not None and f'name = "{tool_words(call)[0]}"' in (repo.text(lock) or "")


def _requirements(settings: Any) -> list[str]:
    groups = table(settings, "dependency-groups")
    return [
        *strings(settings, "project", "dependencies"),
        *strings(settings, "tool", "uv", "dev-dependencies"),
        *(requirement for name in groups for requirement in strings(groups, name)),
    ]


def _package_of(requirement: str) -> str:
    return "".join(_PACKAGE.findall(requirement)[:1]).lower()


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name.strip()).lower()
