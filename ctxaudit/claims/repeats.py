"""Text that says again what every agent that reads it has already been told."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ctxaudit.agents.definition import SHARED_FILE
from ctxaudit.agents.in_use import agents_in_use
from ctxaudit.agents.inventory import STANDING_ROLES, ContextFile
from ctxaudit.agents.loaded import LoadedFile
from ctxaudit.agents.loading import load, reads
from ctxaudit.agents.registry import AGENT_NAMES
from ctxaudit.base.memo import fact
from ctxaudit.documents import Block, Document, Section
from ctxaudit.documents.structure import announces, holders
from ctxaudit.facts import Facts
from ctxaudit.prose.commands import mentions_in
from ctxaudit.prose.cross_references import depends_on_its_place
from ctxaudit.prose.limits import limits_in, limits_on
from ctxaudit.prose.reading import clauses_of
from ctxaudit.prose.tokens import word_count
from ctxaudit.repo import Repo
from ctxaudit.repo.ignore import is_template
from ctxaudit.repo.paths import basename, is_within, join

_INSTRUCTION_WORDS, _DESCRIPTION_WORDS, _SECTION_WORDS = 5, 8, 10
_ORIGINALS_TRIED = 20
_EMPHASIS = re.compile(r"`([^`]*)`|^[A-Z][a-z]*\b|\b(?:NEVER|ALWAYS|MUST|NOT|DO|ONLY)\b")
"""Any other capital may be part of an identifier."""
_NO_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_ROLE_ORDER = ("instructions", "import", "rule")


@dataclass(frozen=True, eq=False)
class Place:
    file: ContextFile
    document: Document
    block: Block

    @cached_property
    def limits(self) -> frozenset[str]:
        """An instruction file's title is only the project's name."""
        return limits_on(self.document, self.block, self.file.role != "instructions")

    @cached_property
    def lead_ins(self) -> list[str]:
        held, block, found = _holders(self.document, self.block.section), self.block, []
        while block in held:
            block = held[block]
            found += [wording(block)] * (block.kind != "paragraph" or announces(block))
        return found


class Repetition(NamedTuple):
    """Blocks of one section, each with the place that says the same and stays."""

    document: Document
    section: Section
    originals: Mapping[Block, Place]
    is_whole_section: bool
    is_same_scope: bool
    """False when a copy stands under a narrower heading, label or tag, where it may be there for a reason."""


@fact
def repetitions(facts: Facts) -> Sequence[Repetition]:
    return list(_repetitions(facts))


def _repetitions(facts: Facts) -> Iterator[Repetition]:
    by_letters: dict[bytes, list[tuple[ContextFile, Document, Block]]] = {}
    for file, document in facts.loaded_with_focus(*STANDING_ROLES):
        if is_template(file.path):
            continue
        for block in document.blocks:
            if block.kind not in ("heading", "html"):
                by_letters.setdefault(_letters(block.text), []).append((file, document, block))
    by_text: dict[str, list[Place]] = {}
    for place in (Place(*place) for alike in by_letters.values() if alike[1:] for place in alike):
        by_text.setdefault(wording(place.block), []).append(place)
    by_section: dict[tuple[Document, Section], dict[Place, Place]] = {}
    for same in by_text.values():
        for copy, original in spare_copies(facts, same) if same[1:] else ():
            by_section.setdefault((copy.document, copy.block.section), {})[copy] = original
    for (document, section), pairs in by_section.items():
        if repetition := _repetition(document, section, pairs):
            yield repetition


def _letters(text: str) -> bytes:
    """Equal wherever `wording` is, and much quicker to find."""
    return text.encode("ascii", "ignore").lower().translate(None, _NO_LETTERS)


def spare_copies(facts: Facts, places: list[Place]) -> Iterator[tuple[Place, Place]]:
    """Of places that say the same: each that could go, with the one that would still say it."""
    repo, agents = facts.repo, agents_in_use(facts.repo, facts.config)
    staying: list[Place] = []
    for place in sorted(places, key=_widest_first):
        candidates = (other for other in staying[:_ORIGINALS_TRIED] if _says_it_all(repo, other, place))
        original = next((o for o in candidates if _loads_with(repo, o.file, place.file, agents)), None)
        if original:
            yield place, original
        else:
            staying.append(place)


def _widest_first(place: Place) -> tuple[int, bool, int, str, bool, int]:
    file = place.file
    is_shared = basename(file.path) == SHARED_FILE
    role = _ROLE_ORDER.index(file.role)
    return len(file.scope), not is_shared, role, file.path, bool(place.limits), place.block.line


def _says_it_all(repo: Repo, original: Place, copy: Place) -> bool:
    """Whether the original applies wherever the copy does, and means the same."""
    return (
        is_within(copy.file.scope, original.file.scope)
        and original.limits <= copy.limits
        and original.lead_ins == copy.lead_ins
        and (copy.file.scope == original.file.scope or not _is_about_its_folder(repo, copy))
    )


def _is_about_its_folder(repo: Repo, place: Place) -> bool:
    block = place.block
    names = [*(span.text for span in block.spans), *(link.target for link in block.links)]
    return (
        depends_on_its_place(place.document, block)
        or any(repo.exists(join(place.file.scope, name)) for name in names)
        or bool(mentions_in(place.document, block))
    )


@fact
def _loads_with(repo: Repo, original: ContextFile, copy: ContextFile, agents: tuple[str, ...]) -> bool:
    """Whether every agent that reads the copy, in use or not, has the original too."""
    if original == copy:
        return True
    return any(reads(repo, agent, copy.scope, copy.path) for agent in agents) and all(
        any(file.path == original.path and not file.truncated for file in files)
        for files in _loaded_beside(repo, copy)
    )


def _loaded_beside(repo: Repo, copy: ContextFile) -> Iterator[Sequence[LoadedFile]]:
    for agent in AGENT_NAMES:
        if reads(repo, agent, copy.scope, copy.path):
            yield load(repo, agent, copy.scope).loaded
        if any(file.path == copy.path for file in load(repo, agent, "").loaded):
            yield load(repo, agent, "").loaded


def _repetition(document: Document, section: Section, pairs: Mapping[Place, Place]) -> Repetition | None:
    originals = {copy.block: original for copy, original in pairs.items()}
    is_same_scope = all(copy.limits == original.limits for copy, original in pairs.items())
    content = [block for block in section.blocks if block.kind != "html"]
    sources = {place.block.section for place in originals.values()}
    words = sum(word_count(block.text) for block in originals)
    is_whole = len(originals) == len(content) and len(sources) == 1 and words >= _SECTION_WORDS
    if is_whole and limits_in(section.title) <= limits_in(sources.pop().title):
        return Repetition(
            document, section, {block: originals[block] for block in content}, True, is_same_scope
        )
    holding = {
        holder for block, holder in _holders(document, section).items() if block.parent or announces(holder)
    }
    alone = [b for b in content if b in originals and b not in holding and _stands_alone(document, b)]
    return (
        Repetition(document, section, {b: originals[b] for b in alone}, False, is_same_scope)
        if alone
        else None
    )


def _stands_alone(document: Document, block: Block) -> bool:
    """A step, a box to tick, a row or a line of an example has its meaning from its neighbours."""
    if block.kind not in ("paragraph", "item") or block.ordered or block.task or block.parent:
        return False
    forces = {clause.force for clause in clauses_of(document, block)}
    if forces <= {"statement"}:
        is_list_entry = block.text.startswith("`") or any(link.start == 0 for link in block.links)
        return not is_list_entry and word_count(block.text) >= _DESCRIPTION_WORDS
    return forces != {"example"} and word_count(block.text) >= _INSTRUCTION_WORDS


def wording(block: Block) -> str:
    """Without wrapping, markup, the last stop, and capitals for emphasis."""
    if block.kind == "code":
        return block.text
    text = " ".join(_EMPHASIS.sub(lambda it: it[1] or it[0].lower(), block.text).split()).rstrip(".!。")
    return " ".join([text, *(link.target for link in block.links)]) if block.links else text


@fact
def _holders(document: Document, section: Section) -> Mapping[Block, Block]:
    return holders(section)
