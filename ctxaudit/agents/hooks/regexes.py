"""A hook's patterns in RE2's syntax, so that matching takes linear time whatever they hold."""

import re
from collections.abc import Callable
from functools import lru_cache

from ctxaudit.agents.hooks.world import HOLE, MAX_TEXT, Lost
from ctxaudit.repo.patterns import compiled, glob_regex

_BRACKETS = r"\[[\^!]?\]?(?:\[:\w+:\]|[^\]]){0,200}+\]"
_TOKEN = re.compile(rf"{_BRACKETS}|\\.|.", re.DOTALL)
_LOOK_AROUND = re.compile(
    r"\(\?<?(?P<sign>[=!])(?P<body>(?:\\.|\[(?:\\.|[^\]\\])*+\]|\([^()]*+\)|[^()\\[])*+)\)"
)
_PLAIN_TEXT = re.compile(r"\(\?:([\w /=:-]+)\)", re.ASCII)
_MAX_PATTERN = 4000
"""With counted repeats written out. Compiling is the one costly step."""


def from_posix(pattern: str, extended: bool) -> str:
    """As GNU grep, sed and bash read it."""
    pieces = []
    for token in _TOKEN.findall(pattern):
        if token[0] == "[":
            token = token.replace("\\", "\\\\")
        elif token[-1] in "(){}|+?" and not extended:
            token = token[1:] or f"\\{token}"
        elif token in ("\\<", "\\>"):
            token = "\\b"
        elif token[1:].isalpha() and token[1] not in "sSwWbB":
            token = token[1]
        pieces.append(token)
    return "".join(pieces)


@lru_cache(maxsize=1024)
def from_glob(pattern: str) -> str:
    """A shell pattern, in which `*` crosses slashes too. An extended one, with brackets, is not read."""
    if "(" in (tokens := _TOKEN.findall(pattern)):
        return HOLE
    # RE2 writes a class such as [[:space:]] as the shell does.
    pieces = (
        re.sub(r"^\[!", "[^", it) if "[:" in it else glob_regex(it, in_name=".", is_plain=True)
        for it in tokens
    )
    return f"(?s:{''.join(pieces)})"


@lru_cache(maxsize=1024)
def usable(pattern: str, text: str) -> re.Pattern[str] | None:
    """A regex that matches this text as the pattern does, if there is one."""
    size = len(pattern) + 5 * sum(map(int, re.findall(r"([0-9]{1,4}),?\}", pattern)))
    if HOLE in pattern or HOLE in text or size > _MAX_PATTERN:
        return None

    def unless_idle(look: re.Match[str]) -> str:
        """RE2 has no look-around, but "not next to X" says nothing about a text with no X in it."""
        other = compiled(f"(?ims){look['body']}") if look["sign"] == "!" else None
        return "" if other and not other.search(text) else look[0]

    return compiled(pattern) or compiled(_LOOK_AROUND.sub(unless_idle, pattern))


@lru_cache(maxsize=1024)
def finds(pattern: str, text: str) -> bool | None:
    """Whether the pattern occurs in the text. None when that cannot be told."""
    if (plain := _PLAIN_TEXT.fullmatch(pattern)) and HOLE not in text:
        return plain[1] in text  # Compiling costs far more.
    if exact := usable(pattern, text):
        return exact.search(text) is not None
    # Leaving all look-around out can only widen a match, so a miss is still a miss.
    wider = usable(_LOOK_AROUND.sub("", pattern), text) if len(pattern) <= _MAX_PATTERN else None
    return False if wider and not wider.search(text) else None


def substitute(pattern: str, replacement: str, text: str, count: int = 0) -> str:
    """`\\1` in the replacement stands for a group."""
    regex = usable(pattern, text)
    if regex is None:
        return HOLE
    if len(text) * len(replacement) > 10 * MAX_TEXT:
        raise Lost
    return regex.sub(_filler(replacement), text, count)


def _filler(replacement: str) -> Callable[[re.Match[str]], str]:
    def fill(found: re.Match[str]) -> str:
        groups = dict(enumerate((found.group(0), *found.groups())))

        def escape(mark: re.Match[str]) -> str:
            if mark[1] in "0123456789":
                return groups.get(int(mark[1])) or ""
            return {"n": "\n", "t": "\t"}.get(mark[1], mark[1])

        return re.sub(r"\\(.)", escape, replacement)

    return fill
