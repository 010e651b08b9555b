"""The part of jq that hooks use: paths, fallbacks, tests and building a reply."""

import json
import re
from collections.abc import Callable
from itertools import product
from typing import Any

from ctxaudit.agents.hooks import regexes
from ctxaudit.agents.hooks.filters import Result, printed
from ctxaudit.agents.hooks.world import HOLE, Input, Lost, World, bounded

Filter = Callable[[Any], list[Any]]
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[.$]?[A-Za-z_]\w*|\[\]|//|[=!]=|\S', re.DOTALL)
_CONSTANTS: dict[str, list[Any]] = {"empty": [], "null": [None], "true": [True], "false": [False], "[]": [[]]}
_MAX_PROGRAM = 4000
_MAX_SIZE = 5000
_MAX_VALUES = 100


def _is_true(value: Any) -> bool:
    return value is not None and value is not False


def _texts(*values: Any) -> tuple[str, ...]:
    if not all(isinstance(value, str) and HOLE not in value for value in values):
        raise Lost
    return values


def _test(text: str, pattern: str, flags: str = "") -> bool:
    if (found := regexes.finds("(?i)" * ("i" in flags) + pattern, text)) is None:
        raise Lost
    return found


def _equal(left: Any, right: Any) -> bool:
    _texts(*(value for value in (left, right) if isinstance(value, str)))
    return bool(left == right)


def _add(left: Any, right: Any) -> str:
    return bounded(left + right) if isinstance(left, str) and isinstance(right, str) else HOLE


def _items(value: Any) -> list[Any]:
    if not isinstance(value, list | dict):
        raise Lost
    return list(value.values() if isinstance(value, dict) else value)


def _pairwise(combine: Callable[[Any, Any], Any]) -> Callable[[Filter, Filter, Any], list[Any]]:
    return lambda left, right, value: [combine(*pair) for pair in product(left(value), right(value))]


_TEXT_FUNCTIONS: dict[tuple[str, int], Callable[..., Any]] = {
    ("test", 1): _test,
    ("test", 2): _test,
    ("contains", 1): lambda text, part: part in text,
    ("startswith", 1): str.startswith,
    ("endswith", 1): str.endswith,
    ("ascii_downcase", 0): str.lower,
    ("tostring", 0): str,
}
_OTHER_FUNCTIONS: dict[tuple[str, int], Callable[..., list[Any]]] = {
    ("not", 0): lambda value: [not _is_true(value)],
    ("select", 1): lambda value, test: [value for result in test(value) if _is_true(result)],
    ("map", 1): lambda value, change: [[result for item in _items(value) for result in change(item)]],
}
# From the loosest to the tightest.
_OPERATORS: dict[str, Callable[[Filter, Filter, Any], list[Any]]] = {
    "|": lambda left, right, value: [result for passed in left(value) for result in right(passed)],
    ",": lambda left, right, value: left(value) + right(value),
    "//": lambda left, right, value: list(filter(_is_true, left(value))) or right(value),
    "or": _pairwise(lambda left, right: _is_true(left) or _is_true(right)),
    "and": _pairwise(lambda left, right: _is_true(left) and _is_true(right)),
    "==": _pairwise(_equal),
    "!=": _pairwise(lambda left, right: not _equal(left, right)),
    "+": _pairwise(_add),
}


def jq(arguments: list[str], stream: Input, world: World) -> Result:
    constants, flags, operands = dict(_CONSTANTS), "", []
    pending = arguments[::-1]
    while pending:
        argument = pending.pop()
        if argument == "--arg" and len(pending) > 1:
            name = pending.pop()
            constants[f"${name}"] = [pending.pop()]
        elif re.fullmatch(r"-[rcneM]+|--(raw-output|compact-output|null-input|exit-status)", argument):
            flags += argument[2] if argument[1] == "-" else argument
        else:
            operands.append(argument)
    if len(operands) != 1 or len(operands[0]) > _MAX_PROGRAM:
        raise Lost
    program = _Parser(operands[0], constants, world).program()
    (text,) = _texts("null" if "n" in flags else stream.take())
    try:
        values = program(json.loads(text)) if text.strip() else []
    except ValueError:
        return 2, ""
    lines = [_shown(value, flags) for value in values]
    return int("e" in flags and not any(map(_is_true, values[-1:]))), printed(lines)


