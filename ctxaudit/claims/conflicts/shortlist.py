"""The few blocks that could be one side of a conflict, found by their words. A conflict needs two."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache
from itertools import filterfalse

from ctxaudit.documents import Block, Document
from ctxaudit.prose.lexicons import ENGLISH, word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_with, language_of
from ctxaudit.prose.tokens import raw_words

_NEGATED = re.compile(r"(?:[Nn]ever|NEVER|not|NOT|n['’][tT]) ((?:`[^`]*+`|[^.;:!,(—`])++)")
_WORDS_COMPARED = 3


def sharing_a_rule(documents: Sequence[Document], file: str, names: Set[str] | None = None) -> set[Block]:
    """Those that may match a rule of that file which another block may match too."""
    by_name, wanted = defaultdict(list), rules(file)
    for document in documents:
        for block, possible in blocks_with(document, wanted).items():
            for name in possible:
                by_name[name].append(block)
    shared = (blocks for name, blocks in by_name.items() if blocks[1:] and (names is None or name in names))
    return {block for blocks in shared for block in blocks}


def negating_an_echo(documents: Sequence[Document]) -> Iterator[Block]:
    """Those in which the words after a negation stand elsewhere too."""
    text = "\n".join(document.text for document in documents)
    gist = b" " + _gist(text) + b" "
    for document in documents:
        is_foreign = language_of(document) != ENGLISH
        for block in document.blocks:
            for negated in _NEGATED.findall(block.text) if not is_foreign else ():
                start = b" ".join(_gist(negated).split()[:_WORDS_COMPARED])
                spans = (
                    span.text
                    for span in block.spans
                    if negated.count("`") and len(negated.partition("`")[0].split()) < 2
                )
                if gist.count(b" %s " % start) > 1 or any(text.count(span) > 1 for span in spans):
                    yield block
            if is_foreign:
                yield block


def _gist(text: str) -> bytes:
    return b" ".join(filterfalse(_idle_words().__contains__, raw_words(text)))


@cache
def _idle_words() -> frozenset[bytes]:
    return frozenset(word.encode() for name in ("determiner", "adverb") for word in word_class(name))
