"""The words of rules/style-context.toml and style-scope.toml: what adds nothing, and what names code."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from ctxaudit.claims.style.passages import Tokens
from ctxaudit.documents import Block, Document
from ctxaudit.prose.lexicons import data_file, entries, word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import possible_rules
from ctxaudit.prose.tokens import Token, word_count

_TEST_FOLDERS = ("tests", "test", "__tests__", "spec")


@cache
def vocabulary(*names: str) -> frozenset[str]:
    """The words of these classes of style-context.toml."""
    own = data_file("rules", "style-context")["classes"]
    listed = [word for name in names for word in (entries(own[name]) if name in own else word_class(name))]
    return frozenset().union(*(vocabulary(each[1:]) if each[0] == "@" else each.split() for each in listed))


def other_words(tokens: Iterable[Token], *known: str) -> int:
    """How many words are neither of these classes nor the name of a language or a tool."""
    words = vocabulary(*known)
    unknown = (token for token in tokens if words.isdisjoint(token.tags) and not _is_a_name(token))
    return sum(token.is_code or max(word_count(token.word), token.word.isalnum()) for token in unknown)


def says(tokens: Tokens, name: str) -> bool:
    return rules("style-context").says(tokens, name)


def may_say(document: Document, block: Block, name: str) -> bool:
    """Cheap, since the block is not tokenised."""
    return name in possible_rules(document, block, rules("style-context"))


def tools_in(tokens: Tokens) -> Iterator[str]:
    return (
        tokens[it.start].text.lower() for it in rules("style-scope").find(tokens) if "tool" in it.rule.data
    )


def names_a_tool(tokens: Tokens) -> bool:
    return any(tools_in(tokens))


def languages_in(tokens: Tokens, *, by_tools: bool = True) -> tuple[str, ...]:
    """Those named, or else those of the tools named."""
    found = list(rules("style-scope").find(tokens))
    compared = {at for it in found if it.name == "comparison" for at in range(it.start, it.end)}
    rows = [it.rule.data for it in found if "languages" in it.rule.data and it.start not in compared]
    named = [row for row in rows if "tool" not in row] or (rows if by_tools else [])
    return tuple(dict.fromkeys(language for row in named for language in row["languages"].split()))


def folders_in(tokens: Tokens) -> Iterator[str]:
    """What may be the folder that a sentence limits its rule to. A folder that it exempts is none."""
    scope = rules("style-scope")
    end = min((match.start for match in scope.find(tokens, "exception")), default=len(tokens))
    for match in scope.find(tokens[:end]):
        yield from _TEST_FOLDERS if match.name == "tests" else (token.text for token in match["folder"])


@lru_cache(maxsize=4096)
def _is_a_name(token: Token) -> bool:
    return any("languages" in match.rule.data for match in rules("style-scope").find((token,)))
