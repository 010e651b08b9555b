"""What the models know of a text. A feature is a name, such as `lists:path` or `word:never`, and a value."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import dropwhile, pairwise
from math import log, sqrt

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.drawings import is_diagram
from ctxaudit.documents.structure import announces, is_header
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.placeholders import is_placeholder
from ctxaudit.prose.reading import blocks_above, clauses_of, language_of, tokens_of
from ctxaudit.prose.themes import themes_in
from ctxaudit.prose.tokens import NUMBER, tags_of, word_count
from ctxaudit.repo import Repo
from ctxaudit.roles import visible
from ctxaudit.roles.listings import DOCUMENT_SUFFIXES, Listed, drawn_names, listed_by

Values = Mapping[str, float]

_MARKS = {
    "date": re.compile(r"20[0-9]{2}[-/.年][01]?[0-9]"),
    "ticket": re.compile(r"#[0-9]{2,6}\b"),
    "capitals": re.compile(r"\b(?:NOT|NO|ONLY|NEVER|ALWAYS|MUST|CRITICAL|IMPORTANT)\b"),
}
_IDENTIFIER = re.compile(r"[a-z][A-Z(]|[a-z]_[a-z]")
_SETTING = re.compile(r"[A-Z][A-Z0-9]*_[A-Z0-9_]|--\w")
_TASK_PART = re.compile(r"[a-z]+(?![a-z]*/)")
_NAMES_LOOKED_UP = 12
_STOCK_THEMES = frozenset(("stock", "virtue"))
_TELLING_ONCE = ("code:", "force:", "lists", "command", "names:document")
"""One block of such a kind says something of its section, however long the rest is."""


class Features:
    """Those of one document. None depends on where a text stands, or on how long its file is."""

    def __init__(self, repo: Repo, document: Document, scope: str) -> None:
        self.repo, self.document, self.scope = repo, document, scope

    @fact
    def words(self, block: Block) -> int:
        if block.kind == "html":
            return 0
        spaced = len(block.text.split())
        return (
            spaced if language_of(self.document) not in ("zh", "ja") else max(spaced, word_count(block.text))
        )

    @fact
    def own_words(self, section: Section) -> int:
        return sum(map(self.words, section.blocks))

    @fact
    def listed(self, block: Block) -> Listed | None:
        return listed_by(self.repo, self.document, self.scope, block)

    @fact
    def of_block(self, block: Block) -> Values:
        above = [each for each in blocks_above(self.document, block) if each.kind != "heading"]
        lent = (
            name for each in above[:1] for name in self._own(each) if name.startswith(("force:", "theme:"))
        )
        return dict.fromkeys((*self._own(block), *(f"lead-in {name}" for name in lent)), 1.0)

    @fact
    def of_section(self, section: Section) -> Values:
        """Its headings, and the share of its own blocks that has each feature."""
        shares = self._shares(section)
        present = {f"has {name}": 0.5 for name in shares if name.startswith(_TELLING_ONCE)}
        return {**shares, **present, **self._outline(section)}

    @fact
    def around(self, section: Section) -> Values:
        """What every block of the section has besides its own features."""
        shares = {
            f"section {name}": share for name, share in self._shares(section).items() if "word:" not in name
        }
        return shares | self._outline(section)

    @fact
    def _shares(self, section: Section) -> Values:
        """A block counts by the root of its length, so that one long remark does not hide a long list."""
        sizes = {
            block: sqrt(words * (1 + block.text.count("\n") * (block.kind == "code")))
            for block in section.blocks
            if (words := self.words(block))
        }
        total = sum(sizes.values())
        shares = defaultdict[str, float](float)
        for block, size in sizes.items():
            for name in self.of_block(block):
                shares[name] += size / total
        return shares

    @fact
    def _outline(self, section: Section) -> dict[str, float]:
        names = ["title"] * (section.level <= 1)
        if heading := section.heading:
            names += (f"heading {name}" for name in (*self._wording(heading), *self._force(heading)))
            if listed := self.listed(heading):
                names.append(f"heading lists:{listed.kind}")
        for holder in section.lineage():
            if holder.heading and (holder.level > 1 or holder is section):
                names += (
                    f"under {name}" for name in self._wording(holder.heading) if name.startswith("theme:")
                )
        return dict.fromkeys(names, 1.0) | {
            "log words": log(min(self.own_words(section) + 1, 300) / 50),
            "log blocks": log(min(len(section.blocks) + 1, 12) / 4),
        }

    @fact
    def _own(self, block: Block) -> frozenset[str]:
        return frozenset(
            (*self._shape(block), *self._evidence(block), *self._wording(block), *self._force(block))
        )

    def _shape(self, block: Block) -> Iterator[str]:
        yield f"words under:{2 ** min(self.words(block).bit_length(), 8)}"
        if block.kind == "code":
            return
        yield "shape:header" if is_header(block) else "shape:step" if block.ordered else f"shape:{block.kind}"
        if block.task:
            yield "shape:unticked" if "[ ]" in self.document.lines[block.line - 1] else "shape:ticked"
        if block.kind == "paragraph" and announces(block):
            yield "shape:lead-in"
        if block.bold:
            yield "shape:bold"
        if block.quoted:
            yield "shape:quoted"
        if block.parent and block.kind != "row":
            yield "shape:nested"

    def _evidence(self, block: Block) -> Iterator[str]:
        if drawn := drawn_names(self.repo, block):
            present = sum(visible.is_listed(self.repo, branch.name) for branch in drawn)
            is_ours = 2 * present >= len(drawn) and not is_placeholder(drawn[0].name)
            yield "code:tree" if is_ours else "code:other tree"
            return
        if commands := mentions_in(self.document, block):
            yield "command"
            yield f"commands under:{2 ** min(len(commands).bit_length(), 4)}"
            said = " ".join(word for mention in commands for word in mention.command.words[:3])
            parts = frozenset(_TASK_PART.findall(said.lower()))
            yield from (f"runs word:{part}" for part in parts)
            yield from (f"runs theme:{theme}" for theme in themes_in(parts))
        if block.kind == "code":
            yield "code:commands" if commands else "code:diagram" if is_diagram(block) else "code:sample"
            return
        if listed := self.listed(block):
            yield from ("lists", f"lists:{listed.kind}")
        names = [token.text for token in tokens_of(self.document, block).tokens if token.is_code]
        names += [link.target.partition("#")[0] for link in block.links]
        yield f"names:{'many' if names[4:] else 'some' if names[1:] else 'one' if names else 'none'}"
        yield from (f"names:{kind}" for name in names[:_NAMES_LOOKED_UP] if (kind := self._kind_of(name)))

    def _kind_of(self, name: str) -> str | None:
        if name.endswith(DOCUMENT_SUFFIXES):
            return "document"
        if "://" in name:
            return "address"
        if _SETTING.match(name):
            return "setting"
        if " " not in name and visible.is_listed(self.repo, name):
            return "path"
        return "identifier" if _IDENTIFIER.search(name) else None

    @fact
    def _wording(self, block: Block) -> list[str]:
        tokens = tokens_of(self.document, block).tokens
        if block.kind == "heading":
            tokens = list(dropwhile(lambda token: NUMBER in token.tags or token.word in ".)", tokens))
        if not tokens:
            return []
        particular = sum(
            token.is_code or (token.word[0].isalnum() and _STOCK_THEMES.isdisjoint(themes_in(token.tags)))
            for token in tokens
        )
        found = [
            *(f"word:{token.word}" for token in tokens),
            *(f"theme:{theme}" for theme in themes_in(tags_of(tokens))),
            f"opens with word:{tokens[0].word}",
            *(f"opens with:{tag}" for tag in tokens[0].tags if tag[0] == "<"),
            *(f"mark:{name}" for name, mark in _MARKS.items() if mark.search(block.text)),
            *(f"particular words under:{most}" for most in (1, 2, 4) if particular < most),
            *(
                f"particular words under:{share}%"
                for share in (10, 20, 35)
                if 100 * particular < share * len(tokens)
            ),
        ]
        if any(token.text.istitle() and before.word[0].isalpha() for before, token in pairwise(tokens)):
            found.append("mark:proper noun")
        return found

    def _force(self, block: Block) -> Iterator[str]:
        """A plain statement has no feature."""
        clauses = clauses_of(self.document, block)
        for clause in clauses:
            if clause.link == "contrast":
                yield "force:contrast"
            elif clause.force != "statement":
                yield f"force:{clause.force}"
                if clause.force != "example":
                    yield "force:any"
        if clauses and clauses[0].force != "statement":
            yield f"force:opens with {clauses[0].force}"
        if clauses and clauses[0].status != "present":
            yield f"status:{clauses[0].status}"