def _shown(value: Any, flags: str) -> str:
    if isinstance(value, str) and "r" in flags:
        return value
    if "c" in flags:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return json.dumps(value, ensure_ascii=False, indent=2)


class _Parser:
    def __init__(self, source: str, constants: dict[str, list[Any]], world: World) -> None:
        self._tokens = ["", *reversed(_TOKEN.findall(source))]
        self._constants = constants
        self._world = world

    def program(self) -> Filter:
        found = self._expression()
        if self._tokens != [""]:
            raise Lost
        return found

    def _take(self, token: str) -> bool:
        return self._tokens[-1] == token and bool(self._tokens.pop())

    def _next(self) -> str:
        if not self._tokens[-1]:
            raise Lost
        return self._tokens.pop()

    def _until(self, closer: str) -> Filter:
        found = self._expression()
        if not self._take(closer):
            raise Lost
        return found

    def _expression(self, level: int = 0) -> Filter:
        if level == len(_OPERATORS):
            return self._path()
        sign, combine = list(_OPERATORS.items())[level]
        left = self._expression(level + 1)
        if not self._take(sign):
            return left
        right = self._expression(level)
        return lambda value: self._charged(combine(left, right, value))

    def _charged(self, values: list[Any]) -> list[Any]:
        """Their size counts as steps, which bounds what is done with them."""
        pending, size = list(values), 0
        while pending and size <= _MAX_SIZE:
            item = pending.pop()
            size += 1 + (len(item) // 50 if isinstance(item, str) else 0)
            pending += item.values() if isinstance(item, dict) else item if isinstance(item, list) else ()
        if len(values) > _MAX_VALUES or size > _MAX_SIZE:
            raise Lost
        self._world.step(1 + size // 20)
        return values

    def _path(self) -> Filter:
        start = self._term() if self._tokens[-1][:1] != "." else lambda value: [value]
        steps = []
        while self._tokens[-1][:1] in (".", "?") or self._tokens[-1] == "[]":
            steps.append(self._next().lstrip(".?"))

        def follow(value: Any) -> list[Any]:
            values = start(value)
            for step in filter(None, steps):
                values = [result for value in values for result in self._step(value, step)]
            return self._charged(values)

        return follow

    def _step(self, value: Any, key: str) -> list[Any]:
        if key == "[]":
            return _items(value)
        if value is not None and not isinstance(value, dict):
            raise Lost
        self._world.look_up(value or {}, key)
        return [(value or {}).get(key)]

    def _term(self) -> Filter:
        token = self._next()
        match token:
            case "(":
                return self._until(")")
            case "[":
                items = self._until("]")
                return lambda value: [items(value)]
            case "{":
                return self._object()
            case "if":
                test, then, otherwise = self._until("then"), self._until("else"), self._until("end")
                return lambda value: [
                    it for holds in test(value) for it in (then if _is_true(holds) else otherwise)(value)
                ]
        if token in self._constants or token[0] == '"':
            constant = self._constants[token] if token in self._constants else [_string(token)]
            return lambda value: constant
        return self._call(token)

    def _call(self, name: str) -> Filter:
        arguments: list[Filter] = []
        while self._take(";" if arguments else "("):
            arguments.append(self._expression())
        key = name, len(arguments)
        if key not in _TEXT_FUNCTIONS | _OTHER_FUNCTIONS or (arguments and not self._take(")")):
            raise Lost
        if key in _OTHER_FUNCTIONS:
            return lambda value: _OTHER_FUNCTIONS[key](value, *arguments)
        return lambda value: [_TEXT_FUNCTIONS[key](*_texts(value, *(_single(it, value) for it in arguments)))]

    def _object(self) -> Filter:
        fields = {}
        while not self._take("}"):
            key = self._next().strip('"')
            if not self._take(":"):
                raise Lost
            fields[key] = self._expression(list(_OPERATORS).index("//"))
            self._take(",")
        return lambda value: [{key: _single(field, value) for key, field in fields.items()}]


def _single(program: Filter, value: Any) -> Any:
    if len(results := program(value)) != 1:
        raise Lost
    return results[0]


def _string(token: str) -> str:
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        return HOLE  # It interpolates.
