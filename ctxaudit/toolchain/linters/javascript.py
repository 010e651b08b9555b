"""A JavaScript or TypeScript configuration as data, worked out from its syntax tree. Nothing is run."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from ctxaudit.base.memo import fact
from ctxaudit.documents.shell import source
from ctxaudit.repo import Repo
from ctxaudit.repo.data import load_json, load_toml, load_yaml
from ctxaudit.toolchain.linters import packages

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

SPREAD = "..."
"""Starts the key under which an object keeps a spread that could not be opened."""
_SCRIPT_SUFFIXES = (".js", ".mjs", ".cjs", ".ts", ".mts", ".cts")
_WRAPPERS = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_FUNCTIONS = ("arrow_function", "function_expression", "function_declaration")
_CONSTANTS = {"true": True, "false": False, "null": None}
_CHANGE = re.compile(r"(\w+)[.[][^=(\n]*(?:=|(?:push|unshift)\()")
"""A statement that alters a value after it was written, such as `config.semi = false`."""
_UNKNOWABLE = ("", "default")
_LIBRARY_CONSTANTS = {("@antfu/eslint-config", "GLOB_SRC"): "**/*.?([cm])[jt]s?(x)"}
_DEEPEST, _MOST_STEPS, _LONGEST_TEXT = 60, 20_000, 1000


@dataclass(frozen=True)
class Opaque:
    """A value that only running the code would give: its name, and any arguments it was called with."""

    module: str = ""
    members: tuple[str, ...] = ()
    arguments: tuple[Any, ...] | None = None
    path: str = ""
    """The file that names it."""


class Object(dict[str, Any]):
    path = ""
    """The file that wrote it."""


@fact
def load_config(repo: Repo, path: str) -> Any:
    """A configuration in any of the formats that JavaScript tools accept."""
    if path.endswith(_SCRIPT_SUFFIXES):
        return _Evaluator(repo).exported(path, "default", 0)
    if path.endswith(".toml"):
        return load_toml(repo, path)
    data = None if path.endswith((".yml", ".yaml")) else load_json(repo, path)
    return load_yaml(repo, path) if data is None else data


def unwrapped(value: Any) -> Any:
    """The object inside `defineConfig(...)`."""
    is_wrapped = isinstance(value, Opaque) and value.members[-1:] == ("defineConfig",) and value.arguments
    return value.arguments[0] if is_wrapped else value


@dataclass(frozen=True)
class _Scope:
    path: str
    names: dict[str, Node | tuple[str, str]]
    """Each name's expression, or the module and export that it is imported from."""


@dataclass(frozen=True)
class _Function:
    node: Node
    scope: _Scope


class _Evaluator:
    def __init__(self, repo: Repo) -> None:
        self._repo = repo
        self._steps = 0

    def exported(self, path: str, name: str, depth: int) -> Any:
        if depth > _DEEPEST:
            return Opaque()
        if not path.endswith(_SCRIPT_SUFFIXES):
            return load_config(self._repo, path)
        scope = _module(self._repo, path)
        if name in scope.names:
            return self._named(name, scope, depth + 1)
        return Opaque() if name == "default" else _member(self.exported(path, "default", depth), name)

    def _imported(self, importer: str, module: str, name: str, depth: int) -> Any:
        if path := packages.resolve(self._repo, importer, module):
            return self.exported(path, name, depth)
        return _LIBRARY_CONSTANTS.get((module, name)) or Opaque(
            module, () if name == "default" else (name,), None, importer
        )

    def _named(self, name: str, scope: _Scope, depth: int) -> Any:
        bound = scope.names.get(name)
        if isinstance(bound, tuple):
            return self._imported(scope.path, *bound, depth)
        return self._value(bound, scope, depth)

    def _value(self, node: Node | None, scope: _Scope, depth: int) -> Any:
        self._steps += 1
        if node is None or depth > _DEEPEST or self._steps > _MOST_STEPS:
            return Opaque()
        depth += 1
        match node.type:
            case "array":
                return self._elements(node, scope, depth)
            case "object":
                return self._object(node, scope, depth)
            case "identifier" | "shorthand_property_identifier":
                return self._named(source(node), scope, depth)
            case "member_expression" | "subscript_expression":
                holder, *_, key = _parts(node)
                return _member(self._value(holder, scope, depth), source(key).strip("\"'"))
            case "call_expression" | "new_expression":
                return self._call(node, scope, depth)
            case "template_string":
                return self._template(node, scope, depth)
            case kind if kind in _WRAPPERS:
                return self._value(next(iter(_parts(node)), None), scope, depth)
            case kind if kind in _FUNCTIONS:
                return _Function(node, scope)
        return _literal(node)

    def _elements(self, node: Node, scope: _Scope, depth: int) -> list[Any]:
        found = []
        for child in _parts(node):
            is_spread = child.type == "spread_element"
            value = self._value(child.named_children[-1] if is_spread else child, scope, depth)
            found += value if is_spread and isinstance(value, list) else [value]
        return found

    def _object(self, node: Node, scope: _Scope, depth: int) -> Object:
        result = Object()
        result.path = scope.path
        for child in _parts(node):
            if child.type == "spread_element":
                value = self._value(child.named_children[-1], scope, depth)
                entries = value if isinstance(value, dict) else {f"{SPREAD}{child.start_byte}": value}
            else:
                key = source(child.child_by_field_name("key") or child).strip("\"'")
                entries = {key: self._value(child.child_by_field_name("value") or child, scope, depth)}
            for key, value in entries.items():
                result.pop(key, None)  # Keep the order in which keys take effect.
                result[key] = value
        return result

    def _template(self, node: Node, scope: _Scope, depth: int) -> str | Opaque:
        """One that cannot be filled in is known by how it starts."""
        text = ""
        for part in _parts(node):
            is_filled = part.type == "template_substitution"
            value = self._value(next(iter(_parts(part)), None), scope, depth) if is_filled else source(part)
            if not isinstance(value, str) or len(text) > _LONGEST_TEXT:
                return Opaque(members=(text,))
            text += value
        return text

    def _call(self, node: Node, scope: _Scope, depth: int) -> Any:
        callee, listed = node.named_children[0], node.child_by_field_name("arguments")
        arguments = self._elements(listed, scope, depth) if listed else []
        if source(callee) == "require" and arguments and isinstance(arguments[0], str):
            return self._imported(scope.path, arguments[0], "default", depth)
        function = self._value(callee, scope, depth)
        if isinstance(function, _Function):
            return self._returned(function, depth)
        if isinstance(function, Opaque) and function.arguments is None:
            return Opaque(function.module, function.members, tuple(arguments), scope.path)
        return Opaque()

    def _returned(self, function: _Function, depth: int) -> Any:
        """What a function returns whatever its arguments."""
        body = function.node.child_by_field_name("body")
        if body is None or body.type != "statement_block":
            return self._value(body, function.scope, depth)
        scope = _Scope(function.scope.path, function.scope.names | dict(_bindings(body)))
        returns = [child for child in body.named_children if child.type == "return_statement"]
        return self._value(next(iter(_parts(returns[0])), None) if returns else None, scope, depth)


