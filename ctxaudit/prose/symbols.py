"""The names from code that a document mentions, and what its sentences make of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ctxaudit.documents import Block, Document
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import Clause, clause_at
from ctxaudit.prose.status import views_of
from ctxaudit.repo.file_names import is_file_name

_WRITTEN = re.compile(
    r"(?:[@$<:]|process\.env\.)?(?P<path>[A-Za-z_]\w*+(?:(?:\.|::|#|->)[A-Za-z_]\w*+)*+)"
    r"[!?]?(?P<call>\(.*\)|/\d| [\"':].*)?(?: ?/?>|=\S*)?",
    re.ASCII,
)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_+[A-Za-z]|[A-Z]{2}[a-z]{2}")
_BARE = re.compile(r"[A-Z](?<![\w./`@#<-][A-Z])[a-z]++(?:[A-Z][a-z]++)++(?![\w/`-]|\.\w)")
_BARE_CODE = re.compile(
    r"(?<![\w./`@#<$-])(?:[a-z]{2,}+(?:[A-Z][a-z]++)++|[A-Z]{2,}+(?:_[A-Z]++)++)(?![\w/`*-]|\.\w)", re.ASCII
)
# No product is named so.
_KIND = re.compile(
    r"(?:Adapter|Client|Component|Controller|Entity|Factory|Handler|Helper|Interface|Job|Middleware|Provider"
    r"|Repository|Serializer|Service|Trait|Validator|ViewModel)$"
)
_TEST = re.compile(r"([\w./-]{1,200}\.py)::(?:\w+::)?(test_\w+)(?![\w<{*.])")
_ASSIGNED = re.compile(r"^(?:export )?([A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++)=\S*+ *+(?:#.*)?$", re.MULTILINE)
_SETTINGS_LANGUAGES = ("", "env", "dotenv", "bash", "sh", "shell", "ini", "properties")
_LENGTHS = range(5, 80)


class Symbol(NamedTuple):
    name: str
    block: Block
    start: int
    end: int
    owner: str = ""
    """What stands before it in `owner.name`."""
    is_marked: bool = True
    """Whether its shape shows that it is from code. Otherwise it may be a mere word, or a product."""
    file: str = ""
    """That of a test, in `file.py::name`."""

    @property
    def line(self) -> int:
        return self.block.line_at(self.start)

    @property
    def is_bare(self) -> bool:
        return self.block.kind != "code" and self.block.text[self.start] != "`"

    @property
    def is_a_variable(self) -> bool:
        """Written as constants and environment variables are."""
        return self.name.isupper()


def symbols_in(block: Block) -> Iterator[Symbol]:
    """Of code blocks, only tests and lists of environment variables count. The rest are samples."""
    for found in _TEST.finditer(block.text) if ".py::" in block.text else ():
        yield Symbol(found[2], block, *found.span(2), file=found[1])
    if block.kind == "code":
        for found in _ASSIGNED.finditer(block.text) if block.language in _SETTINGS_LANGUAGES else ():
            yield Symbol(found[1], block, *found.span(1))
    elif block.kind != "html":
        for span in block.spans:
            for name, owner, is_marked in _names(span.text):
                yield Symbol(name, block, span.start, span.end, owner, is_marked)
        for pattern in (_BARE, _BARE_CODE):
            for found in pattern.finditer(block.text):
                if not any(span.start < found.start() < span.end for span in block.spans):
                    yield Symbol(
                        found[0],
                        block,
                        *found.span(),
                        is_marked=pattern is _BARE_CODE or bool(_KIND.search(found[0])),
                    )


def place_of(document: Document, symbol: Symbol) -> tuple[Clause, tuple[int, int] | None]:
    """Its clause, and where it stands in that clause's source."""
    span = None if symbol.block.kind == "code" else (symbol.start, symbol.end)
    return clause_at(document, symbol.block, symbol.start), span


def said_of(document: Document, symbol: Symbol) -> set[str]:
    """The names of the rules in rules/symbols.toml that speak of it."""
    views = views_of(*place_of(document, symbol))
    return {name for tokens in views for name in rules("symbols").names(tokens)}


@lru_cache(maxsize=8192)
def _names(code: str) -> list[tuple[str, str, bool]]:
    found = _WRITTEN.fullmatch(code)
    if not found or is_file_name(code):
        return []
    parts = re.findall(r"\w+", found["path"])
    names = []
    for at, part in enumerate(parts):
        is_marked = bool(_COMPOUND.search(part) or ((found["call"] or " ")[0] != " " and part is parts[-1]))
        if len(part) in _LENGTHS and (is_marked or part.istitle()):
            names.append((part, parts[at - 1] if at else "", is_marked))
    return names
