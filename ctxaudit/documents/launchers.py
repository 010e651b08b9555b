"""Tools that only start a project's program: `uv run`, `npx`, `bundle exec`..."""

from collections.abc import Sequence
from itertools import dropwhile
from typing import NamedTuple

_UV_OPTIONS = """--project --directory --with --with-requirements --with-editable --extra --group --only-group
    --no-group --python -p --package --env-file --from --index"""
# Each launcher, with its options that take a value.
_LAUNCHERS = {
    tuple(launcher.split()): frozenset(valued.split())
    for launcher, valued in {
        "uv run": _UV_OPTIONS,
        "uvx": _UV_OPTIONS,
        "poetry run": "-C --directory",
        "pipenv run": "",
        "pipx run": "--spec",
        "rye run": "",
        "conda run": "-n --name",
        "coverage run": "--source --rcfile",
        "npx": "-p --package",
        "bunx": "",
        "pnpx": "",
        "npm exec": "",
        "pnpm exec": "",
        "pnpm dlx": "",
        "yarn exec": "",
        "yarn dlx": "",
        "bun x": "",
        "bundle exec": "",
        "mise exec": "",
        "fvm": "",
        "corepack": "",
        "cross-env": "",
        "dotenv": "-e -c -v",
        "c8": "",
        "nyc": "",
        "xvfb-run": "",
    }.items()
}


class Started(NamedTuple):
    words: tuple[str, ...]
    folder: str
    """Where the launcher's options make it run, relative to the launcher's own folder."""


def started_by(words: Sequence[str]) -> Started | None:
    """None unless the words are a launcher and a command for it."""
    program = words[0].rpartition("/")[2] if words else ""
    name = (program,) if (program,) in _LAUNCHERS else (program, *words[1:2])
    if name not in _LAUNCHERS:
        return None
    rest, options = iter(words[len(name) :]), {}
    while (word := next(rest, "")).startswith("-"):
        option, equals, value = word.partition("=")
        options[option] = next(rest, "") if option in _LAUNCHERS[name] and not equals else value
    command = tuple(dropwhile(_is_setting, (word, *rest)))
    if not word or not command:
        return None
    if name == ("uv", "run") and command[0].endswith(".py"):
        command = ("python", *command)
    elif name == ("uv", "run") and not options.keys().isdisjoint(("-m", "--module")):
        command = ("python", "-m", *command)
    return Started(command, options.get("--directory") or options.get("-C", ""))


def _is_setting(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()
