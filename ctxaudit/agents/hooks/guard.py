"""The guard script as a repository holds it: its text, its rules, and what it would answer.

The repository's copy is never run. Where its code is that of `guard_script`, this package's own module is
asked in its place, with the copy's rules.
"""

import ast
import json
import posixpath
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from ctxaudit.agents.enforcement import Action
from ctxaudit.agents.hooks import guard_script
from ctxaudit.agents.places import HOME, Workspace, beneath
from ctxaudit.agents.python_source import parse_python
from ctxaudit.repo.data import MalformedData
from ctxaudit.repo.patterns import wildcard

ScriptRule = dict[str, Any]
"""One row of the script's RULES."""
MAX_WORDS = 24
"""Of a command that a repository gives. Matching tries each option with and without a value."""

_SIGNATURE = "`ctxaudit guards --write-settings` wrote it"
_ANSWERS = ("deny", "ask")
_WIDTH = 100
_CALLS = {
    "run": ("bash", "command"),
    "read": ("read", "path"),
    "edit": ("edit", "path"),
    "write": ("write", "path"),
    "fetch": ("fetch", "url"),
}


class ImaginedCheckout(guard_script.Checkout):
    """Answers the script's questions from the audited repository, and starts no program."""

    def __init__(self, workspace: Workspace, branch: str) -> None:
        self.root, self.home = workspace.root, HOME
        self._repo, self._branch = workspace.repo, branch
        self.was_asked_the_branch = False

    def branch(self, folder: str, previous: bool = False) -> str:
        self.was_asked_the_branch = True
        return "" if previous else self._branch

    def files(self, pattern: str) -> list[str]:
        folder, wanted = posixpath.split(pattern)
        inside = beneath(folder, self.root)
        names = () if inside is None else self._repo.children(inside)
        visible = (name for name in names if not name.startswith(".") or wanted.startswith("."))
        return [f"{folder}/{name}" for name in visible if wildcard(wanted, name)]


def broken_by(rules: Sequence[ScriptRule], action: Action, workspace: Workspace) -> list[ScriptRule]:
    """The rules for which the script would stop the action."""
    tool, key = _CALLS.get(action.kind, (action.target.lower(), ""))
    check = guard_script.CallCheck(
        list(rules), ImaginedCheckout(workspace, action.branch or ""), workspace.start
    )
    with suppress(RecursionError):
        check.use_tool(tool, {key: action.target})
    return check.broken


def is_guard(code: str) -> bool:
    """Whether it started as the guard script, edited or not."""
    return _SIGNATURE in code


@lru_cache(maxsize=16)
def rules_of(code: str) -> list[ScriptRule] | None:
    """None unless this is the guard script. Its rules, comments and layout may differ from the original's."""
    if not is_guard(code):
        return None
    try:
        table, logic = _parts(code)
        rules = ast.literal_eval(table)
    except (MalformedData, ValueError, TypeError, RecursionError):
        return None
    is_sound = isinstance(rules, list) and all(map(_is_rule, rules))
    return rules if is_sound and logic == _parts(original())[1] else None


@cache
def original() -> str:
    """The script with no rules."""
    return Path(guard_script.__file__).read_text(encoding="utf-8")


def with_rules(code: str, rules: Sequence[ScriptRule]) -> str:
    """`code` is a guard script as saved. The rules go first in its table, so the others stay as written."""
    table = _parts(code.lstrip("\ufeff"))[0]
    lines = code.split("\n")
    ending = "\r\n" if lines[0].endswith("\r") else "\n"
    line = lines[table.lineno - 1]
    opening, rest = line[: table.col_offset + 1], line[table.col_offset + 1 :]
    added = "".join(ending + text for rule in rules for text in _lines_of(rule))
    lines[table.lineno - 1] = opening + added + (ending if rest.strip() else "") + rest
    return "\n".join(lines)


def _parts(code: str) -> tuple[ast.expr, list[str]]:
    """The table of rules, and the other statements after the docstring."""
    body = parse_python(code).body[1:]
    for statement in body:
        match statement:
            case ast.AnnAssign(target=ast.Name("RULES"), value=ast.List() as table):
                return table, [ast.dump(other) for other in body if other is not statement]
    raise ValueError("the script has no table of rules")


def _is_rule(rule: object) -> bool:
    if not isinstance(rule, dict) or not any(key in rule for key in _ANSWERS):
        return False
    lists = [value for key, value in rule.items() if key not in _ANSWERS]
    return all(
        isinstance(it, list) and all(isinstance(text, str) and text.strip() for text in it) for it in lists
    )


def _lines_of(rule: ScriptRule) -> list[str]:
    """Laid out as Python's formatters would."""
    if len(whole := f"    {_literal(rule)},") <= _WIDTH:
        return [whole]
    lines = ["    {"]
    for key, value in rule.items():
        line = f'        "{key}": {_literal(value)},'
        if len(line) <= _WIDTH or key in _ANSWERS:
            lines.append(line)
        else:
            lines += [f'        "{key}": [', *(f"            {_literal(it)}," for it in value), "        ],"]
    return [*lines, "    },"]


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
