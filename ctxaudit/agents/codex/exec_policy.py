"""Codex's `.rules` files: literal prefixes of commands, written in Starlark."""

import ast
import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from ctxaudit.agents.enforcement import Outcome
from ctxaudit.agents.python_source import parse_python
from ctxaudit.base.memo import fact
from ctxaudit.documents.shell import commands
from ctxaudit.findings import Evidence
from ctxaudit.repo import Repo
from ctxaudit.repo.data import MalformedData, items
from ctxaudit.repo.paths import basename

_OUTCOMES: dict[str, Outcome] = {"forbidden": "deny", "prompt": "ask", "allow": "allow"}
_PARAMETERS = ("pattern", "decision", "match", "not_match", "justification")
_QUOTED = re.compile(r"'[^']*'|\"[^\"$`\\]*\"")
_BEYOND_PLAIN_WORDS = re.compile(r"[<>$`(){}*?~#\\[\]]|(?<!&)&(?!&)")


class PrefixRule(NamedTuple):
    pattern: Sequence[Sequence[str]]
    """The choices for each word."""
    outcome: Outcome
    evidence: Evidence

    def matches(self, words: Sequence[str]) -> bool:
        words = (
            [*map(basename, words[:1]), *words[1:]]
            if words[:1] and words[0] not in self.pattern[0]
            else words
        )
        pairs = zip(words, self.pattern, strict=False)
        return len(words) >= len(self.pattern) and all(word in choices for word, choices in pairs)


class RulesFile(NamedTuple):
    path: str
    rules: Sequence[PrefixRule] = ()
    is_computed: bool = False
    """Whether code in it makes further rules, which are not read."""
    rejected: Evidence | None = None
    """The fault for which Codex refuses to start."""


def plain_commands(line: str) -> Sequence[Sequence[str]]:
    """Rules apply only to a line of plain words between `&&`, `||`, `;` and `|`."""
    parts = commands(line)
    is_plain = all(not part.variables and {"list", "pipeline"}.issuperset(part.within) for part in parts)
    return (
        [part.words for part in parts]
        if is_plain and not _BEYOND_PLAIN_WORDS.search(_QUOTED.sub("", line))
        else []
    )


@fact
def rules_file(repo: Repo, path: str) -> RulesFile:
    try:
        entries = list(_entries(path, parse_python(repo.text(path) or "")))
    except MalformedData as error:
        return RulesFile(path, rejected=Evidence(path, error.line, str(error)))
    return RulesFile(path, [entry for entry in entries if entry], None in entries)


def _entries(path: str, tree: ast.Module) -> Iterator[PrefixRule | None]:
    """None stands for a statement that is more than a literal rule."""
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("prefix_rule"), values, keywords)):
                nodes = dict(zip(_PARAMETERS, values, strict=False)) | {
                    it.arg or "": it.value for it in keywords
                }
                try:
                    arguments = {name: ast.literal_eval(node) for name, node in nodes.items()}
                except (ValueError, TypeError, RecursionError):
                    yield None
                else:
                    yield _rule(arguments, path, statement.lineno)
            case ast.Expr(ast.Constant() | ast.Call(ast.Name("host_executable" | "network_rule"))):
                pass
            case _:
                yield None


def _rule(arguments: dict[str, Any], path: str, line: int) -> PrefixRule:
    pattern, decision = arguments.get("pattern"), str(arguments.get("decision", "allow"))
    if stray := [name for name in arguments if name not in _PARAMETERS]:
        raise MalformedData(f"`prefix_rule` has no argument `{stray[0]}`", line)
    if decision not in _OUTCOMES:
        raise MalformedData(f'the decision must be "forbidden", "prompt" or "allow", not "{decision}"', line)
    if not pattern or not isinstance(pattern, list):
        raise MalformedData("the pattern must be a list of words", line)
    choices = [list(map(str, word)) if isinstance(word, list) else [str(word)] for word in pattern]
    note = f"{decision}: {' '.join(map('|'.join, choices))}"
    rule = PrefixRule(choices, _OUTCOMES[decision], Evidence(path, line, note))
    for key, should_match in (("match", True), ("not_match", False)):
        examples = arguments.get(key)
        for example in items(examples):
            if rule.matches(_example_words(example)) != should_match:
                raise MalformedData(f"the `{key}` example {example!r} fails its own rule", line)
    return rule


def _example_words(example: Any) -> Sequence[str]:
    try:
        return list(map(str, example)) if isinstance(example, list) else shlex.split(str(example))
    except ValueError:
        return ()
