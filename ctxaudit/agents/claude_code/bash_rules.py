"""How Claude Code matches `Bash(...)` patterns against a command line."""

import re
from collections.abc import Sequence
from functools import lru_cache

from ctxaudit.documents.shell import Command, commands, unwrapped
from ctxaudit.repo.paths import basename
from ctxaudit.repo.patterns import wildcard

HARMLESS_WRAPPERS = frozenset(("timeout", "time", "nice", "nohup", "stdbuf"))
_PLAIN_PIPELINE = frozenset(("pipeline", "redirected_statement"))
_HARMLESS_VARIABLES = frozenset(
    """NODE_ENV GOOS GOARCH CGO_ENABLED GO111MODULE GOEXPERIMENT RUST_BACKTRACE RUST_LOG PYTHONUNBUFFERED
    PYTHONDONTWRITEBYTECODE LANG LANGUAGE LC_ALL LC_CTYPE TERM NO_COLOR FORCE_COLOR TZ""".split()
)


def matches(pattern: str, text: str) -> bool:
    if prefix := literal_prefix(pattern):
        return f"{text} ".startswith(f"{prefix} ")
    pattern = " ".join(pattern.split())
    ending_is_optional = pattern.endswith(" *") and pattern.count("*") == 1
    return wildcard(pattern, text) or (ending_is_optional and text == pattern[:-2])


def literal_prefix(pattern: str) -> str | None:
    """What stands before a closing `:*`. A `*` in it is an ordinary character."""
    return pattern[:-2] if pattern.endswith(":*") else None


def restricts(pattern: str, line: str) -> bool:
    """Whether a deny or ask pattern catches any part of the command line."""
    return spells_out(pattern, line) or any(matches(pattern, text) for text in _readings(line))


def spells_out(pattern: str, line: str) -> bool:
    return (literal_prefix(pattern) or pattern) == line.strip()


def approves(pattern: str, command: Command) -> bool:
    """Whether an allow pattern covers one simple command. It sees through far less than a deny does."""
    if not _HARMLESS_VARIABLES.issuperset(name for name, _ in command.variables):
        return matches(pattern, command.text)
    texts = command.text, *map(" ".join, unwrapped(command.words, HARMLESS_WRAPPERS))
    return any(matches(pattern, text) for text in texts)


@lru_cache(maxsize=1024)
def _readings(line: str) -> Sequence[str]:
    parts = commands(line)
    known = dict(re.findall(r"(?:^|[;&\n] *)(\w+)=([\w./-]+)(?= *[;&\n])", line))
    found = [part.text for part in parts] or [line.strip()]
    for part in parts:
        words = tuple(known.get(word.strip("${}"), word) if word[:1] == "$" else word for word in part.words)
        for program, *arguments in filter(None, unwrapped(words)):
            found += (" ".join((name, *arguments)) for name in (program, basename(program)))
    if all("pipeline" in part.within and _PLAIN_PIPELINE.issuperset(part.within) for part in parts):
        found.append(" | ".join(part.text for part in parts))
    return tuple(dict.fromkeys(found))
