"""One role for each block and section."""

import re
from collections import Counter
from collections.abc import Callable
from typing import Literal

from ctxaudit.base.linear import Model
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.prose.languages import is_understood
from ctxaudit.repo import Repo
from ctxaudit.roles.features import Features
from ctxaudit.roles.folders import folder_concerned
from ctxaudit.roles.model import SKIMS, ModelName, fitted
from ctxaudit.roles.observations import may_be_generic

TextRole = Literal["essential", "overview", "procedure", "reference", "local", "generic", "diary"]

ESSENTIAL_FROM = 0.07
"""Far under a half, because to lose an essential line costs much more than to keep a spare one."""
GENERIC_FROM = 0.77
_ESSENTIAL_SECTION_FROM = 0.15
_LIKELY = 0.55
_FILE_MAP, _ALL = 0.65, 0.99
_GUIDANCE = frozenset(("has force:any", "under theme:rules", "under theme:prohibition", "under theme:demand"))
_PULL_OF_A_CHAPTER, _NEUTRAL_CHAPTER = 2, 0.35
"""In log-odds for a chance of 1 in the rest of the chapter, and the chance there that changes nothing."""
_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|</?[A-Za-z][^<>]*>", re.DOTALL)


class Roles:
    """A section is judged by its own blocks, under its headings. Its subsections have their own roles."""

    def __init__(self, features: Features, models: Callable[[ModelName], Model] = fitted) -> None:
        self.features, self._models = features, models

    def of_block(self, block: Block) -> TextRole:
        """An essential block may stand in a section of any role, and the other way round."""
        if self.is_generic(block):
            return "generic"
        return "essential" if self.need(block) >= ESSENTIAL_FROM else self._role_on_demand(block.section)

    @fact
    def of_section(self, section: Section) -> TextRole:
        if not self.features.own_words(section):
            return self.of_branch(section)
        if 2 * self._share(section, self.is_generic) > 1:
            return "generic"
        role = self._role_on_demand(section)
        is_needed = (
            role not in ("overview", "diary") and self.section_need(section) >= _ESSENTIAL_SECTION_FROM
        )
        return "essential" if is_needed else role

    def of_branch(self, section: Section) -> TextRole:
        """The role of most of its words, subsections included."""
        words = Counter[TextRole]()
        for part in filter(self.features.own_words, section.walk()):
            words[self.of_section(part)] += self.features.own_words(part)
        return max(words, key=words.__getitem__, default="essential")

    def is_generic(self, block: Block) -> bool:
        return self.chance(block, "generic") >= GENERIC_FROM

    def need(self, block: Block) -> float:
        """The chance that the block is essential."""
        if block.kind != "html":
            return self.chance(block, "essential")
        # Markdown leaves the text between tags such as <important> unparsed, yet an agent reads it.
        inner = Document(self.features.document.path, _MARKUP.sub("", block.text))
        roles = Roles(Features(self.features.repo, inner, self.features.scope), self._models)
        return max((roles.chance(each, "essential") for each in inner.blocks), default=0)

    def section_need(self, section: Section) -> float:
        """The share of its own words that is expected to be essential."""
        return self._share(section, self.need)

    @fact
    def chance(self, block: Block, role: Literal["essential", "generic"]) -> float:
        if role == "generic" and not may_be_generic(self.features.document, block):
            return 0
        model = self._models(role)
        return model.chance(model.total(self.features.of_block(block)) + self._total(block.section, role))

    @fact
    def section_chance(self, section: Section, name: ModelName) -> float:
        if name == "essential":
            return self.section_need(section)
        return self._chance(section, name)

    @fact
    def chance_in_its_chapter(self, section: Section, name: ModelName) -> float:
        """A list amid lists describes, and the same list amid rules is part of them."""
        parent = section.parent
        chapter = parent if parent and parent.level > 1 else section
        words, chance = self._sums(chapter, name) if chapter.level > 1 else (0, 0)
        own = self.features.own_words(section)
        if words <= own:
            return self.section_chance(section, name)
        others = (chance - own * self.section_chance(section, name)) / (words - own)
        pull = _PULL_OF_A_CHAPTER * (others - _NEUTRAL_CHAPTER)
        return self._chance(section, name, pull)

    @fact
    def folder(self, section: Section) -> str | None:
        """The one folder that the section is about, subsections included."""
        blocks = (block for part in section.walk() for block in part.blocks)
        return folder_concerned(self.features.repo, blocks, self.features.scope)

    def _chance(self, section: Section, name: ModelName, pull: float = 0) -> float:
        if name in SKIMS and self.section_chance(section, SKIMS[name][0]) < SKIMS[name][1]:
            name = SKIMS[name][0]
        chance = self._models(name).chance(self._total(section, name) + pull)
        if name != "overview":
            return chance
        if not is_understood(self.features.document) and not self._lists_what_is_there(section):
            return 0
        return max(chance, _FILE_MAP) if self._is_a_file_map(section) else chance

    def _lists_what_is_there(self, section: Section) -> bool:
        """This shows in any language."""
        seen = self.features.of_section(section)
        return seen.get("lists", 0) + seen.get("code:tree", 0) >= _LIKELY

    def _is_a_file_map(self, section: Section) -> bool:
        """All plain entries for files that exist, headed as a layout if the heading can be read."""
        seen = self.features.of_section(section)
        listing = "listing under theme:layout" if is_understood(self.features.document) else "listing"
        return _GUIDANCE.isdisjoint(seen) and listing in seen and seen.get("lists:path", 0) > _ALL

    @fact
    def _total(self, section: Section, name: ModelName) -> float:
        return self._models(name).total(self.features.context(section, name))

    @fact
    def _sums(self, chapter: Section, name: ModelName) -> tuple[int, float]:
        """Its words, and those of them that are expected to have the role."""
        sizes = {part: words for part in chapter.walk() if (words := self.features.own_words(part))}
        expected = sum(words * self.section_chance(part, name) for part, words in sizes.items())
        return sum(sizes.values()), expected

    @fact
    def _role_on_demand(self, section: Section) -> TextRole:
        """What the section is, if it is not essential."""
        if self.section_chance(section, "diary") >= _LIKELY:
            return "diary"
        if self.section_chance(section, "overview") >= _LIKELY:
            return "overview"
        if self.folder(section):
            return "local"
        return "procedure" if self.section_chance(section, "procedure") >= 0.5 else "reference"

    def _share(self, section: Section, value: Callable[[Block], float]) -> float:
        words = self.features.words
        total = sum(words(block) * value(block) for block in section.blocks if words(block))
        return total / max(self.features.own_words(section), 1)


@fact
def roles_in(repo: Repo, document: Document, scope: str) -> Roles:
    """`scope` is the folder that the file speaks for."""
    return Roles(Features(repo, document, scope))
