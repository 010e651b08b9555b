"""Patterns that the audited repository wrote, matched in linear time so that none can hang the audit."""

import re
import warnings
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING, cast

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Matcher = Callable[[str], bool]
_NOT_LITERAL = re.compile(r"\[.*|/?\*\*+/?|[*?\\\s]")
_BARE_NAME = re.compile(r"\.?\w[\w.-]*")
_FEW_LINES, _MOST_MARKS = 12, 500
_PLAIN_GLOB_TOKEN = r"(?s)\[[^\][]+\]|\\.|."
_GLOB_TOKEN = r"(?s)\*\*/|\*\*|[?@+]\(|\[[^\][]+\]|\\.|."
_GLOB_GROUPS = {"{": (",", "}", ")"), "@(": ("|", ")", ")"), "?(": ("|", ")", ")?"), "+(": ("|", ")", ")+")}
"""By its opening: what parts a group's choices, what closes it, and the regex for that."""
_REGEX_SYNTAX = frozenset("\\.^$*+?()[]{}|")


@lru_cache(maxsize=4096)
def compiled(pattern: str, ignore_case: bool = False) -> re.Pattern[str] | None:
    """An RE2 pattern, or None for syntax that RE2 lacks (look-around, back-references) or refuses."""
    import re2

    options = re2.Options()
    options.log_errors = False
    options.case_sensitive = not ignore_case
    try:
        return cast("re.Pattern[str]", re2.compile(_encodable(pattern), options))
    except re2.error:
        return None


def regex(pattern: str, ignore_case: bool = False) -> Matcher | None:
    """An unanchored search, when the pattern can be `compiled`."""
    expression = compiled(pattern, ignore_case)
    return expression and (lambda text: expression.search(_encodable(text)) is not None)


def wildcard(pattern: str, text: str) -> bool:
    """Whether all of `text` matches, where `*` is any run of characters and nothing else is special."""
    first, *middle = pattern.split("*")
    if not middle:
        return text == pattern
    last = middle.pop()
    if not text.startswith(first):
        return False
    position = len(first)
    for piece in middle:
        if (found := text.find(piece, position)) < 0:
            return False
        position = found + len(piece)
    return text.endswith(last, position)


@lru_cache(maxsize=4096)
def gitignore(*lines: str) -> Callable[[str], bool | None]:
    """Gitignore matching: True, False (a `!` line took it back) or None. End a folder's path with "/"."""
    # Few lines come near any one path, and often none, so most are never compiled.
    marked = [(_marks_of(line), line) for line in lines if line.strip() and line[0] != "#"]
    whole = cache(lambda: _gitignore_spec(lines))

    def match(path: str) -> bool | None:
        framed = f"/{path}/"
        near = lines
        if len(lines) <= _MOST_MARKS:
            likely = ((marks, line) for marks, line in marked if marks[0] in framed)
            near = tuple(line for marks, line in likely if all(map(framed.__contains__, marks)))
            # A bare name matches wherever its mark is, and the library takes long to import.
            if all(map(_BARE_NAME.fullmatch, near)):
                return bool(near) or None
        spec = _gitignore_spec(near) if len(near) <= _FEW_LINES else whole()
        return spec.check_file(_encodable(path)).include

    return match


def _marks_of(line: str) -> list[str]:
    """What a path that the line matches must hold, once it has a slash at both ends. Longest first."""
    rule = line.rstrip().removeprefix("!").strip("/")
    return sorted(_NOT_LITERAL.split(f"/{rule}/" if rule else ""), key=len, reverse=True)


@lru_cache(maxsize=256)
def _gitignore_spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns = []
    for line in lines:
        try:
            with warnings.catch_warnings(action="ignore"):
                patterns.append(GitIgnoreSpecPattern(_encodable(line)))
        except (ValueError, re.error):
            continue  # Git skips a malformed line too.
    return GitIgnoreSpec(patterns, backend="re2")


@lru_cache(maxsize=4096)
def glob(pattern: str) -> Matcher:
    """A whole-path glob: `*` and `?` stay inside one name, `**` crosses folders, braces choose."""
    return regex(f"^({glob_regex(pattern)})$") or pattern.__eq__


def glob_regex(pattern: str, *, in_name: str = "[^/]", in_path: str = ".", is_plain: bool = False) -> str:
    """The glob as an unanchored regex that RE2, Python and `grep -E` all read.

    `in_name` is a character that `*` and `?` stand for, and `in_path` one that `**` does. A plain glob, as in
    a shell's `case`, has no `**/`, no braces and no groups such as `@(a|b)`.
    """
    wildcards = {"**/": f"({in_path}*/)?", "**": f"{in_path}*", "*": f"{in_name}*", "?": in_name}
    pieces, groups = [], list[tuple[str, str, str]]()
    for token in re.findall(_PLAIN_GLOB_TOKEN if is_plain else _GLOB_TOKEN, pattern):
        if token in wildcards:
            pieces.append(wildcards[token])
        elif token in _GLOB_GROUPS and not is_plain:
            groups.append(_GLOB_GROUPS[token])
            pieces.append("(")
        elif groups and token in groups[-1][:2]:
            pieces.append("|" if token == groups[-1][0] else groups.pop()[2])
        elif token[0] == "[" and len(token) > 2:
            pieces.append("[^" + token[2:] if token[1] == "!" else token)
        else:
            pieces.append("\\" * (token[-1] in _REGEX_SYNTAX) + token[-1])
    return "".join(pieces)


def _encodable(text: str) -> str:
    return text.encode("utf-8", "replace").decode()
