"""The few blocks that could be one side of a conflict, found by their words. A conflict needs two."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from functools import cache

from ctxaudit.documents import Block, Document
from ctxaudit.prose.acts_by_words import may_restrict
from ctxaudit.prose.lexicons import ENGLISH, word_class
from ctxaudit.prose.match import rules
from ctxaudit.prose.programs import PROGRAMS, STANDALONE
from ctxaudit.prose.reading import blocks_with, language_of
from ctxaudit.prose.tokens import raw_words

# "Never", "do not" and "mustn't", but not "is not".
_NEGATED = re.compile(
    r"[Nn](?:ever|EVER|(?<=[otdOTD] .)(?:ot|OT)|(?<=[otdOTD].)['’][tT])\** ((?:`[^`\n]*+`|[^.;:!,(—`\n|])++)"
)
_MOST_WORDS = 10
_LONGEST_BAN = 160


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
    """Those in which the words after a negation stand elsewhere too, with none before them."""
    text = "\n".join(document.text for document in documents)
    negated = Counter(it for it in _NEGATED.findall(text) if it.count(" ") < _MOST_WORDS)
    gist = _gist(text) if negated else b""
    echoed = [words for words, times in negated.items() if gist.count(_gist(words)) > times]
    for document in documents:
        if language_of(document) != ENGLISH:
            yield from (block for block in document.blocks if may_restrict(document, block))
        elif wanted := [it for it in echoed if it in document.text]:
            starts = [it.replace("*", "").strip() for it in wanted]
            with_one = (block for block in document.blocks if any(map(block.text.__contains__, starts)))
            yield from (block for block in with_one if _NEGATED.search(block.text))


def banning_a_repeated_command(documents: Sequence[Document]) -> Iterator[Block]:
    """Those that may ban a command or an option which stands elsewhere too."""
    text = "\n".join(document.text for document in documents)
    has_a_forced_push = "push --force" in text or "push -f" in text
    for document in documents:
        for block in (it for it in document.blocks if it.kind != "code" and len(it.text) <= _LONGEST_BAN):
            commands = [it.text for it in block.spans if _may_be_a_command(it.text)]
            is_spelt = has_a_forced_push and "orce" in block.text
            may_ban = (is_spelt or commands) and ("instead" in block.text or may_restrict(document, block))
            if may_ban and (is_spelt or any(text.count(command) > 1 for command in commands)):
                yield block


def _may_be_a_command(code: str) -> bool:
    program, _, arguments = code.partition(" ")
    return code.startswith(("--", "./")) or program in (PROGRAMS if arguments else STANDALONE)


def _gist(text: str) -> bytes:
    """Each word in the singular, between spaces of its own."""
    idle = _idle_words()
    said = b"  ".join([word for word in raw_words(text) if word not in idle and word[-2:] != b"ly"])
    return (b" %s " % said).replace(b"s ", b" ")


@cache
def _idle_words() -> frozenset[bytes]:
    return frozenset(word.encode() for name in ("determiner", "adverb") for word in word_class(name))
