"""A command line cut down to what it runs, so that runs can be counted and shown without their arguments."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from ctxaudit.agents.effects import READERS, edits_files
from ctxaudit.base.lists import words
from ctxaudit.documents import shell
from ctxaudit.toolchain.tasks.arguments import is_literal
from ctxaudit.toolchain.tasks.following import runner_of
from ctxaudit.toolchain.tasks.launchers import launched
from ctxaudit.toolchain.tasks.model import Call

# When these fail, they have only answered "no".
_LOOKING_AROUND = READERS | words(
    "echo printf pwd test [ true false exit which type export source . tree sleep"
)
_WITH_SUBCOMMANDS = words("""
    git gh go cargo docker kubectl terraform pip pip3 uv poetry pdm hatch bundle rails mix dotnet swift mvn
    gradle gradlew mvnw flutter dart ruff pre-commit playwright helm aws gcloud
""")
_INTERPRETERS = ("python", "node", "bash", "sh", "ruby", "php", "tsx")
_RUN_NO_SCRIPT = words("docker podman gh kubectl gcloud cargo dotnet")
_STANDS_ALONE = re.compile(
    r"-[sqrBkv]|-\w\d+|.*=.*|--(?:silent|quiet|verbose|recursive|if-present|offline|locked|frozen|no-.*)"
)
_LEADS_ELSEWHERE = re.compile(r"\.\./|://|.@.*[:/.][a-zA-Z]")
_HERE_DOCUMENT = re.compile(r"""(?<!<)<<-? ?["']?([A-Za-z_]\w*)""")
_LONGEST_LINE = 8000
_MOST_PARTS = 3
_LONGEST_NAME = 60


class Gist(NamedTuple):
    text: str
    """Each program with its subcommand or script, as in `uv run pytest`. Empty for mere looking around."""
    calls: tuple[Call, ...]
    folder: str = ""
    """Where an opening `cd` leads."""


@lru_cache(maxsize=4096)
def gist(line: str, everything: bool = False) -> Gist:
    """With `everything`, programs such as `cat` and `rm` count too."""
    calls, shown, folder = [], [], ""
    for number, command in enumerate(shell.commands(line)):
        if not (inner := shell.unwrapped(command.words)[-1]):
            continue
        if inner[0] == "cd" and not number:
            folder = "".join(inner[1:2])
        if everything or not (inner[0] in _LOOKING_AROUND or edits_files(inner)):
            calls.append(call := Call(inner, ""))
            # Backticks in a quoted message make a command of any word.
            if "command_substitution" not in command.within:
                shown.append(short_form(call))
    return Gist(" && ".join(list(dict.fromkeys(shown))[:_MOST_PARTS]), tuple(calls), folder)


def without_bulk(line: str) -> str:
    """A long command line is long for the file or the program that it has in a here-document."""
    kept, closer = [], ""
    for part in line.split("\n"):
        if not closer or part.strip() == closer:
            kept.append(part)
            closer = opening[1] if (opening := _HERE_DOCUMENT.search(part)) else ""
    return "\n".join(kept)[:_LONGEST_LINE]


def short_form(call: Call) -> str:
    """No option's value, no address and no path outside the folder is kept."""
    inner = launched(call)
    before = call.words[: max(0, len(call.words) - len(inner.words))]
    launcher = list(takewhile(_is_name, before[:2]))
    rest = list(inner.words[1:])
    if inner.program.startswith("python") and rest[:1] == ["-m"]:
        named = ["-m", *filter(_is_name, rest[1:2])]
    elif inner.program.rstrip("0123456789.") in _INTERPRETERS:
        named = list(filter(_is_name, rest[:1]))
    elif runner_of(inner) or inner.program in _WITH_SUBCOMMANDS:
        operands = list(_operands(rest))
        opening = "".join(operands[:1])
        has_two = opening == "compose" or (opening == "run" and inner.program not in _RUN_NO_SCRIPT)
        named = list(takewhile(_is_name, operands[: 1 + has_two]))
    else:
        named = []
    program = next(filter(_is_name, (inner.words[0], inner.program)), "…")
    return " ".join([*launcher, program, *named])


def _operands(words: Sequence[str]) -> Iterator[str]:
    """An option that is not known to stand alone may have the next word as its value."""
    for before, word in zip(["", *words], words, strict=False):
        if (
            not word.startswith("-")
            and "=" not in word
            and (before[:1] != "-" or _STANDS_ALONE.fullmatch(before))
        ):
            yield word


def _is_name(word: str) -> bool:
    return len(word) <= _LONGEST_NAME and is_literal(word) and not _LEADS_ELSEWHERE.search(word)
