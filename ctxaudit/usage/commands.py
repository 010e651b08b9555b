"""A command line cut down to what it runs, so that runs can be counted and shown without their arguments."""

from functools import lru_cache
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
_MOST_PARTS = 3


class Gist(NamedTuple):
    text: str
    """Each program with its subcommand or script, as in `uv run pytest`. Empty for mere looking around."""
    calls: tuple[Call, ...]


@lru_cache(maxsize=4096)
def gist(line: str, everything: bool = False) -> Gist:
    """With `everything`, programs such as `cat` and `rm` count too."""
    found = (shell.unwrapped(command.words)[-1] for command in shell.commands(line))
    calls = [Call(each, "") for each in found if each]
    if not everything:
        calls = [
            call for call in calls if call.words[0] not in _LOOKING_AROUND and not edits_files(call.words)
        ]
    return Gist(" && ".join(list(dict.fromkeys(map(short_form, calls)))[:_MOST_PARTS]), tuple(calls))


def short_form(call: Call) -> str:
    inner = launched(call)
    before = call.words[: max(0, len(call.words) - len(inner.words))]
    launcher = [word for word in before if is_literal(word)][:2]
    program, *rest = inner.words
    operands = [word for word in rest if not word.startswith("-")][:2]
    if inner.program.startswith("python") and rest[:1] == ["-m"]:
        named = rest[:2]
    elif inner.program.rstrip("0123456789.") in _INTERPRETERS:
        named = [word for word in rest[:1] if is_literal(word)]
    elif runner_of(inner) or inner.program in _WITH_SUBCOMMANDS:
        named = list(filter(is_literal, operands[: 2 if operands[:1] in (["run"], ["compose"]) else 1]))
    else:
        named = []
    return " ".join([*launcher, inner.program if program.startswith(("/", "$")) else program, *named])
