"""Commands that wait for changes and never exit, and how to make them run once."""

from ctxaudit.base.lists import phrases, words
from ctxaudit.repo import Repo
from ctxaudit.toolchain.tasks.following import follow
from ctxaudit.toolchain.tasks.model import Call
from ctxaudit.toolchain.tasks.runners import node

_WATCHERS = words("nodemon watchexec entr ptw pytest-watch pytest-watcher tsc-watch cargo-watch gow")
_WATCHING_COMMANDS = frozenset(
    phrases("cargo watch, dotnet watch, cypress open, vitest watch, vitest dev, mix test.watch")
)
_BY_DEFAULT = {
    **dict.fromkeys(phrases("react-scripts test, react-app-rewired test, craco test"), "--watchAll=false"),
    "ng test": "--watch=false",
}
_OPTIONS = words("--watch --watchAll --watch-all --looponfail")
_WITH_A_SHORT_OPTION = words("tsc vue-tsc mocha vitest ava webpack rollup")
"""To others, `-w` means workers, a workspace, or writing."""
_ONCE = words("--watch=false --watchAll=false --no-watch --no-watchAll --run")


def never_exits(repo: Repo, call: Call) -> bool:
    return bool(_watchers(repo, call))


def run_once(repo: Repo, call: Call, text: str) -> str | None:
    """The command with what ends its watching. None where no option can."""
    if not (watchers := _watchers(repo, call)):
        return text
    own, *reached = follow(repo, call)
    last = [own, *reached][-1].call
    if watchers != [last] or not (switch := _switch(last)):
        return None
    if not reached:
        return f"{text} {switch}"
    # Options go to the end of the one script that is named.
    if own.call.program not in node.PROGRAMS or len({step.through for step in reached}) > 1:
        return None
    return f"{text}{' --' * (own.call.program == 'npm' and '--' not in call.words)} {switch}"


def _watchers(repo: Repo, call: Call) -> list[Call]:
    calls = [step.call for step in follow(repo, call)]
    is_told_to_exit = any(_ONCE.intersection(each.words) for each in calls)
    return [] if is_told_to_exit else list(filter(_watches, calls))


def _watches(call: Call) -> bool:
    if call.program in _WATCHERS or _command(call) in _WATCHING_COMMANDS or _command(call) in _BY_DEFAULT:
        return True
    return bool(_option(call))


def _command(call: Call) -> str:
    return " ".join((call.program, *call.words[1:2]))


def _option(call: Call) -> str | None:
    for word, following in zip(call.words, (*call.words[1:], ""), strict=True):
        name = word.removesuffix("=true")
        if following != "false" and (
            name in _OPTIONS or (name == "-w" and call.program in _WITH_A_SHORT_OPTION)
        ):
            return name
    return None


def _switch(call: Call) -> str | None:
    if call.program == "jest":
        return f"{_option(call)}=false"
    by_program = {"vitest": "--run", "mocha": "--watch=false", "tsc": "--watch false"}
    return by_program.get(call.program) or _BY_DEFAULT.get(_command(call))
