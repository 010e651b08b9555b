"""What can be seen in one block. Each observation is a name, such as `lists:path` or `word:never`."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, pairwise

from ctxaudit.documents import Block, Document
from ctxaudit.documents.drawings import folder_tree, is_diagram
from ctxaudit.documents.structure import COLONS, announces, is_header
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.programs import PROGRAMS
from ctxaudit.prose.reading import RESTRICTING, clauses_of, tokens_of
from ctxaudit.prose.themes import themes_in
from ctxaudit.prose.tokens import CODE, NUMBER, Token, tags_of, word_count
from ctxaudit.repo import Repo
from ctxaudit.roles import visible
from ctxaudit.roles.listings import DOCUMENT_SUFFIXES, drawn_names, listed_by

_MARKS = {
    "mark:date": re.compile(r"20[0-9]{2}[-/.年][01]?[0-9]"),
    "mark:ticket": re.compile(r"#[0-9]{2,6}\b"),
    "mark:capitals": re.compile(r"\b(?:NOT|NO|ONLY|NEVER|ALWAYS|MUST|CRITICAL|IMPORTANT)\b"),
}
_IDENTIFIER = re.compile(r"[a-z][A-Z(]|[a-z]_[a-z]")
_SETTING = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]|--\w")
_FILE_NAME = re.compile(r"/|\.[a-z]{1,4}$")
_COMMAND_PART = re.compile(r"[a-z]++(?!/)")
_NAMES_LOOKED_UP = 12
_IN_PASSING_BELOW = 0.25
_STOPS = frozenset(".!?:;|—→✅❌")
_STOCK_THEMES = frozenset(("stock", "virtue"))


def shape(document: Document, block: Block) -> Iterator[str]:
    if block.kind == "code":
        yield "shape:tree" if folder_tree(block) else "shape:code" if block.language else "shape:plain text"
        return
    yield "shape:header" if is_header(block) else "shape:step" if block.ordered else f"shape:{block.kind}"
    if block.task:
        yield "shape:unticked" if "[ ]" in document.lines[block.line - 1] else "shape:ticked"
    if block.kind == "paragraph" and announces(block):
        yield "shape:lead-in"
    if block.bold:
        yield "shape:bold"
    if block.quoted:
        yield "shape:quoted"
    if block.parent and block.kind != "row":
        yield "shape:nested"
    for span in block.spans[:1]:
        yield "shape:line of code" if " " in span.text else "shape:later name" if span.start else "shape:name"
        if span.start <= 2 and " " not in span.text and _FILE_NAME.search(span.text):
            yield "shape:file name"
    if block.text.endswith("."):
        yield "shape:sentence"


def evidence(repo: Repo, document: Document, scope: str, block: Block) -> Iterator[str]:
    """The commands that it gives, and what it names of the repository."""
    if drawn := drawn_names(repo, block):
        present = sum(visible.is_listed(repo, branch.name) for branch in drawn)
        is_ours = 2 * present >= len(drawn) and not is_placeholder(drawn[0].name)
        yield "code:tree" if is_ours else "code:other tree"
        return
    if commands := mentions_in(document, block):
        yield from ("command", f"commands under:{2 ** min(len(commands).bit_length(), 4)}")
        said = " ".join(word for mention in commands for word in mention.command.words[:3])
        parts = frozenset(_COMMAND_PART.findall(said.lower()))
        yield from (f"runs word:{part}" for part in parts)
        yield from (f"runs theme:{theme}" for theme in themes_in(parts))
    if block.kind == "code":
        yield "code:commands" if commands else "code:diagram" if is_diagram(block) else "code:sample"
        return
    if not commands and (listed := listed_by(repo, document, scope, block)):
        yield from ("lists", f"lists:{listed.kind}")
    names = [token.text for token in tokens_of(document, block).tokens if token.is_code]
    names += [link.target.partition("#")[0] for link in block.links]
    yield f"names:{'many' if names[4:] else 'some' if names[1:] else 'one' if names else 'none'}"
    yield from (f"names:{kind}" for name in names[:_NAMES_LOOKED_UP] if (kind := _kind_of(repo, name)))


def _kind_of(repo: Repo, name: str) -> str | None:
    if name.endswith(DOCUMENT_SUFFIXES):
        return "document"
    if "://" in name:
        return "address"
    if _SETTING.match(name):
        return "setting"
    if " " not in name and visible.is_listed(repo, name):
        return "path"
    return "identifier" if _IDENTIFIER.search(name) else None


def wording(document: Document, block: Block) -> set[str]:
    tokens = tokens_of(document, block).tokens
    if block.kind == "heading":
        tokens = list(dropwhile(lambda token: NUMBER in token.tags or token.word in ".)", tokens))
    if not tokens:
        return set()
    names, counts = zip(*map(_observed_in, tokens), strict=True)
    found = set(_opening(tokens[0])).union(*names, _particularity(sum(counts), counts.count(0)))
    found.update([name for name, mark in _MARKS.items() if mark.search(block.text)])
    if "theme:plan" in found and any(
        NUMBER in b.tags and "plan" in themes_in(a.tags) for a, b in pairwise(tokens)
    ):
        found.add("mark:numbered phase")
    if block.cells and 2 * sum(NUMBER in token.tags for token in tokens) >= len(block.cells):
        found.add("mark:row of figures")
    if any(_capitalised(tokens)):
        found.add("mark:proper noun")
    return found


def _opening(token: Token) -> list[str]:
    return [f"opens with word:{token.word}", *[f"opens with:{tag}" for tag in token.tags if tag[0] == "<"]]


@lru_cache(maxsize=1 << 14)
def _observed_in(token: Token) -> tuple[list[str], int]:
    """With how many particular words it is: none if it is a stock word of advice."""
    themes = themes_in(token.tags)
    names = [f"word:{token.word}", *[f"theme:{theme}" for theme in themes]]
    if not token.is_code and not (token.word[0].isalnum() and _STOCK_THEMES.isdisjoint(themes)):
        return names, 0
    # What a lexicon leaves of unspaced text may be several words.
    return names, 1 if token.word.isascii() else max(word_count(token.word), 1)


@lru_cache(maxsize=1 << 10)
def _particularity(particular: int, stock: int) -> list[str]:
    share = 100 * particular / (particular + stock)
    return [
        *[f"particular words under:{most}" for most in (1, 2, 4) if particular < most],
        *[f"particular words under:{most}%" for most in (10, 20, 35) if share < most],
    ]


def force(document: Document, block: Block) -> Iterator[str]:
    """A plain statement gives none, and an order counts for less amid much description."""
    clauses = clauses_of(document, block)
    forced = [clause for clause in clauses if clause.force not in ("statement", "example")]
    size, whole = (sum(len(clause.tokens) for clause in some) for some in (forced, clauses))
    for clause in forced:
        if clause.link == "contrast":
            yield "force:contrast"
        elif size < _IN_PASSING_BELOW * whole and clause.force not in RESTRICTING:
            yield "force:in passing"
        else:
            yield from ("force:any", f"force:{clause.force}")
    if clauses and clauses[0].force != "statement":
        yield f"force:opens with {clauses[0].force}"


def may_be_generic(document: Document, block: Block) -> bool:
    """Generic advice stands alone and praises a virtue. It names, chooses and reserves nothing."""
    is_lead_in = announces(block) if block.kind == "paragraph" else block.text.endswith(COLONS)
    if block.kind not in ("item", "paragraph") or is_lead_in or block.links:
        return False
    tokens = tokens_of(document, block).tokens
    tags, after_label = tags_of(tokens), tokens[len(block.bold.split()) :]
    return (
        "virtue" in themes_in(tags)
        and tags.isdisjoint((CODE, NUMBER, "approval", "permission"))
        and not any(_observed_in(token)[1] for token in _capitalised(after_label))
        and not any(a.word in ("use", "run") and b.text in PROGRAMS for a, b in pairwise(tokens))
        and not any(clause.link == "contrast" for clause in clauses_of(document, block))
    )


def _capitalised(tokens: Sequence[Token]) -> Iterator[Token]:
    """In the middle of a sentence, as names are."""
    return (token for before, token in pairwise(tokens) if token.text.istitle() and before.word not in _STOPS)