def _member(holder: Any, key: str) -> Any:
    if isinstance(holder, dict):
        return holder.get(key, Opaque())
    if isinstance(holder, Opaque) and (holder.arguments is None or "FlatCompat" in holder.members):
        return Opaque(holder.module, (*holder.members, key), None, holder.path)
    return Opaque()


def _literal(node: Node) -> Any:
    text = source(node)
    if node.type == "string":
        return text[1:-1]
    return int(text) if text.isdecimal() and len(text) < 10 else _CONSTANTS.get(text, Opaque())


def _parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


@fact
def _module(repo: Repo, path: str) -> _Scope:
    tree = _parser().parse((repo.text(path) or "").encode("utf-8", "replace"))
    return _Scope(path, {} if tree.root_node.has_error else dict(_bindings(tree.root_node)))


def _bindings(block: Node) -> Iterator[tuple[str, Node | tuple[str, str]]]:
    for statement in block.named_children:
        declaration = statement.child_by_field_name("declaration") or statement
        if statement.child_by_field_name("source"):
            yield from _imports(statement)
        elif statement.type == "export_statement" and any(
            child.type == "default" for child in statement.children
        ):
            yield "default", statement.child_by_field_name("value") or declaration
        elif declaration.type == "function_declaration":
            yield source(declaration.named_children[0]), declaration
        else:
            yield from _assignments(declaration)


def _assignments(statement: Node) -> Iterator[tuple[str, Node | tuple[str, str]]]:
    for child in statement.named_children:
        target = child.child_by_field_name("name") or child.child_by_field_name("left")
        value = child.child_by_field_name("value") or child.child_by_field_name("right")
        if changed := _CHANGE.match(source(child)[:200].replace("module.exports", "default", 1)):
            yield changed[1], _UNKNOWABLE
        elif target is None or value is None:
            continue
        elif target.type != "object_pattern":
            yield source(target).replace("module.exports", "default"), value
        elif source(value).startswith("require("):
            yield from ((source(name), (source(value)[9:-2], source(name))) for name in target.named_children)


def _imports(statement: Node) -> Iterator[tuple[str, tuple[str, str]]]:
    """Also `export { a } from "b"`."""
    module = source(statement.child_by_field_name("source") or statement)[1:-1]
    pending = list(statement.named_children)
    for node in pending:
        if node.type == "identifier":
            yield source(node), (module, "default")
        elif node.type in ("import_specifier", "export_specifier"):
            yield source(node.named_children[-1]), (module, source(node.children[0]))
        else:
            pending += node.named_children


@cache
def _parser() -> Parser:
    import tree_sitter_typescript
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_typescript.language_typescript()))
