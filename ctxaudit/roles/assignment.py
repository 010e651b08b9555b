"""One role for each block and section."""

from typing import Literal

from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose import sentences_of
from ctxaudit.prose.wordlists import word_count
from ctxaudit.redundancy.essentials import command_lines
from ctxaudit.redundancy.overviews import overviews
from ctxaudit.repo import Repo
from ctxaudit.roles.folders import folder_concerned

TextRole = Literal["essential", "overview", "procedure", "reference", "local", "generic", "diary"]


class Roles:
    """A section is judged by its own blocks, under its headings. Its subsections have their own roles."""

    def __init__(self, repo: Repo, document: Document, scope: str) -> None:
        self._repo, self._document, self._scope = repo, document, scope
        found = overviews(repo, document, scope, only_with_cuts=False)
        self._described = {line for each in found for line in range(each.section.line, each.end_line + 1)}

    @fact
    def of_section(self, section: Section) -> TextRole:
        if section.line in self._described:
            return "overview"
        if self.section_need(section) >= 0.5:
            return "essential"
        if self.folder(section):
            return "local"
        return "procedure" if sum(block.ordered for block in section.blocks) >= 3 else "reference"

    def of_block(self, block: Block) -> TextRole:
        return "essential" if self.need(block) >= 0.5 else self.of_section(block.section)

    @fact
    def need(self, block: Block) -> float:
        """The chance that the block is essential."""
        moods = {sentence.mood for sentence in sentences_of(self._document, block)}
        if moods & {"ban", "ask-first"} or command_lines(self._document, block):
            return 0.8
        return 0.6 if "instruction" in moods else 0.1

    def section_need(self, section: Section) -> float:
        """The share of its own words that is expected to be essential."""
        sizes = {block: word_count(block.text) for block in section.blocks}
        return sum(size * self.need(block) for block, size in sizes.items()) / max(sum(sizes.values()), 1)

    def folder(self, section: Section) -> str | None:
        """The one folder that the section is about, subsections included."""
        blocks = (block for part in section.walk() for block in part.blocks)
        return folder_concerned(self._repo, blocks, self._scope)


@fact
def roles_in(repo: Repo, document: Document, scope: str) -> Roles:
    """`scope` is the folder that the file speaks for."""
    return Roles(repo, document, scope)
