"""Tools that only start a project's program: `uv run`, `npx`, `bundle exec`..."""

import re

from ctxaudit.documents.shell import unwrapped
from ctxaudit.repo.paths import join
from ctxaudit.toolchain.tasks.arguments import parse
from ctxaudit.toolchain.tasks.model import Call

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
_FIRST_WORDS = frozenset(launcher[0] for launcher in _LAUNCHERS)
_SETTING = re.compile(r"\w+=.*", re.DOTALL)


def launched(call: Call) -> Call:
    """The call that is left once its launchers, and wrappers such as `env`, are taken off."""
    for _ in range(8):
        call = call._replace(words=unwrapped(call.words)[-1] or call.words)
        if call.program not in _FIRST_WORDS:
            break
        name = (call.program,) if (call.program,) in _LAUNCHERS else (call.program, *call.words[1:2])
        if name not in _LAUNCHERS:
            break
        arguments = parse(call.words[len(name) :], _LAUNCHERS[name], stop_after=1)
        words = arguments.operands
        while words and _SETTING.fullmatch(words[0]):
            words = words[1:]
        if not words:
            break
        if name == ("uv", "run") and (words[0].endswith(".py") or arguments.has("-m", "--module")):
            words = ["python", *words] if words[0].endswith(".py") else ["python", "-m", *words]
        call = Call(tuple(words), join(call.folder, arguments.value("--directory", "-C")))
    return call
