"""Lowers the plain parts of JavaScript to a Python syntax tree, so that one evaluator serves both."""

import ast
import re
from collections.abc import Iterable
from functools import lru_cache

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser

from ctxaudit.agents.hooks.evaluator import Closure, Outer
from ctxaudit.agents.hooks.world import HOLE, Lost
from ctxaudit.documents.shell import source

_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_COMPARISONS: dict[str, ast.cmpop] = {
    "===": ast.Eq(),
    "==": ast.Eq(),
    "!==": ast.NotEq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
}
_STATEMENT_LISTS = ("program", "statement_block", "else_clause")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "u": HOLE, "x": HOLE}
_UNREAD = ast.Await(ast.Constant(None))
"""An expression that the evaluator does not follow. It matters only on a path that reaches it."""


@lru_cache(maxsize=64)
def lower(code: str) -> list[ast.stmt]:
    root = (
        Parser(Language(tree_sitter_javascript.language())).parse(code.encode("utf-8", "replace")).root_node
    )
    if root.has_error:
        raise Lost
    return _block(root)


def _parts(node: Node | None) -> list[Node]:
    return [it for it in node.named_children if it.type not in ("comment", "hash_bang_line")] if node else []


def _field(node: Node, name: str) -> Node:
    if not (child := node.child_by_field_name(name)):
        raise Lost
    return child


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name), list(arguments), [])


def _block(node: Node | None) -> list[ast.stmt]:
    statements = [node] if node and node.type not in _STATEMENT_LISTS else _parts(node)
    lowered = []
    # Function declarations are hoisted.
    for statement in sorted(statements, key=lambda it: it.type != "function_declaration"):
        try:
            pieces = _statement(statement)
        except Lost:
            pieces = [ast.Expr(_UNREAD)]
        for piece in pieces:
            piece.lineno = getattr(piece, "lineno", statement.start_point[0] + 1)
        lowered += pieces
    return lowered


def _statement(node: Node) -> list[ast.stmt]:
    parts, optional = _parts(node), node.child_by_field_name
    match node.type:
        case "expression_statement":
            return _effect(parts[0])
        case "lexical_declaration" | "variable_declaration":
            return [
                piece
                for part in parts
                for piece in _bind(_field(part, "name"), _expression(part.child_by_field_name("value")))
            ]
        case "function_declaration":
            return _bind(parts[0], _function(node))
        case "import_statement":
            return _import(parts[0], _call("require", _expression(parts[-1])))
        case "export_statement":
            return _block(optional("declaration"))
        case "statement_block":
            return _block(node)
        case "if_statement":
            return [ast.If(_expression(parts[0]), _block(parts[1]), _block(optional("alternative")))]
        case "for_in_statement" if source(_field(node, "operator")) == "of":
            body = [*_bind(_field(node, "left"), ast.Name("<item>")), *_block(_field(node, "body"))]
            items = _call("<items>", _expression(_field(node, "right")))
            return [ast.For(ast.Name("<item>"), items, body, [])]
        case "try_statement":
            return [_try(node)]
        case "throw_statement":
            return [ast.Raise(_call("Error"))]
        case "return_statement":
            return [ast.Return(_expression(parts[0] if parts else None))]
    simple = {"break_statement": ast.Break, "continue_statement": ast.Continue, "empty_statement": ast.Pass}
    return [simple[node.type]() if node.type in simple and not parts else ast.Expr(_UNREAD)]


def _effect(node: Node) -> list[ast.stmt]:
    if node.type not in ("assignment_expression", "augmented_assignment_expression"):
        return [ast.Expr(_expression(node))]
    target, value = _expression(_field(node, "left")), _expression(_field(node, "right"))
    if node.type.startswith("augmented"):
        value = ast.BinOp(target, ast.Add(), value) if source(_field(node, "operator")) == "+=" else _UNREAD
    if isinstance(target, ast.Name):
        target = ast.Name(target.id, Outer())
    return [ast.Assign([target], value, lineno=node.start_point[0] + 1)]


def _bind(pattern: Node, value: ast.expr) -> list[ast.stmt]:
    line = pattern.start_point[0] + 1
    if pattern.type in ("identifier", "shorthand_property_identifier_pattern"):
        return [ast.Assign([ast.Name(source(pattern))], value, lineno=line)]
    if pattern.type in ("assignment_pattern", "object_assignment_pattern"):
        return _bind(_field(pattern, "left"), _call("??", value, _expression(_field(pattern, "right"))))
    if pattern.type not in ("object_pattern", "array_pattern"):
        raise Lost
    whole = ast.Name(f"<{pattern.start_byte}>")
    bindings: list[ast.stmt] = [ast.Assign([whole], value, lineno=line)]
    for index, part in enumerate(_parts(pattern)):
        key = index if pattern.type == "array_pattern" else source((_parts(part) or [part])[0])
        inner = _field(part, "value") if part.type == "pair_pattern" else part
        bindings += _bind(inner, ast.Subscript(whole, ast.Constant(key)))
    return bindings


