"""The names from code that a document mentions, and what its sentences make of them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from ctxaudit.base.lists import words
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.match import rules
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.programs import PLAIN_LANGUAGES, SHELL_LANGUAGES
from ctxaudit.prose.reading import Clause, clause_at, read
from ctxaudit.prose.status import hints_at_a_removal, is_in_a_recipe, is_in_doubt, presented_as, views_of
from ctxaudit.repo.file_names import is_file_name

Form = Literal["span", "expression", "bare", "sample", "command", "drawing", "data"]
"""Alone in inline code, inside longer inline code, in plain prose, or in one of four kinds of code block."""

_PATH = r"[A-Za-z_]\w*+(?:(?:\.|::|#|->)[A-Za-z_]\w*+)*+"
_WHOLE = re.compile(
    rf"""[@$<:]?(?P<path>{_PATH})[!?]?(?P<call>\([^()]*\)|/\d|<.*>| ["':].*)?(?: ?/?>|=\S*|:)?""", re.ASCII
)
# A word that is no part of a path, a glob or a slot.
_CHAIN = re.compile(rf"(?<![\w/\\%*{{}}-])(?<!\w\.){_PATH}(?![/*{{]|-\w|<[a-z]|\.\.)", re.ASCII)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_+[A-Za-z]|[A-Z]{2}[a-z]{2}")
_MAY_BE_COMPOUND = re.compile(r"[A-Z_](?<=[A-Za-z0-9].)[A-Za-z_]")
# "RESTful", "macOS" and "PagerDuty". In prose, such a word is a product unless it heads an entry.
_ACRONYM = re.compile(r"[A-Z]+[a-z]+|[A-Z]?[a-z]+[A-Z]+s?")
_TWO_WORDS = re.compile(r"(?:[A-Z]+[a-z\d]+){2}")
# Projects name their own classes so, and no product is.
_KIND = re.compile(
    r"(?:Adapter|Builder|Client|Component|Controller|Entity|Factory|Handler|Helper|Interface|Job|Listener"
    r"|Manager|Middleware|Provider|Repository|Serializer|Service|Store|Trait|Validator|ViewModel)$"
)
_WORD = re.compile(r"\w+")
_STRING_OR_COMMENT = re.compile(r""""(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?|(?://|#\s|/\*).*""")
_DECLARED = re.compile(
    r"\b(?:class|def|function\*?|fn|func|fun|interface|struct|enum|type|const|let|var|val|void|as|async)"
    r" ++(?:\([^()]*+\) ++)?(?=(\w++))"
)
_EXPANDED = re.compile(r"\$\{?([A-Z_]++)")
_FROM_A_PACKAGE = re.compile(r"""import (?:type )?((?:\w++,? )?(?:\{[^{}]*+\} )?)from ["']@?\w""")
_LOCAL_IMPORT = re.compile(
    r"""import (?:type )?\{(?P<names>[^{}]*+)\} from ["'](?:[@~]/|(?=\.))(?P<path>[\w./-]++)"""
    r"|from (?P<dotted>\w[\w.]*+) import (?P<listed>[\w, ]++)"
)
_JOINT = re.compile(r"`* ?(?:[,/、，]|,? ?and) ?`*")
_SETTING = re.compile(r"\s*(?:export )?_=(?!\"?\$\()")
_TEST = re.compile(r"^(?:[Tt]est|Benchmark)[A-Z_]\w{6}|[a-z]Tests?$")
_TEST_FILTER = re.compile(r"""(?: -(?:run|bench|k|t|g|R|-filter|-grep)[ =]|cargo test )["'^]*$""")
# `mapXToY`, `with_x`, `FeatureNameTests`, `test_caseDescription`, `APP_`, and an include guard
_PATTERN = re.compile(
    r"(?:^|[a-z])[XY](?:[A-Z][a-z]|$)|_[xy](?:_|$)|(?:Feature|Class|Module|Component|Model)Name|[Ss]pecific|Method\d"
    r"|^(?!Test)\w*(?:[a-z][A-Z]\w*_|_\w*[a-z][A-Z])|_(?:H|HPP)?$"
)
_IN_A_SLOT = re.compile(r"\w[]>]$")
# Beside `APP_FLAG_*` or `<Feature>Test`, a name may be only the part that varies.
_AFFIX = re.compile(r"^[A-Z_]+_\*?$|^<\w+>[A-Z]")
_DATA_LANGUAGES = words("json jsonc json5 yaml yml toml ini properties env dotenv xml html css sql graphql")
_NOT_CODE = words("md markdown mdx mermaid diff")
_LENGTHS = range(5, 80)
_LONGEST_COMMENT = 300


class Symbol(NamedTuple):
    name: str
    block: Block
    start: int
    end: int
    """These take in all of the inline code that holds it."""
    form: Form
    owner: str
    """What stands before it in `owner.name`."""
    before: str
    after: str
    """The rest of its line of code, on each side."""

    @property
    def line(self) -> int:
        return self.block.line_at(self.start)

    @property
    def is_a_class(self) -> bool:
        """Whether it is set off as code and spelt as a class is."""
        is_set_off = self.form == "span" or self.name == self.block.bold
        return is_set_off and self.name[0].isupper() and self.name.isalnum() and not self.name.isupper()

    @property
    def is_a_test(self) -> bool:
        return bool(_TEST.search(self.name))

    @property
    def is_a_filter(self) -> bool:
        """Whether a test runner takes it for a part of the names of tests."""
        return bool(_TEST_FILTER.search(self.before))


@fact
def symbols_of(document: Document) -> list[Symbol]:
    """Without the variables of its samples, and what else those make for themselves."""
    samples = "\n".join(block.text for block in document.blocks if block.kind == "code")
    made = {*_DECLARED.findall(samples), *_EXPANDED.findall(samples)}
    made.update(_WORD.findall(" ".join(_FROM_A_PACKAGE.findall(samples))))
    return [
        symbol
        for block in document.blocks
        for symbol in symbols_in(block)
        if block.kind != "code" or (symbol.name not in made and _is_used(symbol))
    ]


def stands_for_any(name: str) -> bool:
    """`NewStore` is how Go names a constructor."""
    return is_placeholder(re.sub("^New(?=[A-Z])", "", name)) or bool(_PATTERN.search(name))


def may_be_meant(document: Document, symbol: Symbol) -> bool:
    """False for a part that varies, an agent's tool, and what is gone, elsewhere, banned or turned down."""
    if symbol.after.startswith(("=$(", '="$(')):
        return False  # The command makes it for itself.
    if _IN_A_SLOT.search(symbol.before) or any(_AFFIX.search(span.text) for span in symbol.block.spans):
        return False
    clause, span = place_of(document, symbol)
    if clause.force == "ban" or clause.link == "contrast" or _is_under_a_change(symbol.block):
        return False
    return presented_as(clause, span) not in ("gone", "elsewhere") and "a tool" not in said_of(
        document, symbol
    )


def is_plain(document: Document, symbol: Symbol) -> bool:
    """Whether the text presents it as there now, with no doubt and no word of a library."""
    clause, span = place_of(document, symbol)
    is_doubted = is_in_doubt(clause, span) or clause.has("negation") or "foreign" in said_of(document, symbol)
    return presented_as(clause, span) == "present" and not is_doubted


def is_taken_for_granted(document: Document, symbol: Symbol) -> bool:
    """A recipe, a naming rule and most orders may name what is yet to be made."""
    clause, said = place_of(document, symbol)[0], said_of(document, symbol)
    is_needed = clause.force != "order" or not said.isdisjoint(("used", "own"))
    return is_needed and not is_in_a_recipe(clause) and "pattern" not in said


def may_be_made_up(document: Document, symbol: Symbol) -> bool:
    """Whether it is yet to come, shows how to name things, or stands in a sentence that denies something."""
    clause, span = place_of(document, symbol)
    is_denied = clause.has("negation") or hints_at_a_removal(clause, span)
    is_denied |= any(it.force == "ban" and not {"it", "them"}.isdisjoint(it.words) for it in clause.sentence)
    titles = (section.title for section in symbol.block.section.lineage())
    shows_how = is_in_a_recipe(clause) or any(rules("symbols").says(title, "pattern") for title in titles)
    return is_denied or shows_how or presented_as(clause, span) == "planned"


def signs_in_wording(document: Document, symbol: Symbol) -> Iterator[str]:
    """What the text says of it, as names for a model to weigh."""
    clause, span = place_of(document, symbol)
    titles = [section.title for section in symbol.block.section.lineage()]
    yield from (f"form: {symbol.form}", f"block: {symbol.block.kind}")
    yield from (
        f"said: {it}" for it in said_of(document, symbol) - {"a tool", "of another time", "own", "placed"}
    )
    yield from {f"heading: {it}" for title in titles[-2:] for it in rules("symbol-headings").names(title)}
    signs = {
        "not present": presented_as(clause, span) != "present",
        "an order": clause.force == "order",
        "in doubt": is_in_doubt(clause, span),
        "negated": clause.has("negation"),
        "in a recipe": is_in_a_recipe(clause),
        "in an aside": clause.link == "aside",
        "heads its entry": symbol.start < 2 and symbol.block.kind != "code",
    }
    yield from (name for name, holds in signs.items() if holds)


def module_of(document: Document, symbol: Symbol) -> str | None:
    """The path from which its sample imports it. One that is not also used only shows how to import."""
    if symbol.form != "sample" or symbol.block.text.count(symbol.name) < 2:
        return None
    return _imports(document, symbol.block).get(symbol.name)


@fact
def _imports(_: Document, block: Block) -> dict[str, str]:
    return {
        name: found["path"] or found["dotted"].replace(".", "/")
        for found in _LOCAL_IMPORT.finditer(block.text)
        for name in _WORD.findall(found["names"] or found["listed"] or "")
    }


def series_of(document: Document, symbol: Symbol) -> list[str]:
    """The other names in a list of inline code such as "`a`, `b` and `c`"."""
    series = next((it for it in _series(document, symbol.block) if symbol.name in it), [])
    return [name for name in series if name != symbol.name]


def entries_beside(document: Document, symbol: Symbol) -> list[str]:
    """If it heads an item or a row, the names that head the others of its list or table."""
    block = symbol.block
    heads = _heads(document, block.section, block.parent) if block.kind in ("item", "row") else {}
    return [name for other, name in heads.items() if other is not block] if symbol.start == 0 else []


@fact
def _heads(_: Document, section: Section, holder: Block | None) -> dict[Block, str]:
    """An entry that opens with no name has an empty one."""
    entries = (it for it in section.blocks if it.parent is holder and it.kind in ("item", "row"))
    return {it: next((one.name for one in in_spans(it) if one.start == 0), "") for it in entries}


@fact
def _series(_: Document, block: Block) -> list[list[str]]:
    found: list[list[str]] = []
    end = 0
    for span in block.spans:
        if not found or not _JOINT.fullmatch(block.text, end, span.start):
            found.append([])
        if (whole := _WHOLE.fullmatch(span.text)) and whole["path"].isidentifier():
            found[-1].append(whole["path"])
        end = span.end
    return found


def speaks_of_another_project(block: Block) -> bool:
    return block.kind != "code" and rules("symbols").says(block.text, "another project")


def tells_of_a_removal(comment: str, name: str) -> bool:
    """Whether a comment in code speaks of the name as of something that is gone."""
    clauses = read(comment.strip(" \t/*#")[:_LONGEST_COMMENT].replace("`", "").replace(name, "`it`"))
    return any(
        it.status == "gone" or not rules("doubt").names(next(views_of(it))).isdisjoint(("gone", "past"))
        for it in clauses
    )


def symbols_in(block: Block) -> Iterator[Symbol]:
    if block.kind == "code":
        form = _form_of(block.language)
        code = _STRING_OR_COMMENT.sub(_blank, block.text) if form == "sample" else block.text
        for at, name, *around in _names_in(code) if block.language not in _NOT_CODE else ():
            yield Symbol(name, block, at, at + len(name), form, *around)
    elif block.kind != "html":
        edges = [0, *(edge for span in block.spans for edge in (span.start, span.end)), len(block.text)]
        bare = (it for pair in zip(edges[::2], edges[1::2], strict=True) for it in _bare(block, *pair))
        yield from sorted((*in_spans(block), *bare), key=lambda it: it.start)


def in_spans(block: Block) -> Iterator[Symbol]:
    for span in block.spans:
        form, names = _in_span(span.text)
        yield from (Symbol(name, block, span.start, span.end, form, *around) for _, name, *around in names)


def place_of(document: Document, symbol: Symbol) -> tuple[Clause, tuple[int, int] | None]:
    """Its clause, and where it stands in that clause's source."""
    span = None if symbol.block.kind == "code" else (symbol.start, symbol.end)
    return clause_at(document, symbol.block, symbol.start), span


@fact
def said_of(document: Document, symbol: Symbol) -> set[str]:
    """The names of the rules in rules/symbols.toml that speak of it."""
    views = views_of(*place_of(document, symbol))
    said = {name for tokens in views for name in rules("symbols").names(tokens)}
    return said | (rules("symbols").names(symbol.block.section.title) & {"pattern"})


def _is_under_a_change(block: Block) -> bool:
    titles = [section.title for section in block.section.lineage() if section.level > 1]
    header = block.parent.cells[:1] if block.parent else ()
    return any(rules("symbols").says(text, "of another time") for text in (*titles, *header))


def _is_used(symbol: Symbol) -> bool:
    """Whether a code block takes it from the repository, unlike a local variable or a value."""
    is_a_setting = symbol.name.isupper() and _SETTING.match(f"{symbol.before}_{symbol.after}")
    if symbol.form in ("command", "data"):
        return bool(is_a_setting) or (symbol.form == "command" and symbol.is_a_test)
    is_reached = symbol.before.endswith((".", "::", "->")) or symbol.after.startswith("(")
    return symbol.name[0].isupper() or is_reached or "import " in symbol.before


def _form_of(language: str) -> Form:
    if language in SHELL_LANGUAGES:
        return "command"
    return "drawing" if language in PLAIN_LANGUAGES else "data" if language in _DATA_LANGUAGES else "sample"


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _bare(block: Block, start: int, end: int) -> Iterator[Symbol]:
    for at, name, *around in _names_in(block.text[start:end]):
        is_a_product = start + at > 0 and _TWO_WORDS.fullmatch(name) and not _KIND.search(name)
        if not is_a_product and not _ACRONYM.fullmatch(name):
            yield Symbol(name, block, start + at, start + at + len(name), "bare", *around)


@lru_cache(maxsize=8192)
def _in_span(code: str) -> tuple[Form, list[tuple[int, str, str, str, str]]]:
    if is_file_name(code):
        return "span", []
    if whole := _WHOLE.fullmatch(code):
        return "span", list(_parts(code, *whole.span("path")))
    return "expression", list(_names_in(code))


def _names_in(text: str) -> Iterator[tuple[int, str, str, str, str]]:
    for chain in _CHAIN.finditer(text) if _MAY_BE_COMPOUND.search(text) else ():
        if _COMPOUND.search(chain[0]) and not ("." in chain[0] and is_file_name(chain[0])):
            yield from _parts(text, *chain.span())


def _parts(text: str, start: int, end: int) -> Iterator[tuple[int, str, str, str, str]]:
    """Each name of `a.b.c`, with its place, its owner, and the text before and after it on its line."""
    owner = ""
    for part in _WORD.finditer(text, start, end):
        name, (first, last) = part[0], part.span()
        if _COMPOUND.search(name) and len(name) in _LENGTHS:
            before = text[max(0, first - 80) : first].rpartition("\n")[2]
            yield first, name, owner, before, text[last : last + 40].partition("\n")[0]
        owner = name
