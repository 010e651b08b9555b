"""The commands that a shell carries out itself."""

import re
from collections.abc import Callable
from getopt import getopt

from ctxaudit.agents.hooks import shell_syntax
from ctxaudit.agents.hooks.shell_conditions import Condition
from ctxaudit.agents.hooks.shell_script import Shell
from ctxaudit.agents.hooks.world import HOLE, Break, Continue, Exit, Lost, Return, Status

_OPTION_LETTERS = {"errexit": "e", "nounset": "u"}


def _status(shell: Shell, arguments: list[str]) -> Status:
    if not arguments:
        return shell.status
    return int(arguments[0]) % 256 if re.fullmatch(r"[0-9]{1,9}", arguments[0]) else None


def _exit(shell: Shell, arguments: list[str]) -> Status:
    raise Exit(_status(shell, arguments))


def _return(shell: Shell, arguments: list[str]) -> Status:
    raise Return(_status(shell, arguments))


def _break(shell: Shell, arguments: list[str]) -> Status:
    raise Lost if arguments else Break


def _continue(shell: Shell, arguments: list[str]) -> Status:
    raise Lost if arguments else Continue


def _eval(shell: Shell, arguments: list[str]) -> Status:
    if HOLE in (script := " ".join(arguments)):
        raise Lost
    return shell.run(shell_syntax.parse(script))


def _set(shell: Shell, arguments: list[str]) -> Status:
    turns_on = True
    for index, argument in enumerate(arguments):
        if argument == "--":
            shell.variables["@"] = arguments[index + 1 :]
            break
        names = [_OPTION_LETTERS.get(argument, argument)]
        if argument.startswith(("-", "+")):
            turns_on, names = argument[0] == "-", list(argument[1:])
        (shell.options.update if turns_on else shell.options.difference_update)(names)
    return 0


def _shopt(shell: Shell, arguments: list[str]) -> Status:
    (shell.options.update if "-s" in arguments else shell.options.difference_update)(arguments[1:])
    return 0


def _shift(shell: Shell, arguments: list[str]) -> Status:
    count = _status(shell, arguments or ["1"])
    if count is None:
        raise Lost
    shell.variables["@"] = shell.variables["@"][count:]
    return 0


def _unset(shell: Shell, arguments: list[str]) -> Status:
    for name in filter(str.isidentifier, arguments):
        shell.variables.pop(name, None)
    return 0


def _trap(shell: Shell, arguments: list[str]) -> Status:
    """A handler that only tidies up changes nothing."""
    if arguments and not arguments[0].startswith(("rm ", "-")):
        raise Lost
    return 0


def _cd(shell: Shell, arguments: list[str]) -> Status:
    target = arguments[-1] if arguments else "~"
    shell.world.has_moved = True
    shell.variables["PWD"] = [shell.world.workspace.absolute(target, shell.folder)]
    return 0


def _read(shell: Shell, arguments: list[str]) -> Status:
    pairs, names = getopt(arguments, "rsa:d:t:")
    options, stream = dict(pairs), shell.streams.input
    line, end, stream.text = stream.text.partition(options.get("-d", "\n")[:1] or "\0")
    separators = shell.expander.separators
    line = line.strip("".join(filter(str.isspace, separators)))
    names = names or ["REPLY"]
    if separators and ("-a" in options or len(names) > 1):
        fields = re.split(f"[{re.escape(separators)}]+", line, maxsplit=len(names) - 1) if line else []
    else:
        fields = [line]
    if "-a" in options:
        shell.variables[options["-a"]] = fields
    else:
        fields += [HOLE if HOLE in line else ""] * len(names)
        shell.variables.update((name, [text]) for name, text in zip(names, fields, strict=False))
    return None if HOLE in line else int(not end)


def _mapfile(shell: Shell, arguments: list[str]) -> Status:
    if len(arguments) != 2 or arguments[0] != "-t":
        raise Lost
    shell.variables[arguments[1]] = shell.streams.input.take().splitlines()
    return 0


def _source(shell: Shell, arguments: list[str]) -> Status:
    path = shell.world.repository_path(arguments[0], shell.folder) if arguments else None
    if path is None or path not in shell.world.workspace.repo.files:
        raise Lost
    caller, shell.path = (shell.path, shell.variables.get("BASH_SOURCE", [])), path
    shell.variables["BASH_SOURCE"] = arguments[:1]
    try:
        return shell.run(shell_syntax.parse(shell.world.script(path)))
    except Return as end:
        return end.status
    finally:
        shell.path, shell.variables["BASH_SOURCE"] = caller


def _test(shell: Shell, arguments: list[str]) -> Status:
    return int(not Condition.of_arguments(shell.expander, arguments).holds())


BUILTINS: dict[str, Callable[[Shell, list[str]], Status]] = {
    ".": _source,
    "[": lambda shell, arguments: _test(shell, arguments[:-1]),
    "break": _break,
    "cd": _cd,
    "continue": _continue,
    "eval": _eval,
    "exit": _exit,
    "false": lambda shell, arguments: 1,
    "mapfile": _mapfile,
    "read": _read,
    "readarray": _mapfile,
    "return": _return,
    "set": _set,
    "shift": _shift,
    "shopt": _shopt,
    "source": _source,
    "test": _test,
    "trap": _trap,
    "unset": _unset,
}
