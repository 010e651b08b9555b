"""Which script a command starts, and in which language."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ctxaudit.documents.launchers import started_by
from ctxaudit.repo.paths import basename

_LANGUAGES = {
    "sh": "sh",
    "dash": "sh",
    "bash": "bash",
    "zsh": "bash",
    "python": "python",
    "py": "python",
    "node": "javascript",
    "bun": "javascript",
    "tsx": "javascript",
    "ruby": "other",
    "perl": "other",
    "pwsh": "other",
    "powershell": "other",
}
_INLINE_OPTIONS = frozenset(("-c", "-lc", "-ec", "-e", "-pe", "-ne", "--eval", "-Command"))
_SUBCOMMANDS = frozenset(("x", "test", "build", "lint", "install"))
_SCRIPT = re.compile(r"\.(?:sh|bash|py|[cm]?[jt]s|rb|pl|ps1)$")


class Launch(NamedTuple):
    language: str | None
    """None when the file is started directly, so that its first line decides."""
    script: str | None
    code: str | None
    """Given on the command line. With neither a script nor code, the program comes on standard input."""
    arguments: Sequence[str]


def launch_of(words: Sequence[str]) -> Launch | None:
    if started := started_by(words):
        return launch_of(started.words) if _language(started.words[0]) and not started.folder else None
    if not words:
        return None
    if language := _language(words[0]):
        return _interpreted(language, words[1:])
    is_system_program = words[0].startswith(("/bin/", "/usr/", "/opt/"))
    return Launch(None, words[0], None, words[1:]) if "/" in words[0] and not is_system_program else None


def language_of(script: str) -> str | None:
    first_line = script.partition("\n")[0]
    if not first_line.startswith("#!"):
        return "sh"
    return (
        "python" if "uv run" in first_line else next(filter(None, map(_language, first_line.split())), None)
    )


def _language(program: str) -> str | None:
    return _LANGUAGES.get(basename(program).removesuffix(".exe").rstrip("0123456789."))


def _interpreted(language: str, arguments: Sequence[str]) -> Launch | None:
    is_shell = language in ("sh", "bash")
    for index, argument in enumerate(arguments):
        rest = arguments[index + 1 :]
        if argument in _INLINE_OPTIONS and rest and not (is_shell and argument == "-e"):
            # A shell takes the word after its code for its own name.
            return Launch(language, None, rest[0], rest[1 + is_shell :])
        if argument == "-m":
            return None
        if argument == "-":
            return Launch(language, None, None, rest)
        if not argument.startswith("-") and ((is_shell and "/" in argument) or _SCRIPT.search(argument)):
            return Launch(language, argument, None, rest)
        if argument in _SUBCOMMANDS:
            return None
    return None if arguments else Launch(language, None, None, ())
