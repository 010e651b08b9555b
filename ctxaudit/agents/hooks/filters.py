"""The text tools that hooks are made of. Each raises Lost or GetoptError for a use that it cannot follow."""

import posixpath
import re
import string
from collections.abc import Callable
from functools import lru_cache
from getopt import GetoptError, gnu_getopt

from ctxaudit.agents.hooks import regexes
from ctxaudit.agents.hooks.shell_words import unescape
from ctxaudit.agents.hooks.world import HOLE, Input, Lost, bounded

Result = tuple[int, str]
"""The exit status and the output."""

_GREP_NAMES = {
    "quiet": "q",
    "silent": "q",
    "extended-regexp": "E",
    "fixed-strings": "F",
    "ignore-case": "i",
    "invert-match": "v",
}
_CLASSES = {
    "[:upper:]": string.ascii_uppercase,
    "[:lower:]": string.ascii_lowercase,
    "[:space:]": string.whitespace,
    "A-Z": string.ascii_uppercase,
    "a-z": string.ascii_lowercase,
}
_SED_COMMAND = re.compile(r"[\s;]*s(.)((?:\\.|(?!\1).)*+)\1((?:\\.|(?!\1).)*+)\1([gIip]*)[\s;]*", re.DOTALL)


def _lines(stream: Input) -> list[str]:
    text = stream.take()
    if HOLE in text:
        raise Lost
    return text.removesuffix("\n").split("\n") if text else []


