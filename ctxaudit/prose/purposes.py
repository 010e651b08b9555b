"""What the words around a command say that it is for, by rules/purposes.toml."""

import re
from collections.abc import Iterator

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.prose.commands import Mention, clause_of, mentions_in
from ctxaudit.prose.match import rules
from ctxaudit.prose.reading import blocks_above, blocks_with, clauses_of, sentences_of
from ctxaudit.prose.tokens import word_count, words_in

_CHECKS = frozenset(("test", "lint", "typecheck"))
_JOINERS = str.maketrans("/._-`", "     ")
_LABEL_WORDS = 3
_CAPTION_WORDS = 12
_REACH = 1000


def captioned(document: Document, mention: Mention) -> set[str]:
    """What its sentence, table row or comment speaks of. A long sentence's asides are left out."""
    if mention.block.kind == "code":
        return _purposes(mention.comment)
    said = (
        clauses_of(document, mention.block)
        if mention.block.kind == "row"
        else clause_of(document, mention).sentence
    )
    is_long = sum(len(clause.tokens) for clause in said) > _CAPTION_WORDS
    kept = (
        each for each in said if not is_long or each.link != "aside" or any(t.is_code for t in each.tokens)
    )
    return {name for clause in kept for name in rules("purposes").names(clause)}


@fact
def announced(document: Document, block: Block) -> set[str]:
    """What the text that a block stands under speaks of."""
    above = (each for each in blocks_above(document, block) if each.kind != "row")
    return _purposes(next((each.text[-_REACH:] for each in above), ""))


def labelled(document: Document) -> Iterator[str]:
    """The purposes of lines like "Test: `frob --all`", whose program we do not know."""
    for block in document.blocks:
        if block.spans and " " in block.spans[0].text and not mentions_in(document, block):
            label = block.text[: block.spans[0].start].strip()
            if label.endswith((":", "：", "|")) and len(label.split()) <= _LABEL_WORDS:
                yield from _purposes(label)


def may_select_a_folder(document: Document, mention: Mention, names: set[str]) -> bool:
    """Whether the words around a command speak of where it runs, or hold a word of a folder's name."""
    block = mention.block
    near = block.text[:_REACH] if block.kind != "code" else "\n".join(re.findall(r"#.*", block.text[:_REACH]))
    above = (each.text[-_REACH:] for each in blocks_above(document, block) if each.kind != "heading")
    titles = (section.title for section in block.section.lineage() if section.level > 1)
    said = " ".join([near.replace(mention.text, ""), *above, *titles]).translate(_JOINERS)
    return "place" in _purposes(said) or not names.isdisjoint(words_in(said))


def pointers(document: Document, subject: str) -> Iterator[str]:
    """The documents that this one sends its reader to for a subject's command, as written."""
    for block in document.blocks:
        may_point = block.kind != "code" and (".md" in block.text or block.links)
        if may_point and not _pointed_to_for(document, block).isdisjoint((subject, "commands")):
            yield from (link.target.partition("#")[0] for link in block.links)
            yield from (word for word in re.split(r"[^\w./-]+", block.text) if word.endswith((".md", ".mdc")))


@fact
def _pointed_to_for(document: Document, block: Block) -> set[str]:
    own = rules("purposes").names(block.text[:_REACH])
    sends = bool(block.links) or "reading" in own | announced(document, block)
    if not sends and "upkeep" in own:
        return set()  # A document to be maintained, not consulted.
    title = block.section.title if sends and block.section.level > 1 else ""
    said = " ".join([block.text[:_REACH], title, *(link.target for link in block.links)])
    if re.search(r"\.md\W{0,3} for ", block.text) or not (sends or word_count(block.text) <= _CAPTION_WORDS):
        said = re.sub(r"[\w./-]{1,200}\.md", "", said)  # What is said of a document outweighs its name.
    return _purposes(said)


def asks_for_a_check(document: Document) -> Block | None:
    """The first that tells the agent to run tests, a linter or a type checker, even with no command."""
    for block in blocks_with(document, rules("purposes")):
        said = (_purposes(sentence.text) for sentence in sentences_of(document, block))
        if any("verifying" in names and not _CHECKS.isdisjoint(names) for names in said):
            return block
    return None


def _purposes(text: str) -> set[str]:
    """The words inside a path or a name count too: `docs/testing.md` is about tests."""
    return rules("purposes").names(text.translate(_JOINERS)) if text else set()
