"""A shell script as statements that can be followed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from ctxaudit.agents.hooks.shell_words import Part, Word, here_document, word, words
from ctxaudit.agents.hooks.world import Lost
from ctxaudit.documents.shell import source, syntax_tree

if TYPE_CHECKING:
    from tree_sitter import Node


class Assignment(NamedTuple):
    name: str
    values: Sequence[Word]
    is_array: bool
    appends: bool


class Simple(NamedTuple):
    assignments: Sequence[Assignment]
    words: Sequence[Word]


class Test(NamedTuple):
    """`[[ ... ]]`"""

    words: Sequence[Word]


class Arithmetic(NamedTuple):
    expression: str


class Group(NamedTuple):
    body: Script
    is_subshell: bool = False


class If(NamedTuple):
    branches: Sequence[tuple[Script, Script]]
    """Each condition with its body. The condition of `else` is empty."""


class Case(NamedTuple):
    subject: Word
    branches: Sequence[tuple[Sequence[Word], Script]]


class For(NamedTuple):
    name: str
    values: Sequence[Word]
    body: Script


class While(NamedTuple):
    condition: Script
    body: Script


class Function(NamedTuple):
    name: str
    body: Script


Construct = Simple | Test | Arithmetic | Group | If | Case | For | While | Function | None
"""None is something that cannot be followed."""


class Redirect(NamedTuple):
    operator: str
    """With any descriptor, as in `2>`. Here-documents and `< <(...)` become `<<<`."""
    target: Word


@dataclass(slots=True)
class Stage:
    construct: Construct
    line: int
    redirects: list[Redirect] = field(default_factory=list)


@dataclass(slots=True)
class Pipeline:
    joint: str
    """What ties it to the pipeline before: `&&`, `||` or `;`."""
    stages: list[Stage] = field(default_factory=list)
    negated: bool = False


Script = Sequence[Pipeline]


@lru_cache(maxsize=1024)
def parse(script: str) -> Script:
    root = syntax_tree(script + "\n")
    return _script([root] if root.is_error else root.named_children)


def _script(statements: Iterable[Node]) -> Script:
    """The grammar nests pipes, lists and redirects by the wrong precedence, so they are laid out flat."""
    pipelines: list[Pipeline] = []
    for statement in statements:
        if statement.type != "comment":
            pipelines.append(Pipeline(";"))
            _lay_out(statement, pipelines)
    return [pipeline for pipeline in pipelines if pipeline.stages]


def _lay_out(node: Node, pipelines: list[Pipeline]) -> None:
    match node.type:
        case "&&" | "||":
            pipelines.append(Pipeline(node.type))
        case "!":
            pipelines[-1].negated = True
        case "|" | "comment":
            pass
        case "list" | "pipeline" | "negated_command" | "redirected_statement":
            for child in node.children:
                _lay_out(child, pipelines)
        case "file_redirect" | "herestring_redirect" | "heredoc_redirect":
            _redirect(node, pipelines)
        case _:
            pipelines[-1].stages.append(Stage(_construct(node), node.start_point[0] + 1))
            for redirect in node.children_by_field_name("redirect"):
                _redirect(redirect, pipelines)


def _redirect(node: Node, pipelines: list[Pipeline]) -> None:
    if not pipelines[-1].stages:
        pipelines[-1].stages.append(Stage(Simple((), ()), node.start_point[0] + 1))
    stage = pipelines[-1].stages[-1]
    if node.type == "heredoc_redirect":
        stage.redirects.append(Redirect("<<<", _here_document(node)))
        for child in node.children[1:]:
            if not child.type.startswith("heredoc_"):
                _lay_out(child, pipelines)
        return
    opening = re.match(r"\d*(?:<<<|&>>?|>&|>>|>\||>|<)\s*", source(node))
    if not opening or node.has_error:
        stage.construct = None
        return
    operator, rest = opening[0].strip(), source(node)[opening.end() :]
    if operator == "<" and rest.startswith("<("):
        stage.redirects.append(Redirect("<<<", (Part("command", rest[2:-1], True),)))
        return
    target, *later_words = words(rest) or [()]
    stage.redirects.append(Redirect(operator, target))
    if later_words and isinstance(stage.construct, Simple):
        stage.construct = stage.construct._replace(words=[*stage.construct.words, *later_words])


def _here_document(node: Node) -> Word:
    texts = {child.type: source(child) for child in node.children}
    body = texts.get("heredoc_body", "").rstrip("\t").removesuffix("\n")
    is_literal = not texts.get("heredoc_start", "").isidentifier()
    return (Part("text", body, True),) if is_literal else here_document(body)


def _construct(node: Node) -> Construct:
    try:
        if node.type == "test_command":
            text = source(node)
            return Test(words(text[2:-2])) if text.startswith("[[") else Simple((), words(text))
        is_broken = any(child.is_error or child.is_missing for child in node.children)
        return None if is_broken else _sound_construct(node)
    except Lost:
        return None


def _sound_construct(node: Node) -> Construct:
    children = node.named_children
    match node.type:
        case "variable_assignment":
            return Simple([_assignment(node)], ())
        case "command" | "variable_assignments" | "declaration_command" | "unset_command":
            assignments = [_assignment(child) for child in children if child.type == "variable_assignment"]
            others = (it for it in node.children if not it.type.endswith(("_assignment", "_redirect")))
            return Simple(assignments, words(_joined(others)))
        case "compound_statement" if source(node).startswith("(("):
            return Arithmetic(source(node)[2:-2])
        case "compound_statement" | "subshell":
            return Group(_script(children), node.type == "subshell")
        case "if_statement":
            return If(list(_branches(node)))
        case "case_statement":
            items = [_case_item(child) for child in children if child.type == "case_item"]
            return Case(word(source(children[0])), items)
        case "for_statement":
            values = _joined(node.children_by_field_name("value")) or '"$@"'
            return For(source(children[0]), words(values), _script(children[-1].named_children))
        case "while_statement" if source(node).startswith("while"):
            return While(_script(children[:-1]), _script(children[-1].named_children))
        case "function_definition":
            return Function(source(children[0]), _script(node.children_by_field_name("body")))
    return None


def _joined(nodes: Iterable[Node]) -> str:
    """Their source, with a space only where the script has a gap."""
    pieces, end = [], None
    for node in nodes:
        if node.type != "comment":
            pieces += ["" if end in (None, node.start_byte) else " ", source(node)]
            end = node.end_byte
    return "".join(pieces)


def _assignment(node: Node) -> Assignment:
    name, _, text = source(node).partition("=")
    if "[" in name:
        raise Lost
    value = node.child_by_field_name("value")
    if value and value.type == "array":
        return Assignment(name.rstrip("+"), words(_joined(value.named_children)), True, name.endswith("+"))
    return Assignment(name.rstrip("+"), [word(text)], False, name.endswith("+"))


def _branches(node: Node) -> Iterator[tuple[Script, Script]]:
    clauses = [child for child in node.children if child.type in ("elif_clause", "else_clause")]
    for clause in (node, *clauses):
        condition, body = _split(clause, "else" if clause.type == "else_clause" else "then")
        yield _script(it for it in condition if it.is_named), _script(it for it in body if it not in clauses)


def _case_item(node: Node) -> tuple[list[Word], Script]:
    head, body = _split(node, ")")
    if node.children[-1].type in (";&", ";;&"):
        raise Lost
    patterns: list[list[Part]] = [[]]
    for part in (part for parts in words(_joined(it for it in head if it.type != "(")) for part in parts):
        is_bare = part.kind == "text" and not part.quoted
        first, *others = part.text.split("|") if is_bare else [part.text]
        patterns[-1].append(part._replace(text=first))
        patterns += ([Part("text", other)] for other in others)
    return list(map(tuple, patterns)), _script(body)


def _split(node: Node, keyword: str) -> tuple[list[Node], list[Node]]:
    """The children before a keyword, and the statements after it."""
    kinds = [child.type for child in node.children]
    if keyword not in kinds:
        raise Lost
    index = kinds.index(keyword)
    return node.children[:index], [child for child in node.children[index + 1 :] if child.is_named]
