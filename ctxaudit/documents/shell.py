"""A command line or script as a list of simple commands. Nothing is run or expanded."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

_EXPANSIONS = frozenset(
    ("simple_expansion", "expansion", "command_substitution", "process_substitution", "arithmetic_expansion")
)
# Programs that run another, each with its options that take a value.
_WRAPPERS = {
    "command": (),
    "env": ("-u", "-C"),
    "exec": (),
    "nice": ("-n",),
    "nohup": (),
    "setsid": (),
    "stdbuf": ("-i", "-o", "-e"),
    "sudo": ("-u", "-g"),
    "time": (),
    "timeout": ("-k", "-s", "--kill-after", "--signal"),
    "xargs": ("-n", "-I", "-P", "-L", "-d"),
}
_MAX_WRAPPERS = 8


class Redirect(NamedTuple):
    operator: str
    target: str


class Command(NamedTuple):
    words: tuple[str, ...]
    """The program and its arguments, unquoted. Expansions stay as written."""
    text: str
    """As written, without redirects."""
    line: int = 0
    """Counted from 0 within the script."""
    variables: tuple[tuple[str, str], ...] = ()
    redirects: tuple[Redirect, ...] = ()
    expands: bool = False
    """Whether a word depends on a variable or a substitution."""
    within: tuple[str, ...] = ()
    """The grammar's names for what encloses it, innermost first: `pipeline`, `subshell`, `if_statement`..."""


@lru_cache(maxsize=4096)
def commands(script: str) -> tuple[Command, ...]:
    """Every simple command in reading order, from whatever part of the script parses."""
    return tuple(_command(node) for node in descendants(syntax_tree(script)) if node.type == "command")


def unwrapped(words: tuple[str, ...], wrappers: Container[str] = _WRAPPERS) -> list[tuple[str, ...]]:
    """The command, then what is left as each of `sudo`, `env`, `timeout` and the like comes off."""
    layers = [words]
    while words and len(layers) <= _MAX_WRAPPERS and (name := words[0].rpartition("/")[2]) in wrappers:
        start = 1
        while start < len(words) and (words[start].startswith("-") or "=" in words[start]):
            start += 2 if words[start] in _WRAPPERS[name] else 1
        layers.append(words := words[start + (name == "timeout") :])
    return layers


def syntax_tree(script: str) -> Node:
    return _parser().parse(script.encode("utf-8", "replace")).root_node


def descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(node.named_children)


def source(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def unquote(node: Node) -> str:
    text = source(node)
    match node.type:
        case "raw_string":
            return text[1:-1]
        case "string":
            return re.sub(r'\\(["\\$`])', r"\1", text[1:-1])
        case "word":
            return re.sub(r"\\(.)", r"\1", text) if "\\" in text else text
        case "concatenation" | "command_name":
            return "".join(map(unquote, node.children))
    return text


@cache
def _parser() -> Parser:
    import tree_sitter_bash
    from tree_sitter import Language, Parser

    return Parser(Language(tree_sitter_bash.language()))


def _command(node: Node) -> Command:
    word_nodes = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
    enclosing: list[str] = []
    ancestor = node.parent
    while ancestor and ancestor.parent and len(enclosing) < 32:
        enclosing.append(ancestor.type)
        ancestor = ancestor.parent
    redirects = []
    for redirect in _redirects_of(node):
        # The grammar files the words that follow a redirect under it.
        target, *later_words = redirect.children_by_field_name("destination") or [redirect]
        word_nodes += later_words
        operator = next((child.type for child in redirect.children if not child.is_named), "")
        redirects.append(Redirect(operator, unquote(target)))
    return Command(
        words=tuple(map(unquote, word_nodes)),
        text=source(node),
        line=node.start_point[0],
        variables=tuple(_assignment(child) for child in node.children if child.type == "variable_assignment"),
        redirects=tuple(redirects),
        expands=any(map(_expands, word_nodes)),
        within=tuple(enclosing),
    )


def _expands(word: Node) -> bool:
    return word.type != "word" and any(part.type in _EXPANSIONS for part in descendants(word))


def _redirects_of(command: Node) -> list[Node]:
    found = command.children_by_field_name("redirect")
    # The grammar hangs the last command's redirect on the whole list or pipeline.
    node = command
    while (parent := node.parent) and parent.type in ("list", "pipeline") and node.next_sibling is None:
        node = parent
    if parent and parent.type == "redirected_statement":
        found = [*found, *parent.children_by_field_name("redirect")]
    return [redirect for redirect in found if redirect.type == "file_redirect"]


def _assignment(node: Node) -> tuple[str, str]:
    value = node.child_by_field_name("value")
    return source(node).partition("=")[0], unquote(value) if value else ""
