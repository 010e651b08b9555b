"""What the headings, labels and tags above a block may limit it to."""

import re
from collections.abc import Mapping

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document
from ctxaudit.documents.structure import elements
from ctxaudit.prose.lexicons import data_file, entries
from ctxaudit.prose.tokens import words_in


def limits_on(document: Document, block: Block, with_title: bool) -> frozenset[str]:
    first = document.sections[0]
    title = first if first.level == 1 and not with_title else None
    headings = (section.title for section in block.section.lineage() if section is not title)
    return limits_in("\n".join((*headings, _labels_and_tags(document).get(block, ""))))


def limits_in(title: str) -> frozenset[str]:
    """The words that may tie what follows to one case, such as "staging" in "Staging rules"."""
    general = entries(data_file("rules", "cross-references")["classes"]["general"])
    return frozenset(words_in(re.sub(r"(?m)^[\d.) ]+", "", title))).difference(general)


@fact
def _labels_and_tags(document: Document) -> Mapping[Block, str]:
    """A bold line serves as a heading until the next one. A tag holds until it is closed."""
    found, label, tagged = {}, "", list(elements(document.blocks))
    for block in document.blocks:
        if block.kind == "heading" or (block.kind == "paragraph" and block.bold == block.text.rstrip(":")):
            label = block.bold * (block.kind != "heading")
        around = (it for it in tagged if it.opening.line < block.line < it.closing.line)
        found[block] = " ".join((label, *(f"{it.name} {it.label}" for it in around)))
    return found
