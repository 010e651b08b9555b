"""The commands that Claude Code runs without asking, because they change nothing."""

from ctxaudit.agents.claude_code.bash_rules import HARMLESS_WRAPPERS
from ctxaudit.agents.effects import READERS
from ctxaudit.documents.shell import Command, unwrapped

_PROGRAMS = READERS - {"awk"} | frozenset(
    """echo printf pwd true false which whoami date uname id basename dirname tr du df sleep test wait tree ps
    seq hostname realpath readlink""".split()
)
_WITH_ANY_ARGUMENTS = frozenset(
    ("git", verb) for verb in "status diff log show blame ls-files rev-parse describe shortlog grep".split()
) | {("docker", "ps"), ("docker", "images")}
_AS_WRITTEN = frozenset(
    (
        "git branch",
        "git branch --show-current",
        "git tag",
        "git remote -v",
        "git stash list",
        "node --version",
        "python3 --version",
    )
)
_FIND_ACTIONS = frozenset(("-delete", "-exec", "-execdir", "-ok"))


def is_read_only(command: Command) -> bool:
    words = unwrapped(command.words, HARMLESS_WRAPPERS)[-1] or ("",)
    if command.expands or command.variables or acts_through_find(command):
        return False
    match words:
        case ("sed", *options):
            return options[:1] == ["-n"] and "-i" not in options
        case ("sort", *options):
            return "-o" not in options
    return words[0] in _PROGRAMS or words[:2] in _WITH_ANY_ARGUMENTS or " ".join(words) in _AS_WRITTEN


def acts_through_find(command: Command) -> bool:
    return command.words[:1] == ("find",) and not _FIND_ACTIONS.isdisjoint(command.words)
