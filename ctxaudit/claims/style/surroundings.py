"""What stands above a style rule, the languages and folders that it is for, and how much else it says."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import takewhile

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.lexicons import data_file, entries, word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_above, tokens_of
from ctxaudit.prose.tokens import Token, tokenise, word_count

Tokens = Sequence[Token]
_LONGEST_LABEL, _LONGEST_TITLE = 40, 8
_TEST_FOLDERS = ("tests", "test", "__tests__", "spec")


@cache
def vocabulary(*names: str) -> frozenset[str]:
    """The words of these classes of style-context.toml."""
    classes = data_file("rules", "style-context")["classes"]
    listed = [
        word for name in names for word in (entries(classes[name]) if name in classes else word_class(name))
    ]
    return frozenset().union(*(vocabulary(word[1:]) if word[0] == "@" else (word,) for word in listed))


def other_words(tokens: Iterable[Token], known: frozenset[str]) -> int:
    """How many words are neither known nor the name of a language or a tool."""
    unknown = (token for token in tokens if known.isdisjoint(token.tags) and not _is_a_name(token))
    return sum(token.is_code or max(word_count(token.word), token.word.isalnum()) for token in unknown)


@lru_cache(maxsize=4096)
def _is_a_name(token: Token) -> bool:
    return any("languages" in match.rule.data for match in rules("style-scope").find((token,)))


@fact
def labels_above(document: Document, block: Block) -> Sequence[Tokens]:
    """The items, introduction and headings that a block stands under, nearest first."""
    headings = [section.heading for section in block.section.lineage() if section.heading]
    labels = [
        tokens_of(document, each).tokens
        for each in dict.fromkeys((*blocks_above(document, block), *headings))
    ]
    # A title such as "Flutter app generator" says what the project is for, not what it is written in.
    if headings and headings[-1].section.level == 1 and "rules label" not in kinds_of(labels[-1]):
        del labels[-1]
    return [label[-_LONGEST_LABEL:] for label in labels]


def kinds_of(label: Tokens) -> frozenset[str]:
    """The rules of style-context.toml that it matches."""
    return _kinds_of(tuple(label))


@lru_cache(maxsize=1024)
def _kinds_of(label: Tokens) -> frozenset[str]:
    return frozenset(rules("style-context").names(label))


def heads_other_text(label: Tokens) -> bool:
    is_on_code = "code label" in kinds_of(label) or set(languages_in(label)) - {"other"}
    return "other text" in kinds_of(label) and not is_on_code


def names_a_tool(tokens: Tokens) -> bool:
    return any("tool" in match.rule.data for match in rules("style-scope").find(tokens))


def languages_in(tokens: Tokens) -> tuple[str, ...]:
    """Those named, or else those of the tools named."""
    rows = [match.rule.data for match in rules("style-scope").find(tokens) if "languages" in match.rule.data]
    named = [row for row in rows if "tool" not in row] or rows
    return tuple(dict.fromkeys(language for row in named for language in row["languages"].split()))


@fact
def languages_in_name(document: Document) -> tuple[str, ...]:
    stem = document.path.rpartition("/")[2].rpartition(".")[0]
    return languages_in(tokenise(stem.replace("_", " ").replace(".", " ")).tokens)


def folders_in(tokens: Tokens, labels: Iterable[Tokens]) -> Iterator[str]:
    """What may be the folder that a rule is limited to, nearest first."""
    scope = rules("style-scope")
    end = min((match.start for match in scope.find(tokens) if match.name == "exception"), default=len(tokens))
    for match in scope.find(tokens[:end]):
        yield from _TEST_FOLDERS if match.name == "tests" else (token.text for token in match["folder"])
    for label in takewhile(bool, labels):
        if len(label) <= _LONGEST_TITLE:
            yield from (
                token.text if token.is_code else token.word for token in label if token.text[0].isalnum()
            )