def printed(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _echo(arguments: list[str], stream: Input) -> Result:
    flags = arguments[0] if arguments and re.fullmatch(r"-[neE]+", arguments[0]) else ""
    text = " ".join(arguments[bool(flags) :])
    return 0, (unescape(text) if "e" in flags else text) + ("" if "n" in flags else "\n")


def _printf(arguments: list[str], stream: Input) -> Result:
    template, *values = arguments[arguments[:1] == ["--"] :] or [""]

    def fill(found: re.Match[str]) -> str:
        value = "%" if found[0] == "%%" else values.pop(0) if values else ""
        return value if found[0] in ("%%", "%s", "%d") else HOLE

    text = ""
    while True:
        left = len(values)
        text = bounded(text + re.sub(r"%[-.\d]*+.", fill, unescape(template)))
        if len(values) in (0, left):
            return 0, text


def _cat(arguments: list[str], stream: Input) -> Result:
    return 0, stream.take() if arguments in ([], ["-"], ["/dev/stdin"]) else HOLE


def _programs(options: list[tuple[str, str]], operands: list[str]) -> tuple[list[str], list[str]]:
    """What grep or sed is to carry out: each `-e`, or else the first operand. Then the files."""
    given = [value for name, value in options if name == "-e"]
    return (given, operands) if given else (operands[:1], operands[1:])


@lru_cache(maxsize=1024)
def _grep_request(arguments: tuple[str, ...]) -> tuple[str, set[str]] | None:
    """The regex and the flags, or None when grep refuses its arguments."""
    try:
        pairs, operands = gnu_getopt(list(arguments), "EFGPacinoqsvwxe:m:", list(_GREP_NAMES))
    except GetoptError:
        # A pattern such as `--force`, with no `--` before it, is taken for an option and refused.
        if all(argument.startswith("-") for argument in arguments):
            return None
        raise
    flags = {_GREP_NAMES.get(name[2:], name[1]) for name, _ in pairs}
    patterns, files = _programs(pairs, operands)
    if patterns and files:
        raise Lost
    return (_grep_pattern("\n".join(patterns).split("\n"), flags), flags) if patterns else None


def _grep(arguments: list[str], stream: Input) -> Result:
    if not (request := _grep_request(tuple(arguments))):
        return 2, ""
    pattern, flags = request
    verdicts = [(line, regexes.finds(pattern, line)) for line in _lines(stream)]
    if any(found is None for _, found in verdicts):
        raise Lost
    lines = [line for line, found in verdicts if found != ("v" in flags)]
    if "o" in flags and lines:
        regex = regexes.usable(pattern, "\n".join(lines))
        lines = [found.group(0) for line in lines for found in regex.finditer(line)] if regex else [HOLE]
    shown = [str(len(lines))] if "c" in flags else [HOLE for _ in lines] if flags & {"n", "m"} else lines
    return int(not lines), "" if "q" in flags else printed(shown)


def _grep_pattern(patterns: list[str], flags: set[str]) -> str:
    if "F" in flags:
        patterns = list(map(re.escape, patterns))
    elif "P" not in flags:
        patterns = [regexes.from_posix(pattern, extended="E" in flags) for pattern in patterns]
    before, after = ("^", "$") if "x" in flags else (r"(?:^|\W)", r"(?:\W|$)") if "w" in flags else ("", "")
    return f"{'(?i)' if 'i' in flags else ''}{before}(?:{'|'.join(patterns)}){after}"


def _sed(arguments: list[str], stream: Input) -> Result:
    pairs, operands = gnu_getopt(arguments, "Erne:")
    flags = {name for name, _ in pairs}
    scripts, files = _programs(pairs, operands)
    script, position, lines, shown = ";".join(scripts), 0, _lines(stream), []
    while position < len(script):
        if files or not (command := _SED_COMMAND.match(script, position)):
            raise Lost
        position, modes = command.end(), command[4].lower()
        pattern = "(?i)" * ("i" in modes) + regexes.from_posix(command[2], bool(flags & {"-E", "-r"}))
        replacement = re.sub(r"(?<!\\)&", r"\\0", command[3])
        edited = [
            bounded(regexes.substitute(pattern, replacement, it, int("g" not in modes))) for it in lines
        ]
        if "p" in modes:
            pairs_of_lines = zip(lines, edited, strict=True)
            shown += [new for old, new in pairs_of_lines if regexes.finds(pattern, old) is not False]
        lines = edited
    return 0, printed(shown if "-n" in flags else lines)


def _tr(arguments: list[str], stream: Input) -> Result:
    pairs, sets = gnu_getopt(arguments, "ds")
    flags, text = {name for name, _ in pairs}, stream.take()
    sets = [_CLASSES.get(members) or unescape(members) for members in sets]
    if not sets or not all(sets) or any(re.search(r".-.|\[:", members) for members in sets):
        raise Lost
    if "-d" in flags:
        return 0, text.translate(dict.fromkeys(map(ord, sets[0])))
    text = text.translate(str.maketrans(sets[0], sets[-1].ljust(len(sets[0]), sets[-1][-1])[: len(sets[0])]))
    return 0, re.sub(f"([{re.escape(sets[-1])}])\\1+", r"\1", text) if "-s" in flags else text


def _count(arguments: list[str]) -> int:
    if not (found := re.fullmatch(r"-n?([1-9][0-9]{0,5})", "".join(arguments) or "-10")):
        raise Lost
    return int(found[1])


def _cut(arguments: list[str], stream: Input) -> Result:
    pairs, files = gnu_getopt(arguments, "d:f:")
    delimiter, wanted = dict(pairs).get("-d") or "\t", dict(pairs).get("-f", "")
    if files or not re.fullmatch(r"[1-9]-?", wanted):
        raise Lost
    span = slice(int(wanted[0]) - 1, None if wanted[1:] else int(wanted))
    lines = _lines(stream)
    return 0, printed([delimiter.join(it.split(delimiter)[span]) if delimiter in it else it for it in lines])


def _awk(arguments: list[str], stream: Input) -> Result:
    """`{print $2}`, and `/pattern/` with an optional record separator."""
    pairs, operands = gnu_getopt(arguments, "v:")
    program = "\n".join(operands).strip()
    if not pairs and (field := re.fullmatch(r"\{ *print \$([1-9]) *\}", program)):
        return 0, printed(["".join(line.split()[int(field[1]) - 1 :][:1]) for line in _lines(stream)])
    if not re.fullmatch(r"/[^/]+/", program) or any(not value.startswith("RS=") for _, value in pairs):
        raise Lost
    for _, value in pairs:
        stream = Input(regexes.substitute(regexes.from_posix(value[3:], True), "\n", stream.take()))
    return 0, _grep(["-E", "-e", program[1:-1]], stream)[1]


def _xargs(arguments: list[str], stream: Input) -> Result:
    if arguments:
        raise Lost
    return 0, " ".join(stream.take().split()) + "\n"


def _of_path(part: Callable[[str], str]) -> Callable[[list[str], Input], Result]:
    def tool(arguments: list[str], stream: Input) -> Result:
        paths = [argument for argument in arguments if argument != "--"]
        if len(paths) != 1 or HOLE in paths[0]:
            return 0, HOLE
        return 0, part(paths[0].rstrip("/")) + "\n"

    return tool


FILTERS: dict[str, Callable[[list[str], Input], Result]] = {
    "awk": _awk,
    "basename": _of_path(posixpath.basename),
    "cat": _cat,
    "cut": _cut,
    "dirname": _of_path(lambda path: posixpath.dirname(path) or "."),
    "echo": _echo,
    "egrep": lambda arguments, stream: _grep(["-E", *arguments], stream),
    "grep": _grep,
    "head": lambda arguments, stream: (0, printed(_lines(stream)[: _count(arguments)])),
    "printf": _printf,
    "sed": _sed,
    "tail": lambda arguments, stream: (0, printed(_lines(stream)[-_count(arguments) :])),
    "tee": lambda arguments, stream: (0, stream.take()),
    "tr": _tr,
    "xargs": _xargs,
}