def _import(clause: Node, module: ast.expr) -> list[ast.stmt]:
    bindings = []
    for part in _parts(clause):
        if part.type != "named_imports":
            bindings += _bind((_parts(part) or [part])[0], module)
        for names in map(_parts, _parts(part) if part.type == "named_imports" else ()):
            bindings += _bind(names[-1], ast.Subscript(module, ast.Constant(source(names[0]))))
    return bindings


def _try(node: Node) -> ast.stmt:
    clauses = {part.type: _block(part.child_by_field_name("body")) for part in _parts(node)[1:]}
    handlers = [
        ast.ExceptHandler(ast.Name("Exception"), None, clauses[it]) for it in clauses if "catch" in it
    ]
    return ast.Try(_block(_field(node, "body")), handlers, [], clauses.get("finally_clause", []))


def _function(node: Node) -> ast.expr:
    single, body = node.child_by_field_name("parameter"), _field(node, "body")
    parameters = [single] if single else _parts(_field(node, "parameters"))
    names = [f"<argument {index}>" for index in range(len(parameters))]
    pairs = zip(parameters, names, strict=True)
    statements = [piece for pattern, name in pairs for piece in _bind(pattern, ast.Name(name))]
    if body.type == "statement_block":
        statements += _block(body)
    elif body.type.endswith("assignment_expression"):
        statements += _effect(body)
    else:
        statements.append(ast.Return(_expression(body), lineno=body.start_point[0] + 1))
    signature = ast.arguments(
        [], list(map(ast.arg, names)), None, [], [], None, [ast.Constant(None)] * len(names)
    )
    return Closure(signature, statements)


def _expression(node: Node | None) -> ast.expr:
    if node is None:
        return ast.Constant(None)
    parts = _parts(node)
    match node.type:
        case "parenthesized_expression" | "await_expression" | "template_substitution":
            return _expression(parts[0])
        case "identifier" | "shorthand_property_identifier":
            return ast.Name(source(node))
        case "member_expression":
            return ast.Subscript(_expression(parts[0]), ast.Constant(source(parts[-1])))
        case "subscript_expression":
            return ast.Subscript(_expression(parts[0]), _expression(parts[-1]))
        case "call_expression" | "new_expression" if parts[-1].type == "arguments":
            return ast.Call(_expression(parts[0]), list(map(_expression, _parts(parts[-1]))), [])
        case "arrow_function" | "function_expression":
            return _function(node)
        case "ternary_expression":
            return ast.IfExp(*map(_expression, parts))
        case "unary_expression" | "binary_expression":
            return _operation(source(_field(node, "operator")), list(map(_expression, parts)))
        case "spread_element":
            return ast.Starred(_expression(parts[0]))
    return _literal(node, parts)


def _operation(sign: str, operands: list[ast.expr]) -> ast.expr:
    match sign, operands:
        case "!" | "-", [operand]:
            return ast.UnaryOp(ast.Not() if sign == "!" else ast.USub(), operand)
        case "&&" | "||", _:
            return ast.BoolOp(ast.And() if sign == "&&" else ast.Or(), operands)
        case "+" | "-", [left, right]:
            return ast.BinOp(left, ast.Add() if sign == "+" else ast.Sub(), right)
        case "??" | "typeof" | "in", _:
            return _call(sign, *operands)
        case _, [left, right] if sign in _COMPARISONS:
            return ast.Compare(left, [_COMPARISONS[sign]], [right])
    return _UNREAD


def _literal(node: Node, parts: list[Node]) -> ast.expr:
    text = source(node)
    match node.type:
        case "string" | "template_string":
            return ast.JoinedStr(list(map(_expression, parts)))
        case "string_fragment" | "property_identifier":
            return ast.Constant(text)
        case "escape_sequence":
            return ast.Constant(_ESCAPES.get(text[1], text[1]))
        case "number":
            return ast.Constant(int(text) if re.fullmatch(r"[0-9]{1,9}", text) else HOLE)
        case "regex":
            return _call("RegExp", *(ast.Constant(source(part)) for part in parts))
        case "array":
            return ast.List(list(map(_expression, parts)))
        case "object":
            return _object(parts)
    return ast.Constant(_CONSTANTS[text]) if text in _CONSTANTS else _UNREAD


def _object(members: Iterable[Node]) -> ast.expr:
    built = ast.Dict([], [])
    for member in members:
        parts = _parts(member)
        key = _expression(parts[0]) if member.type == "pair" else ast.Constant(source(member))
        built.keys.append(None if member.type == "spread_element" else key)
        built.values.append(_expression(parts[-1] if parts else member))
    return built
