"""The `@path` syntax of Claude Code, which reads it from parsed Markdown."""

import re
from collections.abc import Iterator, Sequence
from posixpath import splitext

from ctxaudit.agents.imports import Import, ImportSyntax
from ctxaudit.agents.skills import readable
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.repo import Repo

_MENTION = re.compile(r"@(?<!\S@)((?=[A-Za-z0-9._/-]|~/)(?:[^\s\\]|\\ )+)")
_MAY_MENTION = re.compile(r"@(?<![A-Za-z0-9`'\"/]@)")
"""Spares parsing a file whose only such signs are in addresses and in the names of packages."""
_ENCLOSED = r"[(\"':]@([\w./-]{1,200}\.md)\b"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_TEXT_EXTENSIONS = frozenset(
    """md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi
    pyw rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env
    ini cfg conf config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r
    dart ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst
    adoc asciidoc org tex latex lock log diff patch""".split()
)


@fact
def imports_in(repo: Repo, path: str) -> Sequence[Import]:
    parsed = readable(repo, path)
    if parsed is None or not _MAY_MENTION.search(parsed.body):
        return ()
    return [
        found for block in parsed.blocks_as_written if "@" in block.text for found in _in_block(parsed, block)
    ]


def near_misses(repo: Repo, path: str) -> Iterator[Import]:
    """What would be an import, but for the bracket, quote or colon before it."""
    parsed = readable(repo, path)
    for block in parsed.blocks_as_written if parsed else ():
        if "@" in block.text and block.kind not in ("code", "html"):
            for found in re.finditer(_ENCLOSED, block.text):
                if not any(span.start <= found.start() < span.end for span in block.spans):
                    yield Import(path, block.line_at(found.start()), found[1], alone=False)


def is_importable(path: str) -> bool:
    """Claude Code passes over a file whose extension is not on its list of text types."""
    extension = splitext(path)[1][1:].lower()
    return not extension or extension in _TEXT_EXTENSIONS


def without_comments(text: str) -> str:
    """The text with each closed HTML comment reduced to its line breaks."""
    return _COMMENT.sub(
        lambda found: "\n" * found[0].count("\n") if found[0].endswith("-->") else found[0], text
    )


def _in_block(parsed: Document, block: Block) -> Iterator[Import]:
    if block.kind == "code" or (block.kind == "html" and not block.text.lstrip().startswith("<!--")):
        return
    text = _COMMENT.sub(lambda found: re.sub(".", " ", found[0]), block.text)
    saved = parsed.source(block.line, block.end_line)
    code = {offset for span in block.spans if "@" in span.text for offset in range(span.start, span.end)}
    for number, (offset, line) in enumerate(_lines(text), block.line):
        width = len(line.strip())
        for found in _MENTION.finditer(line):
            in_code = offset + found.start() in code
            # A list item is searched as raw text too, where a code span protects nothing.
            if in_code and block.kind != "item":
                continue
            mention = found[1] if in_code else found[1].partition("`")[0]
            written = mention.partition("#")[0].replace("\\ ", " ").rstrip(".,;:!?)]")
            if written and f"\\@{written}" not in saved:
                line_number = min(number, block.end_line)
                yield Import(parsed.path, line_number, written, len(found[0]) == width, in_code)
    # The parser takes the padding off a span such as ` @a.md `.
    for span in block.spans if block.kind == "item" else ():
        if span.text.startswith("@") and f"` {span.text} `" in saved:
            yield Import(parsed.path, block.line_at(span.start), span.text[1:], alone=False, in_code=True)


def _lines(text: str) -> Iterator[tuple[int, str]]:
    offset = 0
    for line in text.split("\n"):
        yield offset, line
        offset += len(line) + 1


SYNTAX = ImportSyntax(imports_in, 4, is_importable, in_rules=True, near_misses=near_misses)
